from flows.admin import access, agents  # noqa: F401
