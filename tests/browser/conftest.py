import pytest
from playwright.sync_api import expect

from tests.browser.jupyterlab import launch_chromium, start_jupyterlab
from tests.browser.website import DESKTOP, serve_site

expect.set_options(timeout=30_000)  # for a busy machine; only a failing assertion waits this long


@pytest.fixture(scope="session")
def browser():
    with launch_chromium() as chromium:
        yield chromium


@pytest.fixture(scope="session")
def lab(browser):
    with start_jupyterlab(browser) as driver:
        yield driver


@pytest.fixture(scope="session")
def site_url():
    with serve_site() as url:
        yield url


@pytest.fixture
def open_page(browser, site_url):
    """Yield a function that opens a site page. A script error, or a failed or external request, fails."""
    contexts, errors = [], []

    def create_page(device=DESKTOP, **options):
        # The service worker would download the whole site, and hide requests from a test's routes.
        context = browser.new_context(base_url=site_url, service_workers="block", **device, **options)
        context.on("weberror", lambda event: errors.append(event.error))
        context.on("response", lambda response: response.status >= 400 and errors.append(response.url))
        context.on(
            "request",
            lambda request: (
                request.url.startswith((site_url, "data:", "blob:")) or errors.append(request.url)
            ),
        )
        contexts.append(context)
        return context.new_page()

    yield create_page
    for context in contexts:
        context.close()
    assert not errors
