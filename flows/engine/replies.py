"""Words that a model writes, the tools it calls on the way, and what is said when it fails."""

import json
from dataclasses import replace
from typing import Any

from flows.engine import endings, speech, tools, veil
from flows.engine.effects import Message, Purpose, Reply, ToolOffer
from flows.engine.inputs import Replied, ToolAnswered, ToolWanted
from flows.engine.run import Run
from flows.engine.secrets import scrub
from flows.engine.state import Speech, Then, Wait
from flows.engine.withheld_values import ForModels
from flows.spec.base import Model
from flows.spec.fields import Field
from flows.spec.limits import data_fault, weight
from flows.spec.masks import MASK
from flows.spec.phrases import Phrase, built_in
from flows.spec.settings import SopChange
from flows.spec.steps import ReplyStep
from flows.spec.text import Piece, fill, said

TOOL_ROUNDS = 5
TOOL_CHARACTERS = 8_000  # of an answer, for a model to read

AFTER: dict[Purpose, Then] = {
    "reply": "listen", "read_back": "listen", "answer": "speak", "closing": "end", "handover": "transfer",
}  # fmt: skip
FALLBACKS: dict[Purpose, Phrase] = {
    "reply": "no_answer", "answer": "no_answer", "closing": "goodbye", "handover": "handover",
}  # fmt: skip
END_CALL = ToolOffer(
    name="end_call",
    description="Hang up. Use it only when the conversation is over and the caller needs nothing more.",
    parameters={"type": "object", "properties": {}, "required": []},
)


def write(run: Run, purpose: Purpose) -> None:
    if purpose == "read_back" and any(value.private for _, value in answers_to_read(run)):
        return _fall_back(run, purpose)  # Only a fixed line may say it.
    state, flow, seen = run.state, run.flow, ForModels(run)
    scope = seen.scope
    step = run.step if isinstance(run.step, ReplyStep) else None
    reply = Reply(
        id=run.next_id(),
        step=state.step,
        purpose=purpose,
        model=(step.model if step else Model()).over(flow.models.reply),
        language=state.language,
        briefing=fill(flow.briefing, scope),
        instructions=fill(step.instructions, scope) if step else "",
        sample=_sample(run, purpose),
        sop={
            section: SopChange(**{k: fill(v, scope) for k, v in change.model_dump(exclude_none=True).items()})
            for section, change in flow.sop.items()
        },
        conversation=seen.conversation(),
        latest=state.visit.beside.question if purpose == "answer" and state.visit.beside else state.message,
        silent=not state.message and state.total_turns > 0,
        again=state.visit.heard,
        knowledge=(step.knowledge if step else ()) or flow.knowledge,
        tools=_offers(run, purpose),
        answers=tuple((field, value.text) for field, value in answers_to_read(run)),
    )
    state.then = _after(run, purpose)
    state.speech = Speech(
        id=reply.id,
        at=run.now,
        cause=state.cause,
        words_to_interrupt=speech.words_to_interrupt(run),
        purpose=purpose,
        is_the_steps=purpose != "answer",
    )
    run.emit(reply)


def answers_to_read(run: Run) -> list[tuple[Field, Piece]]:
    state = run.state
    asks = [run.flow.by_id[read] for read in run.step.reads_back]
    fields = [ForModels(run).field(ask.question) for ask in asks if ask.question]
    return [(field, said(field.name, run.scope("line"))) for field in fields if field.name in state.values]


def replied(run: Run, reply: Replied) -> None:
    state = run.state
    written = state.speech
    if not written or written.id != reply.id or not written.purpose or written.pieces:
        return
    purpose, text = written.purpose, reply.text.strip()
    wanted = reply.tool if purpose in ("reply", "answer") else None
    if reply.failure and reply.stood_in:
        speech.cut(run)
        return _fall_back(run, purpose)
    if reply.failure or not (text or wanted or reply.no_answer):
        return _fail(run, purpose, reply.failure or "The model returned no words.")
    if wanted and state.visit.tool_rounds > TOOL_ROUNDS:
        return _fail(run, purpose, "The model kept calling tools, and gave no reply.")

    state.speech = replace(written, pieces=(Piece(text),), passages=reply.passages) if text else None
    if wanted:
        _use_tool(run, purpose, wanted)
    elif text:
        state.visit.failures = 0
    else:
        _fall_back(run, purpose)


