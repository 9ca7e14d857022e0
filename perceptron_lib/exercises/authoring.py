"""`add`, which defines an exercise. The course's lessons and a teacher's notebook both call it."""

import inspect
import json
from collections.abc import Mapping, Sequence
from textwrap import dedent
from typing import Any

import numpy as np

from .._utils.validation import Array
from .checkers.cases import Case, CaseGenerator
from .checkers.faulty_implementations import Function, Implementations
from .checkers.functions import FunctionChecker, ResultDrawer
from .checkers.parsing import parse_numbers
from .checkers.values import ChoiceChecker, ExpectedValue, ValueChecker
from .feedback.formatting import format_value
from .feedback.misconceptions import Feedback, Misconception, as_misconceptions
from .feedback.verdict import CheckFailure
from .registry import EXERCISES, Checker, Exercise, ExerciseKind


def add(
    name: str,
    *,
    right: object,
    wrong: Mapping[Any, Feedback | Mapping[Any, Feedback]] | None = None,
    hints: Sequence[str] = (),
    why: str = "",
    solution: str | None = None,
    checker: Checker | None = None,
    misconceptions: Sequence[Misconception] = (),
    cases: Sequence[Case] = (),
    random_case: CaseGenerator | None = None,
    function_name: str | None = None,
    returns: Sequence[str] = ("result",),
    up_to_scale: bool = False,
    forbidden: Sequence[Function] = (),
    draw: ResultDrawer | None = None,
) -> None:
    """Register an exercise for `check(name, ...)`, replacing any earlier one of your own with that name.

    Parameters
    ----------
    right : number, list of numbers, dict of those, letter, function or Implementations
        The right answer. With a dict, `check` takes one answer for each key.
    wrong : dict
        Maps each anticipated wrong answer (a list as a tuple) to its feedback: a string, a `Misconception`,
        or a list of alternatives. If `right` is a dict, `wrong` holds one such dict for each key.
    hints, why, solution
        The hints, the explanation, and the solution's source code (by default, derived from `right`).
    checker : function
        For a question with many right answers: takes the answers, and raises `CheckFailure` if they are
        wrong. `right` is then only the model answer.
    misconceptions : list of Misconception
        Those that `checker` names in `diagnoses`. The class report takes its explanations from them.
    cases, random_case, returns, up_to_scale, forbidden, draw
        For a function: see `FunctionChecker`.
    function_name : str
        The name of the student's function. By default, that of `right`.
    """
    if not isinstance(name, str):
        raise ValueError(f"name must be a string, got {name!r}.")
    if checker and wrong:
        raise ValueError("wrong cannot be combined with checker. Raise CheckFailure(feedback) in checker.")
    feedback: Mapping[Any, Any] = wrong or {}
    right_values: dict[str, Array] = {}
    kind: ExerciseKind
    if callable(right) or isinstance(right, Implementations):
        kind = "code"
        implementations = right if isinstance(right, Implementations) else Implementations(right)
        default_name = getattr(implementations.right, "__name__", "")
        parts = [function_name or (default_name if default_name.isidentifier() else "answer")]
        solution = _get_source(implementations.right) if solution is None else solution
        if checker is None:
            implementations = _add_wrong_functions(implementations, feedback)
            checker = FunctionChecker(
                implementations, cases, random_case, tuple(returns), up_to_scale, forbidden, draw
            )
            if callable(right):  # the tests validate the lessons' Implementations, which keeps import fast
                _validate_function_checker(checker, right)
        wrong_submissions = [([function], text) for function, text in feedback.items()]
    elif isinstance(right, str) and parse_numbers(right) is None:
        kind, parts = "choice", ["answer"]
        solution = f"answer = {json.dumps(right, ensure_ascii=False)}" if solution is None else solution
        checker = checker or ChoiceChecker(right, feedback)
        wrong_submissions = [([str(option)], text) for option, text in feedback.items()]
    else:
        if not isinstance(right, Mapping):
            right, feedback = {"answer": right}, {"answer": feedback}
        if not right or not all(part in right and isinstance(feedback[part], Mapping) for part in feedback):
            raise ValueError(f"wrong must map keys of right, {list(right)}, to dicts of wrong answers.")
        right_values = {part: _parse_answer(answer, "right") for part, answer in right.items()}
        kind, parts = "fields", list(right_values)
        solution = _format_assignments(right_values) if solution is None else solution
        checker = checker or _create_value_checker(right_values, feedback)
        wrong_submissions = [
            (list((right_values | {part: answer}).values()), text)
            for part in feedback
            for answer, text in feedback[part].items()
        ]
    for answers, text in wrong_submissions:
        _validate_feedback(checker, answers, text)
    hints = (hints,) if isinstance(hints, str) else tuple(hints)
    solution, declared = dedent(solution).strip(), tuple(as_misconceptions(misconceptions))
    EXERCISES[name] = Exercise(kind, tuple(parts), checker, hints, solution, why, right_values, declared)


