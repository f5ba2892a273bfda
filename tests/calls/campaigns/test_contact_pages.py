import html

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from calls.campaigns.imports.intake import receive
from calls.models import DoNotCall
from tests.calls.campaigns.driven_campaign import LONDON, NEW_YORK, STAGE, phones


def page_of(staff, contact):
    return html.unescape(
        staff.get(reverse("admin:campaign-contact", args=[contact.campaign_id, contact.pk])).text
    )


def search(staff, campaign, words):
    return staff.get(reverse("admin:campaign-contacts", args=[campaign.pk]), {"q": words})


@pytest.mark.parametrize("typed", ["o'neil", "ÉVA O’Neil", '"éva"', "011 44 20 7946 0123", "020 7946 0123"])
def test_a_contact_is_found_by_name_or_number(driven, staff, typed):
    eva = {"phone": LONDON, "data": {"first": "Éva", "last": "O’Neil"}}
    campaign = driven.campaign([eva, {"phone": NEW_YORK, "data": {"first": "Bo"}}], start=False)
    assert [contact.phone for contact in search(staff, campaign, typed).context["contacts"]] == [LONDON]


def test_a_cancelled_contact_says_who_did_it(driven, staff):
    campaign = driven.campaign(phones(3))
    first, second, third = campaign.contacts.order_by("pk")
    staff.post(reverse("admin:campaign-drop", args=[campaign.pk, first.pk]))
    driven.post(campaign, f"contacts/{second.pk}/cancel/")
    staff.post(reverse("admin:campaign-control", args=[campaign.pk]), {"do": "cancel"})
    driven.dial()
    assert "They were taken off the list by alice on" in page_of(staff, first)
    assert "They were taken off the list by API key Tests" in page_of(staff, second)
    assert "The campaign was cancelled by alice on" in page_of(staff, third)


def test_a_number_that_the_carrier_refused_was_never_called(driven, staff):
    contacts = driven.campaign([NEW_YORK], start=False).contacts
    contacts.update(status="finished", reason="invalid_number", rings=1)
    assert "<h3>Never called</h3>" in page_of(staff, contacts.get())


def test_a_rehearsal_at_the_cap_says_that_the_real_cap_is_untouched(driven, staff):
    driven.rehearsal_number()
    contacts = driven.campaign([NEW_YORK], **{"from": [STAGE]}).contacts
    contacts.update(reason="capped", rings=3)
    assert "It uses up none of the number's real attempts." in page_of(staff, contacts.get())


def test_a_files_barred_and_rejected_rows_are_accounted_for(driven, staff, workspace):
    DoNotCall.objects.create(workspace=workspace, phone=LONDON, source="staff")
    campaign = driven.campaign(start=False)
    file = SimpleUploadedFile("june.csv", f"phone,name\n{NEW_YORK},Al\n{LONDON},Bo\n555-01 99,Cy\n".encode())
    (upload := receive(campaign, by=staff.user, file=file, region="US")).refresh_from_db()
    why, ids = "The campaign also lists 1 on the do-not-call list", [campaign.pk, upload.pk]
    assert why in staff.get(reverse("contact-import", args=ids)).text
    added = staff.post(reverse("contact-import-confirm", args=ids), {"reading": upload.owner}, follow=True)
    assert f"Added 1 contact from june.csv. {why}" in added.text
    assert "Row 4 of" in search(staff, campaign, "5550199").text
    assert "Row 4 of" not in search(staff, campaign, "5550198").text
