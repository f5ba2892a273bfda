"""Finds the values in a line, by their declared type or by their shape, and words each one."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise

import phonenumbers

from flows.languages import base_language, by_language, in_first, mixed
from flows.languages.parts.pronunciation import Pronunciation
from flows.languages.text import fold
from flows.spec.identifiers import region_of
from flows.spec.masks import MASK
from flows.spec.text import Piece
from integrations.speech.saying.amounts import amounts_in, read_amount
from integrations.speech.saying.markdown import marks_in
from integrations.speech.saying.moments import moments_in, typed_moment
from integrations.speech.saying.spans import DASH, Span

DIGITS = re.compile(
    r"""(?<![\w.,])(?:
        \+\d[\d ().-]{6,18}\d
        | (?:1[ .-])?(?:\(\d{3}\)[ ]?|\d{3}[ .-])\d{3}[ .-]\d{4}
        | 0\d{2,4}(?:[ -]\d{3,8}){1,2} | [6-9]\d{4}(?<!000)[ -]\d{5} | \d{3}-0\d{3}
        | (?!19|20)\d{4}(?:[ ]\d{4}){2,3}
        | \d{7,} | \d{6}(?<!00) | 0\d{2,} | 911  # A writer gives a large quantity its commas.
    )(?!\w|[.,]\d)""",
    re.VERBOSE,
)
SHORT = re.compile(r"(?<![\w.,])\d{3,6}(?!\w|[.,]\d)")
SERVICE_NUMBER = re.compile(r"\d11|999|988|112|10[1-8]")
CODE_IS = re.compile(rf"(?:{mixed(lambda language: language.turns).asks_for_a_code})(?: \S{{1,3}})?[ :#*]+$")
_HOST = r"(?:[^\W_][\w-]{0,62}\.){1,5}[a-zA-Z]{2,24}"
ADDRESS = re.compile(
    rf"(?<![\w.+-])(?:(?P<user>[^\W_][\w.+'-]{{0,63}})@|https?://(?:www\.)?|www\.)(?P<host>{_HOST})"
    r"(?(user)|(?P<path>(?:/[\w./-]*\w)?)/?(?:[?#]\S*[\w=])?>?)"
)


def values_in(pieces: Sequence[Piece], language: str, today: date) -> list[Span]:
    """Where each value or mark is in the line, in order."""
    text, base = "".join(piece.text for piece in pieces), base_language(language)
    words = by_language(lambda each: each.pronunciation).get(base, Pronunciation)(language, base)
    found: list[Span] = []
    # The first to claim a stretch has it. A currency beside a typed amount belongs to it, so money is early.
    for span in (
        *marks_in(text),
        *amounts_in(pieces, text, words),
        *_typed(pieces, words, today),
        *_addresses(text, words),
        *moments_in(text, words, today),
        *_numbers(text, words),
    ):
        if span.start < span.end and all(
            span.end <= other.start or other.end <= span.start for other in found
        ):
            before, said, after = words.fitted(text[: span.start], span.said, text[span.end :])
            found.append(Span(span.start - before, span.end + after, said, span.kind))
    ranges = [
        Span(first.end, last.start, f" {words.to} ")
        for first, last in pairwise(sorted(found))
        if words.to
        and first.kind
        and first.kind == last.kind
        and re.fullmatch(DASH, text[first.end : last.start])
    ]
    return sorted(found + ranges)


def _typed(pieces: Sequence[Piece], words: Pronunciation, today: date) -> Iterator[Span]:
    end = 0
    for piece in pieces:
        start, end, value = end, end + len(piece.text), piece.text.strip()
        if piece.type == "digits":
            yield Span(start, end, _digits(value, words))
        elif piece.type in ("phone", "code", "email", "spelled") and MASK not in value:
            yield Span(start, end, _in_characters(piece.type, value, words))
        elif piece.type in ("date", "time") and (said := typed_moment(piece.type, value, words, today)):
            yield Span(start, end, said, piece.type)
        elif piece.type in ("number", "money") and (amount := read_amount(value, words)) is not None:
            yield Span(start, end, words.number(amount))


def _numbers(text: str, words: Pronunciation) -> Iterator[Span]:
    """Those that are no quantity: phone numbers and codes."""
    for found in DIGITS.finditer(text):
        yield Span(*found.span(), _digits(found[0], words))
    for found in SHORT.finditer(text):
        before = text[max(0, found.start() - 40) : found.start()].casefold()
        is_dialled = words.dialling and re.search(words.dialling, f"{before}#{text[found.end() :][:20]}")
        is_code = CODE_IS.search(before) and not re.match(r"\d00 \w", text[found.start() :])
        if is_code or (is_dialled and SERVICE_NUMBER.fullmatch(found[0])):
            yield Span(*found.span(), _digits(found[0], words))


def _addresses(text: str, words: Pronunciation) -> Iterator[Span]:
    """An e-mail or web address in untyped text is said in words. One that is typed is spelled."""

    def said(part: str) -> str:
        runs = re.findall(r"\d+|[^\W\d_]+|\S", part)
        return " ".join(words.digits(run) if run.isdecimal() else _called(run, words) for run in runs)

    for found in ADDRESS.finditer(text):
        *labels, last = found["host"].split(".")
        last = " ".join(last.upper()) if len(last) == 2 and last.lower() != "co" else last
        user = f"{found['user']}@" if found["user"] else ""
        parts = (said(f"{user}{'.'.join(labels)}."), last, said(found["path"] or ""))
        yield Span(*found.span(), " ".join(parts).strip())


def _in_characters(kind: str, value: str, words: Pronunciation) -> str:
    """So that a caller can tell whether each one is right."""
    if kind == "phone":
        if region_of(value):  # It is said in its own country's groups.
            value = phonenumbers.format_number(
                phonenumbers.parse(value), phonenumbers.PhoneNumberFormat.INTERNATIONAL
            )
        return _digits(value, words)
    if kind == "spelled":
        # A script of syllables is written as it sounds.
        spelled = (_spelled(word, words) for word in value.split() if fold(word).isascii())
        return "; ".join([value, *spelled])
    if kind == "email":
        user, _, domain = value.rpartition("@")
        labels = re.sub(r"[.-]", lambda sign: f" {_called(sign[0], words)} ", domain)
        return f"{_spelled(user, words)}, {_called('@', words)} {labels}"
    return _spelled(value, words)


def _spelled(text: str, words: Pronunciation) -> str:
    parts = re.findall(r"\d+|\S", text.upper())
    return ", ".join(_digits(part, words) if part.isdecimal() else _called(part, words) for part in parts)


def _called(character: str, words: Pronunciation) -> str:
    """A voice knows the letters of its own script, and no voice is sure to say a sign."""
    own = in_first(lambda language: language.letters, words.base).names.get(character, "")
    name = own.partition(" ")[0].replace("_", " ")
    return character if not name or (character.isalpha() and fold(name).isascii()) else name


def _digits(text: str, words: Pronunciation) -> str:
    """One by one, with a breath between groups: the writer's own, else threes and a last four."""
    groups = []
    for run in (runs := re.findall(r"\+|\d+|[^\W\d_]", text)):
        if run.isdecimal() and len(run) == 5 and len(runs) > 1:
            groups.append(words.digits(run))
        elif run.isdecimal():
            groups += [words.digits(group) for group in re.findall(r"\d{1,4}$|\d{3}", run)]
        else:
            groups.append(words.plus if run == "+" else run.upper())
    return ", ".join(groups).replace(f"{words.plus},", words.plus)
