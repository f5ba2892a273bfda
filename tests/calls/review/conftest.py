import pytest

from tests.calls.review.demo_agent import by_wording, sales
from tests.support.llm_server import llm  # noqa: F401
from tests.support.staff import permitted  # noqa: F401


@pytest.fixture(autouse=True)
def no_sample(settings):
    settings.CALLPATH_REVIEW_SAMPLE = 0


@pytest.fixture
def agent(make_agent):
    return make_agent(sales())


@pytest.fixture
def model(llm, settings):  # noqa: F811
    settings.CALLPATH_DRAFTS = 0
    llm.form = by_wording
    return llm
