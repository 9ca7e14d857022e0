"""The checker for function exercises. It calls the student's function on fixed cases, then on random ones."""

import dis
import inspect
from collections import Counter
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from ..._utils.course_file import get_convention
from ..._utils.validation import Array
from ...drawing import Scene
from ..feedback.formatting import format_comparison, format_example, format_value
from ..feedback.misconceptions import Misconception
from ..feedback.verdict import CheckFailure, Picture
from .cases import (
    Case,
    CaseGenerator,
    create_arguments,
    create_augmented_arguments,
    create_list_arguments,
    generate_cases,
)
from .comparison import matches_result
from .diagnosis import Diagnosis, diagnose_function
from .faulty_implementations import FaultyImplementation, Function, Implementations, apply_tie_rule
from .parsing import contains_placeholder, parse_numbers
from .source_patterns import parse_source
from .tracer import OutputBuffer, StudentError, get_namespace, run_student_code

type ResultDrawer = Callable[[Case, Array, Array], Scene | None]  # (case, expected, actual)
type ArgumentFactory = Callable[[Case], dict[str, Any]]

RANDOM_CASE_COUNT = 60
MAX_MODE_FRACTION = 0.8  # of results that may be equal, for a diagnosis from the results alone
# Misconceptions about the arguments. Each is diagnosed if the function passes with that argument factory.
ARGUMENT_MISCONCEPTIONS: dict[ArgumentFactory, Misconception] = {
    create_list_arguments: Misconception(
        "for-lists",
        "Your function is right for lists, but it is given NumPy arrays. On an array, + and * work entry by "
        "entry. To put a 1 in front of x, use np.append(1, x).",
    ),
    create_augmented_arguments: Misconception(
        "no-bias", "Your function is right for φ, but the points come without their leading 1. Add it first."
    ),
}
MUTATION = Misconception(
    "mutates",
    "The function modifies an argument, so the caller loses the old values. Both w += … and w[j] = … write "
    "into the caller's array. Start from a copy.",
)


class Trial(NamedTuple):
    """One call of the student's function."""

    case: Case
    values: Sequence[object]  # one for each name in `returns`
    output: str  # captured stdout
    mutated_arguments: dict[str, object]  # their values after the call


