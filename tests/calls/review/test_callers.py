"""Test callers, as staff and API clients use them. Background work is done by hand."""

import json
import threading
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from calls.models import Call, DoNotCall
from calls.records.models import AuditEntry
from calls.review import agent_tests
from calls.review.callers import rounds
from calls.review.callers.wordings import from_condition
from calls.review.models import AgentTest, CallerRound, CallerRun
from calls.review.quotes import unquote
from integrations import outages
from tests.calls.review.acted_callers import GUEST, acting, booking
from tests.support.http_server import Server
from tests.support.llm_server import Answer, error

pytestmark = pytest.mark.django_db


@pytest.fixture
def system(settings):
    """The cafe's own."""
    settings.CALLPATH_ALLOWED_NETWORKS = ["127.0.0.1/32"]
    answer = json.dumps({"tables": 2, "owner": "Zebediah"}).encode()
    with Server(lambda asked: asked.reply(200, answer, {"Content-Type": "application/json"})) as server:
        yield server


def finish():
    for pk in CallerRound.objects.filter(status="running").values_list("pk", flat=True):
        while rounds.work_on(pk, 30):
            pass


def play(api, agent, **wanted):
    started = api.post(f"/api/v1/agents/{agent.pk}/callers/", wanted)
    assert started.status_code == 202, started.text
    finish()
    return api.get(f"/api/v1/callers/{started.json()['id']}/").json()


def save_and_run(api, found):
    for run in found["runs"]:
        assert api.post(f"/api/v1/caller-runs/{run['id']}/test/").status_code == 200
    agent_tests.run_due(60)
    return [test.failures for test in AgentTest.objects.all()]


def said(api, run):
    transcript = api.get(f"/api/v1/caller-runs/{run['id']}/").json()["transcript"]
    return [each["text"] for each in transcript if each["kind"] == "caller"]


def test_with_no_llm_every_path_is_reached_and_the_tests_cover_the_flow(api, staff, make_agent):
    needed = {"recipient_data.branch": {"required": True, "default": "North"}}
    agent = make_agent(booking() | {"variables": needed})
    found = play(api, agent)
    report = found["report"]
    assert (found["status"], report["unreached"], report["stuck"]) == ("done", [], [])
    assert report["paths_reached"] == report["paths"] == 4
    assert {each["outcome"] for each in report["outcomes"]} == {"booked", "too_many", "not_booked", "told"}
    words = [line for run in found["runs"] for line in said(api, run)]
    assert "A table, please." in words
    assert "I'd like to know when we are open" in words  # That path has only its condition.

    coverage = f"/admin/flows/agent/{agent.pk}/tests/coverage/"
    assert len(staff.get(coverage).json()["uncovered_paths"]) == 4
    assert save_and_run(api, found) == [[]] * len(found["runs"])
    covered = staff.get(coverage).json()
    assert (covered["uncovered_paths"], covered["uncovered_steps"]) == ([], [])
    assert not Call.objects.exists()


def test_the_report_says_why_a_path_was_not_reached(api, make_agent):
    flow = booking()
    size = next(step for step in flow["steps"] if step["id"] == "size")
    size["paths"].append(
        {
            "id": "huge",
            "to": "hours",
            "when": "rule",
            "order": 9,
            "rules": [{"field": "size", "op": "gt", "value": 10}],
        }
    )
    flow["steps"][0]["paths"][0]["examples"].insert(0, "Stop calling me.")
    report = play(api, make_agent(flow))["report"]
    assert [(each["path"], each["why"]) for each in report["unreached"]] == [
        ("huge", "On every route found to “How many?”, it doesn't hold or another path is taken first.")
    ]
    assert [(each["step"], each["words"]) for each in report["misread"]] == [("menu", "Stop calling me.")]
    assert not DoNotCall.objects.exists()


@pytest.mark.parametrize(
    ("condition", "language", "words"),
    [
        ("The caller wants to pay their bill.", "en", "I'd like to pay my bill"),
        ("The caller is not interested.", "en", "I'm not interested"),
        ("Billing", "en", "Billing"),
        ("El cliente quiere pagar su factura.", "es", "Quiero pagar mi factura"),
    ],
)
def test_a_condition_is_put_in_the_callers_mouth(condition, language, words):
    assert from_condition(condition, language) == words


