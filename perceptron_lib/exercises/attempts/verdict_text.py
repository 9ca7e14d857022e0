"""Read a verdict that version 0.1 or 0.2 saved. They stored only the text of the last one."""

from functools import cache
from importlib.resources import files
from zlib import crc32

from .history import Attempt

STATUSES_BY_HEADING = {"✓ Right.": "right", "✗ Not yet.": "wrong", "✗ It did not run.": "error"}
BLANK_HEADING = "This one is not attempted yet."


def parse_verdict_text(text: str) -> list[Attempt] | None:
    """Return the attempt that `text` records: an empty list for a blank answer, and None for no verdict."""
    if text.startswith(BLANK_HEADING):
        return []
    for heading, status in STATUSES_BY_HEADING.items():
        if text.startswith(heading):
            diagnoses = [] if status == "right" else find_diagnoses(text)
            attempt_id = f"{crc32(text.encode(errors='replace')):08x}"
            return [{"id": attempt_id, "status": status, "diagnoses": diagnoses, "gap": True}]
    return None


def find_diagnoses(message: str) -> list[str]:
    """Return the names of the misconceptions whose feedback ends a line of `message`.

    A line with a bullet is one of several possible causes, and so is no diagnosis.
    """
    lines = [line for line in message.splitlines() if not line.startswith("•")]
    names = (name for line in lines for name, ending in _load_endings() if line.endswith(ending))
    return list(dict.fromkeys(names))


@cache
def _load_endings() -> list[tuple[str, str]]:
    """Return each misconception's present name, paired with the end of a feedback text of those versions."""
    rows = files(__package__).joinpath("feedback_endings.txt").read_text(encoding="utf-8").splitlines()
    return [(name, ending) for name, _, ending in (row.partition(" ") for row in rows)]
