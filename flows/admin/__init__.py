from flows.admin import access, agents, invitations, keys, sop, workspace_values  # noqa: F401
