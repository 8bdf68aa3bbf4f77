import pytest
from playwright.sync_api import expect, sync_playwright

from paraph_client import Paraph
from tests.support.browser import launch
from tests.support.servers import PATIENCE_SECONDS

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


# Playwright keeps an event loop running in this thread, so it must not outlive these tests.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright, launch(playwright) as chromium:
        yield chromium


@pytest.fixture
def key(server):
    return server.new_key()


@pytest.fixture
def client(server, key):
    with Paraph(server.url, key) as connected:
        yield connected


@pytest.fixture
def visit(browser, server, key):
    """Opens the console. Any script error, policy violation or request to another origin fails the test."""
    faults, contexts = [], []

    def open_page(route="writers", key=key, **device):
        contexts.append(context := browser.new_context(**{"reduced_motion": "reduce"} | device))
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        own = (server.url, f"blob:{server.url}", "data:")
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        page.goto(f"{server.url}/#key={key}" if key else server.url)
        if key:
            expect(page.get_by_role("heading", name="Writers", exact=True)).to_be_visible()
            page.goto(f"{server.url}/#/{route}")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
