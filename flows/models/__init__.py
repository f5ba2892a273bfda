from flows.models.agents import Agent, Path, StaleRevision, Step, TestsFail
from flows.models.invitations import Invitation
from flows.models.keys import ApiKey, IdempotentRequest
from flows.models.submissions import Submission
from flows.models.versions import Version
from flows.models.workspace_values import WorkspaceValue
from flows.models.workspaces import Membership, Sop, Workspace

__all__ = [
    "Agent",
    "ApiKey",
    "IdempotentRequest",
    "Invitation",
    "Membership",
    "Path",
    "Sop",
    "StaleRevision",
    "Step",
    "Submission",
    "TestsFail",
    "Version",
    "Workspace",
    "WorkspaceValue",
]
