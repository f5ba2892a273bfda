from tests.calls.campaigns.driven_campaign import driven  # noqa: F401
from tests.support.bucket_server import bucket  # noqa: F401
from tests.support.staff import member  # noqa: F401
