from datetime import UTC, datetime, timedelta

import phonenumbers
import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from calls.campaigns import control, roster, upkeep
from calls.campaigns.imports import loader, tasks
from calls.campaigns.imports.models import ContactImport
from calls.campaigns.models import Contact
from calls.phone.zones import zones_of
from calls.uploads import work
from calls.uploads.upload import Superseded
from tests.calls.campaigns.imports.uploader import BARRED, MESSY, many, table
from tests.calls.uploads.samples import workbook


def listed(api, campaign):
    return api.get(f"/api/v1/campaigns/{campaign.pk}/contacts/").json()["results"]


def read_now():
    """What a worker does once the lease has run out."""
    ContactImport.objects.exclude(due_at=None).update(due_at=timezone.now())
    upload = ContactImport.objects.get()
    assert upload.claim()
    work.run(upload)
    return upload


def test_a_small_file_is_stored_before_the_answer(api, campaign, send):
    answer = send(MESSY)

    assert (answer.status_code, answer.json()["status"]) == (201, "added")
    assert answer.json()["counts"] == {"ready": 2, "repeated": 1, "barred": 1, "invalid": 1, "lacking": 1}
    assert [(contact["phone"], contact["data"]) for contact in listed(api, campaign)] == [
        ("+919876543200", {"firstName": "Asha", "order_id": "0042"}),
        ("+12125550102", {"firstName": "José Muñoz", "order_id": "0107"}),
        (BARRED, {"firstName": "Ravi", "order_id": "0045"}),
    ]
    header, *rows = table(api.get(f"/api/v1/imports/{answer.json()['id']}/rejected/"))
    assert header == ["Row", "Reason", "First Name", "Mobile No.", "Order ID"]
    assert [row[0] for row in rows] == ["7", "8", "9", "10"]
    assert rows[1][2] == "'=cmd|' /C calc'!A0"
    assert rows[3][1] == "It lacks order_id, which the agent requires."


def test_the_same_file_again_adds_nothing(api, campaign, send):
    send(MESSY)
    assert send(MESSY).json()["counts"]["repeated"] == 4
    assert len(listed(api, campaign)) == 3


def test_a_refused_row_does_not_make_its_mended_twin_a_repeat(api, campaign, send):
    send(workbook(["phone", "order_id"], [9876543210, None], [9876543210, 7]))
    assert [contact["data"] for contact in listed(api, campaign)] == [{"order_id": "7"}]


def test_ids_zones_and_times_become_the_contacts_own(campaign, send):
    answer = send(
        "phone,order_id,External ID,Time zone,Not before,Expires at\n"
        "9876543210,1,a,,2090-03-04 09:00,2090-03-05\n"
        "9876543211,2,b,Europe/Madrid,2090-01-04\n"
        "9876543212,3,a\n9876543213,4,,IST?\n9876543214,5,,,03/04/2090\n9876543215,6,,,,2001-01-01\n"
    )
    first, second = campaign.contacts.landed().order_by("pk")
    assert (first.external_id, first.data) == ("a", {"order_id": "1"})
    assert first.not_before == first.due_at == datetime(2090, 3, 4, 3, 30, tzinfo=UTC)
    assert first.expires_at == datetime(2090, 3, 5, 18, 29, 59, tzinfo=UTC)
    assert (second.lane.zones, second.not_before) == (
        ("Europe/Madrid",),
        datetime(2090, 1, 3, 23, tzinfo=UTC),
    )
    causes = ["external_id", "timezone", "2027-03-14", "has passed"]
    assert all(cause in row["reason"] for cause, row in zip(causes, answer.json()["rejected"], strict=True))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("driver phone,rider phone\n9876543210,9812345678\n", "More than one column"),
        ("phone,order_id\n", "no rows"),
        ("phone\n9876543210\n", "Row 2: It lacks order_id"),
        (b"%PDF-1.7", "a PDF"),
        (many(1200) + '"9812345678\n', "Row 1,202 opens a quote"),
    ],
    ids=range(5),
)
def test_a_file_with_a_fault_leaves_nothing(send, settings, tmp_path, content, cause):
    settings.MEDIA_ROOT = tmp_path
    answer = send(content)
    assert answer.status_code == 400
    assert cause in answer.json()["detail"]
    assert (Contact.objects.count(), list(tmp_path.glob("uploads/*"))) == (0, [])


def test_a_client_chooses_the_column_and_region(api, campaign, send):
    send("phone,mobile,order_id\n9876543210,2125550123,1\n", column="Mobile", region="us")
    assert listed(api, campaign)[0]["phone"] == "+12125550123"


