import threading
from dataclasses import replace

import pytest

from calls.understanding import quoted_replies, threads
from calls.understanding.builtin import deciding
from calls.understanding.mind import Mind
from flows.spec.fields import Field
from flows.spec.settings import SopChange
from flows.spec.text import Piece
from integrations.local.hub import ModelUnavailable
from tests.support.effects import BOOK, BYE, decide, exchange, read, reply, spoken

FACTS = {"facts": "Delivery takes three working days.\n\nOur shop opens at nine in the morning."}
SAMPLE = (Piece("Does "), Piece("2026-03-09", "date"), Piece(" suit you?"))


async def test_a_decision_has_a_chance_for_every_path_and_for_none(mind):
    got = await mind.understand(decide("Yes, I'd love a demo."))
    assert (got.failure, got.choice.path, got.choice.measured) == ("", "p_book", True)
    assert got.choice.chances.keys() == {"p_book", "p_bye", ""}
    assert sum(got.choice.chances.values()) == pytest.approx(1, abs=0.01)


async def test_fields_come_from_all_that_was_said_on_the_step(mind):
    offers = (replace(BOOK, collect=(Field(name="day", type="date"),)), BYE)
    effect = decide("Yes, I'd love a demo.", offers=offers)
    earlier = exchange("When are you free?", "Tomorrow.")
    got = await mind.understand(replace(effect, conversation=(*earlier, *effect.conversation)))
    assert (got.choice.path, got.choice.fields) == ("p_book", {"day": "2026-03-07"})


async def test_silence_takes_no_path(mind):
    got = await mind.understand(decide("", silent=True))
    assert (got.failure, got.choice.path, got.asked) == ("", None, None)


async def test_an_opt_out_survives_a_model_that_cant_be_loaded(mind, monkeypatch):
    def unavailable():
        raise ModelUnavailable("Couldn't download the model.")

    monkeypatch.setattr(threads, "load", unavailable)
    got = await mind.understand(decide("Stop calling me."))
    assert (got.failure, got.asked.request) == ("Couldn't download the model.", "opt_out")


async def test_a_model_that_hangs_is_given_up_on(mind, monkeypatch):
    threads.load()
    released = threading.Event()
    monkeypatch.setattr(deciding, "rank", lambda *arguments, **kw: released.wait(60))
    monkeypatch.setattr(threads, "SECONDS", 0.3)
    got = await mind.understand(decide())
    released.set()
    assert got.failure == "The built-in model didn't answer within 0.3 s."


async def test_an_answer_in_another_language_is_read_and_followed(mind):
    effect = read("Sí, quiero el pedido, por favor.", answer=Field(name="wants", type="yes_no"))
    got = await mind.understand(replace(effect, languages=("en", "es")))
    assert (got.answer.value, got.language, got.asked) == (True, "es", None)


async def test_a_question_is_a_request_only_when_no_path_covers_it(mind):
    price = replace(BOOK, id="p_price", condition="The caller asks how much it costs.")
    effect = decide("How much does it cost?", requests=("opt_out", "question"))
    covered = await mind.understand(replace(effect, offers=(price, BYE)))
    uncovered = await mind.understand(replace(effect, offers=(BYE,)))
    assert (covered.choice.path, covered.asked, uncovered.asked.request) == ("p_price", None, "question")


@pytest.mark.parametrize("purpose", ["reply", "closing", "handover", "read_back"])
async def test_a_sample_is_spoken_with_its_values_types(mind, purpose):
    heard = []
    got = await mind.reply(reply(purpose=purpose, sample=SAMPLE), heard.append)
    assert (tuple(heard), got.text, got.model) == (SAMPLE, "Does 2026-03-09 suit you?", "builtin")


@pytest.mark.parametrize(
    ("latest", "changes", "text"),
    [
        ("How long does delivery take?", {"purpose": "answer"}, "Delivery takes three working days."),
        ("Who won the cup?", {"purpose": "answer", "sample": SAMPLE}, ""),
        ("How long does delivery take?", {}, "Delivery takes three working days."),
        ("Hello there.", {}, ""),
        (
            "how long does delivery take",
            {"again": True, "sample": SAMPLE},
            "Delivery takes three working days. Does 2026-03-09 suit you?",
        ),
        ("My delivery took three days.", {"again": True, "sample": SAMPLE}, "Does 2026-03-09 suit you?"),
        ("How long does delivery take?", {"purpose": "answer", "sop": {"facts": SopChange(replace="")}}, ""),
    ],
)
async def test_with_no_llm_only_a_matching_passage_is_quoted(latest, changes, text):
    got, _ = await spoken(Mind(sop=FACTS), reply(latest, **changes))
    assert (got.failure, got.text, got.no_answer) == ("", text, not text)
    assert [passage.source for passage in got.passages] == ["SOP"] * text.startswith("Delivery")


@pytest.mark.parametrize(
    ("passage", "asked", "said"),
    [
        ("When will it arrive? Orders arrive in three days.", "How long?", "Orders arrive in three days."),
        ("¿Cuándo llega? Los pedidos llegan en tres días.", "¿Y cuándo?", "Los pedidos llegan en tres días."),
        ("Can I pay cash? Yes, at the door.", "can i pay cash", "Yes, at the door."),
        ("Can I pay cash? Yes, at the door.", "Is it card only?", None),
        ("Can I pay cash? Yes, at the door.", "Can I pay card?", None),
        ("Delivery: Orders arrive in three days.", "How long is delivery?", "Orders arrive in three days."),
        ("Delivery: How long is it? Orders take three days.", "And delivery?", "Orders take three days."),
        ("Sundays: We are closed all day.", "When are you closed?", None),
        ("Opening hours: 9 to 5.", "Your opening hours?", None),
        ("We open at 9:30 every day.", "When do you open?", None),
    ],
)
def test_a_passages_own_question_or_heading_is_said_only_when_it_is_needed(passage, asked, said):
    assert quoted_replies.as_answer(passage, asked) == (said or passage)


async def test_the_whole_passage_is_kept_for_the_call_page():
    faq = "When will my order arrive? Orders arrive within five days."
    got, _ = await spoken(Mind(sop={"questions": faq}), reply("When does my order come?", purpose="answer"))
    assert (got.text, got.passages[0].text) == ("Orders arrive within five days.", faq)