@dataclass(frozen=True)
class FunctionChecker:
    """Compares a student's function with `implementations.right`, and diagnoses a difference."""

    implementations: Implementations
    cases: Sequence[Case]  # smallest first, since the first failing case is shown
    random_case: CaseGenerator | None
    returns: tuple[str, ...]  # a name for each returned value
    up_to_scale: bool  # whether any positive multiple of the first returned value passes
    forbidden: Sequence[Function]  # functions that the student must not call
    draw: ResultDrawer | None  # draws a wrong first returned value

    @cached_property
    def all_cases(self) -> list[Case]:
        """The fixed cases, followed by the seeded random ones."""
        random_cases = generate_cases(self.random_case, RANDOM_CASE_COUNT, seed=0) if self.random_case else []
        return [*self.cases, *random_cases]

    @property
    def misconceptions(self) -> list[Misconception]:
        """Those that this checker can diagnose, with repeats."""
        faults = [item for faulty in self.implementations.faulty for item in faulty.misconceptions]
        return [*faults, *ARGUMENT_MISCONCEPTIONS.values(), MUTATION]

    @cached_property
    def _magnitudes(self) -> list[float]:
        """For each returned value, its median non-zero magnitude over the cases."""
        results = [self._evaluate_case(self.implementations.right, case) for case in self.all_cases]
        return [_compute_typical_magnitude(values) for values in zip(*results, strict=True)]

    def __call__(self, answer: object) -> None:
        function = require_function(answer, list(self.all_cases[0]))
        trials: list[Trial] = []
        student_error = None
        try:
            for case in self.all_cases:
                trials.append(self._run_trial(function, case))
        except StudentError as error:
            student_error = error
        self._select_tie_rule(trials)._check_trials(function, trials, student_error)

    def _select_tie_rule(self, trials: list[Trial]) -> "FunctionChecker":
        """Return a checker for the lessons' tie rule or the course's, whichever matches more of `trials`."""
        candidates = apply_tie_rule(self.implementations, get_convention().ties)
        if len(candidates) == 1:
            return self

        def count_matches(candidate: Implementations) -> int:
            return sum(self._find_mismatch([trial], candidate.right) is None for trial in trials)

        return replace(self, implementations=max(candidates, key=count_matches))

    def _check_trials(self, function: Function, trials: list[Trial], error: StudentError | None) -> None:
        """Raise CheckFailure for a wrong result in `trials`, else for `error`, else for a mutation."""
        if error and not self._find_mismatch(trials, self.implementations.right):
            raise self._explain_exception(function, error)
        for index in range(len(self.returns)):
            if trial := self._find_mismatch(trials, self.implementations.right, index + 1):
                raise self._explain_mismatch(function, trials, trial, index)
        for trial in trials:
            for name, value in trial.mutated_arguments.items():
                rows = format_comparison(f"{name} before the call", trial.case[name], "after the call", value)
                raise CheckFailure(
                    f"The results are right, but your function modifies its argument {name}, so the caller "
                    f"loses the old values. Both {name} += … and {name}[j] = … "
                    "write into the caller's array, "
                    f"and a second name for an array is not a copy. Start from {name}.copy().",
                    diagnoses=(MUTATION.name,),
                    example=format_example(trial.case, trial.output, rows),
                )

    def _run_trial(
        self, function: Function, case: Case, factory: ArgumentFactory = create_arguments
    ) -> Trial:
        """Call the student's `function` on `factory(case)`."""
        arguments, original_arguments, output = factory(case), factory(case), OutputBuffer()
        call = partial(function, *arguments.values())
        try:
            result = run_student_code(call, get_namespace(function), output, self.forbidden)
        except StudentError as error:
            error.example = format_example(case, output.getvalue())
            raise
        mutated_arguments = {
            name: value for name, value in arguments.items() if _is_mutated(value, original_arguments[name])
        }
        values = self._unpack_result(result, case, output.getvalue())
        return Trial(case, values, output.getvalue(), mutated_arguments)

    def _unpack_result(self, result: object, case: Case, output: str) -> Sequence[object]:
        """Return one value of `result` for each name in `returns`, or raise CheckFailure."""
        if contains_placeholder(result):
            raise CheckFailure("Replace the ... with your code.", status="not attempted")
        if result is None:
            message = "On this input your function returned None. Is a return missing, or indented too far?"
            message += " Printing a value does not return it." if output else ""
            raise CheckFailure(message, example=format_example(case, output))
        if len(self.returns) == 1:
            return [deepcopy(result) if isinstance(result, list | np.ndarray) else result]
        values = result.tolist() if isinstance(result, np.ndarray) else result
        if not isinstance(values, tuple | list) or len(values) != len(self.returns):
            raise CheckFailure(
                f"Your function should end with: return {', '.join(self.returns)}",
                example=format_example(case, output, {"you returned": format_value(result)}),
            )
        return values

    def _evaluate_case(self, implementation: Function, case: Case) -> Sequence[Any]:
        """Return the values that the author's `implementation` gives for `case`."""
        with np.errstate(all="ignore"):
            result = implementation(*create_arguments(case).values())
        return [result] if len(self.returns) == 1 else result

    def _find_mismatch(
        self, trials: Sequence[Trial], implementation: Function, value_count: int | None = None
    ) -> Trial | None:
        """Return the first trial that differs from `implementation` in its first `value_count` values."""
        for trial in trials:
            for index, expected in enumerate(self._evaluate_case(implementation, trial.case)[:value_count]):
                up_to_scale = self.up_to_scale and index == 0
                if not matches_result(trial.values[index], expected, self._magnitudes[index], up_to_scale):
                    return trial
        return None

    def _explain_exception(self, function: Function, error: StudentError) -> CheckFailure:
        """Return the failure for `error`, which a call of `function` raised."""
        create_failure = partial(CheckFailure, example=error.example, status="error")
        if error.exceeded_limit:
            return create_failure(str(error))
        if diagnosis := self._diagnose_arguments(function):
            return create_failure(f"{error}\n{diagnosis.message}", diagnoses=diagnosis.names)
        return create_failure(f"{error}{_describe_global_data(function)}")

    def _explain_mismatch(
        self, function: Function, trials: list[Trial], trial: Trial, index: int
    ) -> CheckFailure:
        """Return the failure for `trial`, in which the returned value at `index` is wrong."""
        name, actual = self.returns[index], trial.values[index]
        expected = self._evaluate_case(self.implementations.right, trial.case)[index]
        rows = format_comparison(f"expected {name}", expected, f"your {name}", actual)
        diagnosis = (
            self._diagnose_results(function, trials, index)
            or self._diagnose_arguments(function)
            or Diagnosis(self._describe_mismatch(trials, trial, index) + _describe_global_data(function), ())
        )
        return CheckFailure(
            diagnosis.message,
            diagnoses=diagnosis.names,
            example=format_example(trial.case, trial.output, rows),
            picture=self._create_picture(trial.case, expected, actual) if index == 0 else None,
        )

    def _create_picture(self, case: Case, expected: Array, actual: object) -> Picture | None:
        values = parse_numbers(actual)
        if (
            self.draw
            and values is not None
            and values.shape == np.shape(expected)
            and abs(values).max() < 1e9
        ):
            return partial(self.draw, case, expected, values)
        return None

    def _diagnose_results(self, function: Function, trials: list[Trial], index: int) -> Diagnosis | None:
        """Match `trials` with the faulty implementations on all returned values, then on those to `index`."""
        # Results that depend on a global array can match a faulty implementation by coincidence.
        reads_global_array = any(not np.isscalar(value) for value in _find_global_data(function).values())
        if reads_global_array:
            return None

        def matches_results(faulty: FaultyImplementation, value_count: int) -> bool:
            return self._find_mismatch(trials, faulty.function, value_count) is None

        # Many different bugs match a few results, or nearly constant ones. Only the source can identify one.
        require_evidence = len(trials) < len(self.cases) or (
            _compute_mode_fraction([trial.values[index] for trial in trials]) > MAX_MODE_FRACTION
        )
        source = parse_source(function)
        for value_count in sorted({index + 1, len(self.returns)}, reverse=True):
            matches = partial(matches_results, value_count=value_count)
            if diagnosis := diagnose_function(self.implementations.faulty, matches, source, require_evidence):
                return diagnosis
        return None

    def _diagnose_arguments(self, function: Function) -> Diagnosis | None:
        """Return a diagnosis if `function` passes when its arguments have another form."""
        for factory, misconception in ARGUMENT_MISCONCEPTIONS.items():
            trials = (self._run_trial(function, case, factory) for case in self.all_cases)
            try:
                if not any(self._find_mismatch([trial], self.implementations.right) for trial in trials):
                    return Diagnosis(misconception.prefix + misconception.text, (misconception.name,))
            except (StudentError, CheckFailure):
                continue
        return None

    def _describe_mismatch(self, trials: list[Trial], trial: Trial, index: int) -> str:
        """Return feedback on the value at `index` of `trial`, which no misconception explains."""
        right, name = self.implementations.right, self.returns[index]
        actual, expected = trial.values[index], self._evaluate_case(right, trial.case)[index]
        for order in permutations(range(len(self.returns))):
            reordered = [item._replace(values=[item.values[i] for i in order]) for item in trials]
            if not self._find_mismatch(reordered, right):
                return (
                    f"The values are right, but in another order. End with: return {', '.join(self.returns)}"
                )
        if isinstance(expected, str):
            options = sorted({self._evaluate_case(right, case)[index] for case in self.all_cases})
            if not any(matches_result(actual, option, magnitude=0) for option in options):
                return f"Return just one of these strings: {', '.join(map(repr, options))}."
        elif (values := parse_numbers(actual)) is None:
            return f"Your {name} has type {type(actual).__name__}, and should be {_describe_shape(expected)}."
        elif values.squeeze().shape != np.squeeze(expected).shape:
            return f"Your {name} is {_describe_shape(values)}, and should be {_describe_shape(expected)}."
        elif np.allclose(values.squeeze(), np.squeeze(expected), rtol=0.01, atol=0):
            return f"Your {name} is within 1%, but not close enough. Look for rounding, or an added constant."
        advice = "Work through this input by hand, beside your code. Anything that you print is shown here."
        if (
            len(trials) == len(self.all_cases) > 1
            and _compute_mode_fraction([item.values[index] for item in trials]) == 1
        ):
            return f"Your {name} is the same on every input. {advice}"
        return advice


