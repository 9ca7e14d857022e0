"""Generate the five questions of a seeded worksheet, by rejection sampling for a fixed difficulty.

A seed must always give the same sheet under the same tie rule. So only `Random.random()` is used, whose
sequence Python guarantees, and the order of its calls must not change.

Practice calls the same `sample_` functions, with a larger `max_magnitude`.
"""

import math
from fractions import Fraction
from itertools import product
from random import Random
from typing import NamedTuple

import numpy as np

from ..._core.run import Run
from ..._utils.ties import Ties
from ..._utils.validation import Array
from ...perceptron import features, step, train
from . import bank_questions, questions
from .bank_questions import BankQuestion
from .notation import Notation
from .questions import Question

MAX_COORDINATE = 3
SMALL_WEIGHTS = np.array(sorted(product(range(-4, 5), repeat=3), key=lambda w: sum(map(abs, w))))


class QuestionGroup(NamedTuple):
    """Questions on the same data, for paper and for automatic marking."""

    printed: tuple[Question, ...]
    bank: tuple[BankQuestion, ...]


def sample_integers(rng: Random, max_magnitude: int, *shape: int) -> Array:
    """Return an array of `shape` with integers from -`max_magnitude` to `max_magnitude`."""
    values = [int(rng.random() * (2 * max_magnitude + 1)) - max_magnitude for _ in range(math.prod(shape))]
    return np.reshape(values, shape)


def sample_distinct_points(rng: Random, max_magnitude: int, count: int) -> Array:
    """Return `count` distinct integer points in the plane."""
    while True:
        X = sample_integers(rng, max_magnitude, count, 2)
        if len(set(map(tuple, X))) == count:
            return X


def sample_scoring_data(rng: Random, max_magnitude: int) -> tuple[Array, Array, Array]:
    """Return w, X and t for four points: two on the wrong side, one tied and one on the right side."""
    while True:
        w, X = sample_integers(rng, max_magnitude, 3), sample_distinct_points(rng, max_magnitude, 4)
        t = step(sample_integers(rng, max_magnitude, 4) - 0.5 * (rng.random() < 0.5))
        scores = features(X) @ w
        has_both_classes = np.ptp(t) and scores.min() < 0 < scores.max()
        if w.all() and sorted(np.sign(t * scores)) == [-1, -1, 0, 1] and has_both_classes:
            return w, X, t


def generate_scoring_questions(rng: Random, notation: Notation) -> QuestionGroup:
    """Return the questions on the scores of four points, and on their perceptron criterion."""
    w, X, t = sample_scoring_data(rng, MAX_COORDINATE)
    points = notation.format_points(X)
    score_text = (
        f"With the weights {notation.format_weights(w)}, find the score and the prediction for {points}."
    )
    criterion_text = (
        f"The targets of those four points are ${', '.join(map(notation.format_label, t))}$. "
        "Which are misclassified, and what is $Eₚ$?"
    )
    criterion_question = questions.create_criterion_question(notation, criterion_text, w, X, t)
    return QuestionGroup(
        (questions.create_score_question(notation, score_text, w, X), criterion_question),
        (
            bank_questions.create_score_question(notation, w, X[np.flatnonzero(features(X) @ w)[0]]),
            bank_questions.create_criterion_question(notation, w, X, t, criterion_question.working),
        ),
    )


def sample_trace_data(rng: Random, max_magnitude: int, ties: Ties) -> tuple[Array, Array, Run]:
    """Return X, t and a run on them with four updates, which converges by its third epoch."""
    while True:
        X, t = sample_distinct_points(rng, max_magnitude, 3), step(sample_integers(rng, max_magnitude, 3))
        if np.ptp(t):
            run = train(X, t, max_epochs=3, ties=ties)
            if run.status == "converged" and run.mistakes == 4:
                return X, t, run


def generate_trace_questions(rng: Random, notation: Notation) -> QuestionGroup:
    """Return the questions on a run of the update rule."""
    X, t, run = sample_trace_data(rng, MAX_COORDINATE, notation.convention.ties)
    question = questions.create_trace_question(notation, X, t, run)
    return QuestionGroup(
        (question,), (bank_questions.create_trace_question(notation, X, t, run, question.working),)
    )


