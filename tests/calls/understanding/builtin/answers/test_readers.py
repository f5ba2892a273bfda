"""What a new value type or a new language must bring, and needn't."""

import json
import subprocess
import sys
from datetime import UTC, datetime

from calls.understanding.builtin.answers import Parsed, Wanted
from calls.understanding.builtin.answers.form.slots import Slot
from calls.understanding.builtin.answers.form.turn import read_turn
from calls.understanding.builtin.answers.readers import READERS
from flows.spec.value_types import FIELD_TYPES

# The readers join the languages as they are imported, so this needs a process of its own.
WITH_FRENCH = """
import dataclasses, datetime, json, sys
from flows.languages import LANGUAGES
from flows.languages.language import Language
from flows.languages.parts.answers import AnswerWords, CommonWords

nothing = {part.name: None for part in dataclasses.fields(Language)}
words = AnswerWords(common=CommonWords(yes="oui|bien sûr", no="non"))
LANGUAGES["fr"] = Language(**nothing | {"code": "fr", "answers": words})

from calls.understanding.builtin.answers import Wanted, read_answer

wanted, now = Wanted("coming", "yes_no", question="Vous venez ?"), datetime.datetime.now(datetime.UTC)
print(json.dumps({r: read_answer(wanted, r, language="fr-CA", now=now).value for r in sys.argv[1:]}))
"""


def test_each_type_of_field_has_one_reader():
    assert READERS.keys() == set(FIELD_TYPES)


def test_a_type_with_only_a_reader_is_read_beside_other_fields(monkeypatch):
    monkeypatch.setitem(
        READERS, "colour", lambda _, said, now: Parsed("red" * ("red" in said.words), 0.9, "")
    )
    slots = [Slot("a", Wanted("shade", "colour"), is_open=True), Slot("b", Wanted("time", "time"))]
    found = read_turn(slots, "Red, at 4 pm", language="en", now=datetime.now(UTC))
    assert (found.answer.value, found.others["b"].value) == ("red", "16:00")


def test_a_language_with_only_a_yes_and_a_no_gets_them_read():
    expected = {"Oui.": True, "Bien sûr !": True, "Non, merci": False, "ok": True}
    expected["Il pleut"] = None
    printed = subprocess.check_output([sys.executable, "-c", WITH_FRENCH, *expected])
    assert json.loads(printed) == expected
