import pytest

from integrations.local import encoder
from integrations.local.hub import ModelUnavailable


@pytest.fixture
def no_models(monkeypatch):
    """As on an install that couldn't download them."""

    def missing(*args):
        raise ModelUnavailable("Not downloaded.")

    monkeypatch.setattr(encoder.Encoder, "run", missing)
