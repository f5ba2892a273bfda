"""The one screen for secrets: a secret step's digits, and card numbers.

The engine passes what comes in through it before anything is kept or asked, and `redact` does the same
for the input that is stored. Only tools and rules see what it hides.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from flows.engine import cards
from flows.engine.asked_for import asked_for, asked_for_code
from flows.engine.digits import Number, joined, mask_digits, numbers_in, places_of, read_digits, replaced
from flows.engine.inputs import Event, Heard, Input, Pressed, StaffActed, Talking, ToolAnswered
from flows.engine.ordinary_numbers import DATE, covered
from flows.engine.state import State
from flows.spec.card_fields import CARD, SECURITY_CODE, names_a_card
from flows.spec.flow import Flow
from flows.spec.limits import TURN_CHARACTERS
from flows.spec.masks import MASK
from flows.spec.paths import AiPath, RulePath
from flows.spec.steps import ReplyStep

# Masking every "1" that a tool returns would wreck its answer, and hide nothing.
SHORTEST_ECHO = 3
HARMLESS = 4  # so many of a card's digits give nothing away
LONGEST_PHONE = 11
ALTERNATIVES = 10


class Screened(NamedTuple):
    text: str
    # The caller's earlier digits that these words complete into a secret.
    completes: tuple[str, ...] = ()
    # Else those that later words may yet complete.
    pieces: tuple[str, ...] = ()


def hides_digits(flow: Flow, state: State, *, keys: bool = False) -> bool:
    """On a secret step, and for digits that may be meant for one: typed ahead, or past its last."""
    step = flow.by_id[state.step]
    if state.outcome:
        return flow.has_secrets  # They have been wiped, so an echo can't be told from other digits.
    if step.digit_counts:
        return step.is_secret
    acting = state.wait is not None and state.wait.on == "tool"
    return flow.has_secrets and (acting or (keys and state.is_busy))


def gathers_key(flow: Flow, state: State, key: str, now: float) -> bool:
    """Keys on a step that takes them one by one, once they look like a long number, or like a secret."""
    if flow.by_id[state.step].digit_counts or not key.isdecimal():
        return False
    before = state.loose_keys.digits if state.loose_keys and now < state.loose_keys.until else ""
    starts_a_secret = before and any(each.startswith(before + key) for each in secret_digits(state.secrets))
    return bool(state.gathered_keys or len(before) >= HARMLESS or starts_a_secret)


def secret_digits(secrets: Mapping[str, Any]) -> tuple[str, ...]:
    return tuple(v for v in secrets.values() if isinstance(v, str) and v.isdecimal())


def is_masked(text: str) -> bool:
    """Whether digits that the call acted on are missing. It never acts on a masked card's."""
    return MASK in cards.MASKED.sub("", text)


def mask_echoes(text: str, secrets: Iterable[str]) -> str:
    """Digits inside a date are no echo: a mask there would lose the date, and give the secret away."""
    spans = [span for number in numbers_in(text) for each in secrets for span in places_of(each, number)]
    dates = covered(text, DATE) if spans else ()
    return replaced(text, (span for span in spans if span[0] not in dates))


def scrub(value: Any, secrets: Mapping[str, Any] | Iterable[str]) -> Any:
    """Mask secret digits in a text or a JSON value, and any card number that is called one.

    Other systems' own ids often pass for cards, and the agent has to be able to say them.
    """
    digits = secret_digits(secrets) if isinstance(secrets, Mapping) else secrets
    echoes = tuple(each for each in digits if len(each) >= SHORTEST_ECHO)

    def mask(text: str, name: str) -> str:
        if len(text) >= cards.LENGTHS[0] and (CARD.search(text) or _is_card_key(name)):
            text = cards.mask_cards(text, echoes)
        return mask_echoes(text, echoes) if echoes else text

    return each_text(value, mask)


def _is_card_key(name: str) -> bool:
    return names_a_card(name) or name.rpartition(" ")[2].lower() in ("pan", "cc")


