import numpy as np
import pytest

from integrations.local import embedding, english, entailment


@pytest.mark.parametrize("model", [embedding, english])
def test_near_meanings_have_near_vectors(model):
    parcel, delivery, soup = model.embed(["Where is my parcel?", "My package hasn't come.", "I like soup."])
    assert np.linalg.norm(parcel) == pytest.approx(1, abs=1e-3)
    assert parcel @ delivery > parcel @ soup + 0.3


def test_a_vector_does_not_depend_on_its_batch():
    texts = ["A rather longer sentence than the others here.", "Yes.", "Where is it?", "Where is it now?"]
    alone = np.array([embedding.embed([text])[0] for text in texts])
    assert (embedding.embed(texts) * alone).sum(axis=1) == pytest.approx(1, abs=1e-3)


def test_entailment_tells_what_follows():
    follows, contradicts = entailment.entail(
        [("I have a dog.", "I have a pet."), ("I have a dog.", "I have no pet.")]
    )
    assert follows > 0 > contradicts


def test_nothing_to_read():
    assert embedding.embed([]).shape == (0, embedding.DIMENSIONS)
    assert entailment.entail([]).shape == (0,)
