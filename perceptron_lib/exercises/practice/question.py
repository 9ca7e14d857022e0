"""A practice question is a sequence of steps, each of which is checked before the next is shown.

All text may have Unicode formulas between dollar signs, as in `homework.notation`.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ..._utils.validation import Array
from ...drawing import Scene
from ..checkers.comparison import matches_value
from ..checkers.diagnosis import diagnose_value
from ..checkers.parsing import parse_numbers
from ..feedback.misconceptions import Misconception
from ..feedback.verdict import CheckFailure, Picture
from ..homework.notation import Notation, format_numbers
from ..homework.random_sheets import MAX_COORDINATE

# Every practice question has a number of this magnitude, so it is never a question of a marked bank.
MAX_MAGNITUDE = MAX_COORDINATE + 1
MAX_ANSWER_LENGTH = 100
MAX_ANSWER_MAGNITUDE = 1e9

type WrongValues = Iterable[tuple[Misconception, ArrayLike]]


@dataclass(frozen=True)
class Field:
    """An input. Its answer is the text typed, or the selected `options` joined by commas."""

    label: str  # plain text
    kind: Literal["number", "radio", "checkbox"] = "number"
    options: tuple[str, ...] = ()
    initial: str = ""


@dataclass(frozen=True)
class Step:
    """A part of a question, such as one row of a trace."""

    prompt: str
    fields: tuple[Field, ...]
    check: Callable[..., None]  # takes an answer for each field, and raises CheckFailure unless all are right
    explanation: str  # its worked answer
    row: tuple[str, ...] = ()  # its cells, in a question that has `columns`
    draw: Callable[[], Scene] | None = None  # a picture to answer from


@dataclass(frozen=True)
class PracticeQuestion:
    """A question with its steps and its worked answer."""

    text: str
    steps: tuple[Step, ...]
    working: tuple[str, ...]
    draw: Callable[[], Sequence[Scene]]  # the pictures of the worked answer
    columns: tuple[str, ...] = ()  # if given, the finished steps are shown as a table


@dataclass(frozen=True)
class Topic:
    """A kind of question. `misconceptions` lists all that its steps can diagnose."""

    title: str
    lesson: str  # the name of the notebook that teaches it
    generate: Callable[[Random, Notation], PracticeQuestion]
    misconceptions: tuple[Misconception, ...]


def sample_outside_banks[Data: tuple[Array, *tuple[object, ...]]](sample: Callable[[int], Data]) -> Data:
    """Call `sample(MAX_MAGNITUDE)` until the first array of its result has an entry that no bank has."""
    while True:
        data = sample(MAX_MAGNITUDE)
        if np.abs(data[0]).max() == MAX_MAGNITUDE:
            return data


def parse_number(text: str, label: str) -> float:
    """Return the value of `text`, typed in the field `label`. Text that is no number is not an attempt."""
    value = parse_numbers(text) if len(text) <= MAX_ANSWER_LENGTH else None
    if value is None or value.size != 1 or not abs(value.item()) <= MAX_ANSWER_MAGNITUDE:
        raise CheckFailure(
            f"“{label}” needs one number below a billion, such as -7, 2.5, 1/3 or 2/sqrt(5).",
            status="not attempted",
        )
    return float(value.item())


def create_diagnosed_failure(
    statement: str, cause: Misconception, picture: Picture | None = None
) -> CheckFailure:
    """Return `statement`, followed by the explanation of `cause`, with `picture`."""
    return CheckFailure(f"{statement} {cause.prefix}{cause.text}", diagnoses=(cause.name,), picture=picture)


def create_failure(statement: str, actual: ArrayLike, wrong_values: WrongValues, advice: str) -> CheckFailure:
    """Return `statement`, followed by the diagnosis of `actual` from `wrong_values`, or else by `advice`."""
    candidates = [(misconception, np.asarray(value, float)) for misconception, value in wrong_values]
    if diagnosis := diagnose_value(np.asarray(actual, float), candidates):
        return CheckFailure(f"{statement} {diagnosis.message}", diagnoses=diagnosis.names)
    return CheckFailure(f"{statement} {advice}")


def check_number(actual: float, expected: float, name: str, wrong_values: WrongValues, advice: str) -> None:
    """Raise a CheckFailure unless `actual`, the value given for `name`, is `expected`.

    Rounding is accepted unless `expected` is an integer.
    """
    is_integer = matches_value(expected, round(expected))
    if matches_value(actual, expected, allow_rounding=not is_integer):
        return
    if actual % 1 and np.isclose(actual, expected, rtol=0.05):
        advice = "It is close. If you rounded, keep at least three significant figures in every step."
    raise create_failure(f"{name} is not {format_numbers(actual)}.", actual, wrong_values, advice)
