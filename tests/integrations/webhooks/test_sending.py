import os
import re
import subprocess
import sys
import threading
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
import standardwebhooks
from django.utils import timezone

from integrations.webhooks import attempts, schedule, tasks
from integrations.webhooks.events import emit, resend, send_test
from integrations.webhooks.models import Attempt, Delivery, Webhook
from integrations.webhooks.tasks import deliver
from tests.support.http_server import Server


def end_call(webhook, key="1"):
    emit(webhook.workspace_id, "call.ended", {"name": "Muñoz"}, key=key, purpose="real")


def let_time_pass():
    Delivery.objects.filter(status="pending").update(next_attempt_at=timezone.now())
    Webhook.objects.update(quiet_until=None)


def verify(secret, got):
    return standardwebhooks.Webhook(secret).verify(got.body, dict(got.headers))


def test_after_a_503_and_a_restart_it_arrives_with_the_same_id_and_body(webhook, receiver):
    end_call(webhook)
    receiver.answer = lambda client: client.reply(503, b"Back\0 soon")
    deliver()
    deliver()
    assert len(receiver.received) == 1

    let_time_pass()
    [lost] = attempts.send_due()  # The worker dies before it records this answer.
    lost.answer.result()
    assert attempts.send_due() == []

    let_time_pass()
    receiver.answer = lambda client: client.reply(204)
    deliver()
    lost.record()  # Nor does it matter if it had only stalled.
    delivery = Delivery.objects.get()
    assert (delivery.status, delivery.next_attempt_at) == ("delivered", None)
    assert [(a.status_code, a.response) for a in delivery.attempts.all()] == [(503, "Back soon")] * 2 + [
        (204, "")
    ]
    assert len({(got.headers["webhook-id"], got.body) for got in receiver.received}) == 1
    assert verify(webhook.secret, receiver.received[-1])["data"] == {"name": "Muñoz", "purpose": "real"}


def test_an_attempt_cut_short_by_a_crash_says_so(webhook):
    end_call(webhook)
    attempts.send_due()[0].answer.result()
    let_time_pass()
    deliver()
    assert [str(attempt) for attempt in Attempt.objects.all()] == [attempts.INTERRUPTED, "Answered 200"]


def test_retries_follow_the_schedule_and_then_stop(webhook, receiver):
    receiver.answer = lambda client: client.reply(500)
    end_call(webhook)
    for seconds in [5, 300, 1800, 7200, 18_000, 36_000, 50_400, 72_000, 86_400]:
        before = timezone.now()
        deliver()
        due = Delivery.objects.get().next_attempt_at
        assert before + timedelta(seconds=seconds) <= due <= timezone.now() + timedelta(seconds=seconds * 1.1)
        let_time_pass()
    deliver()
    assert (Delivery.objects.get().status, len(receiver.received)) == ("failed", 10)


def test_410_turns_the_webhook_off(webhook, receiver):
    receiver.answer = lambda client: client.reply(410)
    end_call(webhook)
    deliver()
    end_call(webhook, "2")
    webhook.refresh_from_db()
    assert (webhook.enabled, webhook.disabled_reason) == (False, attempts.GONE)
    assert Delivery.objects.get().status == "failed"


@pytest.mark.parametrize(
    ("status", "location", "then", "requests", "ending"),
    [
        (302, "/echo", 200, ["POST /hook", "GET /echo"], "delivered"),
        (303, "/echo", 200, ["POST /hook", "GET /echo"], "delivered"),
        (307, "/hook/", 204, ["POST /hook", "POST /hook/"], "delivered"),
        (308, "/hook/", 503, ["POST /hook", "POST /hook/"] * 2, "pending"),
        (307, "http://127.0.0.2:{port}/hook", 200, ["POST /hook"] * 2, "pending"),
        # The receiver may have acted, so it is for staff to send these again.
        (302, "/echo", 410, ["POST /hook", "GET /echo"], "failed"),
        (302, "http://127.0.0.2:{port}/echo", 200, ["POST /hook"], "failed"),
        (302, "/hook/", 200, ["POST /hook"], "failed"),
        (302, "/accounts/login/?next=/hook", 200, ["POST /hook"], "failed"),
        (301, "/new", 200, ["POST /hook"], "failed"),
    ],
)
def test_after_a_redirect_nothing_is_acted_on_twice(
    webhook, receiver, status, location, then, requests, ending
):
    with Server(host="127.0.0.2") as other:
        moved = {"Location": location.format(port=other.server_port)}
        receiver.answer = lambda client: client.reply(
            *((status, b"", moved) if client.path == "/hook" else (then,))
        )
        end_call(webhook)
        deliver()
        let_time_pass()
        deliver()
    assert [f"{got.method} {got.path}" for got in receiver.received] == requests
    assert (Delivery.objects.get().status, Webhook.objects.get().enabled, other.received) == (
        ending,
        True,
        [],
    )
    assert all(verify(webhook.secret, got) for got in receiver.received if got.method == "POST")
    if ending == "failed":
        assert f"answered {status}, but" in str(Attempt.objects.get())


