"""The call list's filters, search and pages. Nothing here counts or scans the table just to open it."""

import re
import unicodedata
import uuid
from bisect import bisect_left, bisect_right
from datetime import date, datetime, time, timedelta
from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.utils import timezone

from calls.lifecycle import faults, outcomes
from calls.lifecycle.chunks import in_parts
from calls.lifecycle.people import Person
from calls.models import Call, Utterance
from flows.models import Agent
from flows.spec.letters import comparable
from flows.web.search import number_parts, unquoted

PAGE = 50
SEARCHED = 5000  # calls whose words one page of a search reads
RECENT = 2000  # calls whose outcomes the filter offers, beside the built-in ones
WHOLE_NUMBER = 7  # digits, at the least
CEILINGS = [("", "Any confidence"), *((str(most / 100), f"Under {most}%") for most in (50, 70, 90))]
MARKS = {
    "fault": "With a failure",
    "doubtful": "With a doubtful decision",
    "priced": "With a cost",
    "drafted": "With early replies",
    "replied": "With a timed reply",
    "reply": "By their slowest reply",
    "step": "Reached {}",
    "path": "Took {}",
    "move": "Moved {}",
    "left": "Left at {}",
    "ended": "Ended by staff at {}",
    "stuck": "Stuck at {}",
}
LOOKUPS = {
    "agent": "agent",
    "channel": "channel",
    "purpose": "purpose",
    "confidence": "lowest_confidence__lt",
    "campaign": "campaign_id",
    "contact": "contact_id",
    "workspace": "workspace_id",
    "version": "version_id",
}


class CallFinder(forms.Form):
    q = forms.CharField(label="Search", max_length=200)
    agent = forms.ModelChoiceField(Agent.objects.none(), empty_label="Any agent")
    outcome = forms.CharField(max_length=64)
    channel = forms.ChoiceField(choices=[("", "Any channel"), *Call.Channel.choices])
    purpose = forms.ChoiceField(choices=[("", "Real and trial"), *Call.Purpose.choices])
    confidence = forms.FloatField(min_value=0, max_value=1, widget=forms.Select(choices=CEILINGS))
    since = forms.DateField(label="From", widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label="To", widget=forms.DateInput({"type": "date"}))
    doubtful = forms.BooleanField()
    campaign = forms.UUIDField(widget=forms.HiddenInput)
    contact = forms.IntegerField(min_value=0, max_value=2**63 - 1, widget=forms.HiddenInput)
    workspace = forms.IntegerField(min_value=0, max_value=2**63 - 1, widget=forms.HiddenInput)
    version = forms.UUIDField(widget=forms.HiddenInput)
    mark = forms.CharField(max_length=500, widget=forms.HiddenInput)  # see calls.reports.daily_sums
    analysis = forms.CharField(max_length=500, widget=forms.HiddenInput)  # such as mood=upset
    after = forms.UUIDField(label="Page")  # the last call of the page before

    def __init__(self, given: Any, calls: QuerySet[Call], agents: QuerySet[Agent]) -> None:
        super().__init__(given)
        self.searched_to: Call | None = None
        self.agents = agents
        self.calls = calls.order_by("-created_at", "-pk")
        for field in self.fields.values():
            field.required = False
        for name in ("agent", "channel", "purpose", "confidence"):
            self.fields[name].widget.attrs["aria-label"] = name.capitalize()
        self.fields["agent"].queryset = agents.only("name", "workspace").order_by("name")  # type: ignore[attr-defined]
        seen = calls.order_by("-created_at").values_list("outcome", flat=True)[:RECENT]
        names = {*outcomes.BUILT_IN, *seen, given.get("outcome", "")} - {"", "live"}
        options = [("live", "Not ended yet"), *((name, outcomes.named(name).title) for name in sorted(names))]
        self.fields["outcome"].widget = forms.Select(
            {"aria-label": "Outcome"}, [("", "Any outcome"), *options]
        )

    def mark_title(self) -> str:
        kind, _, name = self.cleaned_data.get("mark", "").partition(":")
        return MARKS[kind].format(name) if kind in MARKS else kind

    def page(self) -> tuple[list[Call], Call | None]:
        """A page of calls, newest first, and the call that the next page comes after."""
        if not self.is_valid():
            return [], None
        calls, words = self._narrowed().defer("data", "collected_fields"), unquoted(self.cleaned_data["q"])
        found = self._search(calls, words) if words else list(calls[: PAGE + 1])
        last = found[PAGE - 1] if len(found) > PAGE else None
        if last and self.searched_to and last.created_at > self.searched_to.created_at:
            self.searched_to = None  # The page filled up first.
        return found[:PAGE], self.searched_to or last

    def _search(self, calls: QuerySet[Call], words: str) -> list[Call]:
        """Numbers and ids in all calls, and words in the newest, since no index helps with those."""
        if edge := calls[SEARCHED - 1 : SEARCHED].first():
            self.searched_to = edge
        said = _lines_with(comparable(words), list(calls.values_list("pk", flat=True)[:SEARCHED]))
        found = set(calls.filter(_matching(words))[: PAGE + 1])
        theirs = {pk for digits in number_parts(words) for pk in self._with_no_number(digits, found)}
        for some in in_parts({*said, *theirs}):
            found.update(calls.filter(pk__in=some)[: PAGE + 1])
        for call in found:
            vars(call)["match"] = _around(comparable(words), said[call.pk]) if call.pk in said else None
        return sorted(found, key=lambda call: (call.created_at, call.pk), reverse=True)[: PAGE + 1]

    def _with_no_number(self, digits: str, found: set[Call]) -> set[uuid.UUID]:
        """A whole number stands for its person, whose chats may have only their external id."""
        if len(digits) < WHOLE_NUMBER:
            return set()
        phones = {f"+{digits}", *(call.person for call in found if call.person.endswith(digits))}
        workspaces = set(self.agents.values_list("workspace", flat=True))
        return {pk for own in workspaces for phone in phones for pk in Person.find(own, phone).calls}

    def _narrowed(self) -> QuerySet[Call]:
        given = self.cleaned_data
        wanted = {lookup: given[name] for name, lookup in LOOKUPS.items() if given[name] not in (None, "")}
        calls = self.calls.filter(**wanted)
        if given["outcome"] == "live":
            calls = calls.filter(status__in=outcomes.UNDER_WAY)
        elif given["outcome"]:
            calls = calls.filter(outcome=given["outcome"])
        if given["doubtful"]:
            calls = calls.filter(doubts__gt=0)
        if given["mark"]:
            marked = Q(summary__marks__contains=f"\n{given['mark']}\n")
            if given["mark"] == "fault":
                marked |= Q(pk__in=faults.under_way().values("pk"))
            elif given["mark"] == "doubtful":
                marked = Q(doubts__gt=0)
            calls = calls.filter(marked)
        if given["analysis"]:
            calls = calls.filter(analysis__marks__contains=f"\n{given['analysis']}\n")
        if given["since"]:
            calls = calls.filter(created_at__gte=_midnight(given["since"]))
        if given["until"]:
            calls = calls.filter(created_at__lt=_midnight(given["until"]) + timedelta(days=1))
        if given["after"] and (last := self.calls.filter(pk=given["after"]).first()):
            calls = calls.filter(created_at__lte=last.created_at).exclude(
                created_at=last.created_at, pk__gte=last.pk
            )
        return calls


