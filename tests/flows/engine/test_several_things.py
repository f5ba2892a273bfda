"""Early answers, changes, partial answers and questions, as the caller hears them."""

import pytest

from calls.review.call_replay import replay
from calls.review.scenario_turns import Script
from calls.scenarios.format import read_scenario
from calls.scenarios.player import play
from flows import engine
from flows.engine import effects, inputs
from flows.engine.inputs import Answer, Asked, Reading
from flows.spec import FlowError, load
from tests.support.stepped_call import Phone, ai, always, ask, end, flow_of, line, reply, rule, tool

CONFIRM = {"id": "check", "kind": "confirm", "reads": ["size", "day"], "line": "{size} on {day}?"}
BOOK = {"id": "book", "kind": "action", "tool": "book", "arguments": {"size": "{size}"}}
TOOLS = [tool("book")]


def early(id, type, *paths):
    return ask(id, type, *paths, skip_if_answered=True)


def form(*more, size_paths=(), **keys):
    return flow_of(
        early("who", "text"), early("size", "number", *size_paths), early("day", "text"), *more, **keys
    )


def say(phone, text, answer=None, **others):
    found = {step: Answer(value=value) for step, value in others.items()}
    return phone.turn(text, answer, others=found)


def filled(document, **keys):
    return say(Phone(document, **keys).play(), "Ben, four, Friday", "Ben", size=4, day="Friday")


def reads(phone, text, **keys):
    return phone.hears(text).send(Reading(id=phone.state.wait.id, choice=inputs.Choice(), **keys)).play()


def offered(phone):
    return {
        other.step: other.value for other in phone.hears("Well, let me see").last(effects.Understand).others
    }


class TestEarlyAnswers:
    def test_a_question_that_has_its_answer_is_not_asked_and_the_timeline_quotes_the_words(self):
        phone = say(Phone(form(end())).play(), "Ben, for four", "Ben", size=4)
        assert (phone.heard, phone.state.values) == (["who?", "day?"], {"who": "Ben", "size": 4})
        skipped = phone.last(effects.Decided)
        assert (skipped.step, skipped.answer.value, skipped.collected) == ("size", 4, {"size": 4})
        assert "“Ben, for four”" in skipped.reason
        assert skipped.answer.words == "Ben, for four"

    def test_the_first_words_count_after_a_welcome(self):
        phone = Phone(form(end(), opening="wait", welcome="Hello.")).play()
        assert say(phone, "I'm Ben, for four", who="Ben", size=4).heard == ["Hello.", "day?"]

    @pytest.mark.parametrize(("ignored", "asked"), [(False, "size?"), (True, "who?")])
    def test_so_do_words_too_few_to_cut_the_welcome_short(self, ignored, asked):
        phone = Phone(form(end(), welcome="Hello.", settings={"ignore_caller_during_welcome": ignored}))
        phone.hears("I'm Ben").send(Reading(id=min(phone.state.screens), others={"who": Answer(value="Ben")}))
        assert phone.play().heard == ["Hello.", asked]

    def test_words_that_came_just_before_the_question_answer_it(self):
        phone = say(Phone(form(end())).play(), "Ben", "Ben").hears("and for four people", timing="before")
        assert phone.understands(others={"size": Answer(value=4)}).play().heard == ["who?", "size?", "day?"]

    def test_its_paths_are_checked_on_the_words_that_answered_it(self):
        flow = form(end(), end("party"), size_paths=[ai("party", "It is a party.")], global_paths=[ai("bye")])
        phone = Phone(flow).play()
        phone.hears("Ben, twelve for a party").understands("Ben", others={"size": Answer(value=12)})
        asked = phone.decisions[-1]
        assert (asked.text, asked.question) == ("Ben, twelve for a party", "size?")
        assert [offer.to for offer in asked.offers] == ["party"]

    def test_it_is_used_once_unless_a_new_value_has_come(self):
        phone = filled(form(line("more", None, ai("size"))))
        assert phone.turn("Again", path="ai_size").heard[-1] == "size?"
        phone.turn("Five", 5).turn("Monday", "Monday")
        assert phone.turn("Again, six", path="ai_size", others={"size": Answer(value=6)}).heard[-1] == "day?"

    def test_a_step_without_the_key_or_out_of_reach_takes_none(self):
        flow = flow_of(early("gone", "text"), ask("who", "text"), ask("size", "number"), end(), start="who")
        phone = say(Phone(flow).play(), "Ben, four", "Ben", size=4, gone="x", made_up=1)
        assert (phone.heard, phone.state.values) == (["who?", "size?"], {"who": "Ben"})

    def test_a_turn_that_only_answers_early_costs_no_try(self):
        phone = say(say(Phone(form(end())).play(), "Four", size=4), "Friday", day="Friday").turn("Eh")
        assert phone.turn("Ben", "Ben").heard == ["who?"] * 4 + ["bye."]

    def test_a_question_that_was_given_up_can_be_answered_late(self):
        phone = Phone(form(end())).play().turn("Eh").turn("Eh")
        assert say(phone, "Four, it's Ben", 4, who="Ben").state.values == {"who": "Ben", "size": 4}

    def test_a_long_run_of_them_is_no_circle(self):
        phone = Phone(flow_of(*(early(f"q{n}", "number") for n in range(40)), line("done"))).play()
        assert len(offered(phone)) == 24
        phone.understands(0, others={f"q{n}": Answer(value=n) for n in range(1, 40)})
        assert phone.play().heard == ["q0?", "done."]

    def test_consent_is_always_asked_for(self):
        with pytest.raises(FlowError, match="skip_if_answered"):
            load(flow_of(early("agrees", "yes_no"), end()))


