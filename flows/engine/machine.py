"""The loop: take one input, then carry on until something has to be waited for."""

from collections.abc import Callable
from typing import Any, Literal

from flows.engine import (
    asides,
    checks,
    endings,
    events,
    inputs,
    interruptions,
    mailbox,
    opt_out_replies,
    other_answers,
    path_choice,
    private,
    replies,
    screeners,
    speech,
    steps,
    takeovers,
    timers,
    turns,
    veil,
    ways_out,
)
from flows.engine.effects import Effect, Expect, Receipt, SetTimer
from flows.engine.requests import find_language
from flows.engine.run import DATA, Run
from flows.engine.state import State, Then, Wait
from flows.engine.steps import action, part, transfer
from flows.engine.understand import screen
from flows.spec.flow import Flow
from flows.spec.region import region_in
from flows.spec.text import fill_field
from flows.spec.values import find_zone, without_blanks
from flows.spec.workspace_values import is_shadowed


def begin(
    flow: Flow,
    *,
    channel: Literal["voice", "chat"],
    data: dict[str, Any] | None = None,
    call: dict[str, Any] | None = None,
    workspace: dict[str, str] | None = None,
    zone: str = "UTC",
    reaches_phones: bool = True,
    rang_us: bool = False,
) -> State:
    """A call that hasn't connected yet. `zone` serves when neither its data nor the flow names one."""
    data = without_blanks(data or {})
    found = find_zone(data.get("timezone")) or find_zone(flow.settings.timezone) or find_zone(zone)
    call = call or {}
    theirs, ours = ("to", "from") if call.get("direction") == "outbound" else ("from", "to")
    state = State(
        channel=channel,
        call=without_blanks(call | {"person": call.get(theirs), "own_number": call.get(ours)}),
        data=data,
        workspace=workspace if workspace and not is_shadowed(flow) else {},
        zone=found.key if found else "UTC",
        language=find_language(flow, data.get("language")) or flow.languages[0],
        step=flow.first,
        reaches_phones=reaches_phones,
        rang_us=rang_us,
    )
    if flow.has_private:
        Run(flow, state, 0).store(DATA, data)
    return state


def advance(flow: Flow, state: State, happened: inputs.Input) -> tuple[State, list[Effect]]:
    """The state after this input, and what to do about it, in order. `state` is left as it was."""
    if state.outcome or not _matters(state, happened):
        is_event = isinstance(happened, inputs.Event)
        return state, [Receipt(happened.ref, "refused", "The call has ended.")] if is_event else []

    run = Run(flow, state.copy(), happened.at, happened.played)
    if flow.has_private:
        happened = private.take(run, happened)
    mailbox.look_for_a_person(run, happened)
    if not takeovers.take(run, happened):
        _take(run, happened)
    mailbox.weigh_the_guess(run)
    while run.state.then and not run.state.is_busy and not run.state.has_floor:
        if opt_out_replies.come_first(run) or (not run.state.hold and asides.say_first(run)):
            continue
        then, run.state.then, run.state.listening_since = run.state.then, None, None
        NEXT[then](run)

    after = run.state
    if not run.is_chat and _asking(state) != _asking(after) and not after.outcome:
        run.effects.insert(0, _expectation(run))
    after.wake_at = min((due for due, _ in timers.running(run)), default=None)
    if after.wake_at != state.wake_at or (after.wake_at and isinstance(happened, inputs.TimePassed)):
        run.emit(SetTimer(after.wake_at))
    if flow.has_private:
        private.let_out(run, state)
    return after, run.effects


def _matters(state: State, happened: inputs.Input) -> bool:
    if state.end.line_closed:
        is_saving = state.end.opting_out and isinstance(happened, inputs.ToolAnswered)
        return is_saving or isinstance(happened, inputs.Reading | inputs.Resumed)
    if state.started_at is None:
        fatal = isinstance(happened, inputs.Faulted) and happened.fatal
        return fatal or isinstance(happened, inputs.Connected | inputs.Event | inputs.HungUp)
    return not isinstance(happened, inputs.Connected)


def _take(run: Run, happened: inputs.Input) -> None:
    state = run.state
    if isinstance(happened, inputs.ModelAnswer):
        for fault in filter(None, (happened.remark, happened.stood_in)):
            run.note("fault", fault)
    elif isinstance(happened, inputs.FromTheLine) and happened.stood_in:
        run.note("fault", happened.stood_in)
    match happened:
        case inputs.Connected():
            state.started_at, state.cause, state.then = run.now, happened.ref, "welcome"
            state.callbacks, state.edition = happened.callbacks, happened.edition
            state.inbox_seconds = happened.inbox_seconds
            other_answers.begin_with(run, happened.earlier)
            if (pause := run.flow.settings.welcome_pause) and not run.is_chat:
                state.wait = Wait(on="pause", until=run.now + pause)
        case inputs.Talking():
            interruptions.talking(run, happened)
        case inputs.Heard():
            interruptions.heard(run, happened)
        case inputs.Pressed():
            interruptions.pressed(run, happened)
        case inputs.Event():
            events.arrived(run, happened)
        case inputs.TimePassed():
            timers.time_passed(run)
        case inputs.Played():
            if state.speech and state.speech.id == happened.id and state.speech.pieces:
                speech.finish(run)
        case inputs.Reading():
            turns.take_reading(run, happened)
        case inputs.Replied():
            replies.replied(run, happened)
        case inputs.ToolAnswered():
            _tool_answered(run, happened)
        case inputs.TransferEnded():
            transfer.ended(run, happened)
        case inputs.MachineAnswered():
            mailbox.answered(run, happened)
        case inputs.HandedOver() if not state.end.planned and not state.end.transferring:
            run.record(None, "request", "Staff handed the call to a person.", request="person")
            transfer.hand_over(run, any_time=True)
        case inputs.HungUp():
            endings.hang_up(run)
        case inputs.Faulted():
            endings.faulted(run, happened)
        case inputs.Resumed():
            _resume(run)


