"""Call screeners, hold messages, listening noises, and people who leave the phone."""

import pytest

from flows.engine import effects, inputs
from flows.engine.screener_words import recording_in
from tests.support.stepped_call import Phone, ask, end, flow_of, tool

PROMPT = "Hi, if you record your name and reason for calling, I'll see if this person is available."
HI = {"id": "hi", "kind": "say", "line": "I'm an AI."}


def ring(*steps, channel="voice", rang_us=False, **keys):
    return Phone(
        flow_of(*(steps or (HI, ask("coming"), ask("sure"), end())), **keys), channel, rang_us=rang_us
    )


@pytest.mark.parametrize(
    ("words", "found"),
    [
        (PROMPT, "prompt"),
        (
            "Hi, I'm Call Assist by Google, recording this call for the person you're trying to reach.",
            "prompt",
        ),
        ("I'm using Bixby to convert your voice into text and respond to you.", "prompt"),
        ("State your name after the tone, and Google Voice will try to connect you.", "prompt"),
        ("Calls to this number are being screened. Please say your name after the tone.", "prompt"),
        ("This line has Call Control. To get through, please press 5.", "prompt"),
        ("Si grabas tu nombre y el motivo de la llamada, veré si esta persona está disponible.", "prompt"),
        ("कृपया अपना नाम और कॉल करने का कारण बताएं", "prompt"),
        ("Thanks. Please stay on the line.", "hold"),
        ("The person you are speaking with has put your call on hold.", "hold"),
        ("Por favor, permanezca en la línea.", "hold"),
        ("कृपया लाइन पर बने रहें", "hold"),
        ("Who's calling? What is this about?", None),
        ("Sorry, can you say your name again?", None),
        ("You didn't say why you're calling.", None),
        ("Are you a virtual assistant?", None),
        ("Let me check if I'm free.", None),
        ("Let me check if Friday is free.", None),
        ("Sure, let me get him.", None),
        ("Yes, I'll stay on the line.", None),
        ("I need the breast screening service.", None),
        ("Please record your name and number, and I'll call you back.", None),
    ],
)
def test_a_recording_is_told_from_a_person(words, found):
    assert recording_in(words) == found


def test_the_opening_is_said_again_to_the_person_and_no_action_runs_twice():
    look = {"id": "look", "kind": "action", "tool": "look"}
    phone = ring(HI, look, ask("coming"), end(), welcome="Hello.", tools=[tool("look")]).play()
    phone.hears(PROMPT).play().tool_answers({}).hears("Thanks.").play().hears(PROMPT).play().wait(44)
    assert (phone.heard, phone.outcome) == (["Hello.", "I'm an AI.", "<screening>"], None)
    phone.hears("Yes?").play()
    assert (phone.heard[3:], phone.state.values) == (["Hello.", "I'm an AI.", "coming?"], {})
    assert len(phone.all(effects.CallTool)) == 1


@pytest.mark.parametrize("then", [lambda phone: phone.wait(45), lambda phone: phone.send(inputs.HungUp())])
def test_with_nobody_it_is_no_answer(then):
    phone = then(ring().hears(PROMPT).play())
    assert (phone.heard, phone.outcome) == (["<screening>"], "no_answer")


def test_a_message_with_no_question_waits_for_the_person_too():
    phone = ring(end()).hears(PROMPT).play().hears("Hello?").play()
    assert (phone.heard, phone.outcome) == (["<screening>", "bye."], "completed")


@pytest.mark.parametrize("voicemail", ["hang_up", {"line": "Ring us."}])
def test_the_carrier_cant_make_a_mailbox_of_it(voicemail):
    phone = ring(settings={"voicemail": voicemail}).send(inputs.Talking(text="Hi"))
    phone.send(inputs.MachineAnswered(guess=True)).hears(PROMPT).play()
    phone.send(inputs.MachineAnswered(guess=True, ready=True)).hears("Hello?").play()
    assert (phone.heard, phone.outcome) == (["<screening>", "I'm an AI.", "coming?"], None)


def test_the_mailbox_behind_a_screener_is_still_one():
    phone = ring(settings={"voicemail": {"line": "Ring us."}}).hears(PROMPT).play()
    phone.send(inputs.MachineAnswered(ready=True)).play()
    assert (phone.heard[-1], phone.outcome) == ("Ring us.", "voicemail")


def test_an_opt_out_counts_during_the_wait():
    phone = ring().hears(PROMPT).play().hears("Remove this number from your list").screened("opt_out")
    assert phone.play().outcome == "opted_out"


@pytest.mark.parametrize("keys", [{"channel": "chat"}, {"rang_us": True}])
def test_nobody_screens_a_chat_or_a_call_of_their_own(keys):
    assert ring(**keys).play().turn(PROMPT).heard[-1] == "coming?"


def test_after_an_answer_only_a_sure_recording_holds_the_call():
    phone = ring().play().turn("Yes", True).turn("Let me see if he's available", request="wait")
    assert phone.heard[-1] == "<take_your_time>"
    phone.hears("Your call is important to us.").play().wait(40).hears("Sorry").play()
    assert phone.heard[-2:] == ["<take_your_time>", "sure?"]


@pytest.mark.parametrize(
    ("wait", "back", "values"),
    [
        ("Sure, let me get him", "Yes?", {}),
        ("Hold on", "Okay, I'm back", {}),
        ("Hold on", "Yes", {"coming": True}),
    ],
)
def test_after_a_wait_the_question_is_asked_again(wait, back, values):
    phone = ring().play().turn(wait, request="wait").turn(back, True)
    assert (phone.state.values, phone.heard[-1]) == (values, "sure?" if values else "coming?")


@pytest.mark.parametrize(
    "noise", ["Yeah, yeah, okay, I see.", "Mm-hmm, right, got it", "Sí, sí, vale", "हाँ जी, ठीक है"]
)
def test_listening_noises_neither_interrupt_nor_answer_before_the_last_second(noise):
    phone = ring(ask("coming"), end()).send(inputs.Talking(text="yeah okay I")).hears(noise, timing="during")
    assert (phone.all(effects.Drop), phone.play().state.total_turns) == ([], 0)
    assert ring(ask("coming"), end()).hears(noise, timing="end").play().state.total_turns == 1


def test_any_other_word_makes_a_real_turn():
    assert ring(ask("coming"), end()).hears("yes yes I know", timing="during").state.total_turns == 1
