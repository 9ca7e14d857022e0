"""Find R, the margin and the mistake bound."""

from functools import partial
from random import Random

import numpy as np

from ....perceptron import features
from ...homework import questions
from ...homework.notation import POINT_NAMES, Notation
from ...homework.random_sheets import sample_bound_data
from ...lessons import lesson_05
from ..faults import evaluate_faults, get_misconceptions, select_faults
from ..pictures import draw_margin
from ..question import Field, PracticeQuestion, Step, Topic, check_number, parse_number, sample_outside_banks

RADIUS_FAULTS = select_faults(lesson_05.RADIUS.get_single_faults(), ("no-leading-one", "squared-radius"))
GAMMA_FAULTS = select_faults(
    lesson_05.GAMMA.get_single_faults(), ("no-leading-one", "not-normalised", "not-the-worst", "no-target")
)
BOUND_FAULTS = lesson_05.BOUND_FORMULA.get_single_faults()
# R and γ to three significant figures put the bound within 2%. It must still round to the right integer.
BOUND_RELATIVE_TOLERANCE, BOUND_ABSOLUTE_TOLERANCE = 0.02, 0.5


def generate_question(rng: Random, notation: Notation) -> PracticeQuestion:
    """Return a question on three points whose mistake bound is an integer."""
    X, t, u = sample_outside_banks(partial(sample_bound_data, rng))
    text = (
        f"{questions.describe_margin_task(notation, X, t, u)} Find $R$, the margin $γ$ and the mistake bound."
    )
    working = questions.create_bound_question(notation, text, X, t, u).working
    R, gamma, bound = lesson_05.MISTAKE_BOUND.right(X, t, u)

    def check_radius(answer: str) -> None:
        advice = "R is the largest norm of a feature vector φ."
        check_number(parse_number(answer, "R"), R, "R", evaluate_faults(notation, RADIUS_FAULTS, X), advice)

    def check_margin(answer: str) -> None:
        advice = "Divide the smallest signed score by the norm of the weights, including the bias."
        wrong_values = evaluate_faults(notation, GAMMA_FAULTS, X, t, u)
        check_number(parse_number(answer, "γ"), gamma, "γ", wrong_values, advice)

    def check_bound(answer: str) -> None:
        actual = parse_number(answer, "Bound")
        if abs(actual - bound) > min(BOUND_RELATIVE_TOLERANCE * bound, BOUND_ABSOLUTE_TOLERANCE):
            wrong_values = evaluate_faults(notation, BOUND_FAULTS, R, gamma)
            check_number(actual, bound, "The mistake bound", wrong_values, "It is (R/γ)².")

    steps = (
        Step(
            "What is $R$? Type a root as sqrt(5), or give three significant figures.",
            (Field("R"),),
            check_radius,
            working[0],
        ),
        Step("What is the margin $γ$?", (Field("γ"),), check_margin, working[1]),
        Step("What is the mistake bound?", (Field("Bound"),), check_bound, working[2]),
    )
    furthest_name = POINT_NAMES[np.linalg.norm(features(X), axis=1).argmax()]
    caption = (
        "A and B, on the dashed lines, have the smallest signed score, which sets γ. "
        f"No point is further from the origin than {furthest_name}, which sets R."
    )
    return PracticeQuestion(text, steps, working, lambda: [draw_margin(notation, X, t, caption, u)])


TOPIC = Topic(
    "Mistake bound",
    "05_convergence",
    generate_question,
    get_misconceptions(RADIUS_FAULTS + GAMMA_FAULTS + BOUND_FAULTS),
)
