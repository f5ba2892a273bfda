"""Keeping private values in: one screen for what comes into the engine, and one for what leaves it.

The rest of the engine works with the caller's true words, and stores values through `Run.store`.
"""

import re
from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace
from typing import Any

from flows.engine import echoes, effects, inputs, secrets, veil
from flows.engine.run import Run
from flows.engine.state import State
from flows.spec import masks
from flows.spec.base import Model
from flows.spec.fields import Field
from flows.spec.flow import Flow
from flows.spec.masks import MASK
from flows.spec.steps import ActionStep

Hidden = tuple[echoes.Scalar, ...]
BUILT_IN = Model(provider="builtin")
FEW_WORDS = 4
EVERY_SORT = frozenset({"date", "number", "digits", "text"})
# The sorts of private value that could be the answer to a field, and that its reader must therefore see.
MAY_ANSWER = {
    "date": {"date"}, "number": {"number"}, "money": {"number"}, "time": {"number"}, "yes_no": set(),
    "choice": {"text", "number", "date"}, "text": set(),
}  # fmt: skip
_QUOTED = re.compile("“[^”]*”")
_NAMES = ("step", "path", "to", "about", "model", "by", "request", "flag", "kind", "speaker", "language")


def take(run: Run, happened: inputs.Input) -> inputs.Input:
    """A reading shows which words were private, and its own words about them go no further."""
    state = run.state
    if isinstance(happened, inputs.Event):
        state.hidden = veil.shown_answer(run.root, state.hidden, "", happened.data)[1][-echoes.MOST :]
    if isinstance(happened, inputs.ToolAnswered) and state.wait and state.wait.id == happened.id:
        watched = veil.shown_answer(run.flow, state.hidden, state.wait.name, happened.answer)[1]
        state.hidden = watched[-echoes.MOST :]
    if not isinstance(happened, inputs.Reading):
        return happened
    found = [value for _, value in _private_values(run.flow, state, happened)]
    if state.wait and state.wait.id == happened.id and (message := state.message):
        before = echoes.hide(message, state.hidden)
        veil.watch_for(state, found)
        is_in_plain_sight = not veil.asked_privately(run.flow, state.step) and all(
            _is_found_in(message, value) for value in found
        )
        if (found and not is_in_plain_sight) or veil.may_hold_an_answer(run.flow, state, message):
            veil.note_words(state, message, are_private=True)
            _unsay_turn(run, before)
    return _without_its_words(happened) if found or veil.asked_privately(run.flow, state.step) else happened


def let_out(run: Run, before: State) -> None:
    """Mask what the engine is about to hand over. An ended call then forgets it all."""
    state = run.state
    if new := tuple(each for each in state.hidden if each not in before.hidden):
        _unsay_values(run, new)
    run.effects[:] = [_shown(run, effect, new) for effect in run.effects]
    if state.outcome:
        state.private, state.given, state.ahead = {}, {}, {}
        state.hidden, state.private_words, state.message, state.error = (), (), "", None


