import numpy as np
import pytest

from calls.voice.mailbox import Mailbox, is_recorded

TIME = np.arange(512) / 16000
BEEP = (0.3 * np.sin(2 * np.pi * 1000 * TIME)).astype(np.float32)
VOWEL = sum(0.1 * np.sin(2 * np.pi * 220 * n * TIME) for n in range(1, 6))
QUIET = np.zeros(512, np.float32)


@pytest.mark.parametrize(
    "words",
    [
        "Hi, it's Sam. Leave a message and I'll call you back.",
        "I can't come to the phone right now.",
        "Your call has been forwarded to an automated voice messaging system.",
        "The person you're trying to reach is not available.",
        "You've reached the voicemail of Dr. Rao.",
        "The mailbox is full.",
        "Deje su mensaje después del tono.",
        "आप जिस नंबर पर कॉल कर रहे हैं वह अभी व्यस्त है।",
    ],
)
def test_a_greeting_is_recognised(words):
    assert is_recorded(words)


@pytest.mark.parametrize(
    "words",
    [
        "She can't come to the phone, who's this?",
        "He's not available. Would you like to leave a message?",
        "She's out, but leave a message and I'll pass it on.",
        "Hello, you've reached Northwind, how can I help?",
        "Sorry, I missed your call. I got your voicemail.",
        "Can I take a message?",
        "No está, ¿quiere dejar un mensaje?",
    ],
)
def test_a_person_is_not_taken_for_one(words):
    assert not is_recorded(words)


def test_only_the_first_turns_can_be_a_greeting():
    mailbox = Mailbox(listens=True)
    for words in "Hello?", "Yes.", "Monday.", "Fine.", "If I'm out, leave a message.":
        assert not mailbox.recognises(words, whole=True)


@pytest.mark.parametrize(
    ("frames", "over_at"),
    [([VOWEL] * 20 + [QUIET] * 30 + [BEEP] * 10 + [QUIET] * 200, 60), ([VOWEL] * 20 + [QUIET] * 200, 113)],
)
def test_a_greeting_is_over_after_its_beep_or_three_quiet_seconds(frames, over_at):
    mailbox = Mailbox(listens=True)
    assert mailbox.recognises("Hi, please speak after the tone.", whole=False)
    assert [i for i, frame in enumerate(frames) if mailbox.greeting_ends(frame, frame is VOWEL)] == [over_at]


@pytest.mark.parametrize(
    "prompt",
    [
        "Hi, if you record your name and reason for calling, I'll see if this person is available.",
        "Hi, the person you're calling is using a screening service, and will get a copy of this call.",
        "At the tone, please say your name.",
        "Please state your name and I will try to connect you.",
    ],
)
def test_a_screener_is_no_mailbox_at_any_word_but_one_may_follow_it(prompt):
    mailbox, words = Mailbox(listens=True), prompt.split()
    assert not any(mailbox.recognises(" ".join(words[:n]), whole=False) for n in range(len(words) + 1))
    assert not mailbox.recognises(prompt, whole=True)
    for _ in range(1000):
        mailbox.greeting_ends(QUIET, speaking=False)
    assert mailbox.recognises("They can't take your call. Leave a message.", whole=True)
