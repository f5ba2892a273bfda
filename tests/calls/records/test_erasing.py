from datetime import timedelta
from pathlib import Path

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.utils import timezone

from calls.campaigns import roster, vetting
from calls.campaigns.models import Attempt, Campaign, Contact
from calls.models import Call, DoNotCall
from calls.records import tasks
from calls.records.models import AuditEntry, Retention
from calls.review.models import AgentTest
from integrations.webhooks.models import Delivery, Webhook

ASHA, BEN, OURS = "+12025550123", "+12025550124", "+12025550199"


def tables_with(text):
    """Every table is read, so one that is added later and forgotten fails these tests."""
    return {
        model._meta.label
        for model in apps.get_models()
        if text in str(list(model._base_manager.values_list())) and not model._meta.proxy
    }


def recorded(call_id):
    call = Call.objects.get(pk=call_id)
    call.recording.save("call.wav", ContentFile(b"RIFF"))
    return Path(call.recording.path)


@pytest.fixture
def campaign(workspace, agent):
    made = Campaign.objects.create(workspace=workspace, name="May", agent=agent)
    roster.add(made, [roster.Entry(ASHA, {"name": "Zanzibar"}, "crm-77"), roster.Entry(BEN, {"name": "Ben"})])
    return made


def test_nothing_of_an_erased_person_is_left_but_their_do_not_call_entry(
    api, chat, campaign, workspace, agent
):
    Webhook.objects.create(workspace=workspace, url="https://hooks.example.invalid/")
    about = {"from": ASHA, "data": {"name": "Zanzibar"}, "external_id": "crm-77"}
    first = chat("Yes, this is Zanzibar.", headers={"Idempotency-Key": "one"}, **about)
    chat("Zanzibar here. Stop calling me.", **about)
    other, sound = chat("No.", **{"from": BEN}), recorded(first)
    AgentTest.objects.create(agent=agent, call_id=first, scenario={"name": "Zanzibar", "turns": []})
    assert len(tables_with("Zanzibar")) >= 8

    done = api.post("/api/v1/erasures/", {"phone": "+1 (202) 555-0123", "reference": "Ticket 9"})
    assert (done.status_code, done.data["calls"], done.data["contacts"]) == (201, 2, 1)
    assert tables_with("Zanzibar") == tables_with("crm-77") == set()
    assert tables_with(ASHA[2:]) == {"calls.DoNotCall"}
    assert not sound.exists()
    assert DoNotCall.objects.get().source == "call"
    assert api.get(f"/api/v1/calls/{first}/").data["outcome"] == "kept"
    assert api.get(f"/api/v1/calls/{other}/").data["transcript"][1]["text"] == "No."
    assert Delivery.objects.filter(event__key=other).count() == 2
    assert AuditEntry.objects.get(action="erased").subject == "Ticket 9"


def test_a_new_list_does_not_ring_an_erased_contact_afresh(api, campaign, workspace):
    rung = campaign.contacts.get(phone=ASHA)
    Attempt.objects.create(contact=rung, campaign=campaign, phone=ASHA, ended_at=timezone.now())
    api.post("/api/v1/erasures/", {"external_id": "crm-77"})
    assert campaign.contacts.get(phone="").status == "finished"
    [(again, _)] = roster.add(campaign, [roster.Entry(ASHA, {})])
    contact, now = Contact.objects.get(pk=again), timezone.now()
    assert DoNotCall.binding(workspace.pk).get().phone == contact.phone

    # Even if staff lift the entry, the daily cap remembers.
    DoNotCall.objects.all().delete()
    tasks.tidy_records()
    assert vetting.objection(campaign, contact, 1, True, now).reason == "capped"
    Attempt.objects.update(created_at=now - timedelta(days=3))
    tasks.tidy_records()
    assert Attempt.objects.get().phone == ""


def test_erasure_stays_within_one_person_and_one_workspace(api, chat, outsider):
    chat("Yes.", **{"from": OURS, "to": ASHA})
    assert api.post("/api/v1/erasures/", {"phone": OURS}).data["calls"] == 0
    assert outsider.api.post("/api/v1/erasures/", {"phone": ASHA}).data["calls"] == 0
    assert api.post("/api/v1/erasures/", {}).status_code == 400
    assert Call.objects.get().to_number == ASHA


def test_staff_see_what_would_go_and_wait_for_a_call_under_way(api, chat, member):
    call, admin, form = chat(**{"from": ASHA}), member("admin"), {"phone": ASHA}
    assert "1 call and 0 contacts" in admin.post("/admin/records/erasure/add/", form).text
    assert "call under way" in admin.post("/admin/records/erasure/add/", form | {"erase": ""}).text
    api.post(f"/api/v1/calls/{call}/end/")
    assert (
        "Calls erased: 1" in admin.post("/admin/records/erasure/add/", form | {"erase": ""}, follow=True).text
    )
    assert "was erased" in admin.get(f"/admin/calls/call/{call}/change/").text


def test_retention_takes_recordings_and_then_words(chat, member, campaign, outsider):
    calls = {days: chat(f"Yes, day{days}x.") for days in (1, 10, 40)}
    sounds = {days: recorded(pk) for days, pk in calls.items()}
    for days, pk in calls.items():
        Call.objects.filter(pk=pk).update(created_at=timezone.now() - timedelta(days=days))
    campaign.contacts.filter(phone=ASHA).update(status="finished", finished_at=timezone.now() - timedelta(40))
    Retention.objects.create(workspace=outsider.workspace, call_days=1)
    tasks.apply_retention()
    assert all(sound.exists() for sound in sounds.values())

    admin = member("admin")
    admin.post(admin.get("/admin/records/retention/").url, {"recording_days": 7, "call_days": 30})
    tasks.apply_retention()
    assert [sound.exists() for sound in sounds.values()] == [True, False, False]
    assert [bool(tables_with(f"day{days}x")) for days in calls] == [True, True, False]
    assert dict(campaign.contacts.values_list("phone", "data")) == {ASHA: {}, BEN: {"name": "Ben"}}
