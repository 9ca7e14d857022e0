"""Saving, loading, migrating and clearing the reader's work."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import find_overflow, find_violations, set_appearance, suspend_python
from tests.browser.practice_page import PYTHON_TIMEOUT_MS, complete_steps, start_topic
from tests.browser.website import PHONE, SITE

LESSON, PLAIN_PAGE = "03_update_rule.html", "accessibility.html"  # the second starts no Python
PREFIX = "perceptron-work:perceptron:"
# What version 0.2 wrote to localStorage, at the path /site/, during a scripted visit to lesson 03.
RELEASED_STORAGE = json.loads(Path(__file__).with_name("storage_version_1.json").read_text(encoding="utf-8"))
STRICT_RULE = RELEASED_STORAGE["perceptron:/site/:answer:03-update"]["answer"]
HTML_TEXT = "<img src=missing.png onerror=alert(1)>"


def open_panel(page):
    page.locator(".pl-work-button").first.click()
    return page.locator("dialog.pl-work")


def save_work(panel):
    with panel.page.expect_download() as download:
        panel.get_by_role("button", name="Save my work").click()
    assert download.value.suggested_filename.startswith("my-work-perceptron-")
    return Path(download.value.path()).read_bytes()


def load_work(panel, content, expected_message, name="work.json"):
    with panel.page.expect_file_chooser() as chooser:
        panel.get_by_role("button", name="Load my work").click()
    chooser.value.set_files({"name": name, "mimeType": "application/json", "buffer": content})
    expect(panel.get_by_role("status")).to_contain_text(expected_message)


def encode_work(items, **changes):
    work = {"format": "perceptron-work", "version": 1, "course": "perceptron", "items": items}
    return json.dumps(work | changes).encode()


def read_storage(page):
    entries = page.evaluate("({...localStorage})")
    return {key: json.loads(value) for key, value in entries.items() if key.startswith("perceptron")}


def write_storage(page, items):
    page.evaluate(
        "entries => { Object.assign(localStorage, entries) }",
        {key: json.dumps(item) for key, item in items.items()},
    )


def get_code_field(page, element_id):
    page.locator(f"#{element_id}").scroll_into_view_if_needed()
    return page.locator(f"#{element_id} .cm-content")


def assert_rule_caption(page, expected):
    """Wait until the figure of the reader's rule is up to date, and its caption contains `expected`."""
    page.locator("#your-rule").scroll_into_view_if_needed()
    expect(page.locator("#your-rule:not(.pl-outdated)")).to_contain_text(expected, timeout=PYTHON_TIMEOUT_MS)


def assert_released_storage_is_shown(page):
    expect(page.locator("#exercise-03-update .pl-verdict")).to_contain_text("A tie is being let off")
    expect(page.locator("#exercise-03-update .pl-verdict img")).to_be_visible()
    expect(page.locator("#exercise-03-rate .pl-tick")).to_be_visible()
    expect(page.locator("#exercise-03-trace input")).to_have_value("[[1, 1, 1]]")
    expect(get_code_field(page, "exercise-03-fit")).to_contain_text("# unfinished")
    assert_rule_caption(page, "never started")
    page.locator("#training-1").scroll_into_view_if_needed()
    expect(page.locator("#training-1").get_by_role("slider", name="margin")).to_have_value("1")
    storage = read_storage(page)
    for old_key, item in RELEASED_STORAGE.items():
        assert storage[old_key.replace("perceptron:/site/:", PREFIX)] == item | {"version": 2}
    assert all(key.startswith(PREFIX) for key in storage)


