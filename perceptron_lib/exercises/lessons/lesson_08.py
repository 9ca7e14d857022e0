"""Lesson 08: the voted and averaged perceptrons."""

import numpy as np
from numpy.random import Generator

from ..._utils.validation import Array
from ..authoring import add
from ..checkers.cases import Case, sample_labelled_points
from ..checkers.faulty_implementations import Function, Implementations, combine_implementations
from ..feedback.misconceptions import Misconception
from . import shared_faults as shared
from .update_faults import MISSING_COPY, MISTAKE_TEST, STEP, visit_point

SUM_FOR_PREDICTION = Misconception(
    "score-for-sign", "That is the score. The prediction is its sign, −1 or +1."
)
AVERAGE_OVER_UPDATES = Misconception(
    "average-over-updates",
    "That averages over the updates. "
    "Average over the visits, so that each w is weighted by its survival time.",
)
LAST_WEIGHTS_OMITTED = Misconception(
    "last-left-out",
    "The end of the epoch is missing from the average. Include w after every visit, to the last.",
)
VOTE_BY_SCORES = Misconception(
    "vote-by-scores",
    "Each weight vector votes with the sign of its score, once per visit that it survived.",
    prefix="",
)
AVERAGE_BY_SIGNS = Misconception(
    "average-by-signs",
    "The averaged perceptron weights the scores themselves by survival time, not their signs.",
    prefix="",
)

add(
    "08-vote",
    right={"voted": 1, "averaged": -1},
    wrong={
        "voted": {-1: VOTE_BY_SCORES, 4: SUM_FOR_PREDICTION, 4 / 6: SUM_FOR_PREDICTION},
        "averaged": {1: AVERAGE_BY_SIGNS, -5: SUM_FOR_PREDICTION, -5 / 6: SUM_FOR_PREDICTION},
    },
    hints=[
        "The voted perceptron sums predictions, and the averaged one sums scores. "
        "Both weight them by survival time."
    ],
    why="The vote is 3 − 1 + 2 = 4, so it predicts +1. The scores sum to 3 − 10 + 2 = −5, so the average "
    "predicts −1. One large score can dominate the average, but it earns no extra votes.",
)

# In these functions, `history` holds the initial weights and then the weights after each visit.


def average_over_visits(history: Array) -> Array:
    return history[1:].mean(axis=0)


def find_update_indices(history: Array) -> Array:
    """Return the indices of the rows of `history` that differ from the previous row."""
    return 1 + np.flatnonzero(np.diff(history, axis=0).any(axis=1))


AVERAGE = Implementations(average_over_visits)


@AVERAGE.register_fault(AVERAGE_OVER_UPDATES)
def average_over_updates(history: Array) -> Array:
    indices = find_update_indices(history)
    return history[indices].sum(axis=0) / max(1, len(indices))


@AVERAGE.register_fault(AVERAGE_OVER_UPDATES)
def average_over_start_and_updates(history: Array) -> Array:
    return history[[0, *find_update_indices(history)]].mean(axis=0)


@AVERAGE.register_fault(AVERAGE_OVER_UPDATES)
def average_before_updates(history: Array) -> Array:
    indices = find_update_indices(history)
    return history[indices - 1].sum(axis=0) / max(1, len(indices))


@AVERAGE.register_fault(AVERAGE_OVER_UPDATES)
def average_update_steps(history: Array) -> Array:
    return history[-1] / max(1, len(find_update_indices(history)))


@AVERAGE.register_fault(
    Misconception(
        "average-over-updates", "w is added to the total only at an update. Add it after every visit."
    )
)
def accumulate_only_at_updates(history: Array) -> Array:
    return history[find_update_indices(history)].sum(axis=0) / (len(history) - 1)


@AVERAGE.register_fault(
    Misconception(
        "average-over-updates",
        "The total is divided by the number of updates. Divide by the number of visits.",
    )
)
def divide_by_update_count(history: Array) -> Array:
    return history.sum(axis=0) / max(1, len(find_update_indices(history)))


@AVERAGE.register_fault(
    Misconception("average-before", "That averages w before each visit. Average it after each visit.")
)
def average_before_visits(history: Array) -> Array:
    return history[:-1].mean(axis=0)


@AVERAGE.register_fault(
    Misconception(
        "average-with-start",
        "The total is divided by n + 1, as if the initial w counted too. "
        "There is one w for each of the n visits.",
    )
)
def include_initial_weights(history: Array) -> Array:
    return history.mean(axis=0)


@AVERAGE.register_fault(LAST_WEIGHTS_OMITTED)
def omit_last_visit(history: Array) -> Array:
    return history[1:-1].sum(axis=0) / max(1, len(history) - 2)


@AVERAGE.register_fault(LAST_WEIGHTS_OMITTED)
def omit_final_weights_from_total(history: Array) -> Array:
    return history[1 : find_update_indices(history).max(initial=1)].sum(axis=0) / (len(history) - 1)


@AVERAGE.register_fault(LAST_WEIGHTS_OMITTED)
def omit_final_weights(history: Array) -> Array:
    earlier_weights = history[1 : find_update_indices(history).max(initial=1)]
    return earlier_weights.sum(axis=0) / max(1, len(earlier_weights))


@AVERAGE.register_fault(
    MISSING_COPY, Misconception("not-averaged", "That is the final w. Return the mean of w after each visit.")
)
def return_final_weights(history: Array) -> Array:
    return history[-1]


@AVERAGE.register_fault(
    Misconception("not-divided", "That is the sum of the weight vectors. Divide it by the number of visits.")
)
def omit_division(history: Array) -> Array:
    return history[1:].sum(axis=0)


@AVERAGE.register_fault(
    Misconception("negated", "That is the negative of the averaged weights. Check each sign in your code.")
)
def negate_average(history: Array) -> Array:
    return -average_over_visits(history)


def run_averaged_epoch(average: Function, test: Function, step: Function, X: Array, t: Array) -> Array:
    """Return `average` of the weight history of one epoch from zero."""
    history = [np.zeros(X.shape[1] + 1)]
    for x, target in zip(X, t, strict=True):
        history.append(visit_point(test, step, history[-1], x, target, 1))
    return average(np.array(history))


AVERAGED_EPOCH = combine_implementations(run_averaged_epoch, AVERAGE, MISTAKE_TEST, STEP)
shared.register_target_faults(AVERAGED_EPOCH, target_index=1)


def sample_epoch_case(rng: Generator) -> Case:
    X, t = sample_labelled_points(rng)
    return {"X": X, "t": t}


add(
    "08-average",
    right=AVERAGED_EPOCH,
    function_name="averaged_pass",
    returns=["mean"],
    cases=[
        {"X": [[1], [2]], "t": [1, 1]},
        {"X": [[1], [-1]], "t": [1, -1]},
        {"X": [[1], [-1]], "t": [1, 1]},
        {"X": [[1], [2], [-3]], "t": [1, 1, -1]},
        {"X": [[1], [2], [3]], "t": [1, 1, -1]},
        {"X": [[1, 0], [2, 0], [3, 0], [0, 1], [-1, 2]], "t": [1, 1, 1, -1, 1]},
    ],
    random_case=sample_epoch_case,
    hints=["Keep a running total beside w.", "Add w to the total after every visit, outside the if."],
    solution="""
        def averaged_pass(X, t):
            w = total = np.zeros(X.shape[1] + 1)
            for phi, target in zip(pl.features(X), t):
                if target * (w @ phi) <= 0:
                    w = w + target * phi
                total = total + w
            return total / len(t)
        """,
    why="Adding w after every visit weights each weight vector by its survival time.",
)
