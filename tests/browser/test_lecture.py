"""The lecture in JupyterLab's Presentation Mode, and its notes on the site."""

import nbformat
from playwright.sync_api import expect

from tests.browser.jupyterlab import NOTEBOOKS, start_jupyterlab
from tests.browser.website import wait_for_python

HEADINGS = ".jp-Notebook :is(h1, h2)"
SLIDE_CONTENT = (
    ".jp-RenderedMarkdown > p, .jp-Notebook li, .jp-RenderedImage img, .pl-controls, .pl-stage, .pl-words"
)
CONTROLS = ".noUi-handle, .pl-explorer select, .pl-scrub"
MIN_FONT_SIZE_PX = 20
MIN_STAGE_WIDTH_PX = 1100  # test_legibility.py asserts that scene text is MIN_FONT_SIZE_PX at this width
RUN_ALL_TIMEOUT_MS = 180_000

# For each element matching `selector` and overlaps the viewport: [its text, whether it is fully visible].
LIST_VISIBLE_ELEMENTS = """selector => {
    const viewport = document.querySelector(".jp-WindowedPanel-outer").getBoundingClientRect();
    return [...document.querySelectorAll(selector)].flatMap(element => {
        const box = element.getBoundingClientRect();
        const overlaps = element.checkVisibility() && box.bottom > viewport.top && box.top < viewport.bottom;
        const isContained = box.top >= viewport.top - 1 && box.bottom <= viewport.bottom + 1;
        return overlaps ? [[element.textContent, isContained]] : [];
    });
}"""
RERUN_SCRIPT = "script => import(URL.createObjectURL(new Blob([script.text], {type: 'text/javascript'})))"
LIST_CONTROL_VALUES = "controls => controls.map(control => control.value ?? control.ariaValueNow)"
LIST_FRAME_INDICES = "players => players.map(player => player.dataset.frame)"
GET_MIN_CONTROL_FONT_SIZE = """explorer => Math.min(
    ...[...explorer.querySelectorAll(":is(.pl-controls, .pl-bar, .pl-words) *")]
        .filter(element => element.checkVisibility() && element.textContent.trim())
        .map(element => parseFloat(getComputedStyle(element).fontSize))
)"""


