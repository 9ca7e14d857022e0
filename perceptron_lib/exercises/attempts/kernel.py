"""Record each displayed verdict as an attempt, and keep the attempts in the notebook that is running.

The history of an exercise is merged from this kernel's memory, the notebook on disk, and the cell's metadata,
which JupyterLab sends with each execute request. `saved_notebook.py` describes the stored format.
"""

import ast
import json
import os
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import Any

import anywidget
import traitlets
from IPython import get_ipython

from ...explore.jupyter.workarounds import get_cell_id, is_jupyterlab_request
from ..checkers.source_patterns import parse_source
from ..feedback.formatting import format_value
from .history import Attempt, Submission, Work, merge_attempts
from .saved_notebook import METADATA_KEY, METADATA_VERSION, read_metadata, read_notebook

DIGEST_LENGTH = 12

_histories: dict[str, list[Attempt]] = {}  # by subject, for each one that this kernel has checked


class MetadataWriter(anywidget.AnyWidget):
    """Makes JupyterLab add `subjects` to the record `key` in the metadata of the cell `cell_id`."""

    _esm = files(__package__).joinpath("metadata-writer.js").read_text(encoding="utf-8")
    cell_id = traitlets.Unicode().tag(sync=True)
    key = traitlets.Unicode(METADATA_KEY).tag(sync=True)
    version = traitlets.Int(METADATA_VERSION).tag(sync=True)
    subjects = traitlets.Dict().tag(sync=True)


def record_attempt(submission: Submission, request: dict[str, Any]) -> list[Attempt]:
    """Add `submission`, which the execute `request` made, to its exercise's history, and return that.

    A blank answer is not added, nor is one that repeats the last attempt.
    """
    name, answers, status, diagnoses = submission
    subject = f"exercise:{name}"
    saved_work, cell_attempts = _read_saved_notebook(), []
    with suppress(ValueError):  # unreadable metadata must not stop a student from checking an answer
        cell_attempts = dict(read_metadata(request.get("metadata", {}))).get(subject, [])
    saved_attempts = saved_work.attempts.get(subject, []) if saved_work else []
    history = merge_attempts([[*saved_attempts, *cell_attempts, *_histories.get(subject, [])]])
    is_history_known = (
        subject in _histories
        or is_jupyterlab_request(request)
        or (saved_work is not None and subject not in saved_work.lost_subjects)
    )
    answer = _compute_digest([_serialise_answer(answer) for answer in answers])
    attempt: Attempt = {"id": "", "status": status, "diagnoses": list(diagnoses), "answer": answer}
    if status != "not attempted" and not (history and _is_repeat(attempt, history[-1])):
        if get_cell_id(request):  # batch execution has no cell id, and must give the same file on every run
            attempt["time"] = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        if not history and not is_history_known:
            attempt["gap"] = True
        attempt["id"] = _compute_digest([history[-1:], attempt])
        history.append(attempt)
    _histories[subject] = history
    return history


def create_metadata_writers(
    name: str, history: list[Attempt], request: dict[str, Any]
) -> list[MetadataWriter]:
    """Return a widget that stores the `history` of exercise `name` in the cell of `request`, if it can."""
    if history and is_jupyterlab_request(request) and (cell_id := get_cell_id(request)):
        return [MetadataWriter(cell_id=cell_id, subjects={f"exercise:{name}": history})]
    return []


def _is_repeat(attempt: Attempt, previous: Attempt) -> bool:
    """Return whether `attempt` has the answer and verdict of `previous`, which may lack an answer digest."""
    return (
        previous.get("answer", attempt["answer"]) == attempt["answer"]
        and previous["status"] == attempt["status"]
        and previous["diagnoses"] == attempt["diagnoses"]
    )


def _serialise_answer(answer: object) -> str:
    """Return text for `answer` that ignores formatting and comments, and is equal in every kernel."""
    return ast.unparse(parse_source(answer)) if callable(answer) else format_value(answer, 12)


def _compute_digest(value: object) -> str:
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:DIGEST_LENGTH]


@cache
def _read_saved_notebook() -> Work | None:
    """Return the work in this kernel's notebook as it was at the first check, or None if it cannot be read.

    VS Code names the file in a variable, and Jupyter Server in the environment. Colab has no file.
    """
    variables = getattr(get_ipython(), "user_ns", {})
    path = variables.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME", "")
    try:
        return read_notebook(json.loads(Path(path).read_bytes()))
    except (OSError, ValueError):
        return None
