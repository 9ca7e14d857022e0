"""Lesson 03: the update rule and the training loop."""

from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator

from ... import datasets
from ..._utils.course_file import get_convention
from ..._utils.validation import Array
from ...drawing import Scene
from ...perceptron import features, train
from ..authoring import add
from ..checkers.cases import Case, sample_halves, sample_labelled_points, sample_option
from ..checkers.comparison import matches_value
from ..checkers.diagnosis import diagnose_value
from ..checkers.faulty_implementations import Function, Implementations, combine_implementations
from ..checkers.parsing import require_numbers
from ..checkers.source_patterns import always_returns_true, never_resets_counter, returns_in_first_iteration
from ..feedback.formatting import format_value
from ..feedback.misconceptions import Misconception
from ..feedback.pictures import draw_boundaries
from ..feedback.verdict import CheckFailure, Verdict
from . import shared_faults as shared
from . import update_faults as faults
from .update_faults import MISTAKE_TEST, STEP, compute_score, run_epoch, visit_point

type FitResult = tuple[Array, bool]  # (w, converged)

ONE_EPOCH = Misconception(
    "one-epoch",
    "Training stops after one epoch. An update can misclassify an earlier point, "
    "so continue until an epoch has no mistakes.",
)
RETURN_IN_LOOP = replace(ONE_EPOCH, evidence=returns_in_first_iteration)
WEIGHTS_RESET = Misconception(
    "weights-reset", "w is reset to zero in every epoch. Initialise it once, before the loop over epochs."
)
PREDICTION_ERROR_STEP = Misconception(
    "double-step",
    "The step is η(t − y)φ, the form for targets 0 and 1. With targets ±1, t − y is 2t for a point on the "
    "wrong side, so that step is twice ours. Add ηtφ when t wᵀφ ≤ 0.",
)
BINARY_PREDICTION_STEP = Misconception(
    "zero-one", "The step is η(t − y)φ with a prediction y of 0 or 1, but the target t is −1 or +1."
)

# Faults of a whole visit, which are not a combination of a faulty test and a faulty step.

UPDATE = combine_implementations(visit_point, MISTAKE_TEST, STEP)
shared.register_target_faults(UPDATE, target_index=2)


@UPDATE.register_fault(shared.BIAS_LAST)
def update_with_bias_last(w: Array, x: Array, t: int, eta: float) -> Array:
    phi = np.append(x, 1)
    return w + eta * t * phi if t * (w @ phi) <= 0 else w


@UPDATE.register_fault(BINARY_PREDICTION_STEP)
def subtract_binary_prediction(w: Array, x: Array, t: int, eta: float) -> Array:
    return w + eta * (t - int(compute_score(w, x) >= 0)) * np.append(1, x)


@UPDATE.register_fault(BINARY_PREDICTION_STEP)
def subtract_strict_binary_prediction(w: Array, x: Array, t: int, eta: float) -> Array:
    return w + eta * (t - int(compute_score(w, x) > 0)) * np.append(1, x)


@UPDATE.register_fault(PREDICTION_ERROR_STEP)
def subtract_score_sign(w: Array, x: Array, t: int, eta: float) -> Array:
    return w + eta * (t - np.sign(compute_score(w, x))) * np.append(1, x)


@UPDATE.register_fault(
    Misconception(
        "test-per-weight",
        "The mistake test is repeated for each weight, so the update can stop partway. "
        "Test once, and then change all the weights.",
    )
)
def repeat_test_per_weight(w: Array, x: Array, t: int, eta: float) -> Array:
    w, phi = w.copy(), np.append(1, x)
    for j in range(len(w)):
        if t * (w @ phi) <= 0:
            w[j] += eta * t * phi[j]
    return w


@UPDATE.register_fault(
    Misconception(
        "repeats-update",
        "The update is repeated until the point is correctly classified. One visit makes at most one update.",
    )
)
def repeat_update_until_correct(w: Array, x: Array, t: int, eta: float) -> Array:
    while faults.is_mistake(w, x, t):
        w = faults.apply_step(w, x, t, eta)
    return w


@UPDATE.register_fault(
    Misconception(
        "no-update", "The result is always the old w. On a mistake, is w + ηtφ computed and returned?"
    )
)
def return_old_weights(w: Array, x: Array, t: int, eta: float) -> Array:
    return w


