import pytest

from flows.engine import effects, inputs
from tests.support.stepped_call import Phone, ai, always, ask, end, flow_of, line, on, reply, rule


def test_a_rule_s_reason_gives_the_actual_and_the_expected_value():
    flow = flow_of(line("a", None, rule("bye", "recipient_data.seats", "gte", 50)), end())
    taken = Phone(flow, data={"seats": "75"}).play().turn("hi").last(effects.Decided)
    missed = Phone(flow, data={"seats": 9}).play().turn("hi").last(effects.Decided)
    assert (taken.by, taken.confidence) == ("rule", 1)
    assert taken.reason == 'recipient_data.seats is "75"; the rule wants it to be at least 50.'
    assert (missed.by, missed.to) == ("stay", None)
    assert "recipient_data.seats is 9; the rule wants it to be at least 50." in missed.reason


def test_an_ai_decision_keeps_its_alternatives_likeliest_first():
    phone = (
        Phone(flow_of(line("a", None, ai("b", "No."), ai("bye", "Yes.")), line("b"), line("bye")))
        .play()
        .hears("ok")
    )
    choice = inputs.Choice(path="ai_bye", confidence=0.7, reason="Agreed.", chances={"ai_b": 0.1, "": 0.2})
    phone.send(inputs.Reading(id=phone.state.wait.id, choice=choice, model="m", ms=40))
    decided = phone.last(effects.Decided)
    assert (decided.reason, decided.confidence, decided.model, decided.ms) == ("Agreed.", 0.7, "m", 40)
    assert [(each.to, each.chance) for each in decided.alternatives] == [
        ("bye", 0.7),
        (None, 0.2),
        ("b", 0.1),
    ]


@pytest.mark.parametrize(
    ("answer", "flag", "words"),
    [
        ({"path": "ai_bye", "failure": "It timed out."}, "failed_safe", "failed safe: It timed out."),
        ({"path": "made_up"}, "failed_safe", "no path that was on offer"),
        ({"path": "ai_bye", "confidence": 0.55}, "under_floor", "55% confidence, under its floor of 60%"),
        ({"path": "ai_bye", "fields": {"n": "many"}}, "missing_fields", "until the caller gives n"),
    ],
)
def test_a_pick_that_does_not_count_says_why(answer, flag, words):
    path = ai("bye", min_confidence=0.6, collect=[{"name": "n", "type": "number"}])
    decided = Phone(flow_of(line("a", None, path), end())).play().turn("hm", **answer).last(effects.Decided)
    assert (decided.by, decided.flag) == ("stay", flag)
    assert words in decided.reason


def test_the_decision_reads_conditions_and_guidance_with_their_variables():
    step = reply("a", ai("bye", "The caller is {first_name}."), instructions="Find {first_name}.")
    flow = flow_of(step, end(), guidance="Speak only to {first_name} or {spouse}.")
    decide = Phone(flow, data={"first_name": "Asha"}).play().hears("It's me").decisions[-1]
    assert (decide.offers[0].condition, decide.goal) == ("The caller is Asha.", "Find Asha.")
    assert (decide.guidance, decide.question) == ("Speak only to Asha or NULL.", "[a]")


def test_the_decision_reads_only_the_conversation_since_the_call_reached_the_step():
    phone = Phone(flow_of(line("a", None, always("b")), line("b", None, ai("bye")), end())).play()
    decide = phone.turn("one").hears("two").decisions[-1]
    assert [message.text for message in decide.conversation] == ["b.", "two"]


def test_requests_ride_in_the_decision_and_in_no_later_one():
    branch = {"id": "sort", "kind": "branch", "paths": [ai("bye"), always("bye")]}
    phone = (
        Phone(flow_of(line("a", None, ai("sort")), branch, end()))
        .play()
        .hears("yes")
        .understands(path="ai_sort")
    )
    assert [decide.requests for decide in phone.decisions] == [("opt_out",), ()]
    assert phone.all(effects.Understand) == phone.decisions


def test_a_global_path_is_not_offered_on_the_step_it_leads_to():
    phone = Phone(flow_of(line("a"), line("b"), global_paths=[ai("b")])).play().turn("x", path="ai_b")
    assert len(phone.turn("x").decisions) == 1
    assert phone.state.global_from == "a"


