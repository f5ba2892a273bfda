"""Playwright's blocking API, beside Django and pytest-asyncio."""

import asyncio
from contextlib import contextmanager
from unittest import mock

import greenlet
from playwright.sync_api import sync_playwright

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def chromium(path):
    with _loop_hidden(), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()


@contextmanager
def _loop_hidden():
    """Playwright parks a running loop in this thread, where Django's ORM and async tests would refuse to
    run. Show that loop only to Playwright's own greenlets."""
    tests, set_loop, parked = greenlet.getcurrent(), asyncio._set_running_loop, None

    def on_switch(event, greenlets):
        nonlocal parked
        origin, target = greenlets
        if origin is tests:
            set_loop(parked)
        elif target is tests:
            parked = asyncio._get_running_loop()
            set_loop(None)

    before = greenlet.settrace(on_switch)
    try:
        with mock.patch("asyncio._set_running_loop"):
            yield
    finally:
        greenlet.settrace(before)
