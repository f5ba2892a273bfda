"""The canvas as someone uses it: by what its controls are called."""

import json

import pytest
from playwright.sync_api import expect

PATIENCE = 30_000


class Builder:
    def __init__(self, page):
        self.page, self.panel, self.faults = page, page.locator(".cv-panel"), []
        self.notice = page.locator(".cv-notice")
        page.on("pageerror", lambda error: self.faults.append(error))

    def open(self, agent, part=""):
        self.page.goto(f"/admin/flows/agent/{agent.pk}/canvas/{part}")
        self.page.locator(".cv-step").first.wait_for()
        return self

    def click(self, element):
        self.page.bring_to_front()  # A click waits for frames, and a tab behind draws one a second.
        element.click()

    def press(self, name):
        self.click(self.page.get_by_role("button", name=name, exact=True))

    def menu(self, name, item):
        self.press(name)
        self.choose(item)

    def choose(self, item):
        self.page.get_by_role("menuitem").filter(has=self.page.locator(f"strong:text-is('{item}')")).click()

    def box(self, label):
        return self.panel.get_by_label(label, exact=True).last

    def fill(self, boxes):
        for label, text in boxes.items():
            self.box(label).fill(text)
            self.box(label).blur()

    def select(self, label, option):
        self.box(label).select_option(label=option)

    def tick(self, label):
        self.panel.get_by_role("checkbox", name=label).last.click()

    def unfold(self, title):
        self.panel.locator("summary", has_text=title).click()

    def settings(self, section):
        if not self.panel.locator("nav").count():
            self.press("Settings")
        self.click(self.panel.locator("nav").get_by_text(section, exact=True))

    def step(self, name):
        return self.page.locator(f".react-flow__node[data-id={name}]")

    def arrow(self, source, target):
        return self.page.locator(f".cv-label[data-from={source}][data-to={target}]")

    def find(self, words):
        self.page.fill("#search", words)
        self.page.keyboard.press("Enter")

    def add(self, kind, title, boxes=None):
        self.menu("Add step", kind)
        self.fill({"What it decides" if kind == "Branch" else "Title": title, **(boxes or {})})

    def join(self, source, target):
        self.find(source)
        self.menu("Add path", target)

    def drag(self, element, x, y):
        element.hover()
        self.page.mouse.down()
        self.page.mouse.move(x, y, steps=4)
        self.page.mouse.up()

    def delete(self, name):
        self.show(name)
        self.menu("Step menu", "Delete step")
        self.press("Delete")

    def show(self, name):
        """Opens a step's panel, wherever the step stands."""
        self.step(name).dispatch_event("click")
        expect(self.box("Step ID")).to_have_value(name)

    def flow(self):
        """As it is on the canvas, saved or not."""
        self.settings("Raw flow")
        return json.loads(self.panel.get_by_role("textbox", name="Raw flow").input_value())

    def another_tab(self, agent, part=""):
        tab = Builder(self.page.context.new_page())
        tab.page.on("pageerror", lambda error: self.faults.append(error))
        return tab.open(agent, part)

    def shows(self, element, words):
        expect(element).to_contain_text(words, timeout=PATIENCE)

    def wait_until(self, status="Draft saved"):
        expect(self.page.locator(".cv-status")).to_have_text(status, timeout=PATIENCE)

    def save(self):
        with self.page.expect_response("**/canvas/save/"):
            self.page.keyboard.press("Control+s")
        self.wait_until()


@pytest.fixture
def builder(page):
    builder = Builder(page)
    page.login()
    yield builder
    assert builder.faults == [], [(fault.message, fault.stack) for fault in builder.faults]


def step_of(agent, name):
    return next(step for step in agent.document()["steps"] if step["id"] == name)


def unplaced(document):
    return document | {
        "steps": [{k: v for k, v in step.items() if k != "position"} for step in document["steps"]]
    }
