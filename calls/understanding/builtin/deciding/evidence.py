"""What the models make of a reply: a row of numbers for each likely path, and one for no path."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from flows.engine.effects import Offer
from flows.languages.en import ENGLISH
from flows.languages.en.conditions import gives_examples
from integrations.local import entailment

from ..answers import concessions
from ..clauses import last_question
from ..cues import has_cue
from ..requests.plain_text import plain
from ..requests.signs import hints_at, sayings, shows, without_look_alikes
from . import alarms, denial, examples, questions, remembered
from .reply import PreparedReply, prepare, said, tidy
from .reply_kinds import ANSWERS, APPROVAL, GAVE_IN, NO, SLIGHT, STALLS, YES, listed
from .shortlist import FINALISTS, Near, condition_of, shortlist, topics

# A path that is this far behind the best one isn't read again.
READING_LEAD = 6
QUESTION = 160
# Nearness past this counts for more.
CLOSE = {"nearness": 0.4, "english_nearness": 0.35}

FEATURES = (
    "nearness",  # Of the reply to the condition, in any language.
    "english_nearness",
    "close_nearness",
    "close_english_nearness",
    "clause_nearness",  # How much nearer the nearest clause is.
    "follows",  # The log-odds that the condition follows from the reply alone.
    "follows_question",  # The same, from the agent's question and the reply.
    "answer_fits",  # How well the condition suits this kind of answer.
    "same_side",  # Above 0 for a yes with a yes's condition, and below for a yes with a no's.
    "asks_not_answers",  # The caller asks, and the condition is of agreeing, refusing or giving something.
    "asks_about_offer",  # The caller asks about what the agent said, and the condition isn't of asking.
    "no_person_named",  # The condition is of asking for a person, and the reply speaks of none.
    "gives_value",  # The condition is of giving a day, a time or a number, and the reply has one.
    "example",
    "denied",  # The reply would fit, but for a "not". It rules the path out.
    "only_near",  # Beside a typed answer: the reply is on the condition's topic, but it doesn't follow.
    "none",
    "none_opens",  # The reply opens with a yes or a no.
    "none_answers",  # The step asked for a typed answer, and only global paths stand beside it.
    "none_asks",  # The log-odds that the caller asks a question.
    "none_stall",  # A "sorry?", "hold on" or "hello" that no condition suits.
)
_OF_NEARNESS = ("nearness", "english_nearness", "clause_nearness", "example")


@dataclass(frozen=True)
class Evidence:
    """`rows` has a column for each of FEATURES, and a row for each of `paths` and then for no path."""

    reply: PreparedReply
    paths: list[Offer]
    matches: list[examples.Match]
    rows: np.ndarray
    raised: dict[int, alarms.Raised]  # By the row of the path.
    gave_in: bool = False

    def column(self, feature: str) -> np.ndarray:
        return self.rows[:, FEATURES.index(feature)]


def gather(
    question: str, words: str, offers: Sequence[Offer], language: str, wants_answer: bool = False
) -> Evidence:
    subjects = topics([condition_of(each) for each in offers])
    vectors = remembered.vectors(subjects)
    reply = prepare(words, language, vectors, subjects)
    # An example in the same words is the flow's own ruling on them.
    if gave_in := concessions.gives_in(question, reply.text) and not any(
        examples.nearest(reply, each.examples).is_exact for each in offers
    ):
        reply = prepare(GAVE_IN, ENGLISH.code, vectors)
    kept = shortlist(reply, offers, vectors)
    paths, conditions = [near.path for near in kept], [near.condition for near in kept]
    claims = [near.claim for near in kept]

    found = {name: np.array([getattr(near, name) for near in kept]) for name in _OF_NEARNESS}
    found |= {f"close_{name}": (found[name] - least).clip(0) for name, least in CLOSE.items()}
    found |= questions.mismatches(tidy(question)[-QUESTION:], reply.text, paths)
    found["no_person_named"] = _unasked_person(reply.text, conditions)
    has_value = shows("answer", plain(reply.text))
    found["gives_value"] = np.array([has_value and has_cue("for_value", each) for each in conditions])
    # Where the step reads its own answer, a yes or a no is that answer, and no reason for a global path.
    aside = np.array([wants_answer and path.is_global for path in paths])
    if not aside.all():
        found |= {
            name: values * ~aside for name, values in _as_an_answer(question, reply, conditions).items()
        }

    text = reply.text
    if not reply.is_english:  # A stock phrase can be read in English.
        text = (ANSWERS | STALLS).get(listed(text) or "", text)
    follows = entailment.entail([(said(text), claim) for claim in (*claims, "The caller asks a question.")])
    found["follows"] = follows[:-1]
    promise = follows[:-1] + 7 * np.array([near.promise for near in kept]) + 10 * found.get("answer_fits", 0)
    found["follows_question"] = _after_question(question, text, kept, found["follows"], promise)

    surest = np.maximum(found["follows"], found["follows_question"])
    # "What do I do? He isn't breathing" is no question about the agent's offer.
    is_told = np.array([path.urgent for path in paths]) & ((follows[:-1] > 0) | (len(reply.clauses) > 1))
    found["asks_about_offer"] = found["asks_about_offer"] & ~is_told
    found["only_near"] = aside * (surest < 0) * (found["nearness"] + found["english_nearness"])
    is_denied = denial.denied(reply, claims, np.array([near.vector for near in kept]), surest)
    if has_cue("failing", reply.text):
        is_denied &= [not path.urgent for path in paths]
    is_denied &= [not near.is_alarming for near in kept]
    found["denied"] = is_denied | denial.excepted(reply, conditions)
    for_none = {
        "none": 1.0,
        "none_opens": max(reply.opening_kinds["yes"], reply.opening_kinds["no"]),
        "none_answers": aside.all(),
        "none_asks": follows[-1],
        "none_stall": _unmet_stall(question, reply, conditions),
    }

    rows = np.zeros((len(kept) + 1, len(FEATURES)))
    for name, values in found.items():
        rows[:-1, FEATURES.index(name)] = values
    for name, value in for_none.items():
        rows[-1, FEATURES.index(name)] = value
    raised = {
        row: alarms.entailed(alarm, reply, near.claim) if reply.is_english and follows[row] > 0 else alarm
        for row, near in enumerate(kept)
        if (alarm := near.alarm)
    }
    return Evidence(reply, paths, [near.match for near in kept], rows, raised, gave_in)


def _replied(question: str, text: str) -> str:
    return f'The agent said: "{question}" The caller replied: "{text}"'


def _as_an_answer(question: str, reply: PreparedReply, conditions: list[str]) -> dict[str, np.ndarray]:
    """How well each condition suits this kind of answer."""
    fits, side = np.zeros(len(conditions)), np.zeros(len(conditions))
    for kind, wording in ANSWERS.items():
        if (share := (reply.kinds[kind] + reply.opening_kinds[kind]) / 2) >= SLIGHT:
            fits += share * _fit(question, wording, conditions)
    if abs(lean := reply.opening_kinds["yes"] - reply.opening_kinds["no"]) >= SLIGHT:
        side += lean * (_fit(question, YES, conditions) - _fit(question, NO, conditions))
    return {"answer_fits": fits, "same_side": side}


def _unasked_person(text: str, conditions: list[str]) -> np.ndarray:
    """To the models, anyone who rings "wants to speak to a human"."""
    words = plain(text)
    names_one = hints_at("person", without_look_alikes("person", words)) or sayings("person", words)
    return np.array([not names_one and has_cue("for_person", condition) for condition in conditions])


def _unmet_stall(question: str, reply: PreparedReply, conditions: list[str]) -> float:
    return sum(
        reply.kinds[kind] * (1 - _fit(question, wording, conditions).max())
        for kind, wording in STALLS.items()
        if reply.kinds[kind] >= SLIGHT
    )


def _fit(question: str, wording: str, conditions: list[str]) -> np.ndarray:
    asked = last_question(tidy(question)[-QUESTION:])
    # A yes to "Any problems?" is a no to "All well?". After a statement, it is approval.
    if "?" in asked and wording in (YES, NO):
        premise = _replied(asked, wording)
    else:
        premise = said(APPROVAL if wording == YES else wording)
    log_odds = remembered.entailments([(premise, each) for each in conditions])
    return 1 / (1 + np.exp(-log_odds / 3))  # Flattened: the model is too sure of itself.


def _after_question(
    question: str, text: str, kept: list[Near], follows: np.ndarray, promise: np.ndarray
) -> np.ndarray:
    """Reads the likeliest conditions again, with the question. The rest keep their first reading."""
    finalists = np.argsort(-promise, kind="stable")[:FINALISTS]
    finalists = finalists[promise[finalists] > promise.max() - READING_LEAD]
    premise = _replied(tidy(question)[-QUESTION:], text)
    # One case is easier to mistake than the whole condition, but a whole list of examples seldom follows.
    wordings = [
        {near.condition, near.claim}
        if near.is_implied or gives_examples(near.condition)
        else {near.condition}
        for near in (kept[index] for index in finalists)
    ]
    claims = sorted(set().union(*wordings))
    read = dict(zip(claims, entailment.entail([(premise, each) for each in claims]), strict=True))
    again = follows.copy()
    again[finalists] = [np.mean([read[claim] for claim in each]) for each in wordings]
    return again
