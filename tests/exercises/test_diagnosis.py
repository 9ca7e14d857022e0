"""Feedback on wrong answers. A diagnosis must be true of the submitted code."""

import re

import pytest

from perceptron_lib.exercises import EXERCISES, check
from perceptron_lib.exercises.checkers.functions import FunctionChecker
from tests.exercises.sample_answers import FAULTY_EDITS
from tests.exercises.submission import FUNCTION_EXERCISES, check_code, check_sample_answer, check_solution
from tests.figure_helpers import find_marks


@pytest.mark.parametrize("fault", FAULTY_EDITS, ids=lambda fault: f"{fault[0]}-{fault[1]}")
def test_fault_gets_exactly_its_diagnosis(fault):
    name, diagnosis, *edits = fault
    verdict = check_sample_answer(name, *edits)
    assert (verdict.status, verdict.diagnoses) == ("wrong", (diagnosis,))
    assert verdict.scene is None or find_marks(verdict.figure, "origin")


@pytest.mark.parametrize("name", FUNCTION_EXERCISES)
def test_every_single_fault_is_rejected(name, monkeypatch):
    monkeypatch.setattr(FunctionChecker, "_diagnose_results", lambda *_: None)  # slow, and not under test
    # These three exercises fix η = 1, and the results of the first two do not depend on the scale of w.
    invisible_names = {"no-eta", "double-step"} if name in ("03-fit", "06-outcome") else set()
    invisible_names |= {"no-eta"} if name == "08-average" else set()
    faults = EXERCISES[name].checker.implementations.get_single_faults()
    assert {
        misconception.name for misconception, function in faults if check(name, function)
    } == invisible_names


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        (("<=", "<", "eta * ", ""), {"strict", "no-eta"}),
        (("t * score <= 0", "True", "eta * t", "eta * (t - score)"), {"always-updates", "delta-rule"}),
    ],
)
def test_two_faults_are_both_diagnosed(edits, expected):
    assert set(check_sample_answer("03-update", *edits).diagnoses) == expected


def test_function_for_lists_is_diagnosed():
    assert check_solution("03-update", "np.append(1, x)", "np.array([1] + x)").diagnoses == ("for-lists",)


def test_missing_leading_one_is_diagnosed():
    exception = check_solution("03-update", "np.append(1, x)", "x")
    wrong_shape = check_solution("03-fit", "pl.features(X)", "X")
    assert exception.diagnoses == wrong_shape.diagnoses == ("no-bias",)
    assert "ValueError" in exception.message


@pytest.mark.parametrize(
    ("name", "edits"),
    [
        ("03-update", ("* x[j]\n", "* x[0]\n")),
        ("03-update", ("<= 0", "<= 1")),
        ("02-criterion", ("-= y * a", "+= a * a")),
        ("05-bound", ("gamma**2", "gamma")),
    ],
)
def test_unknown_fault_gets_counterexample_without_diagnosis(name, edits):
    verdict = check_sample_answer(name, *edits)
    assert (verdict.status, verdict.diagnoses) == ("wrong", ())
    assert "expected" in verdict.example and "cause" not in verdict.message


def test_extra_output_derivative_is_not_attributed_to_squared_error():
    verdict = check_sample_answer("07-backprop", "delta * v", "delta / (2 + 2 * math.cosh(a)) * v")
    assert "extra factor σ(a)(1 − σ(a))" in verdict.message and "squared" not in verdict.message


@pytest.mark.parametrize(
    "edits", [("range(max_epochs)", "range(1)"), ("mistakes = 0", "mistakes, w = 0, np.zeros(len(w))")]
)
def test_single_epoch_result_lists_both_causes(edits):
    verdict = check_solution("03-fit", *edits)
    assert verdict.diagnoses == ()
    assert "stops after one epoch" in verdict.message and "reset to zero in every epoch" in verdict.message


@pytest.mark.parametrize(
    ("name", "answers", "causes"),
    [
        ("02-by-hand", [5], ["all the points", "last weight"]),
        ("04-by-hand", [[5, 2.5], 0], ["subtracts ηtφ", "target t is missing"]),
        ("05-by-hand", [2.24, 1, 5], ["measured on x", "Divide it by a norm"]),
    ],
)
def test_ambiguous_value_lists_all_causes(name, answers, causes):
    verdict = check(name, *answers)
    assert verdict.diagnoses == () and all(cause in verdict.message for cause in causes)