def _tool_answered(run: Run, answered: inputs.ToolAnswered) -> None:
    wait = run.state.wait
    if not wait or wait.on != "tool" or wait.id != answered.id:
        return
    run.state.wait = None
    if tool_answered := steps.behaviour(run).tool_answered:
        tool_answered(run, run.step, wait, answered)
    else:
        replies.tool_answered(run, wait, answered)


def _resume(run: Run) -> None:
    """Ask and say again what was lost. A tool may have run, so it is never called again."""
    state = run.state
    wait, lost, screens = state.wait, state.speech, state.screens
    state.speech, state.screens, state.talking = None, {}, None
    for words in screens.values():
        screen(run, words.text, words.ref)
    if lost and lost.pieces and state.then:
        words_to_interrupt = lost.words_to_interrupt
        speech.say(run, lost.pieces, state.then, words=words_to_interrupt, is_the_steps=lost.is_the_steps)
    elif lost and lost.purpose:
        replies.write(run, lost.purpose)
    elif not run.is_chat and state.listening_since is not None:
        state.listening_since, state.then = None, "speak" if state.visit.entered else "welcome"
    state.has_floor = False

    if wait and wait.on == "tool":
        _tool_answered(run, inputs.ToolAnswered(id=wait.id, failure="The server stopped before it answered."))
    elif run.waits_on("read", "decision") and state.turn and not state.turn.screened:
        turns.understand(run)
    elif wait and wait.way:
        path_choice.ask_for_decision(run, wait.way)


def _welcome(run: Run) -> None:
    settings = run.flow.settings
    words = speech.NEVER if settings.ignore_caller_during_welcome else settings.words_to_interrupt
    speech.say(run, speech.worded(run, run.flow.welcome), "open", words=words)


def _open(run: Run) -> None:
    run.state.then = "enter" if run.flow.opening == "speak" else "listen"


def _enter(run: Run) -> None:
    step, end = run.step, run.state.end
    run.state.visit.step_turns = 0
    if end.line_closed and (step.by_model or step.hands_over):
        return endings.end(run)
    steps.speak(run)


def _speak(run: Run) -> None:
    """While a move is under check, that is the open question."""
    checks.ask(run) if run.state.check else steps.speak(run)


def _greet(run: Run) -> None:
    """The first step's paths have been checked once already, so it needn't be heard out first."""
    steps.speak(run)
    run.state.visit.heard = True


def _listen(run: Run) -> None:
    state = run.state
    state.moves, state.turn = 0, None
    if not state.doubt and (events.take_held(run) or events.take_unmatched(run)):
        return
    if state.held_words:
        return interruptions.take_held_words(run)
    state.listening_since, state.patience = run.now + state.patience, 0


def _after_what_waited(carry_on: Callable[[Run], None]) -> Callable[[Run], None]:
    def then(run: Run) -> None:
        failed = run.step.calls_tool and run.state.result == action.ERROR
        if not interruptions.take_urgent_words(run) and not events.take_held(run, may_move=not failed):
            carry_on(run)

    return then


NEXT: dict[Then, Callable[[Run], None]] = {
    "welcome": _welcome,
    "open": _open,
    "enter": _enter,
    "greet": _greet,
    "speak": _speak,
    "listen": _listen,
    "go_on": lambda run: speech.say_phrase(run, "go_on", "listen", words=1),
    "move_on": _after_what_waited(lambda run: path_choice.route(run, ways_out.onward(run))),
    "finish_action": _after_what_waited(action.finish),
    "reply": _after_what_waited(lambda run: replies.write(run, "reply")),
    "answer": _after_what_waited(lambda run: replies.write(run, "answer")),
    "hold": screeners.wait,
    "nobody": screeners.give_up,
    "reopen": screeners.reopen,
    "transfer": transfer.dial,
    "leave_message": mailbox.leave_message,
    "goodbye": lambda run: endings.close(run, "goodbye", "completed"),
    "no_person": lambda run: endings.close(run, "no_person", "needs_person"),
    "unclear": lambda run: endings.close(run, "unclear", "unclear"),
    "trouble": lambda run: endings.close(run, "trouble", "failed"),
    "leave_part": part.give_up,
    "stand_by": lambda run: None,
    "end": endings.end,
    "hang_up": endings.hang_up,
}


def _asking(state: State) -> tuple[Any, ...]:
    return state.started_at, state.step, state.language, state.awaits_yes_or_no


def _expectation(run: Run) -> Expect:
    step, language = run.step, run.state.language
    is_private = run.root.has_private and bool(veil.asked_privately(run.root, step.id))
    if run.state.awaits_yes_or_no:
        return Expect("yes_no", (), language, step.is_secret, private=is_private)
    if step.question:
        field = fill_field(step.question, run.scope())
        region = region_in(run.scope()) if field.type == "phone" else ""
        return Expect(field.type, field.options, language, step.is_secret, field.pattern, region, is_private)
    # A recording would keep the tones of a private entry's keys.
    is_secret = step.is_secret or (is_private and bool(step.digit_counts))
    return Expect(step.expects, (), language, is_secret, private=is_private)
