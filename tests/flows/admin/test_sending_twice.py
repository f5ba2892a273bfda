"""Double clicks, reloads, Back and second tabs."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.utils import timezone

from calls.lifecycle.transitions import create_call
from calls.models import Call, DoNotCall
from calls.records.models import AuditEntry, Erasure
from flows.models import Agent, ApiKey, Membership, Submission, Workspace
from flows.tasks import forget_old_requests
from flows.web.forms.once import SENT_ALREADY
from tests.support import sample_rows
from tests.support.html_forms import form_at, forms_of
from tests.support.staff import agent, member  # noqa: F401
from tests.support.twilio_server import twilio, wait_for  # noqa: F401

CALL, KEY, ERASE = "/admin/place-call/", "/admin/flows/apikey/add/", "/admin/records/erasure/add/"
BAR = "/admin/calls/donotcall/add/"
THEIRS = "+12025550142"


def told(page):
    return [str(message) for message in page.context["messages"]]


@pytest.fixture
def dana(member, outsider):  # noqa: F811
    """Her roles differ between her two workspaces, so she works in one at a time."""
    client = member("admin")
    Membership.objects.create(workspace=outsider.workspace, user=client.user, roles=["admin", "editor"])
    return client


def test_call_now_sent_many_times_at_once_rings_once(twilio, worker, staff, agent):  # noqa: F811
    form, together = form_at(staff, CALL), threading.Barrier(4)

    def click(_):
        client = Client()
        client.cookies.update(staff.cookies)
        together.wait()
        try:
            return form.send(client, to=THEIRS)["Location"]
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as threads:
        led_to = set(threads.map(click, range(4)))
    assert led_to == {f"/admin/calls/call/{Call.objects.get().pk}/change/"}
    assert [call.to for call in wait_for(lambda: twilio.dials)] == [THEIRS]


def test_a_first_click_whose_connection_is_dropped_still_rings_once(twilio, server, staff, agent):  # noqa: F811
    fields = form_at(staff, CALL).fields | {"to": THEIRS}
    cookies = "; ".join(f"{name}={cookie.value}" for name, cookie in staff.cookies.items())
    headers = {"Cookie": cookies, "Content-Type": "application/x-www-form-urlencoded"}
    first, second = (HTTPConnection("127.0.0.1", server.port) for _ in range(2))
    first.request("POST", CALL, urlencode(fields, doseq=True), headers)
    wait_for(Submission.objects.exists)
    first.close()
    with closing(second):
        second.request("POST", CALL, urlencode(fields, doseq=True), headers)
        assert (
            second.getresponse().headers["Location"] == f"/admin/calls/call/{Call.objects.get().pk}/change/"
        )


def test_a_double_click_and_then_back_and_call_now_ring_once(twilio, page, agent):  # noqa: F811
    page.login()
    page.goto(CALL)
    page.fill("[name=to]", THEIRS)
    page.dblclick("text=Call now")
    page.wait_for_url("**/change/")
    first = page.url
    page.go_back()
    page.fill("[name=to]", THEIRS)
    page.click("text=Call now")
    page.wait_for_selector(f"text={SENT_ALREADY}")
    assert (page.url, Call.objects.count()) == (first, 1)

    page.goto(CALL)
    page.fill("[name=to]", "+12025550143")
    page.click("text=Call now")
    page.wait_for_url("**/change/")
    assert Call.objects.count() == 2


def test_a_double_click_shows_the_key_and_a_reload_makes_no_other(page):
    page.login()
    page.goto(KEY)
    page.fill("[name=name]", "CRM")
    page.dblclick("[name=_save]", delay=30)
    key = page.input_value("[aria-label='API key']")
    page.reload()
    page.wait_for_selector("text=A key is shown only once")
    assert key not in page.content()
    assert ApiKey.objects.get() == ApiKey.find(key)


def test_nothing_of_a_page_that_shows_a_secret_is_stored(staff):
    key = re.search(r'value="(cp_[\w-]+)"', form_at(staff, KEY).send(staff, name="CRM").text)[1]
    assert key[9:] not in str([list(Submission.objects.values()), dict(staff.session), staff.cookies])


def test_a_client_that_sends_only_the_token_back_is_covered_too(staff):
    fields = {"name": "CRM", "csrfmiddlewaretoken": form_at(staff, KEY).fields["csrfmiddlewaretoken"]}
    assert [staff.post(KEY, fields).status_code for _ in range(2)] == [200, 302]
    assert ApiKey.objects.count() == 1


def test_another_save_button_is_the_same_save_but_other_values_or_a_fresh_page_are_not(staff):
    form = form_at(staff, KEY)
    form.send(staff, name="CRM", _save="")
    form.send(staff, name="CRM", _continue="")
    form.send(staff, name="Billing")
    form_at(staff, KEY).send(staff, name="CRM")
    assert sorted(ApiKey.objects.values_list("name", flat=True)) == ["Billing", "CRM", "CRM"]


def test_files_of_one_name_are_told_apart_by_their_contents(staff):
    form = form_at(staff, "/admin/flows/agent/add/")
    for name in ("One", "One", "Two"):
        flow = f'{{"format": 1, "name": "{name}", "steps": [{{"id": "bye", "kind": "end", "line": "Bye."}}]}}'
        form.send(staff, start="file", file=SimpleUploadedFile("flow.json", flow.encode()))
    assert [one.name for one in Agent.objects.all()] == ["One", "Two"]


def test_a_refused_form_goes_through_once_the_cause_is_mended(twilio, staff, workspace, agent):  # noqa: F811
    barred, form = DoNotCall.objects.create(workspace=workspace, phone=THEIRS), form_at(staff, CALL)
    assert [form.send(staff, to=to).status_code for to in ("12", THEIRS, THEIRS)] == [200, 200, 200]
    barred.delete()
    assert (form.send(staff, to=THEIRS).status_code, Call.objects.count()) == (302, 1)


def test_a_button_that_was_refused_with_a_message_works_when_it_is_pressed_again(staff, workspace):
    webhook = sample_rows.build(workspace)["webhook"]
    page, before = staff.get(f"/admin/webhooks/webhook/{webhook.pk}/change/"), webhook.deliveries.count()
    form = next(form for form in forms_of(page) if form.url.endswith("/test/"))
    for enabled in (False, True, True):
        type(webhook).objects.update(enabled=enabled)
        form.send(staff)
    assert webhook.deliveries.count() == before + 1


def test_a_repeat_shows_what_the_dropped_answer_said_and_is_not_audited(staff):
    form = form_at(staff, BAR)
    form.send(staff, numbers=THEIRS)
    del staff.cookies["messages"]
    assert told(staff.get(form.send(staff, numbers=THEIRS)["Location"])) == ["Added 1 number.", SENT_ALREADY]
    assert AuditEntry.objects.count() == 1

    Submission.objects.update(created_at=timezone.now() - timedelta(days=3))
    forget_old_requests()
    assert Submission.objects.get().answer == ""
    assert told(staff.get(form.send(staff, numbers=THEIRS)["Location"])) == [SENT_ALREADY]


@pytest.mark.parametrize(
    ("status", "words"), [("failed", "failed on the server"), ("running", "no answer yet")]
)
def test_a_form_whose_first_try_broke_off_is_not_run_again_blind(staff, monkeypatch, status, words):
    form = form_at(staff, KEY)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(ApiKey, "generate", lambda key: 1 / 0)
        form.send(staff, name="CRM")
    if status == "running":  # as a server that was killed leaves it
        Submission.objects.update(status=status, created_at=timezone.now() - timedelta(minutes=1))
    again = form.send(staff, name="CRM")
    assert (again.status_code, words in again.text, ApiKey.objects.count()) == (409, True, 0)


def test_an_erasure_stays_in_the_workspace_of_its_preview(dana, workspace, outsider, make_agent):
    for own in (workspace, outsider.workspace):
        create_call(make_agent(workspace=own).published, "chat", external_id="7", status="ended")
    preview = form_at(dana, ERASE).send(dana, external_id="7")
    assert "Workspace: Default" in preview.text
    assert "Workspace: Elsewhere" in dana.get("/admin/", {"workspace": outsider.workspace.pk}).text

    [confirming] = forms_of(preview)
    confirming.send(dana, **confirming.buttons[0])
    assert Erasure.objects.get().workspace == workspace
    assert Call.objects.get(external_id="7").workspace == outsider.workspace


def test_two_tabs_each_keep_their_workspace(dana, workspace, outsider):
    forms = {own.name: form_at(dana, f"{KEY}?workspace={own.pk}") for own in (workspace, outsider.workspace)}
    for name in ("Default", "Elsewhere"):
        assert f"Workspace: {name}" in forms[name].send(dana, name=name).text
        assert ApiKey.objects.get(name=name).workspace.name == name


def test_a_form_does_nothing_once_its_workspace_is_no_longer_theirs(dana, workspace):
    form = form_at(dana, KEY)
    dana.user.memberships.filter(workspace=workspace).delete()
    assert form.send(dana, name="CRM").status_code == 403
    assert not ApiKey.objects.filter(name="CRM").exists()


def test_a_chosen_workspace_holds_though_roles_have_changed_since(dana, outsider):
    theirs = dana.user.memberships.filter(workspace=outsider.workspace)
    theirs.update(roles=["admin"])
    form = form_at(dana, KEY)
    theirs.update(roles=["admin", "editor"])
    form.send(dana, name="CRM", workspace=outsider.workspace.pk)
    assert ApiKey.objects.get(name="CRM").workspace == outsider.workspace


def test_an_open_canvas_still_saves_after_a_switch(dana, agent, outsider):  # noqa: F811
    dana.get("/admin/", {"workspace": outsider.workspace.pk})
    body = {"flow": agent.document() | {"name": "Renamed"}, "revision": agent.revision}
    url = f"/admin/flows/agent/{agent.pk}/canvas/save/"
    dana.post(url, body, "application/json", headers={"X-CSRFToken": "any"})
    assert Agent.objects.get().name == "Renamed"


def test_a_superusers_page_names_the_workspace_of_its_row(staff, make_agent):
    theirs = make_agent(workspace=Workspace.objects.create(name="<Second>"))
    assert "Workspace: &lt;Second&gt;" in staff.get(f"/admin/flows/agent/{theirs.pk}/publish/").text
    assert 'id="workspace"' not in staff.get(KEY).text


def test_a_form_from_before_another_login_does_nothing_and_says_what_to_do(admin_user):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(admin_user)
    browser.get(KEY)
    page = browser.post(KEY, {"name": "CRM", "csrfmiddlewaretoken": "a" * 64})

    assert (page.status_code, ApiKey.objects.count()) == (403, 0)
    assert "Nothing was done" in page.text and "reload the page" in page.text
