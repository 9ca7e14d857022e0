"""The attempts at a subject, such as "exercise:03-update", as notebooks and work files store them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict

ATTEMPT_STATUSES = ("right", "wrong", "error")  # a blank answer is no attempt
JSON_TYPE_NAMES = {dict: "an object", list: "an array", str: "a string", int: "an integer"}
MIGRATED_TIME = "1970-01-01T00:00:00.000Z"  # of an attempt that the website made from a stored last verdict

# "right" means that the first attempt is unknown.
type Outcome = Literal["right at first", "right later", "right", "not yet right", "not tried", "not recorded"]
RIGHT_OUTCOMES: tuple[Outcome, ...] = ("right at first", "right later", "right")


class Attempt(TypedDict):
    """One checked answer."""

    id: str
    status: str
    diagnoses: list[str]
    time: NotRequired[str]  # ISO 8601 in UTC; absent if the notebook was not run interactively
    answer: NotRequired[str]  # a digest, which identifies an unchanged answer
    gap: NotRequired[bool]  # whether earlier attempts may be missing


class Submission(NamedTuple):
    """The `answers` that were checked against `exercise`, and the result."""

    exercise: str
    answers: tuple[object, ...]
    status: str
    diagnoses: tuple[str, ...]


@dataclass
class Work:
    """What saved files record. A subject in `attempts` with an empty list is known to be untried."""

    attempts: dict[str, list[Attempt]] = field(default_factory=dict)
    lost_subjects: set[str] = field(default_factory=set)  # their check cells have lost their outputs
    covers_course: bool = False  # whether every subject that is not in `attempts` is untried
    course_id: str | None = None

    def get_outcome(self, subject: str) -> Outcome:
        """Return the result of `subject`. A wrong attempt after a right one does not change it."""
        attempts = self.attempts.get(subject)
        if not attempts:
            is_recorded = (self.covers_course or attempts is not None) and subject not in self.lost_subjects
            return "not tried" if is_recorded else "not recorded"
        if attempts[0]["status"] == "right":
            return "right" if attempts[0].get("gap") else "right at first"
        return "right later" if any(item["status"] == "right" for item in attempts) else "not yet right"


def merge_work(works: Sequence[Work]) -> Work:
    """Return the union of `works`, which are one student's files."""
    subjects = dict.fromkeys(subject for work in works for subject in work.attempts)
    return Work(
        {subject: merge_attempts(work.attempts.get(subject, []) for work in works) for subject in subjects},
        {subject for work in works for subject in work.lost_subjects},
        any(work.covers_course for work in works),
    )


def merge_attempts(histories: Iterable[Sequence[Attempt]]) -> list[Attempt]:
    """Return the distinct attempts in `histories` by time. One with no time follows its predecessor."""
    timed_attempts: dict[str, tuple[str, Attempt]] = {}
    for history in histories:
        time = ""
        for attempt in history:
            time = attempt.get("time", time)
            timed_attempts.setdefault(attempt["id"], (time, attempt))
    return [attempt for _, attempt in sorted(timed_attempts.values(), key=lambda pair: pair[0])]


def parse_attempts(stored: object) -> list[Attempt]:
    """Return the attempts in the JSON value `stored`, or raise a ValueError if it is malformed."""
    attempts = []
    for item in require_type(stored, list, "attempts"):
        require_type(item, dict, "an attempt")
        if item.get("status") not in ATTEMPT_STATUSES:
            raise ValueError(f"an attempt's status must be one of {', '.join(ATTEMPT_STATUSES)}")
        names = require_type(item.get("diagnoses", []), list, "diagnoses")
        attempt: Attempt = {
            "id": require_type(item.get("id"), str, "an attempt's id"),
            "status": item["status"],
            "diagnoses": [require_type(name, str, "a diagnosis") for name in names],
        }
        for key in ("time", "answer"):
            if key in item:
                attempt[key] = require_type(item[key], str, f"an attempt's {key}")
        if item.get("gap") or item.get("time") == MIGRATED_TIME:
            attempt["gap"] = True
        attempts.append(attempt)
    return attempts


def require_type(value: object, expected_type: type, description: str) -> Any:
    """Return the JSON `value`, or raise a ValueError unless it has `expected_type`."""
    if not isinstance(value, expected_type):
        raise ValueError(f"{description} must be {JSON_TYPE_NAMES[expected_type]}, got {value!r:.40}")
    return value


class NewerFormatError(ValueError):
    """Raised for a record that a later version of the library wrote."""


def require_version(record: Mapping[str, object], supported_version: int, description: str) -> None:
    """Raise a ValueError unless the stored `record` has `supported_version`."""
    version = require_type(record.get("version"), int, f"the version of {description}")
    if version != supported_version:
        error_type = NewerFormatError if version > supported_version else ValueError
        raise error_type(f"{description} has version {version}, and this library reads {supported_version}")