def test_other_tie_convention_is_called_valid():
    message = check_sample_answer("03-update", "t * score <= 0", "(1 if score > 0 else -1) != t").message
    assert "valid convention" in message and "if t = −1" in message and "cause" not in message


def test_missing_copy_is_diagnosed_from_source():
    verdict = check_solution(
        "06-outcome",
        *("w, mistakes = w + target * phi, mistakes + 1", "w += target * phi; mistakes += 1"),
        *("set()", "[]"),
        *("seen.add(tuple(w))", "seen.append(w)"),
        *("tuple(w) in seen", "any((w == v).all() for v in seen)"),
    )
    assert verdict.diagnoses == ("missing-copy",)


def test_counter_that_is_never_reset_is_diagnosed_from_source():
    verdict = check_solution(
        "03-fit", "        mistakes = 0\n", "", "    for _", "    mistakes = 0\n    for _"
    )
    assert verdict.diagnoses == ("counter-not-reset",)


@pytest.mark.parametrize(
    ("name", "edits"),
    [
        ("06-outcome", ("if tuple(w) in", "seen.add(tuple(w))\n        if tuple(w) in")),
        ("03-fit", ("return w, True", "break")),
        (
            "03-fit",
            (
                "return w, True",
                "break",
                "for _ in range(max_epochs):",
                "epoch = 0\n    while epoch < max_epochs:\n        epoch += 1",
            ),
        ),
        ("03-fit", ("w = w + target * phi", "new_w = w + target * phi  # not for scores < 0")),
        ("08-average", ("total = total + w", "pass  # a score >= 0 predicts +1")),
        ("08-average", ("total = total + w", "if len(w) > 0: total + w")),
    ],
)
def test_constant_result_is_not_diagnosed_without_evidence(name, edits):
    verdict = check_solution(name, *edits)
    assert verdict.diagnoses == () and "the same on every input" in verdict.message


@pytest.mark.parametrize(
    ("name", "edits"),
    [
        ("06-outcome", ("(w @ phi)", "(phi @ phi)")),
        ("06-outcome", ("w, mistakes = w + target * phi, mistakes + 1", "pass")),
        ("08-average", ("w = w + target * phi", "pass")),
    ],
)
def test_unrelated_fault_is_not_called_reversed_test(name, edits):
    verdict = check_solution(name, *edits)
    assert not verdict and verdict.diagnoses == ()


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        ("if target * (w @ phi) >= 0: continue", "strict"),
        ("if target * (w @ phi) <= 0: continue", "reversed-test"),
    ],
)
def test_strict_and_reversed_tests_are_distinguished_by_source(test, expected):
    verdict = check_solution("03-fit", "if target * (w @ phi) <= 0:", f"{test}\n            else:")
    assert verdict.diagnoses == (expected,)


def test_incomplete_trace_names_next_point():
    verdict = check("03-trace", [[1, 1, 1], [0, -1, 1], [1, 0, 2]])
    assert verdict.message == "The first 3 updates are right. Update 4 is on the point [2, 0], with t = -1."


