import pytest
import standardwebhooks
from django.db import connection

from integrations.webhooks.events import send_test
from integrations.webhooks.tasks import deliver


def test_a_client_adds_tests_and_rotates_a_webhook(api, receiver):
    made = api.post("/api/v1/webhooks/", {"url": receiver.url, "events": ["call.ended"]})
    assert made.status_code == 201
    url, secret = f"/api/v1/webhooks/{made.data['id']}/", made.data["secret"]
    assert "secret" not in api.get(url).data
    assert "secret" not in api.patch(url, {"description": "CRM"}).data
    with connection.cursor() as cursor:
        cursor.execute("SELECT secret FROM webhooks_webhook")
        assert secret not in cursor.fetchone()[0]

    rotated = api.post(f"{url}rotate/").data["secret"]
    assert rotated != secret
    assert api.post(f"{url}test/").status_code == 202
    deliver()
    [got] = receiver.received
    [delivery] = api.get("/api/v1/deliveries/?status=delivered&type=webhook.test").data["results"]
    assert standardwebhooks.Webhook(rotated).verify(got.body, dict(got.headers)) == delivery["body"]
    assert delivery["message_id"] == got.headers["webhook-id"]

    assert api.post(f"/api/v1/deliveries/{delivery['id']}/resend/").data["status"] == "pending"
    deliver()
    [delivery] = api.get(f"{url}deliveries/").data["results"]
    assert [attempt["status_code"] for attempt in delivery["attempts"]] == [200, 200]
    assert api.delete(url).status_code == 204
    assert api.get("/api/v1/deliveries/").data["results"] == []


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"url": "http://127.0.0.1:9/"}, "CALLPATH_ALLOWED_NETWORKS"),
        ({"url": "example.com"}, "must start with"),
        ({"url": "https://example.com", "events": ["call.over"]}, "one of call.started"),
        ({"url": "https://example.com", "events": "call.ended"}, "Expected a list"),
        ({}, "required"),
    ],
)
def test_a_bad_webhook_is_refused_with_the_cause(api, body, cause):
    answer = api.post("/api/v1/webhooks/", body)
    assert answer.status_code == 400
    assert cause in answer.text


def test_a_webhook_that_is_off_keeps_its_deliveries_until_it_is_on(api, webhook, receiver):
    delivery, url = send_test(webhook), f"/api/v1/webhooks/{webhook.pk}/"
    api.patch(url, {"enabled": False})
    deliver()
    assert receiver.received == []
    assert api.post(f"{url}test/").status_code == 409
    assert api.post(f"/api/v1/deliveries/{delivery.pk}/resend/").status_code == 409
    api.patch(url, {"enabled": True})
    deliver()
    assert len(receiver.received) == 1


def test_another_workspaces_key_sees_nothing(outsider, webhook):
    delivery = send_test(webhook)
    for route in ("webhooks", "deliveries"):
        assert outsider.api.get(f"/api/v1/{route}/").data["results"] == []
    for route in (
        f"webhooks/{webhook.pk}/rotate",
        f"webhooks/{webhook.pk}/test",
        f"deliveries/{delivery.pk}/resend",
    ):
        assert outsider.api.post(f"/api/v1/{route}/").status_code == 404


def test_a_chat_is_announced_once_at_each_end_as_the_api_gives_it(
    api, make_agent, webhook, receiver, transactional_db
):
    call = api.post("/api/v1/calls/", {"agent": make_agent().pk, "channel": "chat"}).data["id"]
    for _ in range(2):
        api.post(f"/api/v1/calls/{call}/end/")
    deliver()
    events = [
        standardwebhooks.Webhook(webhook.secret).verify(got.body, dict(got.headers))
        for got in receiver.received
    ]
    ended, started = sorted(events, key=lambda event: event["type"])
    assert (started["type"], ended["type"]) == ("call.started", "call.ended")
    assert ended["data"] | {"socket_url": None} == api.get(f"/api/v1/calls/{call}/").json()
