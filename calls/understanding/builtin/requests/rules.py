"""Whether a reply's wording makes each request, given what the agent had just asked."""

from dataclasses import dataclass

from ..answers.concessions import ends_in_consent
from ..answers.lexicon import DATE, WORDS
from ..answers.speech import Speech
from ..answers.who_answered import asked_for, is_someone_else
from .plain_text import plain, words_of
from .signs import is_only_filler, sayings, says_alone, shows, sign, without_look_alikes

# With only its question mark to go on, a reply this short is an answer with a rising tone.
LONGEST_RISING_ANSWER = 3


@dataclass(frozen=True)
class Exchange:
    """A reply and the agent's question before it, each as it came and as `plain()` text."""

    reply: str
    text: str
    question: str
    line: str

    def with_reply(self, reply: str) -> "Exchange":
        return Exchange(reply, plain(reply), self.question, self.line)

    @classmethod
    def of(cls, reply: str, question: str) -> "Exchange":
        return cls(reply, plain(reply), question, plain(question))


def is_worded(kind: str, turn: Exchange) -> bool:
    """The reply has one of the known ways to make this request."""
    if says_alone(kind, turn.text):
        return True
    found = sayings(kind, turn.text)
    if kind == "wait" and found:
        return _is_still_waiting(found[-1].string[found[-1].end() :])
    if kind == "question" and not found:
        return _is_marked_question(turn)
    return bool(found)


def is_an_answer(kind: str, turn: Exchange) -> bool:
    """What looks like this request answers the agent's line instead."""
    match kind:
        case "person":
            return shows("asks_job", turn.line) and not sayings(kind, turn.text)
        case "wrong_number":
            return shows("asks_number", turn.line) and shows("about_number", turn.text)
        case "not_now":
            ways = (_puts_off_something_else, _moves_a_booking, _stays_after_all, _is_not_there)
            return any(way(turn) for way in ways)
        case "repeat":
            return _answers_after_all(turn.text)
        case "question":
            return _is_answer_put_as_question(turn)
    return False


def _puts_off_something_else(turn: Exchange) -> bool:
    """The "later" is about the visit or the offer that the agent asked about, and not about this call."""
    if shows("asks_when", turn.line):
        is_about_call = shows("about_calling", turn.text) or shows("cannot_talk", turn.text)
        says_when = shows("answer", turn.text) or says_alone("not_now", turn.text)
        return says_when and (shows("about_calling", turn.line) or not is_about_call)
    if shows("about_calling", turn.line) or shows("about_calling", turn.text):
        return False
    is_declining = shows("offers", turn.line) or turn.text.split(",")[1].strip() in WORDS.bare_no
    return is_declining and any(
        says_alone("not_now", clause) for clause in sign("refusal").sub(",", turn.text).split(",")
    )


def _moves_a_booking(turn: Exchange) -> bool:
    """ "Could we do another day?" is about the day that the agent spoke of, unless it speaks of this call."""
    if not shows("booking", turn.line) or shows("asks_for_time", turn.line) or asked_for(turn.question):
        return False
    if shows("about_calling", turn.text) or shows("cannot_talk", turn.text):
        return False
    if sayings("not_now", turn.text) and not shows("booking", turn.text):
        return False
    # In "I'm heading out, can we do it later?", the caller's own affairs make it about the call.
    rest, proposals = sign("proposal").subn(",", turn.text)
    return _asks_for_another_day(turn) or (proposals > 0 and not shows("own_matter", rest))


def _asks_for_another_day(turn: Exchange) -> bool:
    return bool(DATE.other.search(Speech(turn.reply).words))


def _is_not_there(turn: Exchange) -> bool:
    """ "She's not home" answers "Is this Maria?", where "she's out, try at six" asks for another call."""
    asks_for_call = shows("about_calling", turn.text) or shows("answer", turn.text)
    return not asks_for_call and is_someone_else(turn.question, turn.reply)


def _stays_after_all(turn: Exchange) -> bool:
    """ "It's a bad time, but go on" stays on the line; "ring me later, but yes" doesn't."""
    return ends_in_consent(turn.reply) and not shows("about_calling", turn.text)


def _is_still_waiting(after: str) -> bool:
    """ "Hold on, I'll get my card" is; "wait, no, three" and "hold on, how much?" are not."""
    if is_only_filler(after):
        return True
    if shows("answer", after) or shows("verdict", after):
        return False
    return shows("errand", after) and not sayings("question", "," + after)


def _answers_after_all(text: str) -> bool:
    found = sayings("repeat", text)
    after = found[-1].string[found[-1].end() :] if found else ""
    return bool(WORDS.but.search(after)) and shows("verdict", after)


def _is_marked_question(turn: Exchange) -> bool:
    if "?" not in turn.reply or without_look_alikes("question", turn.text) != turn.text:
        return False
    if shows("answer", turn.text) or shows("verdict", turn.text) or shows("asks_which", turn.line):
        return False
    if turn.reply.lstrip().startswith("¿"):
        return len(words_of(turn.text)) > 1
    last_clause = turn.text.strip(", ").rpartition(",")[2]
    return len(words_of(sign("filler").sub(",", last_clause))) > LONGEST_RISING_ANSWER


def _is_answer_put_as_question(turn: Exchange) -> bool:
    if shows("invites", turn.line):
        return not shows("about_agent", turn.text)
    if shows("instruction", turn.text) or (shows("booking", turn.line) and _asks_for_another_day(turn)):
        return True
    return shows("answer", turn.text) and (shows("proposal", turn.text) or shows("asks_when", turn.line))