def test_an_llm_plays_callers_at_once_and_only_a_reading_tool_is_called(
    api, make_agent, llm, settings, system
):
    settings.CALLPATH_DECISION_PROVIDER = "builtin"
    together, act = threading.Barrier(3, timeout=60), acting("A table, please.", "Four")

    def meeting(body):
        if len(body["messages"]) == 2:
            together.wait()
        return act(body)

    llm.form = meeting
    found = play(api, make_agent(booking(system.url)), **GUEST, count=3)
    report = found["report"]
    assert report["outcomes"] == [{"outcome": "booked", "callers": 3}]
    assert report["goals_met"] == 3
    assert [step["step"] for step in report["routes"][0]["steps"]][:3] == ["menu", "size", "look"]
    assert [(each.method, each.path) for each in system.received] == [("GET", "/tables")] * 3
    briefs = {body["messages"][0]["content"] for body in llm.requests}
    assert len(briefs) == 3
    assert all(GUEST["caller"] in brief and GUEST["goal"] in brief for brief in briefs)

    asked = len(llm.requests)
    assert save_and_run(api, found) == [[]] * 3
    assert (len(llm.requests), len(system.received)) == (asked, 3)


def test_a_test_passes_though_the_agents_llm_then_reads_the_words_otherwise(api, agent, model):
    reading, act = model.form, acting("Yes please")
    model.form = lambda body: (act if "playing a person" in body["messages"][0]["content"] else reading)(body)
    found = play(api, agent, **GUEST, count=1, channel="chat")
    assert found["runs"][0]["outcome"] == "booked"
    model.form = {"path": None}
    assert save_and_run(api, found) == [[]]


def test_a_private_value_that_a_real_tool_gave_is_not_kept(api, make_agent, llm, settings, system):
    settings.CALLPATH_DECISION_PROVIDER = "builtin"
    llm.form, flow = acting("A table, please.", "Four"), booking(system.url)
    next(step for step in flow["steps"] if step["id"] == "look")["private"] = ["owner"]
    found = play(api, make_agent(flow), **GUEST, count=1)
    assert save_and_run(api, found) == [[]]
    assert "Zebediah" not in str([*CallerRun.objects.values(), *AgentTest.objects.values(), llm.requests])


@pytest.mark.parametrize(
    ("lines", "step", "why"),
    [
        (["Purple elephants"] * 9, "menu", "4 turns in a row led nowhere"),
        (["A table, please.", "Purple", "Purple"], "size", "The agent couldn't get what it needed"),
        (["A table, please."], "size", "The caller gave up."),
    ],
)
def test_the_report_says_where_callers_got_stuck(api, make_agent, llm, settings, lines, step, why):
    settings.CALLPATH_DECISION_PROVIDER = settings.CALLPATH_REPLY_PROVIDER = "builtin"
    llm.form = acting(*lines)
    found = play(api, make_agent(booking()), **GUEST, count=1)
    assert [each["step"] for each in found["report"]["stuck"]] == [step]
    assert found["runs"][0]["why"].startswith(why)
    assert save_and_run(api, found) == [[]]


def test_a_caller_who_opts_out_bars_nobody(api, make_agent, llm, settings):
    settings.CALLPATH_DECISION_PROVIDER = "builtin"
    llm.form = acting("Stop calling me.")
    assert play(api, make_agent(booking()), **GUEST, count=1)["runs"][0]["outcome"] == "opted_out"
    assert not DoNotCall.objects.exists()


@pytest.mark.parametrize(
    "answer",
    [
        error(500, "Overloaded."),
        Answer(text="Sure! Here is a poem."),
        Answer(text='{"does": ["dances"], "words": 7}'),
        Answer(text='{"does": "speaks", "words": " \\u0000 "}'),
    ],
)
def test_an_llm_that_is_down_or_talks_nonsense_stops_the_round(api, agent, llm, answer):
    llm.form = answer
    found = play(api, agent, **GUEST, count=50)
    assert found["status"] == "stopped"
    assert "The caller's LLM failed." in found["why_stopped"]
    assert 3 <= len(found["runs"]) <= 10
    assert found["report"]["played"] == 0
    assert api.post(f"/api/v1/caller-runs/{found['runs'][0]['id']}/test/").status_code == 409


