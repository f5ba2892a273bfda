"""Asking before what can't be undone. `check_replies` takes the caller's yes or no."""

from dataclasses import replace
from typing import Any, Literal

from flows.engine import answers, check_questions, other_answers, speech, ways_out
from flows.engine.effects import Offer
from flows.engine.final_moves import is_final
from flows.engine.inputs import Choice, Reading
from flows.engine.run import Run
from flows.engine.state import CallerTurn, Check, Given, Move, Way
from flows.engine.understand import last_question
from flows.spec.graph import reachable
from flows.spec.paths import AiPath, Path
from flows.spec.text import Piece

LEAST = 0.4  # under this, a guess isn't worth a question
READ_BACK_BELOW = 0.7
MISHEARD_TYPES = ("name", "email", "phone", "code")

Verdict = Literal["take", "check", "refuse"]


def of_path(run: Run, path: AiPath, confidence: float) -> Verdict:
    """What to do with a model's pick. With no words behind it, there is nothing to ask the caller about."""
    if path.urgent or not run.state.message.strip() or not _is_in_doubt(run, confidence):
        return "take"
    has_floor = path.min_confidence is not None or run.flow.settings.min_confidence > 0
    # Its fields aren't stored yet, and a rule on the way may read them.
    if check_questions.own_line(run, path) or (
        not has_floor and is_final(run, path.to, values_known=not path.collect)
    ):
        return _by_confidence(run, confidence)
    return "take"


def is_taken_anyway(run: Run, path_id: str) -> bool:
    """Whether a pick of it is taken at any confidence, whatever values the turn brings."""
    path = path_with(run, path_id)
    if not isinstance(path, AiPath) or floor_of(run, path):
        return False
    return not run.flow.settings.check_below or not (path.check or is_final(run, path.to, values_known=False))


def floor_of(run: Run, path: AiPath) -> float:
    return run.flow.settings.min_confidence if path.min_confidence is None else path.min_confidence


def likeliest(run: Run, offers: tuple[Offer, ...], choice: Choice) -> Choice:
    """A path that only just lost to "none of these" is worth a check too."""
    offer = max(offers, key=lambda offer: choice.chances.get(offer.id, 0))
    chance, path = choice.chances.get(offer.id, 0), path_with(run, offer.id)
    if choice.path or offer.collect or not isinstance(path, AiPath) or of_path(run, path, chance) != "check":
        return choice
    return replace(choice, path=offer.id, confidence=chance)


def holds_up(run: Run, way: Way, move: Move, details: dict[str, Any]) -> bool | Way:
    """True when the move isn't to be made yet, or the way to take instead. `details` are its decision's."""
    path = path_with(run, move.path)
    if isinstance(path, AiPath) and of_path(run, path, details["confidence"]) == "check":
        question = check_questions.own_line(run, path) or check_questions.about_path(run, path)
        why = f"The path to {move.to} is only {details['confidence']:.0%} likely, so the agent asks first."
        _open(run, way, move, question, f"{why} {move.reason}", details)
        return True
    given = None if path in run.flow.global_paths else _answer_behind(run)
    if not given or (verdict := _of_answer(run, given, move, path)) == "take":
        return False
    field = run.step.question
    assert field
    shown, sure = run.state.values[field.name], f"The answer is only {given.answer.confidence:.0%} sure"
    question = check_questions.own_line(run, path) or check_questions.about_value(run, field, shown)
    _take_back(run, field.name)
    if verdict == "check":
        _open(run, way, move, question, f"{sure}, so the agent asks first.", details, given)
        return True
    unsure = replace(given.answer, value=None, reason=f"{sure}, which is too little for what would follow.")
    return ways_out.after_unclear(run, run.step, unsure)


