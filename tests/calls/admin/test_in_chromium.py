import io
import wave
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from playwright.sync_api import expect

from calls.models import Call, Decision
from flows.setup import examples
from tests.support.llm_server import Answer, llm  # noqa: F401

AGENT = ".is-agent .said-text"
expect.set_options(timeout=60_000)


@pytest.fixture(autouse=True)
def no_script_errors(page):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.login()
    yield
    assert errors == []


def start_chat(page, agent):
    page.goto(f"/admin/flows/agent/{agent.pk}/playground/")
    page.get_by_role("button", name="Start chat").click()
    expect(page.locator(f"#timeline {AGENT}").first).to_be_visible()


def say(page, words):
    page.get_by_label("Message").fill(words)
    page.get_by_label("Message").press("Enter")


def turn(page, words, reply):
    before = page.locator(".is-caller").count()
    say(page, words)
    expect(page.locator(".is-caller")).to_have_count(before + 1)
    expect(page.locator(f"#timeline > li:last-child{AGENT}")).to_contain_text(reply)


def test_a_chat_in_the_playground_is_explained_on_the_call_page(page, make_agent):
    make_agent(examples()["demo-booking"], publish=False)
    page.reload()
    page.locator("a[href$='/playground/']").click()
    page.get_by_label("first_name").fill("Priya")
    page.get_by_role("button", name="Start chat").click()
    expect(page.locator(AGENT)).to_contain_text("Hi Priya")
    turn(page, "Yes, I can talk now.", "demo")
    expect(page.locator("#trial-step")).to_have_text("Offer a demo")

    page.goto(page.get_by_role("link", name="Call page").get_attribute("href"))

    made = Decision.objects.get()
    card = page.locator(f'[data-decision="{made.pk}"]')
    expect(card.locator(".decision-move")).to_have_text("Is now a good time? → Offer a demo")
    expect(card.locator(".decision-reason")).to_contain_text("they can talk now")
    assert int(card.locator(".decision-confidence").inner_text().rstrip("%")) == pytest.approx(
        made.confidence * 100, abs=1
    )
    expect(card.locator(".sure-basis")).to_have_text("measured")
    card.get_by_text("4 options weighed").click()
    expect(card.get_by_text("None of these")).to_be_visible()


def test_order_verification_with_no_key(page, make_agent):
    start_chat(page, make_agent(examples()["order-verification"]))
    turn(page, "Yes please", "What address")
    turn(page, "When will it arrive?", "What address")
    expect(page.locator(AGENT).nth(-2)).to_contain_text("three to five working days")
    turn(page, "12 Park Road", "Which day")
    turn(page, "Tomorrow", "So that's 12 Park Road")
    turn(page, "No, the address is wrong", "What address")
    turn(page, "14 Park Road", "So that's 14 Park Road")
    turn(page, "Can we speak Spanish?", "Entonces, en 14 Park Road")
    say(page, "No me llamen más")

    expect(page.locator("#trial-status")).to_contain_text("Opted out")
    expect(page.locator(".by-request")).to_have_text(
        ["Asked a question", "Asked for another language", "Asked for no more calls"]
    )
    expect(page.get_by_label("Message")).to_be_disabled()


def test_a_reply_shows_as_it_is_written(page, make_agent, llm, settings):  # noqa: F811
    settings.CALLPATH_DRAFTS = 0
    llm.says(Answer(text="We open at nine. We close at six &amp; <7.", pause=0.2))
    step = {"id": "help", "kind": "reply", "instructions": "Help."}
    agent = make_agent({"format": 1, "name": "Helper", "opening": "speak", "steps": [step]})
    page.goto(f"/admin/flows/agent/{agent.pk}/playground/")
    page.evaluate(
        """() => { const list = document.getElementById("trial-writing"); window.seen = [];
        new MutationObserver(() => seen.push(list.querySelector(".said-text")?.textContent))
          .observe(list, { childList: true, subtree: true }) }"""
    )
    page.get_by_role("button", name="Start chat").click()

    expect(page.locator(f"#timeline {AGENT}")).to_have_text("We open at nine. We close at six &amp; <7.")
    expect(page.locator(AGENT)).to_have_count(1)
    assert any(part and part.startswith("We") and "six" not in part for part in page.evaluate("seen"))


def test_words_sent_while_the_chat_is_starting_are_said_once(page, front_desk_agent):
    page.goto(f"/admin/flows/agent/{front_desk_agent.pk}/playground/")
    # The start stays on its way until the test lets it go.
    page.evaluate(
        """() => { const send = fetch, held = new Promise((go) => (window.letGo = go));
        window.fetch = (...request) => held.then(() => send(...request)) }"""
    )
    page.get_by_role("button", name="Start chat").click()
    say(page, "pin")
    page.get_by_label("Message").press("Enter")
    page.evaluate("letGo()")
    expect(page.locator(f"#timeline > li:last-child{AGENT}")).to_contain_text("Key in your PIN.")
    expect(page.locator(".is-caller")).to_have_count(1)
    assert Call.objects.count() == 1


