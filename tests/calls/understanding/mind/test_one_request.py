"""A step that wants a value, in a flow with a global AI path, on the call's own loop."""

import pytest

from calls.live.line import ChatLine
from calls.live.loop import CallLoop
from calls.understanding.builtin import deciding
from flows import engine
from flows.engine import effects, inputs
from flows.spec import load
from tests.support.llm_server import Answer, error, schema_in
from tests.support.stepped_call import ai, ask, end, flow_of, reply, rule

LAWYER = ai("lawyer", "The caller has a lawyer.")
CONFIRM = {"id": "check", "kind": "confirm", "reads": ["paid"], "line": "Is that right?"}
KEYPAD = {"id": "code", "kind": "keypad", "line": "Code?", "save_as": "code", "max_digits": 4}
EXTRACT = reply("talk", extract=[{"name": "city"}])


class Chat:
    def __init__(self, mind, *steps, shared=LAWYER, **keys):
        flow = load(flow_of(*steps, end(), end("lawyer"), global_paths=[shared], **keys))
        state, self.decided = engine.begin(flow, channel="chat"), []
        self.loop = CallLoop(flow, state, mind=mind, line=ChatLine(), store=self, call_tool=None)

    async def save(self, state, entries):
        self.decided += [e for entry in entries for e in entry.effects if isinstance(e, effects.Decided)]

    async def says(self, *messages):
        for happened in (inputs.Connected(), *(inputs.Heard(text=text) for text in messages)):
            self.loop.post(happened)
            await self.loop.run(until_idle=True)
        return self.loop.state


def forms(llm):
    return [schema_in(body)["properties"] for body in llm.requests if schema_in(body)]


@pytest.mark.parametrize(
    ("steps", "words", "found", "values"),
    [
        ([ask("paid")], ["Yes, ask my lawyer."], {"answer": True}, {"paid": True}),
        ([ask("paid")], ["Ask my lawyer."], {"answer": None}, {}),
        ([ask("paid"), CONFIRM], ["Yes.", "Yes, ask my lawyer."], {"answer": True}, {"paid": True}),
        ([KEYPAD], ["It's 1234, ask my lawyer."], {}, {"code": "1234"}),
        ([EXTRACT], ["My lawyer is in Pune."], {"fields": {"city": "Pune"}}, {"city": "Pune"}),
    ],
    ids=["ask", "unclear", "confirm", "keypad", "extract"],
)
async def test_a_turn_makes_one_request(llm, mind, steps, words, found, values):
    llm.fills(*[found] * (len(words) - 1), found | {"path": "go_to_lawyer"})
    state = await Chat(mind, *steps).says(*words)
    assert (state.step, state.values, len(forms(llm))) == ("lawyer", values, len(words))


async def test_spoken_digits_that_may_hold_a_request_are_put_with_their_path(llm, mind):
    llm.fills({"path": "go_to_lawyer"})
    state = await Chat(mind, KEYPAD).says("It's 1234, but I'm driving, call me back later.")
    [form] = forms(llm)
    assert (state.step, "request" in form) == ("lawyer", True)


async def test_the_form_has_the_keys_of_a_reading_and_of_a_decision(llm, mind):
    llm.fills({"answer": True})
    assert (await Chat(mind, ask("paid")).says("Yes.")).step == "bye"
    [form] = forms(llm)
    assert form.keys() >= {"answer", "declined", "path", "reasoning", "confidence", "request"}
    assert form["path"]["enum"] == ["go_to_lawyer", "none"]


async def test_a_path_collects_beside_an_extracted_field_of_the_same_name(llm, mind):
    shared = LAWYER | {"collect": [{"name": "city", "type": "yes_no"}]}
    llm.fills({"path": "go_to_lawyer", "fields": {"city": "Pune", "city for go_to_lawyer": True}})
    state = await Chat(mind, EXTRACT, shared=shared).says("My lawyer is in Pune.")
    assert (state.step, list(forms(llm)[0]["fields"]["properties"])) == (
        "lawyer",
        ["city", "city for go_to_lawyer"],
    )


@pytest.mark.parametrize("answer", [error(404, "No such model."), {"answer": True, "path": "made_up"}])
async def test_a_failed_pick_is_not_asked_for_again_and_the_answer_is_kept(llm, mind, answer):
    llm.fills(answer)
    chat = Chat(mind, ask("paid"))
    state = await chat.says("Yes.")
    assert (state.step, state.values, len(llm.requests)) == ("bye", {"paid": True}, 1)
    assert chat.decided[0].flag == "failed_safe"


async def test_the_decisions_endpoint_is_asked_once(llm, mind):
    chances = [{"value": "go_to_lawyer", "probability": 1}]
    pick = {"type": "choice", "choice": "go_to_lawyer", "confidence": 1, "probabilities": chances}
    llm.fills(Answer(body={"answers": [pick]}))
    chat = Chat(mind, ask("paid"), models={"decision": {"provider": "openai_decisions"}})
    state = await chat.says("Yes.")
    assert (state.step, state.values, len(llm.requests)) == ("lawyer", {"paid": True}, 1)


@pytest.mark.parametrize(("words", "rankings"), [("Yes.", 0), ("No.", 1)])
async def test_the_built_in_model_ranks_own_paths_only_when_no_rule_holds(mind, monkeypatch, words, rankings):
    ranked, rank = [], deciding.rank
    monkeypatch.setattr(deciding, "rank", lambda *given, **kw: ranked.append(given) or rank(*given, **kw))
    step = ask("paid", "yes_no", rule("bye", "paid", "eq", True), LAWYER)
    state = await Chat(mind, step, shared=rule("lawyer", "_message", "contains", "sue")).says(words)
    assert (state.step, len(ranked)) == ("bye", rankings)