def test_released_storage_opens_whole_and_all_work_moves_from_a_phone_to_a_fresh_browser(open_page):
    phone = open_page(PHONE)
    phone.goto("practice.html")
    practice = phone.locator(".pl-practice")
    complete_steps(practice, start_topic(practice, "bound"))
    complete_steps(practice, start_topic(practice, "trace")[:2])
    write_storage(phone, RELEASED_STORAGE)
    phone.goto(LESSON)
    assert_released_storage_is_shown(phone)

    get_code_field(phone, "exercise-03-update").fill(f"{STRICT_RULE}  # again")
    phone.locator("#exercise-03-update").get_by_role("button", name="Check").tap()
    expect(phone.locator("#exercise-03-update .pl-verdict")).to_contain_text("A tie is treated")
    phone.locator("#exercise-03-rate .pl-choice").first.tap()
    phone.locator("#exercise-03-rate .pl-choice").last.tap()
    phone.locator("#exercise-03-trace input").fill("[[1, 1, −1]]")
    phone.locator("#prediction-03-order .pl-choice").first.tap()
    phone.locator("#code-cell-05").get_by_role("button", name="Edit").tap()
    get_code_field(phone, "code-cell-05").fill("print('edited')")
    panel = open_panel(phone)
    expect(panel).to_contain_text("4 answers, 1 edited cell, 1 figure, 1 prediction and 1 practice result.")
    content, expected_storage = save_work(panel), read_storage(phone)
    phone.close()

    laptop = open_page()
    laptop.goto(LESSON)
    panel = open_panel(laptop)
    load_work(panel, content, "Added 4 answers, 1 edited cell, 1 figure, 1 prediction and practice results.")
    for key, item in expected_storage.items():
        if key.startswith((f"{PREFIX}answer:", f"{PREFIX}cell:")):
            expected_storage[key] = {name: item[name] for name in item.keys() - {"ran", "ranWith"}} | {
                "isImported": True
            }
    assert read_storage(laptop) == expected_storage
    assert expected_storage[f"{PREFIX}attempts:exercise:03-update"]["attempts"][-1]["diagnoses"] == ["strict"]
    load_work(panel, content, "nothing new")
    assert read_storage(laptop) == expected_storage
    laptop.keyboard.press("Escape")

    slider = laptop.locator("#training-1").get_by_role("slider", name="margin")
    for is_reloaded in (False, True):
        if is_reloaded:
            laptop.reload()
        expect(laptop.locator("#exercise-03-update .pl-verdict")).to_contain_text("A tie is")
        expect(laptop.locator("#exercise-03-trace input")).to_have_value("[[1, 1, −1]]")
        expect(laptop.locator("#exercise-03-rate .pl-tick")).to_be_visible()
        expect(laptop.locator("#prediction-03-order .pl-choice").first).to_have_attribute(
            "aria-pressed", "true"
        )
        expect(get_code_field(laptop, "code-cell-05")).to_have_text("print('edited')")
        slider.scroll_into_view_if_needed()
        expect(slider).to_have_value("1", timeout=PYTHON_TIMEOUT_MS)
        assert_rule_caption(laptop, "not attempted yet")

    other_tab = laptop.context.new_page()
    other_tab.goto("practice.html")
    expect(other_tab.locator(".pl-practice tbody tr")).to_have_count(2, timeout=PYTHON_TIMEOUT_MS)
    expect(other_tab.get_by_role("button", name="Mistake bound")).to_contain_text("1 of 1 right")
    panel = open_panel(other_tab)
    panel.get_by_role("button", name="Clear my work").click()
    panel.get_by_role("button", name="Erase it").click()
    expect(other_tab.locator(".pl-practice-question")).to_be_hidden()
    expect(laptop.locator("#exercise-03-trace input")).to_have_value("")
    expect(laptop.locator("#exercise-03-rate .pl-tick")).to_be_hidden()
    slider.scroll_into_view_if_needed()
    expect(slider).not_to_have_value("1")
    assert read_storage(laptop) == {}


