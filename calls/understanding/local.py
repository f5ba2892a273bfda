"""Understanding a turn with the built-in models. Each function blocks, so it runs through `threads`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from calls.understanding import local_values, threads, tool_answers
from calls.understanding.builtin import answers, deciding, requests
from calls.understanding.builtin.requests.callback import callback_time
from calls.understanding.builtin.requests.parts import SAYS_MORE, is_bare, own_words
from calls.understanding.builtin.requests.plain_text import plain
from calls.understanding.builtin.requests.rules import Exchange
from calls.understanding.builtin.requests.spotter import by_wording
from flows.engine.effects import Understand
from flows.engine.inputs import Asked, Choice, Reading
from flows.languages import base_language
from flows.spec.fields import Field
from integrations.local.hub import ModelUnavailable

MODEL = deciding.MODEL
# From this many early answers, each multiplies the odds of the path that leads to them. Set, not fitted.
PLAINLY_EARLY, EARLY_ODDS, LIKELY = 2, 5, 0.6


class BuiltInReader:
    """Ranking is work of its own, so a path that can wait is left. Requests are the spotter's."""

    reads_values = True

    async def read(self, effect: Understand) -> Reading:
        if not (effect.needs_path or effect.wants_values):
            return Reading(id=effect.id, model=MODEL)
        return await threads.run(partial(_read, effect))


def _read(effect: Understand) -> Reading:
    found = read_values(effect) if effect.wants_values else Reading(id=effect.id, model=MODEL)
    if effect.needs_path:
        return replace(found, choice=_with_early_answers(effect, decide(effect), found))
    # A global path is weighed whatever the answer turns out to be, so waiting would save nothing.
    if not any(offer.is_global for offer in effect.offers):
        return found
    # "Better make it 80" changes an amount, and disputes none.
    changes = any(other.value is not None and other.step in found.others for other in effect.others)
    if changes and own_words(plain(effect.text)) < SAYS_MORE:
        offers = tuple(offer for offer in effect.offers if not offer.is_global)
        effect = replace(effect, offers=offers)
    try:
        return replace(found, choice=decide(effect))
    except ModelUnavailable as error:
        return replace(found, choice=Choice(failure=str(error)))


def _with_early_answers(effect: Understand, choice: Choice, found: Reading) -> Choice:
    """ "A colour, tomorrow at two" never says "book", but it answers what only that path would ask."""
    fresh = {
        o.step for o in effect.others if o.value is None and o.field.type not in ("name", "phone", "email")
    }
    given = fresh & found.others.keys()
    leading = [offer for offer in effect.offers if given <= set(offer.asks) and not offer.collect]
    if choice.path or len(given) < PLAINLY_EARLY or len(leading) != 1 or not choice.chances:
        return choice
    path, chances = leading[0].id, dict(choice.chances)
    chances[path] *= EARLY_ODDS ** len(given)
    chances = {each: chance / sum(chances.values()) for each, chance in chances.items()}
    if chances[path] < LIKELY:
        return choice
    reason = f"The reply answers {len(given)} questions that only the path to {leading[0].to} asks."
    return Choice(path=path, confidence=chances[path], measured=False, reason=reason, chances=chances)


def screened(effect: Understand) -> bool:
    """Whether the words might make a request, and so are worth a large model's time."""
    return bool(effect.requests) and requests.might_be_request(effect.text, effect.requests)


def spot(effect: Understand) -> Reading:
    """The request that the words make, and the language that they ask for or are in."""
    if not (effect.requests and effect.text.strip()):
        return spot_by_wording(effect)
    found = requests.spot(
        effect.text,
        question=effect.question,
        allowed=effect.requests,
        language=effect.language,
        languages=effect.languages,
        now=effect.their_now,
    )
    return _spotted(effect, found)


def spot_by_wording(effect: Understand) -> Reading:
    """The same from known wordings alone, which loads no model."""
    turn = Exchange.of(effect.text, effect.question)
    return _spotted(effect, by_wording(turn, effect.requests, effect.language, effect.languages))


def _spotted(effect: Understand, found: requests.Spotted) -> Reading:
    language = found.language or _spoken(effect)
    if found.request not in effect.requests or not effect.text.strip():
        return Reading(id=effect.id, language=language)
    asked = Asked(**{name: value for name, value in vars(found).items() if name != "language"})
    return Reading(id=effect.id, asked=asked, language=language)


def callback_at(effect: Understand) -> str | None:
    return callback_time(effect.text, base_language(_spoken(effect) or effect.language), effect.their_now)


def decide(effect: Understand) -> Choice:
    if by_tool := tool_answers.decide(effect):
        return by_tool
    if effect.silent or not effect.text.strip():
        return Choice(reason="The caller said nothing, and the built-in model decides on words alone.")
    offers, wants_answer = effect.offers, bool(effect.answer or effect.reads)
    if wants_answer and is_bare(effect.text):
        offers = tuple(offer for offer in offers if not offer.is_global)
    if not offers:
        return Choice(reason="The caller only answered the question.")
    threads.load()
    language = _spoken(effect) or effect.language
    choice = deciding.rank(effect.question, effect.text, offers, language, wants_answer=wants_answer)
    return replace(choice, fields=collect(effect, choice.path))


def collect(effect: Understand, path: str | None) -> dict[str, Any]:
    """The path's fields, from all that the caller has said on this step."""
    fields = next((offer.collect for offer in effect.offers if offer.id == path), ())
    replies = [message.text for message in effect.conversation if message.speaker == "caller"]
    if effect.text and replies[-1:] != [effect.text]:
        replies.append(effect.text)
    return _find(effect, fields, replies, required=True)


def read_values(effect: Understand) -> Reading:
    answer, others = local_values.read(effect, _spoken(effect) or effect.language)
    extracted = _find(effect, effect.extract, [effect.text], required=False)
    return Reading(id=effect.id, model=MODEL, answer=answer, others=others, extracted=extracted)


def _find(effect: Understand, fields: Sequence[Field], replies: list[str], required: bool) -> dict[str, Any]:
    if not fields:
        return {}
    readings = answers.find_fields(
        [local_values.wanted(effect, field, effect.question) for field in fields],
        replies,
        question=effect.question,
        language=_spoken(effect) or effect.language,
        now=effect.now,
        required=required,
    )
    return {name: reading.value for name, reading in readings.items() if reading.value is not None}


def _spoken(effect: Understand) -> str | None:
    return requests.spoken_language(effect.text, effect.language, effect.languages)