def select_submenu_item(lab, menu, submenu, item):
    lab.select_menu_item(menu, submenu)
    lab.page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def start_presentation(lab):
    """Follow the lecture's first note with the mouse, and return the page."""
    cells = nbformat.read(NOTEBOOKS / "lecture.ipynb", 4).cells
    explorer_count = sum(cell.source.startswith("pl.explore.") for cell in cells)
    page = lab.page
    lab.open("lecture.ipynb")
    lab.select_menu_item("Run", "Run All Cells")
    expect(page.locator(".pl-sentence")).to_have_count(explorer_count, timeout=RUN_ALL_TIMEOUT_MS)
    expect(page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
    expect(
        page.locator("mjx-merror, [data-mime-type$='error'], .jp-CodeCell .cm-editor:visible")
    ).to_have_count(0)
    expect(page.locator(".jp-Notebook h1")).to_be_in_viewport()
    select_submenu_item(lab, "View", "Appearance", "Presentation Mode")
    return page


def wait_until_only_visible(page, selector, element):
    """Wait until `element` is entirely visible, and no other match of `selector` is in the viewport."""
    script = f"([selector, text]) => ({LIST_VISIBLE_ELEMENTS})(selector).join() === [text, true].join()"
    page.wait_for_function(script, arg=[selector, element.text_content()])


def wait_for_slide(page, index):
    wait_until_only_visible(page, HEADINGS, page.locator(HEADINGS).nth(index))


def wait_for_step(player, step):
    """Wait until `player` has stopped at `step`."""
    expect(player.locator(".pl-scrub")).to_have_value(str(step))
    expect(player.get_by_role("button", name="play", exact=True)).to_be_visible()
    expect(player.locator(".pl-scrub")).to_have_value(str(step))


def press_repeatedly(page, key, count):
    for _ in range(count):
        page.keyboard.press(key)


def assert_slide_fits(page):
    content = page.evaluate(LIST_VISIBLE_ELEMENTS, SLIDE_CONTENT)
    assert content and [text for text, is_contained in content if not is_contained] == []


def locate_explorer(page, slide_index):
    """Return the explorer of a slide. The locator matches nothing if the slide has none."""
    heading_cell = page.locator(".jp-MarkdownCell:has(h1, h2)").nth(slide_index)
    return heading_cell.locator("xpath=following-sibling::*[1]").locator(".pl-explorer")


def get_slide_index(page, title):
    return next(
        index for index, text in enumerate(page.locator(HEADINGS).all_text_contents()) if title in text
    )


def test_page_down_shows_each_slide_whole_and_changes_no_control(lab):
    page = start_presentation(lab)
    slide_count = page.locator(HEADINGS).count()
    initial_values = page.locator(CONTROLS).evaluate_all(LIST_CONTROL_VALUES)
    for index in range(1, slide_count):
        page.keyboard.press("PageDown")
        wait_for_slide(page, index)
        assert_slide_fits(page)
        assert not page.evaluate(LIST_VISIBLE_ELEMENTS, ".jp-Notebook details > p")
        # Sliders and menus have their own use for Page Down, so leave the focus on one.
        if controls := locate_explorer(page, index).locator(CONTROLS).locator("visible=true").all():
            controls[index % len(controls)].focus()

    page.keyboard.press("PageUp")
    wait_for_slide(page, slide_count - 2)
    assert page.locator(CONTROLS).evaluate_all(LIST_CONTROL_VALUES) == initial_values


def assert_figures_and_controls_are_large(page):
    for explorer in page.locator(".pl-explorer").all():
        assert explorer.locator(".pl-stage").bounding_box()["width"] >= MIN_STAGE_WIDTH_PX
        assert explorer.evaluate(GET_MIN_CONTROL_FONT_SIZE) >= MIN_FONT_SIZE_PX


def test_page_down_works_immediately_after_choosing_a_theme(browser):
    with start_jupyterlab(browser) as lab:  # a separate server, because the theme is a saved setting
        page = start_presentation(lab)
        press_repeatedly(page, "PageDown", 3)
        wait_for_slide(page, 3)
        select_submenu_item(lab, "Settings", "Theme", "JupyterLab Dark")
        page.keyboard.press("PageDown")
        expect(page.locator("body")).to_have_attribute("data-jp-theme-name", "JupyterLab Dark")
        expect(page.locator("#jupyterlab-splash")).to_have_count(0)
        wait_for_slide(page, 4)
        page.keyboard.press("PageDown")
        wait_for_slide(page, 5)


def assert_rapid_presses_each_move_one_slide(page):
    press_repeatedly(page, "PageDown", 17)
    wait_for_slide(page, 17)
    assert_slide_fits(page)
    press_repeatedly(page, "PageUp", 6)
    wait_for_slide(page, 11)
    press_repeatedly(page, "PageUp", 20)
    press_repeatedly(page, "PageDown", 2)
    wait_for_slide(page, 2)


def test_player_keys_control_only_the_visible_figure(lab):
    page = start_presentation(lab)
    players = page.locator(".pl-player")
    page.keyboard.press("PageDown")
    press_repeatedly(page, "ArrowRight", 3)
    wait_for_step(players.first, 3)

    # The next slide has no figure, so these keys must neither scroll nor reach the previous figure.
    frame_indices = players.evaluate_all(LIST_FRAME_INDICES)
    for key in ("PageDown", "Space", "ArrowRight", "ArrowDown", "ArrowDown", "End"):
        page.keyboard.press(key)
    wait_for_slide(page, 2)

    proof_index = get_slide_index(page, "The two bounds during training")
    proof_player = locate_explorer(page, proof_index).locator(".pl-player")
    press_repeatedly(page, "PageDown", proof_index - 2)
    page.keyboard.press("Space")
    wait_for_step(proof_player, 17)
    press_repeatedly(page, "ArrowLeft", 17)
    wait_for_step(proof_player, 0)
    wait_for_slide(page, proof_index)
    assert players.evaluate_all(LIST_FRAME_INDICES) == frame_indices


def assert_player_keys_follow_the_mouse_wheel(page):
    page.mouse.move(640, 400)
    page.mouse.wheel(0, 1000)
    wait_for_slide(page, 1)
    page.keyboard.press("ArrowRight")
    wait_for_step(page.locator(".pl-player").first, 1)


def assert_running_the_script_again_does_not_double_key_presses(page):
    page.locator(".pl-lecture + script").evaluate(RERUN_SCRIPT)
    page.keyboard.press("PageDown")
    wait_for_slide(page, 1)


def test_each_open_note_fits_under_its_slide(lab):
    page = start_presentation(lab)
    notes = page.locator(".jp-MarkdownCell details").all()
    assert len(notes) == page.locator(HEADINGS).count()
    for index, note in enumerate(notes):
        summary = note.locator("summary")
        wait_until_only_visible(page, ".jp-MarkdownCell summary", summary)
        summary.click()
        wait_until_only_visible(page, ".jp-MarkdownCell details > p", note.locator("p"))
        wait_for_slide(page, index)
        assert_slide_fits(page)
        page.keyboard.press("PageDown")  # the note stays open


def test_each_note_fits_the_speaker_view_on_the_site(open_page):
    page = open_page()
    page.goto("lecture.html")
    wait_for_python(page)
    with page.expect_popup() as popup:
        page.keyboard.press("s")
    speaker_view = popup.value
    speaker_view.set_viewport_size({"width": 1100, "height": 620})  # 720 pixels, less the browser's toolbars
    current_slide = speaker_view.frame_locator("#current-slide iframe")
    expect(current_slide.locator(".reveal.ready")).to_have_count(1, timeout=60_000)
    paragraphs = speaker_view.locator(".speaker-controls-notes p")
    for note in page.locator("aside.notes").all():
        page.keyboard.press("PageDown")
        expect(paragraphs).to_have_text(note.locator("p").all_text_contents(), timeout=30_000)
        expect(paragraphs.last).to_be_in_viewport(ratio=1)


def assert_playback_keys_on_a_figure_without_steps_keep_the_slide(page):
    index = get_slide_index(page, "Choosing a decision boundary by hand")
    press_repeatedly(page, "PageDown", index)
    wait_for_slide(page, index)
    for key in ("End", "Space", "ArrowDown", "Home"):
        page.keyboard.press(key)
    page.keyboard.press("PageDown")
    wait_for_slide(page, index + 1)


def test_navigation_by_keys_and_wheel(lab):
    """The checks share one presentation, because running the lecture takes most of their time."""
    page = start_presentation(lab)
    assert_figures_and_controls_are_large(page)
    for check in (
        assert_player_keys_follow_the_mouse_wheel,
        assert_rapid_presses_each_move_one_slide,
        assert_playback_keys_on_a_figure_without_steps_keep_the_slide,
        assert_running_the_script_again_does_not_double_key_presses,
    ):
        check(page)
        press_repeatedly(page, "PageUp", page.locator(HEADINGS).count())
        wait_for_slide(page, 0)
    select_submenu_item(lab, "View", "Appearance", "Simple Interface")
    assert_rapid_presses_each_move_one_slide(page)
    select_submenu_item(lab, "View", "Appearance", "Simple Interface")