@UPDATE.register_fault(
    Misconception(
        "overwrites", "The result is only the change in w. Return the new weights: w plus that change."
    )
)
def return_step(w: Array, x: Array, t: int, eta: float) -> Array:
    return UPDATE.right(w, x, t, eta) - w


TRACE_X, TRACE_T = np.array([[1, 1], [2, 0], [0, -1]]), np.array([1, -1, -1])
FIRST_EPOCH_ONLY = Misconception(
    "one-epoch", "The second epoch's updates are missing. Remember that a tie is a mistake."
)
WEIGHTS_PER_EPOCH = Misconception("per-epoch", "That is w after each epoch. List it after each update.")


def compute_trace(update: Function, epoch_count: int = 2) -> Array:
    """Return the weights after each update that `update` makes on the question's points."""
    history = [np.zeros(3)]
    for x, t in list(zip(TRACE_X, TRACE_T, strict=True)) * epoch_count:
        history.append(update(history[-1], x, t, 1))
    return drop_unchanged_weights(np.array(history))


def drop_unchanged_weights(history: Array) -> Array:
    """Return `history` without an initial zero row, or any row that equals the previous one."""
    return history[np.diff(history, axis=0, prepend=0).any(axis=1)]


def check_trace(answer: object) -> Verdict | None:
    """Require the weights after each update. The initial and unchanged weights may be listed too."""
    if isinstance(answer, list | tuple) and not answer:
        raise CheckFailure(
            "The list is empty, but at w = 0 the first point is a tie, and a tie is a mistake.",
            diagnoses=(faults.STRICT_TEST.name,),
        )
    history = require_numbers(answer, "weights", (None, 3), "a list of weight vectors, each of three numbers")
    actual, expected = drop_unchanged_weights(history), compute_trace(UPDATE.right)
    if matches_value(actual, expected):
        if len(history) > len(expected) + 1:
            return Verdict(
                "right", "You also list w after visits with no update. Six visits make four updates."
            )
        return None
    course_update = partial(visit_point, faults.MISTAKE_TESTS[get_convention().ties], STEP.right)
    if matches_value(actual, compute_trace(course_update)):
        return Verdict("right", "That is the trace under your course's tie rule.")
    index = 0
    while index < min(len(actual), len(expected)) and matches_value(actual[index], expected[index]):
        index += 1
    progress = {0: "", 1: "The first update is right. "}.get(index, f"The first {index} updates are right. ")
    if index == len(expected):
        raise CheckFailure(f"{progress}But there are no more in the first two epochs.")
    example = (
        f"update {index + 1} starts from w = {format_value(expected[index - 1] if index else np.zeros(3))}"
    )
    example += (
        f", and you have {format_value(actual[index])}" if index < len(actual) else ", where your list ends"
    )

    wrong_traces = [(item, compute_trace(update)) for item, update in UPDATE.get_single_faults()] + [
        (FIRST_EPOCH_ONLY, compute_trace(UPDATE.right, epoch_count=1)),
        (WEIGHTS_PER_EPOCH, expected[[1, 3]]),
    ]
    if diagnosis := diagnose_value(actual, wrong_traces):
        raise CheckFailure(progress + diagnosis.message, diagnoses=diagnosis.names, example=example)
    row = train(TRACE_X, TRACE_T).updates[index]
    message = f"Update {index + 1} is on the point {format_value(TRACE_X[row])}, with t = {TRACE_T[row]}."
    raise CheckFailure(progress + message, example=example)


add(
    "03-trace",
    right={"weights": [[1, 1, 1], [0, -1, 1], [1, 0, 2], [0, -2, 2]]},
    checker=check_trace,
    misconceptions=[*(item for item, _ in UPDATE.get_single_faults()), FIRST_EPOCH_ONLY, WEIGHTS_PER_EPOCH],
    hints=[
        "The first point has a score of 0, and a tie is a mistake.",
        "Use the new w for the next point. After the third point, go back to the first.",
    ],
    why="The signed scores t wᵀφ are 0, −3, 1 in the first epoch, and 0, −1, 2 in the second. "
    "So in both epochs the first two points are mistakes.",
)

add(
    "03-rate",
    right="d",
    wrong={
        "a": "The learning rate would matter with a non-zero initialisation. "
        "From zero, w is η times a sum of "
        "terms tφ. Does that factor affect the test t wᵀφ ≤ 0?",
        "b": "The perceptron stops at the first separating hyperplane, whatever its margin. "
        "From zero, η does not change which points are mistakes.",
        "c": "The decision boundary is the same, but each update adds half as much. What does that do to w?",
    },
    hints=["Write w after two updates in terms of η."],
    why="From zero, η scales every weight vector of the run, and changes the sign of no score. "
    "So the mistakes are the same, and w is halved.",
)


