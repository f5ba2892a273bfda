import json

import pytest
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile

from flows.admin.step_form import KINDS
from flows.models import Agent
from tests.flows.admin.forms import shown, submit
from tests.flows.models.everything import EVERYTHING
from tests.flows.spec.build import flow, line

AGENTS = "/admin/flows/agent/"


@pytest.fixture
def agent(make_agent):
    agent = make_agent(EVERYTHING)
    agent.url = f"{AGENTS}{agent.pk}/"
    return agent


def step(agent, name):
    return next(step for step in agent.document()["steps"] if step["id"] == name)


def editors(agent):
    document = agent.document()
    yield from ("settings/", "json/", "tools/order/", f"paths/{document['global_paths'][0]['id']}/")
    for step in document["steps"]:
        yield f"steps/{step['id']}/"
        yield from (f"steps/{step['id']}/paths/{path['id']}/" for path in step.get("paths", []))


def test_saving_any_form_untouched_changes_nothing(staff, agent):
    before = agent.document()
    for page in editors(agent):
        assert submit(staff, agent.url + page).status_code == 302, page
        assert agent.document() == before, page


def test_a_form_shows_only_the_keys_of_its_kind(staff, agent):
    forms = {kind: shown(staff, f"{agent.url}new-step/?kind={kind}") for kind in KINDS}
    assert [kind for kind, form in forms.items() if "instructions" in form] == ["reply"]
    assert [kind for kind, form in forms.items() if "line@en" not in form] == ["reply", "branch"]
    assert [kind for kind, form in forms.items() if "repeat_after_silence" in form] == ["reply", "line"]


def test_every_kind_of_step_can_be_added(staff, agent):
    needs = {
        "ask": {"line@en": "When?", "answer.name": "day", "answer.type": "date"},
        "confirm": {"reads": ["colour"]},
        "keypad": {"save_as": "code", "max_digits": "4"},
        "action": {"tool": "order", "arguments-name": ["n", "id"], "arguments-value": ["2", "0042"]},
        "branch": {"otherwise": "bye"},
    }
    submit(staff, f"{agent.url}tools/order/", {"steps": []})
    for kind in KINDS:
        submit(staff, f"{agent.url}new-step/?kind={kind}", {"id": f"new_{kind}", **needs.get(kind, {})})
        assert step(agent, f"new_{kind}")["kind"] == kind
    assert step(agent, "new_action")["arguments"] == {"n": 2, "id": "0042"}
    assert step(agent, "new_ask")["answer"] == {"name": "day", "type": "date"}


def test_renaming_a_step_or_a_tool_updates_what_names_it(staff, agent):
    for old in ("intro", "colour", "send", "human", "bye"):
        submit(staff, f"{agent.url}steps/{old}/", {"id": old.upper()})
    submit(staff, f"{agent.url}tools/order/", {"name": "buy"})
    document = agent.document()
    assert (document["start"], document["on_request"]) == ("INTRO", {"person": "HUMAN"})
    assert (document["tools"][0]["steps"], document["global_paths"][0]["to"]) == (["SEND"], "BYE")
    assert (step(agent, "sure")["reads"], step(agent, "SEND")["tool"]) == (["COLOUR"], "buy")


def test_changing_a_steps_kind_keeps_its_words_and_paths(staff, agent):
    submit(staff, f"{agent.url}steps/talk/?kind=line")
    changed = step(agent, "talk")
    assert (changed["line"], len(changed["paths"]), "instructions" in changed) == ({"en": "Yes?"}, 2, False)


def test_a_step_is_deleted_with_the_paths_to_it_unless_check_objects(staff, agent):
    submit(staff, f"{agent.url}steps/wait/", {"_delete": ""})
    assert [path["to"] for path in step(agent, "sort")["paths"]] == ["colour"]
    assert "Nothing was saved" in submit(staff, f"{agent.url}steps/colour/", {"_delete": ""}).text
    assert step(agent, "colour")


def test_settings_are_edited_key_by_key(staff, agent):
    changes = {
        "welcome@hi": "",
        "voicemail": "hang_up",
        "settings.max_seconds": "90",
        "models.decision.effort": "low",
    }
    submit(staff, f"{agent.url}settings/", changes)
    document = agent.document()
    assert document["settings"] == {
        "voicemail": "hang_up",
        "record": False,
        "words_to_interrupt": 0,
        "max_seconds": 90,
    }
    assert document["welcome"] == {"en": "Hello {name}."}
    assert document["models"]["decision"] == {"model": "builtin", "effort": "low"}