def test_different_answer_is_shown_beside_the_readers_and_neither_is_lost(open_page):
    page = open_page(PHONE)
    suspend_python(page)
    page.add_init_script("navigator.storage.persist = async () => (window.hasRequestedPersistence = true)")
    page.goto(LESSON)
    field = page.locator("#exercise-03-trace input")
    field.fill("mine")
    page.locator("#exercise-03-rate .pl-choice").first.click()
    verdict = {"status": "wrong", "heading": HTML_TEXT, "message": HTML_TEXT, "picture": "missing.png"}
    items = {
        "answer:03-trace": {"answer": {"weights": HTML_TEXT}, "verdict": verdict},
        "answer:03-rate": {"answer": "d"},
        "answer:03-update": {"answer": "def update(): pass  # edited", "ran": STRICT_RULE},
    }
    content, panel = b"\xef\xbb\xbf" + encode_work(items), open_panel(page)
    assert not page.evaluate("window.hasRequestedPersistence")
    load_work(panel, content, "2 items have more than one version", name=f"{HTML_TEXT}.json")
    assert page.evaluate("window.hasRequestedPersistence")
    group = panel.get_by_role("group", name="Exercise 03-trace")
    expect(group.locator("pre")).to_have_text(["weights = mine", f"weights = {HTML_TEXT}"])
    expect(field).to_have_value("mine")
    expect(page.locator(".pl-work-button").first).to_have_attribute("data-attention", "")
    page.set_viewport_size({"width": 320, "height": 640})
    assert panel.evaluate("dialog => dialog.scrollWidth <= dialog.clientWidth")

    group.get_by_role("button", name="Use this one").click()
    panel.get_by_role("button", name="Keep this one").click()
    expect(field).to_have_value(HTML_TEXT)
    expect(page.locator("#exercise-03-trace .pl-verdict")).to_contain_text(HTML_TEXT)
    expect(page.locator(".pl-work-button[data-attention]")).to_have_count(0)
    storage = read_storage(page)
    load_work(panel, content, "your earlier choice stands")
    assert read_storage(page) == storage

    saved = save_work(panel)
    page = open_page()
    page.goto(PLAIN_PAGE)
    panel = open_panel(page)
    load_work(panel, saved, "Added 3 answers")
    panel.get_by_text("Other versions", exact=True).click()
    expect(panel.get_by_role("group", name="Exercise 03-update")).to_contain_text(STRICT_RULE)
    panel.get_by_role("group", name="Exercise 03-trace").get_by_role("button", name="Use this one").click()
    assert read_storage(page)[f"{PREFIX}answer:03-trace"]["answer"] == {"weights": "mine"}


def test_unusable_file_is_refused_with_its_cause(open_page):
    page = open_page()
    page.goto(PLAIN_PAGE)
    panel, items = open_panel(page), {"prediction:03-order": {"choice": "a"}}
    attempt = {"id": "a", "time": "yesterday", "status": "right", "diagnoses": []}
    for content, cause in [
        (b"", "is empty"),
        (b"%PDF-1.7\xff", "is not a work file"),
        (encode_work(items)[:-3], "is damaged: its JSON is cut short"),
        (b'{"cells": []}', "is not a work file"),
        (encode_work(items, version=2), "is from a newer version"),
        (encode_work(items, course=HTML_TEXT), f"is from another course, “{HTML_TEXT}”"),
        (encode_work([]), "is damaged: it has no items"),
        (encode_work(items | {"cell:a:b": {"source": 1}}), "its item “cell:a:b” is invalid"),
        (encode_work(items | {"attempts:x": {"attempts": [attempt]}}), "its item “attempts:x” is invalid"),
        (
            encode_work(items | {"answer:y": {"verdict": {"message": {"toString": 1}}}}),
            "“answer:y” is invalid",
        ),
        (encode_work({f"prediction:{index}": {"choice": "a"} for index in range(5001)}), "has 5001 items"),
        (encode_work(items).ljust(10_000_001), "is 10.1 MB, and a work file is at most 10 MB"),
    ]:
        load_work(panel, content, cause)
    assert read_storage(page) == {}


