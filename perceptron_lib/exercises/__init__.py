"""Checked exercises, a student's own update rule, practice, homework and the class report."""

from importlib import import_module
from typing import TYPE_CHECKING

from . import lessons
from .authoring import add
from .feedback.misconceptions import Misconception
from .feedback.verdict import CheckFailure
from .registry import EXERCISES, check, hint, solution

__all__ = [
    "EXERCISES",
    "CheckFailure",
    "Misconception",
    "add",
    "build_class_report",
    "check",
    "explore_rule",
    "hint",
    "lessons",
    "solution",
    "start_practice",
    "worksheet",
    "worksheets",
]

_LAZY_ATTRIBUTES = {
    "build_class_report": ".report.class_report",
    "explore_rule": ".rule_figure",
    "start_practice": ".practice",
    "worksheet": ".homework.worksheet",
    "worksheets": ".homework.worksheet",
}

if TYPE_CHECKING:
    from .homework.worksheet import worksheet, worksheets
    from .practice import start_practice
    from .report.class_report import build_class_report
    from .rule_figure import explore_rule
else:

    def __getattr__(name: str) -> object:
        """Import the names that checking an answer does not need on first access."""
        if name in _LAZY_ATTRIBUTES:
            return getattr(import_module(_LAZY_ATTRIBUTES[name], __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
