"""`perceptron-course` updates a directory of notebooks without losing any user data."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output, new_raw_cell

from perceptron_lib.cli.main import copy_lessons
from perceptron_lib.publish.outline import Entry, read_outline

OUTLINE = read_outline(Path(__file__).parents[2] / "notebooks")
NOTEBOOK_NAMES = sorted(entry.path.name for entry in OUTLINE.notebooks)
# The stamp that release 0.3.0 wrote for `create_lesson("first")`.
VERSION_1_STAMP = {"version": 1, "cells": "321cf98db8662394"}
EDITS = {
    "source": lambda notebook: notebook.cells[0].update(source="my answer"),
    "whitespace": lambda notebook: notebook.cells[2].update(source="    Text"),
    "repository": lambda notebook: notebook.cells[1].update(
        source='REPOSITORY = "https://example.org/a.git"'
    ),
    "tags": lambda notebook: notebook.cells[0].metadata.update(tags=["week-1"]),
    "slide type": lambda notebook: notebook.cells[2].metadata.update(slideshow={"slide_type": "skip"}),
    "removed cell metadata": lambda notebook: notebook.cells[2].metadata.clear(),
    "hidden source": lambda notebook: notebook.cells[0].metadata.update(jupyter={"source_hidden": True}),
    "read-only cell": lambda notebook: notebook.cells[0].metadata.update(editable=False),
    "custom cell metadata": lambda notebook: notebook.cells[0].metadata.update(nbgrader={"points": 0}),
    "notebook metadata": lambda notebook: notebook.metadata.update(rise={"scroll": True}),
    "kernel": lambda notebook: notebook.metadata.kernelspec.update(name="course-environment"),
    "attachment": lambda notebook: notebook.cells[2].update(attachments={"a.png": {"image/png": "AA=="}}),
    "raw cell": lambda notebook: notebook.cells.append(new_raw_cell("\\newpage")),
    "empty tagged cell": lambda notebook: notebook.cells.append(new_code_cell(metadata={"tags": ["answer"]})),
    "cell order": lambda notebook: notebook.cells.reverse(),
    "deleted cell": lambda notebook: notebook.cells.pop(),
}


def create_lesson(source):
    """Return a notebook whose first cell holds `source`, with a stored figure as its output."""
    stored_figure = new_output("display_data", {"text/html": '<div class="pl-stored"></div>'})
    cells = [
        new_code_cell(source, outputs=[stored_figure]),
        new_code_cell('REPOSITORY = ""'),
        new_markdown_cell("Text", metadata={"slideshow": {"slide_type": "slide"}}),
    ]
    return new_notebook(cells=cells, metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}})


@pytest.fixture
def copy_path(tmp_path):
    """Return the path of the user's copy of the lesson."""
    return tmp_path / "copies/01.ipynb"


@pytest.fixture
def publish_lesson(tmp_path, copy_path):
    """Copy a one-notebook course, and return a function that publishes a new version and updates the copy."""

    def publish_version(source, edit=lambda notebook: None):
        edit(notebook := create_lesson(source))
        entry = Entry(tmp_path / "01.ipynb", None, None, notebook)
        outline = replace(OUTLINE, sections=[], lecture=entry, references=[], tools=[])
        return copy_lessons(outline, copy_path.parent)

    publish_version("first")
    return publish_version


def read_first_sources(directory):
    """Return the first cell's source for each notebook under `directory`, by relative path."""
    return {
        path.relative_to(directory).as_posix(): nbformat.read(path, 4).cells[0].source
        for path in directory.rglob("*.ipynb")
    }


def modify_notebook(path, modify):
    """Apply `modify` to the notebook at `path`, and return the new file content."""
    modify(notebook := nbformat.read(path, 4))
    nbformat.write(notebook, path)
    return path.read_bytes()


def simulate_execution(notebook):
    """Make the changes to `notebook` that JupyterLab makes when it runs every cell and saves."""
    notebook.cells[0].update(outputs=[new_output("stream", text="output")], execution_count=1)
    notebook.cells[0].metadata.update(editable=True, tags=[], slideshow={"slide_type": ""}, scrolled=True)
    notebook.cells.append(new_code_cell())
    notebook.metadata.kernelspec.display_name = "Python 3 (ipykernel)"
    notebook.metadata.language_info = {"name": "python", "version": "3.15.1"}


def test_second_run_keeps_user_files_and_restores_deleted_ones(tmp_path):
    directory = tmp_path / "my course" / "week 1"
    assert (
        copy_lessons(OUTLINE, directory) == f"Copied {len(NOTEBOOK_NAMES)} of the notebooks to {directory}."
    )
    (directory / NOTEBOOK_NAMES[1]).write_text("my answers")
    (directory / NOTEBOOK_NAMES[2]).unlink()
    report = copy_lessons(OUTLINE, directory)
    assert (directory / NOTEBOOK_NAMES[1]).read_text() == "my answers"
    assert set(os.listdir(directory)) > set(NOTEBOOK_NAMES)
    assert "Copied 1 " in report and f"Kept {len(NOTEBOOK_NAMES) - 2} " in report
    assert f"Kept your own {NOTEBOOK_NAMES[1]}" in report


