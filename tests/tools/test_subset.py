"""A course with some of the lessons has no dead link, no empty section, and the right "Next"."""

import os
import re
import shutil
import zipfile

import nbformat
import pytest

from perceptron_lib.cli.main import copy_lessons
from perceptron_lib.publish.navigation import OMISSION_NOTE, adapt_notebook
from perceptron_lib.publish.outline import read_outline
from tests.tools.sample_course import ROOT, create_code, create_text, write_lesson
from tools.bundle import build_wheel
from tools.course import load_course
from tools.publication import PACKAGE_SOURCES, write_notebooks, write_package_sources

SETTINGS = """
id = "subset"
title = "Subset"
references = ["glossary.ipynb"]
files = ["data/points.csv"]
handout = ["03_update_rule.ipynb", "04_one_step.ipynb"]
[[sections]]
title = "Week 1"
lessons = ["00_start_here.ipynb", "03_update_rule.ipynb"]
[[sections]]
title = "Reading week"
lessons = []
[[sections]]
title = "Week 2"
lessons = ["mine.ipynb", "06_xor.ipynb"]
"""
NOTEBOOK_NAMES = {
    "00_start_here.ipynb",
    "03_update_rule.ipynb",
    "mine.ipynb",
    "06_xor.ipynb",
    "glossary.ipynb",
}
SUPPORT_NAMES = {"helpers.py", "plot.png", "data/points.csv"}


@pytest.fixture
def root(tmp_path):
    shutil.copytree(ROOT / "notebooks", directory := tmp_path / "checkout/notebooks")
    (directory / "course.toml").write_text(SETTINGS)
    (directory / "data").mkdir()
    for name in [*SUPPORT_NAMES, "bank.xml", "make_bank.py"]:
        (directory / name).write_text("FIRST = 1")
    cell = create_code("import helpers", declared={"attempts": ["trial"]})
    cell.metadata.perceptron_attempts = ["trial"]
    write_lesson(directory.parent, create_text("![A plot](plot.png)"), cell, name="mine.ipynb")
    return directory.parent


def list_files(directory):
    return {path.relative_to(directory).as_posix() for path in directory.rglob("*") if path.is_file()}


def test_stored_navigation_is_that_of_the_course():
    """If this fails, copy the expected text into the cell tagged `next` or `course-map`."""
    outline = read_outline(ROOT / "notebooks")
    for entry in outline.notebooks:
        adapted = adapt_notebook(outline, entry)
        assert [cell.source for cell in entry.document.cells] == [cell.source for cell in adapted.cells]


@pytest.mark.parametrize("is_download", [False, True], ids=["perceptron-course", "download"])
def test_students_get_only_the_course_with_its_own_navigation(root, tmp_path, is_download):
    directory = tmp_path / "copies"
    if is_download:
        write_notebooks(load_course(root), None, directory)
    else:
        copy_lessons(read_outline(root / "notebooks"), directory)
        assert "trial" not in (directory / "mine.ipynb").read_text()
    assert list_files(directory) - {"course.toml"} == NOTEBOOK_NAMES | SUPPORT_NAMES
    sources = {}
    for name in NOTEBOOK_NAMES:
        nbformat.validate(document := nbformat.read(directory / name, 4))
        sources[name[:2]] = [cell.source for cell in document.cells]
        assert set(re.findall(r"\]\((\w+\.ipynb)", "".join(sources[name[:2]]))) <= NOTEBOOK_NAMES
    assert sources["00"][-1] == "**Next:** [03 The update rule](03_update_rule.ipynb)"
    assert sources["03"][-1] == "This is the end of the section “Week 1”.\n\n**Next:** [Mine](mine.ipynb)"
    assert sources["mi"][-1] == "**Next:** [06 XOR and the limits of the perceptron](06_xor.ipynb)"
    assert sources["06"][-1] == "This is the end of the course. [Back to the start](00_start_here.ipynb)"
    assert "from lesson 02†" in sources["03"][0] and sources["03"][0].endswith(OMISSION_NOTE)
    [course_map] = [source for source in sources["00"] if source.startswith("## The course map")]
    assert re.findall(r"^\| \[?([^]|]+?)[] ]\W", course_map, re.MULTILINE) == [
        "Week 1",
        "03 The update rule",
        "Week 2",
        "Mine",
        "06 XOR and the limits of the perceptron",
    ]


def test_empty_section_and_omitted_handout_entry_are_dropped(root):
    course = load_course(root)
    assert [section.title for section in course.sections] == ["Week 1", "Week 2"]
    assert [notebook.path.name for notebook in course.handout] == ["03_update_rule.ipynb"]


def test_wheel_carries_only_the_course_and_adapting_it_again_changes_nothing(root, tmp_path):
    for name in ("perceptron_lib", *PACKAGE_SOURCES):
        os.symlink(ROOT / name, root / name)
    write_package_sources(course := load_course(root), "owner/name", tmp_path / "source")
    with zipfile.ZipFile(tmp_path / build_wheel(tmp_path / "source", tmp_path)) as wheel:
        wheel.extractall(tmp_path / "installed")
    directory = tmp_path / "installed/perceptron_lib/notebooks"
    assert list_files(directory) == {"course.toml", *NOTEBOOK_NAMES, *SUPPORT_NAMES}
    outline = read_outline(directory)
    assert (outline.id, len(outline.lessons)) == (course.id, len(course.lessons))
    assert all(adapt_notebook(outline, entry) == entry.document for entry in outline.notebooks)


def test_updated_module_replaces_the_copy_after_a_backup(root, tmp_path):
    outline, directory = read_outline(root / "notebooks"), tmp_path / "copies"
    copy_lessons(outline, directory)
    assert "helpers" not in copy_lessons(outline, directory)
    (directory / "helpers.py").write_text("MINE = 1")
    (root / "notebooks/helpers.py").write_text("SECOND = 2")
    assert "The previous helpers.py is in earlier/helpers.py." in copy_lessons(outline, directory)
    assert (directory / "helpers.py").read_text() == "SECOND = 2"
    assert (directory / "earlier/helpers.py").read_text() == "MINE = 1"
