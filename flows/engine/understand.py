"""Asking a model what the caller's words mean."""

from typing import Any

from flows.engine import offers
from flows.engine.effects import Drop, Understand
from flows.engine.run import Run
from flows.engine.state import HeldWords
from flows.engine.withheld_values import ForModels
from flows.spec.flow import Request
from flows.spec.region import region_in

REPEATS = 3


def open_requests(run: Run) -> tuple[Request, ...]:
    """The requests that would be acted on here and now. Any other is an ordinary turn."""
    state, flow = run.state, run.flow
    if state.end.planned:
        return ("opt_out",)
    closed: dict[str, bool] = {
        "language": len(flow.languages) == 1,
        "question": run.step.by_model or not run.step.listens,
        "repeat": state.visit.repeats_asked >= REPEATS,
    }
    closed.update((request, to == state.step) for request, to in flow.on_request.items())
    # Words that the caller has said were no opt-out are read again for whatever else they ask.
    closed["opt_out"] = bool(state.answering and state.turn and state.turn.text == state.no_opt_out)
    if state.rang_us and state.edition > 1 and "not_now" not in flow.on_request:
        closed["not_now"] = True  # Nobody was disturbed.
    return tuple(request for request in flow.allowed_requests if not closed.get(request))


def last_question(run: Run) -> str:
    """What the agent said before the caller's latest words."""
    messages = [message for _, message in run.state.history]
    while messages and messages[-1].speaker != "caller":
        messages.pop()
    return next((m.text for m in reversed(messages) if m.speaker == "agent"), "")


def ask_model(run: Run, text: str, requests: tuple[Request, ...], **wanted: Any) -> int:
    """Ask for a reading of these words, and give the id that it will come with."""
    state = run.state
    question, turn = (text == state.message and state.answering) or last_question(run), state.turn
    if turn and turn.earlier:
        question = ForModels(run).question(run.step)
    effect = Understand(
        id=run.next_id(),
        step=state.step,
        model=run.step.decision_model.over(run.flow.models.decision),
        text=text,
        typed=run.is_chat,
        alternatives=turn.alternatives if turn and turn.text == text else (),
        question=question,
        conversation=ForModels(run).conversation(since=state.visit.arrived),
        requests=requests,
        language=state.language,
        languages=run.flow.languages,
        now=run.local_time(run.now),
        region=region_in(run.scope()),
        offered=offers.last_said(run) if "answer" in wanted else (),
        their_zone=state.callbacks.zone,
        **wanted,
    )
    run.emit(effect)
    return effect.id


def screen(run: Run, text: str, ref: int | None = None, **wanted: Any) -> None:
    """Look for an opt-out in words that will decide nothing else. The call waits for the answer."""
    if not run.state.opted_out and any(character.isalpha() for character in text):
        run.state.screens[ask_model(run, text, ("opt_out",), **wanted)] = HeldWords(text=text, ref=ref)


def drop_turn(run: Run) -> None:
    """Give up on the turn under way, though never on an opt-out in it."""
    state = run.state
    if state.wait and run.waits_on("read", "decision"):
        run.emit(Drop(state.wait.id))
        state.wait = None
    if state.turn and not state.turn.screened:
        screen(run, state.turn.text, state.cause)
    state.turn = None
