from flows.admin import access, agents, keys, sop  # noqa: F401
