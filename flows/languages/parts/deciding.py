"""The words that help to choose a path. Every language is tried on every reply."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

ReplyKind = Literal["yes", "no", "change", "other", "question", "repeat", "wait", "unsure", "greeting"]
#: The urgent matters that the built-in model has learned.
Alarm = Literal[
    "medical", "suicide", "gas", "fire", "flood", "threat",
    "fraud", "stolen", "lost", "dispute", "paid", "lawyer", "lawsuit",
]  # fmt: skip
Cue = Literal[
    # In a reply:
    "negation",
    "unable",  # "I can't cancel" wants to
    "failing",  # "I can't see" reports an emergency, and denies none
    "supposing",  # "what happens if"
    "long_ago",  # "years ago"
    "ongoing",  # "again", "right now"
    "waiver",  # "I don't need", "no need"
    "joint",  # begins a clause: "and", "but"
    "new_question",  # begins one with no pause before it
    "second_thought",  # "but", "actually"
    "opening",  # a yes or a no that is a clause with no comma
    "inquiry",  # a question here, though it could be a text's answer
    "proposal",  # shaped like a question, but it proposes or takes up something
    # In the agent's line:
    "invitation",  # to any topic, so "How do I close my account?" may well mean "wants to close it"
    "asks_leave",  # for the caller's time, or to make an offer
    "open_question",  # or a choice; a yes answers neither
    # In a path's condition:
    "subject",
    "wish",  # the verb of what is wanted follows
    "sets_aside",  # what follows is denied, or only asked about
    "alternative",  # "or"
    "for_questions",
    "for_answers",
    "for_person",
    "for_value",  # of giving a day, a time or a number
    "for_trouble",
]
#: Gives the words that the embedding model knows whole, commonest first.
Vocabulary = Callable[[], Sequence[str]]


@dataclass(frozen=True, kw_only=True)
class DecidingWords:
    #: Model-written replies of each kind, parted by `|`.
    examples: Mapping[ReplyKind, str] = field(default_factory=dict)
    #: Regular expressions over whole words as they were typed, in any case.
    cues: Mapping[Cue, str] = field(default_factory=dict)
    #: Words that deny, and what is left of each without its "not". They have no apostrophes.
    affirmed: Mapping[str, str] = field(default_factory=dict)
    #: Terms of the trade in a condition, as patterns, each with its wording in the English glossary.
    terms: Mapping[str, str] = field(default_factory=dict)
    #: How a condition names each urgent matter, as a pattern from the start of a word.
    alarms: Mapping[Alarm, str] = field(default_factory=dict)
    #: Rewrites a text that is in this language, but in letters in which the models can't read it.
    respell: Callable[[str, Vocabulary], str] | None = None
    #: Puts the words that a text borrows from these English ones back into English.
    borrowed: Callable[[str, Sequence[str], Vocabulary], str] | None = None
    #: A reply that makes `respell` load its words.
    warm_up: str = ""
