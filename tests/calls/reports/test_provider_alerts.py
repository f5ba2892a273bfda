import json
from datetime import timedelta

import pytest
from asgiref.sync import async_to_sync

from calls.reports import tasks
from calls.reports.models import Alert, AlertRule
from calls.understanding.mind import Mind
from integrations import outages
from integrations.webhooks.models import Event
from tests.calls.campaigns.driven_campaign import ORDERS, phones
from tests.calls.campaigns.offer_flow import STEPS
from tests.support.effects import decide
from tests.support.llm_server import Answer, error
from tests.support.twilio_server import wait_for

NO_CREDIT = {"message": "You exceeded your current quota.", "type": "insufficient_quota"}


@pytest.fixture
def turn(workspace):
    return lambda: async_to_sync(Mind.for_workspace(workspace).understand)(decide())


def test_staff_hear_once_of_a_provider_that_keeps_failing(
    llm, turn, driven, workspace, staff, outsider, mailoutbox, settings, monkeypatch
):
    settings.CALLPATH_SENDS_EMAIL = True
    AlertRule.objects.create(workspace=workspace, emails="ops@example.com")
    monkeypatch.setattr(outages, "PAUSES", (0.05,))
    llm.form = error(503, "Too <b>busy</b>.")
    turn()
    wait_for(outages.confirmed)
    for _ in range(2):
        tasks.watch_providers()
        tasks.watch_for_trouble()

    words = "The provider openai keeps failing"
    [mail], event = mailoutbox, json.loads(Event.objects.get(type="alert.raised").body)["data"]
    assert (words in mail.subject, "answered 503" in mail.body) == (True, True)
    assert (event["kind"], event["provider"], event["agent"]) == ("provider", "openai", None)
    assert "&lt;b&gt;busy" in staff.get("/admin/").text
    assert words in staff.get("/admin/reports/alert/").text
    assert staff.get(event["url"]).status_code == 200
    assert words not in outsider.staff.get("/admin/").text

    llm.form = {}
    wait_for(lambda: not outages.confirmed())
    driven.wait(minutes=2)
    tasks.watch_providers()
    assert words not in staff.get("/admin/").text
    assert Alert.objects.get().cleared_at - Alert.objects.get().created_at > timedelta(minutes=1)


def test_one_failure_alerts_nobody(llm, turn):
    llm.form = error(503, "Busy.")
    assert turn().stood_in
    tasks.watch_providers()
    assert not Alert.objects.exists()


@pytest.mark.parametrize(
    ("models", "status"),
    [
        ({}, "paused"),
        ({"decision": {"provider": "builtin"}}, "running"),
        ({"decision": {"fallback": ["spare"]}}, "running"),
    ],
)
def test_exhausted_credit_pauses_the_campaigns_that_need_the_model(llm, turn, driven, models, status):
    driven.agent.workspace.providers.create(name="spare", base_url=llm.url, model="m")
    driven.agent.save_flow(ORDERS | {"steps": STEPS, "models": models})
    driven.agent.publish()
    campaign = driven.campaign(phones(2))
    llm.form = Answer(status=429, body={"error": NO_CREDIT})
    turn()
    tasks.watch_providers()
    shown = driven.get(campaign)
    assert (shown["status"], len(llm.requests), Alert.objects.count()) == (status, 1, 1)
    assert ("run out of credit" in (shown["pause_reason"] or "")) == (status == "paused")
