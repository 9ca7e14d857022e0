"""The build rejects what it cannot publish, and names the notebook, the cell and the remedy."""

import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from perceptron_lib.publish.outline import CourseError
from tests.tools.sample_course import (
    ROOT,
    create_code,
    create_exercise,
    create_text,
    write_lesson,
    write_settings,
)
from tools import outputs
from tools.checks import load_checked_course
from tools.checks.links import find_dead_site_links
from tools.course import load_course

QUESTION, STUB, CHECK = create_exercise()
FIGURE = {"figure": "training", "state": {}}
OPTIONS = "**Predict.** Which?\n\n- **a.** One\n- **b.** Two"
ERROR_OUTPUT = new_output("error", ename="NameError", evalue="name 'x' is not defined", traceback=[])


def create_prediction(name="first-guess", answer="a", source=OPTIONS):
    return [
        create_text(source, "predict", perceptron={"version": 1, "id": name, "answer": answer}),
        create_code("1", "predict-evidence"),
        create_text(
            "<details><summary>Show the answer</summary>\n\n**a.** So.\n\n</details>", "predict-answer"
        ),
    ]


# The cells after the title, the number of the cell that is named, and a part of the message.
INVALID_CELLS = {
    "mistyped tag": ([create_text("Which?", "Excercise"), STUB, CHECK], 2, "Did you mean 'exercise'?"),
    "foreign tag": ([create_text("Text", "week-1")], 2, "The tags are answer, check,"),
    "two roles": ([create_code("1", "imports", "figure")], 2, "imports and figure. Split the cell"),
    "cell type": ([create_code("1", "exercise")], 2, "belongs on a markdown cell"),
    "no question": ([STUB, CHECK], 2, "cell tagged exercise must come before it"),
    "no stub": ([QUESTION, CHECK], 3, "cell tagged answer must come before it"),
    "empty stub": ([QUESTION, create_code("", "answer"), CHECK], 4, "a non-empty cell tagged answer"),
    "no check": ([QUESTION, STUB], 3, "no cell tagged check follows it"),
    "untagged check": ([create_code("f()", declared={"exercise": "a"})], 2, "is not tagged check"),
    "no verdict": ([QUESTION, STUB, create_code("f();", "check")], 4, "must display one verdict, got 0"),
    "solved stub": (create_exercise(verdict="✓ Right. Compare"), 4, "Put the ... back"),
    "exercise name": (create_exercise("my score"), 4, "Rename the exercise"),
    "undefined exercise": (create_exercise("nowhere"), 4, "Give the tag definition to each cell"),
    "repeated exercise": ([*create_exercise(), *create_exercise()], 7, "already used in first.ipynb, cell 4"),
    "repeated prediction": ([*create_prediction(), *create_prediction()], 5, "already used in first.ipynb"),
    "prediction's answer": (create_prediction(answer="c"), 2, "an answer from ['a', 'b']"),
    "prediction's options": (create_prediction(source="Which?"), 2, "at least two options"),
    "partial prediction": (create_prediction()[:2], 3, "no cell tagged predict-answer follows it"),
    "untagged figure": ([create_code("f()", declared=FIGURE)], 2, "is not tagged figure"),
    "figure name": ([create_code("f()", "figure", declared=FIGURE | {"call": "My f"})], 2, "named 'My f'"),
    "no figure": ([create_code("1", "figure")], 2, "displays no live figure"),
    "failing definition": ([create_code("1 // 0", "definition")], 2, "ZeroDivisionError"),
    "dead link": ([create_text("[a](frist.ipynb)")], 2, "Did you mean 'first.ipynb'?"),
    "deleted lesson": ([create_text("[a](04_gone.ipynb)")], 2, "To leave out a lesson, keep its file"),
    "dead reference link": ([create_text("[a][b]\n\n[b]: gone.pdf")], 2, "link to gone.pdf is dead"),
    "dead HTML image": ([create_text('<img src="gone.png">')], 2, "Put the file in notebooks/"),
    "link out of the directory": ([create_text("[a](../site/index.qmd)")], 2, "is dead"),
    "dead link on the page": ([create_text('<span data-page="[a](b.html)">c</span>')], 2, "b.html is dead"),
    "remote image": ([create_text("![a](https://example.org/a.png)")], 2, "on another host"),
    "lost attachment": ([create_text("![a](attachment:a.png)")], 2, "Paste the image again"),
}
# Each replaces the first text with the second in a valid course.toml.
INVALID_SETTINGS = {
    "syntax": ('"Sample"', "Sample", "not valid TOML.*line 2"),
    "unknown key": ('title = "Sample"', 'titel = "Sample"', "Did you mean 'title'"),
    "no id": ('id = "sample"', "", "id must be a non-empty string"),
    "id": ('"sample"', '"My course"', "lower-case letters"),
    "version": ("id =", "version = 2\nid =", "version must be 1, got 2"),
    "single brackets": ("[[sections]]", "[sections]", r"headed \[\[sections\]\]"),
    "key after a table": ("lessons =", "handout = []\nlessons =", "handout is inside a table. Move it"),
    "not a list": ("['first.ipynb']", "'first.ipynb'", "must be a list of file names"),
    "no lesson": ("'first.ipynb'", "", "at least one lesson"),
    "no suffix": ("first.ipynb", "first", "Did you mean 'first.ipynb'"),
    "other case": ("first.ipynb", "First.ipynb", "Did you mean 'first.ipynb'"),
    "repeated lesson": ("'first.ipynb'", "'first.ipynb', 'first.ipynb'", "listed 2 times"),
    "space in a name": ("first.ipynb", "a b.ipynb", "rename 'a b.ipynb'"),
    "reserved name": ("first.ipynb", "index.ipynb", "already has a page with this name"),
    "handout": ("id =", "handout = ['frist.ipynb']\nid =", "handout can list only.*'first.ipynb'"),
    "tool": ("id =", "tools = ['other.ipynb']\nid =", "for which the site has no page"),
    "missing file": ("id =", "files = ['a.csv']\nid =", "files must name files in notebooks/"),
    "outside file": ("id =", "files = ['../site/index.qmd']\nid =", "files must name files in notebooks/"),
    "convention": ("[[sections]]", "[convention]\nties = 'zero'\n[[sections]]", "convention.ties must be"),
}


