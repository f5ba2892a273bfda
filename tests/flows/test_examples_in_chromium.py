"""The receptionist and the payment plan in the playground, with the built-in models and the demo system."""

import base64

import pytest
from playwright.sync_api import expect

from calls.models import Call
from flows import setup
from integrations.speech.audio import to_pcm, to_wav
from integrations.speech.providers import fetch_models
from tests.support.voice_caller import spoken

BORN = ("date of birth", "March fourth, nineteen eighty.")
CALLS = {
    "clinic-receptionist": (
        "booked",
        [
            ("What do you need?", "I would like to book an appointment."),
            ("full name", "My name is Sarah Miller."),
            BORN,
            ("Which suits you?", "The first one, please."),
            ("Shall I book it?", "Yes, please."),
        ],
    ),
    "payment-plan": (
        "plan_agreed",
        [
            ("Am I speaking with Sarah Miller?", "Yes, that's me."),
            BORN,
            ("pay it monthly?", "Yes, I can pay one hundred dollars a month, starting tomorrow."),
            ("Shall I set that up?", "Yes, please."),
        ],
    ),
}
# Chromium's own stand-in plays one file from the start, and a caller must wait for each question.
MICROPHONE = """navigator.mediaDevices.getUserMedia = async () => {
  const context = new AudioContext(), microphone = context.createMediaStreamDestination();
  const quiet = new ConstantSourceNode(context, { offset: 0 });
  quiet.connect(microphone);
  quiet.start();
  window.speak = async (wav) => {
    const buffer = await context.decodeAudioData(Uint8Array.from(atob(wav), (c) => c.charCodeAt(0)).buffer);
    const words = new AudioBufferSourceNode(context, { buffer });
    words.connect(microphone);
    words.start();
  };
  return microphone.stream;
}"""


def as_wav(words):
    return base64.b64encode(to_wav(to_pcm(spoken(words).at(16_000).samples), 16_000)).decode()


@pytest.mark.parametrize("by", ["chat", "voice"])
@pytest.mark.parametrize("example", CALLS)
def test_it_completes(page, workspace, example, by):
    outcome, turns = CALLS[example]
    if by == "voice":
        fetch_models()
        turns = [(question, as_wav(words)) for question, words in turns]
    agent = setup.add_example(workspace, setup.examples()[example])
    page.login()
    page.add_init_script(MICROPHONE)
    page.goto(f"/admin/flows/agent/{agent.pk}/playground/")
    page.get_by_role("button", name="Call" if by == "voice" else "Start chat", exact=True).click()

    for question, words in turns:
        expect(page.locator("#timeline")).to_contain_text(question, timeout=60_000)
        if by == "voice":
            page.evaluate("wav => speak(wav)", words)
        else:
            page.get_by_label("Message").fill(words)
            page.get_by_label("Message").press("Enter")

    expect(page.get_by_placeholder("The call has ended")).to_be_visible(timeout=60_000)
    call = Call.objects.get()
    assert call.outcome == outcome
    assert "1980" not in f"{call.data} {call.collected_fields}"
