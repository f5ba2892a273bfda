"""What a turn's words are read for, and the order in which the reading is applied."""

from dataclasses import replace
from itertools import repeat
from typing import Any

from flows.engine import (
    answers,
    checks,
    endings,
    mailbox,
    offers,
    opt_outs,
    other_answers,
    path_choice,
    requests,
    steps,
    ways_out,
)
from flows.engine.effects import Drop
from flows.engine.inputs import Answer, Asked, Reading
from flows.engine.run import Run
from flows.engine.secrets import ALTERNATIVES
from flows.engine.state import CallerTurn, Given, HeldWords, Wait, Way
from flows.engine.steps import ask, confirm
from flows.engine.understand import ask_model, open_requests
from flows.engine.withheld_values import ForModels
from flows.spec.flow import Request
from flows.spec.limits import TURN_CHARACTERS
from flows.spec.steps import AskStep, Step
from flows.spec.withheld import is_proof


def understand(run: Run) -> None:
    """Ask once for all that the words may hold: requests, the step's values and a path."""
    way, wanted = _way(run), _wanted(run)
    others = other_answers.questions(run, besides=_open_name(run))
    if way and not wanted and path_choice.needs_decision(run, way):
        return path_choice.ask_for_decision(run, way, _listened_for(run), others=others)
    if (ahead := _way_ahead(run)) and (paths := path_choice.to_decide(run, ahead)):
        wanted |= paths | {"path_can_wait": True}
    stays = way and not wanted and run.step.stays and not run.step.by_model
    wanted |= {"others": others, "has_no_path": bool(way and stays and path_choice.has_none(run, way))}
    run.state.wait = Wait(on="read", id=ask_model(run, run.state.message, _listened_for(run), **wanted))


def join_words(run: Run, text: str, alternatives: tuple[str, ...] = ()) -> bool:
    """Start the turn again with all that the caller said. False when there is no turn."""
    state = run.state
    if state.wait:
        run.emit(Drop(state.wait.id))
    if turn := state.turn:
        state.message, *guesses = (
            " ".join(filter(None, (start, turn.late, rest)))[-TURN_CHARACTERS:]
            for start, rest in (
                (turn.text, text),
                *zip(turn.alternatives, repeat(text)),
                *zip(repeat(turn.text), alternatives),
            )
        )
        state.wait = None
        state.turn = CallerTurn(
            text=state.message,
            alternatives=tuple(guesses[:ALTERNATIVES]),
            early=turn.early,
            digits=turn.digits,
            collected=turn.collected,
            others=turn.others,
        )
    return bool(turn)


def is_the_callers(run: Run, reading: Reading, way: Way | None) -> bool:
    """1. The speaker: a mailbox stores nothing and takes no path."""
    state = run.state
    mailbox.weigh_the_speaker(run, reading)
    if not state.wait or state.wait.id != reading.id:
        return False
    state.wait = None
    if not way and reading.failure and not reading.stood_in:
        run.note("fault", f"Reading the caller's words failed: {reading.failure}")
    return True


def apply(run: Run, reading: Reading, way: Way | None) -> None:
    """The order of a turn. `way` is None when it hangs on the step's answer."""
    state, turn = run.state, run.state.turn

    if not way and reading.choice and (ahead := _way_ahead(run)):
        run.picked_ahead = path_choice.offers_for(run, ahead), reading

    if turn and not turn.screened:
        asked = _request(run, reading)
        # 2. An opt-out is recorded.
        if asked and opt_outs.is_doubtful(run, asked):
            return opt_outs.of_turn(run, asked, reading, way)
        if asked and asked.request == "opt_out":
            requests.record_opt_out(run, turn.text)
        # 3. Values are stored, and stay whatever comes of the turn.
        misheard = None if asked and asked.request != "question" else checks.misheard_change(run, reading)
        _store_values(run, without(reading, misheard), asked)
        # 4. An urgent path.
        if path_choice.take_urgent(run, reading):
            return
        if misheard:
            return checks.of_change(run, misheard, reading, turn)
        # 5. A request.
        asked = None if asked and requests.goes_on(run, asked, reading) else asked
        if asked and not (asked.request == "question" and state.visit.leads):
            return requests.grant(run, asked, reading)

    # 6. Paths. 7. A question beside them is answered before the call goes on: see `asides`.
    if way and state.visit.leads:
        run.picked_ahead = path_choice.offers_for(run, way), reading
    if not way or state.visit.leads:
        follow_step(run, reading.answer)
    elif turn and turn.late and not reading.failure and not (reading.choice and reading.choice.path):
        # The words that came late may be the very ones that decide it.
        join_words(run, "")
        understand(run)
    else:
        path_choice.route(run, way, reading)


