import json

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import User
from django.core.management import call_command

from calls.review import agent_tests, replays
from calls.review.erasure import forget
from calls.review.models import ReplayedCall, Review
from flows.models import Membership
from tests.calls.admin.reading import having, texts
from tests.calls.review.demo_agent import BUSY, Noting, keep, past, ring, sales
from tests.support.llm_server import error
from tests.support.stepped_call import ai, ask, end, flow_of, line, rule, tool

MENDED = sales(f"The caller prefers next week, or says: {BUSY}.")


def correct(api, call, to, **more):
    return api.post(f"/api/v1/decisions/{call.decisions.last().pk}/review/", {"to": to, **more})


def failures(agent):
    agent_tests.queue(agent.tests.all())
    agent_tests.run_due(60)
    return agent.tests.get().failures


def examples(agent):
    return agent.document()["steps"][0]["paths"][1].get("examples")


def test_a_correction_fails_until_the_flow_is_mended_and_only_its_turn_asks_the_model(agent, api, model):
    call = past(agent, ("Who is this", None, 0.9), (BUSY, None, 0.55))
    assert correct(api, call, "later").json()["test"] == str(agent.tests.get().pk)
    [failure] = failures(agent)
    assert failure.startswith("Turn 3")
    assert "later" in failure
    assert len(model.requests) == 1
    agent.save_flow(MENDED)
    assert failures(agent) == []


def test_an_example_mends_it_and_a_second_review_takes_both_back(agent, api, model):
    call = past(agent, (BUSY, None, 0.55))
    assert correct(api, call, "later", example=True).json()["example_added"]
    assert (examples(agent), failures(agent)) == ([BUSY], [])
    assert correct(api, call, None).json()["right"]
    assert (examples(agent), agent.tests.count()) == (None, 0)


def test_a_model_that_is_down_doesn_t_pass_a_test_of_a_stay(agent, api, model):
    correct(api, past(agent, ("Hmm", "ai_booked", 0.85)), None)
    assert failures(agent) == []
    model.form = error(400, "Down")
    assert "failed safe" in failures(agent)[0]


@pytest.mark.parametrize("body", [{}, {"to": "nowhere"}, {"to": ["later"]}, {"to": "later", "example": 7}])
def test_a_bad_review_is_refused(agent, api, body):
    made = past(agent, (BUSY, None, 0.55)).decisions.get()
    assert api.post(f"/api/v1/decisions/{made.pk}/review/", body).status_code == 400
    assert api.get("/api/v1/reviews/?waiting=true").json()["results"][0]["decision"] == made.pk


def test_a_correction_after_secret_digits_is_kept_and_says_why_it_is_no_test(make_agent, api):
    pin = {"id": "pin", "kind": "keypad", "save_as": "pin", "secret": True}
    agent = make_agent(flow_of(pin, line("menu", None, ai("bye")), end()))
    answer = correct(api, keep(agent, ring(agent).press("1234#").play().turn("done")), "bye").json()
    assert (answer["right"], answer["test"]) == (False, None)
    assert "secret digits" in answer["notes"][0]


def test_a_voice_call_that_cut_into_the_welcome_still_becomes_a_test(make_agent, api, model):
    agent = make_agent(sales(welcome="Hello, this is the shop."))
    phone = Noting(agent.document()).turn("hello hello who is there").wait(3).turn(BUSY)
    assert correct(api, keep(agent, phone), "later").json()["notes"] == []
    agent.save_flow(MENDED | {"welcome": "Hello, this is the shop."})
    assert failures(agent) == []


def test_a_saved_call_exports_for_testflow_and_covers_its_paths(make_agent, staff, tmp_path, capsys):
    save = {"id": "save", "kind": "action", "tool": "save", "paths": [rule("sorry", "_result", "eq", "full")]}
    code = {"id": "code", "kind": "keypad", "line": "Your code?", "save_as": "code"}
    steps = ask("seats", "number", rule("bye", "seats", "gt", 9)), code, save, end(), end("sorry")
    agent = make_agent(flow_of(*steps, tools=[tool("save")]))
    phone = ring(agent).wait(9).turn("four", 4).press("12#").play().tool_answers({"result": "full"}).play()
    call = keep(agent, phone, purpose="playground")
    staff.post(f"/admin/calls/call/{call.pk}/save-as-test/", {"name": "Full", "assume_models": "on"})
    last = agent.tests.get().scenario["turns"][-1]
    assert (last["keys"], last["assume"]) == ("12#", {"tools": [{"result": "full"}]})
    assert last["expect"] == {"step": "sorry", "outcome": "completed", "values": {"code": "12"}}

    assert failures(agent) == []
    url = f"/admin/flows/agent/{agent.pk}/tests/"
    assert texts(staff.get(url), having("review-uncovered") + "//strong") == ["seats → bye"]
    (file := tmp_path / "tests.json").write_bytes(staff.get(url + "export/").content)
    call_command("testflow", file, "--scripted", "--json")
    assert json.loads(capsys.readouterr().out)["passed"]