class TestChanges:
    def test_a_change_is_stored_on_any_step_and_the_question_is_asked_again(self):
        phone = Phone(flow_of(ask("size", "number"), ask("day", "text"), line("more"))).play().turn("4", 4)
        assert say(phone, "Make it 5", size=5).heard == ["size?", "day?", "day?"]
        assert "changed size from “4” to “5”" in phone.last(effects.Decided).reason
        assert say(phone.turn("Friday", "Friday"), "No, 6", size=6).state.values["size"] == 6

    def test_the_call_leaves_only_if_the_rules_lead_elsewhere(self):
        phone = filled(form(line("more"), line("party"), size_paths=[rule("party", "size", "gt", 8)]))
        assert say(phone, "Six", size=6).state.step == "more"
        assert say(phone, "Twelve", size=12).moves[-1] == ("party", "rule")
        assert say(phone, "No, two", size=2).state.step == "day"

    def test_a_change_passes_again_through_a_branch_that_read_the_old_value(self):
        work = {
            "id": "work",
            "kind": "set",
            "values": {"tables": "size / 4", "n": "n + 1 if exists(n) else 1"},
        }
        sort = {"id": "sort", "kind": "branch", "paths": [rule("party", "tables", "gt", 2), always("more")]}
        phone = filled(form(work, sort, line("more"), line("party")))
        assert say(phone, "Six", size=6).state.step == "more"
        assert say(phone, "Twelve", size=12).moves[-1] == ("party", "rule")
        assert (say(phone, "No, two", size=2).state.step, phone.state.values["n"]) == ("more", 1)

    def test_a_change_leaves_a_branch_that_is_yet_to_come(self):
        sort = {"id": "sort", "kind": "branch", "paths": [rule("party", "size", "gt", 8), always("more")]}
        phone = Phone(form(ask("time"), sort, line("more"), line("party"))).play()
        assert say(say(phone, "Ben, four", "Ben", size=4), "Twelve", size=12).state.step == "day"

    def test_a_change_beside_a_question_still_leads_elsewhere(self):
        phone = filled(form(line("more"), line("party"), size_paths=[rule("party", "size", "gt", 8)]))
        phone.turn("Twelve. Can we park?", request="question", others={"size": Answer(value=12)})
        assert phone.heard[-2:] == ["[party]", "party."]

    def test_a_change_beside_the_yes_to_a_check_is_what_the_action_gets(self):
        phone = filled(form(line("more", None, ai("book")), BOOK, end(), tools=TOOLS))
        say(phone.turn("I suppose", path="ai_book", confidence=0.6), "Yes, but for five", True, size=5)
        assert phone.last(effects.CallTool).arguments == {"size": 5}

    @pytest.mark.parametrize(("yes", "then"), [(True, "party."), (False, "size?")])
    def test_a_doubtful_change_is_checked_before_it_ends_the_call(self, yes, then):
        steps = ask("size", "number", rule("party", "size", "gt", 8)), line("more"), end("party")
        phone = Phone(flow_of(*steps)).play().turn("Four", 4)
        phone.turn("Make it twelve", others={"size": Answer(value=12, confidence=0.6)})
        assert (phone.outcome, "12" in phone.heard[-1]) == (None, True)
        assert phone.turn("Yes" if yes else "No", yes).heard[-1] == then

    def test_a_mere_guess_changes_nothing(self):
        phone = filled(form(line("more"))).turn("Fine", others={"size": Answer(value=9, confidence=0.3)})
        assert phone.state.values["size"] == 4

    def test_a_fourth_change_is_refused_and_the_same_value_is_none(self):
        phone = filled(form(line("more")))
        for size in (5, 5, 6, 7):
            say(phone, "Another number", size=size)
        assert "<cannot_change>" not in phone.heard
        assert say(phone, "Eight", size=8).heard[-2:] == ["<cannot_change>", "more."]
        assert phone.state.values["size"] == 7

    def test_only_the_values_that_an_action_used_are_fixed(self):
        phone = filled(form(BOOK, line("more"), tools=TOOLS)).tool_answers({}).play()
        say(phone, "Five, on Monday", size=5, day="Monday")
        assert phone.heard[-2:] == ["<cannot_change>", "more."]
        assert phone.state.values == {"who": "Ben", "size": 4, "day": "Monday"}

    def test_an_early_answer_that_an_action_used_stays_fixed_past_its_step(self):
        flow = flow_of(ask("who", "text"), BOOK, early("size", "number"), line("more"), tools=TOOLS)
        phone = say(Phone(flow).play(), "Ben, four", "Ben", size=4).tool_answers({}).play()
        assert say(phone, "Five", size=5).state.values["size"] == 4

    def test_on_the_way_back_to_its_question_a_new_value_is_the_next_answer(self):
        again = {"id": "again", "kind": "say", "line": "Sure.", "paths": [always("size")]}
        flow = flow_of(early("size", "number"), BOOK, line("more", None, ai("again")), again, tools=TOOLS)
        phone = Phone(flow).play().turn("Four", 4).tool_answers({}).play()
        phone.turn("Another, for two", path="ai_again", others={"size": Answer(value=2)})
        assert phone.heard == ["size?", "more.", "Sure."]
        assert [call.arguments for call in phone.all(effects.CallTool)] == [{"size": 4}, {"size": 2}]


