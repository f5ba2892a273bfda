import html
from datetime import datetime, timedelta

import pytest
from django.contrib.auth.models import Permission
from django.core.files.storage import default_storage
from django.urls import reverse
from django.utils import timezone

from calls.campaigns import control, dialer
from calls.campaigns.imports import tasks
from calls.campaigns.imports.models import ContactImport
from calls.campaigns.models import Contact
from calls.models import Call
from calls.uploads import work
from tests.calls.campaigns.imports.uploader import MESSY, file, many
from tests.calls.uploads.samples import workbook


@pytest.fixture
def upload(staff, campaign):
    def post(content):
        url = reverse("campaign-import", args=[campaign.pk])
        return staff.post(url, {"file": file(content), "region": "IN"}, follow=True)

    return post


def url(page):
    return page.request["PATH_INFO"]


def words(page):
    return html.unescape(page.text)


def apply(staff, page, **changes):
    given = {field.name: field.value() or "" for field in page.context["form"]}
    return staff.post(url(page), given | changes, follow=True)


def confirm(staff, page):
    return staff.post(f"{url(page)}confirm/", {"reading": page.context["upload"].owner}, follow=True)


def test_the_preview_has_each_contacts_own_first_dial_and_opening(staff, campaign, upload, monkeypatch):
    campaign.hours = {"start": "10:00", "end": "20:00"}
    campaign.save()
    address = url(upload(MESSY))
    monkeypatch.setattr(timezone, "now", lambda: datetime.fromisoformat("2026-03-03T00:37Z"))
    page = staff.get(address)

    assert [(s.row, s.phone, s.first_dial, s.opening) for s in page.context["samples"]] == [
        (4, "+919876543200", "Tue 3 Mar, 10:00", "Hi Asha, this is about order 0042. Do you still want it?"),
        (
            5,
            "+12125550102",
            "Mon 2 Mar, 19:37",
            "Hi José Muñoz, this is about order 0107. Do you still want it?",
        ),
    ]
    assert "4 rows won’t be called" in words(page)


def test_a_running_campaign_rings_nobody_before_the_user_confirms(staff, campaign, upload):
    control.start(campaign.pk)
    page = upload(many(1))
    assert "calls begin once you add them" in words(page)
    assert "No firstName" in words(page)
    dialer.step(campaign.workspace_id)
    assert not Call.objects.exists()

    assert "Added 1 contact from may.csv." in words(confirm(staff, page))
    confirm(staff, page)
    dialer.step(campaign.workspace_id)
    assert [call.to_number for call in Call.objects.all()] == ["+919800000001"]


def test_the_user_settles_the_sheet_then_the_column_and_renames_another(staff, campaign, upload):
    june = [["Driver phone", "Rider phone", "Ref", "Secret"], [9876543210, 9123456780, "0042", "x"]]
    page = upload(workbook(May=[["phone"], [9876543211]], June=june))
    assert "More than one sheet" in words(page)
    page = apply(staff, page, sheet="June")
    assert "More than one column" in words(page)
    page = apply(staff, page, column="rider_phone")
    assert page.context["upload"].counts["lacking"] == 1
    assert "Another column has this name." in words(apply(staff, page, name_2="secret"))

    confirm(staff, apply(staff, page, name_0="", name_2="order_id", name_3=""))
    assert list(campaign.contacts.landed().values_list("phone", "data")) == [
        ("+919123456780", {"order_id": "0042"})
    ]


def test_a_preview_that_has_changed_cannot_be_confirmed(staff, campaign, upload):
    page = upload(MESSY)
    apply(staff, page, region="US")
    assert "this preview has changed" in words(confirm(staff, page))
    assert not campaign.contacts.landed().exists()


def test_discarding_leaves_no_row_and_no_file(staff, upload):
    page = upload(MESSY)
    staff.post(f"{url(page)}discard/")
    confirm(staff, page)
    assert (Contact.objects.count(), default_storage.exists(ContactImport.objects.get().folder)) == (0, False)


def test_a_preview_left_for_a_week_is_discarded(upload):
    upload(MESSY)
    ContactImport.objects.update(created_at=timezone.now() - timedelta(days=8))
    tasks.discard_unconfirmed()
    work.clear_old()
    assert ContactImport.objects.get().status == "discarded"


def test_a_large_file_shows_progress(staff, upload, all_large):
    page = upload(MESSY)
    assert "Reading the file" in words(page)
    assert staff.get(f"{url(page)}progress/").json() == {"done": False, "percent": 0, "rows": 0}
    assert staff.get(f"{url(page)}rejected.csv").status_code == 404


def test_a_files_text_stays_text(upload):
    page = upload("phone,order_id,<i>x</i>\n9876543210,<script>1</script>,1\n<b>no</b>,2,2\n")
    assert not any(tag in page.text for tag in ("<script>1", "<i>x", "<b>no"))
    assert "<script>1" in words(page)


def test_only_those_who_may_change_the_campaign_come_in(campaign, upload, outsider):
    base = url(upload(MESSY))

    def answers():
        pages = [
            reverse("campaign-import", args=[campaign.pk]),
            base,
            f"{base}progress/",
            f"{base}rejected.csv",
        ]
        seen = [
            *map(outsider.staff.get, pages),
            *(outsider.staff.post(f"{base}{do}/") for do in ("confirm", "discard")),
        ]
        return {answer.status_code for answer in seen}

    assert answers() == {404}
    campaign.workspace.members.add(outsider.user)
    outsider.user.user_permissions.set(Permission.objects.filter(codename="view_campaign"))
    assert answers() == {403}
