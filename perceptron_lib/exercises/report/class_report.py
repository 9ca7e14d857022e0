"""`build_class_report`, and the report that it returns."""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

from ..._utils.course_file import find_course_directory
from ..._utils.files import validate_output_path, write_atomically
from ..._utils.text import format_count
from .catalogue import Catalogue, load_catalogue
from .counts import count_class
from .gradebook import render_gradebook
from .page import DISCLAIMER, MAX_CARD_COUNT, Picture, draw_pictures, render_document, render_view
from .students import group_by_student
from .submissions import RejectedFileError, SubmissionReader, list_files

MAX_LISTED_COUNT = 5  # of names or reasons in one message


class ClassReport:
    """The report on the files that `reader` has read. Its links start with `site_url`, if that is given."""

    def __init__(self, reader: SubmissionReader, catalogue: Catalogue, site_url: str | None = None) -> None:
        self.skipped = sorted(reader.skipped)
        if not reader.files:
            reasons = "".join(f"\n{path}: {reason}" for path, reason in self.skipped[:MAX_LISTED_COUNT])
            more = (
                f"\nand {more_count:,} more." if (more_count := len(self.skipped[MAX_LISTED_COUNT:])) else ""
            )
            raise ValueError(f"No work file or notebook of this course could be read.{reasons}{more}")
        self._catalogue, self._site_url = catalogue, site_url
        self._students, self.warnings = group_by_student(reader.files, [file.path for file in self.skipped])
        self.warnings += self._list_unknown_work()
        self._counts = count_class([student.work for student in self._students if student.files], catalogue)
        self.student_count, self.misconceptions = self._counts.student_count, self._counts.misconceptions
        self.exercises, self.predictions = self._counts.exercises, self._counts.predictions
        self.practice = self._counts.practice

    def _list_unknown_work(self) -> Iterator[str]:
        """Yield a warning about the questions and the diagnoses in students' files that the course lacks."""
        subjects, names = set(), set()
        for student in self._students:
            for subject, attempts in student.work.attempts.items():
                if not (question := self._catalogue["questions"].get(subject)):
                    subjects |= {subject} if attempts else set()
                elif not subject.startswith("prediction:"):
                    names |= {name for item in attempts for name in item["diagnoses"]} - question[
                        "explanations"
                    ].keys()
        for unknown, noun in ((subjects, "question"), (names, "misconception")):
            if unknown:
                examples = ", ".join(f"{name!r:.60}" for name in sorted(unknown)[:MAX_LISTED_COUNT])
                count = format_count(len(unknown), noun)
                yield f"The report leaves out {count} that this course lacks, such as {examples}."

    def render_view(self, heading_level: int = 2) -> str:
        """Return the view with no names as an HTML fragment, whose top heading has `heading_level`."""
        return render_view(self._counts, self._catalogue, self._pictures, self._site_url, heading_level)

    @cached_property
    def _pictures(self) -> dict[str, Picture]:
        return draw_pictures(self._counts, self._catalogue)

    def to_html(self) -> str:
        """Return the view with no names, as a self-contained page."""
        return render_document(self.render_view(heading_level=1))

    def to_csv(self) -> str:
        """Return the gradebook, which has a row for each student."""
        return render_gradebook(self._students, list(self._catalogue["questions"]))

    def save(self, path: str | Path) -> Path:
        """Write the page to an .html file, or the gradebook to a .csv file, and return `path`."""
        path = validate_output_path(path, (".html", ".csv"))
        is_csv = path.suffix.lower() == ".csv"
        # Excel reads a CSV file as UTF-8 only if it starts with a byte order mark.
        write_atomically(path, self.to_csv().encode("utf-8-sig") if is_csv else self.to_html().encode())
        return path

    def _describe_problems(self) -> str:
        """Return a sentence on where to find the skipped files and the warnings, or "" if there are none."""
        problems = [
            f"{format_count(len(items), noun)} in report.{attribute}"
            for attribute, noun in (("skipped", "skipped file"), ("warnings", "warning"))
            if (items := getattr(self, attribute))
        ]
        return f"See {' and '.join(problems)}, which can show students' names." if problems else ""

    def __repr__(self) -> str:
        lines = [f"{count.student_count:5,}  {count.title}" for count in self.misconceptions[:MAX_CARD_COUNT]]
        heading = f"Class report on {format_count(self.student_count, 'student')}. {DISCLAIMER}"
        return "\n".join([heading, *lines, self._describe_problems()]).strip()

    def _repr_html_(self) -> str:
        problems = self._describe_problems()
        return (problems and f"<p><b>{problems}</b></p>") + self.render_view()


def build_class_report(path: str | Path, *, site_url: str | None = None) -> ClassReport:
    """Return the report on the work files and notebooks in the directory or zip file `path`.

    The course is the one in the working directory if that has a course.toml, or else the installed one.
    With `site_url`, the address of the course's website, each figure links to its live version there.
    """
    path, course_directory = Path(path).expanduser(), find_course_directory()
    if not path.exists():
        raise FileNotFoundError(f"path must be a directory or a zip file, but {str(path)!r} does not exist.")
    if site_url is not None and urlsplit(site_url).scheme not in ("http", "https"):
        raise ValueError(f"site_url must start with https:// or http://, got {site_url!r}.")
    if course_directory.resolve().is_relative_to(path.resolve()):  # its definition cells would be executed
        raise ValueError(
            f"path={str(path)!r} contains the course itself. Put the submissions in their own directory."
        )
    catalogue = load_catalogue(course_directory)
    reader = SubmissionReader(catalogue["id"], catalogue["questions"])
    try:
        files = reader.select_files(list_files(path))
    except RejectedFileError as error:
        raise ValueError(f"Cannot read {str(path)!r}. {error}") from None
    for file in files:
        reader.read_file(file)
    return ClassReport(reader, catalogue, site_url and re.sub(r"(/index\.html|/?)$", "/", site_url, count=1))