def test_embedded_it_takes_keys_and_events_and_tells_its_parent(page, front_desk_agent):
    page.evaluate(
        """(src) => { window.told = []; addEventListener("message", ({ data }) => told.push(data));
        const style = "position: fixed; inset: 0; z-index: 99; width: 380px; height: 700px";
        document.body.append(Object.assign(document.createElement("iframe"), { src, style })) }""",
        f"/admin/flows/agent/{front_desk_agent.pk}/playground/?embed=1",
    )
    panel = page.frame_locator("iframe")
    panel.get_by_role("button", name="Start chat").click()
    turn(panel, "pin", "Key in your PIN.")
    panel.get_by_text("Keypad", exact=True).click()
    for key in "42":
        panel.get_by_role("button", name=key, exact=True).click()
    expect(panel.locator("#trial-status")).to_contain_text("All done")
    assert Call.objects.get().collected_fields == {"pin": "42"}
    assert panel.locator("html").evaluate("root => root.scrollWidth") == 380
    expect(panel.locator("#nav-sidebar-apps")).to_have_count(0)

    panel.get_by_role("button", name="Start again").click()
    expect(panel.locator(AGENT)).to_have_count(1)
    panel.get_by_text("Send an event").click()
    panel.get_by_label("Event (required)").fill("paid")
    panel.get_by_role("button", name="Send event").click()

    page.wait_for_function("told.length === 5")
    told = page.evaluate("told")
    assert [(one["step"], one["decision"] and one["decision"]["by"]) for one in told] == [
        ("menu", None), ("pin", "rule"), ("bye", "next"), ("menu", None), ("bye", "event"),
    ]  # fmt: skip
    move = {"from": "menu", "to": "bye", "path": "paid", "by": "event", "confidence": 1}
    decision = move | {"reason": "The event paid arrived."}
    assert told[-1] == {"type": "callpath.playground", "step": "bye", "decision": decision}


def test_a_message_that_cannot_be_sent_is_kept_and_a_reload_carries_on(page, front_desk_agent):
    start_chat(page, front_desk_agent)
    page.context.set_offline(True)
    say(page, "pin")
    expect(page.locator("#trial-notice")).to_have_text("The server can't be reached.")
    expect(page.get_by_label("Message")).to_have_value("pin")

    page.context.set_offline(False)
    page.reload()
    expect(page.locator(AGENT)).to_have_count(1)
    turn(page, "pin", "Key in your PIN.")
    assert Call.objects.count() == 1


def test_a_call_with_no_microphone_says_so_and_ends(page, front_desk_agent):
    page.goto(f"/admin/flows/agent/{front_desk_agent.pk}/playground/")
    page.get_by_role("button", name="Call", exact=True).click()
    expect(page.locator("#trial-status")).to_contain_text("Hung up")
    expect(page.locator("#trial-notice")).to_contain_text("microphone")
    assert Call.objects.values_list("channel", "purpose").get() == ("web", "playground")


def test_a_live_calls_page_follows_it_and_ends_it(page, api, front_desk_agent):
    call = api.post("/api/v1/calls/", {"agent": front_desk_agent.pk, "channel": "chat"}).json()["id"]
    page.goto(f"/admin/calls/call/{call}/change/")
    api.post(f"/api/v1/calls/{call}/messages/", {"text": "Hmm"})
    page.locator(".routine summary").click()
    api.post(f"/api/v1/calls/{call}/messages/", {"text": "pin"})

    expect(page.locator(".summary-outcome")).to_contain_text("It is on Your PIN")
    expect(page.locator(".is-caller .said-text")).to_have_text(["Hmm", "pin"])
    expect(page.locator(".routine[open]")).to_have_count(1)

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="End", exact=True).click()
    expect(page.locator(".summary-outcome")).to_contain_text("Ended by staff")


def test_the_recording_plays_in_step_with_the_timeline(page, past, settings, tmp_path):
    settings.MEDIA_ROOT, sound = tmp_path, io.BytesIO()
    with wave.open(sound, "wb") as file:
        file.setparams((2, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(4 * 8000 * 60))
    one = past(channel="web")
    one.call.recording.save("call.wav", ContentFile(sound.getvalue()))
    one.said("agent", "First.")
    one.said("agent", "Second.", at=one.start + timedelta(seconds=40))
    page.goto(one.url)

    page.get_by_role("button", name="0:40").click()
    expect(page.locator(".is-playing .said-text")).to_have_text("Second.")
    assert page.locator("audio").evaluate("audio => [audio.seekable.end(0), audio.currentTime >= 40]") == [
        60,
        True,
    ]
    page.locator("audio").evaluate("audio => { audio.pause(); audio.currentTime = 2 }")
    expect(page.locator(".is-playing .said-text")).to_have_text("First.")
