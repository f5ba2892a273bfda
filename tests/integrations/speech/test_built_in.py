import asyncio
import json
import subprocess
import sys
import threading

import numpy as np
import pytest

from integrations.speech import Hint, SpeechFailed
from integrations.speech.audio import Sound, to_pcm, to_wav
from integrations.speech.base import Urgency
from integrations.speech.builtin import piper, whisper, workers
from integrations.speech.sound_files import hear_file
from tests.support.voice_caller import spoken


def test_real_voices_are_heard_at_phone_quality(shared):
    clips = [json.loads(line) for line in (shared / "data/audio/transcripts.jsonl").read_text().splitlines()]
    commands = [clip for clip in clips if clip["text"] in ("yes", "no", "stop", "help")]
    # A word that isn't the expected kind of answer must not be made into one.
    heard = [hear_file(shared / "data/audio" / clip["file"], Hint(expects="yes_no")) for clip in commands]
    assert [text.lower().strip(".!") for text in heard] == [clip["text"] for clip in commands]


@pytest.mark.parametrize(("rate", "channels"), [(8_000, 1), (44_100, 2)])
def test_a_file_is_heard_whatever_its_rate_and_channels(tmp_path, rate, channels):
    samples = np.repeat(spoken("Good morning.").at(rate).samples, channels)
    (path := tmp_path / "clip.wav").write_bytes(to_wav(to_pcm(samples), rate, channels))
    assert hear_file(path, Hint()).lower().strip(".!") == "good morning"


def test_an_empty_recording_has_no_words(tmp_path):
    (path := tmp_path / "clip.wav").write_bytes(to_wav(b"", 8000))
    assert hear_file(path, Hint()) == ""


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "No such file"), (b"", "not an audio"), (b"RIFF", "not an audio")]
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "clip.wav").write_bytes(content)
    with pytest.raises(SpeechFailed, match=cause):
        hear_file(tmp_path / "clip.wav", Hint())


def thump(seed):
    samples = np.random.default_rng(seed).normal(0, 0.1, 8000) * np.exp(-np.arange(8000) / 800)
    return Sound(np.pad(samples, 4000).astype(np.float32), 16_000)


@pytest.mark.parametrize(("expects", "slips"), [(None, 0), ("yes_no", 0), ("number", 2)])
async def test_a_thump_is_not_made_into_an_answer(expects, slips):
    # Led by a number's prompt, some thumps score so near the threshold that the processor decides.
    listener = whisper.WhisperListener("", ("en",))
    heard = [await listener.hear(thump(seed), Hint(expects=expects)) for seed in range(2 * slips + 1)]
    assert sum(map(bool, heard)) <= slips, heard


@pytest.mark.parametrize(
    ("led", "plain", "kept"),
    [
        (("5.", -0.2, 0.3), None, "5."),
        (("5.", -0.9, 0.7), None, ""),
        (("5.", -1.1, 0.5), ("you", -1.6, 0.8), ""),
        (("5.", -1.1, 0.5), ("Hi.", -0.3, 0.2), "Hi."),
    ],
)
def test_a_doubtful_answer_is_heard_again_with_no_prompt(monkeypatch, led, plain, kept):
    model, decoded = whisper.load("base.en"), iter([led, plain])
    monkeypatch.setattr(model, "_decode", lambda *given: whisper.Decoded(*next(decoded)))
    assert model.hear(thump(0), Hint(expects="number"), ("en",)) == kept


async def test_a_sentence_in_another_of_the_flows_languages_is_written_in_it():
    listener = whisper.WhisperListener("", ("es", "en"))
    heard = await listener.hear(spoken("I would like to speak about my order in English."), Hint("es"))
    assert "about my order" in heard


@pytest.mark.parametrize(
    ("text", "seconds", "endless", "kept"),
    [
        ("2. 2.", 0.9, False, "2."),
        ("2. 2.", 1.5, False, "2. 2."),
        ("5 5 5 5", 1.2, False, "5 5 5 5"),
        ("Pues sí. Sí. Sí. Sí. Sí. S", 1.2, True, "Pues sí. Sí."),
    ],
)
def test_only_repeats_that_nobody_could_have_said_are_dropped(text, seconds, endless, kept):
    assert whisper.without_echoes(text, seconds, endless=endless) == kept


async def test_brackets_in_a_value_are_read_as_text():
    speaker = piper.PiperSpeaker(piper.VOICES["en"])
    (sound,) = [chunk async for chunk in speaker.say("Good [[ morning ]] to you.")]
    assert "morning" in await whisper.WhisperListener("", ("en",)).hear(sound, Hint())


async def test_a_waiting_caller_goes_ahead_and_a_cancelled_job_never_runs(monkeypatch):
    monkeypatch.setattr(workers, "JOBS_AT_ONCE", 1)
    pool, gate, done = workers.Workers("test"), threading.Event(), []
    jobs = [asyncio.create_task(pool.run(Urgency.NOW, gate.wait))]
    for urgency in Urgency.LATER, Urgency.NOW, Urgency.SOON:
        jobs.append(asyncio.create_task(pool.run(urgency, lambda urgency=urgency: done.append(urgency))))
    await asyncio.sleep(0)
    jobs[-1].cancel()
    await asyncio.wait(jobs[-1:])
    gate.set()
    await asyncio.wait(jobs)
    assert done == [Urgency.NOW, Urgency.LATER]


def test_the_package_loads_no_provider_until_it_is_used():
    script = (
        "import sys, django; django.setup(); import calls.phone.speech;"
        "print({'numpy', 'onnxruntime', 'openai'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.stdout == "set()\n", run.stderr


def test_the_server_loads_without_the_voice_extra(callpath):
    script = """
import sys
sys.modules.update(dict.fromkeys(["faster_whisper", "piper", "ctranslate2", "av"]))
import config.asgi
assert "integrations.speech.openai.provider" in sys.modules, "A call would wait for this import."
from flows.spec import Flow
from integrations.speech import publish_warnings
print(publish_warnings(Flow(format=1, name="A", steps=[{"id": "a", "kind": "line"}])))
"""
    env = callpath.env | {"DJANGO_SETTINGS_MODULE": "config.settings"}
    run = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)
    assert "can only chat here" in run.stdout, run.stderr


async def test_key_terms_mend_a_name_but_make_no_words_of_a_noise():
    listener = whisper.WhisperListener("", ("en",))
    hint, sound = Hint(terms=("Raghunathan", "Zyrtec", "Kwikset")), spoken("My Kwikset lock is stuck.")
    assert "Kwikset" in await listener.hear(sound, hint)
    assert "Kwikset" not in await listener.hear(sound, Hint())
    for seed in range(3):
        assert await listener.hear(thump(seed), hint) == await listener.hear(thump(seed), Hint())
