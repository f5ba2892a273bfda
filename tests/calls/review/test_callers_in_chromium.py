"""From the canvas's coverage to test callers and back, on a real server and worker."""

from playwright.sync_api import expect

from tests.calls.review.acted_callers import GUEST, acting, booking
from tests.flows.canvas.builder import builder  # noqa: F401
from tests.support.llm_server import Answer

SLOW = {"timeout": 90_000}


def describe(page, agent, count):
    page.goto(f"/admin/flows/agent/{agent.pk}/tests/")
    page.get_by_role("link", name="Reach them with test callers").click()
    page.get_by_label("Who is calling?").fill(GUEST["caller"])
    page.get_by_label("What do they want?").fill(GUEST["goal"])
    page.get_by_role("spinbutton").fill(str(count))
    page.get_by_role("button", name="Play the callers").dblclick()


def test_the_canvas_shows_what_no_test_covers_until_callers_are_saved(builder, page, worker, make_agent):  # noqa: F811
    agent = make_agent(booking())
    builder.open(agent).menu("More", "Test coverage")
    expect(page.locator(".cv-coverage")).to_contain_text("0 of 4 paths tested", **SLOW)
    expect(builder.step("hours")).to_contain_text("No test")
    expect(builder.arrow("size", "too_many")).to_contain_text("No test")

    builder.menu("More", "Test callers")
    expect(page.get_by_text("No LLM is set up yet.")).to_be_visible(**SLOW)
    page.get_by_role("button", name="Try every path").click()
    expect(page.locator("#round [role=status]")).to_contain_text("reached 4 of 4 paths and 8 of 8", **SLOW)
    expect(page.get_by_role("button", name="Stop")).to_be_hidden()
    page.get_by_role("button", name="that finished as tests").click()
    expect(page.locator("#tests")).to_contain_text("4 of 4 tests passed", **SLOW)

    builder.open(agent).menu("More", "Test coverage")
    expect(page.locator(".cv-coverage")).to_contain_text("4 of 4 paths tested", **SLOW)
    expect(builder.step("hours")).not_to_contain_text("No test")


def test_described_callers_are_played_read_saved_and_stopped(page, worker, make_agent, llm, settings):
    settings.CALLPATH_DECISION_PROVIDER = "builtin"
    llm.form, agent = acting("A table, please.", "Ten"), make_agent(booking())
    page.login()
    describe(page, agent, 3)
    expect(page.locator("#round [role=status]")).to_contain_text("0 met the goal", **SLOW)
    expect(page.locator(".review-routes")).to_contain_text("Menu → How many? → Too many")
    page.get_by_role("link", name="Caller 2").click()
    expect(page.locator(".review-story .is-caller").last).to_contain_text("Ten")
    page.get_by_role("button", name="Save as a test").dblclick()
    expect(page.locator(".review-state")).to_have_text("Passes", **SLOW)
    assert (agent.caller_rounds.count(), agent.tests.count()) == (1, 1)

    llm.form = Answer(keys={}, delay=120)
    describe(page, agent, 20)
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#round")).to_contain_text("alice stopped them.", **SLOW)
