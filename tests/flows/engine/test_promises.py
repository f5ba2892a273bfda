from datetime import datetime

import pytest

from calls.scenarios import play, read_scenario
from calls.understanding.mind import Mind
from flows import engine
from flows.engine import effects, inputs
from flows.engine.callbacks import CallbackTerms
from flows.spec import load
from integrations.speech.saying import sentences
from tests.support.stepped_call import START, Phone, ask, end, flow_of

NEW_YORK = "America/New_York"
CAMPAIGN = {"zone": NEW_YORK, "zones": (NEW_YORK,)}
# The call is at 05:00 on Monday 2 March in New York.
FIVE = "2026-03-03T17:00:00-05:00"
LATE = {**CAMPAIGN, "not_before": datetime.fromisoformat("2026-03-04T09:00:00-05:00").timestamp()}
NEVER = {**CAMPAIGN, "is_possible": False}


def busy(terms, at=FIVE, words="Call me later", wrong_number=False, **keys):
    phone = Phone(
        flow_of(ask("want"), end(), end("later", line="Until {callback_at}."), **{"phrases": {}} | keys)
    )
    phone.state = engine.begin(phone.flow, channel="voice")
    phone.send(inputs.Connected(callbacks=CallbackTerms(**terms))).play().hears(words)
    asked = inputs.Asked(request="not_now", callback_at=at, wrong_number=wrong_number)
    return phone.send(inputs.Reading(id=phone.state.wait.id, asked=asked)).play()


@pytest.mark.parametrize(
    ("language", "spoken"),
    [
        ("en", "We'll call you back tomorrow at five in the evening. Thank you. Goodbye."),
        ("hi", "हम आपको कल शाम पाँच बजे दोबारा कॉल करेंगे। धन्यवाद। नमस्ते।"),
        ("es", "Le volveremos a llamar mañana a las cinco de la tarde. Gracias. Adiós."),
    ],
)
def test_the_time_is_said_back_on_the_callers_own_clock(language, spoken):
    phone = busy(CAMPAIGN, languages=[language])
    assert " ".join(s.said for s in sentences(phone.last(effects.Speak).pieces, language)) == spoken
    assert (phone.outcome, phone.state.values["callback_at"]) == ("not_now", FIVE)


@pytest.mark.parametrize(
    ("terms", "text"),
    [
        (CAMPAIGN, "We'll ring tomorrow at 17:00."),
        (LATE, "We'll ring on Wednesday, March 4, 2026 at 09:00."),
        (NEVER, "We'll ring if we can."),
    ],
)
def test_a_message_promises_only_the_time_that_will_be_kept(terms, text):
    send = {"id": "text", "kind": "send", "to": "+12025550142", "text": "We'll ring at {callback_at}."}
    steps = [ask("want"), end(), send, end("later")]
    message = busy(terms, steps=steps, on_request={"not_now": "text"}).last(effects.CallTool)
    assert message.arguments["text"] == message.shown["text"] == text


@pytest.mark.parametrize(
    ("terms", "keys", "heard"),
    [
        (
            LATE,
            {},
            "We can't call then, so we'll call you back on Wednesday, March 4, 2026 at 09:00. "
            "Thank you. Goodbye.",
        ),
        (NEVER, {}, "Sorry to have bothered you. Goodbye."),
        ({**CAMPAIGN, "not_after": START + 60}, {}, "Sorry to have bothered you. Goodbye."),
        (CAMPAIGN, {"at": None}, "Sorry to have bothered you. Goodbye."),
        (CAMPAIGN, {"wrong_number": True}, "Sorry to have bothered you. Goodbye."),
        ({}, {}, "I've noted that you'd like a call tomorrow at 22:00. Thank you. Goodbye."),
        (
            CAMPAIGN,
            {"words": "Tomorrow at 2 pm Pacific time"},
            "We'll call you back tomorrow at 14:00 (Pacific time). Thank you. Goodbye.",
        ),
    ],
)
def test_only_what_will_be_kept_is_promised(terms, keys, heard):
    assert busy(terms, **keys).heard[-1] == heard


@pytest.mark.parametrize(
    ("terms", "phrase", "heard"),
    [
        (CAMPAIGN, "Cheerio.", "Cheerio."),
        (NEVER, "Cheerio.", "Cheerio."),
        (
            LATE,
            "Cheerio.",
            "We can't call then, so we'll call you back on Wednesday, March 4, 2026 at 09:00. Cheerio.",
        ),
        (CAMPAIGN, "We'll ring at {callback_at}.", "We'll ring tomorrow at 17:00."),
        (LATE, "We'll ring {callback_at}.", "We'll ring on Wednesday, March 4, 2026 at 09:00."),
        (NEVER, "We'll ring at {callback_at}.", "Sorry to have bothered you. Goodbye."),
    ],
)
def test_a_flows_own_phrase_is_said(terms, phrase, heard):
    assert busy(terms, phrases={"not_now": phrase}).heard[-1] == heard


def test_a_step_that_handles_the_request_says_the_time_in_words():
    assert busy(CAMPAIGN, on_request={"not_now": "later"}).heard[-1] == "Until tomorrow at 17:00."


@pytest.mark.parametrize(
    ("words", "at", "heard"),
    [
        ("Call me back tomorrow at five about the quote", "01-13T17:00", "tomorrow at 17:00."),
        ("I'm busy, call me at 4 pm central", "01-12T17:00", "today at 16:00 (central)."),
        ("Call me back in 48 hours", "01-14T10:00", "on Thursday, January 14, 2027 at 10:00."),
    ],
)
async def test_a_callers_words_become_the_time_that_is_stored_and_said(words, at, heard):
    flow = load(flow_of(ask("ready"), end(), phrases={}, settings={"timezone": NEW_YORK}))
    turns = [{"connect": True}, {"say": words}]
    scenario = read_scenario({"name": "Later", "now": "2027-01-12T15:00:00Z", "turns": turns})
    turn = (await play(flow, scenario, Mind.standalone())).turns[-1]
    assert turn["values"]["callback_at"] == f"2027-{at}:00-05:00"
    assert heard in turn["said"][0]
