"""The teachers' page. It sends the files one at a time, so that a large class is never all in memory."""

from io import BytesIO

from ..exercises.report.catalogue import Catalogue
from ..exercises.report.class_report import ClassReport
from ..exercises.report.submissions import (
    MEGABYTE,
    SkippedFile,
    SubmissionReader,
    SubmittedFile,
    describe_excess,
)

MAX_ZIP_BYTES = 500 * MEGABYTE  # the page holds a whole zip file in memory

_reader = SubmissionReader("", ())


def start_report(course_id: str, subjects: list[str], files: list[tuple[str, int]]) -> dict[str, object]:
    """Start a report on `files`, which are (path, size). Return the `paths` to send, or an `error`."""
    global _reader
    _reader = SubmissionReader(course_id, subjects)
    try:
        selected = _reader.select_files(SubmittedFile(path, size, BytesIO) for path, size in files)
    except ValueError as error:
        return {"error": f"The selection is too large. {error}"}
    for file in selected:
        if file.size > MAX_ZIP_BYTES:
            reason = f"{describe_excess(file.size, MAX_ZIP_BYTES)} Unpack it, and choose the directory."
            return {"error": f"{file.path} is too large for this page. {reason}"}
    return {"paths": [file.path for file in selected]}


def add_file(path: str, content: bytes | None = None) -> dict[str, object]:
    """Read the file `path`, whose `content` is None if the browser could not get it. Return any `error`."""
    if content is None:
        _reader.skipped.append(SkippedFile(path, "It cannot be read."))
        return {}
    try:
        _reader.read_file(SubmittedFile(path, len(content), lambda: BytesIO(content)))
    except ValueError as error:
        return {"error": str(error)}
    return {}


def finish_report(catalogue: Catalogue, site_url: str) -> dict[str, object]:
    """Return the report on the files so far, with links that start with `site_url`, or an `error`."""
    try:
        report = ClassReport(_reader, catalogue, site_url)
    except ValueError as error:
        return {"error": str(error)}
    return {
        "studentCount": report.student_count,
        "view": report.render_view(),
        "html": report.to_html(),
        "csv": report.to_csv(),
        "skipped": report.skipped,
        "warnings": report.warnings,
    }
