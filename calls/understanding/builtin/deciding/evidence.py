"""What the models make of a reply: a row of numbers for each likely path, and one for no path."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from flows.languages.en import ENGLISH
from flows.languages.en.conditions import cases
from integrations.local import english, entailment

from .. import concessions
from ..cues import cue, has_cue, last_asked
from ..requests.plain_text import plain
from ..requests.signs import hints_at, sayings, without_look_alikes
from . import denial, examples, questions, remembered
from .reply import READ, PreparedReply, prepare, said, tidy
from .reply_kinds import ANSWERS, APPROVAL, GAVE_IN, NO, STALLS, YES, listed
from .types import Candidate

# Each model is slower than the one before, and is given fewer paths.
COMPARED = 12
SHORTLIST = 4
FINALISTS = 2
# A path that is this far behind the best one isn't given to the next model.
NEARNESS_LEAD = 0.6
READING_LEAD = 6
QUESTION = 160
# A smaller share of a kind isn't worth the model's time.
SLIGHT = 0.1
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
    "example",
    "denied",  # The reply would fit, but for a "not". It rules the path out.
    "only_near",  # Beside a typed answer: the reply is on the condition's topic, but it doesn't follow.
    "none",
    "none_opens",  # The reply opens with a yes or a no.
    "none_answers",  # The step asked for a typed answer, and only global paths stand beside it.
    "none_asks",  # The log-odds that the caller asks a question.
    "none_stall",  # A "sorry?", "hold on" or "hello" that no condition suits.
)

_SUBJECT = re.compile(f"^{cue('subject')} ", re.IGNORECASE)


@dataclass(frozen=True)
class Evidence:
    """`rows` has a column for each of FEATURES, and a row for each of `paths` and then for no path."""

    reply: PreparedReply
    paths: list[Candidate]
    matches: list[examples.Match]
    rows: np.ndarray
    gave_in: bool = False

    def column(self, feature: str) -> np.ndarray:
        return self.rows[:, FEATURES.index(feature)]


def gather(
    question: str, words: str, candidates: Sequence[Candidate], language: str, wants_answer: bool = False
) -> Evidence:
    # The entailment model is told what "the caller" says, and doubts that this is "the tenant".
    conditions = [_SUBJECT.sub("The caller ", tidy(each.condition)[:READ]) for each in candidates]
    # Every condition has much the same subject, which would make them all alike.
    topics = [_SUBJECT.sub("", condition) for condition in conditions]
    vectors = remembered.vectors(topics)
    reply = prepare(words, language, vectors)
    matches = [examples.nearest(reply, each.examples) for each in candidates]
    # An example in the same words is the flow's own ruling on them.
    is_taught = any(match.is_exact for match in matches)
    if gave_in := not is_taught and concessions.gives_in(question, reply.text):
        reply = prepare(GAVE_IN, ENGLISH.code, vectors)
        matches = [examples.nearest(reply, each.examples) for each in candidates]
    found = {
        "nearness": vectors @ reply.vector,
        "english_nearness": np.zeros(len(candidates)),
        "clause_nearness": ((vectors @ reply.clause_vectors.T).max(axis=1) - vectors @ reply.vector).clip(0),
        "example": np.array([max(match.nearness - examples.RELATED, 0) for match in matches]),
    }

    # Rough scores, in about the fitted proportions, that only choose which paths the next model reads.
    promise = found["nearness"] + found["clause_nearness"] + 4 * found["example"]
    kept = _likeliest(range(len(candidates)), promise, candidates, COMPARED)
    meaning = english.embed([reply.text])[0] if reply.is_english else None
    if meaning is not None:
        found["english_nearness"][kept] = remembered.english_vectors([topics[i] for i in kept]) @ meaning
    # The models read "A, B or C" badly, so they are given the one case that the reply is nearest to.
    claims = list(conditions)
    for index in kept:
        if listed_cases := cases(conditions[index]):
            claims[index], vectors[index], in_english = _nearest_case(listed_cases, reply, meaning)
            found["nearness"][index] = max(found["nearness"][index], vectors[index] @ reply.vector)
            found["english_nearness"][index] = max(found["english_nearness"][index], in_english)
    promise = (
        found["nearness"] + found["clause_nearness"] + 2 * found["english_nearness"] + 4 * found["example"]
    )
    # Nearness says little of an answer such as "sure", and the nearest path may be one that is denied.
    is_of_a_kind = max(*reply.kinds.values(), *reply.opening_kinds.values()) >= 2 * SLIGHT
    if not (is_of_a_kind or has_cue("negation", reply.text)):
        least = min(promise.max() - NEARNESS_LEAD, *np.sort(promise[kept])[-FINALISTS:])
        kept = [index for index in kept if candidates[index].is_urgent or promise[index] >= least]
    kept = _likeliest(kept, promise, candidates, SHORTLIST)

    found = {name: values[kept] for name, values in found.items()}
    paths, shortlist = [candidates[i] for i in kept], [conditions[i] for i in kept]
    # Where the step reads its own answer, a yes or a no is that answer, and no reason for a global path.
    aside = np.array([wants_answer and path.is_global for path in paths])
    found |= dict.fromkeys(("answer_fits", "same_side"), np.zeros(len(paths)))
    if not aside.all():
        found |= {name: values * ~aside for name, values in _as_an_answer(question, reply, shortlist).items()}
    found |= questions.mismatches(tidy(question)[-QUESTION:], reply.text, paths)

    text, claims = reply.text, [claims[i] for i in kept]
    if not reply.is_english:  # A stock phrase can be read in English.
        text = (ANSWERS | STALLS).get(listed(text) or "", text)
    pairs = [(said(text), claim) for claim in (*claims, "The caller asks a question.")]
    follows = entailment.entail(pairs)
    found["follows"] = follows[:-1]
    promise = found["follows"] + 7 * promise[kept] + 10 * found["answer_fits"]
    found["follows_question"] = _after_question(question, text, claims, shortlist, found["follows"], promise)

    found |= {f"close_{name}": (found[name] - least).clip(0) for name, least in CLOSE.items()}
    found["no_person_named"] = _unasked_person(reply.text, shortlist)
    surest = np.maximum(found["follows"], found["follows_question"])
    found["only_near"] = aside * (surest < 0) * (found["nearness"] + found["english_nearness"])
    found["denied"] = denial.denied(reply, claims, vectors[kept], surest) | denial.excepted(reply, shortlist)

    rows = np.zeros((len(kept) + 1, len(FEATURES)))
    for name, values in found.items():
        rows[:-1, FEATURES.index(name)] = values
    for_none = {"none": 1.0, "none_asks": follows[-1], "none_stall": _unmet_stall(question, reply, shortlist)}
    for_none |= {
        "none_opens": max(reply.opening_kinds["yes"], reply.opening_kinds["no"]),
        "none_answers": aside.all(),
    }
    for name, value in for_none.items():
        rows[-1, FEATURES.index(name)] = value
    return Evidence(reply, paths, [matches[i] for i in kept], rows, gave_in)


def _nearest_case(
    listed_cases: list[str], reply: PreparedReply, meaning: np.ndarray | None
) -> tuple[str, np.ndarray, float]:
    """The case, its vector, and its nearness to `meaning`, the English model's vector of the reply."""
    topics = [_SUBJECT.sub("", case) for case in listed_cases]
    vectors = remembered.vectors(topics)
    in_english = np.zeros(len(topics)) if meaning is None else remembered.english_vectors(topics) @ meaning
    nearness = (vectors @ np.vstack([reply.vector, reply.clause_vectors]).T).max(axis=1)
    best = int((nearness + 2 * in_english).argmax())
    return listed_cases[best], vectors[best], float(in_english[best])


