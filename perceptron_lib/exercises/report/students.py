"""Decide whose each file is. A path includes the names of the zip files that contain it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from ..attempts.history import MIGRATED_TIME, Work, merge_work

# "Ada Lovelace_123_assignsubmission_file" is a directory, or the start of a file's name.
MOODLE_NAME = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_")
# "lovelaceada_LATE_123_45678_work.json" has the user's id, then the file's. Anonymous: "anon_a1B2c_45678_…".
# Neither id starts with 0, which tells such a name from one with a date.
CANVAS_NAME = re.compile(
    r"(?:(?P<name>\w*?)_(?=\d|(?:LATE|late)_\d))?(?:(?P<late>LATE|late)_)?"
    r"(?P<id>(?(name)[1-9]\d*|anon_[A-Za-z0-9]{5}))_(?:[1-9]\d{2,}_.*\.[A-Za-z]\w*|(?:text|link)\.html)"
)
COPY_SUFFIX = re.compile(r"( ?\(\d+\)|( -)? [Cc]opy( \d+| \(\d+\))?|-Copy\d+|-checkpoint)+$")


class Identity(NamedTuple):
    """A student's name, and their id in the `system` that named the file, if one did."""

    name: str
    id: str = ""
    system: str = ""


class ReadFile(NamedTuple):
    """A file that was read. `checksum` is that of its bytes."""

    path: str
    checksum: bytes
    work: Work


@dataclass
class Student:
    """One student, and the files of theirs that were read."""

    identity: Identity
    files: list[ReadFile] = field(default_factory=list)
    is_late: bool = False
    skipped_count: int = 0

    @cached_property
    def work(self) -> Work:
        """The union of `files`."""
        return merge_work([file.work for file in self.files])


def find_identity(path: str) -> tuple[Identity, bool] | None:
    """Return the student that Moodle or Canvas named in `path` and whether they were late, or None."""
    for part in path.split("/"):
        if match := MOODLE_NAME.match(part):
            return Identity(match["name"], match["id"] or "", "Moodle"), False
        if match := CANVAS_NAME.fullmatch(part):
            return Identity(match["name"] or "", match["id"], "Canvas"), bool(match["late"])
    return None


def group_by_student(
    files: Sequence[ReadFile], skipped_paths: Iterable[str]
) -> tuple[list[Student], list[str]]:
    """Return the students who handed in `files` and `skipped_paths`, by name, and warnings for the teacher.

    Without a name from Moodle or Canvas, each entry of the directory that the files share is one student.
    """
    students: dict[Identity, Student] = {}

    def get_student(identity: Identity, is_late: bool = False) -> Student:
        key = identity._replace(name="") if identity.id else identity  # a name can change between downloads
        student = students.setdefault(key, Student(identity))
        student.is_late |= is_late
        return student

    unnamed_files = []
    for file in sorted(files, key=lambda file: file.path):
        if found := find_identity(file.path):
            get_student(*found).files.append(file)
        else:
            unnamed_files.append(file)
    levels = zip(*(file.path.split("/")[:-1] for file in unnamed_files), strict=False)
    root_depth = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    loose_files = []
    for file in unnamed_files:
        entry, *rest = file.path.split("/")[root_depth:]
        if rest:
            get_student(Identity(re.sub(r"(?i)\.zip$", "", entry))).files.append(file)
        else:
            loose_files.append(file)
    warnings = []
    for file, original in _find_originals(loose_files):
        get_student(Identity(_get_stem(original.path))).files.append(file)
        if _get_stem(file.path) != _get_stem(original.path):
            warnings.append(f"{file.path} repeats work in {original.path}, so they count as one student.")
    for path in skipped_paths:
        if found := find_identity(path):
            get_student(*found).skipped_count += 1
    ordered = sorted(
        students.values(), key=lambda student: (student.identity.name.casefold(), student.identity)
    )
    return ordered, [*warnings, *_list_doubts(ordered)]


def _get_stem(path: str) -> str:
    return re.sub(r"(?i)(\.(json|ipynb|txt))+$", "", path.rpartition("/")[2])


def _list_stamps(work: Work) -> frozenset[tuple[str, str]]:
    """Return the id and time of each attempt in `work` that has a true time. No two students share one."""
    attempts = (attempt for history in work.attempts.values() for attempt in history)
    return frozenset(
        (attempt["id"], attempt["time"])
        for attempt in attempts
        if attempt.get("time", MIGRATED_TIME) != MIGRATED_TIME
    )


def _find_originals(files: Sequence[ReadFile]) -> Iterator[tuple[ReadFile, ReadFile]]:
    """Pair each of `files` with the one that it is a copy or an earlier save of, or else with itself.

    Equal bytes are not enough, since two students' notebooks can be equal. The name must be a copy's too.
    """
    stamps = [_list_stamps(file.work) for file in files]
    originals_by_stamp: dict[tuple[str, str], list[int]] = defaultdict(list)
    originals_by_content: dict[tuple[bytes, str], int] = {}
    for index in sorted(range(len(files)), key=lambda index: (-len(stamps[index]), len(files[index].path))):
        file = files[index]
        content_key = (file.checksum, COPY_SUFFIX.sub("", _get_stem(file.path)))
        candidates = originals_by_stamp[min(stamps[index])] if stamps[index] else []
        supersets = (other for other in candidates if stamps[index] <= stamps[other])
        original = originals_by_content.setdefault(content_key, next(supersets, index))
        if original == index:
            for stamp in stamps[index]:
                originals_by_stamp[stamp].append(index)
        yield file, files[original]


def _list_doubts(students: Sequence[Student]) -> Iterator[str]:
    """Yield a warning wherever one of `students` may be several people, or several may be one."""
    downloads_by_name: dict[str, set[str]] = defaultdict(set)
    for student in students:
        name, _, system = student.identity
        if system == "Moodle":
            downloads_by_name[name].update(file.path.partition(name)[0] for file in student.files[:1])
        elif not system and _has_unrelated_histories(student.files):
            yield f"The files of {name} count as one student's, but hold unrelated attempts at one question."
    if any(len(downloads) > 1 for downloads in downloads_by_name.values()):
        yield (
            "The same names occur in several Moodle downloads. Moodle numbers students anew for each "
            "assignment, so they count once for each. Make one report for each assignment."
        )


def _has_unrelated_histories(files: Sequence[ReadFile]) -> bool:
    """Return whether two of `files`, of the same format, start their history of one subject differently."""
    first_ids: dict[tuple[bool, str], str] = {}
    return any(
        first_ids.setdefault((file.work.covers_course, subject), history[0]["id"]) != history[0]["id"]
        for file in files
        for subject, history in file.work.attempts.items()
        if history
    )
