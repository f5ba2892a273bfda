from tests.calls.campaigns.driven_campaign import driven  # noqa: F401
from tests.support.staff import chat  # noqa: F401
