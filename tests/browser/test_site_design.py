"""Test the built site's front page, navigation, theme, search and handout. Needs `make site`."""

import json
import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

import perceptron_lib as pl
from perceptron_lib._utils.cell_roles import Role, get_role
from tests.browser.accessibility import find_overflow, find_violations, set_appearance, suspend_python
from tests.browser.website import PHONE, SITE, load_figure_sessions
from tools.course import load_course

COURSE = load_course(SITE.parents[1])
LESSON = COURSE.lessons[3]
DARK_BACKGROUND, LIGHT_BACKGROUND = "rgb(19, 22, 28)", "rgb(255, 255, 255)"


def store_attempts(page, exercises, status):
    """Store an attempt with `status` at each of `exercises`, from `page`."""
    item = {
        "version": 2,
        "attempts": [{"id": "a", "time": "2026-01-01T00:00:00Z", "status": status, "diagnoses": []}],
    }
    for exercise in exercises:
        key = f"perceptron-work:{COURSE.id}:attempts:exercise:{exercise.name}"
        page.evaluate("([key, value]) => localStorage.setItem(key, value)", [key, json.dumps(item)])


def test_front_page_has_card_with_progress_for_each_lesson(open_page):
    page = open_page()
    suspend_python(page)
    page.goto("index.html")
    cards = page.locator(".pl-card")
    expect(cards).to_have_count(len(COURSE.lessons))
    for card, lesson in zip(cards.all(), COURSE.lessons, strict=True):
        expect(card.get_by_role("link", name=lesson.header.topic)).to_have_attribute(
            "href", f"{lesson.path.stem}.html"
        )
        expect(card).to_contain_text(lesson.header.question)
        expect(card).to_contain_text(f"{lesson.minutes} min")
    picture_urls = cards.locator("img").evaluate_all("images => images.map(image => image.src)")
    link_urls = page.locator("a[href]").evaluate_all("links => links.map(link => link.href)")
    assert len(set(picture_urls)) == len(COURSE.lessons)
    assert all(page.request.head(url).ok for url in {*picture_urls, *link_urls})
    for name in {path.stem for path in SITE.glob("*.html")} - {"index", "accessibility", "embed"}:
        expect(page.locator(f'main a[href="{name}.html"]').last).to_be_visible()

    other_tab, exercise_count = page.context.new_page(), len(LESSON.exercises)
    other_tab.goto("accessibility.html")
    expect(cards.nth(3).locator(".pl-progress")).to_have_text(f"{exercise_count} exercises")
    store_attempts(other_tab, LESSON.exercises[:1], "right")
    store_attempts(other_tab, LESSON.exercises[1:], "wrong")
    expect(cards.nth(3).locator(".pl-progress")).to_have_text(f"1 of {exercise_count} done")
    expect(page.locator(".pl-start")).to_have_text(f"Continue: {LESSON.header.topic}")
    store_attempts(other_tab, LESSON.exercises, "right")
    expect(page.locator(".pl-start")).to_have_attribute("href", re.compile(COURSE.lessons[4].path.stem))
    other_tab.evaluate("localStorage.clear()")
    expect(page.locator(".pl-start")).to_have_text("Start the course")


def test_keyboard_operates_skip_link_menus_and_search(open_page):
    page = open_page()
    suspend_python(page)
    page.goto(f"{LESSON.path.stem}.html")
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the content")).to_be_in_viewport(ratio=1)
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    expect(page.locator("main a").first).to_be_focused()

    page.get_by_role("button", name="On this page").press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    heading = page.locator("main > h2").nth(1)
    expect(heading).to_be_in_viewport()
    assert heading.bounding_box()["y"] >= page.locator(".pl-header").bounding_box()["height"]
    expect(page.locator("#page-menu")).to_be_hidden()
    expect(page.locator("#page-menu [aria-current]")).to_have_text(heading.text_content())

    page.get_by_role("button", name="Search").press("Enter")
    page.keyboard.type("<b> zzz(")
    dialog = page.get_by_role("dialog", name="Search")
    expect(dialog.get_by_role("status")).to_have_text("No results")
    dialog.get_by_role("searchbox").fill("generalization")  # the lessons write "generalisation"
    expect(dialog.get_by_role("link").first).to_contain_text("Generalisation")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Search")).to_be_focused()
    page.keyboard.press("Enter")
    page.keyboard.type("cauchy-schwarz")
    expect(dialog.get_by_role("link").first).to_contain_text("The convergence theorem")
    expect(dialog.locator("mark").first).to_have_text("Cauchy")
    assert not find_violations(page)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.wait_for_url("**/05_convergence.html#*")


def test_tabbing_through_sticky_header_keeps_scroll_position(open_page):
    page = open_page()
    page.goto("glossary.html")
    page.locator(".pl-home").focus()
    page.evaluate("scrollTo(0, 2000)")
    for _ in range(3):
        page.keyboard.press("Tab")
    expect(page.locator(".pl-header > :focus")).to_have_count(1)
    assert page.evaluate("scrollY") == 2000