def test_a_saved_call_leaves_the_words_to_the_model(agent, staff, model):
    call = past(agent, ("Yes please", "ai_booked", 0.9))
    staff.post(f"/admin/calls/call/{call.pk}/save-as-test/", {"name": "Agrees"})
    assert failures(agent) == []
    agent.save_flow(json.loads(json.dumps(sales()).replace("Yes please", "Never")))
    assert 'step should be "booked"' in failures(agent)[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "JSON"),
        ("[]", "object"),
        ('{"name": "x", "turns": [{"say": "hi"}]}', "first turn"),
        (r'{"name": "x", "turns": [{"connect": true, "expect": {"step": "\u0000"}}]}', "NUL"),
    ],
)
def test_a_bad_scenario_is_explained_and_kept(agent, staff, text, cause):
    page = staff.post(f"/admin/flows/agent/{agent.pk}/tests/new/", {"scenario": text})
    assert cause in texts(page, "//form" + having("cp-bad"))[0]
    assert (texts(page, "//textarea[@name='scenario']"), agent.tests.count()) == ([text], 0)


def test_a_failing_test_stops_the_api_s_publish_until_it_is_overridden(agent, api, model):
    correct(api, past(agent, (BUSY, None, 0.55)), "later")
    agent.save_flow(sales("Still no better."))
    url = f"/api/v1/agents/{agent.pk}/publish/"
    refused = api.post(url)
    assert (refused.status_code, agent.published_versions().count()) == (409, 1)
    assert BUSY in refused.json()["tests"][0]["name"]

    assert api.post(url, {"override": True}).json()["number"] == 2
    agent.save_flow(MENDED)
    assert api.post(url, {"override": True}).json()["number"] == 3
    logged = LogEntry.objects.get(change_message__contains="Overrode").change_message
    assert "version 2" in logged
    assert "API key “Tests”" in logged


def test_a_failing_test_stops_the_publish_page_until_it_is_overridden(agent, api, staff, model):
    correct(api, past(agent, (BUSY, None, 0.55)), "later")
    agent.save_flow(sales("Still no better."))
    url = f"/admin/flows/agent/{agent.pk}/publish/"
    refused = staff.post(url, {"revision": agent.revision})
    assert "1 test fails on this draft." in refused.text
    assert texts(refused, "//label[input[@name='override']]")
    assert agent.published_versions().count() == 1
    staff.post(url, {"revision": agent.revision, "override": "on"})
    assert agent.published_versions().count() == 2
    assert LogEntry.objects.get(change_message__startswith="Overrode").user == staff.user


def test_forgetting_a_call_leaves_none_of_its_words(agent, api):
    gone, kept = past(agent, (BUSY, None, 0.55)), past(agent, ("Not this week", None, 0.55))
    for call in (gone, kept):
        correct(api, call, "later", example=True)
    replays.start(agent)
    forget([gone.pk])
    assert examples(agent) == ["Not this week"]
    assert BUSY not in str(list(agent.versions.values("document")))
    for rows in (agent.tests, Review.objects, ReplayedCall.objects):
        assert rows.get().call == kept


def test_another_workspace_sees_none_of_an_agent_s_pages(agent, api, outsider):
    call = past(agent, (BUSY, None, 0.55))
    test, replay = correct(api, call, "later").json()["test"], replays.start(agent).pk
    pages = [
        "tests",
        "tests/export",
        "tests/new",
        f"tests/{test}",
        "replays",
        f"replays/{replay}",
        "accuracy",
    ]
    for route in [*pages, "evidence"]:
        assert outsider.staff.get(f"/admin/flows/agent/{agent.pk}/{route}/").status_code == 404
    for route in ["tests/run", f"tests/{test}/delete"]:
        assert outsider.staff.post(f"/admin/flows/agent/{agent.pk}/{route}/").status_code == 404
    assert outsider.staff.get(f"/admin/calls/call/{call.pk}/save-as-test/").status_code == 404
    assert outsider.api.get(f"/api/v1/replays/{replay}/").status_code == 404
    assert outsider.api.post(f"/api/v1/agents/{agent.pk}/replay/").status_code == 404


def test_a_second_review_does_as_its_form_says_and_within_its_role(agent, staff, workspace, client):
    url = f"/admin/review/review/{past(agent, (BUSY, None, 0.55)).decisions.last().pk}/change/"
    staff.post(url, {"to": "later", "example": "on"})
    client.force_login(reviewer := User.objects.create_user("rae", is_staff=True))
    Membership.objects.create(workspace=workspace, user=reviewer, roles=["reviewer"])
    assert "example stays in the draft" in client.post(url, {"to": ""}, follow=True).text
    assert examples(agent) == [BUSY]
    staff.post(url, {"to": "later", "example": "on"})
    assert examples(agent) == [BUSY]
    assert "was taken out of the draft" in staff.post(url, {"to": "later"}, follow=True).text
    assert examples(agent) is None
