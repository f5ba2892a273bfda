"""What staff meet off the main road: empty lists, stale links, deletions and untidy searches."""

import html
import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.template import engines
from django.utils import timezone

from calls.lifecycle.transitions import create_call
from calls.models import Call, DoNotCall, ToolCall
from calls.records.models import AuditEntry, Retention
from calls.reports import tasks
from calls.reports.models import Alert
from calls.review.models import Review
from flows.models import ApiKey, Membership, Workspace
from integrations.webhooks.models import Delivery
from tests.support import sample_rows, strict_templates
from tests.support.staff import FLOW

CALLS = "/admin/calls/call/"


@pytest.fixture
def rows(workspace):
    return sample_rows.build(workspace)


def words(answer):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", answer.text)).split())


def link(answer, saying):
    return html.unescape(re.search(rf'href="([^"]*)"[^>]*>(?:<span>)?{saying}', answer.text)[1])


def test_open_chats_whose_tool_fails_count_at_once_and_not_again_as_they_close(make_agent, staff):
    agent = make_agent(FLOW)
    chats = [create_call(agent.published, "chat", status="live") for _ in range(7)]
    for chat in chats[:6]:
        ToolCall.objects.create(call=chat, at=timezone.now(), number=1, name="look", status="error")
    tasks.watch_for_trouble()
    home = staff.get("/admin/")
    assert "Calls with a failure 6" in words(home)
    for saying in ("Failures jumped on Orders: 6 of 7 calls", "Calls with a failure"):
        assert set(staff.get(link(home, saying)).context["calls"]) == set(chats[:6])
    Call.objects.update(created_at=timezone.now() - timedelta(days=1))
    tasks.watch_for_trouble()
    assert not Alert.objects.filter(cleared_at=None).exists()


def test_a_figure_opens_its_own_workspaces_rows_and_twins_are_told_apart(rows, staff, make_agent):
    other = Workspace.objects.create(name="Branch")
    twin = make_agent(FLOW | {"name": sample_rows.OURS}, workspace=other)
    make_agent()
    call = create_call(twin.published, "chat")
    made = call.decisions.create(at=timezone.now(), number=1, step="ask", by="stay", confidence=0.1)
    queued = {"workspace": other, "agent": twin, "call": call, "purpose": "real"}
    Review.objects.get_or_create(decision=made, defaults=queued)
    Delivery.objects.update(status="failed")
    home = staff.get("/admin/")
    queue = staff.get(link(home, "Decisions waiting for review: 1"))
    assert queue.context["reviews"] == [rows["review"]]
    for page in (queue, staff.get(CALLS), staff.get("/admin/campaigns/campaign/add/")):
        assert "Quagga (Branch)" in page.text
        assert "Quagga (Default)" in page.text
    given_up = link(home, "Webhook deliveries given up this week: 1")
    assert list(staff.get(given_up).context["cl"].result_list) == [rows["delivery"]]
    Delivery.objects.update(created_at=timezone.now() - timedelta(days=8))
    assert not staff.get(given_up).context["cl"].result_list


@pytest.mark.parametrize("typed", ["don't want", '"don’t want"', "“DON'T want”", "011 44 20 7946 0123"])
def test_a_call_and_a_barred_number_are_found_as_staff_type(make_agent, staff, workspace, typed):
    said, phone = "I don’t want it", "+442079460123"
    call = create_call(make_agent().published, "phone", to_number=phone)
    call.transcript.create(number=1, at=timezone.now(), speaker="caller", text=said)
    entry = DoNotCall.objects.create(workspace=workspace, phone=phone, source="call", note=said)
    DoNotCall.objects.create(workspace=workspace, phone="+12025550100", source="call", note="Stop")
    assert staff.get(CALLS, {"q": typed}).context["calls"] == [call]
    assert list(staff.get("/admin/calls/donotcall/", {"q": typed}).context["cl"].result_list) == [entry]


def test_the_audit_log_is_searched_by_its_detail(rows, staff, workspace):
    entry = AuditEntry.objects.create(workspace=workspace, actor="ann", detail="Rotated the secret.")
    assert list(staff.get("/admin/records/auditentry/?q=rotated").context["cl"].result_list) == [entry]


def test_a_webhooks_page_counts_its_deliveries(rows, staff):
    page = staff.get(f"/admin/webhooks/webhook/{rows['webhook'].pk}/change/")
    assert "Deliveries: 1 pending, 0 failed" in page.text


def test_a_variable_that_a_template_of_ours_lacks_is_an_error():
    template = engines["django"].get_template("campaigns/status.html")
    with pytest.raises(strict_templates.MissingVariable, match="get_status_display"):
        template.render({"campaign": Workspace()})