def misheard_change(run: Run, reading: Reading) -> Given | None:
    """A new name, address, number or code that must be read back before it replaces the old one."""
    if run.state.edition == 1 or run.state.end.planned or run.state.checked:
        return None
    for step, answer in reading.others.items():
        given = other_answers.change_by(run, step, answer, run.state.message)
        if given and _may_be_misheard(run, given, run.state.step):
            return given
    return None


def of_change(run: Run, given: Given, reading: Reading, turn: CallerTurn) -> None:
    """`turn` is as it was before its other values were stored. It is taken again after the reply."""
    state, field = run.state, run.flow.by_id[given.step].question
    assert field
    why = f"The new {field.name} is only {given.answer.confidence:.0%} sure, so the agent asks first."
    question = check_questions.about_value(run, field, given.answer.value)
    _open(
        run, Way(own="none", reason=""), Move(to=state.step, by="rule", reason=""), question, why, {}, given
    )
    assert state.check
    state.check, state.question = replace(state.check, reading=reading, turn=turn), ""


def ask(run: Run) -> None:
    state, check = run.state, run.state.check
    assert check
    if not check.asked:
        # Words from before the question can't answer it.
        state.check, state.held_words = replace(check, asked=True, held=state.held_words), ()
    speech.say(run, check.question, "listen", words=run.flow.settings.words_to_interrupt)


def path_with(run: Run, path_id: str | None) -> Path | None:
    return next((path for path in (*run.flow.global_paths, *run.step.paths) if path.id == path_id), None)


def _is_in_doubt(run: Run, confidence: float) -> bool:
    return run.state.edition > 1 and confidence < run.flow.settings.check_below


def _by_confidence(run: Run, confidence: float) -> Verdict:
    """One turn is never checked twice. After a no, the same words get no second benefit of the doubt."""
    if confidence < LEAST or run.state.checked == "no":
        return "refuse"
    return "take" if run.state.checked else "check"


def _answer_behind(run: Run) -> Given | None:
    """The answer that this step has just been given."""
    turn, field = run.state.turn, run.step.question
    if not (turn and field and turn.answer and turn.answer.value is not None and run.state.edition > 1):
        return None
    return run.state.given.get(field.name) if field.name in run.state.values else None


def _of_answer(run: Run, given: Given, move: Move, path: Path | None) -> Verdict:
    confidence = given.answer.confidence
    if _is_in_doubt(run, confidence) and (check_questions.own_line(run, path) or is_final(run, move.to)):
        return _by_confidence(run, confidence)
    return "check" if not run.state.checked and _may_be_misheard(run, given, move.to) else "take"


def _may_be_misheard(run: Run, given: Given, ahead: str) -> bool:
    """And no `confirm` from the step `ahead` onwards would show it."""
    is_spelled = run.flow.by_id[given.step].expects in MISHEARD_TYPES
    if run.is_chat or not is_spelled or given.answer.confidence >= READ_BACK_BELOW:
        return False
    confirms = {step.id for step in run.flow.steps if given.step in step.reads_back}
    return not (confirms and confirms & reachable(run.flow, [ahead]))


def _take_back(run: Run, name: str) -> None:
    answers.take_back(run, name)
    if turn := run.state.turn:
        run.update_turn(collected={each: v for each, v in turn.collected.items() if each != name})


def _open(
    run: Run,
    way: Way,
    move: Move,
    question: tuple[Piece, ...],
    reason: str,
    details: dict[str, Any],
    given: Given | None = None,
) -> None:
    state = run.state
    run.record(None, "stay", reason, **details | {"path": move.path, "flag": "checking", "collected": {}})
    state.check = Check(
        step=state.step,
        visit=replace(state.visit),
        way=way,
        move=move,
        given=given,
        question=question,
        turn=state.turn and replace(state.turn, others={}, collected={}),
        message=state.message,
        answering=last_question(run),
    )
    if not run.step.listens and state.listened:
        state.step, state.visit = state.listened.step, replace(state.listened.visit, leads=None)
    state.turn, state.then = None, "speak"