def _likeliest(
    among: Sequence[int], promise: np.ndarray, candidates: Sequence[Candidate], count: int
) -> list[int]:
    """However many other paths are nearer, the likeliest urgent ones get their hearing."""
    order = sorted(among, key=lambda index: -promise[index])
    heard = [index for index in order if candidates[index].is_urgent][: count // 2]
    return list(dict.fromkeys([*order[:count], *heard]))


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
    asked = last_asked(tidy(question)[-QUESTION:])
    # A yes to "Any problems?" is a no to "All well?". After a statement, it is approval.
    if asked and wording in (YES, NO):
        premise = _replied(asked, wording)
    else:
        premise = said(APPROVAL if wording == YES else wording)
    log_odds = remembered.entailments([(premise, each) for each in conditions])
    return 1 / (1 + np.exp(-log_odds / 3))  # Flattened: the model is too sure of itself.


def _after_question(
    question: str,
    text: str,
    claims: list[str],
    conditions: list[str],
    follows: np.ndarray,
    promise: np.ndarray,
) -> np.ndarray:
    """Reads the likeliest conditions again, with the question. The rest keep their first reading."""
    finalists = np.argsort(-promise, kind="stable")[:FINALISTS]
    finalists = finalists[promise[finalists] > promise.max() - READING_LEAD]
    premise = _replied(tidy(question)[-QUESTION:], text)
    again = follows.copy()
    # One case of a condition is easier to mistake than the whole, so both are read.
    wordings = list(dict.fromkeys(each[index] for index in finalists for each in (claims, conditions)))
    read = dict(zip(wordings, entailment.entail([(premise, each) for each in wordings]), strict=True))
    again[finalists] = [(read[claims[index]] + read[conditions[index]]) / 2 for index in finalists]
    return again
