"""Run each lesson with Run All, and operate every explorer in it."""

import json
import time

import pytest
from playwright.sync_api import expect

from tests.browser.jupyterlab import NOTEBOOKS, TIMEOUT_SECONDS, get_centre, get_stage_html, locate_marker

LESSONS = sorted(NOTEBOOKS.glob("[0-9]*.ipynb"))


def assert_picture_changes(explorer, action):
    """Call `action`, and wait until `explorer` shows a different picture."""
    stage, previous = explorer.locator(".pl-stage").element_handle(), get_stage_html(explorer)
    action()
    explorer.page.wait_for_function("([el, old]) => el.innerHTML !== old", arg=[stage, previous])


def operate_explorer(lab, explorer):
    explorer.get_by_role("button", name="Reset").click()  # stops the autoplay of lesson 00
    lab.evaluate("0"), lab.evaluate("0")
    initial_html = get_stage_html(explorer)
    assert explorer.bounding_box()["height"] < lab.page.locator(".jp-Notebook").bounding_box()["height"]

    def reset_explorer():
        # ipywidgets throttles a slider, so its last value can arrive after the first click.
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while get_stage_html(explorer) != initial_html:
            assert time.monotonic() < deadline, "Reset did not restore the initial picture."
            lab.evaluate("0"), lab.evaluate("0")
            explorer.get_by_role("button", name="Reset").click()
            lab.evaluate("0"), lab.evaluate("0")

    if explorer.locator(".pl-play").is_visible():
        assert_picture_changes(explorer, explorer.locator(".pl-play").click)
        assert_picture_changes(explorer, lambda: None)  # playback continues
        reset_explorer()
        step_slider = explorer.locator(".pl-scrub")
        if step_slider.input_value() != step_slider.get_attribute("max"):  # η has no effect at step 0
            assert_picture_changes(explorer, lambda: step_slider.press("End"))
    if (handles := explorer.locator(".noUi-target:not([disabled]) .noUi-handle:visible")).count():
        handle = handles.first
        handle.hover()  # waits until the element is stable
        # A slider may have only a few positions, so drag along half of its track.
        distance = handle.evaluate("handle => handle.closest('.noUi-target').offsetWidth / 2")
        offset = -distance if float(handle.get_attribute("aria-valuenow")) > 0 else distance
        assert_picture_changes(explorer, lambda: lab.drag(get_centre(handle), (offset, 0)))
    elif (toggles := explorer.locator(".widget-toggle-button:visible")).count():
        assert_picture_changes(explorer, toggles.first.click)
    elif (menus := explorer.locator(".pl-controls select:visible")).count():
        assert_picture_changes(explorer, lambda: menus.first.select_option(index=1))
    else:
        assert_picture_changes(explorer, lambda: explorer.locator("input[type=text]").fill("We can fish."))
    reset_explorer()
    if explorer.locator(".pl-handle").count():
        name = "plus" if explorer.locator('[data-name="plus"]').count() else "minus"
        assert_picture_changes(explorer, lambda: lab.drag(locate_marker(explorer, name), (-25, 20)))
        reset_explorer()
    expect(explorer.locator(".pl-error")).to_be_empty()


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_lesson_runs_and_every_explorer_responds(lab, path):
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    code = "".join(line for cell in cells if cell["cell_type"] == "code" for line in cell["source"])
    count = code.count("pl.explore.")
    lab.switch_notebook(path.name)
    lab.run_all()
    expect(lab.page.locator(".pl-explorer")).to_have_count(count + code.count("explore_rule("))
    expect(
        lab.page.locator("[data-mime-type$='stderr'], [data-mime-type$='error'], mjx-merror")
    ).to_have_count(0)
    expect(lab.page.locator(".pl-note", has_text="not attempted yet")).to_have_count(code.count(".check("))
    assert count > 0
    for index in range(count):
        operate_explorer(lab, lab.get_explorer(index))