def test_unopened_copy_is_replaced_without_backup(publish_lesson, copy_path):
    assert publish_lesson("second").splitlines()[1:] == ["Updated 01.ipynb."]
    assert read_first_sources(copy_path.parent) == {"01.ipynb": "second"}


def test_executed_copy_is_backed_up_and_replaced(publish_lesson, copy_path):
    for source, backup_name in [("second", "01.ipynb"), ("third", "01-also.ipynb")]:
        content = modify_notebook(copy_path, simulate_execution)
        assert f"Updated 01.ipynb. The previous 01.ipynb is in earlier/{backup_name}." in publish_lesson(
            source
        )
        assert (copy_path.parent / "earlier" / backup_name).read_bytes() == content
        assert nbformat.read(copy_path, 4).cells[0].source == source


def test_executed_copy_of_latest_version_is_unchanged(publish_lesson, copy_path):
    content = modify_notebook(copy_path, simulate_execution)
    assert "Kept 1 that were up to date" in publish_lesson("first")
    assert copy_path.read_bytes() == content and os.listdir(copy_path.parent) == ["01.ipynb"]


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_edited_copy_is_never_overwritten(publish_lesson, copy_path, edit):
    content = modify_notebook(copy_path, edit)
    assert "Kept your own 01.ipynb.\n" in publish_lesson("first")
    assert os.listdir(copy_path.parent) == ["01.ipynb"]
    assert "The latest version is 01-new.ipynb" in publish_lesson("second")
    assert copy_path.read_bytes() == content
    assert read_first_sources(copy_path.parent)["01-new.ipynb"] == "second"


@pytest.mark.parametrize("edit_name", ["repository", "tags", "slide type"])
def test_published_change_outside_lesson_text_is_delivered(publish_lesson, edit_name):
    assert "Updated 01.ipynb" in publish_lesson("first", EDITS[edit_name])


def test_new_version_file_is_updated_until_it_is_edited(publish_lesson, copy_path):
    modify_notebook(copy_path, EDITS["source"])
    for source in ("second", "second", "third"):
        assert "The latest version is 01-new.ipynb" in publish_lesson(source)
        assert read_first_sources(copy_path.parent) == {"01.ipynb": "my answer", "01-new.ipynb": source}
    modify_notebook(copy_path.with_stem("01-new"), EDITS["tags"])
    publish_lesson("fourth")
    expected = {"01.ipynb": "my answer", "01-new.ipynb": "third", "01-new-2.ipynb": "fourth"}
    assert read_first_sources(copy_path.parent) == expected


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_edited_version_1_copy_is_kept_or_backed_up(publish_lesson, copy_path, edit):
    modify_notebook(copy_path, lambda notebook: notebook.metadata.update(perceptron_course=VERSION_1_STAMP))
    content = modify_notebook(copy_path, edit)
    report = publish_lesson("second")
    kept_path = copy_path if "Kept your own" in report else copy_path.parent / "earlier/01.ipynb"
    assert kept_path.read_bytes() == content
    assert "second" in read_first_sources(copy_path.parent).values()


def test_unedited_version_1_copy_is_migrated_with_backup(publish_lesson, copy_path):
    modify_notebook(copy_path, lambda notebook: notebook.metadata.update(perceptron_course=VERSION_1_STAMP))
    publish_lesson("second")
    assert read_first_sources(copy_path.parent) == {"01.ipynb": "second", "earlier/01.ipynb": "first"}
    assert nbformat.read(copy_path, 4).metadata.perceptron_course.version == 2


@pytest.mark.parametrize("stamp", [{}, {"version": 3}, "text", None])
def test_copy_with_missing_or_unknown_stamp_is_kept(publish_lesson, copy_path, stamp):
    content = modify_notebook(copy_path, lambda notebook: notebook.metadata.update(perceptron_course=stamp))
    assert "The latest version is 01-new.ipynb" in publish_lesson("second")
    assert copy_path.read_bytes() == content


def test_symlink_target_is_not_overwritten(publish_lesson, copy_path, tmp_path):
    target = shutil.move(copy_path, tmp_path / "target.ipynb")
    copy_path.symlink_to(target)
    publish_lesson("second")
    assert read_first_sources(copy_path.parent) == {"01.ipynb": "first", "01-new.ipynb": "second"}


def test_failed_backup_leaves_copy_unchanged(publish_lesson, copy_path):
    content = modify_notebook(copy_path, simulate_execution)
    (copy_path.parent / "earlier").write_text("a file, where a directory is expected")
    with pytest.raises(FileExistsError):
        publish_lesson("second")
    assert copy_path.read_bytes() == content
