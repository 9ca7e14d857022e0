"""Test every page of the built site against WCAG 2.2 AA, as far as a program can. Needs `make site`."""

import re

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

import perceptron_lib as pl
from tests.browser.accessibility import find_overflow, find_violations, set_appearance, suspend_python
from tests.browser.website import SITE, wait_for_python

# test_site_slides.py checks each slide, and the embed page needs a figure in its URL.
PAGE_NAMES = sorted({path.name for path in SITE.glob("*.html")} - {"lecture.html", "embed.html"})
# The rules whose result depends on the theme or on the window's width.
APPEARANCE_RULES = ("color-contrast", "link-in-text-block", "target-size", "scrollable-region-focusable")
# Returns the text after each formula that is on a later line than the formula's end.
FIND_DETACHED_PUNCTUATION = """() => [...document.querySelectorAll(".math.inline")].flatMap((formula) => {
    const text = formula.nextSibling;
    const lastPart = [...formula.querySelectorAll(".katex-base")].at(-1);
    if (text?.className === "pl-visually-hidden") {
        const isCopied = getComputedStyle(lastPart, "::after").content === `"${text.textContent}"`;
        return isCopied ? [] : [formula.parentElement.textContent];
    }
    if (!formula.checkVisibility() || !/^[,.;:?)]/.test(text?.data ?? "")) return [];
    const range = new Range();
    range.setStart(text, 0);
    range.setEnd(text, 1);
    const end = lastPart.getBoundingClientRect();
    return range.getBoundingClientRect().left < end.right - 2 ? [formula.parentElement.textContent] : [];
})"""


def assert_accessible(page):
    """Assert that `page` passes axe-core and fits its window: light and wide, and then dark and narrow."""
    set_appearance(page, "light", 1280)
    problems = find_violations(page) + find_overflow(page) + page.evaluate(FIND_DETACHED_PUNCTUATION)
    set_appearance(page, "dark", 320)
    problems += find_violations(page, *APPEARANCE_RULES)
    problems += find_overflow(page) + page.evaluate(FIND_DETACHED_PUNCTUATION)
    assert not problems, "\n".join(problems)


@pytest.mark.parametrize("page_name", PAGE_NAMES)
def test_page_has_no_violation_and_reflows(open_page, page_name):
    page = open_page()
    suspend_python(page)
    page.goto(page_name)
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    assert_accessible(page)


def test_interactive_states_have_no_violation(open_page):
    page = open_page()
    page.goto("03_update_rule.html")
    wait_for_python(page)
    figure, exercise = page.locator("#training-1"), page.locator("#exercise-03-update")
    page.locator(".pl-prediction .pl-choice").first.click()
    figure.get_by_role("button", name="Table").click()
    figure.get_by_text("More controls").click()
    figure.get_by_role("button", name="Embed").click()
    embed_url = BeautifulSoup(figure.locator(".pl-figure-status input").input_value(), "html.parser").iframe[
        "src"
    ]
    page.locator("#exercise-03-rate .pl-choice").last.click()
    exercise.scroll_into_view_if_needed()
    exercise.locator(".cm-content").fill(pl.exercises.solution("03-update").code.replace("<=", "<"))
    exercise.get_by_role("button", name="Check").click()
    expect(exercise.locator(".pl-verdict")).to_have_attribute("data-status", "wrong")
    page.evaluate("scrollTo(0, 0)")
    assert_accessible(page)

    page.get_by_role("button", name="My work").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    assert_accessible(page)

    page.goto("practice.html")
    page.locator("#pl-practice").get_by_role("button", name=re.compile("trace", re.IGNORECASE)).first.click()
    expect(page.locator("#pl-practice").get_by_role("textbox").first).to_be_visible(timeout=90_000)
    assert_accessible(page)

    for theme in ("light", "dark"):
        page.goto(embed_url.replace("theme=light", f"theme={theme}"))
        expect(page.locator(".pl-stage")).to_be_visible()
        assert not find_violations(page) + find_overflow(page)