def test_the_agents_own_model_failing_is_not_blamed_on_the_flow(api, agent, llm, monkeypatch):
    reported = []
    monkeypatch.setattr(outages.Service, "failed", lambda *args, **keys: reported.append(args))
    llm.form = error(500, "Overloaded.")
    report = play(api, agent)["report"]
    assert report["stuck"] == []
    assert report["faults"][0]["why"].startswith("The agent's model failed.")
    assert reported == []


def test_a_round_goes_on_after_its_worker_died(api, make_agent):
    round = rounds.start(make_agent(booking()))
    assert rounds.work_on(round.pk, 0)
    first = CallerRun.objects.exclude(result="waiting").get()
    held = CallerRound.objects.filter(pk=round.pk)
    held.update(owner="dead", lease_until=timezone.now() + timedelta(seconds=10))
    assert not rounds.work_on(round.pk, 30)
    held.update(lease_until=timezone.now())
    finish()
    assert CallerRun.objects.get(pk=first.pk).story == first.story
    assert api.get(f"/api/v1/callers/{round.pk}/").json()["report"]["unreached"] == []


@pytest.mark.django_db(transaction=True)
def test_stopping_drops_the_requests_under_way(api, agent, llm):
    def stop_then_stall(body):
        rounds.stop(CallerRound.objects.all(), "Enough.")
        connection.close()
        return Answer(keys={}, delay=120)

    llm.form = stop_then_stall
    found = play(api, agent, **GUEST, count=1)
    assert (found["status"], found["runs"]) == ("stopped", [])
    assert llm.hung_up.wait(30)


def test_a_double_click_and_a_second_tab_start_one_round_and_save_one_test(staff, make_agent):
    agent = make_agent(booking())
    url = f"/admin/flows/agent/{agent.pk}/callers/"
    first, again = (staff.post(url, {"paths": 1, "_page": "one"}) for _ in range(2))
    assert first["Location"] == again["Location"]
    assert "running already" in staff.post(url, {"paths": 1, "_page": "two"}).text
    finish()
    run = CallerRound.objects.get().runs.filter(result="finished").first()
    saved = [staff.post(f"{first['Location']}runs/{run.pk}/", {"_page": tab}) for tab in ("one", "two")]
    assert saved[0]["Location"] == saved[1]["Location"]
    assert ">Every path</a>" in staff.get(url).text
    test = AgentTest.objects.get()
    logged = set(AuditEntry.objects.values_list("detail", flat=True))
    assert {f"Started the test callers {run.round_id}.", f"Added the test {test.pk}."} <= logged


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"goal": " "}, "This field is required."),
        ({"count": 51}, "less than or equal to 50"),
        ({"call_data": "[1]"}, "must be a JSON object"),
        ({"call_data": "{}"}, "its data lacks"),
    ],
)
def test_a_bad_description_is_refused_and_kept(staff, make_agent, llm, given, words):
    agent = make_agent(booking() | {"variables": {"recipient_data.name": {"required": True}}})
    page = staff.post(
        f"/admin/flows/agent/{agent.pk}/callers/", GUEST | {"count": 2, "channel": "chat"} | given
    )
    assert words in page.text
    assert GUEST["caller"] in page.text
    assert not CallerRound.objects.exists()


def test_with_no_llm_a_description_is_refused(api, agent):
    answer = api.post(f"/api/v1/agents/{agent.pk}/callers/", GUEST)
    assert answer.status_code == 400
    assert "No LLM is set up" in answer.json()["detail"]


def test_an_erased_example_goes_from_the_callers_that_said_it(api, make_agent):
    agent = make_agent(booking())
    save_and_run(api, play(api, agent))
    unquote(agent, ["A table, please."], since=timezone.now())
    assert "A table, please" not in str([*CallerRun.objects.values(), *AgentTest.objects.values()])
    assert AgentTest.objects.count() == 1  # The caller who asked for the hours.


def test_the_command_writes_scenarios_that_testflow_passes(callpath, tmp_path):
    (tmp_path / "flow.json").write_text(json.dumps(booking()))
    played = callpath("testcallers", tmp_path / "flow.json", "--save", tmp_path / "tests.json")
    assert played.returncode == 0, played.stdout + played.stderr
    assert "reached 4 of 4 paths" in played.stdout
    assert "4 passed, 0 failed." in callpath("testflow", tmp_path / "tests.json").stdout
