"""The inbox as one member of staff sees it, with the chat that they have open."""

from typing import Any

from django.urls import reverse

from calls.lifecycle import outcomes
from calls.lifecycle.answers import answers_of
from calls.models import Call, Note, Presence, Takeover, Utterance
from calls.takeovers import presence, sessions
from calls.takeovers.hand_back import lacks
from flows.models import Workspace
from flows.spec.value_types import as_text

SHOWN = 100


def snapshot(session_key: str, chat_id: Any = None) -> dict[str, Any] | None:
    """None unless this session may see the inbox."""
    if not (user := sessions.user_of(session_key, "calls.view_takeover", "calls.view_call")):
        return None
    own, me = list(Workspace.for_user(user).values_list("pk", flat=True)), presence.holder(user)
    if user.has_perm(presence.MAY_TAKE):
        presence.seen(user, own)
    available = set(Presence.of_the_available().filter(workspace__in=own).values_list("user", flat=True))
    everything = Takeover.objects.filter(workspace__in=own).order_by("created_at")
    waiting = everything.filter(status=Takeover.Status.WAITING)
    lists = {
        "waiting": waiting,
        "mine": everything.filter(holder=me),
        "others": everything.exclude(holder__in=["", me]),
    }
    chats = Call.objects.filter(pk=chat_id, workspace__in=own, channel=Call.Channel.CHAT)
    call = chats.select_related("version").first() if chat_id else None
    return {
        "workspaces": own,
        "available": user.pk in available,
        "colleagues": len(available - {user.pk}),
        "count": waiting.count(),
        **{name: _rows(list(rows[:SHOWN])) for name, rows in lists.items()},
        "chat": call and _chat(call, me),
    }


def _rows(rows: list[Takeover]) -> list[dict[str, Any]]:
    ids = [row.pk for row in rows]
    calls = Call.objects.filter(pk__in=ids).prefetch_related("agent").in_bulk()
    briefs = dict(Note.objects.filter(call__in=ids, kind=Note.Kind.BRIEF).values_list("call", "text"))
    lines = Utterance.objects.filter(call__in=ids).values_list("call", "speaker", "text")
    last, speakers = {}, {}
    for call_id, speaker, text in lines:
        speakers[call_id] = speaker
        if speaker == Utterance.Speaker.CALLER:
            last[call_id] = text
    return [
        {
            "id": str(row.pk),
            "url": reverse("inbox-chat", args=[row.pk]),
            "who": calls[row.pk].person or "A visitor",
            "about": " · ".join(filter(None, (calls[row.pk].agent.name, row.get_reason_display(), row.name))),
            "words": (briefs.get(row.pk) or last.get(row.pk, ""))[:300],
            "since": row.created_at.isoformat(),
            "unanswered": speakers.get(row.pk) == Utterance.Speaker.CALLER,
        }
        for row in rows
    ]


def _chat(call: Call, me: str) -> dict[str, Any]:
    held, flow = Takeover.objects.filter(pk=call.pk).first(), call.version.flow
    notes = list(call.notes.filter(kind__in=[Note.Kind.STAFF, Note.Kind.BRIEF]))
    lines = [
        *(
            {"id": line.number, "kind": line.speaker, "name": line.name, "text": line.text}
            for line in call.transcript.all()
        ),
        *({"id": note.number, "kind": "note", "text": note.text} for note in notes if note.kind == "staff"),
    ]
    if call.has_ended:
        place, words = "ended", f"Ended: {outcomes.of(call).title}"
    elif not held:
        place, words = "agent", "The agent has it"
    elif not held.holder:
        place, words = "waiting", "Waiting for a person"
    else:
        place, words = ("mine", "You have it") if held.holder == me else ("other", f"{held.name} has it")
    return {
        "place": place,
        "words": words,
        "lines": sorted(lines, key=lambda line: line["id"]),
        "brief": next((note.text for note in reversed(notes) if note.kind == "brief"), ""),
        "answers": [[name.replace("_", " "), as_text(value)] for name, value in answers_of(call).items()],
        "steps": [[one, call.version.titles.get(one) or one, lack] for one, lack in lacks(call).items()],
        # Handed back to its transfer, it would come straight here again.
        "step": "" if flow.by_id[call.step].hands_over else call.step,
    }
