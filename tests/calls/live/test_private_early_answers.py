"""Private answers that come in another question's turn, read by the built-in model."""

import re

from calls.live import store
from flows.engine import inputs
from tests.support.chat_client import chat  # noqa: F401
from tests.support.stepped_call import ask, flow_of, line
from tests.support.whole_database import database

# ruff: noqa: F811

BORN = {"name": "dob", "type": "date", "meaning": "The caller's date of birth", "private": True}
SAID = re.compile(r"1980-03-04|1981-07-09|march fourth|nineteen eighty|july 9th", re.I)


def test_an_early_answer_and_a_change_are_never_written_in_clear(chat, monkeypatch):
    written, write = [], store.DatabaseStore._write

    def watched(self, state, entries):
        written.extend(inputs.to_json(entry.happened) for entry in entries)
        write(self, state, entries)

    monkeypatch.setattr(store.DatabaseStore, "_write", watched)
    seats = ask("seats", "number", line="How many seats?")
    dob = ask("dob", "date", line="What is your date of birth?", answer=BORN, skip_if_answered=True)
    chat.start(flow_of(seats, dob, ask("sure", line="Shall I book it?"), line("done", "Born {dob}.")))
    assert chat.say("Two seats, and my date of birth is March fourth nineteen eighty")["step"] == "sure"
    chat.say("Sorry, my date of birth is July 9th 1981")
    assert chat.say("yes")["said"] == ["Born 1981-07-09."]
    assert chat.read()["transcript"][1]["text"] == "Two seats, and my date of birth is ****"
    assert SAID.findall(f"{written} {database()}") == []