def test_a_silence_repeat_tells_the_decision_that_nothing_was_said():
    phone = Phone(flow_of(line("a", None, ai("bye"), repeat_after_silence=5), end())).play().wait(5)
    decide = phone.decisions[-1]
    assert (decide.silent, decide.text, decide.requests) == (True, "", ())


def test_a_path_to_the_step_itself_is_a_move():
    flow = flow_of(line("a", None, rule("bye", "_step_turns", "gte", 2), always("a")), end())
    assert Phone(flow).play().turn("x").turn("y").moves == [("a", "always")] * 2


def test_a_flow_that_circles_is_stopped_after_25_moves():
    act = {"id": "act", "kind": "action", "tool": "t", "paths": [always("act")]}
    phone = Phone(flow_of(act, tools=[{"name": "t", "url": "https://shop.example/"}]))
    while phone.state.wait:
        phone.tool_answers({})
    assert (len(phone.moves), phone.play().heard, phone.outcome) == (25, ["<trouble>"], "failed")


def test_the_call_follows_a_caller_into_another_language_and_rules_see_it():
    hindi = line("b", {"en": "English.", "hi": "हिंदी।"})
    flow = flow_of(
        line("a", None, rule("b", "detected_language", "eq", "hi"), ai("a")), hindi, languages=["en", "hi"]
    )
    assert Phone(flow).play().turn("मुझे यह चाहिए", language="hi").heard == ["a.", "हिंदी।"]


def test_asking_for_a_language_that_the_flow_lacks_is_an_ordinary_turn():
    flow = flow_of(line("a", None, always("bye")), end(), languages=["en", "hi"])
    assert Phone(flow).play().turn("French", request="language", language="fr").outcome == "completed"


class TestQuestions:
    def test_i_dont_know_gives_up_at_once(self):
        phone = Phone(flow_of(ask("age", "number"), end())).play().turn("Sorry, I'd rather not say.")
        assert phone.heard == ["age?", "bye."]

    def test_a_rule_that_holds_is_taken_when_a_required_answer_is_given_up(self):
        flow = flow_of(
            ask("age", "number", rule("team", "age", "not_exists"), required=True), end(), end("team")
        )
        assert Phone(flow).play().turn("eh").turn("eh").heard == ["age?", "age?", "team."]

    def test_after_one_unclear_answer_only_global_paths_are_checked(self):
        flow = flow_of(ask("age", "number", ai("own")), end(), end("own"), global_paths=[ai("bye")])
        decide = Phone(flow).play().hears("eh").reads().decisions[-1]
        assert [offer.to for offer in decide.offers] == ["bye"]

    def test_an_unclear_answer_takes_no_path_of_the_step_that_was_picked_with_it(self):
        flow = flow_of(ask("age", "number", ai("own")), end(), end("own"), global_paths=[ai("bye")])
        phone = Phone(flow).play().turn("eh", path="ai_own")
        assert (phone.heard, phone.last(effects.Decided).flag) == (["age?", "age?"], "unclear")

    def test_a_rule_on_the_answer_comes_after_a_global_path_and_before_the_steps_own(self):
        step = ask("age", "number", rule("own", "age", "gte", 18), ai("other"))
        flow = flow_of(step, end(), end("own"), end("other"), global_paths=[ai("bye")])
        assert Phone(flow).play().turn("40", 40, path="ai_bye").moves == [("bye", "ai")]
        assert Phone(flow).play().turn("40", 40, path="ai_other").moves == [("own", "rule")]

    def test_a_condition_that_quotes_the_answer_is_decided_once_that_is_known(self):
        flow = flow_of(ask("city", "text", ai("own", "{city} is in India.")), end(), end("own"))
        phone = Phone(flow).play().hears("Pune").understands("Pune")
        assert (phone.moves, phone.decisions[-1].offers[0].condition) == ([], "Pune is in India.")

    def test_a_pick_that_came_with_the_answer_does_not_decide_the_branch_after_it(self):
        branch = {"id": "sort", "kind": "branch", "paths": [ai("own"), always("bye")]}
        step = ask("age", "number", rule("sort", "age", "exists"), ai("own"))
        phone = Phone(flow_of(step, branch, end(), end("own"))).play().turn("40", 40, path="ai_own")
        assert (phone.moves, phone.decisions[-1].step) == ([("sort", "rule")], "sort")

    def test_a_fourth_request_to_repeat_is_an_unclear_answer(self):
        phone = Phone(flow_of(ask("age", "number", required=True), end())).play()
        for _ in range(5):
            phone.turn("pardon?", request="repeat")
        assert phone.heard == ["age?"] * 5 + ["<unclear>"]

    def test_a_correction_goes_to_its_question_and_straight_back(self):
        check = {"id": "check", "kind": "confirm", "reads": ["day", "hour"], "line": "{day} at {hour}?"}
        phone = Phone(flow_of(ask("day", "text"), ask("hour", "time"), ask("pets"), check, end())).play()
        phone.turn("x", "Monday").turn("x", "9:30").turn("x", False).turn("not then", False, about="hour")
        phone.turn("x", "11:00").turn("yes", True)
        assert phone.heard[3:] == ["Monday at 09:30?", "hour?", "Monday at 11:00?", "bye."]

    def test_with_no_llm_the_read_back_has_built_in_words(self):
        check = {"id": "check", "kind": "confirm", "reads": ["visit_day"]}
        phone = (
            Phone(flow_of(ask("visit_day", "date"), check, end())).play().hears("x").understands("2026-03-05")
        )
        phone.writes(failure="It died.").play()
        assert phone.heard[-1] == "Let me check what I have. Visit day: 2026-03-05. Is that right?"

    def test_not_now_records_which_it_was_and_when_to_call(self):
        phone = Phone(flow_of(ask("want"), end())).play().hears("call at five")
        asked = inputs.Asked(request="not_now", callback_at="2026-03-02T17:00:00+00:00")
        phone.send(inputs.Reading(id=phone.state.wait.id, asked=asked)).play()
        assert phone.state.values == {
            "not_now_reason": "call_later",
            "callback_at": "2026-03-02T17:00:00+00:00",
        }

    @pytest.mark.parametrize("settings", [{}, {"handover_number": "+12025550199"}])
    def test_with_nobody_to_hand_over_to_the_call_needs_a_person(self, settings):
        phone = Phone(flow_of(ask("want"), end(), settings=settings)).play().turn("human", request="person")
        phone.send(inputs.TransferEnded(failure="Nobody answered.")).play()
        assert (phone.heard[-1], phone.outcome) == ("<no_person>", "needs_person")


