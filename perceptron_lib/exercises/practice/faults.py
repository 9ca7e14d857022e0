"""The misconceptions and fields that several topics share.

A misconception keeps the name that the lessons give it, so that a class report counts both together. Its text
is replaced where the lessons' speaks of code, or is true only under their convention.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..._utils.validation import Array
from ..checkers.faulty_implementations import Function
from ..feedback.misconceptions import Misconception
from ..homework.bank_questions import OTHER_TIE_RULE
from ..homework.notation import Notation, format_numbers
from ..lessons import shared_faults as shared
from ..lessons import update_faults
from ..lessons.update_faults import compute_score
from .question import Field, parse_number

type Faults = list[tuple[Misconception, Function]]

TIE_AS_CORRECT = replace(
    update_faults.STRICT_TEST,
    text="A tie is treated as correctly classified. Here a score of exactly 0 is always a mistake.",
)
SCORE_FAULTS: Faults = [
    (shared.NO_BIAS_IN_SCORE, lambda w, x: compute_score(w, x) - w[0]),
    (shared.BIAS_LAST, lambda w, x: compute_score(np.roll(w, 1), x)),
]
SCORE_ADVICE = "Multiply each feature by its weight, check the signs, and add the bias."


def get_misconceptions(faults: Faults) -> tuple[Misconception, ...]:
    """Return the distinct misconceptions of `faults`."""
    return tuple(dict.fromkeys(misconception for misconception, _ in faults))


def select_faults(faults: Faults, names: Iterable[str]) -> Faults:
    """Return those of `faults` whose misconception has one of `names`."""
    return [(misconception, function) for misconception, function in faults if misconception.name in names]


def evaluate_faults(
    notation: Notation, faults: Faults, *arguments: object
) -> list[tuple[Misconception, Array]]:
    """Return what each of `faults` gives for `arguments`. A separate bias has no position to mistake."""
    return [
        (misconception, function(*arguments))
        for misconception, function in faults
        if not (notation.convention.separate_bias and misconception.name == shared.BIAS_LAST.name)
    ]


def get_tie_misconception(notation: Notation) -> Misconception:
    """Return the cause of wrongly deciding whether a tie is a mistake, under the rule of `notation`."""
    return TIE_AS_CORRECT if notation.convention.ties == "mistake" else OTHER_TIE_RULE


def create_weight_fields(notation: Notation, initial_w: Array | None = None) -> tuple[Field, ...]:
    """Return a field for each weight, in the convention's order, holding `initial_w` if it is given."""
    labels = notation.order_weights([notation.translate_symbols("w₀"), "w₁", "w₂"])
    values = [""] * 3 if initial_w is None else notation.order_weights(list(map(format_numbers, initial_w)))
    return tuple(Field(label, initial=value) for label, value in zip(labels, values, strict=True))


def parse_weights(notation: Notation, answers: Iterable[str]) -> Array:
    """Return the `answers` to `create_weight_fields` as weights, bias first."""
    fields = create_weight_fields(notation)
    values = [parse_number(text, field.label) for text, field in zip(answers, fields, strict=True)]
    return np.roll(values, 1 if notation.convention.separate_bias else 0)
