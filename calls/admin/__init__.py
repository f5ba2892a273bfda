from calls.admin import calls  # noqa: F401
