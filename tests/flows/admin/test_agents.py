import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from calls.lifecycle.transitions import create_call
from flows.models import Agent, Membership
from tests.flows.models.everything import EVERYTHING
from tests.flows.spec.build import flow, line

AGENTS = "/admin/flows/agent/"
EDITS = ["publish/", "import/", "versions/1/restore/"]
EDITS += [f"canvas/{route}/" for route in ("save", "merge", "read", "test-tool")]
READS = ["change/", "canvas/", "export/", "versions/", "versions/1/export/"]


@pytest.fixture
def agent(make_agent):
    agent = make_agent(EVERYTHING)
    agent.url = f"{AGENTS}{agent.pk}/"
    return agent


def test_a_new_agent_starts_from_an_example_or_a_prompt(staff):
    staff.post(f"{AGENTS}add/", {"start": "example", "example": "demo-booking"})
    staff.post(f"{AGENTS}add/", {"start": "prompt", "prompt": "Be kind.\r\nBe brief.", "name": "Kind"})
    assert "Write the prompt" in staff.post(f"{AGENTS}add/", {"start": "prompt", "prompt": " "}).text
    example, prompted = Agent.objects.all()
    assert (example.name, prompted.name) == ("Demo booking", "Kind")
    assert [step["instructions"] for step in prompted.document()["steps"]] == ["Be kind.\nBe brief."]


def test_an_example_is_published_after_its_part_which_is_added_once(staff):
    for example in ("clinic-receptionist", "payment-plan", "payment-plan"):
        staff.post(f"{AGENTS}add/", {"start": "example", "example": example})
    slugs = ["clinic-receptionist", "payment-plan", "payment-plan-2", "verify-identity"]
    assert [(agent.slug, agent.published.number) for agent in Agent.objects.all()] == [(s, 1) for s in slugs]
    assert Agent.objects.first().document()["parts"] == {"verify": {"agent": "verify-identity"}}


def test_an_export_imports_as_the_same_flow(staff, agent):
    file = SimpleUploadedFile("flow.json", staff.get(f"{agent.url}export/").text.encode("utf-16"))
    staff.post(f"{AGENTS}add/", {"start": "file", "file": file})
    assert Agent.objects.exclude(pk=agent.pk).get().document() == agent.document()


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "is empty"),
        (b"{", "line 1, column 2"),
        (b"[]", "Bolna, Retell"),
        (b'{"format": 1, "steps": []}', "errors"),
    ],
)
def test_a_bad_import_says_why(staff, agent, data, words):
    for url in (f"{AGENTS}add/", f"{agent.url}import/"):
        page = staff.post(url, {"start": "file", "file": SimpleUploadedFile("flow.json", data)}).text
        assert words in page.rpartition('role="alert"')[2].partition("</div>")[0]
    assert Agent.objects.get().revision == 1


def test_publishing_shows_the_changes_and_takes_only_the_draft_that_was_shown(staff, agent):
    agent.save_flow(flow(line(), line(id="lost"), name="<b>Bold</b>"))
    page = staff.get(f"{agent.url}publish/").text
    assert "Nothing leads to this step" in page and "Step “talk”" in page and "<b>Bold" not in page
    late = staff.post(f"{agent.url}publish/", {"revision": 1, "note": "My note"}).text
    assert "Nothing was published" in late and 'value="My note"' in late
    staff.post(f"{agent.url}publish/", {"revision": 2, "note": "My note"})
    assert [version.note for version in agent.published_versions()] == ["My note", ""]
    assert "nothing to publish" in staff.get(f"{agent.url}publish/").text


def test_any_two_versions_are_compared(staff, agent):
    for day in ("Monday", "Friday"):
        agent.save_flow(EVERYTHING | {"briefing": f"We are closed on {day}."})
        agent.publish()
    assert "on <del>Friday</del><ins>Monday</ins>." in staff.get(f"{agent.url}versions/?from=3&to=2").text
    assert {staff.get(f"{agent.url}versions/?from={key}").status_code for key in ("9", "x", "9" * 30)} == {
        404
    }


def test_the_draft_that_a_restore_or_an_import_replaces_can_be_had_back(staff, agent):
    agent.save_flow(flow(line(), name="Unpublished"))
    staff.post(f"{agent.url}versions/1/restore/")
    assert agent.document() == json.loads(staff.get(f"{agent.url}versions/1/export/").text)
    file = SimpleUploadedFile("flow.json", json.dumps(flow(line(), name="Imported")).encode())
    staff.post(f"{agent.url}import/", {"file": file})
    assert (agent.document()["name"], agent.steps.first().kind) == ("Everything", "line")
    drafts = list(staff.get(f"{agent.url}versions/").context["drafts"])
    assert [draft.document["name"] for draft in drafts] == ["Everything", "Unpublished"]
    staff.post(f"{agent.url}versions/{drafts[1].pk}/restore/")
    assert agent.document()["name"] == "Unpublished"


def test_an_import_keeps_the_agents_name_and_its_notes_go_with_a_restore(staff, agent, shared):
    def notes():
        return staff.get(f"{agent.url}canvas/").context["data"]["imported"]

    with (shared / "data/flows/retell-clinic.json").open("rb") as file:
        staff.post(f"{agent.url}import/", {"file": file})
    agent.refresh_from_db()
    assert notes() and (agent.name, agent.slug) == ("Everything", "everything")
    staff.post(f"{agent.url}versions/1/restore/")
    assert notes() == []


@pytest.mark.parametrize(("purpose", "calls_left"), [("playground", 0), ("real", 2)])
def test_only_real_calls_stop_an_agent_from_being_deleted(staff, make_agent, purpose, calls_left):
    agent = make_agent()
    create_call(agent.snapshot(), "chat", purpose="playground")
    create_call(agent.published, "chat", purpose=purpose)
    staff.get(f"{AGENTS}{agent.pk}/delete/")
    assert agent.calls.count() == 2
    staff.post(f"{AGENTS}{agent.pk}/delete/", {"post": "yes"})
    assert (agent.calls.count(), Agent.objects.exists()) == (calls_left, bool(calls_left))


def test_other_workspaces_see_nothing_and_viewers_cannot_edit(agent, outsider):
    client = outsider.staff
    assert {client.post(agent.url + page).status_code for page in EDITS} == {404}
    assert {client.get(agent.url + page).status_code for page in READS} == {404}
    assert "Everything" not in client.get(AGENTS).text + client.get("/admin/").text
    outsider.user.user_permissions.clear()
    Membership.objects.filter(user=outsider.user).update(workspace=agent.workspace, roles=["viewer"])
    assert {client.get(agent.url + page).status_code for page in READS} == {200}
    assert {client.post(agent.url + page).status_code for page in EDITS} == {403}


def test_a_draft_that_no_longer_passes_check_is_not_published(staff, api, make_agent):
    agent = make_agent(publish=False)
    tool = {"name": "look", "url": "https://crm.example.com/", "headers": {"X-Auth-Token": "opensesame"}}
    Agent.objects.update(body=agent.body | {"tools": [tool | {"description": "Looks them up."}]})
    assert "The draft has errors" in staff.post(f"/admin/flows/agent/{agent.pk}/publish/").text
    assert api.post(f"/api/v1/agents/{agent.pk}/publish/").status_code == 400
    assert not agent.published_versions()