def require_function(answer: object, parameters: Sequence[str]) -> Function:
    """Return `answer` if it is a function that accepts `parameters` in order, or raise CheckFailure."""
    if not callable(answer):
        raise CheckFailure(
            f"The answer should be a function, but it is {format_value(answer)}. "
            "Pass the function's name, without parentheses."
        )
    try:
        names = list(inspect.signature(answer).bind(*parameters).arguments)
        is_compatible = names == list(parameters) or sorted(names) != sorted(parameters)
    except TypeError:
        is_compatible = False
    except ValueError:  # a built-in function may have no signature
        is_compatible = True
    if not is_compatible:
        message = f"The function must take the arguments ({', '.join(parameters)}), in that order."
        raise CheckFailure(message, status="error")
    return answer


def _is_mutated(value: object, original: Array) -> bool:
    return isinstance(value, np.ndarray) and not np.array_equal(
        value, original, equal_nan=value.dtype == float
    )


def _compute_typical_magnitude(results: Sequence[object]) -> float:
    """Return the median of the finite, non-zero maximum norms of `results`, or 1 if there are none."""
    norms = [abs(values).max(initial=0) for values in map(parse_numbers, results) if values is not None]
    return float(np.median([norm for norm in norms if 0 < norm < np.inf] or 1))


def _compute_mode_fraction(results: Sequence[object]) -> float:
    """Return the relative frequency of the most common string or array entry in `results`."""
    counts: Counter[object] = Counter()
    for result in results:
        values = parse_numbers(result)
        counts.update([str(result).lower()] if values is None else values.ravel().tolist())
    return max(counts.values()) / counts.total() if counts else 1


def _find_global_data(function: Function) -> dict[str, object]:
    """Return the global numbers and collections that `function` reads, by name."""
    if not inspect.isfunction(function):
        return {}
    instructions = dis.get_instructions(function)
    names = [instruction.argval for instruction in instructions if instruction.opname == "LOAD_GLOBAL"]
    values = {name: function.__globals__.get(name) for name in names}
    return {
        name: value
        for name, value in values.items()
        if isinstance(value, np.ndarray | list | set | float | int)
    }


def _describe_global_data(function: Function) -> str:
    """Return a line that names the global data that `function` reads, or "" if it reads none."""
    names = ", ".join(_find_global_data(function))
    return names and f"\nYour function reads {names} from the notebook, not from its arguments."


def _describe_shape(value: Array | float) -> str:
    if isinstance(value, bool):
        return "True or False"
    return f"an array of shape {np.shape(value)}" if np.ndim(value) else "one number"
