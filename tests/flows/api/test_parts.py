"""Slugs, and agents as each other's parts."""

import json

from asgiref.sync import async_to_sync
from django.core.files.uploadedfile import SimpleUploadedFile

from calls.lifecycle.transitions import create_call
from calls.live import inbox
from calls.live.states import first_state
from tests.support.stepped_call import ask, end, flow_of, line, tool

AGENTS = "/api/v1/agents/"


def verify(question="Born?", **keys):
    return flow_of(ask("dob", "date", line=question), end(outcome="verified"), slug="verify-identity", **keys)


def holding(slug, **keys):
    return flow_of({"id": "who", "kind": "part", "part": "p"}, end(), parts={"p": {"agent": slug}}, **keys)


def question_of(version):
    return next(step.line for step in version.flow.by_id.values() if step.question)


def test_every_agent_has_a_slug_of_its_own(api, make_agent, outsider):
    slugs = [make_agent(flow_of(end(), name=name)).slug for name in ("Café Ann's", "Cafe Anns", "नमस्ते")]
    assert slugs == ["cafe-anns", "cafe-anns-2", "nmste"]
    agent = make_agent(verify())
    make_agent(verify(), workspace=outsider.workspace)
    assert [found["id"] for found in api.get(AGENTS, {"slug": "verify-identity"}).json()["results"]] == [
        str(agent.pk)
    ]
    refused = api.post(AGENTS, {"flow": verify()})
    assert (refused.status_code, "has the slug" in refused.json()["errors"][0]["message"]) == (400, True)
    assert (
        api.put(f"{AGENTS}{agent.pk}/", {"flow": flow_of(end(), name="Renamed")}).json()["slug"]
        == "verify-identity"
    )


def test_publishing_freezes_a_copy_and_lists_who_holds_an_older_one(api, staff, make_agent):
    part = make_agent(verify())
    bank = make_agent(holding("verify-identity", name="Bank"))
    outer = make_agent(holding("bank", name="Outer"))
    tried = bank.snapshot()
    part.save_flow(verify("Your birthday?"))
    assert "Bank</a> holds version 1" in staff.get(f"/admin/flows/agent/{part.pk}/publish/").text

    older = api.post(f"{AGENTS}{part.pk}/publish/").json()["older_copies"]
    assert [(each["slug"], each["version"]) for each in older] == [("bank", 1), ("outer", 1)]
    assert [question_of(v) for v in (bank.published, tried, bank.snapshot())] == [
        "Born?",
        "Born?",
        "Your birthday?",
    ]
    assert "There is nothing to publish" not in staff.get(f"/admin/flows/agent/{bank.pk}/publish/").text
    assert (bank.publish().number, question_of(bank.published), bank.publish().number) == (
        2,
        "Your birthday?",
        2,
    )
    assert [each["slug"] for each in api.post(f"{AGENTS}{part.pk}/publish/").json()["older_copies"]] == [
        "outer"
    ]

    part.delete()
    assert first_state(create_call(outer.published, "chat")).step == "who"
    assert question_of(outer.published) == "Born?"


def test_a_restored_version_names_its_part_again(make_agent):
    make_agent(verify())
    bank = make_agent(holding("verify-identity"))
    bank.save_flow(bank.published.document)
    assert (bank.document()["parts"], bank.revision) == ({"p": {"agent": "verify-identity"}}, 1)


def test_a_part_must_be_in_the_workspace_published_and_no_circle(api, make_agent, outsider):
    make_agent(verify(), workspace=outsider.workspace)
    [error] = api.post(AGENTS, {"flow": holding("verify-identity")}).json()["errors"]
    assert (error["step"], "no agent in this workspace" in error["message"]) == ("who", True)

    part = make_agent(verify(), publish=False)
    bank = api.post(AGENTS, {"flow": holding("verify-identity", name="Bank")}).json()
    assert "never been published" in bank["warnings"][-1]["message"]
    assert api.post(f"{AGENTS}{bank['id']}/publish/").status_code == 400
    part.publish()
    assert api.post(f"{AGENTS}{bank['id']}/publish/").status_code == 201

    [error] = api.put(f"{AGENTS}{part.pk}/", {"flow": holding("bank")}).json()["errors"]
    assert "verify-identity → bank → verify-identity" in error["message"]


def test_commands_find_a_slug_in_the_same_folder(callpath, tmp_path):
    turns = [{"connect": True, "expect": {"step": "who.dob", "said": ["Born?"]}}]
    files = {
        "identity.json": verify(),
        "bank.json": holding("verify-identity"),
        "lost.json": holding("nobody"),
        "other.json": flow_of(line("a")),
        "tests.json": {"flow": "bank.json", "scenarios": [{"name": "Asks", "turns": turns}]},
    }
    for name, document in files.items():
        (tmp_path / name).write_text(json.dumps(document))
    checked = callpath("checkflow", tmp_path / "bank.json", tmp_path / "lost.json").stdout
    assert ("bank.json: OK" in checked, 'Step who: The part "p" names the agent "nobody"' in checked) == (
        True,
        True,
    )
    assert callpath("testflow", "--scripted", tmp_path / "tests.json").returncode == 0


def test_a_file_that_names_a_part_is_imported_or_refused_with_the_cause(staff, make_agent):
    agent = make_agent()

    def imported(document):
        file = SimpleUploadedFile("flow.json", json.dumps(document).encode())
        return staff.post(f"/admin/flows/agent/{agent.pk}/import/", {"file": file})

    assert "no agent in this workspace has that slug" in imported(holding("verify-identity")).text
    make_agent(verify())
    slug = agent.slug
    assert imported(verify()).status_code == 302  # It stays the same agent, so it takes no other's slug.
    agent.refresh_from_db()
    assert (agent.slug, agent.document().get("slug", slug)) == (slug, slug)
    file = SimpleUploadedFile("flow.json", json.dumps(verify()).encode())
    assert "has the slug" in staff.post("/admin/flows/agent/add/", {"start": "file", "file": file}).text
    imported(holding("verify-identity"))
    agent.refresh_from_db()
    assert agent.document()["parts"] == {"p": {"agent": "verify-identity"}}


def test_a_rehearsal_keeps_a_parts_tool_from_writing(transactional_db, make_agent):
    part = flow_of(
        {"id": "act", "kind": "action", "tool": "save", "save_as": "got"}, end(), tools=[tool("save")]
    )
    who = {"id": "who", "kind": "part", "part": "p", "save_as": "p"}
    call = create_call(
        make_agent(flow_of(who, end(), parts={"p": part})).published, "chat", purpose="rehearsal"
    )
    async_to_sync(inbox.attend)(call.pk)
    call.refresh_from_db()
    assert (call.outcome, call.collected_fields["p"]["got"]["rehearsal"]) == ("completed", "Not sent.")