def finish(run: Run, began_on: Step) -> None:
    if began_on.by_model and run.step.by_model:
        run.state.question = ""  # The reply that comes next answers it.
    run.picked_ahead = None


def take_held(run: Run, reading: Reading, way: Way | None) -> None:
    """A turn that waited for the caller's yes or no."""
    step, run.state.wait = run.step, Wait(on="read", id=reading.id, way=way)
    if is_the_callers(run, reading, way):
        apply(run, reading, way)
    finish(run, step)


def take_again(run: Run, reading: Reading) -> None:
    """The turn that a check held up, with what came of the check."""
    way = None if _wanted(run) else _way(run)
    take_held(run, reading, way if way and path_choice.needs_decision(run, way) else None)


def without(reading: Reading, change: Given | None) -> Reading:
    if not change:
        return reading
    return replace(
        reading, others={step: each for step, each in reading.others.items() if step != change.step}
    )


def take_aside(run: Run, words: HeldWords, reading: Reading) -> None:
    other_answers.store_aside(run, reading.others, words.text)
    if urgent := path_choice.urgent_pick(run, reading):
        held = run.state.held_words
        run.state.held_words = tuple(replace(w, urgent=urgent) if w.text == words.text else w for w in held)
    if reading.asked and not run.state.opted_out and opt_outs.is_doubtful(run, reading.asked):
        opt_outs.of_aside(run, words.text, reading.asked, reading)
    elif reading.asked and reading.asked.request == "opt_out" and not run.state.opted_out:
        requests.record_opt_out(run, words.text)
        is_held = any(held.text == words.text for held in run.state.held_words)
        if urgent or (is_held and run.state.rang_us and reading.asked.goes_on):
            return  # Their own turn is yet to come.
        if not run.state.end.transferring and requests.goes_on(run, reading.asked, reading):
            return
        run.state.cause = words.ref
        run.update_turn(screened=True)
        endings.stop(run)
        requests.grant(run, reading.asked, reading)


def _store_values(run: Run, reading: Reading, asked: Asked | None) -> None:
    state, step, name = run.state, run.step, _open_name(run)
    _store_extracted(run, reading)
    other_answers.store(run, reading.others, state.message, besides=name)
    if name and isinstance(step, AskStep) and reading.answer:
        given = ask.open_answer(run, step, reading.answer)
        if given and _may_answer(run, step, asked):
            answers.keep(run, given)
    if asked and asked.request == "question":
        # Alone, it is a request like any other. Beside a change that moves the call, it waits for the move.
        state.question = state.message if state.visit.leads else ""
    elif reading.question and "question" in _listened_for(run):
        state.question = reading.question


def _may_answer(run: Run, step: AskStep, asked: Asked | None) -> bool:
    """Whether a value beside this request is an answer. "Did you say four?" and "Sure, hold on" hold none."""
    if not asked:
        return True
    if run.state.edition == 1 or asked.request in ("question", "repeat"):
        return False
    # The step stays open after these, so a guess that was kept would be one more than its tries.
    waits_for_its_turn = step.answer.type == "yes_no" or is_proof(run.flow, step.answer.name)
    return not waits_for_its_turn or asked.request not in ("wait", "language")