def each_text(value: Any, change: Callable[[str, str], str], name: str = "") -> Any:
    """Change each text and number of a JSON value. `change` is also given the last two keys above."""
    if isinstance(value, dict):
        above = name.rpartition(" ")[2]
        return {change(key, ""): each_text(item, change, f"{above} {key}") for key, item in value.items()}
    if isinstance(value, list):
        return [each_text(item, change, name) for item in value]
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return value
    changed = change(str(value), name)
    return value if changed == str(value) else changed


def conceal(flow: Flow, state: State, text: str) -> Screened:
    """The caller's words as they may be kept."""
    screened = _conceal_numbers(flow, state, text)
    if not SECURITY_CODE.search(text):
        return screened
    of_a_card = (
        bool(screened.completes) or cards.mask_cards(text) != text or _speaks_of_a_card(state, text, 1)
    )
    kept = cards.mask_codes(screened.text, of_a_card=of_a_card)
    if kept == screened.text or (_is_answering(state) and asked_for_code(flow, state)):
        return screened
    return screened._replace(text=kept)


def from_staff(state: State, text: str) -> str:
    """What a person writes to the customer, as it may be kept. No step has asked them for digits."""
    return str(scrub(cards.mask_cards(text), state.secrets))


def _is_answering(state: State) -> bool:
    return not (state.end.planned or state.takeover)


def alternatives_of(flow: Flow, state: State, heard: Heard) -> tuple[str, ...]:
    """The listener's other guesses. Beside a secret none is kept, as one a digit off escapes the mask."""
    text = heard.text.strip()
    guesses = dict.fromkeys(each.strip()[:TURN_CHARACTERS] for each in heard.alternatives[:ALTERNATIVES])
    if not guesses or any(conceal(flow, state, each).text != each for each in (text, *guesses)):
        return ()
    return tuple(each for each in guesses if each and each != text)


def _conceal_numbers(flow: Flow, state: State, text: str) -> Screened:
    if not (numbers := numbers_in(text)):
        return Screened(text, pieces=state.pieces if len(text.split()) <= 3 else ())
    if hides_digits(flow, state) or _is_late_secret(flow, state, text):
        return Screened(mask_digits(text))
    secrets = tuple(each for each in secret_digits(state.secrets) if len(each) >= SHORTEST_ECHO)
    kept = cards.mask_cards(text, secrets, misheard=_may_be_misheard(state, text, 1))
    if kept != text and _is_answering(state) and asked_for(flow, state, text):
        kept = text
    kept = mask_echoes(kept, secrets) if secrets else kept
    if kept != text:
        return Screened(kept)
    if state.pieces and (screened := _completed(flow, state, text, numbers[0], secrets)):
        return screened
    before = state.pieces[-cards.LENGTHS[-1] :] if len(numbers) == 1 else ()
    last = joined(numbers[-1])
    return Screened(text, pieces=(*before, last) if len(last) < cards.LENGTHS[-1] else ())


def _completed(
    flow: Flow, state: State, text: str, number: Number, secrets: tuple[str, ...]
) -> Screened | None:
    """People pause within a number, or send it in several messages."""
    for count in range(len(number[: cards.LENGTHS[-1]]), 0, -1):
        rest = joined(number[:count])
        for first in range(len(state.pieces)):
            pieces = state.pieces[first:]
            whole = "".join(pieces) + rest
            if whole in secrets and count == len(number):
                shown = MASK
            elif _is_one_card(flow, state, text, pieces, rest, is_all=count == len(number)):
                # With the last four, a model that read the earlier pieces could work out the rest.
                shown = cards.last_four(whole) if len(whole) - len(rest) <= 2 * HARMLESS else MASK
            else:
                continue
            return Screened(replaced(text, [(number[0].start, number[count - 1].end, shown)]), pieces)
    return None