@pytest.mark.parametrize(
    ("name", "code", "expected"),
    [
        ("01-gate", "w = [-1, 1, -1]", "exactly 0"),
        ("02-disagree", "a, b = [-1, 0, 0], [1, 0, 0]", "needs the larger"),
        ("03-trace", "weights = [[1, 1, 1], [0, -1, 1], [1, 0, 1]]", "first 2 updates are right"),
        ("04-uphill", "X, t, w = [[1, 0]], [1], [-1, 0, 0]", "does not rise"),
        ("04-uphill", "X, t, w = [[1, 0], [2, 0]], [1, -1], [0, 0, 0]", "starts at 0"),
        ("05-tight", "X, t = pl.datasets.gate('AND')", "35% of the bound"),
        ("05-tight", "X, t = pl.datasets.gate('XOR')", "not linearly separable"),
        ("05-tight", "X, t = [[1]], [1]", "at least 4"),
        ("06-witness", "shares = [0.25, 0.5, 0.25]", "weighted mean"),
        ("06-witness", "shares = [2, 3, 1]", "sum to 6"),
        ("06-feature", "feature = lambda a, b: a + b", "could form already"),
        ("06-feature", "feature = lambda a, b: 1e-12 * a * b", "low on one ring"),
        ("07-parity", "W, v = [[-0.5, 1, 1, 1]], [0, 1]", "same hidden representation"),
    ],
)
def test_wrong_construction_reports_unmet_condition(name, code, expected):
    verdict = check_code(name, code)
    assert not verdict and expected in repr(verdict)
    assert verdict.figure is None or verdict.figure._repr_png_()


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        (
            "02-criterion",
            "def my_criterion(w, X, t):",
            "t = -np.ones(1)\ndef my_criterion(w, X, y):",
            "reads t from the notebook",
        ),
        ("02-criterion", "pl.features", "features", "it is called pl.features"),
        ("02-criterion", ".sum()", "", "should be one number"),
        ("02-criterion", "np.maximum(0,", "max(0,", "np.maximum"),
        ("03-update", "t, eta):", "eta, t):", "in that order"),
        ("03-update", "(w @ phi) <= 0", "w * phi <= 0", "The dot product is missing"),
        ("03-fit", "return w, False", "return w, 'False'", "True or False"),
        ("03-fit", "return w, False", "return w, (t * (Phi @ w) > 0).all()", "expected converged"),
        (
            "04-how-many",
            "0 if signed_score > 0 else int(-signed_score //",
            "int(-signed_score /",
            "expected count",
        ),
        ("05-proof-step", "R**2", "R * 1.0 ^ 2", "written **"),
        ("05-bound", "np.linalg.norm(Phi, axis=1).max()", "np.linalg.norm(Phi[-1])", "expected R"),
        ("05-bound", "return R, gamma,", "return gamma, R,", "another order"),
        ("06-outcome", '"cycled"', '"cycle"', "one of these strings"),
        ("06-outcome", "tuple(w)", "frozenset(w)", "expected outcome"),
        ("07-backprop", "z), phi)", "z), phi).sum()", "should be an array of shape (1, 2)"),
        ("13-scaling", "train.std(axis=0)", "(train.std(axis=0) + 1e-3)", "within 1%"),
        ("09-rbf", "np.exp", "exp", "Write np. in front"),
    ],
)
def test_programming_error_gets_specific_feedback(name, old, new, expected):
    verdict = check_solution(name, old, new)
    assert not verdict and expected in repr(verdict)


def test_feedback_uses_parameter_names_of_exercise():
    shape_message = check_solution("05-bound", "Phi @ u", "Phi @ u[1:]").message
    mutation_message = check_solution("05-bound", "    gamma =", "    u /= 2\n    gamma =").message
    assert "Phi has shape (2, 2), and u has shape (2,)" in shape_message and "u.copy()" in mutation_message
    assert not re.search(r"\b[wx]\b", shape_message + mutation_message)


def test_exception_shows_failed_line_and_output():
    verdict = check_code(
        "03-update", "def update(w, x, t, eta):\n    print('hello')\n    return np.dot(w, x)"
    )
    assert verdict.status == "error"
    assert "line 3, in update:\n    return np.dot(w, x)\nValueError" in verdict.message
    assert "hello" in verdict.example


FIT_WITH_HELPER = """
def fit(X, labels, max_epochs):
    w = np.zeros(X.shape[1] + 1)
    for _ in range(max_epochs):
        is_unchanged = True
        for x, t in zip(X, 2 * labels - 1):
            new_w = update(w, x, t, 1)
            is_unchanged &= np.array_equal(new_w, w)
            w = new_w
        if is_unchanged:
            return w, True
    return w, False

def update(w, x, t, eta):
    phi = np.append(1, x)
    if t * (w @ phi) <= 0:
        w = w + eta * t * phi
    return w
"""


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        (("<=", "<"), "strict"),
        (("<=", ">"), "reversed-test"),
        (("<=", "<", "w = w + eta", "return w + eta"), "strict"),
        (("return w, False", "return w, True"), "cap-as-verdict"),
    ],
)
def test_evidence_is_found_in_the_students_own_helper(edits, expected):
    assert check_code("03-fit", FIT_WITH_HELPER)
    assert check_code("03-fit", FIT_WITH_HELPER, *edits).diagnoses == (expected,)
