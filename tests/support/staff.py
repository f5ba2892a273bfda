"""Staff with roles, and real chats that need no model."""

import pytest
from django.contrib.auth.models import Permission, User
from django.test import Client

from flows.models import Membership

PASSWORD = "correct horse battery"
FLOW = {
    "format": 1,
    "name": "Orders",
    "opening": "speak",
    "steps": [
        {
            "id": "ask",
            "kind": "ask",
            "line": "Do you still want it?",
            "answer": {"name": "wanted", "type": "yes_no"},
            "paths": [
                {
                    "id": "yes",
                    "to": "kept",
                    "when": "rule",
                    "rules": [{"field": "wanted", "op": "eq", "value": True}],
                },
                {"id": "paid", "to": "kept", "when": "event", "event": "paid"},
                {"id": "no", "to": "dropped", "when": "always"},
            ],
        },
        {"id": "kept", "kind": "end", "line": "It is on its way.", "outcome": "kept"},
        {"id": "dropped", "kind": "end", "line": "It is cancelled.", "outcome": "dropped"},
    ],
}


@pytest.fixture
def agent(make_agent):
    return make_agent(FLOW)


@pytest.fixture
def chat(transactional_db, api, agent):
    """`chat("Yes.", **body)` runs a chat through the API, and returns its id."""

    def run(*turns, headers=None, **body):
        made = api.post("/api/v1/calls/", {"agent": agent.pk, "channel": "chat", **body}, headers=headers)
        assert made.status_code == 201, made.data
        for words in turns:
            assert api.post(f"/api/v1/calls/{made.data['id']}/messages/", {"text": words}).status_code == 200
        return made.data["id"]

    return run


@pytest.fixture
def member(workspace):
    """`member("viewer")` is a client logged in with those roles. It has `.user`."""

    def make(*roles, workspace=workspace):
        client = Client()
        client.user = User.objects.create_user(f"{'-'.join(roles)}-{workspace.pk}", is_staff=True)
        Membership.objects.create(workspace=workspace, user=client.user, roles=list(roles))
        client.force_login(client.user)
        return client

    return make


@pytest.fixture
def permitted(workspace):
    """A client for a colleague who has only these permissions."""

    def make(*codenames):
        user = User.objects.create(username="-".join(("carol", *codenames)), is_staff=True)
        user.user_permissions.set(Permission.objects.filter(codename__in=codenames))
        workspace.members.add(user)
        client = Client()
        client.force_login(user)
        return client

    return make
