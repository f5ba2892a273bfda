import pytest

from calls.takeovers import presence
from tests.support.chat_client import chat  # noqa: F401
from tests.support.staff import member  # noqa: F401


@pytest.fixture
def asha(member):  # noqa: F811
    """Support staff, who is available."""
    client = member("support")
    client.user.first_name = "Asha"
    client.user.save()
    presence.switch(client.user, True)
    return client
