import pytest

from flows.engine import effects, inputs
from tests.support.stepped_call import Phone, always, ask, end, flow_of, line, on, reply, rule, tool

ORDER = {"type": "object", "properties": {"order": {"type": "string"}, "user": {}}, "required": ["order"]}


def action(*paths, **keys):
    return {
        "id": "act",
        "kind": "action",
        "tool": "save",
        "line": "One moment.",
        "paths": list(paths),
        **keys,
    }


def test_words_and_an_event_during_a_tool_call_are_each_handled_afterwards():
    after = line("after", None, on("paid", "thanks"))
    flow = flow_of(action(), after, line("thanks", None, always("bye")), end(), tools=[tool("save")])
    phone = Phone(flow).play().wait(1).hears("okay").event("paid", amount=4).play()
    assert phone.last(effects.Receipt).result == "pending"
    assert phone.heard == ["One moment."]
    phone.wait(2).tool_answers({}).play().understands().play()
    assert len(phone.all(effects.CallTool)) == 1
    assert phone.heard == ["One moment.", "after.", "thanks.", "bye."]
    assert phone.state.values == {"amount": 4}


def test_okay_during_a_tool_call_does_not_answer_the_question_after_it():
    phone = Phone(flow_of(action(), ask("more"), end(), tools=[tool("save")])).play().hears("okay")
    phone.tool_answers({}).play().understands(True).play()
    assert (phone.heard, phone.state.values) == (["One moment.", "more?"], {})


def test_an_event_that_waited_is_stored_once():
    phone = Phone(flow_of(action(), line("after"), tools=[tool("save")])).play().event("first", n=1)
    phone.tool_answers({}).event("second", n=2).play()
    assert (phone.state.values, phone.state.last_event) == ({"n": 2}, "second")


def test_urgent_words_during_a_tool_call_beat_the_ending_after_it():
    urgent = rule("help", "_message", "contains", "emergency", urgent=True)
    flow = flow_of(action(), end(), end("help"), tools=[tool("save")], global_paths=[urgent])
    assert Phone(flow).play().hears("emergency").tool_answers({}).play().heard == ["One moment.", "help."]


def test_the_opt_out_phrase_answers_the_message_that_asked_for_it():
    phone = Phone(flow_of(action(), end(), tools=[tool("save")]), "chat").play()
    assert phone.hears("stop calling", ref=7).screened("opt_out").play().last(effects.Said).cause == 7


def test_a_slow_tool_sets_off_no_repeat():
    phone = Phone(flow_of(reply("a", uses="save", repeat_after_silence=5), tools=[tool("save")]))
    phone.wants("save").wait(12).tool_answers({}).play()
    assert phone.heard == ["[a]"]


@pytest.mark.parametrize(
    "flow",
    [
        flow_of(reply("a"), reply("b"), tools=[tool("save", steps=["b"])]),
        flow_of(reply("a"), action(), end(), tools=[tool("save")]),
        flow_of(reply("a")),
    ],
    ids=["limited to another step", "an action's", "unknown"],
)
def test_a_tool_that_the_model_may_not_use_is_refused_when_run(flow):
    phone = Phone(flow)
    assert phone.last(effects.Reply).tools == ()
    phone.wants("save").play()
    assert not phone.all(effects.CallTool)
    assert "refused" in phone.last(effects.Noted).text
    assert phone.heard == ["[a]"]


def test_a_model_neither_sees_nor_sets_a_fixed_argument():
    tools = [tool("save", parameters=ORDER, fixed={"user": "{user_id}"})]
    phone = Phone(flow_of(reply("a"), tools=tools), data={"user_id": 7})
    assert list(phone.last(effects.Reply).tools[0].parameters["properties"]) == ["order"]
    phone.wants("save", order="A1", user=1, admin=True)
    assert phone.last(effects.CallTool).arguments == {"order": "A1", "user": 7}


def test_arguments_that_break_the_tool_s_schema_are_refused_and_the_model_is_told():
    phone = Phone(flow_of(reply("a"), tools=[tool("save", parameters=ORDER)])).wants("save", order=5)
    assert not phone.all(effects.CallTool)
    assert "5 is not of type 'string'" in phone.last(effects.Reply).conversation[-1].text


def test_a_model_that_only_calls_tools_is_stopped():
    phone = Phone(flow_of(reply("a"), tools=[tool("save")]))
    for _ in range(7):
        phone.wants("save").tool_answers({})
    assert (len(phone.all(effects.CallTool)), phone.play().heard) == (5, ["<trouble>"])


