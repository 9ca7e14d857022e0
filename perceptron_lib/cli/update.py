"""Update a user's copy of a notebook without losing any of it.

An edited copy is never overwritten: the latest version is written to NAME-new.ipynb. An unedited copy is
replaced, after a backup to earlier/ unless its stamp proves that nothing in it has changed.
"""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import count
from pathlib import Path

from .._utils.files import write_atomically
from .fingerprint import STAMP_KEY, create_stamp, get_stamp, hash_content, is_edited, is_pristine

BACKUP_DIRECTORY = "earlier"


class Outcome(Enum):
    """What `update_notebook` did."""

    COPIED = auto()
    UPDATED = auto()
    UP_TO_DATE = auto()
    EDITED = auto()  # the copy is the latest version, with the user's edits
    WRITTEN_SEPARATELY = auto()  # the latest version has another file name


@dataclass(frozen=True)
class CopyStatus:
    """The result of inspecting a path. The defaults describe a file that must not be overwritten."""

    is_latest: bool = False
    is_based_on_latest: bool = False
    is_replaceable: bool = False
    needs_backup: bool = False


def update_notebook(text: str, default_path: Path) -> tuple[Outcome, str]:
    """Ensure that the notebook `text` is at or beside `default_path`. Return the outcome and a message."""
    notebook = json.loads(text)
    notebook["metadata"][STAMP_KEY] = create_stamp(notebook)
    latest_fingerprint = hash_content(notebook)
    for path in _generate_candidate_paths(default_path, "-new"):
        status = _inspect_copy(path, latest_fingerprint)
        if status.is_based_on_latest or status.is_replaceable:
            break

    did_exist, backup_message = path.exists(), ""
    if not status.is_based_on_latest:
        if status.needs_backup:
            backup_message = f" The previous {path.name} is in {BACKUP_DIRECTORY}/{_back_up_file(path).name}."
        write_atomically(path, json.dumps(notebook, indent=1, ensure_ascii=False).encode())

    kept_message = f"Kept your own {default_path.name}."
    if path != default_path:
        message = f"{kept_message} The latest version is {path.name}.{backup_message}"
        return Outcome.WRITTEN_SEPARATELY, message
    if status.is_based_on_latest:
        return (Outcome.UP_TO_DATE, "") if status.is_latest else (Outcome.EDITED, kept_message)
    return (Outcome.UPDATED, f"Updated {path.name}.{backup_message}") if did_exist else (Outcome.COPIED, "")


def update_support_file(content: bytes, path: Path) -> str:
    """Write `content` to `path`, after a backup of any other content. Return a message about the backup.

    Notebooks refer to a module or a data file by its name, so the latest version must have that name.
    """
    message = ""
    if path.exists():
        if path.read_bytes() == content:
            return ""
        backup_path = _back_up_file(path).relative_to(path.parent).as_posix()
        message = f"Updated {path.name}. The previous {path.name} is in {backup_path}."
        if path.is_symlink():
            path.unlink()
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, content)
    return message


def _inspect_copy(path: Path, latest_fingerprint: str) -> CopyStatus:
    """Compare the file at `path` with its own stamp and with `latest_fingerprint`."""
    if not os.path.lexists(path):
        return CopyStatus(is_replaceable=True)
    try:
        notebook = json.loads(path.read_bytes())
        is_latest = hash_content(notebook) == latest_fingerprint
        return CopyStatus(
            is_latest=is_latest,
            is_based_on_latest=is_latest or get_stamp(notebook).get("content") == latest_fingerprint,
            is_replaceable=not is_edited(notebook) and not path.is_symlink(),
            needs_backup=not is_pristine(notebook),
        )
    except (OSError, ValueError, LookupError, TypeError, AttributeError):  # unreadable, or not a notebook
        return CopyStatus()


def _back_up_file(path: Path) -> Path:
    """Copy `path` to an unused name in BACKUP_DIRECTORY, and return the backup's path."""
    directory = path.parent / BACKUP_DIRECTORY
    directory.mkdir(exist_ok=True)
    candidates = _generate_candidate_paths(directory / path.name, "-also")
    backup_path = next(candidate for candidate in candidates if not os.path.lexists(candidate))
    write_atomically(backup_path, path.read_bytes())
    return backup_path


def _generate_candidate_paths(path: Path, stem_suffix: str) -> Iterator[Path]:
    """Yield `path`, then `path` with `stem_suffix`, then with `stem_suffix` and 2, 3, and so on."""
    yield path
    yield path.with_stem(path.stem + stem_suffix)
    for number in count(2):
        yield path.with_stem(f"{path.stem}{stem_suffix}-{number}")
