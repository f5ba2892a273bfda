"""Replies to "Am I speaking with John Carter?" that say who is speaking."""

import re
from contextlib import suppress
from functools import cache, lru_cache

from anyascii import anyascii
from nicknames import NickNamer

from flows.languages.dates import MONTHS, WEEKDAYS
from flows.spec.sounds_like import sounds_like
from integrations.local import entailment
from integrations.local.hub import ModelUnavailable

from ..clauses import last_question
from .lexicon import FORM, NO_CONTENT, WORDS, YES_NO, pattern
from .mentions import INFERRED, MUDDLED
from .speech import Speech, quoted
from .types import Parsed
from .verdicts import find_verdicts, says_more
from .words import Token

_LONGEST = 300
_NAME_WORDS = 4
_SHORT_FORM = 3
_PLAINLY = 5  # In log-odds, that a first name is a man's rather than a woman's, or the other way.
_TITLE = f"(?:{FORM.title} (?:, )?)?"
_INTRODUCES = pattern(f"(?:(?P<surely>{YES_NO.names_self})|{YES_NO.introduces}) (?P<title>{_TITLE})[^ ]+")
_SIGNS_OFF = pattern(rf"(?P<title>{_TITLE})(?P<name>[^ ,]+(?: [^ ,]+)??) {YES_NO.after_own_name}")


def read_who(said: Speech, asked: Speech) -> Parsed | None:
    """None unless the agent asked for someone, and the reply shows who this is or isn't."""
    if (wanted := asked_for(asked.raw)) is None or len(said.raw) > _LONGEST:
        return None
    if YES_NO.fetches.search(said.words):
        return Parsed(None, INFERRED, "The caller went to fetch them.")
    is_them = _is_them(said, wanted, guess=True)
    outright = {verdict.value for verdict in find_verdicts(said) if verdict.outright}
    if is_them is None and _speaks_of_them(said, wanted):
        if True in outright and not YES_NO.absent.search(said.words):
            return Parsed(None, MUDDLED, "The caller said yes, but spoke of them as someone else.")
        is_them = False
    if is_them is None:
        # "Okay, what's this about?" only goes along with the call.
        if not outright and YES_NO.acknowledges.opens(said.words) and "?" in said.words:
            return Parsed(None, INFERRED, "The caller asked a question instead of answering.")
        return None
    if is_them and False in outright:
        return None
    if is_them and _may_be_their_spouse(said, wanted):
        return Parsed(None, MUDDLED, "The caller gave the surname, with a title that doesn't seem to fit.")
    who = "is the person asked for" if is_them else "is someone else"
    return Parsed(is_them, INFERRED, f"The caller {who}: {quoted(said.raw)}")


def is_someone_else(question: str, reply: str) -> bool:
    """The same by wording alone, which loads no model."""
    if (wanted := asked_for(question)) is None:
        return False
    said = Speech(reply[:_LONGEST])
    is_them = _is_them(said, wanted, guess=False)
    return _speaks_of_them(said, wanted) if is_them is None else not is_them


@lru_cache(maxsize=256)
def asked_for(question: str) -> tuple[str, ...] | None:
    """The words of the name, a title first. Empty for "the account holder", and None for another question."""
    asked = Speech(last_question(question))
    surely = YES_NO.asks_who.search(asked.words)
    lead = surely or YES_NO.may_ask_who.search(asked.words)
    # "Is this Maria's mother?" asks for the very person who would otherwise be someone else.
    if not lead or YES_NO.relation.search(asked.words):
        return None
    before, after = _tokens(asked, 0, lead.start()), _tokens(asked, lead.end())
    words = [t for t in after if t.text not in NO_CONTENT and t.text not in YES_NO.after_own_name]
    if surely and YES_NO.follows_name.opens(lead[0]):
        words = [t for t in before[-_NAME_WORDS:] if _could_be_name(t.text)]
    names = [t for t in words if _is_capital(asked, t) and t.text not in {*MONTHS, *WEEKDAYS}]
    has_article = bool(after) and (after[0].text in WORDS.the or after[0].text in WORDS.a)
    if surely:
        return tuple(t.text for t in (names or ([] if has_article else words))[:_NAME_WORDS])
    is_a_name = names and names == words and after[0] == names[0]
    return tuple(t.text for t in names[:_NAME_WORDS]) if is_a_name else None


