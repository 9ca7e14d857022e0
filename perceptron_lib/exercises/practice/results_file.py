"""Keep a notebook's practice in a work file, which the website and the class report both read."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ..._utils.files import write_atomically
from ..attempts.history import Attempt, merge_attempts, parse_attempts
from ..attempts.work_file import WORK_FORMAT, WORK_VERSION, read_work_file
from .protocol import Response
from .topics import TOPICS

SESSION_KEY = "practice:session"


def _format_current_time() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


class ResultsFile:
    """The results of the course `course_id` in the work file `path`, or only in memory if that is None."""

    def __init__(self, path: Path | None, course_id: str) -> None:
        self.path, self.course_id = path, course_id
        items = self._read_content()["items"]
        self.history = _get_history(items)
        self.session: object = items.get(SESSION_KEY)

    def _read_content(self) -> dict[str, Any]:
        """Return the file's JSON, or a new file's. Raise a ValueError unless it is this course's."""
        if self.path is None or not self.path.exists():
            # The scope tells a class report that the file says nothing about the website's exercises.
            header = {"format": WORK_FORMAT, "version": WORK_VERSION, "course": self.course_id}
            return {**header, "scope": "practice", "items": {}}
        try:
            content = json.loads(self.path.read_bytes())
            if not isinstance(content, dict) or content.get("format") != WORK_FORMAT:
                raise ValueError("it is not a work file")
            if (course_id := read_work_file(content).course_id) != self.course_id:
                raise ValueError(f"it belongs to the course {course_id!r}, and this is {self.course_id!r}")
        except (ValueError, RecursionError) as error:
            raise ValueError(
                f"Cannot keep results in {self.path.name}: {error}. "
                "Move that file, or pass another results_path."
            ) from None
        return content

    def record_response(self, response: Response) -> None:
        """Keep the session and the attempt of `response` in memory, and then merge them into the file.

        Raise an OSError or a ValueError if the file cannot be updated. The next call then writes them too.
        """
        self.session = response["session"]
        if (attempt := response["attempt"]) and (topic := response["topic"]):
            timed_attempt: Attempt = {**attempt, "time": _format_current_time()}
            self.history[topic] = merge_attempts([[timed_attempt], self.history[topic]])
        if self.path is None:
            return
        content = self._read_content()  # another notebook may have written to it
        items = content["items"]
        for topic, stored_attempts in _get_history(items).items():
            self.history[topic] = merge_attempts([self.history[topic], stored_attempts])
            if self.history[topic]:
                items[f"attempts:practice:{topic}"] = {"attempts": self.history[topic]}
        items[SESSION_KEY], content["saved"] = self.session or {}, _format_current_time()
        write_atomically(self.path, json.dumps(content).encode())


def _get_history(items: dict[str, Any]) -> dict[str, list[Attempt]]:
    """Return each topic's attempts in the work file's `items`."""
    return {
        topic: parse_attempts(items.get(f"attempts:practice:{topic}", {}).get("attempts", []))
        for topic in TOPICS
    }
