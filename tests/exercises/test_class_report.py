"""The class report's counts, its projected view and its gradebook."""

import csv
import json
import re
import shutil
from io import StringIO

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbclient import NotebookClient

import perceptron_lib as pl
from perceptron_lib._utils.course_file import find_notebook_directory
from perceptron_lib.exercises import EXERCISES, Misconception, add, build_class_report, solution
from perceptron_lib.exercises.report import reteaching
from perceptron_lib.exercises.report.catalogue import load_catalogue
from perceptron_lib.exercises.report.plain_text import convert_to_text
from tests.exercises.simulated_class import (
    create_attempts,
    create_saved_lesson,
    create_work_file,
    write_files,
)

NOTEBOOKS = find_notebook_directory()
UPDATE = solution("03-update").code
STRICT_UPDATE = UPDATE.replace("<=", "<")
NO_BIAS_UPDATE = UPDATE.replace("t * phi", "t * np.append(0, x)")


@pytest.fixture(autouse=True)
def remove_added_exercises():
    yield
    for name in EXERCISES.list_added_names():
        del EXERCISES[name]


def build_report(directory, histories_by_student, **options):
    """Return the report on a work file for each student, whose results are given by subject."""
    files = {
        f"{student}.json": create_work_file(
            {key: create_attempts(*results) for key, results in histories.items()}
        )
        for student, histories in histories_by_student.items()
    }
    return build_class_report(write_files(directory / "class", files), **options)


def execute_student_notebook(path, *answers):
    """Run a notebook that checks each (exercise, code) of `answers` after a blank answer, and save it."""
    sources = ["import numpy as np\nimport perceptron_lib as pl"]
    for name, code in answers:
        parts = EXERCISES[name].parts
        sources += [f"pl.exercises.check({name!r}{', ...' * len(parts)})", code]
        sources += [f"pl.exercises.check({name!r}, {', '.join(parts)})"]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
    NotebookClient(notebook).execute()
    nbformat.write(notebook, path)


def test_class_with_known_mistakes_in_executed_notebooks(tmp_path):
    students = {
        "ann": [("03-update", NO_BIAS_UPDATE), ("03-update", UPDATE), ("02-by-hand", "E_P = 7")],
        "bo": [("03-update", STRICT_UPDATE), ("03-update", NO_BIAS_UPDATE), ("03-rate", "answer = 'd'")],
        "cy": [("03-update", UPDATE), ("03-update", STRICT_UPDATE), ("02-by-hand", "E_P = 7")],
    }
    for name, answers in students.items():
        execute_student_notebook(tmp_path / f"{name}.ipynb", *answers)
    shutil.copy(tmp_path / "cy.ipynb", tmp_path / "di.ipynb")  # the same honest work
    shutil.copy(NOTEBOOKS / "03_update_rule.ipynb", tmp_path / "ed.ipynb")
    report = build_class_report(tmp_path)
    assert [(item.name, item.student_count, item.unresolved_count) for item in report.misconceptions] == [
        ("no-bias", 4, 4),
        ("strict", 3, 1),
    ]
    assert report.misconceptions[0].subject_counts == {"exercise:02-by-hand": 3, "exercise:03-update": 2}
    assert {name: count[:4] for name, count in report.exercises.items() if count.tried} == {
        "02-by-hand": (3, 3, 0, 0),
        "03-rate": (2, 1, 1, 1),
        "03-update": (5, 4, 2, 3),
    }
    totals = [row[5:8] for row in csv.reader(StringIO(report.to_csv()))][1:]  # tried, at first, in the end
    assert list(map("".join, totals)) == ["201", "211", "211", "211", "000"]
    assert {count.recorded for count in report.predictions.values()} == {0}
    assert "A notebook does not record predictions" in report.to_html()