def redact(flow: Flow, state: State, happened: inputs.Input) -> inputs.Input:
    """An input as it may be stored. `state` is the one that it is about to be given to."""
    if isinstance(happened, inputs.ToolAnswered):
        happened = _kept(flow, state, happened)
    happened = secrets.redact(flow.at(state.step), state, happened)
    if not flow.has_private:
        return happened
    if happened.played and state.speech:
        happened = replace(happened, played=veil.shown_start(state.speech.pieces, happened.played))
    is_over = bool(state.outcome)  # What to look for has been wiped.
    match happened:
        case inputs.Heard(text=text) if text:
            shown = MASK if is_over else veil.callers_line(flow, state, text)
            guesses = (veil.callers_line(flow, state, each) for each in happened.alternatives)
            return replace(happened, text=shown, alternatives=tuple(guesses) if shown == text else ())
        case inputs.Talking(text=text):
            # Half of a value can't be told from other words. They count as many.
            is_plain = len(text.split()) <= 2 and not echoes.has_figures(text) and not is_over
            if not is_plain or veil.callers_line(flow, state, text) != text:
                return replace(happened, text=re.sub(r"\S+", "x", text))
        case inputs.Pressed(key=key) if key.isdecimal():
            watched = any(echoes.sort_of(each) != "text" for each in state.hidden)
            is_entry = bool(flow.by_id[state.step].digit_counts or state.loose_keys)
            if veil.asked_privately(flow, state.step) or (watched and is_entry):
                return replace(happened, key=MASK)
        case inputs.Reading():
            return _stored_reading(flow.at(state.step), state, happened)
        case inputs.StaffActed(text=text) if text:
            return replace(happened, text=MASK if is_over else echoes.hide(text, state.hidden))
        case inputs.Event() if is_over:
            return replace(happened, data={})
        case inputs.Event():
            data = veil.shown_answer(flow, state.hidden, "", happened.data)[0]
            return replace(happened, data=veil.shown_answer(flow.at(state.step), (), "", data)[0])
        case inputs.ToolAnswered():
            return _stored_answer(flow.at(state.step), state, happened)
        case inputs.Replied() | inputs.Faulted():
            return _texts(state, happened)
    return happened


def may_reveal(flow: Flow, request: effects.Understand) -> bool:
    """Whether its reading may show that words which look ordinary hold a private answer."""
    names = flow.at(request.step).private_names
    asked = (*request.extract, *(field for offer in request.offers for field in offer.collect))
    others = (other.step for other in request.others)
    return any(field.name in names for field in asked) or any(veil.asked_privately(flow, s) for s in others)


def unsaid(said: Any, effect: effects.Unsay) -> Any:
    """An input or a note that is yet to be stored, without what has turned out to be private."""
    is_the_callers = isinstance(said, inputs.Heard) or (
        isinstance(said, effects.Said) and said.speaker == "caller"
    )
    if not is_the_callers:
        return said
    text = MASK if said.text.strip() in effect.lines else echoes.hide(said.text, effect.values)
    if text != said.text and isinstance(said, inputs.Heard):
        return replace(said, text=text, alternatives=())
    return replace(said, text=text)


def _kept(flow: Flow, state: State, answered: inputs.ToolAnswered) -> inputs.ToolAnswered:
    """Only what an action's `keep` lists, and the `result` that its paths go by."""
    step = flow.by_id[state.step]
    if not state.wait or state.wait.id != answered.id:
        # Nothing waits for it, so nothing says which of its keys may be kept.
        return replace(answered, answer=None) if flow.withholds_answers else answered
    if isinstance(step, ActionStep) and step.keep is not None and not answered.failure:
        return replace(answered, answer=masks.kept(answered.answer, {*step.keep, "result"}))
    return answered


def _stored_answer(flow: Flow, state: State, answered: inputs.ToolAnswered) -> inputs.ToolAnswered:
    if not state.wait or state.wait.id != answered.id:
        return replace(answered, failure=answered.failure and "It failed, after the call had gone on.")
    answer, hidden, step = answered.answer, state.hidden, flow.by_id[state.step]
    for root in (state.wait.name, *(step.stores if step.calls_tool else ())):
        answer, hidden = veil.shown_answer(flow, hidden, root, answer)
    return replace(answered, answer=answer, failure=echoes.hide(answered.failure, hidden))


def _private_values(flow: Flow, state: State, reading: inputs.Reading) -> Iterator[tuple[str, Any]]:
    """By the `ask` step or the field that each is for."""
    is_asked = flow.by_id[state.step].question and not state.awaits_yes_or_no
    if (
        is_asked
        and reading.answer
        and reading.answer.value is not None
        and veil.asked_privately(flow, state.step)
    ):
        yield state.step, reading.answer.value
    for step_id, answer in reading.others.items():
        if answer.value is not None and step_id in flow.by_id and veil.asked_privately(flow, step_id):
            yield step_id, answer.value
    names = flow.private_names
    for name, value in (reading.extracted | (reading.choice.fields if reading.choice else {})).items():
        if value is not None and name in names:
            yield name, value


