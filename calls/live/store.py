"""Writing a stretch of a call: its inputs, its timeline and its state, in one transaction."""

import asyncio
import itertools
import json
import logging
from collections.abc import Callable
from dataclasses import asdict
from datetime import UTC, datetime
from functools import partial
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from calls.lifecycle import people, transitions, watchers
from calls.live import metrics, private_lines, takeovers
from calls.live.database import AWAY, query
from calls.live.lease import HeldCall, LeaseLost
from calls.live.loop import TakenInput
from calls.live.mask_transcript import unsay
from calls.models import Call, CallInput, Decision, InboxItem, Note, Silence, ToolCall, Utterance
from flows.base.prepared import prepared, update_row
from flows.engine import State, effects, inputs

logger = logging.getLogger(__name__)

# Long enough for a database to restart.
RETRY_DELAYS = (0.1, 0.5, 1, 2, 4, 8, 8, 8)
READ_FIRST = (
    "inputs_taken", "status", "step", "language", "outcome", "transferred_to", "lowest_confidence", "doubts",
    "input_tokens", "output_tokens", "draft_hits", "draft_misses", "draft_tokens", "may_opt_out",
)  # fmt: skip


@prepared
def _locked(call: UUID, owner: str) -> QuerySet[Any]:
    return Call.objects.filter(pk=call, owner=owner).select_for_update().values(*READ_FIRST)


class DatabaseStore:
    def __init__(self, held: HeldCall) -> None:
        self.call, self._owner = held.call, held.lease.token
        self._is_in_inbox = held.state.takeover is not None
        self._has_taken_mail = True  # The last owner may have left some unanswered.

    async def save(self, state: State, entries: list[TakenInput]) -> None:
        opt_outs = [e for entry in entries for e in entry.effects if isinstance(e, effects.OptOut)]
        try:
            await self._persist(partial(self._write, state, entries), for_ever=bool(opt_outs))
        except LeaseLost:
            # Whoever has the call now never heard these words.
            for opt_out in opt_outs:
                bar = transaction.atomic(partial(transitions.opted_out, self.call, opt_out.words))
                await self._persist(bar, for_ever=True)
            raise
        self.call.inputs_taken += len(entries)
        self._is_in_inbox = state.takeover is not None
        for entry in entries:
            metrics.count(entry.happened, entry.effects, entry.timings.values())
            _log(entry)
        await watchers.tell(self.call.pk)

    async def _persist(self, write: Callable[[], None], *, for_ever: bool) -> None:
        for delay in itertools.chain(RETRY_DELAYS, itertools.repeat(RETRY_DELAYS[-1] if for_ever else None)):
            try:
                return await query(write)
            except AWAY as error:
                if delay is None:
                    raise
                logger.warning("Call %s waits for the database: %s", self.call.pk, error)
                await asyncio.sleep(delay)

    @transaction.atomic
    def _write(self, state: State, entries: list[TakenInput]) -> None:
        call, first = self.call, self.call.inputs_taken + 1
        row = _locked.first(call.pk, self._owner)
        if row is None:
            raise LeaseLost
        if row["inputs_taken"] >= first:
            return  # The last try was committed, though its answer was lost.

        CallInput.objects.bulk_create(
            CallInput(call=call, number=number, body=inputs.to_json(entry.happened))
            for number, entry in enumerate(entries, first)
        )
        decisions = [decision for entry in entries for decision in self._write_entry(entry)]
        confidences = [decision.lowest_confidence for decision in decisions]
        answers = [entry.happened for entry in entries if isinstance(entry.happened, inputs.ModelAnswer)]
        ends = state.outcome and row["status"] != Call.Status.ENDED
        added = {
            "doubts": sum(decision.doubtful for decision in decisions),
            "input_tokens": sum(answer.input_tokens for answer in answers),
            "output_tokens": sum(answer.output_tokens for answer in answers),
            "draft_hits": sum(entry.head_starts.hits for entry in entries),
            "draft_misses": sum(entry.head_starts.misses for entry in entries),
            "draft_tokens": sum(entry.head_starts.tokens for entry in entries),
        }
        columns = _progress(state) | {name: row[name] + more for name, more in added.items()}
        columns["inputs_taken"] = first + len(entries) - 1
        columns["lowest_confidence"] = min(
            (c for c in (*confidences, row["lowest_confidence"]) if c is not None), default=None
        )
        is_in_doubt = state.doubt and call.purpose != Call.Purpose.REHEARSAL
        columns["may_opt_out"] = (row["may_opt_out"] or people.number_of(call)) if is_in_doubt else ""
        happened = [effect for entry in entries for effect in entry.effects]
        of_staff = [e.data for e in happened if isinstance(e, effects.Noted) and e.kind == "staff"]
        if by := next((did["name"] for did in of_staff if did["what"] == "ended"), ""):
            columns["ended_by"] = by
        if self._is_in_inbox or state.takeover or any(did["what"] != "ended" for did in of_staff):
            takeovers.mirror(call, state, happened, self._is_in_inbox)
        if ends:
            columns["ended_at"] = timezone.now()
        update_row(
            Call, call.pk, **{name: value for name, value in columns.items() if row.get(name, ...) != value}
        )
        if self._has_taken_mail and not state.is_busy:
            call.inbox.filter(status=InboxItem.Status.TAKEN).update(status=InboxItem.Status.ANSWERED)
            transaction.on_commit(lambda: setattr(self, "_has_taken_mail", False))
        if state.started_at and row["status"] in (Call.Status.QUEUED, Call.Status.RINGING):
            transitions.announce(call, "call.started")
        if ends:
            transitions.ended(call.pk)

    def _write_entry(self, entry: TakenInput) -> list[Decision]:
        call, happened, decisions = self.call, entry.happened, []
        if isinstance(happened, inputs.Resumed):
            running = call.tool_calls.filter(status=ToolCall.Status.RUNNING)
            running.update(status=ToolCall.Status.ERROR, error="The server stopped before it answered.")
        elif isinstance(happened, inputs.ToolAnswered):
            status = ToolCall.Status.ERROR if happened.failure else ToolCall.Status.OK
            call.tool_calls.filter(status=ToolCall.Status.RUNNING, number=happened.id).update(
                status=status, answer=happened.answer, error=happened.failure, ms=happened.ms
            )
        if happened.ref is not None:
            self._has_taken_mail = True
            receipt = next((e.result for e in entry.effects if isinstance(e, effects.Receipt)), "")
            taken = InboxItem.Status.TOO_LATE if entry.too_late else InboxItem.Status.TAKEN
            call.inbox.filter(pk=happened.ref).update(status=taken, body="", receipt=receipt)

        for start, end in entry.silences:
            Silence.objects.create(call=call, start=start, end=end)

        for effect in entry.effects:
            match effect:
                case effects.Said():
                    timings = entry.timings.get(effect.id, {})
                    Utterance.objects.create(
                        call=call, **_columns(effect), cause=effect.cause, timings=timings
                    )
                case effects.Decided():
                    decision = Decision(call=call, **_columns(effect))
                    decision.doubtful = decision.is_doubtful()
                    decision.save()
                    decisions.append(decision)
                case effects.Noted():
                    Note.objects.create(call=call, **_columns(effect))
                case effects.CallTool():
                    place = {"number": effect.id, "at": _moment(happened.at), "step": effect.step}
                    ToolCall.objects.create(call=call, **place, name=effect.name, arguments=effect.shown)
                case effects.Speak() if call.channel == Call.Channel.CHAT and any(
                    p.private for p in effect.pieces
                ):
                    private_lines.hold(call.pk, effect)
                case effects.Unsay():
                    unsay(call, effect)
                case effects.OptOut():
                    transitions.opted_out(call, effect.words)
        return decisions