def _listened_for(run: Run) -> tuple[Request, ...]:
    """A `reply` step answers questions itself, but not one that stands beside a path out of it."""
    found, step = open_requests(run), run.step
    may_leave = step.by_model and step.paths and not run.state.end.planned
    return (*found, "question") if may_leave and "question" in run.flow.allowed_requests else found


def _open_name(run: Run) -> str | None:
    """The value that the open question asks for."""
    return question.name if (question := run.step.question) and not _way(run) else None


def _store_extracted(run: Run, reading: Reading) -> None:
    found = answers.in_fields(run, _wanted(run).get("extract", ()), reading.extracted)
    for name, value in found.items():
        run.store(name, value)
    collected = run.state.turn.collected | found if run.state.turn else found
    run.update_turn(screened=True, collected=collected, model=reading.model, ms=reading.ms)


def _request(run: Run, reading: Reading) -> Asked | None:
    """The request to act on. The call follows the caller into another language, asked or not."""
    asked, language = reading.asked, requests.find_language(run.flow, reading.language)
    is_open = asked and asked.request in open_requests(run)
    if asked and asked.request == "language" and (not is_open or language in (None, run.state.language)):
        return None
    run.state.language = language or run.state.language
    if asked and asked.request == "not_now" and asked.goes_on:
        return None
    # "What else is there?" and "anything later?" are about the choices on offer.
    is_soft = asked and asked.request in ("question", "repeat", "not_now") and not asked.callback_at
    if is_soft and _open_name(run) and offers.wants_more(run, reading.answer):
        return None
    return requests.as_meant(run, asked) if asked and is_open else None


def follow_step(run: Run, answer: Answer | None = None) -> None:
    if way := other_answers.way_after_change(run) or _way(run):
        path_choice.route(run, way)
    elif answered := steps.behaviour(run).answered:
        answered(run, run.step, answer or Answer(reason="No answer was found in the caller's words."))


def _wanted(run: Run) -> dict[str, Any]:
    """What the step wants read from the words, as arguments to `Understand`."""
    step = run.step
    if step.fields and not step.asks:
        return {"extract": tuple(map(ForModels(run).field, step.fields))}
    if step.question and not _way(run):
        return {"answer": ForModels(run).field(step.question), "so_far": run.state.visit.so_far}
    if step.reads_back and not _way(run):
        return {"reads": confirm.questions(run, step)}
    return {}


def _way_ahead(run: Run) -> Way | None:
    """The widest way that may be open once the step's values are known. None when it waits for none."""
    way = _way(run)
    return None if way and not _wanted(run) else way or ways_out.onward(run)


def _way(run: Run) -> Way | None:
    """How this turn is routed. None when that depends on the caller's answer to the step's question."""
    state, step = run.state, run.step
    early = bool(state.turn and state.turn.early)
    again = Way(own="none", reason="The step was cut short, so it speaks again.")
    if not state.visit.entered:
        if run.flow.opening == "wait" and not state.visit.arrived and (step.stays or step.sorts):
            return Way(own="all", then="greet", reason="The first step answers the caller.")
        return Way(
            own="none",
            then="enter",
            reason=f"The caller has spoken, so the {'' if state.visit.arrived else 'first '}step begins.",
        )
    if state.end.planned or step.hands_over or (early and not state.visit.heard):
        return again
    if step.by_model and not state.visit.heard:
        return replace(again, reason="The step hasn't been heard to its end, so its paths wait.")
    if step.stays:
        return Way(
            own="all", reason="The call stays." if step.paths else "The step has no paths, so the call stays."
        )
    if step.passes:
        return ways_out.onward(run)
    if early and other_answers.waiting(run):
        return Way(
            own="none", reason="The caller said this before the question was asked, and it answers it."
        )
    if early:
        return Way(own="none", then="listen", reason="The caller said this before the question was asked.")
    return None
