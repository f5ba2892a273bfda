"""Choosing from a tool's list."""

import pytest

from flows.engine import effects, inputs
from flows.engine.words import asks_for_more, turns_all_down
from tests.support.stepped_call import Phone, always, ask, end, flow_of, rule, tool

DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"]
SLOTS = [{"id": number, "day": day, "time": "4 pm"} for number, day in enumerate(DAYS)]
FIRST = "I have Monday at 4 pm, Tuesday at 4 pm and Wednesday at 4 pm. Which?"
SECOND = "I have Thursday at 4 pm and Friday at 4 pm. Which?"


def pick(*paths, label="{item.day} at {item.time}", **keys):
    answer = {"name": "slot", "type": "choice", "choices_from": "free.slots", "label": label}
    return ask("pick", "choice", *paths, answer=answer, line="I have {_choices}. Which?", **keys)


def call(*steps, slots=SLOTS, channel="voice"):
    look = {"id": "look", "kind": "action", "tool": "free", "save_as": "free"}
    flow = flow_of(look, *steps, end(line="{slot}."), tools=[tool("free"), tool("book")])
    return Phone(flow, channel).tool_answers({"slots": slots}).play()


def test_the_item_is_stored_its_label_is_said_and_its_keys_are_sent():
    book = {"id": "book", "kind": "action", "tool": "book", "arguments": {"id": "{slot.id}", "all": "{slot}"}}
    phone = call(pick(), book).turn("Friday", "friday at 4 PM").tool_answers({}).play()
    assert phone.last(effects.CallTool).arguments == {"id": 4, "all": SLOTS[4]}
    assert (phone.heard, phone.state.values["slot"]) == ([FIRST, "Friday at 4 pm."], SLOTS[4])


def test_rules_compare_the_label():
    step = pick(rule("early", "slot", "eq", "monday at 4 pm"), always("bye"))
    assert call(step, end("early")).turn("Monday", "Monday at 4 pm").heard[-1] == "early."


def test_a_read_back_says_the_label():
    phone = call(pick(), {"id": "sure", "kind": "confirm", "reads": ["pick"]}).turn("x", "Friday at 4 pm")
    assert phone.last(effects.Reply).answers[0][1] == "Friday at 4 pm"


def test_more_costs_no_try_and_comes_round_again():
    phone = call(pick(tries=1)).turn("What else is there?", request="question").turn("Anything later?")
    assert phone.turn("More").heard == [FIRST, SECOND, f"Those are all the choices I have. {FIRST}", SECOND]


def test_a_model_may_find_that_more_are_wanted():
    phone = call(pick(tries=1)).hears("I work on all three days")
    phone.send(inputs.Reading(id=phone.state.wait.id, answer=inputs.Answer(more=True))).play()
    assert phone.heard == [FIRST, SECOND]


def test_turning_the_last_choices_down_is_no_answer():
    phone = call(pick(rule("none", "slot", "not_exists"), tries=1), end("none"))
    assert phone.turn("None of those").turn("None of those work").heard == [FIRST, SECOND, "none."]


def test_a_chat_gets_them_all():
    assert "Wednesday at 4 pm, Thursday at 4 pm and Friday" in call(pick(), channel="chat").heard[0]


def test_a_list_of_plain_values_needs_no_label():
    phone = call(pick(label=None), slots=["red", 7, "red", None]).turn("seven", "7")
    assert (phone.heard, phone.state.values["slot"]) == (["I have red and 7. Which?", "7."], 7)


@pytest.mark.parametrize("slots", [[], None, "soon", [{"other": 1}]])
def test_an_empty_or_missing_list_asks_nothing_and_clears_the_value(slots):
    phone = call(pick(rule("look", "slot", "exists"), always("none")), end("none")).turn(
        "x", "Monday at 4 pm"
    )
    phone.tool_answers({"slots": slots}).play()
    assert (phone.heard, "slot" in phone.state.values) == ([FIRST, "none."], False)
    assert bool(phone.all(effects.Noted)) == bool(slots)


def test_a_choice_can_be_changed_and_saying_it_again_is_no_change():
    phone = call(pick(), ask("sure", tries=5)).turn("Monday", "Monday at 4 pm")
    for label in ["Monday at 4 pm"] * 3 + ["Friday at 4 pm"]:
        phone.turn(label, others={"pick": inputs.Answer(value=label)})
    assert phone.last(effects.Understand).others[0].value == "Monday at 4 pm"
    assert phone.state.values["slot"] == SLOTS[4]


@pytest.mark.parametrize(
    "words",
    [
        "what else do you have?", "Do you have anything later", "any other times?", "Is that all?", "next",
        "और क्या है?", "koi aur time hai kya", "¿Qué más hay?", "¿Tiene otra hora?",
    ],
)  # fmt: skip
def test_words_that_ask_for_more(words):
    assert asks_for_more(words)


