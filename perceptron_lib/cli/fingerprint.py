"""Detect how a copy of a notebook has changed since `perceptron-course` wrote it.

Each copy stores its original fingerprints in `metadata["perceptron_course"]`:

- Version 2 is `{"version": 2, "content": ..., "document": ...}`. `content` covers everything but the fields
  that Jupyter writes when it runs and saves a notebook. `document` covers those too.
- Version 1 is `{"version": 1, "cells": ...}`, which covers only the cells' text.
"""

import hashlib
import json
import re
from collections.abc import Mapping
from typing import Any

from ..publish.cleaning import CHECKSUM_KEY

type Notebook = dict[str, Any]  # parsed JSON

STAMP_KEY = "perceptron_course"
STAMP_VERSION = 2
GENERATED_NOTEBOOK_METADATA = {STAMP_KEY, CHECKSUM_KEY, "kernelspec", "language_info", "widgets"}
GENERATED_CELL_METADATA = {"collapsed", "execution", "ExecuteTime", "outputs_hidden", "scrolled", "trusted"}
# JupyterLab's property inspector writes these defaults, and empty values, into each selected cell.
DEFAULT_METADATA = {"deletable": True, "editable": True}


def create_stamp(notebook: Notebook) -> dict[str, int | str]:
    """Return the value of `metadata[STAMP_KEY]` for a new copy of `notebook`."""
    return {"version": STAMP_VERSION, "content": hash_content(notebook), "document": _hash_document(notebook)}


def get_stamp(notebook: Notebook) -> Mapping[str, object]:
    """Return the stamp of `notebook`, which is empty if `perceptron-course` did not write it."""
    return notebook["metadata"].get(STAMP_KEY, {})


def is_edited(notebook: Notebook) -> bool:
    """Return whether the user has edited `notebook`. With no known stamp, assume so."""
    match get_stamp(notebook):
        case {"version": 2, "content": fingerprint}:
            return fingerprint != hash_content(notebook)
        case {"version": 1, "cells": fingerprint}:
            return fingerprint != _hash_cell_text(notebook)
    return True


def is_pristine(notebook: Notebook) -> bool:
    """Return whether the stamp proves that nothing in `notebook` has changed, outputs included."""
    return get_stamp(notebook).get("document") == _hash_document(notebook)


def hash_content(notebook: Notebook) -> str:
    """Return a fingerprint of the cells' types, sources and attachments, and of all user-set metadata."""
    cells = [
        (
            cell["cell_type"],
            "".join(cell["source"]),
            cell.get("attachments") or {},
            _normalize_cell_metadata(cell["metadata"]),
        )
        for cell in notebook["cells"]
    ]
    cells = [cell for cell in cells if cell != ("code", "", {}, {})]  # Shift+Enter appends an empty cell
    metadata = {
        key: value for key, value in notebook["metadata"].items() if key not in GENERATED_NOTEBOOK_METADATA
    }
    kernel_name = notebook["metadata"].get("kernelspec", {}).get("name")
    return _hash_text(json.dumps([cells, metadata, kernel_name], sort_keys=True))


def _normalize_cell_metadata(metadata: Mapping[str, object]) -> dict[str, object]:
    """Return `metadata` without generated keys, default values and empty values, at any depth."""
    normalized = {}
    for key, value in metadata.items():
        if isinstance(value, dict):
            value = _normalize_cell_metadata(value)
        if key not in GENERATED_CELL_METADATA and value not in ("", [], {}, DEFAULT_METADATA.get(key)):
            normalized[key] = value
    return normalized


def _hash_document(notebook: Notebook) -> str:
    """Return a fingerprint of the whole of `notebook` except its stamp."""
    metadata = notebook["metadata"] | {STAMP_KEY: None}
    return _hash_text(json.dumps(notebook | {"metadata": metadata}, sort_keys=True))


def _hash_cell_text(notebook: Notebook) -> str:
    """Return the version 1 fingerprint: the non-empty cells' text, without the value of REPOSITORY."""
    cells = [(cell["cell_type"], "".join(cell["source"]).strip()) for cell in notebook["cells"]]
    text = json.dumps([cell for cell in cells if cell[1]])
    return _hash_text(re.sub(r'REPOSITORY = \\"[^\\]*', "", text))


def _hash_text(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
