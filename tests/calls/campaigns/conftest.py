from tests.calls.campaigns.driven_campaign import driven  # noqa: F401
from tests.calls.campaigns.gate_rules import set_rules  # noqa: F401