@pytest.mark.parametrize("words", ["next Tuesday", "my mother's appointment", "la más temprana", "पहला वाला"])
def test_words_that_do_not(words):
    assert not asks_for_more(words) and not turns_all_down(words)


def test_the_item_itself_will_do_for_its_label():
    assert call(pick()).turn("Friday", SLOTS[4]).heard[-1] == "Friday at 4 pm."


def test_a_private_key_of_an_item_stays_private():
    look = {"id": "look", "kind": "action", "tool": "free", "save_as": "free", "private": ["slots.code"]}
    book = {"id": "book", "kind": "action", "tool": "free", "arguments": {"code": "{slot.code}"}}
    phone = Phone(flow_of(look, pick(), book, end(), tools=[tool("free")]))
    phone.tool_answers({"slots": [slot | {"code": f"room-{slot['day']}"} for slot in SLOTS]}).play()
    assert phone.turn("x", "Friday at 4 pm").last(effects.CallTool).arguments == {"code": "room-Friday"}
    assert phone.state.values["slot"] == SLOTS[4] | {"code": "****"}


def aloud(phone):
    return ["".join(piece.text for piece in each.pieces) for each in phone.all(effects.Speak)]


def with_private(keys, *steps, **more):
    look = {"id": "look", "kind": "action", "tool": "free", "save_as": "free", "private": keys}
    flow = flow_of(look, *steps, tools=[tool("free")], **more)
    return Phone(flow).tool_answers({"slots": SLOTS}).play()


@pytest.mark.parametrize("key", ["slots", "slots.day"])
def test_a_private_list_is_heard_and_chosen_from_but_never_kept(key):
    book = {"id": "book", "kind": "action", "tool": "free", "arguments": {"id": "{slot.id}"}}
    sure = {"id": "sure", "kind": "confirm", "reads": ["pick"], "line": "{slot}? {_choices}"}
    phone = with_private([key], pick(), sure, book, end(line="{slot}."))
    asked = phone.turn("What else is there?").hears("The second one").last(effects.Understand)
    assert (asked.offered, len(asked.answer.options)) == (("Thursday at 4 pm", "Friday at 4 pm"), 5)
    assert "Friday" not in str(phone.reads("Friday at 4 pm").play().hears("Yes").last(effects.Understand))
    phone.reads(True).tool_answers({}).play()
    assert phone.last(effects.CallTool).arguments == {"id": 4}
    assert [line.strip() for line in aloud(phone)] == [FIRST, SECOND, "Friday at 4 pm?", "Friday at 4 pm."]
    kept = f"{phone.heard} {phone.stored} {phone.all(effects.Decided)} {phone.state.to_json()}"
    assert [day for day in DAYS if day in kept] == []


def test_a_label_that_says_no_private_key_is_not_masked():
    phone = with_private(["slots.id"], pick(), end(line="{slot}, {slot.id}."))
    assert phone.turn("x", "Friday at 4 pm").heard == [FIRST, "Friday at 4 pm, ****."]


def test_an_item_is_still_its_label_out_of_a_part_and_in_another():
    chooser = flow_of(pick(), end(line=""))
    teller = flow_of(end(line="It is {when}, number {when.id}."))
    chooser["steps"][0]["answer"]["choices_from"] = "slots"
    steps = (
        {
            "id": "a",
            "kind": "part",
            "part": "chooser",
            "inputs": {"slots": "{free.slots}"},
            "save_as": "got",
            "paths": [rule("b", "got.slot", "eq", "Friday at 4 pm"), always("bye")],
        },
        {"id": "b", "kind": "part", "part": "teller", "inputs": {"when": "{got.slot}"}},
        end(line="{got.slot}."),
    )
    phone = with_private([], *steps, parts={"chooser": chooser, "teller": teller})
    assert phone.turn("x", "Friday at 4 pm").heard[1:] == [
        "It is Friday at 4 pm, number 4.",
        "Friday at 4 pm.",
    ]


def test_a_check_asks_about_the_label():
    book = {"id": "book", "kind": "action", "tool": "free", "arguments": {"id": "{slot.id}"}}
    phone = with_private(["slots.id"], pick(), book, end()).hears("Fry day")
    doubtful = inputs.Answer(value="Friday at 4 pm", confidence=0.6)
    phone.send(inputs.Reading(id=phone.state.wait.id, answer=doubtful)).play()
    assert phone.state.step == "pick" and phone.heard[-1] == aloud(phone)[-1]
    assert phone.heard[-1] == "Just to check, did you say Friday at 4 pm?"