def _add_wrong_functions(base: Implementations, wrong: Mapping[Any, Feedback]) -> Implementations:
    """Return a copy of `base` that also holds the functions in `wrong`."""
    implementations = Implementations(base.right, list(base.faulty))
    for function, feedback in wrong.items():
        if not callable(function):
            raise ValueError(f"right is a function, so each key of wrong must be one too, got {function!r}.")
        implementations.register_fault(*as_misconceptions(feedback))(function)
    return implementations


def _create_value_checker(
    right_values: Mapping[str, Array], wrong: Mapping[str, Mapping[object, Feedback]]
) -> ValueChecker:
    expected_values = []
    for part, value in right_values.items():
        wrong_values = [
            (misconception, _parse_answer(answer, "each key of wrong"))
            for answer, feedback in wrong.get(part, {}).items()
            for misconception in as_misconceptions(feedback)
        ]
        expected_values.append(ExpectedValue(part, value, wrong_values))
    return ValueChecker(expected_values)


def _parse_answer(answer: object, parameter: str) -> Array:
    values = parse_numbers(answer)
    if values is None or not values.size or not np.isfinite(values).all():
        raise ValueError(
            f"{parameter} must be finite numbers, a letter or a function, got {format_value(answer)}."
        )
    return values


def _format_assignments(right_values: Mapping[str, Array]) -> str:
    """Return source code that assigns each of `right_values`, unabridged."""
    literals = {
        part: np.array2string(
            value, separator=", ", threshold=value.size, formatter={"float_kind": "{:.12g}".format}
        )
        for part, value in right_values.items()
    }
    return "\n".join(f"{part} = {' '.join(literal.split())}" for part, literal in literals.items())


def _get_source(function: Function) -> str:
    try:
        return inspect.getsource(function)
    except (OSError, TypeError):
        return ""


def _validate_function_checker(checker: FunctionChecker, right: Function) -> None:
    """Raise a ValueError unless the cases match the parameters of `right`, and `right` passes."""
    parameters = list(inspect.signature(right).parameters)
    if not checker.all_cases or any(
        not isinstance(case, Mapping) or list(case) != parameters for case in checker.all_cases
    ):
        raise ValueError(
            f"Give cases or random_case. Each case must be a dict of {', '.join(parameters)}, in that order."
        )
    try:
        checker(right)
    except CheckFailure as failure:
        raise ValueError(f"right does not pass its own check: {failure.verdict!r}") from None


def _validate_feedback(checker: Checker, answers: Sequence[object], feedback: Feedback) -> None:
    """Raise a ValueError unless `checker` rejects `answers` with `feedback`."""
    try:
        checker(*answers)
        outcome = "it cannot be told from right. If it is a function, add a case on which they differ."
    except CheckFailure as failure:
        if all(misconception.text in str(failure) for misconception in as_misconceptions(feedback)):
            return
        outcome = f"it gets this instead: {failure}"
    names = ", ".join(getattr(answer, "__name__", None) or format_value(answer) for answer in answers)
    raise ValueError(f"The feedback on the wrong answer {names} would never be shown: {outcome}")
