"""Playwright's blocking API, beside Django and pytest-asyncio.

Playwright leaves a running loop in this thread, where the ORM and async tests would then refuse to run.
So the loop is shown only for the length of each call to Playwright.
"""

import asyncio
import inspect
import shutil
from contextlib import contextmanager
from functools import wraps

from playwright._impl import _sync_base
from playwright.sync_api import _generated, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        loop = asyncio.get_running_loop()
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        _show_during_calls(loop)
        with _running(None):
            yield browser
        browser.close()


@contextmanager
def _running(loop):
    before = asyncio._get_running_loop()
    asyncio._set_running_loop(loop)
    try:
        yield
    finally:
        asyncio._set_running_loop(before)


def _show_during_calls(loop):
    def showing(method):
        @wraps(method)
        def call(*args, **kwargs):
            with _running(loop):
                return method(*args, **kwargs)

        return call

    for module in (_generated, _sync_base):
        for _, kind in inspect.getmembers(module, inspect.isclass):
            for name, member in list(vars(kind).items()) if kind.__module__ == module.__name__ else []:
                if isinstance(member, property):
                    setattr(kind, name, member.getter(showing(member.fget)))
                elif inspect.isfunction(member):
                    setattr(kind, name, showing(member))


def with_a_microphone(browser, *flags):
    """Another Chromium, which grants pages a made-up microphone."""
    fake = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    return browser.browser_type.launch(executable_path=CHROMIUM, args=[*QUIET, *fake, *flags])


def open_panel(page, server, call):
    """The widget, started on a call."""
    page.set_default_timeout(60_000)
    page.goto(f"{server.url}/healthz")
    page.set_content(
        f'<div id="agent"></div><script src="{server.url}/static/callpath/callpath.js"></script>'
    )
    page.evaluate("url => Callpath.mount(agent, {socketUrl: async () => url})", call["socket_url"])
    page.get_by_role("button", name="Start").click()
    return page
