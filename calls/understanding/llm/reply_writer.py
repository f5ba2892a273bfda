"""What the agent says next, written by an LLM and spoken as it comes."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from django.conf import settings

from calls.understanding.llm import conversation
from calls.understanding.llm.spoken_part import NO_ANSWER, SpokenPart
from calls.understanding.llm.written_calls import read_call
from calls.understanding.sop import HEADINGS
from flows.engine.effects import Reply, ToolOffer
from flows.engine.inputs import Passage, Replied, ToolWanted
from flows.spec.limits import data_fault
from flows.spec.settings import SopSection
from flows.spec.text import Piece
from integrations.llm import FunctionCall, Llm, ModelFailed, stream
from integrations.llm.retries import habits_of

HELD_REPLIES = 5

MANNER = (
    "You are the agent in a live conversation, and all that you write is said to the caller. Keep it to a "
    "few short sentences of plain speech, with no lists, markup or stage directions. Never make up a fact, "
    "and never say that something has been done unless a tool's answer shows it."
)
PURPOSES = {
    "reply": "",
    "closing": "This is the last thing that you will say before the call ends. Give your closing message, "
    "and ask nothing.",
    "handover": "This is the last thing that you will say before a person takes the call over. Tell the "
    "caller so, and ask nothing.",
    "read_back": "Read these answers back to the caller naturally, leaving none out and changing none, and "
    "ask whether that is right. Say nothing else.",
    "answer": "The caller has asked a question of their own. Answer it, and nothing more: ask nothing, since "
    "the agent's question is put again after you. Use only the facts above, the passages and the tools. If "
    f"they don't hold the answer, write exactly {NO_ANSWER}.",
}


# What a server sent with a call and wants back with it, by `_place`.
Signatures = dict[tuple[Any, ...], dict[str, Any]]


async def write(
    llm: Llm,
    effect: Reply,
    sop: Mapping[SopSection, str],
    passages: tuple[Passage, ...],
    say: Callable[[Piece], None],
    signatures: Signatures,
) -> Replied:
    habits = habits_of(llm)
    names = [*(tool.name for tool in effect.tools), *(m.tool for m in effect.conversation if m.tool)]
    words = SpokenPart(say, names, starts_thinking=llm.starts_thinking or habits.replies_to_hold > 0)
    messages = conversation.messages(_system(effect, sop), effect.conversation, *_notes(effect, passages))
    for index, message in enumerate(messages):
        for call in message.get("tool_calls", ()):
            if extra := signatures.get(_place(llm, messages[:index], call["function"]["name"])):
                call["extra_content"] = extra
    completion = await stream(
        llm,
        messages,
        [_function(tool) for tool in effect.tools],
        words.add,
        first_seconds=settings.CALLPATH_FIRST_TOKEN_SECONDS,
        stall_seconds=settings.CALLPATH_STALL_SECONDS,
    )
    words.finish(cut_off=completion.finish == "length")
    # One stray tag, which a caller can ask for, mustn't slow every later reply.
    habits.replies_to_hold = HELD_REPLIES if words.closed_a_thought else max(habits.replies_to_hold - 1, 0)
    spent = asdict(completion.usage)
    try:
        completion.check()
        written = (read_call(text, effect.tools) for text in words.calls)
        if not (called := completion.tool or next(filter(None, written), None)) and words.calls:
            if not words.spoken or any(name in text for name in names for text in words.calls):
                raise ModelFailed("The model wrote a tool call as text, and it can't be run.")
            llm.remarks.append("The model wrote data or a tool call in its reply, which wasn't said.")
        tool = _wanted(called) if called else None
        if not (words.spoken or words.gave_up or tool):
            raise ModelFailed("The model's answer was blank.")
    except ModelFailed as failure:
        return Replied(id=effect.id, failure=str(failure), **spent)
    if called and called.extra:
        signatures[_place(llm, messages, called.name)] = called.extra
    no_answer = not (words.spoken or tool)
    return Replied(
        id=effect.id, tool=tool, no_answer=no_answer, passages=() if no_answer else passages, **spent
    )


def _place(llm: Llm, before: list[dict[str, Any]], tool: str) -> tuple[Any, ...]:
    """A call is known by the caller's last words, and the number of tools that have answered since."""
    rounds = 0
    for message in reversed(before):
        if message["role"] == "user" and not message["content"].startswith("<note>"):
            return llm.server, llm.model, tool, message["content"], rounds
        rounds += message["role"] == "tool"
    return llm.server, llm.model, tool, "", rounds


def _system(effect: Reply, sop: Mapping[SopSection, str]) -> list[str]:
    language = f"Reply only in {conversation.language_name(effect.language)}."
    if effect.purpose != "answer" and (sample := "".join(piece.text for piece in effect.sample).strip()):
        language += f" For example: {conversation.inert(sample)}"
    answers = [{"what": field.meaning or field.name, "answer": text} for field, text in effect.answers]
    return [
        MANNER,
        conversation.inert(effect.briefing),
        *(f"{HEADINGS[section]}:\n{conversation.inert(text)}" for section, text in sop.items()),
        conversation.inert(effect.instructions),
        language,
        PURPOSES[effect.purpose],
        conversation.fenced("values", answers) if answers else "",
        conversation.IS_DATA,
    ]


def _notes(effect: Reply, passages: Sequence[Passage]) -> list[str]:
    notes = []
    if passages:
        found = conversation.fenced("passages", [{"source": p.source, "text": p.text} for p in passages])
        notes.append(f"<note>These passages may help you to answer the caller's last words.</note>\n{found}")
    if effect.silent:
        notes.append("<note>The caller has gone quiet. Speak to them again, briefly and in new words.</note>")
    return notes


def _function(tool: ToolOffer) -> dict[str, Any]:
    parameters = {"type": "object", "properties": {}} | tool.parameters
    function = {"name": tool.name, "description": tool.description, "parameters": parameters}
    return {"type": "function", "function": function}


def _wanted(call: FunctionCall) -> ToolWanted:
    """Whether this tool may run, and with these arguments, is the engine's to say."""
    try:
        arguments = json.loads(call.arguments.strip() or "{}")
    except (ValueError, RecursionError):
        arguments = None
    if not call.name or not isinstance(arguments, dict) or data_fault(arguments):
        raise ModelFailed("The model asked for a tool, but its name or arguments can't be read.")
    return ToolWanted(name=call.name[:128], arguments=arguments)