def get_problem(root):
    """Return the only problem of the course in `root`."""
    with pytest.raises(CourseError) as error:
        load_checked_course(root)
    [problem] = error.value.problems
    return problem


@pytest.fixture
def root(tmp_path):
    write_settings(tmp_path)
    return tmp_path


def test_the_course_passes_without_executing_a_notebook(monkeypatch):
    """If this fails, run `make notebooks`."""
    monkeypatch.setattr(outputs, "NotebookClient", None)
    course = load_checked_course(ROOT)
    assert {notebook.path for notebook in course.notebooks} == set(ROOT.glob("notebooks/*.ipynb"))


@pytest.mark.parametrize(("cells", "number", "expected"), INVALID_CELLS.values(), ids=INVALID_CELLS)
def test_invalid_cell_is_named_with_its_remedy(root, cells, number, expected):
    write_lesson(root, *cells)
    problem = get_problem(root)
    assert problem.startswith(f"first.ipynb, cell {number} (") and expected in problem


@pytest.mark.parametrize(("old", "new", "pattern"), INVALID_SETTINGS.values(), ids=INVALID_SETTINGS)
def test_invalid_setting_is_named(root, old, new, pattern):
    for name in ("first", "a b", "index", "other"):
        write_lesson(root, name=f"{name}.ipynb")
    path = root / "notebooks/course.toml"
    path.write_text(path.read_text().replace(old, new, 1))
    with pytest.raises(CourseError, match=pattern):
        load_checked_course(root)


def test_roles_do_not_depend_on_source_text(root):
    stub = create_code("# A comment\nimport math\nanswer = ...", "answer")
    write_lesson(root, create_code("def skip(): ..."), QUESTION, create_text("A hint"), stub, CHECK)
    [lesson] = load_checked_course(root).lessons
    assert [(exercise.name, exercise.stub.source) for exercise in lesson.exercises] == [
        ("01-bias", stub.source)
    ]
    assert lesson.cells[0].source == "def skip(): ..."


def test_formulas_code_and_working_links_are_accepted(root):
    (root / "notebooks/a b.png").touch()
    links = "[a](first.ipynb#First) [b](index.html#install) ![c](a%20b.png) [d](https://example.org)"
    write_lesson(root, create_text(f"$[x](y)$ `w[0](z)` {links}"))
    assert load_checked_course(root).files == ["a b.png"]


def test_all_problems_of_a_stage_are_reported_together(root):
    write_lesson(root, create_text("[a](gone.pdf)"), create_text("Text", "nxet"))
    with pytest.raises(CourseError, match="(?s)cell 3.*nxet.*cell 2.*gone.pdf"):
        load_checked_course(root)


