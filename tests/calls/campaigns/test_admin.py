import re
from collections import Counter

import pytest
from django.contrib.auth.models import Permission
from django.urls import reverse

from calls.campaigns.models import CallingRules, Campaign, Contact
from calls.campaigns.progress import Side
from calls.models import DoNotCall
from tests.calls.campaigns.driven_campaign import BOGOTA, KOLKATA, LONDON, NEW_YORK, ORDERS, phones

DAYTIME = {"start": "09:00", "end": "20:00"}


def url(campaign, page=None, *more):
    return reverse(
        f"admin:campaign-{page}" if page else "admin:campaigns_campaign_change", args=[campaign.pk, *more]
    )


def form(driven, **changes):
    usual = {"name": "Spring", "agent": driven.agent.pk, "numbers": [driven.number.pk], "when": "workspace"}
    return usual | {"max_attempts": 2, "max_callbacks": 1, "after_busy": "1.5"} | changes


def second_version(driven):
    driven.agent.save_flow(driven.agent.document() | {"name": "Second"})
    return driven.agent.publish()


def test_staff_make_a_campaign_and_land_on_its_page(driven, staff):
    answer = staff.post(reverse("admin:campaigns_campaign_add"), form(driven), follow=True)
    assert "Add contacts, then press Start." in answer.text
    made = driven.get(Campaign.objects.get())
    assert (made["retry"]["delays"], made["has_own_hours"]) == ({"busy": 90}, False)


def test_settings_change_a_running_campaign_and_keep_what_the_form_does_not_show(driven, staff):
    second_version(driven)
    campaign = driven.campaign([NEW_YORK], retry={"delays": {"undecided": 60, "voicemail": 5}})
    hours = {"when": "set", "hours_start": "18:00", "hours_end": "00:00", "hours_days": ["friday"]}
    assert staff.post(url(campaign, "settings"), form(driven, share_1=9, share_2=1, **hours)).url == url(
        campaign
    )
    saved = driven.get(campaign)
    assert saved["hours"] == {"start": "18:00", "end": "24:00", "days": ["friday"]}
    assert (saved["status"], saved["retry"]["delays"]) == ("running", {"undecided": 60, "busy": 90})
    assert [arm["weight"] for arm in saved["split"]] == [9, 1]
    assert "Tick at least one day." in staff.post(url(campaign, "settings"), form(driven, when="set")).text


def test_the_calling_rules_bind_campaigns_without_hours_of_their_own(driven, staff):
    campaign = driven.campaign(hours=...)
    page = staff.get(reverse("admin:campaigns_callingrules_changelist")).url
    given = {
        "when": "set",
        "hours_start": "11:00",
        "hours_end": "17:00",
        "hours_days": ["monday"],
        "daily_cap": 2,
    }
    assert staff.post(page, given, follow=True).status_code == 200
    assert driven.get(campaign)["hours"] == {"start": "11:00", "end": "17:00", "days": ["monday"]}
    assert CallingRules.objects.get().daily_cap == 2


def test_calling_rules_left_open_do_not_undo_a_later_change_unseen(driven, staff):
    page = staff.get(reverse("admin:campaigns_callingrules_changelist")).url

    def save(opened, cap):
        shown = re.search(r'name="shown" value="(\w+)"', opened.text)[1]
        return staff.post(page, {"when": "any", "daily_cap": cap, "shown": shown})

    first, second = staff.get(page), staff.get(page)
    assert save(first, 1).status_code == 302
    refused = save(second, 2)
    assert "changed after you opened this page" in refused.text
    assert CallingRules.objects.get().daily_cap == 1
    assert save(refused, 2).status_code == 302
    assert CallingRules.objects.get().daily_cap == 2


def test_settings_left_open_outlast_dialling_but_do_not_widen_hours_set_since(driven, staff):
    campaign = driven.campaign([NEW_YORK])
    page = url(campaign, "settings")

    def opened():
        shown = re.search(r'name="shown" value="(\w+)"', staff.get(page).text)[1]
        return form(driven, when="any", shown=shown)

    given = opened()
    driven.dial()
    assert staff.post(page, given).status_code == 302

    given = opened()
    hours = {"when": "set", "hours_start": "11:00", "hours_end": "12:00", "hours_days": ["friday"]}
    assert staff.post(page, opened() | hours).status_code == 302
    assert "changed after you opened this page" in staff.post(page, given).text
    assert driven.get(campaign)["hours"]["start"] == "11:00"


def test_a_contacts_page_says_why_they_were_or_were_not_called(driven, staff):
    driven.set_clock("2027-01-05T15:00Z")
    DoNotCall.objects.create(phone=LONDON, source="staff")
    campaign = driven.campaign([NEW_YORK, BOGOTA, KOLKATA, LONDON], hours=DAYTIME, retry={"max_attempts": 2})
    driven.dial()
    driven.end("busy", NEW_YORK)
    driven.end("not_now", BOGOTA, not_now_reason="wrong_number")
    staff.force_login(staff.user)
    expected = {
        NEW_YORK: "“Busy”, which is retried. Their call is due on Tue 5 Jan, 10:15 EST, their time.",
        BOGOTA: "it is a wrong number",
        KOLKATA: "The calling hours hold them until Wed 6 Jan, 09:00 IST, their time.",
        LONDON: "The number was on the do-not-call list when its turn came, "
        "or a later file marked it not to be called.",
    }
    for contact in campaign.contacts.all():
        assert expected[contact.phone] in staff.get(url(campaign, "contact", contact.pk)).text
    assert "The next call can be made on Tue 5 Jan, 15:15 UTC." in staff.get(url(campaign)).text