@pytest.mark.parametrize("op", ["eq", "sounds_like"])
class TestGuessing:
    def phone(self, op, *wrong_paths):
        proof = early("who", "name", rule("inside", "who", op, "{recipient_data.name}"))
        steps = ask("size", "number"), proof, line("wrong", None, *wrong_paths), line("inside")
        return Phone(flow_of(*steps), data={"name": "Maya Ortiz"}).play()

    def test_an_answer_that_is_held_against_the_data_is_never_changed(self, op):
        phone = say(self.phone(op).turn("4", 4).turn("Ben Hill", "Ben Hill"), "No, Maya", who="Maya Ortiz")
        assert phone.heard[-2:] == ["<cannot_change>", "wrong."]
        assert phone.state.values["who"] == "Ben Hill"

    def test_an_early_answer_is_the_one_guess(self, op):
        phone = say(say(self.phone(op), "Ben Hill", who="Ben Hill"), "Four. Maya", 4, who="Maya Ortiz")
        assert phone.state.step == "wrong"

    def test_a_path_back_asks_afresh_whatever_was_said(self, op):
        phone = self.phone(op, ai("who")).turn("4", 4).turn("Ben Hill", "Ben Hill")
        phone.turn("Again, Maya", path="ai_who", others={"who": Answer(value="Maya Ortiz")})
        assert (phone.heard[-1], phone.state.values["who"]) == ("who?", "Ben Hill")

    def test_a_guess_beside_a_wait_is_not_kept(self, op):
        phone = self.phone(op).turn("4", 4).turn("Ben Hill, hold on", "Ben Hill", request="wait")
        assert "who" not in phone.state.values