class TestEvents:
    FLOW = flow_of(reply("a", ai("b"), on("paid", "c")), line("b"), line("c"), ask("age"), end())

    def test_a_decision_under_way_for_the_step_that_was_left_is_dropped(self):
        phone = Phone(self.FLOW).play().hears("yes")
        stale = inputs.Reading(id=phone.state.wait.id, choice=inputs.Choice(path="ai_b"))
        assert phone.event("paid").send(stale).play().moves == [("c", "event")]

    def test_a_reply_under_way_is_dropped(self):
        assert Phone(self.FLOW).event("paid").writes("Too late.").play().heard == ["c."]

    @pytest.mark.parametrize(
        "name", ["_result", "call", "recipient_data", "detected_language", "age", "age.x"]
    )
    def test_one_with_a_reserved_name_or_an_answer_s_is_refused_whole(self, name):
        phone = Phone(self.FLOW).play().event("paid", **{"amount": 5, name: 1})
        assert phone.last(effects.Receipt).result == "refused"
        assert (phone.state.step, phone.state.values, phone.state.last_event) == ("a", {}, None)


def test_a_pattern_is_quoted_as_it_was_written():
    phone = Phone(flow_of(line("a", None, rule("bye", "_message", "regex", r"\bhelp\b")), end())).play()
    reason = phone.turn("help").last(effects.Decided).reason
    assert reason == r'_message is "help"; the rule wants it to match "\bhelp\b".'


@pytest.mark.parametrize(("path", "flag"), [("ai_human", None), (None, "unclear")])
def test_words_that_take_a_global_path_are_no_unclear_answer(path, flag):
    phone = Phone(flow_of(ask("wanted"), end(), end("human"), global_paths=[ai("human")])).play()
    phone.hears("Put me through").reads().understands(path=path)
    assert phone.last(effects.Decided).flag == flag
