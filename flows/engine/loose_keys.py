"""Keys on a step that isn't a keypad step. Each is a turn, until they add up to a number.

A number's keys are gathered and taken as one turn, so that the screen for secrets sees it whole.
"""

from flows.engine import cards
from flows.engine.run import Run
from flows.engine.secrets import conceal, secret_digits
from flows.engine.state import LooseKeys
from flows.spec.masks import MASK

GAP = 5  # seconds between two keys of one number
LONGEST = 40


def count(run: Run, key: str, *, hidden: bool) -> None:
    digits, before = key, run.state.loose_keys
    if before and (run.now < before.until or run.state.gathered_keys):
        digits, hidden = (before.digits + key)[-LONGEST:], hidden or before.hidden
    run.state.loose_keys = LooseKeys(digits, run.now + GAP, hidden) if key.isdecimal() else None


def gather(run: Run, key: str) -> bool:
    """Take a key, and say whether the number is complete."""
    state = run.state
    state.gathered_keys += key
    state.quiet, state.asked_still_there = 0, False
    if state.listening_since is not None:
        state.listening_since = run.now
    wholes = ["".join(state.pieces[first:]) + state.gathered_keys for first in range(len(state.pieces) + 1)]
    is_card = any(len(whole) >= 16 and cards.is_card(whole) for whole in wholes)
    is_secret = not set(wholes).isdisjoint(secret_digits(state.secrets))
    return is_card or is_secret or len(state.gathered_keys) >= LONGEST


def as_words(run: Run) -> str:
    keys, row = run.state.gathered_keys, run.state.loose_keys
    if not row or row.hidden:
        return MASK
    # Keys have no spaces to show where a card begins, among a menu's choices or before its expiry date.
    parts = (row.digits[at : at + length] for at in range(len(row.digits)) for length in (15, 16))
    holds_a_card = len(keys) > 12 and len(row.digits) > 16 and any(map(cards.is_card, parts))
    return MASK if holds_a_card and conceal(run.flow, run.state, keys).text == keys else keys