def test_earlier_moodle_revisions_are_merged_and_other_courses_are_left_alone(open_page):
    def format_key(activity, revision, name):
        return f"perceptron:/site/pluginfile.php/{activity}/mod_resource/content/{revision}/:answer:{name}"

    page = open_page()
    page.route(
        "**/content/11/**", lambda route: route.fulfill(path=SITE / route.request.url.partition("/11/")[2])
    )
    page.goto(PLAIN_PAGE)
    foreign_storage = {
        format_key(78, 10, "03-fit"): {"version": 1, "answer": "def fit(): pass", "ran": "def fit(): pass"},
        "perceptron-work:other:answer:03-rate": {"version": 2, "answer": "c"},
    }
    own_storage = {
        format_key(77, 9, "03-rate"): {"version": 1, "answer": "d", "verdict": {"status": "right"}},
        format_key(77, 9, "03-trace"): {"version": 1, "answer": {"weights": "1"}},
        format_key(77, 10, "03-rate"): {"version": 1, "answer": "a", "verdict": {"status": "wrong"}},
    }
    write_storage(page, foreign_storage | own_storage)
    page.goto(f"pluginfile.php/77/mod_resource/content/11/{PLAIN_PAGE}")
    panel = open_panel(page)
    expect(panel).to_contain_text("You have 2 answers.")
    expect(panel.get_by_role("group", name="Exercise 03-rate").locator("pre")).to_have_text(["a", "d"])
    attempts = read_storage(page)[f"{PREFIX}attempts:exercise:03-rate"]["attempts"]
    assert [attempt["status"] for attempt in attempts] == ["right", "wrong"]
    set_appearance(page, "dark", 320, 640)
    assert find_violations(page) + find_overflow(page) == []

    panel.get_by_role("button", name="Copy it here").click()
    items = {"answer:03-trace": {"answer": {"weights": "2"}}}
    load_work(panel, encode_work(items), "2 items have more than one version")
    panel.get_by_role("button", name="Use all the others").click()
    answers = [read_storage(page)[f"{PREFIX}answer:{name}"]["answer"] for name in ("03-rate", "03-trace")]
    assert answers == ["d", {"weights": "2"}]
    expected_item = {"version": 2, "answer": "def fit(): pass", "isImported": True}
    assert read_storage(page)[f"{PREFIX}answer:03-fit"] == expected_item
    panel.get_by_role("button", name="Clear my work").click()
    panel.get_by_role("button", name="Erase it").click()
    page.reload()
    expect(open_panel(page)).to_contain_text("You have no work here yet.")
    assert {
        key: item for key, item in read_storage(page).items() if not key.startswith(PREFIX)
    } == foreign_storage


FILL_STORAGE = """for (let size = 2 ** 22, index = 0; size >= 1; index++) {
    try { localStorage.setItem(`filler${index}`, "x".repeat(size)); } catch { size /= 2; }
}"""
DISABLE_STORAGE = """Object.defineProperty(window, "localStorage", {
    get() { throw new DOMException("Access is denied.", "SecurityError"); },
});"""


@pytest.mark.parametrize("cause", ["full", "turned off"])
def test_work_that_cannot_be_stored_is_reported_and_can_still_be_saved(open_page, cause):
    page = open_page()
    suspend_python(page)
    old_storage = {"perceptron:/site/:answer:03-rate": {"version": 1, "answer": "d"}}
    if cause == "full":
        page.goto(PLAIN_PAGE)
        write_storage(page, old_storage)
        page.evaluate(f"() => {{ {FILL_STORAGE} }}")
    else:
        page.add_init_script(DISABLE_STORAGE)
    page.goto(LESSON)
    page.locator("#exercise-03-trace input").click()
    page.keyboard.type("12")
    expect(page.locator(".pl-notices")).to_contain_text(f"storage is {cause}")
    with page.expect_event("dialog", lambda dialog: dialog.dismiss() or dialog.type == "beforeunload"):
        page.evaluate("() => { setTimeout(() => location.reload()) }")
    panel = open_panel(page)
    load_work(panel, encode_work({"prediction:03-order": {"choice": "a"}}), "Added 1 prediction")
    expect(panel).to_contain_text("will be lost when you leave this page")
    items = json.loads(save_work(panel))["items"]
    assert items["answer:03-trace"]["answer"] == {"weights": "12"} and "prediction:03-order" in items
    if cause == "full":
        assert items["answer:03-rate"] == {"answer": "d"} and read_storage(page) == old_storage
        page.evaluate("localStorage.removeItem('filler0')")
        load_work(panel, encode_work({}), "nothing new")
        expect(panel).not_to_contain_text("will be lost")
        assert read_storage(page)[f"{PREFIX}answer:03-trace"]["answer"] == {"weights": "12"}