def test_damaged_notebook_and_duplicate_cell_id_are_named(root):
    write_lesson(root, create_text("Text"))
    document = json.loads((path := root / "notebooks/first.ipynb").read_text())
    document["cells"][1]["id"] = document["cells"][0]["id"]
    path.write_text(json.dumps(document))
    assert "cell 2 (“Text”): an earlier cell also has the id" in get_problem(root)
    path.write_text(f"<<<<<<< HEAD\n{json.dumps(document)}")
    assert "first.ipynb is not a valid notebook" in get_problem(root)


def test_cells_of_an_older_notebook_get_stable_ids(root):
    cells = [{"cell_type": "markdown", "metadata": {}, "source": text} for text in ("# A\nWhy?", "Text")]
    document = {"nbformat": 4, "nbformat_minor": 2, "metadata": {}, "cells": cells}
    (root / "notebooks/first.ipynb").write_text(json.dumps(document))
    assert load_checked_course(root).lessons[0].cells[0].id == "index-1"


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (new_code_cell("print(1)"), "it has not been run"),
        (new_code_cell("x", execution_count=1, outputs=[ERROR_OUTPUT]), "its output is an error, NameError"),
        (create_code("print(2)", printed="1\n"), "stale. It has '1' where the code now gives '2'"),
        (create_code("print(deleted)", printed="1\n"), "in a new kernel, it fails with NameError"),
    ],
    ids=["missing", "error", "stale", "hidden state"],
)
def test_outputs_that_are_not_current_are_rejected(root, cell, expected):
    write_lesson(root, cell, is_current=False)
    problem = get_problem(root)
    assert "first.ipynb, cell 2" in problem and expected in problem and "Run All Cells" in problem


def test_change_to_an_imported_module_makes_outputs_stale(root):
    (root / "notebooks/outer.py").write_text("from inner import VALUE")
    (root / "notebooks/inner.py").write_text("VALUE = 1")
    write_lesson(root, create_code("import outer\nprint(outer.VALUE)", printed="1\n"))
    assert load_checked_course(root).files == ["inner.py", "outer.py"]
    (root / "notebooks/inner.py").write_text("VALUE = 2")
    assert "its output is stale" in get_problem(root)


def test_random_output_is_accepted_and_the_file_is_unchanged(root):
    write_lesson(root, create_code("import random\nprint(random.random())", printed="1\n"), is_current=False)
    content = (root / "notebooks/first.ipynb").read_bytes()
    assert float(load_checked_course(root).lessons[0].cells[0].outputs[0].text) < 1
    assert (root / "notebooks/first.ipynb").read_bytes() == content


def test_widget_is_rejected(root):
    write_lesson(root, create_code("import ipywidgets\ndisplay(ipywidgets.IntSlider())"), is_current=False)
    assert "displays a Jupyter widget" in get_problem(root)


def test_dead_anchor_in_the_rendered_site_is_traced_to_its_cell(root):
    write_lesson(root, create_text("[a](#1.-The-Rule)"), create_text("[b](first.ipynb#The-rules)"))
    course = load_course(root)
    assert [cell.source for cell in course.lessons[0].cells[:2]] == [
        "[a](#the-rule)",
        "[b](first.ipynb#the-rules)",
    ]
    links = '<a href="#the-rule"></a><a href="first.html#the-rules"></a><a href="#v=1&figure=a"></a>'
    (root / "site/first.html").write_text(f'<h2 id="the-rule"></h2>{links}<img src="gone.png">')
    anchor_problem, file_problem = find_dead_site_links(course, root / "site")
    assert "cell 3" in anchor_problem and "no heading #the-rules. Did you mean 'the-rule'?" in anchor_problem
    assert "gone.png is dead" in file_problem


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("# 05 · Topic\n\n*Why?*\n\nIntroduction", ("05 · Topic", "Topic", "Why?", "Introduction")),
        ("\n#  Topic\nWhy,\nand how?\n", ("Topic", "Topic", "Why, and how?", "")),
        ("# Topic", None),
        ("Text", None),
    ],
)
def test_first_cell_gives_the_header(root, source, expected):
    nbformat.write(new_notebook(cells=[create_text(source)]), root / "notebooks/first.ipynb")
    if expected is None:
        assert get_problem(root).startswith("first.ipynb, cell 1: a notebook must start with")
    else:
        header = load_checked_course(root).lessons[0].header
        assert (header.title, header.topic, header.question, header.introduction) == expected
