import re

import pytest
from playwright.sync_api import expect
from rest_framework.test import APIClient

from calls.models import Call
from calls.widget.models import WidgetKey
from tests.support.http_server import Server
from tests.support.stepped_call import end, flow_of, line, rule

SITE = "https://shop.example.com"
FLOW = flow_of(
    line("hello", "Hi {name}{page.name}. <b>Ask</b> away.", rule("link", "_message", "contains", "returns")),
    line("link", "See https://example.com/returns?a=1.", rule("bye", "_message", "contains", "bye")),
    end("bye"),
)


@pytest.fixture
def keys(make_agent):
    return f"/api/v1/agents/{make_agent(FLOW).pk}/widget-keys/"


def start(key, origin=SITE, address="203.0.113.1", **body):
    body = {"key": key, "channel": "chat"} | body
    return APIClient().post("/api/v1/widget/calls/", body, headers={"Origin": origin}, REMOTE_ADDR=address)


def test_a_key_starts_calls_from_its_sites_and_does_nothing_else(transactional_db, api, keys, outsider):
    made = api.post(keys, {"origins": [" HTTPS://Shop.example.com:443/", "https://*.example.org"]}).json()
    key = made["key"]
    assert made["origins"] == [SITE, "https://*.example.org"]
    for typed in ("shop.example.com", "*", "https://*", "https://*.com", f"{SITE}/help", "https://a:b@c.com"):
        assert api.post(keys, {"origins": [typed]}).status_code == 400
    assert outsider.api.post(keys, {"origins": [SITE]}).status_code == 404

    for origin in ("", "null", "http://shop.example.com", f"{SITE}.evil.com", "https://evilexample.org"):
        assert start(key, origin).status_code == 403
    for body in (
        {"channel": "phone"},
        {"to": "+12025550123"},
        {"external_id": "7"},
        {"data": {"a": "x" * 5000}},
    ):
        assert start(key, **body).status_code == 400
    assert APIClient().get("/api/v1/calls/", headers={"Authorization": f"Bearer {key}"}).status_code == 401
    assert not Call.objects.exists()

    started = start(key, "https://a.example.org", data={"name": "Eve", "timezone": "Mars"})
    assert (started.status_code, list(started.json())) == (201, ["socket_url"])
    assert Call.objects.get().data == {"page": {"name": "Eve", "timezone": "Mars"}}


def test_each_visitor_and_each_day_has_a_limit(db, api, keys):
    key = api.post(keys, {"origins": [SITE], "visitor_limit": 2, "daily_limit": 5}).json()["key"]
    addresses = ["203.0.113.1"] * 3 + [f"2001:db8::{n}" for n in range(3)] + ["203.0.113.2", "203.0.113.3"]
    answers = [start(key, address=address, channel="web") for address in addresses]
    assert [answer.status_code for answer in answers] == [201, 201, 429, 201, 201, 429, 201, 429]
    assert int(answers[2]["Retry-After"]) <= 3600 < int(answers[-1]["Retry-After"])


def test_the_tag_from_the_agents_page_holds_a_chat_on_its_site_and_no_other(page, server, make_agent):
    def site(handler):
        handler.reply(200, f"<!doctype html><title>Shop</title>{tag}{tag}<h1>Shop</h1>".encode(), HTML)

    HTML = {"Content-Type": "text/html", "Content-Security-Policy": f"default-src {server.url} ws:"}
    agent = make_agent(FLOW)
    with Server(site) as ours, Server(site) as theirs:
        page.login()
        page.goto(f"{server.url}/admin/flows/agent/{agent.pk}/widget/")
        page.get_by_label("Sites").fill(f" {ours.url}/ \n")
        page.get_by_role("button", name="Make the key").dblclick()
        tag = page.get_by_label("Paste this").input_value()
        assert WidgetKey.objects.count() == 1

        visitor = page.context.browser.new_page()
        visitor.goto(ours.url)
        expect(visitor.get_by_role("button", name="Chat with us")).to_have_count(1)
        visitor.keyboard.press("Tab")
        visitor.keyboard.press("Enter")
        lines = visitor.get_by_role("dialog").get_by_role("listitem")
        expect(lines).to_have_text(["Hi . <b>Ask</b> away."])
        expect(visitor.get_by_label("Message")).to_be_focused()
        visitor.keyboard.type("returns\n")
        expect(visitor.get_by_role("link")).to_have_attribute("href", "https://example.com/returns?a=1")

        visitor.goto(f"{ours.url}/basket")
        expect(lines).to_have_count(3)
        visitor.get_by_label("Message").press("Escape")
        expect(visitor.get_by_role("button", name="Chat with us")).to_be_focused()
        visitor.keyboard.press("Enter")
        visitor.keyboard.type("bye\n")
        expect(visitor.get_by_role("button", name="Start a chat")).to_be_focused()
        assert Call.objects.get().outcome == "completed"

        visitor.keyboard.press("Enter")
        expect(lines).to_have_count(1)
        page.on("dialog", lambda asked: asked.accept())
        with visitor.context.browser.new_page() as stranger:
            stranger.goto(theirs.url)
            stranger.get_by_role("button", name="Chat with us").dblclick()
            expect(stranger.get_by_role("status")).to_have_text(re.compile("Couldn't start"))
        assert Call.objects.count() == 2
        page.get_by_role("button", name="Delete").click()
        expect(visitor.get_by_role("status")).to_have_text("This link has been revoked.", timeout=20_000)
        visitor.close()


def test_a_chat_outlasts_a_lost_connection_and_a_double_click(page, server, make_agent):
    def site(handler):
        script = f'<script src="{server.url}/static/callpath/widget.js" data-key="{key.key}"></script>'
        handler.reply(200, f"<!doctype html>{script}".encode(), {"Content-Type": "text/html"})

    links = ["https://example.com/Tea_(drink)", "https://example.com/a", "https://www.example.com/b"]
    words = f"See {links[0]}, [this]({links[1]}) or **www.example.com/b**."
    with Server(site) as ours, page.context.browser.new_page() as visitor:
        key = WidgetKey.objects.create(agent=make_agent(flow_of(line("hello", words))), origins=[ours.url])
        visitor.goto(ours.url)
        visitor.get_by_role("button", name="Chat with us").click()
        expect(visitor.get_by_role("link")).to_have_count(3)
        assert [link.get_attribute("href") for link in visitor.get_by_role("link").all()] == links

        away = [True]
        visitor.route_web_socket(
            "**/ws/**", lambda socket: socket.close() if away else socket.connect_to_server()
        )
        visitor.reload()
        expect(visitor.get_by_role("status")).to_have_text(re.compile("was lost"), timeout=20_000)
        away.clear()
        visitor.reload()
        expect(visitor.get_by_role("link")).to_have_count(3)

        visitor.get_by_role("button", name="End", exact=True).click()
        visitor.get_by_role("button", name="Start a chat").dispatch_event("click", {"detail": 2})
        expect(visitor.get_by_role("status")).to_have_text("Ended.")
        assert Call.objects.count() == 1
