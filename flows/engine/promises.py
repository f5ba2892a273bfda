"""Saying back when the caller will be rung again, and promising nothing that wouldn't be kept."""

import re
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from flows.engine.moments import WORDS, day_and_time
from flows.engine.run import Run
from flows.languages import base_language
from flows.spec.names import names_in
from flows.spec.phrases import built_in
from flows.spec.text import LEADS_A_TIME, Piece, pieces
from flows.spec.values import Scope
from flows.spec.zones import named_zone

NAME = "callback_at"


class Callback(NamedTuple):
    at: datetime | None  # None: nobody would ring
    is_moved: bool = False


def kept(run: Run, asked_for: object) -> Callback:
    try:
        asked = datetime.fromisoformat(str(asked_for))
        asked = asked.replace(tzinfo=asked.tzinfo or _their_zone(run))
        at = run.state.callbacks.kept_at(asked, run.local_time(run.now))
    except (ValueError, OverflowError):
        return Callback(None)
    return Callback(at, at is not None and at.timestamp() != asked.timestamp())


def farewell(run: Run, asked_for: str | None) -> tuple[Piece, ...]:
    """The last words to a caller who can't talk now."""
    flow, language, terms = run.flow, run.state.language, run.state.callbacks
    phrase, callback = flow.phrase("not_now", language), kept(run, asked_for)
    stock, names_it = built_in("not_now", language, flow.languages[0]), NAME in names_in(phrase)
    if callback.at is None:
        return pieces(stock if names_it else phrase, run.scope("line"))
    if phrase != stock and (names_it or not callback.is_moved):
        return in_words(run, pieces(phrase, run.scope("line")))
    spoken = base if (base := base_language(language)) in WORDS else "en"
    words = WORDS[spoken]
    # Outside a campaign, ringing back is up to whoever reads the call.
    sentence = words.moved if callback.is_moved else words.kept if terms.zones or terms.hours else words.noted
    before, _, after = sentence.partition("{when}")
    last = pieces(flow.phrase("goodbye" if phrase == stock else "not_now", language), run.scope("line"))
    return Piece(before), *_when(run, callback.at, spoken), Piece(f"{after} "), *last


def in_words(run: Run, line: tuple[Piece, ...]) -> tuple[Piece, ...]:
    """A line with `{callback_at}` as people say it, and as the time at which they will really be rung."""
    stamp = run.state.values.get(NAME)
    if not isinstance(stamp, str) or "T" not in stamp or all(piece.text != stamp for piece in line):
        return line
    said: list[Piece] = []
    language = base_language(run.state.language)
    at, words = kept(run, stamp).at, WORDS.get(language)
    for piece in line:
        if piece.text != stamp:
            said.append(piece)
            continue
        if said and words:
            said[-1] = said[-1]._replace(text=LEADS_A_TIME.sub("", said[-1].text))
        said += _when(run, at, language) if at else [Piece(words.unsure if words else "")]
    return tuple(piece for piece in said if piece.text)


def in_writing(run: Run, template: str, scope: Scope) -> str:
    """As a line would say it, for a message or a brief."""
    return "".join(piece.text for piece in in_words(run, pieces(template, scope))).strip()


def _their_zone(run: Run) -> ZoneInfo:
    return ZoneInfo(run.state.callbacks.zone or run.state.zone)


def _when(run: Run, at: datetime, language: str) -> list[Piece]:
    """On the caller's clock, or on the one that they have just named."""
    zone, message = _their_zone(run), run.state.message
    named = named_zone(message, zone.key)
    at = at.astimezone(named.zone if named else zone)
    said = day_and_time(at, datetime.fromtimestamp(run.now, at.tzinfo).date(), language)
    if named:
        as_typed = re.search(re.escape(named.words), message, re.IGNORECASE)
        said.append(Piece(f" ({as_typed[0] if as_typed else named.words})"))
    return said
