from tests.calls.campaigns.driven_campaign import driven  # noqa: F401
from tests.support.llm_server import llm  # noqa: F401
from tests.support.staff import agent, chat, member  # noqa: F401
