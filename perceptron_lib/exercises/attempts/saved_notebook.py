"""Read the attempts in a saved notebook, without executing it.

They are stored in up to three places, which are merged:

- a verdict's output metadata: `"perceptron_lib": {"version": 1, "exercise": NAME, "attempts": [...]}`;
- its cell's metadata, which survives when outputs are cleared:
  `"perceptron_attempts": {"version": 1, "subjects": {SUBJECT: [...]}}`;
- the notebook's metadata, in the same form, if it was downloaded from the website.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from .history import Attempt, Work, merge_attempts, parse_attempts, require_type, require_version
from .verdict_text import parse_verdict_text

METADATA_KEY = "perceptron_attempts"
METADATA_VERSION = 1
CHECK_CALL_PATTERN = re.compile(r"""^[^#\n]*?\bcheck\(\s*["']([^"'\n]+)["']""", re.MULTILINE)

type History = tuple[str, list[Attempt]]  # a subject and its attempts


def read_notebook(notebook: Mapping[str, Any]) -> Work:
    """Return the work in the parsed JSON `notebook`, or raise a ValueError if it is malformed."""
    histories = list(read_metadata(notebook.get("metadata", {})))
    checked_subjects: set[str] = set()
    for cell in require_type(notebook.get("cells"), list, "cells"):
        require_type(cell, dict, "a cell")
        histories += read_metadata(cell.get("metadata", {}))
        if cell.get("cell_type") == "code":
            names = CHECK_CALL_PATTERN.findall(_join_lines(cell.get("source", "")))
            checked_subjects.update(f"exercise:{name}" for name in names)
            histories += _read_outputs(require_type(cell.get("outputs", []), list, "outputs"), names)
    attempts: dict[str, list[Attempt]] = {}
    for subject, history in histories:
        attempts.setdefault(subject, []).extend(history)
    return Work(
        {subject: merge_attempts([history]) for subject, history in attempts.items()},
        lost_subjects=checked_subjects - attempts.keys(),
    )


def read_metadata(metadata: object) -> Iterator[History]:
    """Yield the histories in the `metadata` of a notebook, a cell or an execute request."""
    if (record := require_type(metadata, dict, "metadata").get(METADATA_KEY)) is not None:
        require_version(require_type(record, dict, METADATA_KEY), METADATA_VERSION, METADATA_KEY)
        for subject, stored in require_type(record.get("subjects"), dict, "subjects").items():
            yield subject, parse_attempts(stored)


def _read_outputs(outputs: list[Any], checked_names: list[str]) -> Iterator[History]:
    """Yield the histories in the `outputs` of a cell whose source checks the exercises `checked_names`."""
    text_histories = []
    for output in outputs:
        metadata = require_type(require_type(output, dict, "an output").get("metadata", {}), dict, "metadata")
        description = require_type(metadata.get("perceptron_lib", {}), dict, "an output's metadata")
        if "exercise" in description:
            require_version(description, METADATA_VERSION, "a verdict")
            name = require_type(description["exercise"], str, "an exercise's name")
            yield f"exercise:{name}", parse_attempts(description.get("attempts", []))
        elif checked_names:
            text = _join_lines(require_type(output.get("data", {}), dict, "data").get("text/plain", ""))
            if (history := parse_verdict_text(text)) is not None:
                text_histories.append(history)
    # Up to version 0.2, a verdict did not name its exercise. Several are matched with the calls by position.
    if len(text_histories) == len(checked_names):
        yield from zip((f"exercise:{name}" for name in checked_names), text_histories, strict=True)


def _join_lines(text: object) -> str:
    """Return a notebook's multiline string, which is stored either whole or as a list of lines."""
    lines = text if isinstance(text, list) else [text]
    return "".join(require_type(line, str, "a line of text") for line in lines)
