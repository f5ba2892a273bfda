import asyncio

import pytest

from calls.understanding.mind import Mind
from flows.engine.effects import Message, ToolOffer
from flows.engine.inputs import ToolWanted
from flows.spec.base import Model
from flows.spec.fields import Field
from flows.spec.settings import SopChange
from flows.spec.text import Piece
from tests.support.effects import reply, spoken
from tests.support.llm_server import Answer, error

LOOKUP = ToolOffer(name="lookup", description="Find an order.", parameters={})


def system_in(sent):
    return sent["messages"][0]["content"]


async def test_a_reply_is_said_stretch_by_stretch(llm, mind):
    llm.says(" Which day\u2028suits?")
    got, heard = await spoken(mind, reply())
    assert heard == ["Which", " day", "\u2028suits?"]
    assert (got.id, got.failure, got.text) == (8, "", "Which day\u2028suits?")
    assert (got.model, got.input_tokens, got.output_tokens) == ("gpt-6-luna", 120, 12)


async def test_cancelling_after_the_first_word_closes_the_stream(llm, mind):
    llm.says(Answer(text="Which", then="stall"))
    begun = asyncio.Event()
    task = asyncio.create_task(mind.reply(reply(), lambda piece: begun.set()))
    await begun.wait()
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert await asyncio.to_thread(llm.hung_up.wait, 10)


async def test_what_a_reply_reads_and_in_which_order(llm, mind):
    talk = tuple(Message(speaker=("agent", "caller")[n % 2], text=f"Line {n}") for n in range(60))
    effect = reply(
        purpose="closing",
        briefing="You call for Northwind.",
        language="hi",
        sample=(Piece("नमस्ते"),),
        conversation=talk,
        model=Model(model="big", temperature=0.3),
    )
    await spoken(mind, effect)
    (sent,) = llm.requests
    parts = [
        "You call for Northwind.",
        "Find a day.",
        "only in Hindi",
        "नमस्ते",
        "last thing that you will say",
    ]
    assert sorted(parts, key=system_in(sent).index) == parts
    assert [each["content"] for each in sent["messages"][1:]] == [f"Line {n}" for n in range(10, 60)]
    assert (sent["model"], sent["temperature"], "tools" in sent) == ("big", 0.3, False)


async def test_the_flows_sop_adds_to_or_replaces_the_workspaces(llm):
    mind = Mind(sop={"facts": "Open at nine.", "style": "Be formal.", "never": "Never swear."})
    changes = {"facts": SopChange(add="Shut at five."), "style": SopChange(replace="Be warm.")}
    await spoken(mind, reply(sop=changes))
    system = system_in(llm.requests[0])
    assert all(text in system for text in ("Open at nine.\n\nShut at five.", "Be warm.", "Never swear."))
    assert "Be formal." not in system


async def test_a_read_back_is_given_the_answers(llm, mind):
    await spoken(mind, reply(purpose="read_back", answers=((Field(name="city"), "Pune"),)))
    assert '{"what": "city", "answer": "Pune"}' in system_in(llm.requests[0])


@pytest.mark.parametrize(("silent", "note"), [(True, "gone quiet"), (False, "nothing more")])
async def test_the_last_message_is_never_the_agents_own(llm, mind, silent, note):
    await spoken(mind, reply("", silent=silent))
    last = llm.requests[0]["messages"][-1]
    assert (last["role"], note in last["content"]) == ("user", True)