def sample_bound_data(rng: Random, max_magnitude: int) -> tuple[Array, Array, Array]:
    """Return X, t and maximum-margin weights u, with support vectors A and B and an integer mistake bound."""
    while True:
        X = sample_distinct_points(rng, max_magnitude, 3)
        t = np.array([1, -1, 1 if rng.random() < 0.5 else -1])
        Z = t[:, None] * features(X).astype(int)
        difference = Z[0] - Z[1]
        # Up to scale, u is the point of the segment from Z[0] to Z[1] that is nearest to the origin.
        coefficients = np.array([-Z[1] @ difference, Z[0] @ difference])
        u = coefficients @ Z[:2]
        u //= np.gcd.reduce(u)
        signed_scores, squared_radius = Z @ u, (Z**2).sum(axis=1).max()
        has_small_weights = u[0] and np.abs(u).max() <= max_magnitude
        if coefficients.min() > 0 and has_small_weights and signed_scores[2] > signed_scores[0]:
            bound = Fraction(int(squared_radius * (u @ u)), int(signed_scores[0] ** 2))
            if bound.denominator == 1 and bound <= 60:
                return X, t, u


def generate_bound_questions(rng: Random, notation: Notation) -> QuestionGroup:
    """Return the questions on R, the margin and the mistake bound of three points."""
    X, t, u = sample_bound_data(rng, MAX_COORDINATE)
    task = questions.describe_margin_task(notation, X, t, u)
    text = f"{task} Find $R$, the margin $γ$ and the mistake bound."
    question = questions.create_bound_question(notation, text, X, t, u)
    return QuestionGroup(
        (question,), bank_questions.create_bound_questions(notation, task, X, t, u, question.working)
    )


def sample_separability_data(
    rng: Random, max_magnitude: int, is_separable: bool
) -> tuple[Array, Array, Array]:
    """Return X, t and a proof: small weights if `is_separable`, or else the point where AB meets CD."""
    t = np.array([1, 1, -1, -1])
    while True:
        X = sample_distinct_points(rng, max_magnitude, 4)
        if ((X[:2].min(axis=0) > X[2:].max(axis=0)) | (X[2:].min(axis=0) > X[:2].max(axis=0))).any():
            continue  # one feature alone separates the classes
        if any(np.linalg.matrix_rank(features(np.delete(X, row, axis=0))) < 3 for row in range(4)):
            continue  # three points are collinear
        is_solution = (SMALL_WEIGHTS @ (t[:, None] * features(X)).T > 0).all(axis=1)
        if is_separable and is_solution.any():
            return X, t, SMALL_WEIGHTS[is_solution.argmax()]
        if not is_separable and (crossings := _find_interior_points(*X[:2]) & _find_interior_points(*X[2:])):
            return X, t, np.array(min(crossings))


def generate_separability_questions(rng: Random, notation: Notation) -> QuestionGroup:
    """Return the questions on two segments that cross at an integer point, or that small weights separate."""
    is_separable = rng.random() < 0.5
    X, t, proof = sample_separability_data(rng, MAX_COORDINATE, is_separable)
    working = (
        questions.describe_separator(notation, proof, X, t)
        if is_separable
        else questions.describe_crossing(proof)
    )
    task = f"Take {notation.format_labelled_points(X, t)}."
    text = f"{task} Give weights that separate the classes, or show that none exist."
    return QuestionGroup(
        (Question("Linear separability", text, working, has_grid=True),),
        (bank_questions.create_separability_question(task, is_separable, working),),
    )


def _find_interior_points(start: Array, end: Array) -> set[tuple[int, ...]]:
    """Return the integer points strictly between `start` and `end`."""
    step_count = np.gcd.reduce(end - start)
    return {tuple(start + (end - start) // step_count * index) for index in range(1, step_count)}


def generate_questions(seed: int | str, notation: Notation) -> QuestionGroup:
    """Return all the questions of the sheet for `seed`."""
    rng = Random(seed)
    groups = [
        generate_scoring_questions(rng, notation),
        generate_trace_questions(rng, notation),
        generate_bound_questions(rng, notation),
        generate_separability_questions(rng, notation),
    ]
    return QuestionGroup(
        tuple(question for group in groups for question in group.printed),
        tuple(question for group in groups for question in group.bank),
    )
