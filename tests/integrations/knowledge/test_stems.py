from importlib import import_module
from zlib import crc32

import numpy as np
import pytest
from django.apps import apps

from integrations.knowledge.index import Index
from integrations.knowledge.models import Passage
from integrations.knowledge.words import terms

stem_again = import_module("integrations.knowledge.migrations.0003_stem_again").stem_again


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Bookings", "booking"),
        ("classes", "class"),
        ("Deliveries", "delivery"),
        ("फ़ीस", "फीस"),
        ("envío", "envio"),
    ],
)
def test_two_forms_of_a_word_are_one_term(one, other):
    assert terms(one) == terms(other) != []


def test_passages_stored_with_earlier_stems_are_found_by_their_words(workspace):
    base = workspace.knowledge_bases.create(name="Shop")
    document = base.documents.create(name="faq.txt", status="ready", passage_count=501)
    earlier = np.array([crc32(b"bookin")], "<u4").tobytes()
    Passage.objects.bulk_create(
        Passage(document=document, position=at, text="Bookings", vector=b"", terms=earlier)
        for at in range(501)
    )

    stem_again(apps, None)

    stored = [np.frombuffer(each, "<u4") for each in Passage.objects.values_list("terms", flat=True)]
    found = Index(np.zeros((501, 1)), stored).nearest("bookings", np.zeros(1), 501)
    assert all(score > 0 for _, _, score in found)
