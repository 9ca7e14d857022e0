"""Checkers for numeric and multiple-choice answers."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..._utils.validation import Array
from ..feedback.formatting import format_value
from ..feedback.misconceptions import OPTION_PREFIX, Feedback, Misconception, as_misconceptions, get_names
from ..feedback.verdict import CheckFailure
from .comparison import matches_value, round_to_two_figures
from .diagnosis import diagnose_value
from .parsing import parse_numbers


class ExpectedValue(NamedTuple):
    """One numeric part of an exercise."""

    name: str
    right: Array
    wrong: Sequence[tuple[Misconception, Array]]  # the value that each misconception produces


class ValueChecker:
    """Checks `expected_values` in order, and explains the first wrong answer without revealing its value.

    Rounding is accepted unless every expected entry is an integer or has at most two significant figures.
    """

    def __init__(self, expected_values: Sequence[ExpectedValue]) -> None:
        self.expected_values = expected_values
        entries = np.concatenate([expected.right.ravel() for expected in expected_values])
        self.allow_rounding = not ((entries % 1 == 0) | (entries == round_to_two_figures(entries))).all()
        self.misconceptions = [item for expected in expected_values for item, _ in expected.wrong]

    def __call__(self, *answers: object) -> None:
        right_names: list[str] = []
        for expected, answer in zip(self.expected_values, answers, strict=True):
            actual = parse_numbers(answer, expected.right.ndim)
            if actual is not None and matches_value(actual, expected.right, self.allow_rounding):
                right_names.append(expected.name)
                continue
            prefix = f"You have {' and '.join(right_names)} right. " if right_names else ""
            prefix += (
                f"{expected.name} = {format_value(answer if actual is None else actual, 10)} is not right."
            )
            if actual is not None and (diagnosis := diagnose_value(actual, expected.wrong)):
                raise CheckFailure(f"{prefix} {diagnosis.message}", diagnoses=diagnosis.names)
            raise CheckFailure(f"{prefix} {self._describe_mismatch(actual, expected.right)}")

    def _describe_mismatch(self, actual: Array | None, expected: Array) -> str:
        """Return feedback on a wrong value `actual` that no misconception explains."""
        if actual is None or actual.squeeze().shape != expected.squeeze().shape:
            if expected.size == 1:
                return "It should be one number, such as 2.5, 1 / 3 or 3**0.5."
            return f"It should be a list of {' lists of '.join(map(str, expected.shape))} numbers."
        actual, expected = actual.ravel(), expected.ravel()
        wrong_indices = [
            str(index)
            for index in range(expected.size)
            if not matches_value(actual[index], expected[index], self.allow_rounding)
        ]
        if self.allow_rounding and np.allclose(actual, expected, rtol=0.1) and (actual % 0.5).any():
            return "It is close. If you rounded, keep at least three significant figures in every step."
        if len(wrong_indices) < expected.size:
            entries = "entry at index {} is" if len(wrong_indices) == 1 else "entries at indices {} are"
            return f"Only the {entries.format(' and '.join(wrong_indices))} wrong."
        if matches_value(-actual, expected, self.allow_rounding):
            return "Its magnitude is right, but not its sign."
        return "Go through your working one line at a time, or take a hint."


class ChoiceChecker:
    """Checks an option against `right`. `wrong` maps other options to their feedback."""

    def __init__(self, right: str, wrong: Mapping[str, Feedback]) -> None:
        self.right = _normalise_option(right)
        wrong = {_normalise_option(str(option)): feedback for option, feedback in wrong.items()}
        self.wrong = {
            option: as_misconceptions(feedback, f"{OPTION_PREFIX}{option}")
            for option, feedback in wrong.items()
        }
        self.misconceptions = [item for items in self.wrong.values() for item in items]

    def __call__(self, answer: object) -> None:
        option = _normalise_option(answer) if isinstance(answer, str) else ""
        if option == self.right:
            return
        if option in self.wrong:
            message, names = (
                "\n".join(item.text for item in self.wrong[option]),
                get_names(self.wrong[option]),
            )
            raise CheckFailure(message, diagnoses=names if len(names) == 1 else ())
        if option.isalpha() and (len(option) == 1 or len(self.right) > 1):
            raise CheckFailure(f"It is not {option}. Read the options again, or take a hint.")
        expected_form = 'one letter in quotes, such as "a"' if len(self.right) == 1 else "an option in quotes"
        raise CheckFailure(f"Answer with {expected_form}, not {format_value(answer)}.")


def _normalise_option(option: str) -> str:
    return option.strip(" ().*").lower()