def test_a_private_address_fails_with_the_cause(webhook, receiver, settings):
    settings.CALLPATH_ALLOWED_NETWORKS = []
    end_call(webhook)
    deliver()
    assert (Delivery.objects.get().status, receiver.received) == ("failed", [])
    assert "CALLPATH_ALLOWED_NETWORKS" in str(Attempt.objects.get())


def test_retry_after_holds_back_the_whole_webhook(webhook, receiver):
    receiver.answer = lambda client: client.reply(429, headers={"Retry-After": 120})
    end_call(webhook)
    deliver()
    end_call(webhook, "2")
    deliver()
    assert len(receiver.received) == 1
    assert Delivery.objects.get(event__key="1").next_attempt_at > timezone.now() + timedelta(seconds=100)


@pytest.mark.parametrize(
    ("header", "seconds"),
    [("7", 7), ("Thu, 01 Jan 2026 00:01:00 GMT", 60), ("9" * 400, 86_400), ("-1", 0), ("soon", 0), ("", 0)],
)
def test_retry_after_is_read_in_either_form(header, seconds):
    assert schedule.retry_after(header, datetime(2026, 1, 1, tzinfo=UTC)).total_seconds() == seconds


def test_both_secrets_sign_for_a_day_after_a_rotation(webhook, receiver):
    old = webhook.secret
    webhook.rotate_secret()
    end_call(webhook)
    deliver()
    assert verify(old, receiver.received[0]) == verify(webhook.secret, receiver.received[0])
    Webhook.objects.update(old_secret_until=timezone.now())
    end_call(webhook, "2")
    deliver()
    with pytest.raises(standardwebhooks.WebhookVerificationError):
        verify(old, receiver.received[1])


def test_a_slow_receiver_holds_up_nobody_else(worker, webhook, receiver, monkeypatch):
    monkeypatch.setattr(attempts, "TIMEOUT_SECONDS", 120)
    monkeypatch.setattr(attempts, "LEASES", replace(attempts.LEASES, length=timedelta(seconds=240)))
    release = threading.Event()
    with Server(lambda client: release.wait(120) and client.reply()) as slow:
        Webhook.objects.create(workspace=webhook.workspace, url=slow.url)
        for key in range(40):
            end_call(webhook, str(key))
        deadline = time.monotonic() + 60
        while (len(receiver.received) < 40 or len(slow.received) < 8) and time.monotonic() < deadline:
            time.sleep(0.02)
        seen = len(receiver.received), len(slow.received)
        release.set()
        assert seen == (40, attempts.AT_ONCE)
        while Delivery.objects.filter(status="pending").exists() and time.monotonic() < deadline:
            time.sleep(0.02)
    assert (len(receiver.received), len(slow.received)) == (40, 40)


def test_the_receiver_in_the_docs_verifies_and_drops_repeats(webhook):
    page = (Path(__file__).parents[3] / "docs" / "webhooks.md").read_text()
    command = [sys.executable, "-c", re.search(r"```python\n(.*?)```", page, re.S)[1]]
    env = os.environ | {"WEBHOOK_SECRET": webhook.secret, "PORT": "0"}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as program:
        try:
            webhook.url = program.stdout.readline().split()[-1]
            webhook.save()
            stranger = Webhook.objects.create(workspace=webhook.workspace, url=webhook.url)
            send_test(webhook)
            send_test(stranger)
            deliver()
            resend(webhook.deliveries.all())
            deliver()
        finally:
            program.terminate()
        assert [line.split()[0] for line in program.stdout] == ["webhook.test"]
    assert [attempt.status_code for attempt in webhook.deliveries.get().attempts.all()] == [204, 204]
    assert stranger.deliveries.get().attempts.get().status_code == 401


def test_a_backlog_is_never_left_to_gather(webhook, receiver, monkeypatch):
    for key in range(30):
        end_call(webhook, str(key))
    sent_by_each_pause = []

    def pause(seconds):
        if seconds:
            sent_by_each_pause.append(len(receiver.received))

    monkeypatch.setattr(tasks, "GATHER_SECONDS", 60)
    monkeypatch.setattr(tasks, "time", SimpleNamespace(monotonic=time.monotonic, sleep=pause))
    deliver()
    assert sent_by_each_pause == [30]
