"""The feedback that an author attaches to a wrong answer."""

import ast
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from ..._utils.ties import Ties

OPTION_PREFIX = "option-"  # "option-b" is the diagnosis of the wrong choice b


@dataclass(frozen=True)
class Misconception:
    """A named cause of a wrong answer.

    It is diagnosed from the student's results, so `text` must describe what the code computes, and be true of
    any code with those results. A `text` that makes a claim about the source needs `evidence`.
    """

    name: str  # reported in `Verdict.diagnoses`; variants of one misconception share it
    text: str
    evidence: Callable[[ast.AST], bool] | None = None  # must hold for the student's syntax tree
    prefix: str = "Likely cause: "
    valid_ties: tuple[Ties, ...] = ()  # the tie rules of courses in which this is a right answer


type Feedback = str | Misconception | Sequence[str | Misconception]  # a sequence lists alternatives


def as_misconceptions(feedback: Feedback, name: str = "") -> list[Misconception]:
    """Convert `feedback` to a list. A string is shown verbatim, and is named `name` or else after itself."""
    if isinstance(feedback, Misconception):
        return [feedback]
    if isinstance(feedback, str):
        return [Misconception(name or feedback, feedback, evidence=_accept_any_source, prefix="")]
    if not isinstance(feedback, Sequence):
        raise ValueError(f"Feedback in wrong must be a string or a Misconception, got {feedback!r}.")
    return [
        misconception for alternative in feedback for misconception in as_misconceptions(alternative, name)
    ]


def _accept_any_source(_tree: ast.AST) -> bool:
    return True


def get_names(misconceptions: Iterable[Misconception]) -> tuple[str, ...]:
    """Return the distinct names of `misconceptions`, in order."""
    return tuple(dict.fromkeys(misconception.name for misconception in misconceptions))
