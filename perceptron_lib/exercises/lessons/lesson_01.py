"""Lesson 01: scores, distances and the margin."""

from functools import partial

import numpy as np
from numpy.linalg import norm
from numpy.random import Generator

from ... import datasets
from ..._core.arithmetic import compute_scores
from ..._utils.validation import Array
from ...perceptron import features, step
from ..authoring import add
from ..checkers.cases import Case, sample_halves, sample_labelled_points, sample_option
from ..checkers.faulty_implementations import Function, Implementations, combine_implementations
from ..checkers.parsing import require_numbers
from ..feedback.formatting import format_value
from ..feedback.misconceptions import Misconception
from ..feedback.pictures import draw_boundaries
from ..feedback.verdict import CheckFailure
from . import shared_faults as shared

FULL_NORM = Misconception(
    "full-length",
    "That divides by the norm of all of w. A distance uses the normal vector, without the bias.",
)
SQUARED_NORM = Misconception("no-root", "That divides by the squared norm. Take the square root first.")
UNSIGNED = Misconception(
    "unsigned", "The sign is lost. It tells you which side of the decision boundary a point is on."
)

add(
    "01-distance",
    right={"score": -8, "y": -1, "distance": -1.6},
    wrong={
        "score": {-6: shared.NO_BIAS_IN_SCORE, 1: shared.BIAS_LAST, -1: shared.SIGN_FOR_SCORE},
        "y": {0: Misconception("zero-one", "Our step function gives −1 or +1, never 0.")},
        "distance": {
            -8 / 29**0.5: FULL_NORM,
            1.6: UNSIGNED,
            -8 / 25: SQUARED_NORM,
            -8: shared.NOT_NORMALISED,
        },
    },
    hints=[
        "Write out the feature vector φ first. It has three entries.",
        "The signed distance is the score divided by the norm of (w₁, w₂).",
    ],
    why="φ = (1, 2, 3), so the score is −2 + 6 − 12 = −8, and y = −1. "
    "The normal vector (3, −4) has norm 5, so the signed distance is −8/5.",
)

add(
    "01-bias",
    right="c",
    wrong={
        "a": "The decision boundary is orthogonal to (w₁, w₂), and neither of those weights has changed.",
        "b": "Raising w₀ raises every score. Do predictions then change from −1 to +1, or the other way? "
        "So which region grows? Try it in the explorer.",
        "d": "That would hold if all three weights were scaled together. Here only one has changed.",
    },
    hints=["What happens to the score of a point that was exactly on the decision boundary?"],
    why="Every score rises, so the +1 region grows. "
    "The normal vector points into that region, so the decision boundary shifts the other way.",
)


def check_gate(answer: object) -> None:
    """Require weights that classify "x₁ and not x₂" with no corner on the decision boundary."""
    w = require_numbers(answer, "w", (3,), "three numbers, the bias first")
    X, t = datasets.gate("0010")
    signed_scores = t * compute_scores(w, X, True)
    if (signed_scores > 0).all():
        return
    row = int(np.argmax(signed_scores < 0) if (signed_scores < 0).any() else signed_scores.argmin())
    example = (
        f"x = {format_value(X[row])} needs a score {'above' if t[row] > 0 else 'below'} 0, "
        f"and has {format_value(t[row] * signed_scores[row])}"
    )
    create_failure = partial(
        CheckFailure, example=example, picture=lambda: draw_boundaries(X, t, {"yours": w})
    )
    if (signed_scores < 0).all():
        raise create_failure(
            "Your decision boundary separates the classes, but every prediction is reversed. "
            "The weight vector must point into the +1 region.",
            diagnoses=(shared.WRONG_SIDE.name,),
        )
    if (signed_scores >= 0).all():
        raise create_failure(
            "No corner is on the wrong side, but each ringed corner has a score of exactly 0. "
            "No corner may lie on the decision boundary."
        )
    if (t * compute_scores(np.roll(w, 1), X, True) > 0).all():
        raise create_failure(
            "Those weights would work with the bias last. Here it is first: w = (w₀, w₁, w₂).",
            diagnoses=(shared.BIAS_LAST.name,),
        )
    raise create_failure(
        "The ringed corners are misclassified. "
        "Shift the decision boundary with w₀, or rotate it with w₁ and w₂."
    )


add(
    "01-gate",
    right={"w": [-0.5, 1, -1]},
    checker=check_gate,
    misconceptions=[shared.WRONG_SIDE, shared.BIAS_LAST],
    hints=[
        "x₁ should raise the score, and x₂ should lower it.",
        "Work out x₁ − x₂ at each corner. Where does the threshold go?",
    ],
    why="x₁ − x₂ is 1 at the +1 corner, and at most 0 at the others. Any threshold between 0 and 1 works.",
)


def compute_signed_scores(w: Array, X: Array, t: Array) -> Array:
    return t * (w[0] + X @ w[1:])


SIGNED_SCORES = Implementations(compute_signed_scores)  # also a component in lessons 02 and 10
shared.register_target_faults(SIGNED_SCORES, target_index=2)


@SIGNED_SCORES.register_fault(shared.NO_BIAS_IN_SCORE)
def omit_bias(w: Array, X: Array, t: Array) -> Array:
    return t * (X @ w[1:])


