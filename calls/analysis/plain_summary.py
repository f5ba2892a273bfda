"""A summary made of the call's route, its answers and its outcome, so that it can invent nothing."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from django.utils.text import Truncator, get_text_list

from calls.lifecycle import outcomes
from calls.lifecycle.answers import answers_of
from calls.models import Call, Note, ToolCall
from flows.spec.choices import label_of
from flows.spec.value_types import as_text
from flows.spec.values import Scope

MOST_STEPS = 8
MOST_ANSWERS = 12
LONGEST_ANSWER = 120
KINDS = {"chat": "A chat", "web": "A browser call"}


def summarise(call: Call) -> str:
    kind = KINDS.get(call.channel, f"An {call.direction} phone call")
    route = f" went through {_route(call)}" if call.started_at else " didn't connect"
    outcome, failed = (
        outcomes.of(call),
        [t.name for t in call.tool_calls.all() if t.status == ToolCall.Status.ERROR],
    )
    scope = Scope(call.version.flow, {**call.collected_fields, "recipient_data": call.data})
    answers = list(_told(answers_of(call), scope))
    sentences = [
        f"{kind} of {call.version.flow.name}{route}.",
        f"The answers were {'; '.join(answers[:MOST_ANSWERS])}." if answers else "",
        f"{get_text_list(list(dict.fromkeys(failed)), 'and')} failed." if failed else "",
        *(note.text for note in call.notes.all() if _tells_of_a_person(note)),
        f"It ended as “{outcome.title}”.",
        outcome.about if outcome.tone != "own" and call.outcome != "completed" else "",
        "The caller also asked for no more calls." if call.opted_out and call.outcome != "opted_out" else "",
    ]
    return " ".join(filter(None, sentences))


def _tells_of_a_person(note: Note) -> bool:
    return note.kind == Note.Kind.STAFF and note.data["what"] in ("joined", "missed", "handed_back")


def _route(call: Call) -> str:
    steps, moves = call.version.flow.by_id, [made for made in call.decisions.all() if made.to]
    ids = [moves[0].step, *(made.to for made in moves)] if moves else [call.step]
    titles = [f"“{(steps[at].title if at in steps else '') or _in_words(at)}”" for at, _ in groupby(ids)]
    if len(titles) > MOST_STEPS:
        titles[MOST_STEPS // 2 : -MOST_STEPS // 2 + 1] = [f"{len(titles) - MOST_STEPS + 1} other steps"]
    return str(get_text_list(titles, "and"))


def _told(answers: dict[str, Any], scope: Scope, part: str = "") -> Iterator[str]:
    """A chosen item is told by its label, and a part's answers one by one."""
    for name, value in answers.items():
        label = label_of(part + name, value, scope, scope.flow.languages[0])
        if isinstance(value, dict) and not label:
            yield from _told(value, scope, f"{part}{name}.")
        else:
            yield f"{_in_words(name)}: {_shown(label or value)}"


def _in_words(name: str) -> str:
    return name.replace("_", " ")


def _shown(value: Any) -> str:
    return Truncator(" ".join(as_text(value).split())).chars(LONGEST_ANSWER)
