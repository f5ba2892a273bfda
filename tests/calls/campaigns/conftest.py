from tests.calls.campaigns.office import office  # noqa: F401