def tool_answered(run: Run, wait: Wait, answered: ToolAnswered) -> None:
    failure = tools.failure_of(answered)
    # Off the path, nothing that a tool returns may become a value that a rule could read.
    if run.state.then == "reply":
        tools.note_status(run, answered)
    if not failure and run.state.then == "reply" and wait.name not in run.flow.answer_names:
        if failure := tools.unfit(run, wait.name, answered.answer):
            run.forget(wait.name)
        else:
            tools.store_answer(run, wait.name, answered.answer)
    remember_tool(run, wait.name, wait.arguments, _failed(answered, failure) if failure else answered.answer)


def _failed(answered: ToolAnswered, failure: str) -> dict[str, Any]:
    """With what the tool said of it, whose keys stay where a private value's name finds them."""
    said = answered.answer if answered.failure and not data_fault(answered.answer) else None
    if not isinstance(said, dict):
        return {"error": failure}
    return {"failure" if "error" in said else "error": failure} | said


def remember_tool(run: Run, name: str, arguments: dict[str, Any], answer: Any) -> None:
    if run.root.has_private:
        for root in (name, *(run.step.stores if run.step.calls_tool else ())):
            answer = veil.shown_answer(run.flow, run.state.hidden, root, answer)[0]
    text = json.dumps(scrub(answer, run.state.secrets), ensure_ascii=False)[:TOOL_CHARACTERS]
    if weight(arguments) > TOOL_CHARACTERS:
        arguments = {key: v for key, v in arguments.items() if weight(v) <= TOOL_CHARACTERS // len(arguments)}
    run.remember(run.next_id(), Message(speaker="tool", tool=name, arguments=arguments, text=text))


def _after(run: Run, purpose: Purpose) -> Then:
    beside = run.state.visit.beside
    return beside.then if beside and purpose == "answer" else AFTER[purpose]


def _sample(run: Run, purpose: Purpose) -> tuple[Piece, ...]:
    if isinstance(run.step, ReplyStep):
        said = speech.worded(run, run.step.samples)
        return tuple(Piece(MASK) if piece.private else piece for piece in said)
    if purpose != "read_back":
        return ()
    before, _, after = built_in("read_back", run.state.language, *run.flow.languages).partition("{answers}")
    line = [Piece(before)]
    for index, (field, value) in enumerate(answers_to_read(run)):
        line += [Piece(f"{'; ' if index else ''}{field.name.replace('_', ' ').capitalize()}: "), value]
    return (*line, Piece(after))


def _offers(run: Run, purpose: Purpose) -> tuple[ToolOffer, ...]:
    if purpose not in ("reply", "answer") or run.state.visit.tool_rounds >= TOOL_ROUNDS:
        return ()
    offers = tuple(tools.for_model(run, read_only=purpose == "answer"))
    return (*offers, END_CALL) if purpose == "reply" and run.flow.settings.hang_up_when_done else offers


def _use_tool(run: Run, purpose: Purpose, wanted: ToolWanted) -> None:
    """Hiding a tool isn't enough, since a model can name anything."""
    state = run.state
    offered = wanted.name in {offer.name for offer in _offers(run, purpose)}
    if offered and wanted.name == END_CALL.name:
        state.end.planned, state.then = "completed", "goodbye"
        state.speech = state.speech and replace(state.speech, words_to_interrupt=speech.NEVER)
        return run.record(None, "ai", "The reply model found the conversation over, and ended the call.")

    state.then = "reply" if purpose == "reply" else "answer"
    state.speech = state.speech and replace(state.speech, is_the_steps=False)
    state.visit.tool_rounds += 1
    arguments: dict[str, Any] = {}
    fault: str | None = "it can't be used on this step"
    if offered:
        tool = run.flow.tools_by_name[wanted.name]
        arguments, fault = tools.declared(tool, wanted.arguments)
        if not fault and (missing := tools.lacking(tool, run.scope("tool"), arguments)):
            fault = f"{missing[0]} has no value"
        if not fault:
            return tools.call(run, tool, arguments, arguments)
    name = wanted.name[:64]
    run.note("fault", f"The model called the tool {name}, which was refused: {fault}.")
    remember_tool(run, name, arguments, {"error": f"Refused: {fault}."})


def _fail(run: Run, purpose: Purpose, cause: str) -> None:
    speech.cut(run)
    run.note("fault", f"The reply failed: {cause}")
    if purpose != "reply":
        _fall_back(run, purpose)
    elif not endings.gives_up(run):
        # It stands for the step's line, or a dead model would keep the step's paths shut.
        speech.say_line(run, run.flow.phrase("trouble", run.state.language), "listen")


def _fall_back(run: Run, purpose: Purpose) -> None:
    line = _sample(run, purpose) or speech.worded(
        run, run.flow.phrase(FALLBACKS[purpose], run.state.language)
    )
    speech.say(run, line, _after(run, purpose), is_the_steps=purpose != "answer")