@SIGNED_SCORES.register_fault(shared.BIAS_LAST)
def read_bias_last(w: Array, X: Array, t: Array) -> Array:
    return t * (X @ w[:-1] + w[-1])


@SIGNED_SCORES.register_fault(shared.BIAS_TWICE_IN_SCORE)
def add_bias_twice(w: Array, X: Array, t: Array) -> Array:
    return t * (w[0] + features(X) @ w)


@SIGNED_SCORES.register_fault(shared.NO_TARGET)
def omit_targets(w: Array, X: Array, t: Array) -> Array:
    return w[0] + X @ w[1:]


@SIGNED_SCORES.register_fault(
    Misconception("first-point", "Only the first point affects the result. Is the return inside the loop?")
)
def score_first_point(w: Array, X: Array, t: Array) -> Array:
    return compute_signed_scores(w, X[:1], t[:1])


@SIGNED_SCORES.register_fault(
    Misconception("last-point", "Only the last point affects the result. Does the loop overwrite its result?")
)
def score_last_point(w: Array, X: Array, t: Array) -> Array:
    return compute_signed_scores(w, X[-1:], t[-1:])


def reduce_signed_scores(score: Function, reduce: Function, w: Array, X: Array, t: Array) -> float:
    """Return `reduce(signed_scores, w)`, where `score` computes the signed scores."""
    return reduce(score(w, X, t), w)


def register_prediction_faults(implementations: Implementations, reduce: Function) -> None:
    """Register the fault of passing `reduce` the predictions times `t`, in place of the signed scores."""

    def reduce_predictions(sign: Function, w: Array, X: Array, t: Array) -> float:
        return reduce(t * sign(w[0] + X @ w[1:]), w)

    for sign in shared.SIGN_FUNCTIONS:
        implementations.register_fault(shared.SIGN_FOR_SCORE)(partial(reduce_predictions, sign))


def compute_margin(signed_scores: Array, w: Array) -> float:
    return signed_scores.min() / norm(w[1:])


MARGIN_FORMULA = Implementations(compute_margin)


@MARGIN_FORMULA.register_fault(FULL_NORM)
def divide_by_full_norm(signed_scores: Array, w: Array) -> float:
    return signed_scores.min() / norm(w)


@MARGIN_FORMULA.register_fault(shared.NOT_NORMALISED)
def omit_normalisation(signed_scores: Array, w: Array) -> float:
    return signed_scores.min()


@MARGIN_FORMULA.register_fault(SQUARED_NORM)
def divide_by_squared_norm(signed_scores: Array, w: Array) -> float:
    return signed_scores.min() / (w[1:] @ w[1:])


@MARGIN_FORMULA.register_fault(UNSIGNED)
def minimise_absolute_distance(signed_scores: Array, w: Array) -> float:
    return np.abs(signed_scores).min() / norm(w[1:])


@MARGIN_FORMULA.register_fault(shared.NOT_THE_MINIMUM)
def maximise_distance(signed_scores: Array, w: Array) -> float:
    return signed_scores.max() / norm(w[1:])


@MARGIN_FORMULA.register_fault(shared.NOT_THE_MINIMUM)
def average_distances(signed_scores: Array, w: Array) -> float:
    return signed_scores.mean() / norm(w[1:])


MARGIN = combine_implementations(reduce_signed_scores, SIGNED_SCORES, MARGIN_FORMULA)
register_prediction_faults(MARGIN, compute_margin)


def sample_scoring_case(rng: Generator) -> Case | None:
    """Return weights and labelled points. Some cases have no misclassified point, and large scores."""
    X, t = sample_labelled_points(rng)
    w = sample_halves(rng, X.shape[1] + 1)
    if rng.random() < 0.3:
        w *= [sample_option(rng, [1, 64]) for _ in w]
        t = step(features(X) @ w).astype(int)
    return {"w": w, "X": X, "t": t} if w[1:].any() else None


SCORING_CASES: list[Case] = [
    {"w": [0, 3, 4], "X": [[1, 1]], "t": [1]},
    {"w": [0, 3, 4], "X": [[1, 1]], "t": [-1]},
    {"w": [2, 3, 4], "X": [[-2, 0]], "t": [1]},
    {"w": [-5, 3, 4], "X": [[3, 4], [0, 0]], "t": [1, -1]},
    {"w": [1, -2, 1], "X": [[2, 1], [0, 3], [-1, -1]], "t": [1, -1, 1]},
    {"w": [-1, 2], "X": [[0.5], [2], [-3], [1]], "t": [1, -1, -1, 1]},
    {"w": [0.5, 1, -2, 2], "X": [[1, 0, 2], [3, 1, -1], [0, 2, 0.5], [-2, 1, 4]], "t": [-1, 1, 1, 1]},
]

add(
    "01-margin",
    right=MARGIN,
    function_name="margin",
    returns=["margin"],
    cases=SCORING_CASES,
    random_case=sample_scoring_case,
    hints=[
        "pl.features(X) @ w gives every score at once.",
        "Multiply by t, divide by np.linalg.norm(w[1:]), and take the minimum.",
    ],
    solution="""
        def margin(w, X, t):
            return np.min(t * (pl.features(X) @ w)) / np.linalg.norm(w[1:])
        """,
    why="Multiplying by t makes the distance negative for a point on the wrong side. "
    "So the margin is positive only if every point is correctly classified.",
)
