"""Practice questions with fresh numbers, which the website and a notebook both show."""

from pathlib import Path

from .topics import TOPICS, list_misconceptions

__all__ = ["TOPICS", "list_misconceptions", "start_practice"]


def start_practice(topic: str | None = None, *, results_path: str | Path | None = "my-practice.json") -> None:
    """Display practice questions in a notebook, in the course's convention.

    `topic` is a key of `TOPICS`, or "exam" for a mixed exam. By default, the last question is resumed.
    Results are kept in the work file `results_path`, or only in memory if it is None.
    """
    from .notebook import NotebookPractice  # the website has no ipywidgets

    NotebookPractice(topic, results_path).display()
