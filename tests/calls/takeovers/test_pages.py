import pytest
from playwright.sync_api import expect

from calls.models import Call
from calls.records.models import AuditEntry
from tests.support.help_line import HELP_LINE

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def tab(browser, server):
    """`tab(client, path)` is a page in a browser of its own, logged in as that client."""
    contexts = []

    def open_tab(client, path):
        contexts.append(context := browser.new_context(base_url=server.url))
        cookie = {"name": "callpath_session", "value": client.session.session_key, "url": server.url}
        context.add_cookies([cookie])
        page = context.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(path)
        return page

    yield open_tab
    for context in contexts:
        context.close()


def test_two_staff_and_a_customer(tab, chat, asha, staff, server):
    hers, alices = tab(asha, "/admin/calls/call/"), tab(staff, "/admin/inbox/")
    alices.get_by_label("I am available").check()
    expect(alices.get_by_text("You are available. 1 colleague is available.")).to_be_visible()
    customer = tab(staff, "/healthz")
    customer.add_script_tag(url="/static/callpath/callpath.js")
    mount = "url => Callpath.mount(document.body, {socketUrl: () => url})"
    customer.evaluate(mount, chat.start(HELP_LINE).json()["socket_url"])
    customer.get_by_role("button", name="Start").click()

    def say(words):
        customer.get_by_label("Message").fill(words)
        customer.keyboard.press("Enter")

    say("Four")
    expect(customer.get_by_text("Waiting for a person…")).to_be_visible(timeout=30_000)
    hers.get_by_text("A chat waits for a person").click()
    expect(alices.get_by_text("They have 4 boxes.")).to_be_visible()
    hers.get_by_role("button", name="Claim").dblclick()
    expect(hers.get_by_text("You have it")).to_be_visible()
    expect(alices.get_by_text("With colleagues")).to_be_visible()
    expect(alices.get_by_role("button", name="Claim")).to_have_count(0)
    expect(hers.locator("#answers")).to_have_text("boxes4")

    second = hers.context.new_page()
    second.goto(hers.url)
    second.get_by_label("Message").fill("Hello, how can I help?")
    second.reload(), second.reload()
    expect(second.get_by_label("Message")).to_be_focused()
    expect(second.get_by_label("Message")).to_have_value("Hello, how can I help?")
    second.get_by_label("Message").press("Enter")
    expect(customer.locator("li.staff")).to_have_text("AshaHello, how can I help?")
    expect(customer.get_by_text("You are chatting with Asha.")).to_be_visible()
    say(f"One is torn {MARKUP}")
    expect(hers.locator("li.caller").last).to_contain_text(MARKUP)
    hers.get_by_label("Step").select_option("message")
    hers.get_by_role("button", name="Hand back").click()
    expect(customer.get_by_text("What shall I pass on?")).to_be_visible()
    expect(second.get_by_label("Message")).to_be_hidden()

    alices.goto("/admin/live/")
    alices.get_by_role("button", name="Take over").click()
    expect(hers.get_by_text("alice has it")).to_be_visible()
    alices.get_by_role("button", name="Close the chat").click()
    expect(customer.get_by_text("Ended.")).to_be_visible()
    expect(alices.get_by_text("Ended: Taken over")).to_be_visible()
    assert Call.objects.get().outcome == "taken_over"
    assert AuditEntry.objects.filter(actor=asha.user.username, kind="call", action="changed").count() == 2