def _midnight(day: date) -> datetime:
    # A browser sends a year as it is typed, and the calendar's two ends overflow in UTC.
    day = min(max(day, date(1970, 1, 1)), date(9000, 1, 1))
    return timezone.make_aware(datetime.combine(day, time.min))


def _lines_with(wanted: str, ids: list[uuid.UUID]) -> dict[uuid.UUID, str]:
    """Each call's first line that has the words, until a page is full. No database compares as rules do."""
    found: dict[uuid.UUID, str] = {}
    for some in in_parts(ids if wanted else []):
        lines = Utterance.objects.filter(call__in=some).order_by()
        having = [pk for pk, text in lines.values_list("pk", "text") if wanted in comparable(text)]
        for part in in_parts(sorted(having)):
            for call, text in (
                Utterance.objects.filter(pk__in=part).order_by("number").values_list("call", "text")
            ):
                found.setdefault(call, text)
        if len(found) > PAGE:
            break
    return found


def _matching(words: str) -> Q:
    found = Q(external_id__icontains=words)
    if (plain := comparable(words)) not in ("", words.lower()):
        found |= Q(external_id__icontains=plain)
    if re.fullmatch(r"[0-9a-f]{8,32}", start := plain.replace("-", "")):
        ids = (uuid.UUID(start.ljust(32, "0")), uuid.UUID(start.ljust(32, "f")))
        if len(start) == 32:
            return Q(pk=ids[0]) | Q(external_id=words)
        found |= Q(pk__range=ids)
    for text in {words, *number_parts(words)}:
        found |= Q(from_number__icontains=text) | Q(to_number__icontains=text)
    return found


def _around(wanted: str, line: str) -> tuple[str, str, str]:
    """The line as it was said, cut where the words begin and end."""
    at, places = comparable(line).index(wanted), range(len(line) + 1)
    start = bisect_right(places, at, key=lambda place: len(comparable(line[:place]))) - 1
    end = bisect_left(places, at + len(wanted), key=lambda place: len(comparable(line[:place])))
    while end < len(line) and unicodedata.category(line[end]).startswith("M"):
        end += 1  # An accent stays with its letter.
    before = line[:start]
    return ("…" + before[-40:] if len(before) > 40 else before), line[start:end], line[end:]
