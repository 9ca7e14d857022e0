"""Simulated students work on the site, and the teachers' page reports on their files."""

import csv
import json
import re
import shutil
from io import StringIO

from nbclient import NotebookClient
from nbformat import from_dict, reads, writes
from playwright.sync_api import expect

from perceptron_lib.exercises import build_class_report, solution
from tests.browser.accessibility import find_overflow, find_violations, set_appearance
from tests.browser.website import wait_for_python
from tests.exercises.simulated_class import create_attempts, create_work_file, create_zip, write_files

UPDATE = solution("03-update").code
STRICT_UPDATE = UPDATE.replace("<=", "<")
NO_BIAS_UPDATE = UPDATE.replace("t * phi", "t * np.append(0, x)")
MARKUP_NAME = "=<img src=x onerror=alert(1)>"


def open_lesson(open_page):
    page = open_page()
    page.goto("03_update_rule.html")
    wait_for_python(page)
    return page


def check_update(page, code, expected):
    exercise = page.locator("#exercise-03-update")
    exercise.scroll_into_view_if_needed()
    exercise.locator(".cm-content").fill(code)
    exercise.get_by_role("button", name="Check").click()
    expect(exercise.locator(".pl-verdict")).to_contain_text(expected)


def choose_rate_option(page, letter, status):
    page.locator("#exercise-03-rate .pl-choice").nth("abcd".index(letter)).click()
    expect(page.locator("#exercise-03-rate .pl-verdict")).to_have_attribute("data-status", status)


def download(page, control):
    with page.expect_download() as event:
        control.click()
    return event.value.path().read_bytes()


def drop_paths(page, *paths):
    devtools = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
    for event_type in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", {"type": event_type, "x": 300, "y": 300, "data": data})


def rerun_exercises(content):
    """Return the downloaded notebook `content` after a kernel has run its imports, answers and checks."""
    notebook = reads(content.decode(), 4)
    cells = [
        cell for cell in notebook.cells if {"imports", "answer", "check"} & {*cell.metadata.get("tags", [])}
    ]
    excerpt = NotebookClient(from_dict({**notebook, "cells": cells})).execute()
    executed = {cell.id: cell for cell in excerpt.cells}
    notebook.cells = [executed.get(cell.id, cell) for cell in notebook.cells]
    return writes(notebook).encode()


def test_class_with_known_mistakes_gives_exactly_those_counts(open_page, tmp_path):
    ann = open_lesson(open_page)
    ann.locator("#prediction-03-order .pl-choice").nth(1).click()
    check_update(ann, NO_BIAS_UPDATE, "The bias never changes")
    check_update(ann, STRICT_UPDATE, "A tie is treated")
    check_update(ann, UPDATE, "Right")
    choose_rate_option(ann, "d", "right")
    ann.goto("practice.html")
    wait_for_python(ann)
    ann.get_by_role("button", name="Perceptron criterion").click()
    ann.get_by_role("button", name="Show answer").click()
    expect(ann.locator(".pl-practice-solution")).not_to_be_empty()
    ann.locator(".pl-work-button").first.click()
    ann_file = download(ann, ann.get_by_role("button", name="Save my work"))
    ann.close()

    jose = open_lesson(open_page)
    jose.locator("#prediction-03-order .pl-choice").nth(2).click()
    choose_rate_option(jose, "a", "wrong")
    choose_rate_option(jose, "d", "right")
    check_update(jose, NO_BIAS_UPDATE, "The bias never changes")
    jose_notebook = rerun_exercises(download(jose, jose.locator(".pl-download").first))
    assert (
        sum("attempts" in json.dumps(cell.get("outputs")) for cell in json.loads(jose_notebook)["cells"]) == 2
    )
    jose.close()

    files = {
        "Ann_1_assignsubmission_file/work.json": ann_file,
        "Ann_1_assignsubmission_file/work (1).json": ann_file,
        "José_2_assignsubmission_file/lab.zip": create_zip({"03.ipynb": jose_notebook}),
        f"{MARKUP_NAME}_3_assignsubmission_file/work.json": ann_file[:-20],
    }
    zip_path = write_files(tmp_path, {"class.zip": create_zip(files)}) / "class.zip"
    report = build_class_report(zip_path)
    assert [(item.name, item.student_count, item.unresolved_count) for item in report.misconceptions] == [
        ("no-bias", 2, 1),
        ("option-a", 1, 0),
        ("strict", 1, 0),
    ]
    tried = {
        name: count[:5] for name, count in (report.exercises | report.predictions).items() if count.tried
    }
    assert tried == {"03-rate": (2, 2, 1, 2, 0), "03-update": (2, 2, 0, 1, 0), "03-order": (2, 2, 1, 1, 0)}
    assert report.practice["criterion"] == (1, 1, 0)

    page = open_page()
    page.goto("class_report.html")
    status, view = page.locator(".pl-report-status"), page.locator(".pl-report-view")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a zip or files").press("Enter")
    chooser.value.set_files(zip_path)
    expect(status).to_have_text("Read the work of 2 students, with 1 skipped file.", timeout=120_000)
    expect(view.locator(".pl-report-count b")).to_have_text(["2", "1", "1"])
    expect(view.get_by_role("row", name="Write the update rule").locator("td")).to_have_text(
        ["2 of 2", "0", "1"]
    )
    gradebook = download(page, page.get_by_role("button", name="Save the gradebook"))
    assert gradebook == report.save(tmp_path / "gradebook.csv").read_bytes()
    assert [row[0] for row in csv.reader(StringIO(gradebook.decode()))][1:] == [
        f"'{MARKUP_NAME}",
        "Ann",
        "José",
    ]
    saved_page = download(page, page.get_by_role("button", name="Save the report")).decode()
    assert "Forgetting the bias" in saved_page and not re.search(r"\bAnn |José|onerror", saved_page)
    expect(page.get_by_text(MARKUP_NAME)).to_be_hidden()
    page.get_by_text("shows students’ names").click()
    expect(page.get_by_text(MARKUP_NAME)).to_contain_text("It is damaged")
    page.get_by_role("button", name="Project").click()
    expect(page.locator(".pl-report-view:fullscreen")).to_be_focused()
    page.evaluate("document.exitFullscreen()")
    set_appearance(page, "dark", 320)
    assert find_violations(page) + find_overflow(page) == []

    url, _, figure_id = view.get_by_role("link").first.get_attribute("href").partition("#")
    assert f'id="{figure_id}"' in page.request.get(url).text()

    # The same page takes a dropped directory, of more files than one call of readEntries returns.
    histories = ({"exercise:03-fit": create_attempts("one-epoch")} for _ in range(120))
    directory = write_files(
        tmp_path / "week", {f"{n}.json": create_work_file(h) for n, h in enumerate(histories)}
    )
    drop_paths(page, directory)
    expect(status).to_have_text("Read the work of 120 students.")
    expect(view.locator(".pl-report-count b")).to_have_text(["120"])
    shutil.unpack_archive(zip_path, tmp_path / "unpacked")
    page.locator("input[webkitdirectory]").set_input_files(tmp_path / "unpacked")
    expect(status).to_have_text("Read the work of 2 students, with 1 skipped file.")
    drop_paths(page, tmp_path / "gradebook.csv")
    expect(status).to_contain_text("gradebook.csv: It is not a work file or a notebook.")
    expect(view).to_have_count(0)
