"""The words in which callers make requests. Every language is tried on every reply.

Patterns are regular expressions over `plain()` words. They match whole words only. A comma stands
for any punctuation and for both ends of the reply. ` ~ ` skips up to three words of a clause, and ` ~~ `
skips up to eight words or commas. No gap is unbounded, so matching takes linear time.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

Sign = Literal[
    # In a reply:
    "filler",  # says nothing: "um", "please"
    "answer",  # a number, a day or a time
    "verdict",  # a yes, a no or a correction
    "errand",  # why the caller needs a moment
    "proposal",  # an answer put as a question: "can you do..."
    "instruction",  # an order put as a question: "could you cancel it"
    "about_agent",  # "robot", "who is this"
    "about_number",
    "about_calling",  # "call", "talk"; also looked for in the agent's line
    "cannot_talk",  # "right now", "driving"
    "refusal",  # "no", "thanks"
    "interruption",  # "stop", "no"
    "joint",  # "and", "but"
    "wish",  # asks for something: "I need", "could you"
    "own_matter",  # "I", "my"
    "trouble",  # "isn't working"
    "rhetorical",  # asks for nothing: "is that clear"
    "relayed",  # ends just before a request that is meant for someone else: "ask the doctor to"
    "parting",  # a stated wish to stop talking, where "I'm driving" only implies one
    # Around an opt-out:
    "names_calls",
    "condition",  # "if I", but not the threat "if you"
    "will",  # "I'll"
    "bargain",  # "I'll pay"
    "elsewhere",  # in its clause: another number, thing or caller
    "redirect",  # anywhere: another number to ring
    "address",  # "street"
    "capitalised",  # though it is no name: "I"
    # Around a language's name, which `@` stands for:
    "switch",
    "switch_filler",
    "other_language",
    "not_a_switch",
    "refusal_before",
    "refusal_after",
    # In the agent's line:
    "invites",  # "how can I help?"
    "offers",  # "would you like..."
    "asks_which",
    "asks_when",  # or how many
    "asks_number",
    "asks_language",
    "asks_job",
    "asks_for_time",  # "have you got a minute?"
    "asks_message",
    "booking",  # a day, or something that has one; also looked for in a reply
]
# The second look's weights are fitted to the ideas in this order.
Idea = Literal[
    "not", "past", "contact", "pester", "stop", "remove", "list", "my number", "me", "again", "you", "goods",
    "time", "welcome",
]  # fmt: skip
# Those that the answers' words lack. A line each: clauses; what they say; days; clock; day parts; delays.
CallbackTerm = Literal[
    "starts_clause", "ends_clause", "call", "before_no_call", "after_no_call", "call_filler", "corrects",
    "refused", "until", "deadline", "limit", "about", "number", "topic", "circumstance", "themselves",
    "vague_day", "before_day", "after_day",
    "same_time", "hour_to", "oclock", "hours_or_oclock",
    "evening", "late_afternoon", "afternoon", "lunch", "morning",
    "in", "opens_delay",
]  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class RequestWords:
    #: The letters of its own script, if that isn't Latin.
    script: str = ""
    #: Phrases with several forms, each as a pattern and what `plain()` puts for it.
    contractions: Mapping[str, str] = field(default_factory=dict)
    #: Words that show a sentence is in this language, and that names and addresses lack.
    grammar: str = ""
    #: A pattern for weaker signs of the language, such as its articles.
    backing: str = "(?!)"
    #: Languages' codes, by names for them that Babel lacks.
    language_names: Mapping[str, str] = field(default_factory=dict)
    #: Ways to make each request, `wrong_number` included.
    says: Mapping[str, Sequence[str]] = field(default_factory=dict)
    #: Look-alikes of each request. They are blanked out first, so a real one beside them still counts.
    harmless: Mapping[str, Sequence[str]] = field(default_factory=dict)
    #: Words that hint at each request without settling it.
    hints: Mapping[str, str] = field(default_factory=dict)
    #: Requests only when nothing but `filler` is said with them, such as "hello?".
    alone: Mapping[str, str] = field(default_factory=dict)
    signs: Mapping[Sign, str] = field(default_factory=dict)
    #: What the second look learns of an idea in one language serves them all. Listed as for `any_of`.
    ideas: Mapping[Idea, str] = field(default_factory=dict)
    #: The words that say when to call back, listed likewise.
    callback: Mapping[CallbackTerm, str] = field(default_factory=dict)
    #: Everyday vagueness about when, each as a pattern and what the answer readers expect in its place.
    reworded: Mapping[str, str] = field(default_factory=dict)


def any_of(words: str) -> str:
    """A group of the space-separated alternatives. An underscore is a space within one."""
    return "(?:" + "|".join(word.replace("_", " ") for word in words.split()) + ")"