def test_retention_says_what_would_go_before_it_is_turned_on(rows, staff):
    Call.objects.update(created_at=timezone.now() - timedelta(days=40))
    url = f"/admin/records/retention/{rows['retention'].pk}/change/"
    assert "So far 1 test and 0 path examples came from calls." in words(staff.get(url))
    asked = staff.post(url, {"call_days": 30})
    assert "1 test and 0 path examples came from calls older than that" in words(asked)
    assert Retention.objects.get().call_days is None
    staff.post(url, asked.context["adminform"].form.data.dict())
    assert Retention.objects.get().call_days == 30


def test_a_link_into_ones_other_workspace_offers_to_go_there(rows, client):
    user, first = User.objects.create_user("ann", is_staff=True), Workspace.objects.create(name="Branch")
    Membership.objects.create(workspace=first, user=user, roles=["admin"])
    Membership.objects.create(workspace=rows["workspace"], user=user, roles=["viewer"])
    client.force_login(user)
    for url in (
        f"{CALLS}{rows['call'].pk}/change/",
        f"/admin/knowledge/knowledgebase/{rows['knowledgebase'].pk}/change/",
    ):
        client.get(f"/admin/?workspace={first.pk}")
        lost = client.get(url)
        assert (lost.status_code, sample_rows.OURS in lost.text) == (404, False)
        assert client.get(link(lost, "Open it in Default")).status_code == 200
    refused = client.get("/admin/flows/apikey/")
    assert (refused.status_code, "your role in this workspace" in refused.text) == (403, True)
    assert client.get(link(refused, "Open it in Branch")).status_code == 200


def test_a_used_remove_link_leads_back_to_the_list(staff):
    page = staff.get("/admin/calls/donotcall/9/delete/")
    assert "It may have been removed" in page.text
    assert link(page, "Back to the do-not-call list") == "/admin/calls/donotcall/"


def test_a_refused_erasure_links_to_the_call_under_way(make_agent, staff):
    call = create_call(make_agent().published, "chat", status="live", external_id="ann")
    page = staff.post("/admin/records/erasure/add/", {"external_id": "ann", "erase": ""})
    assert link(page, "Open the call") == f"{CALLS}{call.pk}/change/"


def test_a_key_is_revoked_from_its_page(rows, staff):
    url = f"/admin/flows/apikey/{rows['apikey'].pk}/change/"
    form = re.search(r'<form class="cp-head".*?action="(.*?)"(.*?)>Revoke<', staff.get(url).text, re.S)
    staff.post(form[1], dict(re.findall(r'name="(.*?)" value="(.*?)"', form[2])))
    assert ApiKey.objects.get().revoked_at
    assert ">Revoke<" not in staff.get(url).text


@pytest.mark.parametrize(("is_demo", "channel"), [(True, "web"), (True, "phone"), (False, "web")])
def test_only_the_demo_is_deleted_with_its_calls(staff, is_demo, channel):
    sample_rows.build(other := Workspace.objects.create(name="Demo", is_demo=is_demo))
    Call.objects.filter(channel="web").update(channel=channel)
    staff.post(f"/admin/flows/workspace/{other.pk}/delete/", {"post": "yes"})
    is_kept = not is_demo or channel == "phone"
    assert (Workspace.objects.filter(pk=other.pk).exists(), Call.objects.exists()) == (is_kept, is_kept)


def test_deleting_a_number_names_its_campaigns(rows, staff):
    for kind in ("number", "carrier"):
        page = words(staff.get(f"/admin/telephony/{kind}/{rows[kind].pk}/delete/"))
        assert "Its place in the campaign “Quagga”" in page
        assert "relationship" not in page


def test_a_deactivated_member_looks_it(rows, staff):
    assert "Deactivated" not in staff.get("/admin/flows/membership/").text
    User.objects.filter(pk=rows["user"].pk).update(is_active=False)
    assert "Deactivated" in staff.get("/admin/flows/membership/").text


def test_lists_speak_plainly_and_write_dates_one_way(staff, workspace):
    url = "/admin/calls/donotcall/"
    assert "There is nothing here yet." in staff.get(url).text
    assert ">+ Add<" in staff.get("/admin/flows/agent/").text
    DoNotCall.objects.create(workspace=workspace, phone="+12025550100", source="staff")
    DoNotCall.objects.update(created_at="2027-03-04T15:06Z")
    assert "4 Mar 2027, 15:06" in words(staff.get(url))
    assert "1 in all" in words(staff.get(url))
    assert "Nothing matches." in staff.get(url, {"q": "999"}).text


def test_a_restored_draft_isnt_called_edited(make_agent, staff):
    agent, edited = make_agent(FLOW), "The draft has been edited since"
    agent.save_flow(FLOW | {"name": "Other"})
    assert edited in staff.get("/admin/flows/agent/").text
    staff.post(f"/admin/flows/agent/{agent.pk}/versions/1/restore/")
    assert edited not in staff.get("/admin/flows/agent/").text
