"""Answers are checked in the lesson's namespace."""

import pytest

import perceptron_lib as pl
from perceptron_lib.explore.session import FigureSession
from perceptron_lib.worker.exercises import create_rule_figure
from tests.worker.cell_runner import call_worker, edit_cell
from tests.worker.lesson_outputs import COURSE
from tools.page_program import describe_cells

LESSONS_BY_EXERCISE = {item.name: lesson for lesson in COURSE.lessons for item in lesson.exercises}
RIGHT_UPDATE = pl.exercises.solution("03-update").code
FIT_WITH_UPDATE = """
def fit(X, labels, max_epochs):
    w = np.zeros(X.shape[1] + 1)
    for _ in range(max_epochs):
        is_changed = False
        for x, label in zip(X, labels):
            new_w = update(w, x, 2 * label - 1, 1)
            is_changed, w = is_changed or (new_w != w).any(), new_w
        if not is_changed:
            return w, True
    return w, False
"""


def answer_exercises(answers):
    """Return the cells of a lesson with `answers`, which maps each exercise's name to its source."""
    cells = describe_cells(LESSONS_BY_EXERCISE[next(iter(answers))])
    for name, source in answers.items():
        cells = edit_cell(cells, next(cell["id"] for cell in cells if cell.get("exercise") == name), source)
    return cells


def check_last(answers, cells=None):
    cells = cells or answer_exercises(answers)
    return call_worker("exercises.check_answer", cells=cells, exercise_name=list(answers)[-1])


@pytest.mark.parametrize("name", LESSONS_BY_EXERCISE)
def test_solution_is_right_and_stub_is_not_attempted(name):
    assert check_last({name: pl.exercises.solution(name).code})["status"] == "right"
    assert check_last([name], describe_cells(LESSONS_BY_EXERCISE[name]))["status"] == "not attempted"


def test_answer_calls_the_students_earlier_answer():
    assert check_last({"03-update": RIGHT_UPDATE, "03-fit": FIT_WITH_UPDATE})["status"] == "right"
    verdict = check_last({"03-update": RIGHT_UPDATE.replace("<=", "<"), "03-fit": FIT_WITH_UPDATE})
    assert verdict["status"] == "wrong"


def test_broken_earlier_answer_matters_only_if_it_is_used():
    answers = {"03-trace": "weights = [", "03-update": "def update(:", "03-fit": FIT_WITH_UPDATE}
    message = check_last(answers)["message"]
    assert "your answer to an earlier exercise" in message and "def update(:" in message
    assert check_last(answers | {"03-fit": pl.exercises.solution("03-fit").code})["status"] == "right"


def test_answer_calls_the_readers_version_of_an_example():
    answers = {
        "01-margin": "def margin(w, X, t):\n    return (t * (features(X) @ w)).min() / np.linalg.norm(w[1:])"
    }
    assert check_last(answers)["status"] == "right"
    cells = answer_exercises(answers)
    [cell_id] = (cell["id"] for cell in cells if cell["source"].startswith("def features"))
    verdict = check_last(answers, edit_cell(cells, cell_id, "def features(X):\n    return X / None"))
    assert verdict["status"] == "error" and "in features:\n    return X / None" in verdict["message"]


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("05-by-hand", "R = sqrt(5)\ngamma = 1/√2\nbound = (R / gamma) ** 2"),
        ("05-by-hand", "R = 5^0.5\ngamma = 0.707\nbound = 10"),
        ("01-gate", "w = -0.5 1 -1"),
        ("01-gate", "w = -1/2, 1, -1"),
        ("03-trace", "weights = 1 1 1; 0 -1 1; 1 0 2; 0 -2 2"),
        ("03-trace", "weights = [1, 1, 1] [0, -1, 1] [1, 0, 2] [0, -2, 2]"),
        ("05-tight", "X = 10 * np.eye(4)\nt = [1, -1] * 2"),
    ],
)
def test_field_accepts_text_and_python(name, source):
    assert check_last({name: source})["status"] == "right"


def test_downloaded_fields_are_python_and_otherwise_as_typed():
    cells = answer_exercises({"05-by-hand": "R = √4\ngamma = 1/3\nbound = R / gamma"})
    assert "R = 2.0\ngamma = 1/3\nbound = R / gamma" in call_worker("cells.list_sources", cells=cells)


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("05-by-hand", "R = ...\ngamma = ...\nbound = (R / gamma) ** 2", "Enter a value for R, gamma."),
        ("03-update", " \n", "Write your code, and then press Check."),
    ],
)
def test_blank_answer_is_not_an_attempt(name, source, expected):
    verdict = check_last({name: source})
    assert (verdict["status"], verdict["message"]) == ("not attempted", expected)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("def update(:", "Python cannot read this"),
        ("def other(): pass", "must define update"),
        ("while True: pass", "was stopped"),
        ("import no_such_module", "No module named 'no_such_module'"),
        ("def update(*_):\n    return 1 // 0", "at line 2, in update:\n    return 1 // 0"),
    ],
)
def test_failing_answer_is_explained_in_its_verdict_and_its_figure(source, expected):
    verdict = check_last(answers := {"03-update": source})
    assert verdict["status"] == "error" and expected in verdict["message"]
    assert expected in FigureSession(create_rule_figure(answer_exercises(answers), "03-update")).sentence


def test_rule_figure_keeps_its_helpers_while_other_cells_run():
    cells = answer_exercises({"03-update": RIGHT_UPDATE})
    figure = create_rule_figure(cells, "03-update")
    call_worker(
        "cells.run_cell", [], cells=edit_cell(cells, cells[0]["id"], "np = None"), cell_id=cells[0]["id"]
    )
    assert FigureSession(figure).sentence.startswith("Your rule converged")