@pytest.mark.parametrize(
    ("answer", "cause", "said"),
    [
        (Answer(text="   "), "blank", ""),
        (Answer(text="\x00"), "blank", ""),
        (Answer(text="<think>Hmm"), "blank", ""),
        (Answer(text="Which day", finish="length"), "cut off", "Which day"),
        (Answer(refusal="No."), "refused", ""),
        (Answer(text="Well", finish="content_filter"), "refused", "Well"),
        (Answer(text="Which day", then="die"), "broke off", "Which day"),
        (Answer(text="Which day", then="close"), "broke off", "Which day"),
        (Answer(text=["Hi", "!" * 10_000]), "ran past", "Hi"),
        (Answer(body=b"\xff\xfe rubbish"), "isn't in OpenAI's format", ""),
        (Answer(tools=[("lookup", '{"id": ')]), "arguments can't be read", ""),
        (Answer(tools=[("lookup", '{"id": NaN}')]), "arguments can't be read", ""),
        (error(404, "No such model."), "404", ""),
    ],
    ids=lambda value: str(value)[:30],
)
async def test_a_bad_stream_is_a_failure(llm, mind, answer, cause, said):
    llm.says(answer)
    got, heard = await spoken(mind, reply())
    assert cause in got.failure
    assert ("".join(heard), got.text, got.tool, len(llm.requests)) == (said, said, None, 1)


@pytest.mark.parametrize(
    ("answer", "limit", "cause"),
    [
        (
            Answer(text="Late", delay=60),
            "CALLPATH_FIRST_TOKEN_SECONDS",
            "didn't begin its reply within 0.3 s",
        ),
        (Answer(then="blanks"), "CALLPATH_FIRST_TOKEN_SECONDS", "didn't begin"),
        (Answer(text="Which", then="stall"), "CALLPATH_STALL_SECONDS", "stalled"),
        (Answer(text="Which", then="blanks"), "CALLPATH_STALL_SECONDS", "stalled"),
    ],
)
async def test_a_slow_stream_is_given_up_on(llm, mind, settings, answer, limit, cause):
    setattr(settings, limit, 0.3)
    llm.says(answer)
    got, _ = await spoken(mind, reply())
    assert cause in got.failure


@pytest.mark.parametrize(
    "answer",
    [
        Answer(text="Your PIN", finish=None),
        Answer(body={"choices": [{"message": {"content": "Your PIN"}}]}),
        Answer(text=["<th", "ink>They want", " it.</think>", "\n", "Your P", "IN"]),
        Answer(text=["Your\x00", " PIN\ud83d"]),
    ],
)
async def test_other_servers_ways_give_the_same_reply(llm, mind, answer):
    llm.says(answer)
    got, heard = await spoken(mind, reply())
    assert (got.failure, got.text, "".join(heard)) == ("", "Your PIN", "Your PIN")


async def test_refused_stream_parameters_are_left_out(llm, mind):
    llm.refuses = {"stream_options", "parallel_tool_calls", "max_completion_tokens"}
    got, _ = await spoken(mind, reply(tools=(LOOKUP,)))
    assert (got.failure, got.text, llm.requests[-1]["max_tokens"]) == ("", "Okay.", 400)


async def test_only_the_first_tool_call_is_wanted(llm, mind):
    llm.says(Answer(text="One moment.", tools=[("lookup", {"order": "0042"}), ("refund", {"order": "1"})]))
    got, _ = await spoken(mind, reply(tools=(LOOKUP,)))
    assert (got.text, got.tool) == ("One moment.", ToolWanted(name="lookup", arguments={"order": "0042"}))
    sent = llm.requests[0]
    assert (sent["tool_choice"], sent["parallel_tool_calls"]) == ("auto", False)
    assert sent["tools"][0]["function"]["parameters"] == {"type": "object", "properties": {}}


async def test_a_tool_may_come_with_no_words_and_no_arguments(llm, mind):
    llm.says(Answer(tools=[("end_call", "")]))
    got, _ = await spoken(mind, reply())
    assert (got.failure, got.no_answer, got.tool) == ("", False, ToolWanted(name="end_call"))


async def test_having_no_answer_is_reported_and_never_spoken(llm, mind):
    llm.says(Answer(text=["NO", "_ANS", "WER", "."]))
    got, heard = await spoken(mind, reply("Who won the cup?", purpose="answer"))
    assert (got.failure, got.no_answer, got.text, heard) == ("", True, "", [])
