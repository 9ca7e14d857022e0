"""Find the misclassified points, and then the perceptron criterion."""

from dataclasses import replace
from functools import partial
from random import Random

import numpy as np

from ...._core.arithmetic import compute_scores
from ...feedback.misconceptions import Misconception
from ...homework import questions
from ...homework.bank_questions import OTHER_TIE_RULE
from ...homework.notation import POINT_NAMES, Notation
from ...homework.random_sheets import sample_scoring_data
from ...lessons import lesson_02
from ...lessons import shared_faults as shared
from ..faults import TIE_AS_CORRECT, Faults, evaluate_faults, get_misconceptions, get_tie_misconception
from ..pictures import draw_mistakes
from ..question import (
    Field,
    PracticeQuestion,
    Step,
    Topic,
    check_number,
    create_diagnosed_failure,
    create_failure,
    parse_number,
    sample_outside_banks,
)

REVERSED_SELECTION = replace(
    lesson_02.REVERSED_SELECTION,
    text="Those are the correctly classified points. A point with t wᵀφ < 0 is misclassified.",
)
IGNORED_TARGETS = Misconception(
    shared.NO_TARGET.name, "Those are the points with a negative score. Multiply each score by its target t."
)
# Each takes `Notation.find_misclassified`, w, X and t, and returns the points that it selects.
SELECTION_FAULTS: Faults = [
    (REVERSED_SELECTION, lambda select, w, X, t: ~select(compute_scores(w, X, True), t)),
    (REVERSED_SELECTION, lambda _, w, X, t: t * compute_scores(w, X, True) > 0),
    (IGNORED_TARGETS, lambda _, w, X, t: compute_scores(w, X, True) < 0),
    (IGNORED_TARGETS, lambda _, w, X, t: compute_scores(w, X, True) <= 0),
    (shared.NO_BIAS_IN_SCORE, lambda select, w, X, t: select(X @ w[1:], t)),
    (shared.BIAS_LAST, lambda select, w, X, t: select(compute_scores(np.roll(w, 1), X, True), t)),
]


def generate_question(rng: Random, notation: Notation) -> PracticeQuestion:
    """Return a question on four points, one of which is a tie."""
    w, X, t = sample_outside_banks(partial(sample_scoring_data, rng))
    text = (
        f"Take {notation.format_labelled_points(X, t)}. With the weights {notation.format_weights(w)}, "
        "find the misclassified points and the perceptron criterion $Eₚ$."
    )
    working = questions.create_criterion_question(notation, text, w, X, t).working
    names, scores = tuple(POINT_NAMES[: len(X)]), compute_scores(w, X, True)

    def check_selection(selection: str) -> None:
        is_selected = np.isin(names, selection.split(","))
        is_wrong = is_selected != notation.find_misclassified(scores, t)
        if not is_wrong.any():
            return
        if not scores[is_wrong].any():
            statement = f"Look again at {names[is_wrong.argmax()]}."
            raise create_diagnosed_failure(statement, get_tie_misconception(notation))
        raise create_failure(
            "Those are not the misclassified points.",
            is_selected,
            evaluate_faults(notation, SELECTION_FAULTS, notation.find_misclassified, w, X, t),
            "Work out the signed score t wᵀφ of each point, and look at its sign.",
        )

    def check_criterion(answer: str) -> None:
        check_number(
            parse_number(answer, "Eₚ"),
            lesson_02.CRITERION.right(w, X, t),
            "Eₚ",
            evaluate_faults(notation, lesson_02.HAND_CALCULATION_FAULTS, w, X, t),
            "Add up −t wᵀφ over the misclassified points.",
        )

    selection_field = Field("Misclassified", "checkbox", names)
    steps = (
        Step("Which points are misclassified?", (selection_field,), check_selection, " ".join(working[:2])),
        Step("What is the perceptron criterion?", (Field("Eₚ"),), check_criterion, working[2]),
    )
    caption = "The decision boundary, with the misclassified points ringed."
    return PracticeQuestion(text, steps, working, lambda: [draw_mistakes(notation, X, t, caption, w)])


TOPIC = Topic(
    "Perceptron criterion",
    "02_criterion",
    generate_question,
    (
        *get_misconceptions(lesson_02.HAND_CALCULATION_FAULTS + SELECTION_FAULTS),
        TIE_AS_CORRECT,
        OTHER_TIE_RULE,
    ),
)
