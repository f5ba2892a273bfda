"""No edit is lost to another tab, or to a restore. In Chromium."""

import json
import random
import re

import pytest
from playwright.sync_api import expect

from tests.flows.canvas.builder import step_of
from tests.flows.canvas.party import PARTY, routes

SAVE = "**/canvas/save/"
ENDS = ("booked", "refused")


@pytest.fixture
def agent(make_agent, builder):
    agent = make_agent(PARTY)
    builder.open(agent, "#step=offer")
    return agent


def edit_with_an_error(tab):
    tab.menu("Add path", "size")  # The error first, or a pause would save the other edit.
    tab.show("offer")
    tab.fill({"What it says": "A table is free."})
    tab.wait_until("Not saved yet")


def combine(tab):
    """Keeps this tab's side of each clash, and answers with the other side's words."""
    dialog = tab.page.get_by_role("dialog")
    tab.shows(dialog, "What they changed")
    given_up = " ".join(dialog.locator(".cv-clash label:last-child").all_inner_texts())
    for mine in dialog.get_by_role("radio", name=re.compile("^Yours")).all():
        mine.check()
    tab.press("Combine both")
    expect(dialog).to_have_count(0)
    return given_up


def test_a_closed_tabs_work_outlives_another_tabs_edits(builder, page, agent):
    other = builder.another_tab(agent, "#step=size")
    edit_with_an_error(builder)
    page.close()
    other.fill({"The question": ""})
    other.wait_until("Not saved yet")
    other.fill({"The question": "For how many?"})
    other.wait_until()
    other.press("Bring them here")
    combine(other)
    other.press("Check: 1 error")
    other.panel.get_by_text("This path has no condition").click()
    other.fill({"Condition": "They change the number."})
    other.wait_until()
    assert [step_of(agent, name)["line"] for name in ("size", "offer")] == [
        "For how many?",
        "A table is free.",
    ]
    expect(other.page.locator(".cv-left")).to_have_count(0)


def test_undo_after_combining_takes_back_only_ones_own_edits(builder, agent):
    other = builder.another_tab(agent, "#step=size")
    builder.fill({"Title": "Table"})
    builder.wait_until()
    other.page.route(SAVE, lambda route: route.abort())
    other.fill({"Title": "Size", "The question": "For how many?"})
    other.page.unroute(SAVE)
    other.page.keyboard.press("Control+s")
    combine(other)
    for title, line in [("Size", "How many?"), (None, "How many?")]:
        other.wait_until()
        other.press("Undo")
        other.wait_until()
        assert (step_of(agent, "size").get("title"), step_of(agent, "size")["line"]) == (title, line)
        assert step_of(agent, "offer")["title"] == "Table"
    expect(other.page.get_by_role("button", name="Undo", exact=True)).to_be_disabled()


def test_a_step_renamed_in_one_tab_and_rewritten_in_another_is_one_step(builder, agent):
    other = builder.another_tab(agent, "#step=offer")
    builder.fill({"Step ID": "table"})
    builder.wait_until()
    other.fill({"What it says": "A table is free."})
    assert combine(other) == ""
    other.wait_until()
    assert list(routes(agent.document())) == ["size", "sort", "table", *ENDS]
    assert step_of(agent, "table")["line"] == "A table is free."


def test_a_restore_opens_the_restored_version_and_sets_unsaved_edits_aside(builder, page, agent):
    builder.fill({"Title": "Table"})
    builder.wait_until()
    edit_with_an_error(builder)
    builder.menu("More", "Versions")
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Restore").first.click()
    builder.shows(builder.notice, "Restored version 1")
    builder.wait_until()
    builder.shows(builder.step("offer"), "We have a table")
    expect(page.get_by_role("dialog")).to_have_count(0)
    builder.shows(page.locator(".cv-left"), "set aside")
    builder.press("Bring them here")
    combine(builder)
    builder.shows(builder.step("offer"), "A table is free.")


