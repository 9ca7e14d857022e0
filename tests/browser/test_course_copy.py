"""Test which changes by a real JupyterLab count as edits when `perceptron-course` updates a copy."""

import json
import time

import nbformat
import pytest
from playwright.sync_api import expect

from perceptron_lib.cli.update import Outcome, update_notebook
from tests.browser.jupyterlab import NOTEBOOKS


def save_notebook(page, path, is_saved):
    """Press Ctrl+S until the notebook in the file at `path` satisfies the predicate `is_saved`."""
    deadline = time.monotonic() + 180
    while True:
        page.keyboard.press("Control+s")
        page.wait_for_timeout(1000)
        try:
            if is_saved(nbformat.read(path, 4)):
                return
        except nbformat.reader.NotJSONError:  # the server is writing the file
            pass
        assert time.monotonic() < deadline


def is_executed(notebook):
    """Return whether the kernel in this test has run the last code cell of `notebook`."""
    last_cell = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source][-1]
    return last_cell.execution_count and any("widget-view" in json.dumps(cell) for cell in notebook.cells)


def publish_correction(source_path, copy_path):
    """Update `copy_path` from a version of `source_path` with one more cell, and return the outcome."""
    notebook = nbformat.read(source_path, 4)
    notebook.cells.append(nbformat.v4.new_markdown_cell("A correction"))
    return update_notebook(nbformat.writes(notebook), copy_path)[0]


def open_copy(lab, source_path, directory_name):
    """Copy the notebook at `source_path` as `perceptron-course` does, open it, and return its path."""
    (directory := lab.directory / directory_name).mkdir()
    update_notebook(source_path.read_text(encoding="utf-8"), directory / source_path.name)
    lab.open(f"{directory_name}/{source_path.name}")
    return directory / source_path.name


@pytest.mark.parametrize("name", ["03_update_rule", "lecture"])
def test_running_and_saving_is_not_an_edit(lab, name):
    source_path = NOTEBOOKS / f"{name}.ipynb"
    copy_path = open_copy(lab, source_path, f"run-{name}")
    lab.page.get_by_role("tab", name="Property Inspector").click()
    lab.page.get_by_text("Common Tools").click()
    lab.page.locator(".jp-MarkdownCell h1").click()
    lab.select_menu_item("Run", "Run All Cells")
    lab.evaluate("0")
    save_notebook(lab.page, copy_path, is_executed)
    content = copy_path.read_bytes()
    assert update_notebook(source_path.read_text(encoding="utf-8"), copy_path)[0] == Outcome.UP_TO_DATE
    assert publish_correction(source_path, copy_path) == Outcome.UPDATED
    assert (copy_path.parent / "earlier" / copy_path.name).read_bytes() == content


def test_changing_slide_type_is_an_edit(lab):
    source_path = NOTEBOOKS / "lecture.ipynb"
    copy_path = open_copy(lab, source_path, "edited-lecture")
    lab.page.locator(".jp-MarkdownCell h1").click()
    lab.page.get_by_role("tab", name="Property Inspector").click()
    lab.page.get_by_text("Common Tools").click()
    expect(menu := lab.page.locator('select[id*="slide_type"]')).to_be_visible()
    menu.select_option(label="Skip")
    save_notebook(
        lab.page, copy_path, lambda notebook: notebook.cells[0].metadata.slideshow.slide_type == "skip"
    )
    content = copy_path.read_bytes()
    assert publish_correction(source_path, copy_path) == Outcome.WRITTEN_SEPARATELY
    assert copy_path.read_bytes() == content
