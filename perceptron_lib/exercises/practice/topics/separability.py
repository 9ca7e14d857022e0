"""Decide whether four points are linearly separable, and then prove it."""

from functools import partial
from random import Random

import numpy as np

from ...._utils.validation import Array
from ....perceptron import features
from ...feedback.misconceptions import Misconception
from ...feedback.verdict import CheckFailure
from ...homework import questions
from ...homework.notation import POINT_NAMES, Notation, format_numbers, format_vector
from ...homework.random_sheets import sample_separability_data
from ...lessons.shared_faults import BIAS_LAST
from ..faults import create_weight_fields, parse_weights
from ..pictures import draw_crossing, draw_data
from ..question import (
    Field,
    PracticeQuestion,
    Step,
    Topic,
    create_diagnosed_failure,
    parse_number,
    sample_outside_banks,
)

RELATIVE_TOLERANCE = 1e-12  # below which a score is a tie, as 0.1 + 0.2 − 0.3 is

MISSED_SEPARATOR = Misconception(
    "missed-separator",
    "A separating line was missed. It may have any direction, and need not pass through the origin.",
)
MISSED_CROSSING = Misconception(
    "missed-crossing",
    "The convex hulls of the classes overlap. Sketch the segments AB and CD: "
    "no line separates two that cross.",
)
REVERSED_WEIGHTS = Misconception(
    "wrong-side", "Every prediction is reversed. The weight vector must point towards the positive class."
)


def generate_question(rng: Random, notation: Notation) -> PracticeQuestion:
    """Return a question on two points of each class, which are separable half of the time."""
    is_separable = rng.random() < 0.5
    X, t, proof = sample_outside_banks(partial(sample_separability_data, rng, is_separable=is_separable))

    def check_decision(answer: str) -> None:
        if (answer == "Yes") != is_separable:
            statement = f"The data is {'' if is_separable else 'not '}linearly separable."
            raise create_diagnosed_failure(statement, MISSED_SEPARATOR if is_separable else MISSED_CROSSING)

    if is_separable:
        working = questions.describe_separator(notation, proof, X, t)
        prompt = "Show it: give weights that make every signed score positive."
        fields, check_proof = create_weight_fields(notation), partial(_check_weights, notation, X, t)
        draw = partial(
            draw_data, notation, X, t, f"The decision boundary of {notation.format_weights(proof)}.", proof
        )
    else:
        working = questions.describe_crossing(proof)
        prompt = "Show it: give a point that is in the convex hull of each class."
        fields, check_proof = (Field("x₁"), Field("x₂")), partial(_check_crossing, proof)
        draw = partial(draw_crossing, notation, X, t, f"AB and CD cross at {format_vector(proof)}.", proof)
    decision, _, explanation = " ".join(working).partition(". ")
    steps = (
        Step(
            "Is the data linearly separable?",
            (Field("Answer", "radio", ("Yes", "No")),),
            check_decision,
            f"{decision}.",
        ),
        Step(
            prompt,
            fields,
            check_proof,
            explanation,
            draw=partial(draw_data, notation, X, t, "The four points."),
        ),
    )
    text = (
        f"Take {notation.format_labelled_points(X, t)}. "
        "Give weights that separate the classes, or show that none exist."
    )
    return PracticeQuestion(text, steps, working, lambda: [draw()])


def _compute_signed_scores(w: Array, X: Array, t: Array) -> Array:
    """Return the signed scores of `w`, with rounding error around 0 removed."""
    signed_scores = t * (features(X) @ w)
    return np.where(np.abs(signed_scores) > RELATIVE_TOLERANCE * np.abs(w).max(), signed_scores, 0)


def _check_weights(notation: Notation, X: Array, t: Array, *answers: str) -> None:
    """Raise a CheckFailure unless `answers` are weights that put each row of `X` strictly on its side."""
    w = parse_weights(notation, answers)
    signed_scores = _compute_signed_scores(w, X, t)
    if (signed_scores > 0).all():
        return
    row = signed_scores.argmin()
    statement = f"The signed score of {POINT_NAMES[row]} is {format_numbers(signed_scores[row])}."
    picture = partial(draw_data, notation, X, t, f"Your weights, {notation.format_weights(w)}.", w)
    if (signed_scores < 0).all():
        raise create_diagnosed_failure(statement, REVERSED_WEIGHTS, picture)
    if not notation.convention.separate_bias and (_compute_signed_scores(np.roll(w, 1), X, t) > 0).all():
        raise create_diagnosed_failure(statement, BIAS_LAST, picture)
    advice = "Shift the decision boundary with w₀, or rotate it with w₁ and w₂."
    raise CheckFailure(f"{statement} {advice}", picture=picture)


def _check_crossing(crossing: Array, *answers: str) -> None:
    """Raise a CheckFailure unless `answers` are the coordinates of `crossing`."""
    point = [parse_number(text, label) for text, label in zip(answers, ("x₁", "x₂"), strict=True)]
    if not np.allclose(point, crossing):
        raise CheckFailure(
            f"{format_vector(point)} is not in both. "
            "The convex hulls are the segments AB and CD: where do they cross?"
        )


TOPIC = Topic(
    "Linear separability",
    "06_xor",
    generate_question,
    (MISSED_SEPARATOR, MISSED_CROSSING, REVERSED_WEIGHTS, BIAS_LAST),
)
