"""The exercise registry, and the functions that a student calls: `check`, `hint` and `solution`."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Literal

from .._utils.validation import Array
from .checkers.parsing import contains_placeholder
from .feedback.misconceptions import Misconception
from .feedback.verdict import CheckFailure, Note, Verdict

# Raises CheckFailure for a wrong answer. For a right one, returns None or a Verdict with a custom message.
type Checker = Callable[..., Verdict | None]
type ExerciseKind = Literal["choice", "fields", "code"]  # an option, numbers or a function


@dataclass(frozen=True)
class Exercise:
    """A registry entry, created by `add`. The question text is in the notebook."""

    kind: ExerciseKind
    parts: tuple[str, ...]  # names of the arguments of `check`, in order
    checker: Checker
    hints: tuple[str, ...]
    solution: str  # source code that defines each name in `parts`
    why: str  # explanation shown with the solution
    right_values: Mapping[str, Array]  # a right answer for each numeric part
    declared_misconceptions: tuple[Misconception, ...] = ()  # those that a custom checker diagnoses

    def list_misconceptions(self) -> list[Misconception]:
        """Return every misconception that a verdict on this exercise can name."""
        built_in = getattr(self.checker, "misconceptions", ())
        return list(dict.fromkeys([*built_in, *self.declared_misconceptions]))


class Registry(MutableMapping[str, Exercise]):
    """The exercises by name. A lesson's are imported on first use, since the website pays for each import."""

    def __init__(self) -> None:
        # By the prefix of a lesson's names, such as "03". Each returns whether its import has finished.
        self.lesson_loaders: dict[str, Callable[[], bool]] = {}
        self._exercises: dict[str, Exercise] = {}
        self._lesson_names: list[str] = []  # these cannot be replaced

    def _load_lessons(self, *prefixes: str) -> None:
        for prefix in prefixes:
            if (loader := self.lesson_loaders.get(prefix)) and loader():
                self.lesson_loaders.pop(prefix, None)
                self._lesson_names += [name for name in self._exercises if _get_prefix(name) == prefix]

    def list_added_names(self) -> list[str]:
        """Return the names that are not the lessons' own."""
        return [name for name in self if name not in self._lesson_names]

    def __getitem__(self, name: str) -> Exercise:
        self._load_lessons(_get_prefix(name))
        if name not in self._exercises:
            self._load_lessons(*self.lesson_loaders)
        return self._exercises[name]

    def __setitem__(self, name: str, exercise: Exercise) -> None:
        self._load_lessons(_get_prefix(name))
        if name in self._lesson_names:
            raise ValueError(f"name={name!r} is one of the course's exercises. Choose another name.")
        self._exercises[name] = exercise

    def __delitem__(self, name: str) -> None:
        del self._exercises[name]

    def __iter__(self) -> Iterator[str]:
        """Yield the lessons' names in the order of the course, and then the others."""
        self._load_lessons(*self.lesson_loaders)
        lesson_names = [
            name for name in sorted(self._lesson_names, key=_get_prefix) if name in self._exercises
        ]
        return iter(dict.fromkeys([*lesson_names, *self._exercises]))

    def __len__(self) -> int:
        self._load_lessons(*self.lesson_loaders)
        return len(self._exercises)

    def __repr__(self) -> str:
        return f"<exercises {', '.join(self)}>"


def _get_prefix(name: str) -> str:
    return str(name).partition("-")[0]


EXERCISES = Registry()
_shown_hint_counts: Counter[str] = Counter()


def get_exercise(name: str) -> Exercise:
    """Return the exercise `name`, or raise a ValueError that lists the closest names."""
    if not isinstance(name, str) or name not in EXERCISES:
        closest_names = get_close_matches(str(name), EXERCISES, cutoff=0)
        raise ValueError(f"name must be an exercise id, got {name!r}. The closest ids are {closest_names}.")
    return EXERCISES[name]


def check(name: str, *answers: object) -> Verdict:
    """Return the verdict on `answers` to the exercise `name`, with its hints and solution attached."""
    exercise = get_exercise(name)
    if len(answers) != len(exercise.parts):
        raise ValueError(f"Call check({name!r}, {', '.join(exercise.parts)}); got {len(answers)} answers.")
    hints = [hint(name, number) for number in range(1, len(exercise.hints) + 1)]
    verdict = _run_checker(exercise, answers)
    return replace(verdict, help=(*hints, solution(name)), exercise=name, answers=answers)


def _run_checker(exercise: Exercise, answers: tuple[object, ...]) -> Verdict:
    answers_by_part = dict(zip(exercise.parts, answers, strict=True))
    if unanswered := [part for part, answer in answers_by_part.items() if contains_placeholder(answer)]:
        return Verdict("not attempted", f"Replace the ... in {', '.join(unanswered)}.")
    try:
        verdict = exercise.checker(*answers)
    except CheckFailure as failure:
        return failure.verdict
    if verdict is None:
        return Verdict("right", exercise.why and f"Compare with our reasoning: {exercise.why}")
    if not isinstance(verdict, Verdict):
        raise TypeError(f"checker must return None or raise CheckFailure, but it returned {verdict!r}.")
    return verdict


def hint(name: str, number: int | None = None) -> Note:
    """Return hint `number` (from 1) of the exercise `name`. By default, return the next one, or the last."""
    hints = get_exercise(name).hints
    if not hints:
        return Note("No hint.", "This exercise has none.")
    if number is None:
        number = _shown_hint_counts[name] = min(_shown_hint_counts[name] + 1, len(hints))
    if number not in range(1, len(hints) + 1):
        raise ValueError(f"number must be from 1 to {len(hints)} for {name!r}, got {number!r}.")
    return Note(f"Hint {number} of {len(hints)}.", hints[number - 1])


def solution(name: str) -> Note:
    """Return the worked solution of the exercise `name`. Its `code` passes `check`."""
    exercise = get_exercise(name)
    return Note("Solution.", exercise.why, exercise.solution)