def _log(entry: TakenInput) -> None:
    """Never a caller's words or values, which the log would keep after the call was erased."""
    if isinstance(entry.happened, inputs.Connected | inputs.Resumed) and not entry.too_late:
        logger.info("%s.", type(entry.happened).__name__)
    for effect in entry.effects:
        match effect:
            case effects.Decided():
                logger.info("From %s to %s, by %s.", effect.step, effect.to or effect.step, effect.by)
            case effects.Noted(kind="fault"):
                logger.warning("A fault at %s. The call's page has it.", effect.step)
            case effects.Ended():
                logger.info("Ended as %s.", effect.outcome)


def _progress(state: State) -> dict[str, Any]:
    status = Call.Status.ENDED if state.outcome else Call.Status.LIVE if state.started_at else None
    return {
        **({"status": status} if status else {}),
        "step": state.step,
        "language": state.language,
        "outcome": state.outcome or "",
        "collected_fields": state.collected,
        "transferred_to": (state.end.transferred_to or "")[:64],
        "started_at": _moment(state.started_at),
        "wake_at": _moment(state.wake_at),
        "state": "" if state.outcome else json.dumps(state.to_json()),
    }


def _columns(note: effects.Note) -> dict[str, Any]:
    columns = asdict(note)
    del columns["cause"]
    columns |= {"number": columns.pop("id"), "at": _moment(note.at)}
    return columns | {name: "" for name in ("to", "path", "request", "flag") if columns.get(name, "") is None}


def _moment(seconds: float | None) -> datetime | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC)
