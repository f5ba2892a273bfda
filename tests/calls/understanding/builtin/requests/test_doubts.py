import pytest

from tests.calls.understanding.builtin.requests.labelled import hear, label_of


@pytest.mark.parametrize(
    "reply",
    [
        "If I let him in will you stop calling?",
        "Yes, I'll pay, I just want the calls to stop.",
        "Don't call unless it's urgent.",
        "I'd like to opt out.",
        "Please block my number.",
        "Stop calling my old number, the new one is 555 0142.",
        "Remove my number from the account.",
        "Si pago hoy, ¿dejan de llamarme?",
        "No llamen al número del trabajo.",
        "अगर मैं आज पैसे दे दूँ तो कॉल करना बंद कर दोगे?",
        "purane number par call mat karo",
    ],
)
def test_wording_that_may_be_something_else_is_doubtful(reply):
    spotted = hear(reply)
    assert (spotted.request, spotted.doubtful) == ("opt_out", True)


@pytest.mark.parametrize(
    "reply",
    [
        "Stop calling me.",
        "Unsubscribe",
        "If you call again I'll sue.",
        "Don't call again, if I need you I'll ring.",
        "I'll pay on Friday, and stop calling me.",
        "These calls are awful, opt me out.",
        "Stop calling my old number. In fact, never call me again.",
        "Only contact me by post.",
        "No me llamen más.",
        "मुझे कॉल मत करना",
    ],
)
def test_plain_wording_is_not(reply):
    spotted = hear(reply)
    assert (spotted.request, spotted.doubtful) == ("opt_out", False)


@pytest.mark.parametrize(
    ("question", "reply", "label"),
    [
        ("How can I help?", "I got the wrong number of items.", "none"),
        ("How can I help?", "I was told to call back today.", "none"),
        ("Can you come on Friday?", "No, I'm at work.", "none"),
        ("Have you got a minute?", "No, I'm at work.", "not_now"),
        ("Is this Maria?", "She's not home.", "none"),
        ("Is this Maria?", "She's out, try again after six.", "not_now"),
        ("Is this Maria?", "You have the wrong number.", "wrong_number"),
        ("Is this Maria?", "Sure, I'll put her on.", "wait"),
    ],
)
def test_not_now_needs_a_wish_to_stop_talking(question, reply, label):
    assert label_of(hear(reply, question)) == label
