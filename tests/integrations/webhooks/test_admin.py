import pytest
from django.contrib.auth.models import Permission

from integrations.webhooks.events import send_test
from integrations.webhooks.models import Webhook
from integrations.webhooks.tasks import deliver

WEBHOOKS, DELIVERIES = "/admin/webhooks/webhook/", "/admin/webhooks/delivery/"


def test_a_secret_is_shown_once(staff, receiver):
    page = staff.post(
        f"{WEBHOOKS}add/", {"url": receiver.url, "events": ["call.ended"], "enabled": "on"}, follow=True
    )
    webhook = Webhook.objects.get()
    assert webhook.events == ["call.ended"]
    assert webhook.secret in page.text
    assert webhook.secret not in staff.get(f"{WEBHOOKS}{webhook.pk}/change/").text
    page = staff.post(f"{WEBHOOKS}{webhook.pk}/rotate/", follow=True)
    assert Webhook.objects.get().secret in page.text
    assert webhook.secret not in page.text


def test_staff_see_why_it_failed_then_mend_it_and_resend(staff, webhook, receiver):
    receiver.answer = lambda client: client.reply(410, b"<b>Moved away</b>")
    staff.post(f"{WEBHOOKS}{webhook.pk}/test/")
    deliver()
    delivery = webhook.deliveries.get()
    assert "&lt;b&gt;Moved away" in staff.get(f"{DELIVERIES}{delivery.pk}/change/").text
    assert "Answered 410" in staff.get(DELIVERIES, {"q": delivery.event.message_id}).text
    assert "turned itself off" in staff.get(f"{WEBHOOKS}{webhook.pk}/change/").text
    assert "Turn it on first" in staff.post(f"{DELIVERIES}{delivery.pk}/resend/", follow=True).text

    receiver.answer = lambda client: client.reply(200)
    page = staff.post(f"{WEBHOOKS}{webhook.pk}/change/", {"url": webhook.url, "enabled": "on"}, follow=True)
    assert "Gone" not in page.text
    staff.post(DELIVERIES, {"action": "resend_selected", "_selected_action": [delivery.pk]})
    deliver()
    assert webhook.deliveries.get().status == "delivered"


def test_a_webhook_with_deliveries_can_be_deleted(staff, webhook):
    send_test(webhook)
    staff.post(f"{WEBHOOKS}{webhook.pk}/delete/", {"post": "yes"})
    assert not Webhook.objects.exists()


@pytest.mark.parametrize(
    "button", ["webhook/{0.webhook_id}/test", "webhook/{0.webhook_id}/rotate", "delivery/{0.pk}/resend"]
)
def test_a_button_needs_a_post_the_workspace_and_the_permission(staff, outsider, webhook, button):
    url = f"/admin/webhooks/{button.format(send_test(webhook))}/"
    assert staff.get(url).status_code == 405
    assert outsider.staff.post(url).status_code == 404
    webhook.workspace.members.add(outsider.user)
    outsider.user.user_permissions.set(Permission.objects.filter(codename__startswith="view_"))
    assert outsider.staff.post(url).status_code == 403
