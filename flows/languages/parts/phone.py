"""The words that matter to turn-taking, to telling a mailbox from a person, and to the speech models."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class TurnWords:
    """Patterns over `words_in` a text, which keep their accents and are parted at an apostrophe."""

    stop: str  # said alone, it stops the agent
    around_stop: str
    # A plain "I don't know" or "I'd rather not say". It overrules a model, so is narrower than the answers'.
    declines: str
    before_declining: str
    after_declining: str
    # Found anywhere in a reply that picks none of the choices on offer.
    asks_for_more: str = ""
    turns_all_down: str = ""
    # Closed lists, each with its longer wordings first: what only shows that the caller is listening, the
    # first words of those, and what is said in a no that adds nothing.
    listens: str
    starts_to_listen: str
    plain_no: str
    unfinished: str  # last words that lead on
    finished: str = ""  # as against those: "yes, it is"
    last_digits: str = ""  # homonyms that are more likely a digit when they come last
    asks_for_a_code: str  # in the agent's question: a number that is read out a few digits at a time


@dataclass(frozen=True, kw_only=True)
class MailboxWords:
    """Patterns over `words_in` a text."""

    recorded: str  # only what no person says on picking up. "She can't come to the phone" is a person's
    may_be_recorded: str
    leave_a_message: str = ""
    takes_a_message: str = ""  # a person's way to offer that
    asks_who_calls: str


@dataclass(frozen=True, kw_only=True)
class SpeechModels:
    voice: str  # Piper's
    # By the kind of answer. Whisper takes one as what was said just before, and carries on in its manner.
    prompts: Mapping[str, str] = field(default_factory=dict)
    heard_as: str = ""  # a language that Whisper takes this one for