def _is_found_in(text: str, value: Any) -> bool:
    return bool(echoes.hide(text, tuple(echoes.scalars(value))) != text)


def _without_its_words(reading: inputs.Reading) -> inputs.Reading:
    """A reader's reasons quote the caller, and an LLM's may put it any way."""

    def plain(part: Any, reason: str = "") -> Any:
        return part and replace(part, reason=reason)

    return replace(
        reading,
        asked=plain(reading.asked),
        answer=plain(reading.answer, "The words are private."),
        others={step: plain(answer) for step, answer in reading.others.items()},
        choice=plain(reading.choice),
    )


def _stored_reading(flow: Flow, state: State, reading: inputs.Reading) -> inputs.Reading:
    found = dict(_private_values(flow, state, reading))
    if state.outcome:
        return inputs.Reading(id=reading.id, at=reading.at)
    if found or veil.asked_privately(flow, state.step):
        reading, state = _without_its_words(reading), state.copy()
        veil.watch_for(state, found.values())

        def answer(step_id: str, given: Any) -> Any:
            return replace(given, value=MASK) if step_id in found else given

        reading = replace(
            reading,
            answer=answer(state.step, reading.answer),
            others={step_id: answer(step_id, given) for step_id, given in reading.others.items()},
            extracted=masks.masked(reading.extracted, found),
            choice=reading.choice
            and replace(reading.choice, fields=masks.masked(reading.choice.fields, found)),
            question=reading.question and MASK,
        )
    return _texts(state, reading)


def _texts(state: State, value: Any) -> Any:
    """A copy with each of its texts as it may be shown, but for those that name steps and paths."""
    if isinstance(value, str):
        return veil.shown_text(state, value) if value else value
    if isinstance(value, dict):
        return {key: _texts(state, item) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_texts(state, item) for item in value)
    if is_dataclass(value) and not isinstance(value, type):
        own = (each.name for each in fields(value) if each.name not in _NAMES)
        return replace(value, **{name: _texts(state, getattr(value, name)) for name in own})
    return value


def _shown(run: Run, effect: effects.Effect, new: Hidden) -> effects.Effect:
    state = run.state
    match effect:
        case effects.Understand():
            return _request(run, effect, new)
        case effects.Reply():
            return replace(
                effect,
                latest=veil.shown_text(state, effect.latest),
                conversation=_conversation(new, effect.conversation),
            )
        case effects.Said():
            return replace(effect, text=echoes.hide(effect.text, state.hidden))
        case effects.Decided():
            return _texts(state, _decision(run.root, effect))
        case effects.Noted():
            data = veil.shown_answer(run.root, state.hidden, "", effect.data)[0]
            return replace(effect, text=veil.shown_text(state, effect.text), data=data)
        case effects.OptOut() | effects.Receipt():
            return _texts(state, effect)
        case effects.CallTool():
            return replace(effect, shown=echoes.hide(effect.shown, state.hidden))
    return effect


def _decision(flow: Flow, made: effects.Decided) -> effects.Decided:
    """A value too short to watch for is masked by where it stands."""
    names = flow.at(made.step).private_names
    made = replace(made, collected=masks.masked(made.collected, names))
    if not (veil.asked_privately(flow, made.step) or names.intersection(made.collected)):
        return made
    answer = made.answer
    if answer and answer.value is not None and flow.by_id[made.step].stores.keys() & names:
        answer = replace(answer, value=MASK)
    return replace(made, reason=_QUOTED.sub(f"“{MASK}”", made.reason), answer=answer)


