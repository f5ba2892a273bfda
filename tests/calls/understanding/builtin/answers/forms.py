"""The labelled turns in `cases/`, and what the built-in reader makes of each."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from calls.understanding import local_values
from flows.engine.effects import OtherQuestion, Understand
from flows.spec.fields import Field

CASES = Path(__file__).parent / "cases"
NOW = datetime(2027, 1, 5, 15, tzinfo=UTC)


@dataclass(frozen=True)
class Turn:
    form: str
    language: str
    fields: dict
    open: str
    stored: dict
    words: str
    expected: dict
    is_missed: bool

    def effect(self):
        others = [
            OtherQuestion(step=name, field=field, question=question, value=self.stored.get(name))
            for name, (field, question) in self.fields.items()
            if name != self.open
        ]
        field, question = self.fields.get(self.open, (None, "How can I help?"))
        reads = {name: self.fields[name] for name in self.stored} if self.open == "?" else {}
        if reads:
            question = f"{', '.join(map(str, self.stored.values()))}. Is that right?"
        return Understand(
            text=self.words,
            question=question,
            language=self.language,
            languages=(self.language,),
            now=NOW,
            region="US",
            answer=field,
            reads=reads,
            others=tuple(others),
        )

    def read(self):
        answer, others = local_values.read(self.effect(), self.language)
        found = others | ({self.open: answer} if self.open in self.fields else {})
        return {name: answer.value for name, answer in found.items() if answer.value is not None}


def _values(text, fields):
    pairs = (pair.strip().split("=") for pair in text.split(";") if pair.strip())
    read = {"number": float, "money": float, "yes_no": "True".__eq__}
    return {name: read.get(fields[name][0].type, str)(value) for name, value in pairs}


def turns(name):
    found = []
    for line in (CASES / name).read_text(encoding="utf-8").splitlines():
        if line.startswith("@"):
            (form, language), fields = line.split()[1:], {}
        elif line.startswith("= "):
            key, kind, question, meaning, *choices = (part.strip() for part in line[2:].split("|"))
            listed = {"choices": choices[0].split(", ")} if choices else {}
            fields[key] = Field(name=key, type=kind, meaning=meaning, **listed), question
        elif line and not line.startswith("#"):
            asked, stored, words, expected = (part.strip() for part in line.lstrip("~").split("|"))
            stored, expected = _values(stored, fields), _values(expected, fields)
            found.append(Turn(form, language, fields, asked, stored, words, expected, line[0] == "~"))
    return found
