import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.test import Client
from django.utils import timezone
from rest_framework.test import APIClient

from calls.lifecycle.transitions import create_call
from calls.models import Call
from calls.records.models import AuditEntry, LoginAttempt
from flows.models import Agent, ApiKey, Membership
from tests.support.staff import PASSWORD


def new_key(staff, **form):
    page = staff.post("/admin/flows/apikey/add/", {"name": "CRM", **form})
    client = APIClient()
    client.credentials(HTTP_AUTHORIZATION="Bearer " + re.search(r'value="(cp_[\w-]+)"', page.text)[1])
    return client


def logged():
    return list(AuditEntry.objects.order_by("pk").values_list("actor", "action", "subject"))


def test_a_role_holds_only_in_its_own_workspace(member, agent, outsider, make_agent):
    theirs = make_agent(publish=False, workspace=outsider.workspace)
    dana = member("admin")
    Membership.objects.create(workspace=outsider.workspace, user=dana.user, roles=["viewer"])
    publish, page = f"/admin/flows/agent/{theirs.pk}/publish/", f"/admin/flows/agent/{theirs.pk}/change/"
    assert dana.post(publish).status_code == 404
    assert dana.get(page, {"workspace": outsider.workspace.pk}).status_code == 200
    assert dana.post(publish).status_code == 403
    assert dana.get(f"/admin/flows/agent/{agent.pk}/change/").status_code == 404
    assert Agent.objects.get(pk=theirs.pk).published is None


def test_asking_for_a_strangers_workspace_opens_nothing(member, outsider, make_agent):
    theirs = make_agent(workspace=outsider.workspace)
    url = f"/admin/flows/agent/{theirs.pk}/change/?workspace={outsider.workspace.pk}"
    assert member("admin").get(url).status_code == 404


def test_an_admin_adds_a_member_but_cannot_touch_an_account_or_their_own_roles(member, staff):
    dana, add = member("admin"), "/admin/flows/membership/add/"
    dana.post(add, {"username": "eve", "password": "a long first password", "roles": ["editor", "reviewer"]})
    assert User.objects.get(username="eve").memberships.get().roles == ["editor", "reviewer"]
    assert Client().login(username="eve", password="a long first password")

    taken = dana.post(add, {"username": "ALICE", "password": "now it is all mine", "roles": ["viewer"]})
    assert "username is taken" in taken.text
    assert Client().login(username="alice", password=PASSWORD)
    own = f"/admin/flows/membership/{dana.user.memberships.get().pk}/change/"
    assert (dana.get(own).status_code, dana.post(own, {"roles": ["viewer"]}).status_code) == (200, 403)


def test_a_key_does_only_what_its_scopes_allow(staff, agent):
    key = new_key(staff, limited="on", agents="read", campaigns="write")
    assert key.get("/api/v1/agents/").status_code == key.get("/api/v1/campaigns/").status_code == 200
    refused = key.post(f"/api/v1/agents/{agent.pk}/publish/", {})
    assert (refused.status_code, refused.data["detail"]) == (
        403,
        "This needs a key with the scope agents:write.",
    )
    assert key.get("/api/v1/calls/").status_code == 403


def test_scopes_that_would_be_ignored_are_refused(staff):
    assert "Turn this on" in staff.post("/admin/flows/apikey/add/", {"name": "CRM", "calls": "read"}).text
    assert not ApiKey.objects.exists()


def test_a_key_over_its_limit_waits_for_the_next_minute(staff):
    key = new_key(staff, rate_limit=3)
    answers = [key.get("/api/v1/agents/") for _ in range(4)]
    assert [answer.status_code for answer in answers] == [200, 200, 200, 429]
    assert 1 <= int(answers[-1]["Retry-After"]) <= 60
    ApiKey.objects.update(minute_began_at=timezone.now() - timedelta(seconds=61))
    assert key.get("/api/v1/agents/").status_code == 200


def test_a_revoked_key_stops_for_good(staff):
    key, row = new_key(staff), ApiKey.objects.get()
    staff.post("/admin/flows/apikey/", {"action": "revoke", "_selected_action": row.pk})
    assert key.get("/api/v1/agents/").data == {"detail": "That API key has been revoked."}
    assert "Revoked" in staff.get(f"/admin/flows/apikey/{row.pk}/change/").text
    assert staff.post(f"/admin/flows/apikey/{row.pk}/change/", {"name": "Back"}).status_code == 403


def test_guessing_is_stopped_without_locking_the_owner_out_elsewhere(staff):
    def attempt(name, password, address="203.0.113.7"):
        return Client().post("/admin/login/", {"username": name, "password": password}, REMOTE_ADDR=address)

    spellings = ["alice", " alice", "ａlice", "alice ", "alice"]
    assert [attempt(name, "wrong").status_code for name in spellings] == [200] * 5
    assert attempt("alice", PASSWORD).status_code == 429
    assert attempt("alice", PASSWORD, "203.0.113.8").status_code == 302
    LoginAttempt.objects.update(created_at=timezone.now() - timedelta(minutes=16))
    assert attempt("alice", PASSWORD).status_code == 302


def test_the_log_says_who_published_exported_listened_and_deleted(member, api, chat, agent, make_agent):
    call, spare, editor = Call.objects.get(pk=chat("Yes.")), make_agent(publish=False), member("editor")
    call.recording.save("call.wav", ContentFile(b"RIFF" * 100))
    assert member("viewer").post(f"/admin/flows/agent/{agent.pk}/publish/").status_code == 403
    assert api.put(f"/api/v1/agents/{agent.pk}/", {"flow": {}}).status_code == 400
    editor.get(f"/admin/flows/agent/{agent.pk}/change/")
    assert logged() == []

    editor.post(f"/admin/flows/agent/{spare.pk}/publish/")
    editor.get(f"/admin/flows/agent/{agent.pk}/export/")
    for part in ("0-99", "100-"):
        editor.get(f"/admin/calls/call/{call.pk}/recording/", headers={"Range": f"bytes={part}"})
    api.get(f"/api/v1/calls/{call.pk}/recording/")
    api.delete(f"/api/v1/agents/{spare.pk}/")
    person, key = editor.user.username, f"API key Tests ({ApiKey.objects.get().prefix})"
    assert logged() == [
        (person, "published", "Greeter"),
        (person, "exported", "Orders"),
        (person, "listened", str(call)),
        (key, "listened", str(call)),
        (key, "deleted", "Greeter"),
    ]
    assert len(api.get("/api/v1/audit/").data["results"]) == 5


@pytest.mark.parametrize("in_bulk", [False, True])
def test_a_deletion_is_logged_in_the_workspace_that_lost_the_row(staff, outsider, in_bulk):
    key = ApiKey.objects.get()
    if in_bulk:
        staff.post(
            "/admin/flows/apikey/", {"action": "delete_selected", "_selected_action": key.pk, "post": "yes"}
        )
    else:
        staff.post(f"/admin/flows/apikey/{key.pk}/delete/", {"post": "yes"})
    assert logged() == [("alice", "deleted", "Theirs")]
    assert "Theirs" in outsider.staff.get("/admin/records/auditentry/").text
    assert staff.post(f"/admin/records/auditentry/{AuditEntry.objects.get().pk}/delete/").status_code == 403


def test_an_agent_with_calls_is_kept_without_listing_them(staff, agent):
    call = create_call(agent.published, "chat")
    page = staff.post(f"/admin/flows/agent/{agent.pk}/delete/", {"post": "yes"}).text
    assert ("Its calls" in page, str(call) in page, Agent.objects.count()) == (True, False, 1)
