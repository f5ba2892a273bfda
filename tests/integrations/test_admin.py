import pytest
from django.db import connection

from calls.understanding.providers import Providers
from calls.understanding.publish_warnings import warnings
from flows.spec import load
from flows.spec.base import Model
from integrations.models import Credential, Provider
from tests.support.http_server import Server
from tests.support.llm_server import Answer, LlmServer, error
from tests.support.stepped_call import flow_of, reply

PROVIDERS, CREDENTIALS = "/admin/integrations/provider/", "/admin/integrations/credential/"
KEY = "gsk-own-key-123"
TEST = {"integrations_provider_test": ""}


@pytest.fixture
def theirs(settings):
    settings.CALLPATH_ALLOWED_NETWORKS = ["127.0.0.0/8"]
    with LlmServer() as server:
        yield server


def form(url, **changes):
    return {"name": "groq", "base_url": url, "model": "llama", "api_key": ""} | changes


def add(workspace, url):
    provider = workspace.providers.create(**form(url, api_key=KEY))
    return f"{PROVIDERS}{provider.pk}/change/"


def test_a_providers_key_is_stored_encrypted_and_never_shown(staff, theirs):
    page = staff.post(f"{PROVIDERS}add/", form(f"{theirs.url}/chat/completions", api_key=KEY), follow=True)
    provider = Provider.objects.get()
    assert (provider.base_url, provider.api_key) == (theirs.url, KEY)
    assert ("Save and test" in page.text, KEY in page.text) == (True, False)
    with connection.cursor() as cursor:
        cursor.execute("SELECT api_key FROM integrations_provider")
        assert KEY not in cursor.fetchone()[0]


def test_the_test_button_decides_and_replies_with_the_stored_key(staff, workspace, theirs):
    theirs.form, theirs.reply = {"path": "go_to_book"}, "<3 Which day?"
    page = staff.post(add(workspace, theirs.url), form(theirs.url) | TEST, follow=True).text
    assert ("It decided rightly" in page, "self-rated" in page) == (True, True)
    assert "&lt;3 Which day?" in page
    assert [headers["Authorization"] for _, headers, _ in theirs.received] == [f"Bearer {KEY}"] * 2


def test_the_test_button_shows_why_it_failed(staff, workspace, theirs):
    theirs.form = theirs.reply = error(404, "No such model.")
    page = staff.post(add(workspace, theirs.url), form(theirs.url) | TEST, follow=True).text
    assert "Deciding failed. The model server answered 404. It said: No such model." in page


def test_the_test_button_finds_an_effort_that_answers_in_time(staff, workspace, theirs, settings):
    def thinks(body):
        if body.get("reasoning_effort") in ("none", "minimal"):
            return error(400, "`reasoning_effort` must be one of `low`, `medium`, or `high`")
        return Answer(keys={"path": "go_to_book"}, finish="stop" if "reasoning_effort" in body else "length")

    theirs.form = thinks
    page = staff.post(add(workspace, theirs.url), form(theirs.url) | TEST, follow=True).text
    assert ("its effort has been set to low" in page, Provider.objects.get().effort) == (True, "low")
    assert Providers.of(workspace).llm_for(Model(provider="groq"), "reply").effort == "low"


def test_the_test_button_finds_reasoning_that_has_only_a_closing_tag(staff, workspace, theirs):
    theirs.form, theirs.reply = {"path": "go_to_book"}, "They owe us money.\n</think>\n\nWhich day?"
    page = staff.post(add(workspace, theirs.url), form(theirs.url) | TEST, follow=True).text
    assert ("“Which day?”" in page, "owe us" in page) == (True, False)
    assert Providers.of(workspace).llm_for(Model(provider="groq"), "reply").starts_thinking


def test_the_test_button_and_publish_say_that_a_model_takes_no_tools(staff, workspace, theirs):
    theirs.form = {"path": "go_to_book"}
    theirs.reply = lambda body: error(400, "llama does not support tools") if "tools" in body else "Monday?"
    page = staff.post(add(workspace, theirs.url), form(theirs.url) | TEST, follow=True).text
    assert ("reply on a step that has tools" in page, "“Monday?”" in page) == (True, True)
    tools = [{"name": "stock", "url": "https://shop.example/stock"}]
    flow = load(flow_of(reply("talk"), tools=tools, models={"reply": {"provider": "groq"}}))
    [warning] = warnings(flow, workspace)
    assert "does not support tools" in warning.message