def _is_them(said: Speech, wanted: tuple[str, ...], guess: bool) -> bool | None:
    if YES_NO.stands_in.search(said.words):
        return False
    given, title = _own_name(said, guess)
    names = [word for word in wanted if word not in FORM.title]
    if given and names:
        if any(_alike(given[0], name) for name in names):
            return True
        # "Mr Carter" may be "John", and "Maria" may be "Mrs Lopez".
        if len(names) < len(wanted) and len(names) == 1:
            if len(given) > 1 or title:
                return _alike(given[-1], names[0])
        elif not title or len(names) > 1:
            return False
    return True if YES_NO.is_them.search(said.words) else None


def _own_name(said: Speech, guess: bool) -> tuple[list[str], str]:
    """The name that the caller gives as their own, and any title before it."""
    for found in _INTRODUCES.finditer(said.words):
        if words := _name_at(said, found.end("title")):
            is_name = found["surely"] or _is_capital(said, words[0])
            if is_name or (guess and said.raw[1:].islower() and _gives_a_name(said)):
                return [token.text for token in words], found["title"].strip(" ,")
    if last := _SIGNS_OFF.search(said.words):
        return list(filter(_could_be_name, last["name"].split())), last["title"].strip(" ,")
    return [], ""


def _name_at(said: Speech, place: int) -> list[Token]:
    words: list[Token] = []
    for token in _tokens(said, place)[:_NAME_WORDS]:
        if not _could_be_name(token.text) or (
            words and _is_capital(said, token) < _is_capital(said, words[0])
        ):
            break
        words.append(token)
    return words


def _could_be_name(word: str) -> bool:
    is_known = word in NO_CONTENT or word in WORDS.yes or word in WORDS.no or word in YES_NO.no_name
    return says_more(word) and not is_known and word not in WEEKDAYS and not word[0].isdigit()


def _may_be_their_spouse(said: Speech, wanted: tuple[str, ...]) -> bool:
    """As Mrs Hale may be, when the agent asked for Robert Hale or for Mr Hale."""
    given, title = _own_name(said, guess=False)
    own = _is_a_mans(title)
    if own is None or not wanted:
        return False
    if (asked := _is_a_mans(wanted[0])) is not None:
        return own != asked
    if wanted[0] in FORM.title or (given and _alike(given[0], wanted[0])):
        return False
    with suppress(ModelUnavailable):
        name = anyascii(wanted[0]).title()
        man, woman = entailment.entail([(name, f"This is a {who}'s name.") for who in ("man", "woman")])
        return bool((woman - man if own else man - woman) > _PLAINLY)
    return True


def _is_a_mans(title: str) -> bool | None:
    return True if title in YES_NO.mans_title else False if title in YES_NO.womans_title else None


def _gives_a_name(said: Speech) -> bool:
    """With no capitals, only a model tells "this is mike" from "this is ridiculous"."""
    with suppress(ModelUnavailable):
        return bool(
            entailment.entail([(f'The caller says: "{said.raw}"', "The caller gives their name.")])[0] > 0
        )
    return False


def _speaks_of_them(said: Speech, wanted: tuple[str, ...]) -> bool:
    """As in "she's not home" and "John passed away", but not "my son said he'd ring"."""
    names = "|".join(map(re.escape, wanted)) or "(?!)"
    found = pattern(f"{YES_NO.third_person}|(?:{names})(?:s| {YES_NO.after_subject})(?= [^,?])").search(
        said.words
    )
    return bool(found and not WORDS.my.search(said.words[: found.start()]))


def _alike(word: str, name: str) -> bool:
    short, long = sorted((word, name), key=len)
    is_short_form = len(short) >= _SHORT_FORM and long.startswith(short)
    is_nickname = word in _nicknames().nicknames_of(name) or name in _nicknames().nicknames_of(word)
    return is_short_form or is_nickname or sounds_like(word, name)


@cache
def _nicknames() -> NickNamer:
    return NickNamer()


def _tokens(said: Speech, start: int, end: int | None = None) -> list[Token]:
    """The tokens of a stretch of `said.words`."""
    return said.plain[len(said.words[:start].split()) : len(said.words[:end].split())]


def _is_capital(said: Speech, token: Token) -> bool:
    return said.raw[token.start].isupper() and not said.raw.isupper()
