"""The Test button of a tool on the canvas."""

import uuid

from django.http import HttpRequest

from flows.canvas.parts import Document
from flows.canvas.tool_test import trial_request
from flows.canvas.views import EditRefused, takes
from flows.models import Agent, WorkspaceValue
from flows.spec import limits
from flows.web.api.waits import wait_for
from integrations.tools.request import call_tool


@takes(tool=dict, variables=dict, arguments=dict, values=dict)
def try_tool(request: HttpRequest, agent: Agent, tool: Document, **given: Document) -> Document:
    if fault := limits.data_fault(given):
        raise EditRefused(f"What was typed {fault}.")
    try:
        effect = trial_request(tool, WorkspaceValue.of(agent.workspace_id), **given)
    except ValueError as error:
        raise EditRefused(str(error)) from None
    key = f"test-{uuid.uuid4()}"
    answered = wait_for(call_tool, effect, workspace_id=agent.workspace_id, idempotency_key=key)
    return {"answer": answered.answer, "failure": answered.failure, "ms": answered.ms}
