"""Which answers `check` accepts, and its hints, solutions and counterexamples."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from perceptron_lib.exercises import EXERCISES, check, hint, solution
from perceptron_lib.exercises.feedback.buttons import create_help_buttons
from tests.exercises.submission import (
    FUNCTION_EXERCISES,
    check_code,
    check_sample_answer,
    check_solution,
    execute_answer,
)
from tests.figure_helpers import find_marks

LESSON_PATHS = sorted((Path(__file__).parents[2] / "notebooks").glob("[0-9]*.ipynb"))[1:]
MALFORMED_ANSWERS = [
    None,
    "<b>x</b>",
    "",
    np.nan,
    1e300,
    [],
    [[1, 2], [3]],
    [0, 0, 0],
    [1e300] * 3,
    {},
    lambda *_: "?",
    lambda *_: [],
    lambda *_: np.ones((2, 2)),
    lambda: 0,
    lambda *_: [[1], 2],
]


@pytest.mark.parametrize("name", EXERCISES)
def test_solution_and_independent_answer_pass(name):
    assert check_solution(name).status == "right"
    assert check_sample_answer(name).status == "right"
    if right_values := EXERCISES[name].right_values:
        assert check(name, *right_values.values())


@pytest.mark.parametrize("name", EXERCISES)
def test_malformed_answers_are_rejected_with_escaped_message(name):
    for answer in MALFORMED_ANSWERS:
        verdict = check(name, *[answer] * len(EXERCISES[name].parts))
        assert verdict.status in ("wrong", "error") and verdict.message
        assert "<b>x" not in verdict.html()


def test_option_letters_match_release():
    letters = {name: solution(name).code[-2] for name in EXERCISES if EXERCISES[name].parts == ("answer",)}
    assert letters == {
        "01-bias": "c",
        "02-doubling": "b",
        "03-rate": "d",
        "04-huge-step": "c",
        "05-sliders": "b",
        "06-capped": "d",
        "07-linear": "c",
        "10-far-point": "c",
        "11-cost": "b",
        "13-too-good": "c",
    }


@pytest.mark.parametrize(
    ("gamma", "is_accepted"), [(0.707, True), (0.71, True), ("707/1000", True), (0.7, False), (0.72, False)]
)
def test_irrational_value_may_be_rounded(gamma, is_accepted):
    assert bool(check("05-by-hand", 2.236, gamma, 10)) == is_accepted


def test_row_and_column_vectors_pass():
    assert check("01-gate", [[-0.5, 1, -1]]) and check("01-gate", np.array([[-0.5], [1], [-1]]))
    assert check("06-feature", lambda x1, x2: np.array([x1**2 + x2**2]))


def test_short_decimal_must_be_exact():
    assert check("01-distance", -8, -1, np.float32(-1.6))
    assert check("02-by-hand", 8.00002).message.startswith("E_P = 8.00002 is not right.")


@pytest.mark.parametrize("name", FUNCTION_EXERCISES)
def test_solution_passes_in_float32(name):
    [function] = execute_answer(name, solution(name).code)

    def call_in_float32(*arguments):
        return function(
            *(np.float32(item) if np.asarray(item).dtype == float else item for item in arguments)
        )

    assert check(name, call_in_float32)


@pytest.mark.parametrize(
    "denominator",
    ["np.sqrt(train.var(axis=0) + 1e-5)", "(train.std(axis=0) + 1e-5)", "(train.std(axis=0) + 1e-8)"],
)
def test_epsilon_in_denominator_passes(denominator):
    assert check_solution("13-scaling", "train.std(axis=0)", denominator)


def test_backpropagation_with_cancellation_passes_in_float32():
    code = """
def hidden_gradient(W, v, phi, t):
    W, v, phi = np.float32(W), np.float32(v), np.float32(phi)
    z = 1 / (1 + np.exp(-W @ phi))
    y = 1 / (1 + np.exp(-v[0] - v[1:] @ z))
    return np.outer((y - np.float32(t > 0)) * v[1:] * (z - z * z), phi)
