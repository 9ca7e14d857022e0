"""Find the score and the prediction of four points, one of which is a tie."""

from functools import partial
from random import Random

import numpy as np

from ...._utils.validation import Array
from ...feedback.misconceptions import Misconception
from ...homework import questions
from ...homework.bank_questions import OTHER_TIE_RULE
from ...homework.notation import POINT_NAMES, Notation, format_numbers, format_vector
from ...homework.random_sheets import sample_scoring_data
from ...lessons.shared_faults import SIGN_FOR_SCORE
from ...lessons.update_faults import compute_score
from ..faults import SCORE_ADVICE, SCORE_FAULTS, Faults, evaluate_faults, get_misconceptions
from ..pictures import draw_data
from ..question import (
    Field,
    PracticeQuestion,
    Step,
    Topic,
    check_number,
    create_diagnosed_failure,
    parse_number,
    sample_outside_banks,
)

REVERSED_PREDICTION = Misconception(
    "wrong-side", "The classes are reversed. A positive score predicts the positive class."
)
FAULTS: Faults = [*SCORE_FAULTS, (SIGN_FOR_SCORE, lambda w, x: np.sign(compute_score(w, x)))]


def generate_question(rng: Random, notation: Notation) -> PracticeQuestion:
    """Return a question with a step for each point."""
    w, X, _ = sample_outside_banks(partial(sample_scoring_data, rng))
    text = (
        f"With the weights {notation.format_weights(w)}, find the score and the prediction for "
        f"{notation.format_points(X)}."
    )
    steps = tuple(_create_step(notation, w, name, x) for name, x in zip(POINT_NAMES, X, strict=False))
    predictions = notation.predict_targets(w[0] + X @ w[1:])
    caption = "The decision boundary, with each point marked by its prediction. The tie lies on the boundary."
    return PracticeQuestion(
        text,
        steps,
        tuple(step.explanation for step in steps),
        lambda: [draw_data(notation, X, predictions, caption, w, notation.prediction_symbol)],
        columns=("Point", "Score", "Prediction"),
    )


def _create_step(notation: Notation, w: Array, name: str, x: Array) -> Step:
    score = compute_score(w, x)
    label = notation.format_label(notation.predict_targets(np.array([score]))[0])

    def check_answers(score_text: str, prediction: str) -> None:
        wrong_scores = evaluate_faults(notation, FAULTS, w, x)
        check_number(
            parse_number(score_text, "Score"), score, f"The score of {name}", wrong_scores, SCORE_ADVICE
        )
        if prediction != label:
            statement = f"The score is right, but the prediction is not {prediction}."
            raise create_diagnosed_failure(statement, REVERSED_PREDICTION if score else OTHER_TIE_RULE)

    return Step(
        f"Point ${name} = {format_vector(x)}$",
        (Field("Score"), Field("Prediction", "radio", (notation.format_label(-1), notation.format_label(1)))),
        check_answers,
        f"{name}: {questions.describe_score(notation, w, x)}",
        row=(name, format_numbers(score), label),
    )


TOPIC = Topic(
    "Classify",
    "01_model",
    generate_question,
    (*get_misconceptions(FAULTS), REVERSED_PREDICTION, OTHER_TIE_RULE),
)
