"""What else a turn holds beside its request, by the built-in models. It blocks, so it runs through `threads`.

The values and the path are first read from all of the words. A request's own words are no answer, so here the
rest is read again: "call me tomorrow" gives no date, and "Is it 300?" no amount.
"""

from dataclasses import replace

from calls.understanding import local
from calls.understanding.builtin.answers.lexicon import YES_NO
from calls.understanding.builtin.answers.mentions import GUESSED
from calls.understanding.builtin.answers.sorts import sort_of
from calls.understanding.builtin.answers.speech import Speech
from calls.understanding.builtin.answers.types import Wanted
from calls.understanding.builtin.clauses import clauses, joined
from calls.understanding.builtin.requests import parts
from calls.understanding.builtin.requests.plain_text import plain
from calls.understanding.builtin.requests.rules import Exchange
from calls.understanding.builtin.requests.signs import shows
from flows.engine.effects import Understand
from flows.engine.inputs import Answer, Asked, Choice, Reading

# A question is off the path only when no path clearly covers it.
ON_THE_PATH = 0.8
# The words beside a request carry on the business when they take a path with this chance.
LIKELY = 0.6


def read_beside(effect: Understand, found: Reading) -> Reading:
    """`found` has the request, and what was read from all of the words."""
    turn, asked = Exchange.of(effect.text, effect.question), found.asked
    if not asked or asked.request == "question":
        return _with_question(effect, found, turn)
    if asked.request == "language":
        return found
    kind = "wrong_number" if asked.wrong_number else asked.request
    if _is_open(effect) and not parts.is_only_a_request(kind, turn):
        if kind == "opt_out":
            return replace(
                found, asked=replace(asked, doubtful=asked.doubtful or parts.is_in_a_story(kind, turn))
            )
        return _as_the_answer(effect, found)

    divided = parts.divide(kind, turn)
    found = _with_values_of(effect, found, "" if kind in ("wait", "repeat") else divided.rest, kind)
    if kind == "opt_out":
        return _beside_opt_out(effect, found, asked, divided)
    if asked.callback_at and not isinstance(_value(found.answer), bool | None):
        # The answer's own day or time isn't the time to call back.
        asked = replace(asked, callback_at=local.callback_at(replace(effect, text=joined(divided.request))))
        found = replace(found, asked=asked)
    if kind == "not_now" and parts.is_only_an_excuse(turn) and not shows("asks_for_time", turn.line):
        return _beside_excuse(effect, found, asked, divided)
    return found


def _is_open(effect: Understand) -> bool:
    """Whether the step takes any words as its answer, as it does a message, and not a name or an address."""
    if not (field := effect.answer) or field.type_name != "text" or field.options:
        return False
    return sort_of(Wanted(field.name, "text", field.meaning, question=effect.question)) in ("", "reason")


def _as_the_answer(effect: Understand, found: Reading) -> Reading:
    """The text reader turns down what looks like a request, and this only looked like one."""
    whole = Answer(value=effect.text.strip(), confidence=GUESSED, reason="The words were the answer.")
    return replace(found, asked=None, answer=whole if _value(found.answer) is None else found.answer)


def _with_question(effect: Understand, found: Reading, turn: Exchange) -> Reading:
    """A question is the turn's request, or stands beside an answer or a path, or is the way onto a path."""
    if _is_open(effect) and shows("asks_message", turn.line) and not shows("about_agent", turn.text):
        return _as_the_answer(effect, found) if found.asked else found
    if _is_off_every_path(effect, found, turn):
        reason = "The caller wants something that no path covers."
        return replace(found, asked=Asked(request="question", confidence=GUESSED, reason=reason))
    divided, whole = parts.divide("question", turn), found.choice
    question, rest = joined(divided.request), divided.rest
    is_on_path = bool(whole and whole.path and whole.confidence >= ON_THE_PATH)
    if not rest or "question" not in effect.requests or not (found.asked or parts.is_an_aside(question)):
        return replace(found, asked=None) if is_on_path else found
    if is_on_path and whole and (_is_urgent(effect, whole) or _takes(effect, question, found) == whole.path):
        return replace(found, asked=None)
    # "Okay, how much is it?" accepts nothing.
    if Speech(rest).words in YES_NO.acknowledges:
        return found

    beside = _with_values_of(effect, found, rest, "question")
    if _value(beside.answer) is not None or beside.others:
        return replace(beside, asked=None, question=question)
    choice = whole if is_on_path else _path_of(effect, rest, found)
    return replace(found, asked=None, choice=choice, question=question) if choice else found