"""
    assert check_code("07-backprop", code)
    assert check_code("07-backprop", code, "z), phi)", "z), phi).round(3)")


@pytest.mark.parametrize("name", ["07-backprop", "09-rbf", "13-scaling"])
@pytest.mark.parametrize("relative_error", [2e-4, 1e-3])
def test_rejection_shows_digits_that_differ(name, relative_error):
    verdict = check_solution(name, "return ", f"return {1 + relative_error} * ")
    _, expected, actual = (line.partition(":")[2].strip() for line in verdict.example.splitlines())
    assert not verdict and expected != actual


@pytest.mark.parametrize(
    "expression",
    [
        "sum(t[i] * kernel[i] for i in range(len(t)) for _ in range(alpha[i]))",
        "np.repeat(t * kernel, alpha).sum()",
    ],
)
def test_mistake_counts_are_integers(expression):
    code = "def rbf_score(x, X, t, alpha):\n kernel = np.exp(-((X - x) ** 2).sum(1) / 2)\n return "
    assert check_code("09-rbf", code + expression)


@pytest.mark.parametrize(
    "squared_norm",
    ["np.linalg.norm(phi) ** 2", "math.sqrt(sum(phi**2)) ** 2", "np.linalg.norm(phi) * math.hypot(*phi)"],
)
def test_rounding_error_cannot_change_update_count(squared_norm):
    assert check_solution("04-how-many", "(phi @ phi)", squared_norm)


def test_function_result_may_be_rounded():
    assert check_sample_answer(
        "05-bound", "[R, gamma, R**2 / gamma**2]", "np.round([R, gamma, R**2 / gamma**2], 3)"
    )


def test_first_failing_case_is_shown_with_expected_and_actual():
    verdict = check_sample_answer("03-update", "<=", "<")
    assert re.sub(" +", " ", verdict.example).splitlines() == [
        "input: w = [0, 0, 0], x = [1, 2], t = 1, eta = 1",
        "expected w: [1, 1, 2]",
        "your w: [0, 0, 0]",
    ]
    assert [len(find_marks(verdict.figure, "boundary", panel)) for panel in (0, 1)] == [1, 0]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("02-criterion", "E = pl.criterion\ndef my_criterion(w, X, t): return E(w, X, t)"),
        (
            "05-bound",
            "def mistake_bound(X, t, u):\n s = pl.separability(X, t)\n return s.radius, s.gamma, s.bound",
        ),
        ("06-outcome", "def outcome(X, t, n): return pl.train(X, t, max_epochs=n).status"),
    ],
)
def test_forbidden_function_is_rejected(name, code):
    verdict = check_code(name, code)
    assert not verdict and "asks you to do without pl." in verdict.message


def test_hints_are_revealed_one_at_a_time():
    assert [hint("05-tight").heading for _ in range(4)] == [f"Hint {number} of 3." for number in (1, 2, 3, 3)]
    notes = [note.render_html() for note in check("05-tight", ..., ...).help]
    buttons, hint_area, solution_area = create_help_buttons(notes, is_right=False).children
    hint_button, solution_button = buttons.children
    assert hint_area.value == solution_area.value == ""
    hint_button.click()
    assert "Hint 1" in hint_area.value and "Hint 2" not in hint_area.value and not solution_area.value
    solution_button.click()
    assert "np.eye(4)" in solution_area.value


def test_invalid_call_raises_with_correct_usage():
    with pytest.raises(ValueError, match="03-update"):
        check("3-update", None)
    with pytest.raises(ValueError, match="X, t, w"):
        check("04-uphill", None)


@pytest.mark.parametrize("path", LESSON_PATHS, ids=lambda path: path.stem)
def test_stored_lesson_checks_its_exercises_and_contains_no_hints(path):
    notebook = json.loads(path.read_text(encoding="utf-8"))
    cells = [cell for cell in notebook["cells"] if "".join(cell["source"]).startswith("pl.exercises.check")]
    names = [name for name in EXERCISES if name[:2] == path.name[:2]]
    assert (3 if path.name < "08" else 2) <= len(names) <= 5
    for name, cell in zip(names, cells, strict=True):
        assert cell["source"] == [f'pl.exercises.check("{name}", {", ".join(EXERCISES[name].parts)})']
        assert "not attempted yet" in cell["outputs"][0]["data"]["text/plain"][0]
        for text in (*EXERCISES[name].hints, EXERCISES[name].why):
            assert text not in json.dumps(notebook, ensure_ascii=False)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("01-bias", "choice"),
        ("01-distance", "fields"),
        ("01-gate", "fields"),  # with a custom checker
        ("03-update", "code"),
        ("06-feature", "code"),  # with a custom checker
    ],
)
def test_exercise_declares_its_kind(name, kind):
    assert EXERCISES[name].kind == kind