def test_a_started_campaign_waits_for_a_large_file(api, campaign, send, all_large):
    (earlier, _), = roster.add(campaign, [roster.Entry("+12125550123", {"order_id": "1"})])  # fmt: skip
    answer = send(many(3))
    assert (answer.status_code, answer.json()["status"]) == (202, "reading")
    control.start(campaign.pk)
    control.drop(Contact.objects.get(pk=earlier))
    upkeep.look_after(str(campaign.pk))
    campaign.refresh_from_db()
    assert campaign.status == "running"

    read_now()
    assert api.get(f"/api/v1/imports/{answer.json()['id']}/").json()["status"] == "added"
    assert len(listed(api, campaign)) == 4


def test_a_large_file_that_fails_lets_the_campaign_finish(campaign, send, all_large):
    send("name\nAsha\n")
    assert "No column holds phone numbers" in read_now().error
    assert not campaign.batches.get().awaited


def test_nothing_lands_in_a_campaign_that_was_cancelled_meanwhile(campaign, send, all_large):
    send(many(3))
    control.cancel(campaign.pk)
    assert "cancelled" in read_now().error
    assert (Contact.objects.count(), send(many(3)).status_code) == (0, 409)


@pytest.fixture
def dying(monkeypatch):
    """Reading stops dead after its first part has been stored, until this is undone."""
    store = loader._Reading._store

    def die(*args):
        store(*args)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(loader._Reading, "_store", die)
        yield patch


def test_after_a_crash_nothing_shows_and_then_all_lands_once(api, campaign, send, all_large, dying):
    send(many(1200))
    with pytest.raises(KeyboardInterrupt):
        read_now()
    stale = ContactImport.objects.get()
    assert (Contact.objects.count(), listed(api, campaign), stale.claim()) == (loader.AT_ONCE, [], False)

    dying.undo()
    read_now()
    assert campaign.contacts.landed().count() == Contact.objects.count() == 1200
    with pytest.raises(Superseded):
        stale.work()
    assert Contact.objects.count() == 1200


def test_a_file_that_always_crashes_is_given_up(send, all_large, dying):
    send(many(2))
    for _ in range(work.MOST_TRIES):
        with pytest.raises(KeyboardInterrupt):
            read_now()
    assert (read_now().status, Contact.objects.count()) == ("failed", 0)


def test_every_countrys_contacts_are_filed_under_the_zones_that_the_dialer_goes_by(campaign, send):
    kinds = (phonenumbers.PhoneNumberType.MOBILE, phonenumbers.PhoneNumberType.FIXED_LINE)
    examples = [
        phonenumbers.example_number_for_type(r, k) for r in phonenumbers.SUPPORTED_REGIONS for k in kinds
    ]
    phones = {phonenumbers.format_number(example, 0) for example in examples if example}
    send("phone,order_id\n" + "".join(f"{phone},1\n" for phone in phones))
    filed = {contact.phone: contact.lane.zones for contact in campaign.contacts.select_related("lane")}
    assert filed == {phone: zones_of(phone) for phone in phones}


def test_old_files_are_removed(api, send):
    route = f"/api/v1/imports/{send(MESSY).json()['id']}/"
    ContactImport.objects.update(created_at=timezone.now() - timedelta(days=31))
    tasks.discard_unconfirmed()
    work.clear_old()
    assert (api.get(route).status_code, api.get(f"{route}rejected/").status_code) == (200, 404)
    assert not default_storage.exists(ContactImport.objects.get().folder)


def test_another_workspace_sees_no_import(outsider, send):
    route = f"/api/v1/imports/{send(MESSY).json()['id']}/"
    assert outsider.api.get("/api/v1/imports/").json()["results"] == []
    assert [outsider.api.get(route + end).status_code for end in ("", "rejected/")] == [404, 404]


def test_a_row_is_judged_by_its_own_values_after_sound_rows_with_the_same_columns(campaign, send):
    long = "\x01" * 45_000  # Six times as long in JSON.
    rows = ["1,UTC,a", "2,UTC,b", "3,Mars/Base,c", f"4,UTC,{long}", ",UTC,d"]
    content = "".join(f"981234560{at},{row}\n" for at, row in enumerate(rows))
    answer = send(f"phone,order_id,timezone,note\n{content}").json()
    assert [(row["row"], row["reason"][:12]) for row in answer["rejected"]] == [
        (4, "Its timezone"),
        (5, "Its data is "),
        (6, "It lacks ord"),
    ]