def sample_update_case(rng: Generator) -> Case:
    """Return the arguments of one visit. Some points are on or very near the decision boundary."""
    feature_count = sample_option(rng, range(1, 6))
    w, x = sample_halves(rng, feature_count + 1), sample_halves(rng, feature_count)
    if rng.random() < 0.4:
        w[0] = sample_option(rng, [0, 0, -0.125, 0.125]) - w[1:] @ x
    return {
        "w": w,
        "x": x,
        "t": sample_option(rng, [-1, 1]),
        "eta": sample_option(rng, [0.25, 0.5, 1.0, 3.0]),
    }


def draw_update(case: Case, expected: Array, actual: Array) -> Scene | None:
    """Draw both updates, if `case` has two features."""
    if len(expected) != 3:
        return None
    old_w = np.array(case["w"], float)
    return draw_boundaries([case["x"]], [case["t"]], {"expected": expected, "yours": actual}, old_w)


UPDATE_ARGUMENTS = [
    ([0, -1, 0], [1, 2], 1, 1),
    ([0, 1, 0], [1, 2], -1, 1),
    ([0, 1, 0], [1, 2], 1, 1),
    ([0, -1, 0], [1, 2], -1, 1),
    ([0, 0, 0], [1, 2], 1, 1),
    ([0, 0, 0], [1, 2], -1, 1),
    ([0, -1, 0], [1, 2], 1, 0.5),
    ([-2, 1, 0], [1, 2], 1, 1),
    ([2, -1, 0], [1, 2], 1, 1),
    ([-3, 1, 1], [1, 2], 1, 2),
    ([0.25, 0, 0], [1, 2], 1, 1),
    ([1, 20, 30], [1, 2], 1, 1),
    ([0, 0, 0.001], [1, 2], 1, 1),
    ([1, 2], [3], -1, 0.25),
    ([0.5, -1, 2, 1.5], [2, -1, 0.5], 1, 0.5),
]

add(
    "03-update",
    right=UPDATE,
    function_name="update",
    returns=["w"],
    cases=[{"w": w, "x": x, "t": t, "eta": eta} for w, x, t, eta in UPDATE_ARGUMENTS],
    random_case=sample_update_case,
    draw=draw_update,
    hints=[
        "x has no leading 1. np.append(1, x) gives the feature vector φ.",
        "Return a new array when t * (w @ phi) <= 0, and w itself otherwise.",
    ],
    solution="""
        def update(w, x, t, eta):
            phi = np.append(1, x)
            if t * (w @ phi) <= 0:
                return w + eta * t * phi
            return w
        """,
    why="The leading 1 updates the bias along with the other weights. The test ≤ makes a tie a mistake. "
    "And w + … creates a new array, so the caller's w is unchanged.",
)

# The training loop. `epoch` is `run_epoch` bound to a test and a step, either of which may be faulty.


def run_loop(epoch: Function, w: Array, X: Array, t: Array, max_epochs: int) -> FitResult:
    for _ in range(max_epochs):
        history = epoch(w, X, t)
        if not history:
            return w, True
        w = history[-1]
    return w, False


LOOP = Implementations(run_loop)


# Resetting w repeats the first epoch, so both misconceptions give the same results.
@LOOP.register_fault(ONE_EPOCH, WEIGHTS_RESET)
def run_single_epoch(epoch: Function, w: Array, X: Array, t: Array, max_epochs: int) -> FitResult:
    return run_loop(epoch, w, X, t, 1)


@LOOP.register_fault(RETURN_IN_LOOP, faults.MISSING_COPY)
def converge_after_one_epoch(epoch: Function, w: Array, X: Array, t: Array, max_epochs: int) -> FitResult:
    return run_loop(epoch, w, X, t, 1)[0], True


def override_epoch_limit(
    get_limit: Function, epoch: Function, w: Array, X: Array, t: Array, max_epochs: int
) -> FitResult:
    return run_loop(epoch, w, X, t, get_limit(max_epochs))


for get_limit in (lambda limit: limit - 1, lambda limit: limit + 1, lambda _: 100, lambda _: 1000):
    LOOP.register_fault(faults.WRONG_EPOCH_COUNT)(partial(override_epoch_limit, get_limit))