def test_nor_can_an_answer_be_guessed_through_a_value_that_is_worked_out_from_it():
    double = {"id": "work", "kind": "set", "values": {"twice": "pin * 2"}}
    wrong = line("wrong", None, rule("inside", "twice", "eq", "{recipient_data.twice}"))
    phone = Phone(flow_of(ask("pin", "number"), double, wrong, line("inside")), data={"twice": 14}).play()
    assert say(phone.turn("3", 3), "No, 7", pin=7).heard[-2:] == ["<cannot_change>", "wrong."]


class TestCorrections:
    def test_a_new_value_is_read_back_again_and_is_no_no(self):
        phone = filled(form(CONFIRM, end()))
        say(say(phone, "No, five", False, size=5), "Yes, but Monday", True, day="Monday")
        assert phone.heard == ["who?", "4 on Friday?", "5 on Friday?", "5 on Monday?"]
        assert phone.turn("No, the size", False, about="size").heard[-1] == "size?"
        assert phone.turn("Six", 6).turn("Yes", True).heard[-2:] == ["6 on Monday?", "bye."]

    def test_a_yes_over_the_answer_to_a_question_confirms_nothing_that_was_not_heard(self):
        phone = filled(form(CONFIRM, end())).hears("Five. Can we park?")
        phone.understands(False, others={"size": Answer(value=5)}, question="Can we park?").writes("You can.")
        assert phone.turn("Yes that is fine", True).heard[-1] == "5 on Friday?"

    def test_a_no_that_changes_an_answer_which_was_not_read_is_no_no(self):
        phone = say(filled(form(CONFIRM, end())), "No, it's Ken", False, who="Ken")
        assert (phone.heard[-1], phone.state.values["who"]) == ("4 on Friday?", "Ken")


class TestPartialAnswers:
    def test_the_parts_are_read_together_at_no_try(self):
        phone = Phone(flow_of(ask("born", "date"), end())).play().turn("Eh")
        reads(phone, "March 4th", answer=Answer(partial=True))
        assert phone.hears("1980").last(effects.Understand).so_far == "March 4th"
        assert phone.understands("1980-03-04").play().heard == ["born?", "born?", "<go_on>", "bye."]

    def test_they_cannot_go_on_for_ever(self):
        phone = Phone(flow_of(ask("code", "code"), end())).play()
        for _ in range(8):
            reads(phone, "A", answer=Answer(partial=True))
        assert phone.heard == ["code?", *["<go_on>"] * 6, "code?", "bye."]


class TestTheOrder:
    @pytest.mark.parametrize(("asked", "outcome"), [("opt_out", "opted_out"), ("not_now", "not_now")])
    def test_values_stay_when_the_call_ends(self, asked, outcome):
        phone = Phone(form(end())).play().turn("Ben…", "Ben", request=asked, others={"size": Answer(value=4)})
        assert (phone.outcome, phone.state.values["who"], phone.state.values["size"]) == (outcome, "Ben", 4)

    def test_a_rule_that_follows_a_failed_look_at_the_global_paths_says_so(self):
        paid = ask("paid", "yes_no", rule("bye", "paid", "eq", False))
        phone = Phone(flow_of(paid, end(), end("dispute"), global_paths=[ai("dispute")])).play()
        made = phone.hears("No").reads(False).understands(failure="It timed out.").last(effects.Decided)
        assert (made.to, made.by, made.flag) == ("bye", "rule", "failed_safe")

    def test_not_now_yields_to_the_business(self):
        asked = Asked(request="not_now", goes_on=True)
        phone = reads(Phone(form(end())).play(), "I'm driving. Ben", answer=Answer(value="Ben"), asked=asked)
        assert phone.heard == ["who?", "size?"]

    @pytest.mark.parametrize(("type", "value", "then"), [("number", 4, "bye."), ("yes_no", True, "it?")])
    def test_an_answer_beside_a_wait_is_kept_unless_it_is_a_yes(self, type, value, then):
        phone = Phone(flow_of(ask("it", type), end())).play().turn("…, hold on", value, request="wait")
        assert phone.turn("I'm back").heard[-1] == then

    def test_a_question_is_answered_before_the_call_goes_on(self):
        phone = (
            Phone(form(end())).play().hears("Ben. Can we park?").understands("Ben", question="Can we park?")
        )
        assert phone.last(effects.Reply).latest == "Can we park?"
        assert phone.writes("You can.").play().heard == ["who?", "You can.", "size?"]

    def test_a_question_with_no_answer_comes_before_the_goodbye(self):
        phone = (
            Phone(flow_of(ask("agrees"), end())).play().hears("Yes. Why?").understands(True, question="Why?")
        )
        assert phone.writes(no_answer=True).play().heard == ["agrees?", "<no_answer>", "bye."]

    @pytest.mark.parametrize(("path", "then"), [("ai_bye", ["[bye]", "bye."]), (None, ["[talk]"])])
    def test_a_reply_step_answers_for_itself_unless_the_call_leaves_it(self, path, then):
        phone = Phone(flow_of(reply("talk", ai("bye")), end(), requests=["question"])).play()
        assert phone.turn("No thanks. Why?", path=path, question="Why?").heard == ["[talk]", *then]

    def test_cutting_in_on_that_answer_takes_no_path_of_a_step_that_has_not_spoken(self):
        flow = flow_of(ask("agrees"), line("offer", None, always("bye")), end(), opening="wait")
        phone = Phone(flow).play().turn("Hello").hears("Yes. Why?").understands(True, question="Why?")
        assert phone.writes("Because.").turn("Oh, I get it").heard[-1] == "offer."


