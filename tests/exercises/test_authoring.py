"""Defining exercises with `add`, from a notebook cell or a lesson module."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import perceptron_lib as pl
from perceptron_lib.exercises import EXERCISES, CheckFailure, Misconception, add, check, hint, solution
from tests.exercises.submission import check_solution


@pytest.fixture(autouse=True)
def remove_custom_exercise():
    yield
    EXERCISES.pop("custom", None)


def compute_norm(w):
    return (w @ w) ** 0.5


def compute_squared_norm(w):
    return w @ w


def sample_vector_case(rng):
    return {"w": rng.normal(size=3)}


def test_function_exercise_shows_authors_feedback_verbatim():
    feedback = "That is ‖w‖², in kg/m <b>. Take its root."
    add(
        "custom",
        right=compute_norm,
        wrong={compute_squared_norm: feedback, lambda w: 0: "That is zero."},
        random_case=sample_vector_case,
        hints="Pythagoras",
    )
    assert check("custom", lambda w: sum(w**2) ** 0.5)
    verdict = check("custom", lambda w: sum(w**2))
    assert verdict.message == feedback and "<b>. Take" not in verdict.html()
    assert check("custom", lambda w: 0.0).message == "That is zero."
    assert check("custom", lambda w: abs(w).sum()).diagnoses == ()
    assert hint("custom").text == "Pythagoras" and "def compute_norm" in solution("custom").code


def test_numeric_exercise():
    add("custom", right=[1, 1 / 3], wrong={(1, 3): "Divide."})
    assert check("custom", [1, 0.333]) and check("custom", [1, 3]).message.endswith("Divide.")
    add("custom", right=123)
    assert check("custom", 123) and not check("custom", 120)


def test_choice_exercise():
    add("custom", right="B", wrong={"A": "Look again."})
    assert check("custom", "b") and check("custom", "a").message == "Look again." and not check("custom", "c")


def test_exercise_with_named_parts():
    misconception = Misconception("no-root", "Take the root.")
    add("custom", right={"w": list(range(30)), "norm": 5}, wrong={"norm": {25: misconception}})
    verdict = check("custom", range(30), 25)
    assert verdict.diagnoses == ("no-root",)
    assert verdict.message == "You have w right. norm = 25 is not right. Likely cause: Take the root."
    assert check_solution("custom")


def test_custom_checker():
    def check_even(answer):
        if answer % 2:
            raise CheckFailure("That is odd.")

    add("custom", right=2, checker=check_even)
    assert check("custom", 10) and check("custom", 3).message == "That is odd."


def test_checker_that_returns_boolean_raises():
    add("custom", right=2, checker=lambda answer: answer == 2)
    with pytest.raises(TypeError, match="checker must return None"):
        check("custom", 3)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        (lambda w: 1e-7 * w.sum(), lambda w: 0),
        (lambda w: 10**6 + int(w.argmax()), lambda w: 10**6 + 1 + int(w.argmax())),
    ],
)
def test_tolerance_does_not_hide_error_in_tiny_or_large_result(right, wrong):
    add("custom", right=right, random_case=sample_vector_case)
    assert not check("custom", wrong)


def test_difference_beyond_abbreviation_is_shown():
    add("custom", right=lambda w: w, cases=[{"w": list(range(20))}])
    assert "at index 19:" in check("custom", lambda w: np.minimum(w, 18)).example


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("01-gate", {"right": 1}, "one of the course's"),
        ("custom", {"right": compute_norm}, "Give cases"),
        ("custom", {"right": compute_norm, "cases": [{"v": [1]}]}, "must be a dict of w"),
        ("custom", {"right": compute_norm, "cases": [{"w": 1}]}, "right does not pass"),
        (
            "custom",
            {"right": compute_norm, "wrong": {compute_squared_norm: "Root."}, "cases": [{"w": [1, 0]}]},
            "compute_squared_norm would never be shown",
        ),
        ("custom", {"right": compute_norm, "wrong": {5: "Root."}}, "each key of wrong"),
        ("custom", {"right": None}, "numbers, a letter or a function"),
        ("custom", {"right": 1, "wrong": {1: "No."}}, "cannot be told from right"),
        ("custom", {"right": "a", "wrong": {"A": "No."}}, "cannot be told from right"),
        ("custom", {"right": {"w": 1}, "wrong": {"v": {2: "No."}}}, "wrong must map keys of right"),
        ("custom", {"right": 1, "wrong": {2: "No."}, "checker": print}, "cannot be combined"),
    ],
)
def test_invalid_definition_raises_and_keeps_previous_exercise(name, options, message):
    add("custom", right=7)
    with pytest.raises(ValueError, match=message):
        add(name, **options)
    assert check("custom", 7)


def test_new_lesson_module_is_discovered(tmp_path):
    package = tmp_path / "perceptron_lib"
    shutil.copytree(Path(pl.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    lesson = "from ..authoring import add\nadd('14-new', right=3)"
    (package / "exercises/lessons/lesson_14.py").write_text(lesson, encoding="utf-8")
    code = "import perceptron_lib as pl; print(pl.exercises.check('14-new', 3).status)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).strip() == "right"


@pytest.mark.parametrize("preamble", ["", "import perceptron_lib.exercises.lessons.lesson_06"])
def test_lessons_are_imported_on_demand_and_keep_their_order_and_names(preamble):
    code = f"""{preamble}
import sys, pytest
from perceptron_lib.exercises import EXERCISES, add, check
assert check("03-rate", "d")
add("03-mine", right=1), add("03-mine", right=2), add("mine", right=1)
assert not {{"perceptron_lib.exercises.lessons.lesson_07", "perceptron_lib.figures"}} & set(sys.modules)
for name in ("03-rate", "06-outcome", "13-scaling"):
    pytest.raises(ValueError, add, name, right=1)
assert EXERCISES.list_added_names() == ["03-mine", "mine"]
print(*EXERCISES)"""
    names = subprocess.check_output([sys.executable, "-c", code], text=True).split()[:-2]
    assert names[:2] == ["01-distance", "01-bias"] and len(names) == 41
    assert names == sorted(names, key=lambda name: name[:2])
