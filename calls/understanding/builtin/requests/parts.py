"""Which of a reply's clauses make its request, and what the others say."""

from dataclasses import dataclass

from ..answers.lexicon import NO_CONTENT, WORDS
from ..answers.verdicts import says_more
from ..answers.words import tokenise
from ..clauses import clauses, ends_sentence, joined
from .plain_text import MAX_CHARACTERS, plain
from .rules import Exchange, is_worded
from .signs import hints_at, idea, is_only_filler, sayings, shows, sign, without_requests

#: A reply with this many words of its own beside a request is more than that request.
SAYS_MORE = 2


@dataclass(frozen=True)
class Parts:
    """The clauses `before` the request's last one and `after` it, less those of the `request` itself."""

    before: tuple[str, ...]
    request: tuple[str, ...]
    after: tuple[str, ...]

    @property
    def rest(self) -> str:
        return joined(self.before + self.after)


def divide(kind: str, turn: Exchange) -> Parts:
    said = clauses(turn.reply[:MAX_CHARACTERS])
    makes = _questions(said, turn) if kind == "question" else _requests(kind, said, turn)
    if not any(makes):
        return Parts((), tuple(said), ())
    end = len(makes) - makes[::-1].index(True)
    before = (clause for clause, is_its in zip(said[:end], makes, strict=False) if not is_its)
    request = (clause for clause, is_its in zip(said, makes, strict=True) if is_its)
    return Parts(tuple(before), tuple(request), tuple(said[end:]))


def _questions(said: list[str], turn: Exchange) -> list[bool]:
    """A question runs to the end of its sentence."""
    makes, is_open = [], False
    for clause in said:
        is_open = is_open or is_worded("question", turn.with_reply(clause))
        makes.append(is_open)
        is_open = is_open and not ends_sentence(clause)
    return makes


def _requests(kind: str, said: list[str], turn: Exchange) -> list[bool]:
    makes: list[bool] = []
    asks_for_call = False
    for clause in said:
        text = plain(clause)
        is_related = hints_at(kind, text) and not _asks_for_something(clause, kind)
        # "Call me back, tomorrow at five."
        says_when = kind == "not_now" and (
            shows("parting", text) or (asks_for_call and shows("answer", text))
        )
        asks_for_call = asks_for_call or shows("parting", text)
        makes.append(
            is_worded(kind, turn.with_reply(clause))
            or is_related
            # "Stop calling, okay?" agrees to nothing.
            or (any(makes) and "?" in clause and len(clause.split()) == 1)
            or says_when
            or (kind in ("opt_out", "not_now") and _is_about_calls(text))
        )
    return makes


def _is_about_calls(text: str) -> bool:
    is_fed_up = idea("pester").search(text) or idea("stop").search(text)
    return bool(shows("about_calling", text) or is_fed_up) and not shows("wish", text)


def is_worded_question(clause: str) -> bool:
    is_long_enough = "?" in clause or len(clause.split()) > SAYS_MORE
    return is_long_enough and is_worded("question", Exchange.of(clause, ""))


def is_an_aside(question: str) -> bool:
    """Whether a question asks to know something, where "can you do Friday?" proposes something."""
    text = plain(question)
    return not (shows("proposal", text) or shows("instruction", text))


def asks_for_more(some: tuple[str, ...], beside: str = "") -> bool:
    """Whether these clauses ask for something, other than who is calling or whether they were understood."""
    asking = (plain(clause) for clause in some if _asks_for_something(clause, beside))
    return any(not (shows("about_agent", text) or shows("rhetorical", text)) for text in asking)


def _asks_for_something(clause: str, beside: str) -> bool:
    """Beside an opt-out, a fault asks for help. Beside "call me later", it may be the reason."""
    is_a_fault = beside == "opt_out" and shows("trouble", plain(clause))
    return is_a_fault or shows("wish", plain(clause)) or is_worded_question(clause)


def own_words(text: str) -> int:
    """How many words of a `plain()` text say something, beyond any request, a yes or no, and a time."""
    text = without_requests(text)
    for name in ("filler", "verdict", "answer", "cannot_talk", "rhetorical"):
        text = sign(name).sub(",", text)
    return sum(token.text not in NO_CONTENT for token in tokenise(text))


def is_only_a_request(kind: str, turn: Exchange) -> bool:
    """Whether the words, said to an open question, make this request and give no answer."""
    if is_relayed(kind, turn):
        return False
    if kind not in ("wait", "repeat"):
        return own_words(turn.text) < SAYS_MORE
    # These two come with their reasons: "Sorry, what? The kids are screaming."
    return any(
        own_words(plain(clause)) < SAYS_MORE or (kind == "wait" and _opens_with(kind, plain(clause)))
        for clause in divide(kind, turn).request
    )


def is_relayed(kind: str, turn: Exchange) -> bool:
    """Whether each saying is meant for someone else: "Ask the doctor to call me back"."""
    found = sayings(kind, turn.text)
    return bool(found) and all(shows("relayed", each.string[: each.start()]) for each in found)


def is_in_a_story(kind: str, turn: Exchange) -> bool:
    """Whether each saying comes late in a clause that tells of something: "I couldn't get them to stop"."""
    leads = [each.string[: each.start()].rpartition(",")[2] for each in sayings(kind, turn.text)]
    return is_relayed(kind, turn) or (bool(leads) and all(own_words(lead) >= SAYS_MORE for lead in leads))


def is_bare(reply: str) -> bool:
    """Whether a reply is no more than a yes, a no, a number or a time."""
    words = {token.text for token in tokenise(sign("answer").sub(",", plain(reply)))}
    return all(word in WORDS.yes or word in WORDS.no for word in words if says_more(word))


def _opens_with(kind: str, text: str) -> bool:
    return any(is_only_filler(found.string[: found.start()]) for found in sayings(kind, text))


def is_only_an_excuse(turn: Exchange) -> bool:
    """ "I'm driving" implies a wish to stop talking, where "call me later" states one."""
    return not shows("parting", plain(joined(divide("not_now", turn).request)))


def gives_way(turn: Exchange) -> bool:
    """Whether words that would be a `not_now` carry on the business after all."""
    parts = divide("not_now", turn)
    if asks_for_more(parts.after):
        return True
    is_about_this_call = shows("about_calling", turn.text) or shows("asks_for_time", turn.text + turn.line)
    if is_about_this_call or not is_only_an_excuse(turn):
        return False
    if shows("invites", turn.line):
        return own_words(turn.text) >= SAYS_MORE
    # "No, I'm at work" gives the reason for an answer.
    is_a_reason = bool(parts.before) and shows("refusal", plain(parts.before[0]))
    return is_a_reason and not shows("cannot_talk", turn.text)