def test_touch_operates_menu_and_pager_on_phone(open_page):
    page = open_page(PHONE, color_scheme="dark")
    suspend_python(page)
    page.goto("bibliography.html")
    page.get_by_role("button", name="Lessons").tap()
    menu = page.get_by_role("navigation", name="Course")
    expect(menu.locator("[aria-current=page]")).to_have_text("Bibliography")
    assert not find_violations(page) + find_overflow(page)
    menu.get_by_role("link", name=LESSON.header.topic).tap()
    expect(page.locator("h1")).to_have_text(LESSON.header.topic)
    page.locator("a[rel=next]").tap()
    expect(page.locator("h1")).to_have_text(COURSE.lessons[4].header.topic)


def test_theme_follows_system_until_switched_and_needs_no_module(open_page):
    page = open_page(color_scheme="dark")
    page.goto("accessibility.html")
    body, button = page.locator("body"), page.get_by_role("button", name="Dark theme")
    expect(body).to_have_css("background-color", DARK_BACKGROUND)
    set_appearance(page, "light", 1280)
    expect(body).to_have_css("background-color", LIGHT_BACKGROUND)
    button.click()
    expect(button).to_have_attribute("aria-pressed", "true")

    # The selection applies before the page's module has loaded, so the other theme is never painted.
    page.route("**/live-*.js", lambda route: route.fulfill(content_type="text/javascript", body=""))
    page.goto("02_criterion.html")
    expect(body).to_have_css("background-color", DARK_BACKGROUND)
    expect(page.locator("main img").first).to_have_css("filter", re.compile("invert"))
    page.unroute("**/live-*.js")
    page.goto("accessibility.html")
    button.click()
    expect(body).to_have_css("background-color", LIGHT_BACKGROUND)
    set_appearance(page, "dark", 1280)  # selecting the system's theme resumed following the system


def test_figures_formulas_and_menu_work_without_javascript(open_page):
    page = open_page(java_script_enabled=False, color_scheme="dark")
    page.goto("04_one_step.html")
    for figure_id, session in load_figure_sessions("04_one_step").items():
        expect(page.locator(f"#{figure_id}").get_by_alt_text(session.sentence)).to_be_visible()
    expect(page.locator("main .katex-html").first).to_be_visible()
    expect(page.locator("body")).to_have_css("background-color", DARK_BACKGROUND)
    expect(page.get_by_role("button", name="Search")).to_be_hidden()
    page.get_by_role("button", name="Lessons").click()
    expect(page.locator("#course-menu").get_by_role("link", name="Glossary")).to_be_visible()


def test_search_index_excludes_hints_solutions_and_answers():
    [index_path] = SITE.glob("search-*.json")
    sections = json.loads(index_path.read_text(encoding="utf-8"))
    for lesson in COURSE.lessons:
        text = " ".join(
            section["text"] for section in sections if section["url"].startswith(lesson.path.stem)
        )
        answers = [cell.source for cell in lesson.cells if get_role(cell) is Role.PREDICT_ANSWER]
        for exercise in lesson.exercises:
            answers += [pl.exercises.hint(exercise.name, 1).text, pl.exercises.solution(exercise.name).text]
        phrases = [max(re.findall(r"[A-Za-z ,.]+", answer), key=len).strip() for answer in answers]
        assert lesson.header.question in text
        assert not [phrase for phrase in phrases if len(phrase) > 50 and phrase in text]


def test_handout_is_built_and_no_file_contains_checkout_path():
    assert (SITE / "handout.pdf").read_bytes().startswith(b"%PDF")
    assert not [path for path in SITE.glob("*.*") if str(SITE.parents[1]).encode() in path.read_bytes()]


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext, from Poppler")
def test_handout_has_page_references_to_answers_and_one_page_formula_sheet():
    text = subprocess.check_output(
        ["pdftotext", "-q", "-layout", SITE / "handout.pdf", "-"], encoding="utf-8"
    )
    page_texts = text.split("\f")
    first_lines = [page_text.strip().partition("\n")[0] for page_text in page_texts]
    assert first_lines.index("Formula sheet") == first_lines.index("Bibliography") - 1
    references = [
        (page_number, int(target))
        for page_number, page_text in enumerate(page_texts, 1)
        for target in re.findall(r"Answer on page (\d+)", page_text)
    ]
    assert len(references) == sum(
        len(lesson.exercises) + len(lesson.prediction_ids) for lesson in COURSE.handout
    )
    for page_number, target in references:
        assert target > first_lines.index("Appendix: answers")
        assert f"Question on page {page_number}" in page_texts[target - 1]
    assert not re.findall(r"\\math|:::|\*\*[a-d]\.|</?details|Show the answer|return \.\.\.|= \.\.\.", text)
