import pytest

from calls.understanding.mind import Mind
from tests.support.llm_server import llm  # noqa: F401


@pytest.fixture
def mind(settings):
    # On a busy machine nothing should fail for lateness, except in the tests that set these again.
    settings.CALLPATH_DECISION_SECONDS = settings.CALLPATH_FIRST_TOKEN_SECONDS = 30
    settings.CALLPATH_STALL_SECONDS = 30
    return Mind.standalone()