def test_every_reason_has_words(driven, staff):
    campaign = driven.campaign([NEW_YORK])
    for reason in Contact.Reason:
        campaign.contacts.update(reason=reason, status="finished")
        assert staff.get(url(campaign, "contact", campaign.contacts.get().pk)).context["why"], reason


def test_contacts_are_found_as_people_type_them_and_their_text_stays_text(driven, staff):
    campaign = driven.campaign(
        [*phones(55), {"phone": LONDON, "data": {"items": "<b>x</b>"}}], name="<i>A</i>"
    )
    found = staff.get(url(campaign, "contacts"), {"q": "020 7946 0123"})
    assert [contact.phone for contact in found.context["contacts"]] == [LONDON]
    for text in (found.text, staff.get(url(campaign, "contact", found.context["contacts"][0].pk)).text):
        assert "&lt;b&gt;x" in text
        assert "<i>A" not in text
    last = staff.get(url(campaign, "contacts")).context["last"]
    assert len(staff.get(url(campaign, "contacts"), {"after": last}).context["contacts"]) == 6


@pytest.mark.parametrize(
    ("each", "booked", "verdict"),
    [(10, (1, 9), "too early"), (100, (40, 50), "could be chance"), (100, (30, 50), "Version 2 is ahead")],
)
def test_a_version_is_called_ahead_only_when_chance_would_not_explain_it(
    driven, staff, each, booked, verdict
):
    versions = [driven.agent.published, second_version(driven)]
    campaign = driven.campaign(phones(2 * each), goal="completed")
    for side, version in enumerate(versions):
        ours = phones(each, side * each)
        campaign.contacts.filter(phone__in=ours).update(status="finished", version=version, outcome="busy")
        campaign.contacts.filter(phone__in=ours[: booked[side]]).update(outcome="completed")
    assert verdict in staff.get(url(campaign)).text


def test_the_interval_is_wilsons():
    side = Side(None, "booked", Counter(booked=81, busy=182))
    assert side.interval == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_outsiders_see_nothing_and_viewers_change_nothing(driven, outsider):
    campaign = driven.campaign([NEW_YORK], start=False)
    contact, rules = campaign.contacts.get().pk, CallingRules.of(campaign.workspace_id)
    pages = [url(campaign, *page) for page in ([], ["live"], ["results"], ["contacts"], ["contact", contact])]
    changes = [url(campaign, "control"), url(campaign, "settings"), url(campaign, "drop", contact)]
    assert {outsider.staff.get(page).status_code for page in pages} == {404}
    assert {outsider.staff.post(page, {"do": "start"}).status_code for page in changes} == {404}
    assert (
        outsider.staff.get(reverse("admin:campaigns_callingrules_change", args=[rules.pk])).status_code == 302
    )
    assert "Renewals" not in outsider.staff.get(reverse("admin:campaigns_campaign_changelist")).text

    campaign.workspace.members.add(outsider.user)
    outsider.user.user_permissions.set(Permission.objects.filter(codename__startswith="view_"))
    pages.append(reverse("admin:campaigns_callingrules_change", args=[rules.pk]))
    assert {outsider.staff.get(page).status_code for page in pages} == {200}
    assert {outsider.staff.post(page, {"do": "start"}).status_code for page in changes} == {403}


def test_a_draft_is_deleted_with_its_contacts_and_a_running_campaign_is_not(driven, staff):
    for start, status in ((False, 302), (True, 403)):
        page = reverse("admin:campaigns_campaign_delete", args=[driven.campaign(phones(2), start=start).pk])
        assert staff.post(page, {"post": "yes"}).status_code == status
    assert Contact.objects.count() == 2


def test_the_page_follows_the_calls_and_its_buttons_work(page, driven):
    campaign = driven.campaign(phones(3), start=False, max_concurrent=2)
    page.login()
    page.goto(url(campaign))
    page.get_by_role("button", name="Start").click()
    page.get_by_role("button", name="Pause").wait_for()
    driven.dial()
    driven.end("no_answer")
    page.get_by_role("img", name="2 of 3 finished").wait_for()
    page.get_by_role("link", name="No answer 2 100%").wait_for()
    page.get_by_role("button", name="Pause").click()
    page.get_by_text("It was paused by alice.").wait_for()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download results").click()
    assert download.value.path().read_text().count("no_answer") == 2
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Cancel").click()
    page.get_by_text("It is closing its list.").wait_for()


def test_the_page_warns_before_the_start_that_the_agent_could_not_speak(driven, staff, settings, monkeypatch):
    campaign = driven.campaign([NEW_YORK], start=False)
    assert "speak to whoever picked up" not in staff.get(url(campaign)).text
    settings.CALLPATH_TAKES_CALLS = True
    monkeypatch.setattr("integrations.speech.base.is_installed", lambda: False)
    assert "speak to whoever picked up" in staff.get(url(campaign)).text


def test_the_goal_is_chosen_from_the_agents_outcomes(driven, staff, make_agent):
    orders, add = make_agent(ORDERS), reverse("admin:campaigns_campaign_add")
    assert '<option value="confirmed">Confirmed</option>' in staff.get(add).text
    assert "isn&#x27;t one of the agent" in staff.post(add, form(driven, goal="confirmed")).text
    assert "valid choice" in staff.post(add, form(driven, agent=orders.pk, goal="Confirmed")).text
    staff.post(add, form(driven, agent=orders.pk, goal="confirmed"))
    assert '<option value="confirmed" selected>' in staff.get(url(Campaign.objects.get(), "settings")).text