class TestAlternatives:
    def test_they_reach_the_reader_even_when_the_caller_had_not_finished(self):
        phone = Phone(form(end())).play().hears("Ben", alternatives=("Ken", "Ben"))
        assert phone.last(effects.Understand).alternatives == ("Ken",)
        phone.hears("Hill", alternatives=("Hall",))
        assert phone.last(effects.Understand).alternatives == ("Ken Hill", "Ben Hall")

    def test_none_is_kept_beside_a_card_number(self):
        phone = Phone(form(end())).play().hears("4111 1111 1111 1111", alternatives=("4111 1111 1111 1112",))
        assert "1112" not in str([phone.stored, phone.effects, phone.state])


class TestInFiles:
    async def test_a_scenario_assumes_early_answers_corrections_and_a_question(self):
        turns = [
            {"connect": True},
            {
                "say": "Ben, four, Friday. Can we park?",
                "alternatives": ["Ken, four, Friday"],
                "assume": {"answer": "Ben", "extract": {"size": 4, "day": "Friday"}, "request": "question"},
                "expect": {"said": ["[answer]", "4 on Friday?"]},
            },
            {"say": "No, five", "assume": {"answer": False, "extract": {"size": 5}}},
            {"say": "No, six", "assume": {"answer": False, "about": "size"}, "expect": {"said": ["size?"]}},
        ]
        result = await play(load(form(CONFIRM, end())), read_scenario({"name": "a", "turns": turns}))
        assert (result.failures, result.turns[2]["said"]) == ([], ["5 on Friday?"])

    async def test_a_call_replays_and_becomes_a_scenario_that_goes_the_same_way(self):
        phone = reads(Phone(form(CONFIRM, end())).play(), "B", answer=Answer(partial=True))
        say(say(phone, "en, four, Friday", "Ben", size=4, day="Friday"), "No, five", False, size=5)
        phone.turn("Yes. Why?", True, question="Why?")
        recorded, start = list(map(inputs.from_json, phone.stored)), engine.begin(phone.flow, channel="voice")
        replayed = await replay(recorded, (phone.flow, start), (phone.flow, start), mind=None)
        assert (replayed.difference, replayed.asked) == (None, 0)

        turns = [turn.act | {"assume": turn.understood} for turn in Script(phone.flow, start, recorded).turns]
        result = await play(phone.flow, read_scenario({"name": "a", "turns": turns}))
        said = [text for turn in result.turns for text in turn["said"]]
        assert said == [text.replace("[bye]", "[answer]") for text in phone.heard]

    def test_a_call_that_was_stored_under_the_first_order_keeps_it(self):
        flow = load(
            flow_of(ask("paid", "yes_no", rule("bye", "paid", "eq", True)), end(), global_paths=[ai("bye")])
        )
        state = engine.begin(flow, channel="chat")
        for stored in [
            {"kind": "connected"},
            {"kind": "played", "id": 1},
            {"kind": "heard", "text": "Yes"},
            {"kind": "understood", "id": 3, "answer": {"value": True}},
        ]:
            state, wanted = engine.advance(flow, state, inputs.from_json({"version": 1, **stored}))
        assert [effect.text for effect in wanted if isinstance(effect, effects.Speak)] == ["bye."]
