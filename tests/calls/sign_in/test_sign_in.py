import re
import time
from datetime import timedelta
from email import message_from_bytes, policy

import httpx2
import pytest
from aiosmtpd.controller import Controller
from allauth.mfa.models import Authenticator
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.contrib.auth.models import User
from django.core.cache import cache
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone
from oidc_provider_mock import run_server_in_thread
from playwright.sync_api import expect

from calls.records.models import AuditEntry
from calls.sign_in.models import GroupRole, SignInRule
from flows.models import ApiKey
from integrations.webhooks.events import send_test
from integrations.webhooks.models import Webhook
from tests.support.install import free_port
from tests.support.staff import PASSWORD

NEW_PASSWORD = "a new and longer one"


@pytest.fixture(autouse=True)
def no_limits_from_other_tests():
    cache.clear()


def log_in(name="alice", password=PASSWORD):
    client = Client()
    return client, client.post("/admin/login/", {"username": name, "password": password}, follow=True)


def is_in(client):
    return client.get("/admin/").status_code == 200


def test_a_required_second_factor_is_set_up_asked_for_and_recovered(page, workspace):
    SignInRule.objects.create(workspace=workspace, needs_second_factor=True)

    def enter():
        page.goto("/admin/flows/agent/")
        page.fill("[name=username]", "alice")
        page.fill("[name=password]", PASSWORD)
        page.keyboard.press("Enter")

    def answer(code):
        page.fill("[name=code]", code)
        page.keyboard.press("Enter")

    enter()
    page.wait_for_url("**/reauthenticate/**")
    page.fill("[name=password]", PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url("**/activate/")
    # The code that was scanned holds through a reload, or another tab.
    secret = page.locator("#authenticator_secret").input_value()
    page.goto("/admin/calls/call/")
    expect(page).to_have_url(re.compile("/2fa/totp/activate/"))
    answer(format_hotp_value(hotp_value(secret, int(time.time()) // 30)))
    spare = page.locator("#recovery_codes").input_value().split()[0]
    assert secret not in str(list(Authenticator.objects.values("data")))
    page.get_by_role("button", name="Log out").click()

    enter()
    answer("000000")
    expect(page.get_by_text("Incorrect code")).to_be_visible()
    assert "/admin/login/" in page.request.get("/admin/").url
    page.goto("/admin/login/")
    enter()
    answer(spare)
    expect(page).to_have_url(re.compile("/admin/flows/agent/$"))

    call_command("resetsecondfactor", "alice")
    assert ("/accounts/2fa/totp/activate/", 302) in log_in()[1].redirect_chain


def test_a_page_that_only_refreshes_itself_is_logged_out(staff, workspace, monkeypatch):
    SignInRule.objects.create(workspace=workspace, idle_minutes=10)
    now = [time.time()]
    monkeypatch.setattr("calls.sign_in.middleware.time", type("Clock", (), {"time": lambda: now[0]}))
    for minutes, mode, status in [
        (0, "navigate", 200),
        (9, "navigate", 200),
        (9, "cors", 200),
        (2, "cors", 302),
    ]:
        now[0] += 60 * minutes
        assert staff.get("/admin/", headers={"Sec-Fetch-Mode": mode}).status_code == status
    assert "after 10 idle minutes" in staff.get("/admin/", follow=True).text


@pytest.fixture
def provider(settings, workspace):
    """`provider(name, groups)` goes through a real OpenID server, and gives the client and its last page."""
    with run_server_in_thread() as server:
        url = settings.CALLPATH_OIDC_URL = f"http://localhost:{server.server_port}"
        app = {"provider_id": "sso", "name": "Ours", "client_id": "c", "secret": "s"}
        app["settings"] = {"server_url": url, "oauth_pkce_enabled": True}
        settings.SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [app]}}

        def sign_in(name, groups, **form):
            claims = {"preferred_username": name, "email": "alice@example.com", "email_verified": True}
            httpx2.put(f"{url}/users/{name}", json=claims | {"groups": groups}).raise_for_status()
            client = Client()
            away = client.post("/accounts/oidc/sso/login/", {"next": "/admin/flows/agent/"})["Location"]
            back = httpx2.post(away, data={"sub": name, **form})
            assert back.is_redirect, back.text
            return client, client.get(back.headers["Location"], follow=True)

        sign_in.app = app
        yield sign_in


def test_groups_give_roles_at_each_sign_in_and_never_anothers_account(provider, workspace, staff):
    User.objects.update(email="alice@example.com")
    GroupRole.objects.create(workspace=workspace, group="ops", roles=["campaign_manager"])
    GroupRole.objects.create(workspace=workspace, group="design", roles=["editor"])
    assert "Log in with single sign-on" in Client().get("/admin/login/").text

    client, page = provider("bo", ["finance"])
    assert "None of your groups" in page.text and not is_in(client) and User.objects.count() == 1

    client, page = provider("alice", ["ops", "design"])
    user = page.wsgi_request.user
    assert (page.wsgi_request.path, user != staff.user, user.is_superuser) == (
        "/admin/flows/agent/",
        True,
        False,
    )
    assert user.memberships.get().roles == ["campaign_manager", "editor"]
    assert provider("alice", "ops")[0].get("/admin/flows/agent/add/").status_code == 403
    assert not is_in(provider("alice", [])[0]) and not user.memberships.exists()
    assert AuditEntry.objects.filter(actor="Sign-in groups").count() == 3

    SignInRule.objects.create(workspace=workspace, needs_second_factor=True)
    assert provider("alice", ["ops"])[1].wsgi_request.path == "/accounts/2fa/totp/activate/"


def test_a_provider_that_refuses_or_is_away_leaves_a_message(provider):
    assert "didn&#x27;t sign you in" in provider("bo", [], action="deny")[1].text
    provider.app["settings"]["server_url"] = f"http://127.0.0.1:{free_port()}"
    assert "didn&#x27;t sign you in" in Client().post("/accounts/oidc/sso/login/", follow=True).text


@pytest.fixture
def mail(settings):
    class Inbox(list):
        async def handle_DATA(self, server, session, envelope):
            text = message_from_bytes(envelope.content, policy=policy.default).get_content()
            self.append((envelope.rcpt_tos, re.search(r"https://\S+", text)[0]))
            return "250 OK"

    (smtp := Controller(inbox := Inbox(), "127.0.0.1", free_port())).start()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT, settings.CALLPATH_SENDS_EMAIL = "127.0.0.1", smtp.port, True
    settings.CALLPATH_PUBLIC_URL, settings.ALLOWED_HOSTS = "https://calls.example.com", ["*"]
    yield inbox
    smtp.stop()


def test_a_forgotten_password_is_reset_by_a_link_to_our_own_address(mail, staff, settings):
    User.objects.update(email="Alice@Example.com")
    User.objects.create_user("from-the-provider", "bo@example.com", is_staff=True)
    client = Client(headers={"Host": "evil.example.org"})
    assert "Forgot your password?" in client.get("/admin/login/").text
    pages = {
        client.post("/accounts/password/reset/", {"email": f"{n}@example.com"})["Location"]
        for n in ("bo", "x", "Alice")
    }
    ((_, link),) = mail
    assert len(pages) == 1 and link.startswith("https://calls.example.com/")

    form = client.get(link)["Location"]
    client.post(form, {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD})
    assert is_in(log_in(password=NEW_PASSWORD)[0]) and not is_in(log_in()[0]) and not is_in(staff)
    assert "Bad Token" in Client().get(link, follow=True).text
    settings.EMAIL_PORT = free_port()
    assert client.post("/accounts/password/reset/", {"email": "alice@example.com"})["Location"] in pages


@pytest.mark.django_db(transaction=True)
def test_a_mailed_invitation_makes_one_account(mail, staff):
    body = {"name": "Bo", "email": "bo@example.com", "roles": ["reviewer"]}
    assert "has been mailed" in staff.post("/admin/flows/invitation/add/", body).text
    ((to, link),) = mail
    client, account = Client(), {"username": "bo", "password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
    assert "already exists" in client.post(link, account | {"username": "Alice"}).text
    client.post(link, account)
    bo = User.objects.get(username="bo")
    assert (to, is_in(client), bo.email, bo.memberships.get().roles) == (
        [bo.email],
        True,
        "bo@example.com",
        ["reviewer"],
    )
    assert Client().post(link, account | {"username": "again"}).status_code == 404


def test_a_double_click_makes_the_account_and_logs_it_in(page, mail, staff):
    staff.post("/admin/flows/invitation/add/", {"name": "Bo", "email": "bo@example.com", "roles": ["viewer"]})
    page.goto(mail[0][1][mail[0][1].index("/accounts/") :])
    for name, typed in {"username": "bo", "password1": NEW_PASSWORD, "password2": NEW_PASSWORD}.items():
        page.fill(f"[name={name}]", typed)
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request))
    page.get_by_role("button").evaluate("button => { button.click(); setTimeout(() => button.click(), 20) }")
    page.wait_for_url("**/admin/")
    assert len(sent) == 1


def test_reading_a_transcript_is_audited_once_a_sitting(chat, api, member):
    call, viewer = chat("Yes."), member("viewer")
    for _ in range(2):
        viewer.get(f"/admin/calls/call/{call}/change/")
        api.get(f"/api/v1/calls/{call}/")
        api.get("/api/v1/calls/")
    read = AuditEntry.objects.filter(action="read").order_by("pk").values_list("actor", "subject_id")
    assert [(actor.split()[0], about) for actor, about in read] == [
        (viewer.user.username, call),
        ("API", call),
        ("API", ""),
    ]


def test_every_other_place_that_shows_a_callers_words_is_audited(api, staff, make_agent, workspace):
    agent = make_agent()
    test = agent.tests.create(scenario={"name": "From a call", "turns": [{"connect": True}]})
    webhook = Webhook.objects.create(workspace=workspace, url="http://127.0.0.1:9/never-sent")
    delivery = send_test(webhook)
    pages = [
        "/admin/live/",
        f"/admin/flows/agent/{agent.pk}/tests/",
        f"/admin/flows/agent/{agent.pk}/tests/{test.pk}/",
        f"/admin/webhooks/delivery/{delivery.pk}/change/",
    ]
    routes = ["/api/v1/deliveries/", f"/api/v1/deliveries/{delivery.pk}/"]
    assert {staff.get(page).status_code for page in pages} | {api.get(one).status_code for one in routes} == {
        200
    }
    read = AuditEntry.objects.filter(action="read").values_list("detail", flat=True)
    assert set(read) == {f"GET {path}" for path in (*pages, *routes)}


def test_a_key_from_the_command_has_its_scopes_until_it_expires(workspace, capsys, monkeypatch):
    monkeypatch.setattr("flows.setup.migrate", lambda: None)
    call_command("createapikey", "CRM", "--scope", "calls:read, Agents:write", "--expires", "30d")
    client = Client(headers={"Authorization": f"Bearer {capsys.readouterr().out.strip()}"})
    assert [client.get(f"/api/v1/{route}/").status_code for route in ("calls", "agents", "campaigns")] == [
        200,
        200,
        403,
    ]
    ApiKey.objects.update(expires_at=ApiKey.objects.get().expires_at - timedelta(30))
    assert client.get("/api/v1/calls/").json()["detail"] == "That API key has expired."
    for wrong in (
        ["--scope", "calls"],
        ["--scope", ""],
        ["--expires", "soon"],
        ["--expires", str(timezone.localdate())],
    ):
        with pytest.raises(CommandError):
            call_command("createapikey", "CRM", *wrong)