def test_a_providers_redirect_takes_its_key_nowhere(staff, workspace, theirs):
    moved = {"Location": f"{theirs.url}/chat/completions"}
    with Server(lambda client: client.reply(307, b"", moved), host="127.0.0.2") as first:
        page = staff.post(add(workspace, first.url), form(first.url) | TEST, follow=True).text
    assert ("answered 307" in page, theirs.requests) == (True, [])


def test_a_stored_key_cant_be_pointed_at_another_server(staff, workspace, theirs):
    page = staff.post(add(workspace, "https://llm.example/v1"), form(theirs.url) | TEST)
    assert ("Enter it again" in page.text, theirs.requests) == (True, [])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"base_url": "http://127.0.0.1:8080/v1"}, "t a public address"),
        ({"base_url": "llm.example"}, "must start with https://"),
        ({"base_url": "https://me:pw@llm.example"}, "in the API key box"),
        ({"base_url": "https://llm.example/v1?api-key=abc"}, "in the API key box"),
        ({"name": "openai"}, "A built-in provider has this name"),
        ({"name": "first"}, "already has this name"),
        ({"is_default": "on"}, "Another provider is the default"),
        ({"api_key": "two words"}, "no spaces"),
    ],
)
def test_a_wrong_provider_is_refused_with_its_cause(staff, workspace, changes, message):
    workspace.providers.create(**form("https://llm.example", name="first", is_default=True))
    assert message in staff.post(f"{PROVIDERS}add/", form("https://llm.example/v1") | changes).text
    assert Provider.objects.count() == 1


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"kind": "header"}, "Name the header"),
        ({"hosts": "https://api.example.com"}, "Leave out https://"),
        ({"hosts": "api.example.com:8443"}, "Leave out https://"),
        ({"hosts": ""}, "required"),
        ({"hosts": " , "}, "Name at least one host"),
        ({"hosts": "*"}, "t a host"),
        ({"hosts": "*.co.uk"}, "Name your own domain"),
        ({"kind": "query"}, "Name the query parameter"),
        ({"secret": ""}, "required"),
    ],
)
def test_a_wrong_credential_is_refused_with_its_cause(staff, changes, message):
    assert (
        message
        in staff.post(
            f"{CREDENTIALS}add/",
            {"name": "a", "kind": "bearer", "secret": KEY, "hosts": "a.example"} | changes,
        ).text
    )
    assert not Credential.objects.exists()


def test_giving_a_credential_its_first_hosts_takes_its_secret(staff, workspace):
    credential = workspace.credentials.create(name="shop", secret=KEY)
    assert "Nowhere" in staff.get(CREDENTIALS).text
    edited = {"name": "shop", "kind": "bearer", "hosts": "mine.example"}
    assert "Enter it again" in staff.post(f"{CREDENTIALS}{credential.pk}/change/", edited).text
    assert Credential.objects.get().hosts == ""


def test_a_credential_keeps_its_secret_but_not_when_its_hosts_change(staff, workspace):
    credential = workspace.credentials.create(name="shop", secret=KEY, hosts="api.example.com")
    url, edited = f"{CREDENTIALS}{credential.pk}/change/", {"name": "store", "kind": "bearer"}
    assert "Enter it again" in staff.post(url, edited | {"hosts": "mine.example"}).text
    staff.post(url, edited | {"hosts": "api.example.com"})
    assert list(Credential.objects.values_list("name", "secret")) == [("store", KEY)]


def test_staff_of_another_workspace_see_neither(workspace, outsider, theirs):
    url = add(workspace, theirs.url)
    workspace.credentials.create(name="our-shop", secret=KEY)
    outsider.staff.post(url, form(theirs.url) | TEST)
    assert theirs.requests == []
    assert "groq" not in outsider.staff.get(PROVIDERS).text
    assert "our-shop" not in outsider.staff.get(CREDENTIALS).text
