from datetime import timedelta
from pathlib import Path

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from calls.campaigns import control, eligibility, roster
from calls.campaigns.imports.models import ContactImport
from calls.campaigns.models import Attempt, Campaign, Contact
from calls.do_not_call import entries
from calls.models import Call, DoNotCall
from calls.records import tasks
from calls.records.models import AuditEntry, Erasure, Retention
from calls.review.models import AgentTest
from calls.uploads import stored_file
from integrations.webhooks.models import Delivery, Webhook
from tests.calls.campaigns.imports.uploader import file
from tests.calls.records.searching import tables_with

ASHA, BEN, OURS = "+12025550123", "+12025550124", "+12025550199"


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
    assert eligibility.objection(campaign, contact, 1, now).reason == "capped"
    Attempt.objects.update(created_at=now - timedelta(days=3))
    tasks.tidy_records()
    assert Attempt.objects.get().phone == ""


def test_erasure_stays_within_one_person_and_one_workspace(api, chat, outsider):
    chat("Yes.", **{"from": OURS, "to": ASHA, "direction": "outbound"})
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


def test_a_kept_answer_to_their_message_goes_and_another_s_stays(transactional_db, api, make_agent):
    steps = [{"id": "hi", "kind": "line", "line": "Thanks, {name}."}]
    agent = make_agent({"format": 1, "name": "Thanks", "steps": steps})
    for name, number in (("Zanzibar", ASHA), ("Ben", BEN)):
        about = {"agent": agent.pk, "channel": "chat", "from": number, "data": {"name": name}}
        call = f"/api/v1/calls/{api.post('/api/v1/calls/', about).data['id']}"
        api.post(f"{call}/messages/", {"text": "Hello"}, headers={"Idempotency-Key": "one"})
        api.post(f"{call}/end/")
    assert "flows.IdempotentRequest" in tables_with("Zanzibar")
    api.post("/api/v1/erasures/", {"phone": ASHA})
    assert tables_with("Zanzibar") == set()
    assert "flows.IdempotentRequest" in tables_with("Thanks, Ben")


def test_another_s_retry_still_gets_the_line_that_both_were_told(transactional_db, api, make_agent):
    agent = make_agent({"format": 1, "name": "Hi", "steps": [{"id": "hi", "kind": "line", "line": "Hi."}]})
    made = [
        api.post("/api/v1/calls/", {"agent": agent.pk, "channel": "chat", "from": n}) for n in (ASHA, BEN)
    ]
    asha, ben = (f"/api/v1/calls/{call.data['id']}" for call in made)

    def send(call):
        return api.post(f"{call}/messages/", {"text": "Hello"}, headers={"Idempotency-Key": "one"}).json()

    _, bens = send(asha), send(ben)
    api.post(f"{asha}/end/")
    api.post("/api/v1/erasures/", {"phone": ASHA})
    assert send(ben) == bens
    assert send(asha) == {"detail": "This was done, and has since been erased."}


def test_a_carrier_s_fault_no_longer_quotes_the_number(api, campaign, workspace):
    Webhook.objects.create(workspace=workspace, url="https://hooks.example.invalid/")
    refusal = {"words": f"No permission to call {ASHA}.", "at": timezone.now().timestamp()}
    Campaign.objects.update(status="running", barred_countries={"US": refusal})
    control.pause(campaign.pk, f"The carrier won't place its calls. {ASHA} is unverified.")
    assert "webhooks.Event" in tables_with(ASHA)
    api.post("/api/v1/erasures/", {"phone": ASHA})
    assert tables_with(ASHA[2:]) == {"calls.DoNotCall"}
    assert Campaign.objects.get().pause_reason.endswith("+(erased) is unverified.")


def test_a_file_that_waits_in_preview_goes(transactional_db, api, agent, workspace):
    campaign = Campaign.objects.create(workspace=workspace, name="June", agent=agent)
    rows = "".join(f"+1202555{1000 + n},Someone\n" for n in range(60))
    upload = ContactImport.of(
        file(f"phone,name\n{rows}{ASHA},Zanzibar\n"), campaign=campaign, batch=campaign.batches.create()
    )
    upload.save()
    assert upload.claim()
    upload.work()
    with stored_file.in_clear(upload.pk) as path:
        assert b"Zanzibar" in path.read_bytes()
    api.post("/api/v1/erasures/", {"phone": ASHA})
    assert not default_storage.exists(upload.folder)
    assert tables_with("Zanzibar") == set()


@pytest.mark.parametrize("needs_confirming", [True, False])
def test_a_file_that_was_being_read_loses_them_once_it_is_read(
    transactional_db, api, agent, workspace, needs_confirming
):
    campaign = Campaign.objects.create(workspace=workspace, name="June", agent=agent)
    place = {"campaign": campaign, "batch": campaign.batches.create(), "needs_confirming": needs_confirming}
    upload = ContactImport.of(file(f"phone,name\n{BEN},Ben\n{ASHA},Zanzibar\n"), **place)
    upload.save()
    assert upload.claim()
    api.post("/api/v1/erasures/", {"phone": ASHA})
    upload.work()
    assert "campaigns.Contact" in tables_with("Zanzibar")
    Erasure.objects.update(created_at=timezone.now() - timedelta(minutes=1))
    tasks.resume_erasures()
    assert (tables_with("Zanzibar"), default_storage.exists(stored_file.name_of(upload.pk))) == (set(), False)
    assert tables_with(ASHA[2:]) == {"calls.DoNotCall"}
    assert needs_confirming or campaign.contacts.landed().get(status="waiting").phone == BEN


@pytest.mark.parametrize("how", ["by id", "by retention"])
def test_an_opt_out_s_words_go_from_the_record_of_its_removal(api, chat, workspace, how):
    chat("Zanzibar here. Stop calling me.", **{"from": ASHA, "external_id": "crm-77"})
    DoNotCall.objects.update(created_at=(long_ago := timezone.now() - timedelta(40)))
    Call.objects.update(created_at=long_ago)
    entries.remove(DoNotCall.objects.get(), "ops", "They asked in writing.")
    assert "do_not_call.Removal" in tables_with("Zanzibar")
    if how == "by id":
        api.post("/api/v1/erasures/", {"external_id": "crm-77"})
    else:
        Retention.objects.create(workspace=workspace, call_days=30)
        tasks.apply_retention()
    assert tables_with("Zanzibar") == set()