def _is_one_card(
    flow: Flow, state: State, text: str, pieces: tuple[str, ...], rest: str, *, is_all: bool
) -> bool:
    """A phone number and then a postcode can pass for one too, so it must be parted as cards are."""
    step, whole = flow.by_id[state.step], "".join(pieces) + rest
    is_near = is_all and len(whole) >= 15 and cards.is_nearly_a_card(whole)
    if not (cards.is_card(whole) or (is_near and _may_be_misheard(state, text, 2 * len(pieces) + 1))):
        return False
    if (
        step.asks
        and step.stores
        and not state.takeover
        and not state.gathered_keys
        and state.visit.step_turns == 0
    ):
        return False  # It answers a new question.
    if asked_for(flow, state, whole) and not (state.gathered_keys or state.takeover):
        return False
    sizes = [*map(len, pieces), len(rest)]
    in_groups = all(size % 4 == 0 for size in sizes) or sizes in ([4, 6, 5], [4, 11], [10, 5])
    return in_groups or bool(state.gathered_keys) or _speaks_of_a_card(state, text, 2 * len(sizes))


def _may_be_misheard(state: State, text: str, lines: int) -> bool:
    return state.channel == "voice" and _speaks_of_a_card(state, text, lines)


def _speaks_of_a_card(state: State, text: str, lines: int) -> bool:
    """In these words, or in so many lines before them."""
    lately = (said.text for _, said in state.history[-lines:] if said.speaker != "tool")
    return any(map(CARD.search, (text, *lately)))


def unfinished(state: State, text: str, *, longer_than: int | None = None) -> str:
    """Words so far, without any number that may yet turn out to be a secret. They count as many words."""
    if longer_than is None:
        longer_than = 0 if state.pieces else 1 if state.secrets else HARMLESS
    groups = (group for number in numbers_in(text) if len(joined(number)) > longer_than for group in number)
    return replaced(text, ((g.start, g.end, re.sub(r"\S+", "x", text[g.start : g.end])) for g in groups))


def _is_late_secret(flow: Flow, state: State, text: str) -> bool:
    """Digits alone, that would have fitted the secret step which gave up on the turn before."""
    if not state.missed_secret or state.missed_secret[1] != state.total_turns or _wants_words(flow, state):
        return False
    step, (digits, alone) = flow.by_id[state.missed_secret[0]], read_digits(text)
    return alone and len(digits or "") in step.digit_counts and len(digits or "") >= SHORTEST_ECHO


def _wants_words(flow: Flow, state: State) -> bool:
    """The step may take a value from them, such as an order number in place of the PIN."""
    step = flow.by_id[state.step]
    if step.asks:
        return True
    if isinstance(step, ReplyStep):
        offered = (tool for tool in flow.tools if tool.name not in flow.action_tools)
        if step.extract or step.uses or any(tool.runs_on(step.id) for tool in offered):
            return True
    return any(
        (isinstance(path, AiPath) and path.collect)
        or (isinstance(path, RulePath) and any(rule.field == "_message" for rule in path.rules))
        for path in step.paths
    )


def redact(flow: Flow, state: State, happened: Input) -> Input:
    """An input as it may be stored. `state` is the one that it is about to be given to."""
    match happened:
        case Heard():
            text = conceal(flow, state, happened.text).text
            return replace(happened, text=text, alternatives=alternatives_of(flow, state, happened))
        case Talking():
            return replace(happened, text=conceal(flow, state, unfinished(state, happened.text)).text)
        case Pressed() if state.outcome or state.end.line_closed:
            return replace(happened, key="")  # It does nothing, and may be the rest of a card.
        case Pressed(key=key, at=now):
            # One key can't show whether it is part of a secret that is being keyed again.
            may_echo = key.isdecimal() and secret_digits(state.secrets)
            if may_echo or hides_digits(flow, state, keys=True) or gathers_key(flow, state, key, now):
                return replace(happened, key=MASK)
        case StaffActed():
            return replace(happened, text=from_staff(state, happened.text))
        case Event():
            return replace(happened, data=scrub(happened.data, state.secrets))
        case ToolAnswered():
            answer, failure = scrub([happened.answer, happened.failure], state.secrets)
            return replace(happened, answer=answer, failure=failure)
    return happened
