"""The yes-or-no question of a check: the path's own line, or one made from its condition, label or value."""

import re

from flows.engine import speech
from flows.engine.run import Run
from flows.engine.withheld_values import ForModels
from flows.languages import in_first
from flows.languages.parts.checks import CheckWords
from flows.languages.text import straight
from flows.spec.fields import Field
from flows.spec.masks import MASK
from flows.spec.paths import AiPath, Path
from flows.spec.text import Piece, as_piece, fill, said

LONGEST = 24  # words of a condition that can be taken in by ear
# What follows the first sentence, and what is in brackets, is for the model.
_REST = re.compile(
    r"(?<!\b[A-Z][a-z])(?<!\bMrs)(?<!\b\w)[.!?।]+(\s.*)?$|(?:[:;]\s|\n|,? e\.g\.).*|\s*\(.*?\)", re.DOTALL
)


def own_line(run: Run, path: Path | None) -> tuple[Piece, ...]:
    line = speech.worded(run.toward(path.to) if path else run, getattr(path, "check", ""))
    return line if any(piece.text.strip() for piece in line) else ()


def about_path(run: Run, path: AiPath) -> tuple[Piece, ...]:
    # As a model would see it, since a condition may name what the caller has yet to prove.
    condition = fill(path.condition.strip() or path.tool_description, ForModels(run.toward(path.to)).scope)
    label = path.label.strip() or run.flow.by_id[path.to].title.strip() or path.to.replace("_", " ")
    return (Piece(from_condition(condition, label, _words(run))),)


def from_condition(condition: str, label: str, words: CheckWords) -> str:
    text = " ".join(_REST.sub("", straight(condition).strip()).split()).rstrip(".")
    if MASK in text or not 0 < len(text.split()) <= LONGEST:
        text = words.topic.format(topic=_in_a_sentence(label))
    elif re.search(words.about_the_caller, text, re.IGNORECASE):
        text = _in_a_sentence(text)
        for pattern, replacement in words.rewrites:
            text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    else:
        # A few words name a topic. More are a sentence that can't be turned round, or a foreign one.
        text = words.topic.format(topic=_in_a_sentence(text if len(text.split()) <= 3 else label))
    return words.question.format(it=text.strip())


def about_value(run: Run, field: Field, value: object) -> tuple[Piece, ...]:
    words, private = _words(run), field.name in run.state.private
    value = run.state.private.get(field.name, value)
    if isinstance(value, bool):
        return (Piece(words.question.format(it=words.yes if value else words.no), private=private),)
    before, _, after = words.question.format(it=words.value).partition("{value}")
    if field.source:
        return Piece(before), said(field.name, run.scope("line")), Piece(after)
    piece = as_piece(value, "spelled" if field.type == "name" else field.type, run.state.language)
    return Piece(before), piece._replace(private=private), Piece(after)


def _words(run: Run) -> CheckWords:
    return in_first(lambda language: language.checks, run.state.language, *run.flow.languages)


def _in_a_sentence(text: str) -> str:
    """ "Lost card" loses its capital, and "PIN" doesn't."""
    return text[:1].lower() + text[1:] if text[1:2].islower() or text[1:2] == " " else text
