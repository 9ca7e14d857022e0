"""Misconceptions and faulty implementations that several lessons use."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ..._utils.validation import Array
from ..checkers.faulty_implementations import Function, Implementations
from ..feedback.misconceptions import Misconception

NO_BIAS_IN_SCORE = Misconception(
    "no-bias", "The bias is missing from the score. φ starts with a 1, so w₀ is added to every score."
)
BIAS_TWICE_IN_SCORE = Misconception(
    "bias-twice", "The score includes the bias twice. The leading 1 of φ already adds w₀."
)
BIAS_LAST = Misconception(
    "bias-last", "The bias is treated as the last weight. Here it is first: w = (w₀, w₁, w₂)."
)
NO_TARGET = Misconception("no-target", "The target t is missing, so both classes are treated alike.")
NO_LEARNING_RATE = Misconception("no-eta", "The learning rate η is missing, as if it were always 1.")
NOT_NORMALISED = Misconception(
    "not-normalised", "That is a score, which doubles if the weights double. Divide it by a norm."
)
NOT_THE_MINIMUM = Misconception(
    "not-the-worst", "The margin of a data set is the minimum over its points. That is not the minimum."
)
ZERO_ONE_TARGETS = Misconception(
    "zero-one",
    "The result is that of targets 0 and 1. We need −1 and +1, since a factor t = 0 cancels a term.",
)
TARGETS_CONVERTED_TWICE = Misconception(
    "targets-converted-twice",
    "The target −1 acts as −3, which is what 2 * t - 1 gives. Here t is already ±1, so use it as it is.",
)
SIGN_FOR_SCORE = Misconception(
    "sign-for-score", "That uses the sign of the score, which is the prediction. Use the score itself."
)
WRONG_SIDE = Misconception(
    "wrong-side", "Every prediction is reversed. The weight vector must point into the +1 region."
)

# Each maps scores to predictions, with its own result for a score of 0.
SIGN_FUNCTIONS: list[Function] = [
    np.sign,
    lambda score: np.where(score >= 0, 1, -1),
    lambda score: np.where(score > 0, 1, -1),
    lambda score: np.where(score >= 0, 1, 0),
    lambda score: np.where(score > 0, 1, 0),
]


def register_target_faults(implementations: Implementations, target_index: int) -> None:
    """Register the faults of converting the ±1 targets, which are the argument at `target_index`."""

    def call_with_converted_targets(convert: Callable[[Array], Array], *arguments: Array) -> object:
        converted = list(arguments)
        converted[target_index] = convert(arguments[target_index])
        return implementations.right(*converted)

    implementations.register_fault(ZERO_ONE_TARGETS)(
        partial(call_with_converted_targets, lambda t: (t + 1) // 2)
    )
    implementations.register_fault(TARGETS_CONVERTED_TWICE)(
        partial(call_with_converted_targets, lambda t: 2 * t - 1)
    )


def register_sign_faults(implementations: Implementations) -> None:
    """Register the fault of returning the sign of the score that `implementations.right` computes."""

    def return_sign(sign: Function, *arguments: Array) -> Array:
        return sign(implementations.right(*arguments))

    for sign in SIGN_FUNCTIONS:
        implementations.register_fault(SIGN_FOR_SCORE)(partial(return_sign, sign))
