"""Headless Chromium, started once for all the tests."""

import shutil
from urllib.parse import urlsplit

import pytest

from support import need


@pytest.fixture(scope="session")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    need(program, "Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


def is_local(url):
    parts = urlsplit(url)
    return parts.scheme in ("file", "data", "blob", "about") or parts.hostname == "127.0.0.1"


@pytest.fixture
def page(browser):
    """The test fails if a script throws, or the page asks for anything outside this machine, which is not fetched."""
    page, complaints = browser.new_page(), []

    def refuse(route):
        complaints.append(route.request.url)
        route.abort()

    page.route(lambda url: not is_local(url), refuse)
    page.on("websocket", lambda socket: is_local(socket.url) or complaints.append(socket.url))
    page.on("pageerror", lambda error: complaints.append(error))
    yield page
    page.close()
    assert not complaints, complaints


@pytest.fixture
def quiet_page(page):
    """It may not write to the console either, where the browser reports what the page's own policy has blocked."""
    messages = []
    page.on("console", lambda message: messages.append(message.text))
    yield page
    assert not messages, messages
