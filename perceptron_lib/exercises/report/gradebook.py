"""Write who has done what as CSV."""

import csv
import re
from collections.abc import Sequence
from io import StringIO

from ..attempts.history import RIGHT_OUTCOMES
from .counts import count_practice
from .students import Student

FORMULA_START = re.compile(r"\s*[-=+@－＝＋＠]")
SUMMARY_COLUMNS = [
    "student",
    "id",
    "late",
    "files read",
    "files skipped",
    "exercises tried",
    "exercises right at first",
    "exercises right in the end",
    "predictions made",
    "practice questions",
    "practice questions right",
]


def render_gradebook(students: Sequence[Student], subjects: Sequence[str]) -> str:
    """Return a row for each of `students`, with a column for each exercise and prediction in `subjects`."""
    exercises, predictions, topics = (
        [subject for subject in subjects if subject.startswith(f"{kind}:")]
        for kind in ("exercise", "prediction", "practice")
    )
    text = StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_STRINGS)  # so that no locale's separator splits a name
    writer.writerow(
        [*SUMMARY_COLUMNS, *(subject.replace(":", " ", 1) for subject in exercises + predictions)]
    )
    for student in students:
        work = student.work
        exercise_outcomes = [work.get_outcome(subject) for subject in exercises]
        prediction_outcomes = [work.get_outcome(subject) for subject in predictions]
        practice_counts = [count_practice([work], subject) for subject in topics]
        has_predictions = any(outcome != "not recorded" for outcome in prediction_outcomes)
        has_practice = work.covers_course or any(count.question_count for count in practice_counts)
        writer.writerow(
            [
                _escape_formula(student.identity.name),
                student.identity.id,
                ("yes" if student.is_late else "no") if student.identity.system == "Canvas" else None,
                len({file.checksum for file in student.files}),
                student.skipped_count,
                sum(bool(work.attempts.get(subject)) for subject in exercises),
                exercise_outcomes.count("right at first"),
                sum(outcome in RIGHT_OUTCOMES for outcome in exercise_outcomes),
                sum(bool(work.attempts.get(subject)) for subject in predictions) if has_predictions else None,
                sum(count.question_count for count in practice_counts) if has_practice else None,
                sum(count.right_count for count in practice_counts) if has_practice else None,
                *exercise_outcomes,
                *prediction_outcomes,
            ]
        )
    return text.getvalue()


def _escape_formula(text: str) -> str:
    """Return `text`, after an apostrophe if a spreadsheet would evaluate it."""
    return f"'{text}" if FORMULA_START.match(text) else text
