"""Operate the examples and exercises of a lesson's page."""

import re

from playwright.sync_api import Locator, Page, expect

SLOW_TIMEOUT_MS = 120_000


def get_example(page: Page, number: int) -> Locator:
    return page.get_by_role("group", name=f"Example {number}", exact=True)


def press_button(container: Locator, name: str) -> None:
    container.get_by_role("button", name=name, exact=True).click()


def enter_code(container: Locator, source: str) -> None:
    """Replace the code in the example or exercise `container`, once its editor has loaded."""
    container.scroll_into_view_if_needed()
    if container.get_by_role("button", name="Edit").count():
        press_button(container, "Edit")
    container.locator(".cm-content").fill(source)


def wait_for_run(example: Locator) -> Locator:
    """Wait until `example` has finished running, and return its output."""
    expect(example).to_have_attribute(
        "data-status", re.compile("done|error|unfinished"), timeout=SLOW_TIMEOUT_MS
    )
    return example.locator(".pl-output")


def run_example(example: Locator, source: str | None = None) -> Locator:
    """Run `example`, with `source` if that is given, and return its output."""
    if source is not None:
        enter_code(example, source)
    press_button(example, "Run")
    return wait_for_run(example)


def wait_for_verdict(exercise: Locator) -> Locator:
    """Wait until the check of `exercise` has ended, and return its verdict."""
    verdict = exercise.locator(".pl-verdict")
    expect(verdict).not_to_have_attribute("data-status", "", timeout=SLOW_TIMEOUT_MS)
    return verdict


def submit_code(exercise: Locator, source: str) -> Locator:
    """Enter `source` in `exercise`, check it, and return its verdict."""
    enter_code(exercise, source)
    press_button(exercise, "Check")
    return wait_for_verdict(exercise)


def assert_rule_caption(page: Page, expected: str) -> None:
    """Wait for `expected` in the "your rule" figure, which is updated only while it is visible."""
    caption = page.locator("#your-rule .pl-sentence")
    page.locator("#your-rule").scroll_into_view_if_needed()
    expect(caption).to_contain_text(expected, timeout=SLOW_TIMEOUT_MS)


def get_stored_item(page: Page, key: str) -> dict | None:
    """Return the item of the reader's work under `key`."""
    script = "key => Object.entries(localStorage).find(([name]) => name.endsWith(`:${key}`))?.[1] ?? 'null'"
    return page.evaluate(f"key => JSON.parse(({script})(key))", key)


def list_attempts(page: Page, subject: str) -> list[tuple[str, list[str]]]:
    """Return the status and the diagnoses of each attempt at `subject`."""
    attempts = (get_stored_item(page, f"attempts:{subject}") or {}).get("attempts", [])
    return [(attempt["status"], attempt["diagnoses"]) for attempt in attempts]
