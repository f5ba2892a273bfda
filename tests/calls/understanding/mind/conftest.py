import pytest

from calls.understanding.mind import Mind
from tests.support.llm_server import llm  # noqa: F401


@pytest.fixture
def mind():
    return Mind.standalone()
