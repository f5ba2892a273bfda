"""Read the labelled replies in `cases/`, and put them to `spot`."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from calls.understanding.builtin.requests import spot

FOLDER = Path(__file__).parent / "cases"
EVERY_REQUEST = ("opt_out", "language", "person", "not_now", "question", "repeat", "wait")
LANGUAGES = ("en", "hi", "es")
USUAL_QUESTION = "Do you still want your order?"
NOW = datetime(2026, 3, 11, 14, 20, tzinfo=ZoneInfo("Asia/Kolkata"))  # A Wednesday.


@dataclass(frozen=True)
class Case:
    reply: str
    label: str
    language: str = "en"
    question: str = USUAL_QUESTION


def read(path):
    cases = []
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            (label, language), question = line.strip("[]").split(), USUAL_QUESTION
        elif line.startswith(">"):
            question = line[1:].strip()
        elif line:
            cases.append(Case(line, label, language, question))
    return cases


def seen():
    return [case for path in sorted(FOLDER.glob("*.txt")) if path.stem != "held_out" for case in read(path)]


def hear(reply, question=USUAL_QUESTION, language="en", allowed=EVERY_REQUEST, languages=LANGUAGES, now=NOW):
    return spot(reply, question=question, allowed=allowed, language=language, languages=languages, now=now)


def label_of(spotted):
    if spotted.request == "language":
        return f"language:{spotted.language}"
    return "wrong_number" if spotted.wrong_number else spotted.request or "none"