def test_an_off_path_answer_may_only_read_and_changes_no_value():
    tools = [tool("find", read_only=True), tool("elsewhere", read_only=True, steps=["bye"]), tool("save")]
    phone = (
        Phone(flow_of(ask("want"), end(), tools=tools)).play().hears("when?").understands(request="question")
    )
    assert [offer.name for offer in phone.last(effects.Reply).tools] == ["find"]
    phone.wants("save").wants("find").tool_answers({"want": True}).writes("On Friday.").play()
    assert [call.name for call in phone.all(effects.CallTool)] == ["find"]
    assert (phone.heard, phone.state.values) == (["want?", "On Friday.", "want?"], {})


def test_values_stay_data_in_the_url_and_keep_their_type_in_the_body():
    tools = [tool("save", url="https://shop.example/orders/{order}?n={n}")]
    flow = flow_of(action(arguments={"n": "{n}", "note": "{n} of them"}), end(), tools=tools)
    call = Phone(flow, data={"order": "a/b?c=#&", "n": 3}).last(effects.CallTool)
    assert call.url == "https://shop.example/orders/a%2Fb%3Fc%3D%23%26?n=3"
    assert call.arguments == {"n": 3, "note": "3 of them"}


def test_with_a_variable_missing_there_is_no_holding_line_and_no_tool_call():
    phone = Phone(flow_of(action(arguments={"a": "{gone}"}), end(), tools=[tool("save")])).play()
    assert (phone.heard, phone.outcome, phone.all(effects.CallTool)) == (["<unclear>"], "unclear", [])


@pytest.mark.parametrize(
    "answer", [{"failure": "Timed out."}, {"answer": {"result": "error"}}, {"answer": "x" * 300_000}]
)
def test_after_an_error_only_a_rule_is_followed(answer):
    def heard(*paths):
        flow = flow_of(action(*paths), end(), end("sorry"), tools=[tool("save")])
        return Phone(flow).tool_answers(**answer).play().heard[-1]

    assert heard(always("bye")) == "<trouble>"
    assert heard(always("bye"), rule("sorry", "_result", "eq", "error")) == "sorry."


def test_after_a_crash_a_tool_is_not_called_again():
    phone = Phone(flow_of(action(), end(), tools=[tool("save")])).play().send(inputs.Resumed()).play()
    assert (len(phone.all(effects.CallTool)), phone.outcome) == (1, "failed")


def test_the_model_ends_the_call_only_when_the_flow_lets_it():
    assert Phone(flow_of(reply("a"))).wants("end_call").play().outcome is None
    phone = Phone(flow_of(reply("a"), settings={"hang_up_when_done": True})).wants("end_call").play()
    assert (phone.heard, phone.outcome) == (["<goodbye>"], "completed")


def test_a_reply_step_can_hand_over():
    phone = Phone(flow_of(reply("a", uses="transfer", number="{desk}")), data={"desk": "+12025550100"}).play()
    assert phone.send(inputs.TransferEnded()).last(effects.Ended) == effects.Ended(
        "transferred", "+12025550100"
    )


@pytest.mark.parametrize(
    ("answered", "said"),
    [
        ({"failure": "409", "status": 409, "answer": {"next": "noon"}}, "Taken. Try noon."),
        ({"failure": "503", "status": 503, "answer": {}}, "down."),
        ({"failure": "No answer"}, "unsure."),
    ],
)
def test_a_flow_tells_a_refusal_from_an_outage(answered, said):
    paths = (
        rule("taken", "_status", "eq", 409),
        rule("down", "_status", "gte", 500),
        rule("unsure", "_status", "not_exists"),
    )
    ends = end("taken", line="Taken. Try {_error.next}."), end("down"), end("unsure")
    phone = Phone(flow_of(action(*paths), end(), *ends, tools=[tool("save")])).play()
    assert phone.tool_answers(**answered).play().heard[-1] == said


def test_a_success_leaves_no_error_from_the_tool_before():
    again = action(rule("act", "_result", "eq", "error"))
    phone = Phone(flow_of(again, end(line="{_status}{_error}."), tools=[tool("save")])).play()
    phone.tool_answers({"code": "busy"}, failure="429", status=429).play()
    assert phone.tool_answers({}, status=201).play().heard[-1] == "201."
