"""Read the attempts in a work file, which the website's "Save my work" downloads."""

from collections.abc import Mapping
from typing import Any

from .history import MIGRATED_TIME, Work, merge_attempts, parse_attempts, require_type, require_version
from .verdict_text import find_diagnoses

WORK_FORMAT = "perceptron-work"
WORK_VERSION = 1


def read_work_file(content: Mapping[str, Any]) -> Work:
    """Return the work in the parsed JSON `content`, or raise a ValueError if it is malformed."""
    require_version(content, WORK_VERSION, "the work file")
    items = require_type(content.get("items"), dict, "items")
    # Practice in a notebook writes a work file too, which says nothing about exercises or predictions.
    covers_course = content.get("scope") != "practice"
    work = Work(covers_course=covers_course, course_id=require_type(content.get("course"), str, "course"))
    for key, item in items.items():
        kind, _, subject = key.partition(":")
        if kind == "attempts":
            attempts = parse_attempts(require_type(item, dict, "an item").get("attempts"))
            for attempt in attempts:
                if attempt.get("time") == MIGRATED_TIME and not attempt["diagnoses"]:
                    answer = items.get(f"answer:{subject.removeprefix('exercise:')}")
                    attempt["diagnoses"] = _diagnose_stored_answer(answer) if len(attempts) == 1 else []
            work.attempts[subject] = merge_attempts([attempts])
    return work


def _diagnose_stored_answer(item: object) -> list[str]:
    """Return the diagnoses in the verdict of the answer `item`. Version 0.2 stored only their text."""
    match item:
        case {"verdict": {"status": "wrong" | "error", "message": str(message)}}:
            return find_diagnoses(message)
    return []
