"""A flow that names its speech models, and a line as it is said."""

from datetime import date

from flows.spec.flow import Flow
from flows.spec.text import Piece
from integrations.speech.saying import sentences


def flow(languages=("en",), **models):
    steps = [{"id": "a", "kind": "line"}]
    return Flow.model_validate(
        {"format": 1, "name": "A", "languages": languages, "models": models, "steps": steps}
    )


TODAY = date(2026, 12, 25)


def said(language, *pieces):
    typed = [Piece(*piece) if isinstance(piece, tuple) else Piece(piece) for piece in pieces]
    return " ".join(sentence.said for sentence in sentences(typed, language, TODAY))
