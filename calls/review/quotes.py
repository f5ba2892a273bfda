"""A model's reason may quote a path's example, so one caller's words turn up in other people's calls."""

import json
import re
from collections.abc import Collection
from datetime import datetime
from typing import Any

from django.db.models import Q, QuerySet

from calls.lifecycle.chunks import each_of, taking_turns
from calls.models import CallInput, Decision
from calls.review.models import CallerRun, ReplayedCall
from calls.understanding.builtin.deciding.reasons import QUOTED
from flows.models import Agent, IdempotentRequest
from integrations.webhooks.models import Event

ERASED = "(erased)"
# Fewer words than this turn up in any reason, so they count only between quotation marks.
TELLING = 4
OPENS, CLOSES = "[“\"'‘]", "[.,]*[”\"'’]"


def unquote(agent: Agent, texts: Collection[str], since: datetime) -> None:
    """Take these examples out of every reason. What other callers said themselves stays."""
    quotes, calls = Quotes(texts), agent.calls.exclude(ended_at__lt=since)
    decisions = Decision.objects.filter(call__in=calls).exclude(model="")
    # The copies first, so that a run that is cut short finds them again by their decisions.
    for call_id in set(decisions.filter(quotes.maybe_in("reason")).values_list("call", flat=True)):
        sent = Event.objects.filter(workspace=agent.workspace_id, type="call.ended", key=str(call_id))
        quotes.rewrite(sent, "body", quotes.out_of_json)
    quotes.rewrite(decisions.filter(quotes.maybe_in("reason")), "reason", quotes.out_of)
    answers = CallInput.objects.filter(quotes.maybe_in("body"), call__in=calls, body__contains='"reason"')
    quotes.rewrite(answers, "body", quotes.out_of_reasons)
    for side in ("was", "now"):
        changed = ReplayedCall.objects.filter(replay__agent=agent, result=ReplayedCall.Result.CHANGED)
        quotes.rewrite(changed, side, quotes.out_of_reasons)
    quotes.rewrite(agent.tests.all(), "story", quotes.out_of_reasons)
    quotes.rewrite(agent.tests.all(), "failures", lambda failures: [*map(quotes.out_of, failures)])
    # A test caller says a path's examples as its own words, so it goes whole, as does its test.
    quotes.delete(CallerRun.objects.filter(round__agent=agent), "story", "misread")
    quotes.delete(agent.tests.filter(from_caller=True), "scenario")
    # A kept answer may be a call with its reasons, or an agent with its flow.
    kept = (
        IdempotentRequest.objects.filter(workspace=agent.workspace_id).exclude(status=None).exclude(answer="")
    )
    quotes.rewrite(kept, "answer", quotes.out_of_json)


class Quotes:
    def __init__(self, texts: Collection[str]) -> None:
        self.texts = texts
        plain = [" ".join(text.split()).rstrip(".") or text for text in texts]
        spellings = {*plain, *(f"{text[:QUOTED].rstrip()}…" for text in plain if len(text) > QUOTED)}
        self._pattern = re.compile("|".join(map(_pattern, sorted(spellings, key=len, reverse=True))), re.I)
        self._probes = {_probe(text[:QUOTED]) for text in plain}

    def maybe_in(self, column: str) -> Q:
        """By one word of each, which no JSON escapes, so that the database passes over most rows."""
        return Q(*((f"{column}__icontains", word) for word in self._probes), _connector=Q.OR)

    def out_of(self, reason: str) -> str:
        return self._pattern.sub(ERASED, reason)

    def out_of_reasons(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self.out_of_reasons(item) for item in value]
        if not isinstance(value, dict):
            return value
        value = {name: self.out_of_reasons(item) for name, item in value.items()}
        name = "text" if value.get("kind") == "decision" else "reason"
        if isinstance(value.get(name), str):
            value[name] = self.out_of(value[name])
        if value.get("when") == "ai" and isinstance(value.get("examples"), list):
            value["examples"] = [text for text in value["examples"] if text not in self.texts]
        return value

    def out_of_json(self, text: str) -> str:
        cleaned = self.out_of_reasons(value := json.loads(text))
        return text if cleaned == value else json.dumps(cleaned, separators=(",", ":"))

    def delete(self, rows: QuerySet[Any], *columns: str) -> None:
        for row in each_of(rows):
            held = json.dumps([getattr(row, column) for column in columns], ensure_ascii=False)
            if self._pattern.search(held.replace('\\"', '"')):
                with taking_turns():
                    row.delete()

    @staticmethod
    def rewrite(rows: QuerySet[Any], column: str, clean: Any) -> None:
        for row in each_of(rows):
            if (cleaned := clean(old := getattr(row, column))) != old:
                with taking_turns():
                    rows.model._default_manager.filter(pk=row.pk).update(**{column: cleaned})


def _pattern(text: str) -> str:
    words = r"\s+".join(map(re.escape, text.split()))
    return words if len(text.split()) >= TELLING else f"(?<={OPENS}){words}(?={CLOSES})"


def _probe(text: str) -> str:
    # SQLite's LIKE ignores case only in ASCII.
    return max(re.findall(r"\w+", text, re.ASCII) or re.findall(r"\w*", text), key=len)