def _request(run: Run, effect: effects.Understand, new: Hidden) -> effects.Understand:
    """Only the request that reads a private answer has its words."""
    state, is_a_screen = run.state, not (effect.wants_values or effect.offers or effect.others)
    conversation = _conversation(new, effect.conversation)
    effect = replace(effect, conversation=conversation, question=veil.shown_text(state, effect.question))
    if is_a_screen:
        # An opt-out must be heard in any words, so these go to a model that is on this machine.
        return (
            effect if veil.shown_text(state, effect.text) == effect.text else replace(effect, model=BUILT_IN)
        )
    if not veil.asked_privately(run.root, effect.step):
        spared = {sort for field in _fields(effect) for sort in _may_answer(run, effect, field)}
        seen = replace(
            state, hidden=tuple(each for each in state.hidden if _sort_of(run, each) not in spared)
        )
        text = veil.shown_text(seen, effect.text)
        guesses = tuple(veil.shown_text(seen, each) for each in effect.alternatives)
        effect = replace(effect, text=text, alternatives=guesses if text == effect.text else ())
    if conversation and conversation[-1].speaker == "caller" and MASK in conversation[-1].text:
        return replace(effect, conversation=(*conversation[:-1], replace(conversation[-1], text=effect.text)))
    return effect


def _sort_of(run: Run, value: echoes.Scalar) -> str:
    """Money is kept as it was written, and is a number all the same."""
    scope = run.scope("line")
    sums = (scope.exact(name) for name in run.flow.private_names if run.flow.type_of(name) == "money")
    return "number" if isinstance(value, str) and value in sums else echoes.sort_of(value)


def _fields(effect: effects.Understand) -> Iterator[Field]:
    yield from (effect.answer,) if effect.answer else ()
    yield from effect.extract
    yield from (field for offer in effect.offers for field in offer.collect)
    # One that has its answer already is no reason to show it again.
    yield from (other.field for other in effect.others if other.value is None or effect.reads)


def _may_answer(run: Run, effect: effects.Understand, field: Field) -> frozenset[str] | set[str]:
    is_asked = field is effect.answer
    if field.type == "text" and not field.is_choice:
        if field.name in run.root.at(effect.step).private_names:
            return EVERY_SORT if field.name not in run.state.values else set()
        is_bare = len(echoes.hide(effect.text, run.state.hidden).split()) <= FEW_WORDS
        return EVERY_SORT if is_asked and is_bare else set()
    return MAY_ANSWER.get(field.type_name, {"text", "digits"})


def _conversation(new: Hidden, messages: tuple[effects.Message, ...]) -> tuple[effects.Message, ...]:
    """The history is masked as it is written, so only the values that are new to this input are left."""
    return tuple(replace(each, text=echoes.hide(each.text, new)) for each in messages) if new else messages


def _unsay_turn(run: Run, message: str) -> None:
    """The lines of this turn were written down before anything showed that they were private."""
    state, lines, history = run.state, [], list(run.state.history)
    for index in reversed(range(len(history))):
        order, said = history[index]
        if said.speaker == "caller" and said.text != MASK and said.text in message:
            message = message.replace(said.text, "", 1)
            history[index] = order, replace(said, text=MASK)
            lines.append(said.text)
        elif said.speaker == "caller" and said.text == MASK and not lines:
            break
    if lines:
        state.history = tuple(history)
        run.emit(effects.Unsay((), 0, lines=tuple(lines)))


def _unsay_values(run: Run, new: Hidden) -> None:
    """People give a date of birth before they are asked for it."""
    state = run.state
    history = tuple((order, replace(said, text=echoes.hide(said.text, new))) for order, said in state.history)
    changed = [now for (_, now), (_, was) in zip(history, state.history, strict=True) if now != was]
    state.history = history
    for name in run.flow.given_names & state.values.keys():
        if isinstance(was := state.values[name], str) and (now := echoes.hide(was, new)) != was:
            state.values[name] = now
            state.private.setdefault(name, was)
    if any(said.speaker == "caller" for said in changed):
        run.emit(effects.Unsay((), 0, values=new))
