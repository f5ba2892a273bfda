import pytest

from benchmarks.knowledge import judge
from integrations.knowledge.passages import best

FACTS = "Orders arrive within 3 to 5 working days.\nDo you take returns?\nYes, within 30 days of delivery."


@pytest.mark.parametrize(
    "question", ["when will it arrive?", "¿cuándo llega mi pedido?", "मेरा ऑर्डर कब आएगा?"]
)
def test_a_question_finds_its_fact_in_any_language(question):
    assert best([FACTS], question).text == "Orders arrive within 3 to 5 working days."


@pytest.mark.parametrize(
    "question", ["who won the match?", "how much does delivery cost?", "what?", " ", "\ud800"]
)
def test_nothing_else_is_offered_as_an_answer(question):
    assert best([FACTS], question) is None


def test_a_question_with_no_answer_is_not_read_back():
    assert best(["Do you ship abroad?"], "do you ship abroad?") is None
    assert best(["Shipping abroad"], "do you ship abroad?") is None
    assert best([], "do you ship abroad?") is None


def test_on_topics_it_was_not_fitted_to_it_answers_most_and_is_seldom_wrong():
    tally = judge("report")
    assert tally["right"] >= 0.55 * tally["answerable"]
    assert tally["wrong"] <= 0.02 * tally["asked"]


def test_a_question_in_other_words_finds_its_passage_and_a_near_one_finds_none():
    parking, cost = "Is there parking? Parking is free behind the building.", "A visit costs sixty dollars."
    assert best([parking, cost], "Is there somewhere to leave the car?").text == parking
    assert best([parking, cost], "Which bus goes there?") is None