class Editor:
    """Makes random edits in one tab, and holds each to the routes that it should leave."""

    def __init__(self, tab, name, chance):
        self.tab, self.name, self.chance, self.count = tab, name, chance, 0

    def edit(self):
        flow = self.tab.flow()
        self.routes, self.count = routes(flow), self.count + 1
        steps = [step for step in flow["steps"][1:] if step["id"] not in ENDS]
        step = self.chance.choice(steps or flow["steps"][:1])
        edits = [self.insert, self.insert, self.rename, *[self.rewrite] * ("line" in step)]
        self.tab.show(step["id"])
        self.chance.choice(edits + [self.delete] * bool(steps))(step, f"{self.name}{self.count}x")
        assert routes(self.tab.flow()) == self.routes
        self.mend()

    def lead(self, old, new):
        self.routes = {
            name: [(when, new if to == old else to) for when, to in ways]
            for name, ways in self.routes.items()
        }

    def rewrite(self, step, word):
        label = "The question" if step["kind"] == "ask" else "What it says"
        self.tab.fill({label: f"{step['line']} <{word}>"})

    def rename(self, step, word):
        self.tab.fill({"Step ID": word})
        self.routes[word] = self.routes.pop(step["id"])
        self.lead(step["id"], word)

    def insert(self, step, word):
        ways = self.routes[step["id"]]
        when, to = ways[0]
        self.tab.arrow(step["id"], to).first.locator("button").dispatch_event("click")
        self.tab.menu("Insert step", "Say")
        self.tab.fill({"Title": word, "What it says": f"<{word}>"})
        ways[0], self.routes[word] = (when, word), [("always", to)]

    def delete(self, step, _):
        self.tab.delete(step["id"])
        onward = {to for _, to in self.routes.pop(step["id"])}
        self.lead(step["id"], onward.pop() if len(onward) == 1 else "?")

    def mend(self):
        """Leads every loose end to an end."""
        while True:
            found = routes(self.tab.flow())
            loose = [(name, *way) for name, ways in found.items() for way in ways if way[1] not in found]
            if not loose:
                return
            name, when, to = loose[0]
            self.tab.show(name)
            if (when, to) == ("always", "?"):
                self.tab.panel.get_by_label(re.compile("go to$")).select_option("refused")
            else:
                self.tab.panel.get_by_text(f"→ {'Nowhere yet' if to == '?' else to}").first.click()
                self.tab.box("To").select_option("refused")


def words_in(flow):
    return set(re.findall(r"<\w+>", json.dumps(flow)))


@pytest.mark.parametrize("seed", range(2))
def test_random_edits_in_two_tabs_change_no_other_route_and_lose_nothing(builder, agent, seed):
    chance = random.Random(seed)
    first, second = Editor(builder, "a", chance), Editor(builder.another_tab(agent), "b", chance)
    for _ in range(2):
        base = agent.document()
        second.tab.page.route(SAVE, lambda route: route.abort())
        for editor in (first, second) * 3:
            editor.edit()
        first.tab.wait_until()
        sides = [first.tab.flow(), second.tab.flow()]
        second.tab.page.unroute(SAVE)
        second.tab.page.keyboard.press("Control+s")
        given_up = combine(second.tab)

        merged = second.tab.flow()
        written = (words_in(sides[0]) | words_in(sides[1])) - words_in(base)
        assert written - words_in(given_up) <= words_in(merged)
        lines = [word for step in merged["steps"] for word in words_in(step)]
        assert len(lines) == len(set(lines)), "A step is there twice."
        for name, ways in routes(merged).items():
            had = [routes(side).get(name) for side in (base, *sides)]
            if had[0] == had[1] == had[2] is not None:
                assert ways == had[0]

        second.mend()
        second.tab.wait_until()
        first.tab.page.reload()
        first.tab.wait_until()
        assert words_in(agent.document()) == words_in(merged)
        first, second = second, first
