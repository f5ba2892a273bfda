"""A time that lacks only its half of the day, with the built-in reader."""

import json

import pytest

from calls.scenarios import play, read_file
from calls.understanding.mind import Mind

ASKS = "At what time?"
HINTS = {
    "en": "I need to know if that's in the morning or the evening.",
    "es": "Necesito saber si es por la mañana o por la noche.",
    "hi": "यह भी बताइए कि सुबह या शाम।",
}


async def failures(tmp_path, language, turns, **step):
    ask = {"id": "time", "kind": "ask", "line": ASKS, "answer": {"name": "time", "type": "time"}, **step}
    steps = [ask, {"id": "bye", "kind": "end", "line": "Bye."}]
    flow = {"format": 1, "name": "Booking", "opening": "speak", "languages": [language], "steps": steps}
    turns = [{"connect": True}, *({"say": words, "expect": expect} for words, expect in turns)]
    file = tmp_path / "scenario.json"
    file.write_text(json.dumps({"flow": flow, "scenarios": [{"name": "It", "turns": turns}]}))
    flow, [scenario] = read_file(file)
    return (await play(flow, scenario, Mind.standalone(), zone="UTC")).failures


@pytest.mark.parametrize(
    ("language", "first", "then", "time"),
    [
        ("en", "seven thirty", "in the evening", "19:30"),
        ("en", "At seven thirty, please.", "Morning", "07:30"),
        ("en", "seven thirty", "p.m.", "19:30"),
        ("en", "seven thirty", "eight pm", "20:00"),
        ("es", "a las siete y media", "por la noche", "19:30"),
        ("es", "a las ocho", "por la mañana", "08:00"),
        ("hi", "साढ़े सात बजे", "शाम को", "19:30"),
    ],
)
async def test_the_agent_says_what_it_lacks_and_that_alone_completes_it(
    tmp_path, language, first, then, time
):
    turns = [(first, {"said": [f"{HINTS[language]} {ASKS}"]}), (then, {"values": {"time": time}})]
    assert not await failures(tmp_path, language, turns)


async def test_a_retry_line_is_said_instead(tmp_path):
    turns = [("seven thirty", {"said": ["When?"]}), ("in the evening", {"values": {"time": "19:30"}})]
    assert not await failures(tmp_path, "en", turns, retry_line="When?")


async def test_another_unclear_answer_gets_the_bare_question(tmp_path):
    assert not await failures(tmp_path, "en", [("purple", {"said": [ASKS]})])