def test_predictions_and_practice_are_counted_among_those_who_could_record_them(tmp_path):
    lesson = create_saved_lesson("03_update_rule.ipynb", {"exercise:03-update": create_attempts("strict")})
    write_files(tmp_path / "class", {"di.ipynb": lesson})
    report = build_report(
        tmp_path,
        {
            "ann": {
                "prediction:03-order": ["option-b", "option-a", "right"],
                "practice:trace": ["strict", "right"],
            },
            "bo": {"prediction:03-order": ["right"], "practice:trace": ["right", "strict no-bias"]},
            "cy": {},
        },
    )
    assert report.predictions["03-order"] == (3, 2, 1, 2, 0, {"b": 1})
    assert report.practice["trace"] == (2, 4, 2)
    assert [item[2:4] for item in report.misconceptions] == [(3, 2), (1, 1)]
    rows = {row["student"]: row for row in csv.DictReader(StringIO(report.to_csv()))}
    outcomes = ["right later", "right at first", "not tried", "not recorded"]
    assert [row["prediction 03-order"] for row in rows.values()] == outcomes
    assert [row["practice questions"] for row in rows.values()] == ["2", "2", "0", ""]
    assert [row["predictions made"] for row in rows.values()] == ["1", "1", "0", ""]


def test_one_name_with_two_meanings_is_counted_apart(tmp_path):
    histories = {f"exercise:{name}": ["flipped-sign"] for name in ("02-by-hand", "03-update", "04-by-hand")}
    histories |= {"exercise:01-bias": ["option-a"], "exercise:03-rate": ["option-a"]}
    counts = build_report(tmp_path, {"ann": histories}).misconceptions
    assert [len(count.subject_counts) for count in counts] == [1, 1, 1, 2]


def test_view_has_explanation_picture_and_link_but_nothing_from_a_students_file(tmp_path):
    histories = {"exercise:03-update": ["strict <script>alert(1)</script>"], "exercise:<b>mine": ["right"]}
    report = build_report(tmp_path, {"Zebedee": histories}, site_url="https://example.org/course")
    page = BeautifulSoup(report.save(tmp_path / "report.html").read_text(encoding="utf-8"), "html.parser")
    [card] = page.select("ol li")
    assert card.h3.text == "Treating a tie as correctly classified"
    assert "t wᵀφ = 0 is a mistake" in card.text
    assert card.img["src"].startswith("data:image/svg+xml") and "Converged" in card.img["alt"]
    assert card.a["href"] == "https://example.org/course/03_update_rule.html#training-2"
    assert "self-reported" in page.text and "not for marks" in page.text and "question bank" in page.text
    for view in (str(page), report._repr_html_(), repr(report)):
        assert not re.search("Zebedee|alert|mine", view)
    assert "mine" in report.warnings[0] and "alert" in report.warnings[1]


def test_gradebook_keeps_names_as_text_for_a_spreadsheet(tmp_path):
    names = ["=1+1", "+44", "-x", "@SUM(A1)", " =1", "Núñez, 'J'; =1"]
    content = build_report(tmp_path, dict.fromkeys(names, {})).save(tmp_path / "marks.CSV").read_bytes()
    assert content.startswith(b"\xef\xbb\xbf") and b'\r\n"N' in content
    actual = {row[0] for row in list(csv.reader(StringIO(content.decode("utf-8-sig"))))[1:]}
    assert actual == {*(f"'{name}" for name in names[:-1]), names[-1]}


def test_every_misconception_of_the_course_has_a_title_a_text_and_a_figure():
    catalogue = load_catalogue(NOTEBOOKS)
    assert [key for key in catalogue["questions"] if key.startswith("exercise:")] == [
        f"exercise:{name}" for name in EXERCISES
    ]
    names = set()
    for subject, question in catalogue["questions"].items():
        assert not re.search(r"[\\${}]|\*\w", " ".join([question["stem"], *question["options"].values()])), (
            subject
        )
        for name, explanation in question["explanations"].items():
            assert explanation["texts"] and explanation["figure"], (subject, name)
            if name.startswith("option-"):
                assert question["options"][name[-1]] in explanation["texts"][0]
            else:
                names.add(name)
    assert names == reteaching.TITLES_AND_FIGURES.keys()
    figures = {figure for _, figure in reteaching.TITLES_AND_FIGURES.values() if figure}
    assert figures | set(reteaching.EXERCISE_FIGURES.values()) <= catalogue["figures"].keys()


def create_cell(source, tag=None, **output_metadata):
    cell = nbformat.v4.new_code_cell(source, metadata={"tags": [tag]})
    if output_metadata:
        data = {"image/png": "AAAA", "text/plain": "The batch rule."}
        cell.outputs = [
            nbformat.v4.new_output("display_data", data, metadata={"perceptron_lib": output_metadata})
        ]
    return cell


