"""Fill in the trace of a run, one visit at a time."""

from dataclasses import replace
from functools import partial
from random import Random
from typing import NamedTuple

import numpy as np

from ...._core.run import Run
from ...._utils.validation import Array
from ....drawing import Scene, describe_missing_boundary
from ...checkers.comparison import matches_value
from ...feedback.misconceptions import Misconception
from ...homework import questions
from ...homework.bank_questions import OTHER_TIE_RULE
from ...homework.notation import POINT_NAMES, Notation, format_numbers, format_vector
from ...homework.random_sheets import sample_trace_data
from ...lessons import shared_faults as shared
from ...lessons import update_faults
from ...lessons.update_faults import ALWAYS_UPDATES, compute_score
from .. import faults
from ..faults import SCORE_FAULTS, TIE_AS_CORRECT, Faults, evaluate_faults, get_misconceptions, select_faults
from ..pictures import draw_mistakes
from ..question import (
    Field,
    PracticeQuestion,
    Step,
    Topic,
    WrongValues,
    check_number,
    create_diagnosed_failure,
    create_failure,
    parse_number,
    sample_outside_banks,
)

SIGNED_FOR_SCORE = Misconception(
    "signed-for-score", "That is the signed score t wᵀφ. This column asks for the score, without t."
)
EPOCH_WEIGHTS = Misconception(
    "batch", "That uses the weights from the start of the epoch. Each visit uses the latest weights."
)
NO_UPDATE = Misconception("no-update", "That is the old w. This point is misclassified, so w changes.")
STEP_FAULT_NAMES = (
    "flipped-sign",
    "overwrites",
    "delta-rule",
    "no-target",
    "double-step",
    "no-bias",
    "bias-backwards",
)
STEP_FAULTS: Faults = [
    *select_faults(update_faults.STEP.get_single_faults(), STEP_FAULT_NAMES),
    (
        replace(shared.BIAS_LAST, text="The step has its 1 last. Here the bias is first, so add ηt to w₀."),
        lambda w, x, t, eta: w + eta * t * np.append(x, 1),
    ),
]


class Visit(NamedTuple):
    """One row of the trace."""

    epoch: int
    name: str
    x: Array
    target: int
    epoch_w: Array  # the weights at the start of the epoch
    old_w: Array
    new_w: Array

    @property
    def is_mistake(self) -> bool:
        """Whether the visit updates the weights. An update always changes the bias."""
        return bool(self.old_w[0] != self.new_w[0])


def generate_question(rng: Random, notation: Notation) -> PracticeQuestion:
    """Return a question with a step for each visit of a run that makes four updates."""
    X, t, run = sample_outside_banks(partial(sample_trace_data, rng, ties=notation.convention.ties))
    visits = _list_visits(X, t, run)
    text = (
        f"{questions.describe_training_task(notation, X, t, run)} "
        "For each visit, give the point's score and then the weights after the visit."
    )

    def draw_updates() -> list[Scene]:
        updates = [visit for visit in visits if visit.is_mistake]
        scenes = []
        for number, visit in enumerate(updates, 1):
            ending = "No point is misclassified." if number == len(updates) else "Ringed: misclassified."
            weights = notation.format_weights(visit.new_w)
            note = describe_missing_boundary(visit.new_w) and "No decision boundary. "
            caption = f"Update {number}, on {visit.name}: {weights}. {note}{ending}"
            scenes.append(draw_mistakes(notation, X, t, caption, visit.new_w))
        return scenes

    steps = tuple(_create_step(notation, visit) for visit in visits)
    working = (
        *(step.explanation for step, visit in zip(steps, visits, strict=True) if visit.is_mistake),
        f"No other visit is a mistake, so the run converges in epoch {run.epochs}.",
    )
    return PracticeQuestion(
        text,
        steps,
        working,
        draw_updates,
        columns=(
            "Epoch",
            "Point",
            "Score",
            *(field.label for field in faults.create_weight_fields(notation)),
        ),
    )