@LOOP.register_fault(faults.INITIALISED_TO_ONES)
def initialise_to_ones(epoch: Function, w: Array, X: Array, t: Array, max_epochs: int) -> FitResult:
    return run_loop(epoch, np.ones_like(w), X, t, max_epochs)


@LOOP.register_fault(shared.ZERO_ONE_TARGETS)
def skip_label_conversion(epoch: Function, w: Array, X: Array, t: Array, max_epochs: int) -> FitResult:
    return run_loop(epoch, w, X, (t + 1) // 2, max_epochs)


@LOOP.register_fault(
    Misconception(
        "targets-converted-twice",
        "The label 0 acts as the target −3, which is what 2 * t - 1 gives if applied twice. "
        "Convert only once.",
    )
)
def convert_labels_twice(epoch: Function, w: Array, X: Array, t: Array, max_epochs: int) -> FitResult:
    return run_loop(epoch, w, X, 2 * t - 1, max_epochs)


@LOOP.register_fault(
    Misconception(
        "one-update", "Each epoch ends at its first mistake. It should visit the remaining points too."
    )
)
def end_epoch_at_first_mistake(epoch: Function, w: Array, X: Array, t: Array, max_epochs: int) -> FitResult:
    return run_loop(lambda *arguments: epoch(*arguments)[:1], w, X, t, max_epochs)


@LOOP.register_fault(
    Misconception(
        "batch",
        "All the mistakes of an epoch are found with the same w. That is batch gradient descent. "
        "The perceptron updates at each mistake, and tests the next point with the new w.",
    )
)
def apply_batch_updates(epoch: Function, w: Array, X: Array, t: Array, max_epochs: int) -> FitResult:
    for _ in range(max_epochs):
        steps = [new_w - w for row in range(len(t)) for new_w in epoch(w, X[[row]], t[[row]])]
        if not steps:
            return w, True
        w = w + sum(steps)
    return w, False


@LOOP.register_fault(
    Misconception(
        "stops-when-right",
        "Convergence is reported as soon as every point is correctly classified. That is one epoch early: "
        "the question asks for a whole epoch with no mistakes.",
    )
)
def stop_when_separated(epoch: Function, w: Array, X: Array, t: Array, max_epochs: int) -> FitResult:
    w, _ = run_loop(epoch, w, X, t, max_epochs)
    return w, not epoch(w, X, t)


@LOOP.register_fault(
    Misconception(
        "last-point",
        "Convergence is reported whenever the last point of an epoch is not a mistake. "
        "Is the mistake count reset inside the loop over points?",
    )
)
def stop_when_last_point_is_correct(
    epoch: Function, w: Array, X: Array, t: Array, max_epochs: int
) -> FitResult:
    for _ in range(max_epochs):
        w = [w, *epoch(w, X[:-1], t[:-1])][-1]
        if not (history := epoch(w, X[-1:], t[-1:])):
            return w, True
        w = history[-1]
    return w, False


UNCHANGED_AS_CONVERGED = Misconception(
    "stops-on-repeat",
    "An epoch that ends with the same w counts as convergence. "
    "But its updates may have cancelled, as on XOR. "
    "Only an epoch with no mistakes shows convergence.",
)


@LOOP.register_fault(UNCHANGED_AS_CONVERGED)
def stop_when_unchanged(epoch: Function, w: Array, X: Array, t: Array, max_epochs: int) -> FitResult:
    for _ in range(max_epochs):
        old_w, w = w, [w, *epoch(w, X, t)][-1]
        if np.array_equal(w, old_w):
            return w, True
    return w, False


@LOOP.register_fault(
    Misconception(
        "cap-as-verdict",
        "True is returned even at the epoch limit. Return False if no epoch was free of mistakes.",
        always_returns_true,
    )
)
def report_convergence_always(epoch: Function, w: Array, X: Array, t: Array, max_epochs: int) -> FitResult:
    return run_loop(epoch, w, X, t, max_epochs)[0], True


@LOOP.register_fault(
    Misconception(
        "counter-not-reset",
        "The mistake count carries over between epochs. Reset it to zero at the start of each epoch.",
        never_resets_counter,
    )
)
def accumulate_mistake_count(epoch: Function, w: Array, X: Array, t: Array, max_epochs: int) -> FitResult:
    return run_loop(epoch, w, X, t, max_epochs)[0], False


def fit_labels(
    loop: Function, test: Function, step: Function, X: Array, labels: Array, max_epochs: int
) -> FitResult:
    """Train from zero on 0/1 `labels`, using the components `loop`, `test` and `step`."""
    return loop(partial(run_epoch, test, step), np.zeros(X.shape[1] + 1), X, 2 * labels - 1, max_epochs)


FIT = combine_implementations(fit_labels, LOOP, MISTAKE_TEST, STEP)


@FIT.register_fault(shared.BIAS_LAST)
def fit_with_bias_last(X: Array, labels: Array, max_epochs: int) -> FitResult:
    w, converged = FIT.right(X, labels, max_epochs)
    return np.roll(w, -1), converged


@FIT.register_fault(
    Misconception("swapped-classes", "The weights are the negative of ours. Label 1 should be the +1 class.")
)
def fit_with_swapped_classes(X: Array, labels: Array, max_epochs: int) -> FitResult:
    return FIT.right(X, 1 - labels, max_epochs)


@FIT.register_fault(faults.DELTA_RULE)
def fit_with_delta_rule(X: Array, labels: Array, max_epochs: int) -> FitResult:
    """Apply the delta rule at every point, but count mistakes as the perceptron does."""
    w = np.zeros(X.shape[1] + 1)
    for _ in range(max_epochs):
        mistake_count = 0
        for phi, target in zip(features(X), 2 * labels - 1, strict=True):
            mistake_count += target * (w @ phi) <= 0
            w = w + (target - w @ phi) * phi
        if not mistake_count:
            return w, True
    return w, False


def create_gate_case(name: str, max_epochs: int) -> Case:
    X, t = datasets.gate(name)
    return {"X": X.tolist(), "labels": ((t + 1) // 2).tolist(), "max_epochs": max_epochs}


def sample_fit_case(rng: Generator) -> Case:
    X, t = sample_labelled_points(rng)
    return {"X": X, "labels": (t + 1) // 2, "max_epochs": sample_option(rng, range(1, 13))}


def draw_fit(case: Case, expected: Array, actual: Array) -> Scene | None:
    """Draw both decision boundaries, if `case` has at most two features."""
    if len(expected) > 3:
        return None
    return draw_boundaries(
        case["X"], 2 * np.array(case["labels"]) - 1, {"expected": expected, "yours": actual}
    )


add(
    "03-fit",
    right=FIT,
    function_name="fit",
    returns=["w", "converged"],
    up_to_scale=True,
    cases=[
        {"X": [[1, 1], [-1, -2]], "labels": [1, 0], "max_epochs": 10},
        {"X": [[-1, 0], [1, 1]], "labels": [0, 1], "max_epochs": 10},
        {"X": [[1], [2]], "labels": [0, 1], "max_epochs": 20},
        create_gate_case("OR", 10),
        create_gate_case("XOR", 5),
        create_gate_case("AND", 3),
        {"X": [[3, 3], [4, 3], [1, 1]], "labels": [1, 1, 0], "max_epochs": 10},
        create_gate_case("00010111", 20),
        {"X": [[2]], "labels": [1], "max_epochs": 5},
        create_gate_case("AND", 8),  # w separates the data, but no epoch has been free of mistakes
        create_gate_case("AND", 9),
        {"X": [[10], [11]], "labels": [0, 1], "max_epochs": 150},
        {"X": [[2, -1], [3, 2], [-1, 4], [0, 1], [-2, -3]], "labels": [1, 0, 0, 1, 1], "max_epochs": 20},
    ],
    random_case=sample_fit_case,
    draw=draw_fit,
    hints=[
        "First convert the labels to targets of ±1.",
        "Count the mistakes in each epoch. "
        "Return True as soon as an epoch has none, and False after the loop.",
    ],
    solution="""
        def fit(X, labels, max_epochs):
            Phi, t = pl.features(X), 2 * labels - 1
            w = np.zeros(Phi.shape[1])
            for _ in range(max_epochs):
                mistakes = 0
                for phi, target in zip(Phi, t):
                    if target * (w @ phi) <= 0:
                        w = w + target * phi
                        mistakes += 1
                if mistakes == 0:
                    return w, True
            return w, False
        """,
    why="The labels become ±1 first. The run has converged when an epoch has no mistakes. "
    "An unchanged w is not enough, since updates can cancel. Any positive multiple of w passes.",
)
