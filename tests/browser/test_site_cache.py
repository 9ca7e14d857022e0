"""Test the site offline, and republished while a browser has cached the previous build. Needs `make site`."""

import gzip
import re
import shutil
from io import BytesIO
from urllib.parse import urlsplit
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

import perceptron_lib as pl
from tests.browser.lesson_page import run_example, submit_code
from tests.browser.website import (
    DESKTOP,
    SITE,
    assert_caption,
    count_compressed_bytes,
    load_figure_sessions,
    open_new_profile,
    serve_site,
    set_slider_to_maximum,
    wait_for_offline_copy,
    wait_for_python,
)
from tools.bytecode import pack_files
from tools.content_names import write_by_content
from tools.offline import SERVICE_WORKER_NAME
from tools.site import publish_site

ROOT = SITE.parents[1]
LESSON = "03_update_rule.html"
NEW_LIBRARY_MARKER = "Checked by the new library"
NEW_CHECKER = f"check_answer = lambda **_: {{'status': 'right', 'message': {NEW_LIBRARY_MARKER!r}}}"
CHUNK_NAME = re.compile(r"(-[A-Z0-9]{8})\.js")
FIRST_VISIT_LIMIT_BYTES = 12e6
LIST_BROKEN_FILES = """async () => {
    const images = [...document.images];
    for (const image of images) image.loading = "eager";
    await Promise.allSettled([...images.map(image => image.decode()), document.fonts.ready]);
    return [
        ...images.filter(image => !image.naturalWidth).map(image => image.src),
        ...[...document.fonts].filter(font => font.status === "error").map(font => font.family),
    ];
}"""


@pytest.fixture
def site_directory(tmp_path):
    return shutil.copytree(SITE, tmp_path / "site")


@pytest.fixture
def page(browser, site_directory):
    """Yield a page with an HTTP cache and no service worker, as on a host without HTTPS."""
    with (
        serve_site(site_directory) as url,
        browser.new_context(base_url=url, service_workers="block", **DESKTOP) as context,
    ):
        yield context.new_page()


def republish_with_new_library(site_directory):
    """Replace `site_directory` with a build whose library gives every answer NEW_LIBRARY_MARKER."""
    rendered_directory = shutil.copytree(ROOT / "build/quarto/_site", site_directory.with_name("rendered"))
    [old_path] = rendered_directory.glob("runtime/library-*.bin")
    with ZipFile(BytesIO(gzip.decompress(old_path.read_bytes()))) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    files["perceptron_lib/worker/exercises.py"] = (
        NEW_CHECKER.encode()
    )  # source takes precedence over bytecode
    old_path.unlink()
    old_url = f"runtime/{old_path.name}"
    new_url = write_by_content(rendered_directory, "runtime/library.bin", pack_files(files))
    scripts = {path: path.read_text(encoding="utf-8") for path in rendered_directory.rglob("*.js")}
    for path, script in scripts.items():  # as esbuild would, rename every chunk that changes
        new_script = CHUNK_NAME.sub(r"\1-new.js", script.replace(old_url, new_url))
        path.unlink()
        path.with_name(CHUNK_NAME.sub(r"\1-new.js", path.name)).write_text(new_script, "utf-8")
    publish_site(ROOT, rendered_directory, site_directory)
    for path in site_directory.glob("*.html"):
        path.touch()  # the server compares modification times to answer a conditional request


def get_build_id(page):
    return page.locator('meta[name="build"]').get_attribute("content")


def check_trace(page):
    """Submit the right answer to an exercise that Python checks, and return its verdict's text."""
    wait_for_python(page)
    exercise, code = page.locator("#exercise-03-trace"), pl.exercises.solution("03-trace").code
    exercise.get_by_label("weights =").fill(" ".join(code.partition("=")[2].split()))
    exercise.get_by_role("button", name="Check").click()
    expect(verdict := exercise.locator(".pl-verdict")).to_have_attribute("data-status", "right")
    return verdict.text_content()


def clear_http_cache(page):
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")