def _list_visits(X: Array, t: Array, run: Run) -> list[Visit]:
    """Return every visit of `run`, which took the rows of `X` in order."""
    weights = run.weights[
        np.searchsorted(run.visits, np.arange(run.epochs * len(X) + 1))
    ]  # before each visit
    visits = []
    for index in range(len(weights) - 1):
        epoch, row = divmod(index, len(X))
        visits.append(
            Visit(
                epoch + 1,
                POINT_NAMES[row],
                X[row],
                int(t[row]),
                weights[index - row],
                *weights[index : index + 2],
            )
        )
    return visits


def _create_step(notation: Notation, visit: Visit) -> Step:
    w, x, score = visit.old_w, visit.x, compute_score(visit.old_w, visit.x)
    calculation = notation.translate_symbols(
        f"$wᵀφ = {notation.format_score_sum(w, x)} = {format_numbers(score)}$"
    )
    change = visit.new_w - w
    update = (
        f"$ηtx = {format_vector(change[1:])}$ to $w$ and $ηt = {format_numbers(change[0])}$ to $b$"
        if notation.convention.separate_bias
        else f"$ηtφ = {format_vector(change)}$"
    )
    outcome = (
        f"{visit.name} is a mistake. Adding {update} gives {notation.format_weights(visit.new_w)}."
        if visit.is_mistake
        else f"{visit.name} is correctly classified. The weights do not change."
    )
    label = f"${notation.target_symbol} = {notation.format_label(visit.target)}$"
    return Step(
        f"Epoch {visit.epoch}, point ${visit.name} = {format_vector(x)}$ with {label}",
        (Field("Score"), *faults.create_weight_fields(notation, w)),
        partial(_check_row, notation, visit),
        f"Epoch {visit.epoch}: {calculation}, so {outcome}",
        row=(
            str(visit.epoch),
            visit.name,
            *map(format_numbers, [score, *notation.order_weights(list(visit.new_w))]),
        ),
    )


def _check_row(notation: Notation, visit: Visit, score_text: str, *weight_texts: str) -> None:
    """Raise a CheckFailure for the first wrong entry in the row of `visit`."""
    actual_score, actual_w = parse_number(score_text, "Score"), faults.parse_weights(notation, weight_texts)
    w, x, score = visit.old_w, visit.x, compute_score(visit.old_w, visit.x)
    wrong_scores: WrongValues = [
        *evaluate_faults(notation, SCORE_FAULTS, w, x),
        (SIGNED_FOR_SCORE, visit.target * score),
        (EPOCH_WEIGHTS, compute_score(visit.epoch_w, x)),
    ]
    advice = f"Use the weights from before this visit. {faults.SCORE_ADVICE}"
    check_number(actual_score, score, f"The score of {visit.name}", wrong_scores, advice)
    if matches_value(actual_w, visit.new_w):
        return
    statement = "The score is right, but the weights are not."
    if not visit.is_mistake or matches_value(actual_w, w):
        wrong_decision = NO_UPDATE if visit.is_mistake else ALWAYS_UPDATES
        raise create_diagnosed_failure(
            statement, wrong_decision if score else faults.get_tie_misconception(notation)
        )
    wrong_weights = evaluate_faults(notation, STEP_FAULTS, w, x, visit.target, 1)
    raise create_failure(
        statement, actual_w, wrong_weights, "Add ηtφ to the old weights, one entry at a time."
    )


TOPIC = Topic(
    "Trace the update rule",
    "03_update_rule",
    generate_question,
    (
        *get_misconceptions(STEP_FAULTS + SCORE_FAULTS),
        *(SIGNED_FOR_SCORE, EPOCH_WEIGHTS, NO_UPDATE, ALWAYS_UPDATES, TIE_AS_CORRECT, OTHER_TIE_RULE),
    ),
)