def test_a_refused_save_says_why_and_keeps_what_was_typed(staff, agent):
    rule = {"to": "bye", "rules-field": "_message", "rules-op": "regex", "rules-value": "(oops"}
    page = submit(staff, f"{agent.url}steps/talk/new-path/?kind=rule", rule).text
    assert "bad regex" in page and 'value="(oops"' in page
    assert len(step(agent, "talk")["paths"]) == 2


def test_a_save_over_someone_elses_is_refused(staff, agent):
    opened = shown(staff, f"{agent.url}steps/bye/")
    submit(staff, f"{agent.url}steps/bye/", {"outcome": "theirs"})
    assert "Someone else has saved" in staff.post(f"{agent.url}steps/bye/", opened | {"outcome": "mine"}).text
    assert "Nothing was published" in staff.post(f"{agent.url}publish/", {"revision": 1}, follow=True).text
    assert (step(agent, "bye")["outcome"], agent.published_versions().count()) == ("theirs", 1)


def test_an_export_imports_as_the_same_flow(staff, agent):
    exported = staff.get(f"{agent.url}export/").text
    staff.post(f"{AGENTS}add/", {"file": SimpleUploadedFile("flow.json", exported.encode("utf-16"))})
    assert Agent.objects.exclude(pk=agent.pk).get().document() == agent.document()


@pytest.mark.parametrize(
    ("data", "words"), [(b"{", "line 1, column 2"), (b"[]", "JSON object"), (b'{"a": 1}', "Unknown key")]
)
def test_a_bad_import_says_why(staff, agent, data, words):
    for url in (f"{AGENTS}add/", f"{agent.url}json/"):
        assert words in submit(staff, url, {"file": SimpleUploadedFile("flow.json", data)}).text
    assert Agent.objects.get().revision == 1


def test_the_page_shows_findings_and_changes_and_a_version_can_be_restored(staff, agent):
    agent.save_flow(flow(line(), line(id="lost"), name="<b>Bold</b>"))
    page = staff.get(f"{agent.url}change/").text
    assert "Nothing leads to this step" in page and "Step talk is gone" in page and "<b>Bold" not in page
    staff.post(f"{agent.url}versions/1/restore/")
    assert agent.document() == json.loads(staff.get(f"{agent.url}versions/1/export/").text)


def test_other_workspaces_and_viewers_cannot_edit(agent, outsider):
    pages = [*editors(agent), "publish/", "versions/1/restore/"]
    assert {outsider.staff.post(agent.url + page).status_code for page in [*pages, "change/", "export/"]} == {
        404
    }
    assert "Everything" not in outsider.staff.get(AGENTS).text + outsider.staff.get("/admin/").text
    agent.workspace.members.add(outsider.user)
    outsider.user.user_permissions.set(Permission.objects.filter(codename="view_agent"))
    assert outsider.staff.get(f"{agent.url}change/").status_code == 200
    assert {outsider.staff.post(agent.url + page).status_code for page in pages} == {403}


def test_an_agent_is_built_and_published_in_a_browser(page):
    page.login()
    page.get_by_text("+ New agent").click()
    page.fill("[name=name]", "Reminder")
    page.get_by_role("button", name="Save").click()
    page.get_by_text("Add a path").click()
    page.locator(".cp-kinds").get_by_text("Rule", exact=False).click()
    page.wait_for_url("**/?kind=rule")
    page.select_option("[name=to]", "goodbye")
    for field, value in [("_step_turns", "3"), ("_message", "bye")]:
        page.locator("[name=rules-field]").last.fill(field)
        page.locator("[name=rules-value]").last.fill(value)
        page.get_by_text("+ Add a row").click()
    page.get_by_role("button", name="Save").click()
    page.get_by_text('_step_turns is 3 and _message is "bye"').wait_for()
    page.get_by_role("button", name="Publish").click()
    page.get_by_text("Version 1 is published").wait_for()
    assert Agent.objects.get().published.flow.name == "Reminder"