@pytest.fixture
def own_course(tmp_path, monkeypatch):
    """Enter a lecturer's course, which has lesson 03 and a lesson of their own."""
    definition = """import perceptron_lib as pl
wrong = {2: "One <term> is missing.", 1: pl.exercises.Misconception("no-bias", "Add b.")}
pl.exercises.add("my-sum", right=3, wrong=wrong)"""
    cells = [
        nbformat.v4.new_markdown_cell("# The batch rule\n\nWhy?"),
        create_cell("descent()", "figure", figure="descent", call="descent", state={}),
        create_cell(definition, "definition"),
        nbformat.v4.new_markdown_cell("### 1. Sum the steps", metadata={"tags": ["exercise"]}),
        create_cell("pl.exercises.check('my-sum', answer)", "check", version=1, exercise="my-sum"),
    ]
    settings = (
        'id = "perceptron"\n[[sections]]\ntitle = "All"\nlessons = ["03_update_rule.ipynb", "batch.ipynb"]'
    )
    files = {"course.toml": settings.encode(), "batch.ipynb": json.dumps({"cells": cells}).encode()}
    directory = write_files(tmp_path / "course", files)
    shutil.copy(NOTEBOOKS / "03_update_rule.ipynb", directory)
    monkeypatch.chdir(directory)
    return directory


def test_lecturers_exercises_count_with_their_own_explanations_and_figure(own_course):
    add("my-extra", right=1, checker=print, misconceptions=[Misconception("wrong-units", "Use metres.")])
    histories = {"exercise:my-sum": ["no-bias"], "exercise:my-extra": ["wrong-units"]}
    histories["exercise:03-update"] = ["no-eta"]
    [attempt] = create_attempts("wrong")
    own_file = create_work_file({"exercise:my-sum": [attempt | {"diagnoses": ["One <term> is missing."]}]})
    write_files(own_course / "class", {"bo.json": own_file})
    report = build_report(own_course, {"ann": histories})
    assert list(report.exercises) == ["03-trace", "03-rate", "03-update", "03-fit", "my-sum", "my-extra"]
    assert [(count.title, count.figure) for count in report.misconceptions] == [
        ("Leaving out the learning rate", "03_update_rule#training-2"),  # the course lacks lesson 04
        ("Forgetting the bias", "batch#descent-1"),
        ("One <term> is missing.", "batch#descent-1"),
        ("Wrong units", ""),
    ]
    html = report.to_html()
    assert all(
        text in html for text in ("Add b.", "One &lt;term&gt;", "base64,AAAA", "“Sum the steps” (my-sum)")
    )


def test_no_students_code_is_run(own_course):
    marker = own_course / "ran"
    notebook = json.loads((own_course / "batch.ipynb").read_bytes())
    notebook["cells"][2]["source"] = f"open({str(marker)!r}, 'w')"
    files = {"ann/batch.ipynb": json.dumps(notebook).encode(), "ann/course.toml": b""}
    assert build_class_report(write_files(own_course / "class", files)).student_count == 1
    (own_course / "batch.ipynb").write_bytes(files["ann/batch.ipynb"])
    with pytest.raises(ValueError, match="contains the course itself"):
        build_class_report(".")
    assert not marker.exists()


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        (r"Is $t\,\mathbf{w}^\top\boldsymbol{\varphi} \le -1$ **true**?", "Is t wᵀφ ≤ −1 true?"),
        (r"$\mathbf{w}^{(0)}$, $x_1$ and [`E`](a.ipynb)", "w⁽⁰⁾, x₁ and E"),
        (r"$\unknown{a}$", r"\unknown{a}"),
    ],
)
def test_markdown_becomes_plain_text(markdown, expected):
    assert convert_to_text(markdown) == expected


def test_view_without_a_site_links_to_the_lesson_and_shows_the_call(tmp_path):
    report = build_report(tmp_path, {"ann": {"exercise:03-update": ["no-bias"]}})
    figure = BeautifulSoup(report._repr_html_(), "html.parser").figure
    assert figure.a["href"] == "04_one_step.ipynb"
    assert eval(figure.code.text, {"pl": pl}).sentence == figure.img["alt"]
