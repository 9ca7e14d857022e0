"""Test how a page loads Python, and how it reports a failure. Needs `make site`."""

import gzip

import pytest
from playwright.sync_api import expect

from tests.browser.website import SITE, wait_for_python
from tools.bytecode import ARCHIVE_SUFFIX


@pytest.mark.parametrize("blocked_pattern", ["*.wasm", "stdlib.bin", "library-*.bin", "worker-*.js"])
def test_python_load_failure_is_reported(open_page, blocked_pattern):
    page = open_page()
    page.context.route(f"**/{blocked_pattern}", lambda route: route.abort())
    page.goto("01_model.html")
    expect(page.locator(".pl-notice")).to_contain_text("could not be loaded", timeout=60_000)
    expect(page.locator(".pl-stage").first).to_be_visible()
    expect(page.locator(".pl-controls").first).to_be_hidden()
    page.get_by_role("button", name="Dismiss").click()
    expect(page.locator(".pl-notice")).to_have_count(0)


def test_progress_is_shown_and_wasm_loads_with_a_generic_mime_type(open_page):
    page, pending_routes = open_page(), []
    page.context.route("**/*.wasm", lambda route: pending_routes.append(route))
    page.goto("01_model.html")
    expect(page.locator(".pl-notice progress")).to_be_visible()
    while not pending_routes:
        page.wait_for_timeout(100)
    pending_routes[0].fulfill(response=pending_routes[0].fetch(), content_type="application/octet-stream")
    wait_for_python(page)
    expect(page.locator(".pl-notice")).to_have_count(0)


def test_no_file_loads_a_script_from_another_host_or_contains_the_checkout_path():
    for path in (path for path in SITE.rglob("*") if path.is_file()):
        content = path.read_bytes()
        if path.suffix == ARCHIVE_SUFFIX:
            content = gzip.decompress(content)
        assert b'<script src="http' not in content and bytes(SITE.parents[1]) + b"/" not in content, path