def _is_off_every_path(effect: Understand, found: Reading, turn: Exchange) -> bool:
    """After "How can I help?", a question is first a way onto a path. With none, it is still answered."""
    stays = effect.needs_path and effect.default is None and found.choice and not found.choice.path
    stays = stays or effect.has_no_path
    if not (stays and "question" in effect.requests and shows("invites", turn.line)) or found.others:
        return False
    # "I forgot my password" asks as much as a question does.
    tells_a_need = parts.own_words(turn.text) >= parts.SAYS_MORE and shows("own_matter", turn.text)
    return not found.asked and (tells_a_need or parts.asks_for_more(tuple(clauses(effect.text))))


def _beside_opt_out(effect: Understand, found: Reading, asked: Asked, divided: parts.Parts) -> Reading:
    # "Put me on your do-not-call list" is faintly like a dispute, and says nothing else.
    is_faint = found.model == local.MODEL and found.choice and found.choice.confidence < ON_THE_PATH
    says_more = parts.own_words(plain(effect.text)) >= parts.SAYS_MORE
    if is_faint and _is_urgent(effect, found.choice) and not says_more:
        found = replace(found, choice=Choice(reason="The caller only asked for no more calls."))
    if asked.doubtful or not parts.own_words(plain(divided.rest)):
        return found
    others = divided.before + divided.after
    choice = None if _is_urgent(effect, found.choice) else _path_of(effect, divided.rest, found)
    question = "" if choice else joined(filter(parts.is_worded_question, others))
    goes_on = asked.goes_on or bool(choice or found.others)
    found = replace(found, asked=replace(asked, goes_on=goes_on), choice=choice or found.choice)
    return replace(found, question=question) if goes_on else found


def _beside_excuse(effect: Understand, found: Reading, asked: Asked, divided: parts.Parts) -> Reading:
    """ "I'm driving. Yes." goes on, and "Yes, but I'm driving" doesn't."""
    value = _value(found.answer)
    if not (divided.after or parts.own_words(plain(divided.rest)) or not isinstance(value, bool | None)):
        return found
    choice = None if _is_urgent(effect, found.choice) else _path_of(effect, divided.rest, found)
    goes_on = bool(choice or found.others or value is not None)
    return replace(found, asked=replace(asked, goes_on=goes_on), choice=choice or found.choice)


def _with_values_of(effect: Understand, found: Reading, words: str, kind: str) -> Reading:
    if not effect.wants_values:
        return found
    again = (
        local.read_values(replace(effect, text=words, alternatives=())) if words else Reading(id=effect.id)
    )
    answer = again.answer
    # The request's own words may take a yes back: "Yes. Can I change the day?", "Yes, wrong number".
    is_taken_back = kind == "wrong_number" or (kind != "opt_out" and _value(found.answer) is not True)
    if not answer or (answer.value is True and is_taken_back):
        answer = found.answer and Answer(reason="The caller's words made a request, and gave no answer.")
    return replace(found, answer=answer, others=again.others, extracted=again.extracted)


def _path_of(effect: Understand, words: str, found: Reading) -> Choice | None:
    """The path that these words alone are likely to take, where the built-in model is the one to pick."""
    if not (words and found.choice and found.model == local.MODEL):
        return None
    choice = local.decide(replace(effect, text=words))
    return choice if choice.path and choice.confidence >= LIKELY else None


def _takes(effect: Understand, words: str, found: Reading) -> str | None:
    if found.model != local.MODEL:
        return found.choice.path if found.choice else None
    return local.decide(replace(effect, text=words)).path


def _is_urgent(effect: Understand, choice: Choice | None) -> bool:
    return any(offer.urgent and choice and offer.id == choice.path for offer in effect.offers)


def _value(answer: Answer | None) -> object:
    return answer.value if answer else None
