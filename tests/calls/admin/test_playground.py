import copy

import pytest
from django.test import Client
from lxml import html

from calls.admin import playground
from calls.models import Call
from tests.calls.admin.playground_page import home
from tests.calls.admin.reading import having, texts

pytestmark = pytest.mark.django_db(transaction=True)


def start(client, agent, given=None):
    url = f"{home(agent)}calls/{client.post(home(agent) + 'calls/', given).json()['id']}/"
    client.post(url + "connect/")
    return url


def said(client, url):
    return texts(client.get(url).json()["html"], having("said-text"))


def edit(agent, **changes):
    agent.save_flow(copy.deepcopy(agent.document()) | changes)


def test_a_chat_runs_the_draft_and_says_when_it_has_changed(staff, front_desk_agent):
    edit(front_desk_agent, welcome="Unpublished.")
    url = start(staff, front_desk_agent, {"data.name": "Ravi"})

    assert said(staff, url) == ["Unpublished.", "Hello Ravi. What do you need?"]
    assert (Call.objects.get().purpose, Call.objects.get().version.number) == ("playground", None)
    assert "The draft has changed" not in staff.get(url).json()["html"]
    edit(front_desk_agent, welcome="Newer.")
    assert "The draft has changed" in staff.get(url).json()["html"]


def test_call_data_is_prefilled_typed_and_asked_for(staff, front_desk_agent):
    variables = {
        "recipient_data.name": {"required": True},
        "recipient_data.size": {"type": "number", "default": 12},
        "recipient_data.code": {"type": "digits", "default": "007"},
        "recipient_data.member": {"type": "yes_no", "default": False},
        "recipient_data.tags": {"default": ["a"]},
    }
    edit(front_desk_agent, variables=variables)
    shown = dict(
        html.fromstring(staff.get(home(front_desk_agent)).text).get_element_by_id("trial-data").form_values()
    )

    refused = staff.post(home(front_desk_agent) + "calls/", shown)
    assert texts(refused.json()["fields"], having("cp-danger")) == ["The agent requires this."]
    assert not Call.objects.exists()

    staff.post(home(front_desk_agent) + "calls/", shown | {"more": '{"name": "Ravi", "n": 1}'})
    expected = {"name": "Ravi", "size": 12, "code": "007", "member": False, "tags": ["a"], "n": 1}
    assert Call.objects.get().data == expected


@pytest.mark.parametrize(
    ("more", "cause"), [("{oops", "JSON"), ("[1]", "a JSON object"), ('{"timezone": "Mars"}', "time zone")]
)
def test_bad_call_data_is_named_and_kept(staff, front_desk_agent, more, cause):
    answer = staff.post(home(front_desk_agent) + "calls/", {"more": more})
    fields = answer.json()["fields"]
    assert answer.status_code == 400
    assert cause in texts(fields, f"{having('cp-danger')} | {having('cp-bad')}")[0]
    assert texts(fields, "//textarea") == [more]


def test_bad_input_is_refused_and_an_ended_call_says_so(staff, front_desk_agent):
    url = start(staff, front_desk_agent)
    for action, body in [
        ("say", {"text": " "}),
        ("say", {"text": "a" * 10_001}),
        ("say", {"text": "a\0"}),
        ("press", {"key": "12"}),
        ("event", {"event": ""}),
        ("event", {"event": "paid", "data": "7"}),
        ("event", {"event": "paid", "data": '{"pin": "11"}'}),
    ]:
        answer = staff.post(f"{url}{action}/", body)
        assert (answer.status_code, bool(answer.json()["error"])) == (400, True), body
    assert "Its data was stored" in staff.post(url + "event/", {"event": "other"}).json()["message"]

    staff.post(url + "end/")
    assert staff.post(url + "say/", {"text": "Hello?"}).json() == {"error": "The call has ended."}
    assert said(staff, url) == ["Hello Asha. What do you need?"]


def test_without_the_voice_extra_the_page_says_so(staff, front_desk_agent, monkeypatch):
    monkeypatch.setattr(playground, "is_installed", lambda: False)
    assert '"voice" extra' in texts(staff.get(home(front_desk_agent)), "//*[@id='trial-intro']")[0]
    assert (
        '"voice" extra' in staff.post(home(front_desk_agent) + "calls/", {"channel": "web"}).json()["error"]
    )
    assert not Call.objects.exists()


def test_every_route_is_for_those_who_may_edit_the_agent(
    client, permitted, outsider, staff, front_desk_agent, past
):
    url, reader = start(staff, front_desk_agent), permitted("view_agent", "view_call")
    actions = [f"{action}/" for action in ("connect", "say", "event", "press", "end")]
    body = {"text": "pin", "event": "paid", "key": "1"}
    routes = [("get", home(front_desk_agent)), ("post", home(front_desk_agent) + "calls/"), ("get", url)]
    no_token = Client(enforce_csrf_checks=True)
    no_token.force_login(staff.user)

    for method, route in routes + [("post", url + action) for action in actions]:
        assert getattr(client, method)(route, body).url.startswith("/admin/login/"), route
        assert getattr(reader, method)(route, body).status_code == 403, route
        assert getattr(outsider.staff, method)(route, body).status_code == 404, route
        assert no_token.post(route, body).status_code == 403, route
    assert Call.objects.values_list("status", "step").get() == ("live", "menu")

    real = f"{home(front_desk_agent)}calls/{past().call.pk}/"
    assert staff.get(real).status_code == 404
    assert {staff.post(real + action, body).status_code for action in actions} == {404}
    assert "Call page" not in permitted("change_agent").get(url).json()["html"]