def complete_lesson(page):
    """Move a slider, run every example, and solve every exercise of lesson 03."""
    figure, session = page.locator("#training-1"), load_figure_sessions("03_update_rule")["training-1"]
    set_slider_to_maximum(figure, session, "margin")
    assert_caption(figure, session.sentence)
    for cell in page.locator('[id^="code-"]').filter(has=page.get_by_role("button", name="Run")).all():
        run_example(cell)
        expect(cell).to_have_attribute("data-status", "done")
    check_trace(page)
    page.locator("#exercise-03-rate .pl-choice").last.click()
    expect(page.locator("#exercise-03-rate .pl-verdict")).to_have_attribute("data-status", "right")
    for name in ("03-update", "03-fit"):
        verdict = submit_code(page.locator(f"#exercise-{name}"), pl.exercises.solution(name).code)
        expect(verdict).to_have_attribute("data-status", "right")


def test_every_file_except_pages_has_digest_in_its_path():
    paths = [path.relative_to(SITE).as_posix() for path in SITE.rglob("*") if path.is_file()]
    fixed_names = {path for path in paths if not re.search(r"-[A-Z0-9]{8}\.|\b[0-9a-f]{10}\b", path)}
    assert fixed_names == {path.name for path in SITE.glob("*.html")} | {"handout.pdf", SERVICE_WORKER_NAME}


def test_course_works_offline_after_one_lesson_and_follows_a_new_build(browser, site_directory):
    served_paths = []
    with open_new_profile(browser.browser_type) as page:
        with serve_site(site_directory, served_paths) as url:
            page.goto(f"{url}00_start_here.html")
            wait_for_offline_copy(page)
        assert 9e6 < count_compressed_bytes(served_paths) < FIRST_VISIT_LIMIT_BYTES

        clear_http_cache(page)
        for name in ["", "lecture.html?v=1", "glossary", *(path.name for path in SITE.glob("[01]*.html"))]:
            page.goto(url + name)
            assert get_build_id(page) and page.evaluate(LIST_BROKEN_FILES) == [], name
        page.goto(url + LESSON)
        complete_lesson(page)

        page.evaluate("localStorage.clear()")
        republish_with_new_library(site_directory)
        with serve_site(site_directory, port=urlsplit(url).port):
            page.goto("about:blank")
            page.goto(url + LESSON)
            page.evaluate("navigator.serviceWorker.oncontrollerchange = () => window.isUpdated = true; 0")
            assert NEW_LIBRARY_MARKER in check_trace(page)
            page.wait_for_function("window.isUpdated", timeout=180_000)
            wait_for_offline_copy(page)
        clear_http_cache(page)
        page.evaluate("localStorage.clear()")
        page.reload()
        assert NEW_LIBRARY_MARKER in check_trace(page)


def test_fully_cached_page_uses_library_of_its_own_build(page, site_directory):
    page.goto(LESSON)
    wait_for_python(page)
    old_build_id = get_build_id(page)
    page.goto("about:blank")
    republish_with_new_library(site_directory)
    page.goto(LESSON)
    verdict = check_trace(page)
    assert (NEW_LIBRARY_MARKER in verdict) == (get_build_id(page) != old_build_id)


@pytest.mark.parametrize("are_scripts_cached", [False, True])
def test_cached_page_reloads_when_its_files_were_removed(page, site_directory, are_scripts_cached):
    script_paths = [*SITE.glob("live-*"), *SITE.glob("runtime/*.js")] if are_scripts_cached else []
    page.goto("runtime/")  # a directory listing, which loads no assets
    for url in [LESSON, *(path.relative_to(SITE).as_posix() for path in script_paths)]:
        page.evaluate("url => fetch(`../${url}`).then(response => response.text())", url)
    republish_with_new_library(site_directory)
    page.goto(LESSON, wait_until="commit")
    assert NEW_LIBRARY_MARKER in check_trace(page)
    assert page.evaluate("performance.getEntriesByType('navigation')[0].type") == "reload"


def test_missing_script_is_reported_without_reload_loop(page, site_directory):
    [script_path] = site_directory.glob("live-*.js")
    script_path.unlink()
    page.goto(LESSON)
    expect(page.get_by_text("Part of this page could not be loaded")).to_be_in_viewport()
    assert page.evaluate("performance.getEntriesByType('navigation')[0].type") == "navigate"
