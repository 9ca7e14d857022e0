"""Read the files that a class handed in, within the size limits. Nothing is unpacked to disk or executed."""

import json
import re
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from ..attempts.history import NewerFormatError, Work
from ..attempts.saved_notebook import read_notebook
from ..attempts.work_file import WORK_FORMAT, read_work_file
from .students import ReadFile, find_identity

MEGABYTE = 1_000_000
MAX_FILE_BYTES = 25 * MEGABYTE
MAX_ZIP_DEPTH = 3  # the class's zip, a student's zip in it, and one more
DOCUMENT_SUFFIXES = (".json", ".ipynb", ".txt")  # a browser can add .txt to a download
IGNORED_NAME = re.compile(r"\.[^.].*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini")
ZIP_UTF8_FLAG, ZIP_ENCRYPTED_FLAG = 0x800, 0x1
FOREIGN_REASON = "It is not a work file or a notebook."


class Limit(NamedTuple):
    """The most that a directory or a zip may hold. Only work files and notebooks add to `byte_count`."""

    file_count: int
    byte_count: int


CLASS_LIMIT = Limit(20_000, 2_000 * MEGABYTE)
STUDENT_LIMIT = Limit(2_000, 100 * MEGABYTE)


class SubmittedFile(NamedTuple):
    """A file that has not been read yet."""

    path: str
    size: int
    open: Callable[[], IO[bytes]]


class SkippedFile(NamedTuple):
    """A file that is left out of the report."""

    path: str
    reason: str


class RejectedFileError(ValueError):
    """A file, or the whole submission, is oversized or foreign. The message is a sentence that says why."""


class SubmissionReader:
    """Collects the work for the course `course_id`, whose questions are `subjects`."""

    def __init__(self, course_id: str, subjects: Iterable[str]) -> None:
        self.course_id, self.subjects = course_id, set(subjects)
        self.files: list[ReadFile] = []
        self.skipped: list[SkippedFile] = []
        self._remaining, self._is_single_file = CLASS_LIMIT, False

    def select_files(self, files: Iterable[SubmittedFile]) -> list[SubmittedFile]:
        """Return those of the class's `files` to read. Raise a ValueError if they exceed `CLASS_LIMIT`."""
        selected = self._select_within_limit(files, CLASS_LIMIT)
        self._is_single_file = len(selected) == 1
        return selected

    def _select_within_limit(self, files: Iterable[SubmittedFile], limit: Limit) -> list[SubmittedFile]:
        selected, skipped = [], []
        for file in files:
            if any(IGNORED_NAME.fullmatch(part) for part in file.path.split("/")):
                continue
            if not _is_zip(file) and not file.path.lower().endswith(DOCUMENT_SUFFIXES):
                skipped.append(SkippedFile(_clean_path(file.path), FOREIGN_REASON))
            elif not _is_zip(file) and file.size > MAX_FILE_BYTES:
                skipped.append(
                    SkippedFile(_clean_path(file.path), describe_excess(file.size, MAX_FILE_BYTES))
                )
            else:
                selected.append(file)
            if len(selected) + len(skipped) > limit.file_count:
                raise RejectedFileError(f"It holds more than the limit of {limit.file_count:,} files.")
        file_count, byte_count = (
            len(selected) + len(skipped),
            sum(file.size for file in selected if not _is_zip(file)),
        )
        if byte_count > limit.byte_count:
            raise RejectedFileError(
                describe_excess(byte_count, limit.byte_count, "Its work files and notebooks take")
            )
        self._reserve(file_count, byte_count)
        self.skipped += skipped
        return selected

    def _reserve(self, file_count: int, byte_count: int) -> None:
        """Count files towards `CLASS_LIMIT`, which several zips share."""
        remaining = Limit(self._remaining.file_count - file_count, self._remaining.byte_count - byte_count)
        if min(remaining) < 0:
            raise ClassLimitError(
                f"Unpacked, the submissions exceed the limit of {CLASS_LIMIT.file_count:,} files and "
                f"{CLASS_LIMIT.byte_count // MEGABYTE:,} MB. Make a report for each part of them."
            )
        self._remaining = remaining

    def read_file(self, file: SubmittedFile, zip_depth: int = 0) -> None:
        """Add `file`, which is inside `zip_depth` zips, to `files` or to `skipped`."""
        try:
            if _is_zip(file):
                self._read_zip(file, zip_depth)
            else:
                content = _read_bytes(file)
                self.files.append(
                    ReadFile(_clean_path(file.path), sha256(content).digest(), self._parse(content, file))
                )
            return
        except ClassLimitError:
            raise
        except RejectedFileError as error:
            reason = str(error)
        except NewerFormatError as error:
            reason = f"A newer version of the course wrote it: {error}."
        except (ValueError, BadZipFile, zlib.error, EOFError, NotImplementedError, RecursionError) as error:
            reason = f"It is damaged: {str(error)[:200].rstrip('.')}."
        except OSError as error:
            reason = f"It cannot be read: {error.strerror or error}."
        self.skipped.append(SkippedFile(_clean_path(file.path), reason))

    def _read_zip(self, file: SubmittedFile, zip_depth: int) -> None:
        if zip_depth == MAX_ZIP_DEPTH:
            raise RejectedFileError(f"It is inside {MAX_ZIP_DEPTH} other zip files.")
        is_whole_class = self._is_single_file and not zip_depth  # so its name is not a student's
        is_students = zip_depth or (not is_whole_class and find_identity(file.path))
        limit = STUDENT_LIMIT if is_students else CLASS_LIMIT
        prefix = "" if is_whole_class else f"{file.path}/"
        if zip_depth:  # it is unpacked into memory
            if file.size > limit.byte_count:
                raise RejectedFileError(describe_excess(file.size, limit.byte_count))
            self._reserve(0, file.size)
        with BytesIO(_read_bytes(file)) if zip_depth else file.open() as stream, ZipFile(stream) as archive:
            members = [
                SubmittedFile(prefix + name, info.file_size, partial(_open_member, archive, info))
                for info in archive.infolist()
                if not (name := _get_member_name(info)).endswith("/")
            ]
            count_before = len(self.files) + len(self.skipped)
            for member in self._select_within_limit(members, limit):
                self.read_file(member, zip_depth + 1)
            if len(self.files) + len(self.skipped) == count_before:
                raise RejectedFileError("It is an empty zip file.")

    def _parse(self, content: bytes, file: SubmittedFile) -> Work:
        """Return the work in `content`, the bytes of `file`, whose name need not match its format."""
        if not content.strip():
            raise RejectedFileError("It is empty.")
        if file.path.lower().endswith(".txt") and b"{" not in content[:8]:
            raise RejectedFileError(FOREIGN_REASON)
        match document := json.loads(content):
            case {"format": str(name)} if name == WORK_FORMAT:
                work = read_work_file(document)
                if work.course_id != self.course_id:
                    raise RejectedFileError(
                        f"It is for the course {work.course_id!r:.60}, not {self.course_id!r}."
                    )
            case {"cells": _}:
                work = read_notebook(document)
                if self.subjects.isdisjoint([*work.attempts, *work.lost_subjects]):
                    raise RejectedFileError("It is a notebook with none of this course's exercises.")
            case _:
                raise RejectedFileError(FOREIGN_REASON)
        return work


class ClassLimitError(ValueError):
    """The submissions together exceed `CLASS_LIMIT`, so no report is made."""


def describe_excess(size: int, limit: int, subject: str = "It takes") -> str:
    """Return a sentence that says that `size` bytes is more than `limit`."""
    return f"{subject} {-(-size // MEGABYTE):,} MB, and the limit is {limit // MEGABYTE:,} MB."


def list_files(path: Path) -> Iterator[SubmittedFile]:
    """Yield the file `path`, or the regular files below the directory `path`, without reading them."""
    if not path.is_dir():
        yield SubmittedFile(path.name, path.stat().st_size, partial(_open_path, path))
        return
    for directory, directory_names, file_names in path.walk():
        directory_names[:] = sorted(name for name in directory_names if not IGNORED_NAME.fullmatch(name))
        for file in (directory / name for name in sorted(file_names)):
            if file.is_file():
                name = f"{path.resolve().name.lstrip('.')}/{file.relative_to(path).as_posix()}"
                yield SubmittedFile(name, file.stat().st_size, partial(_open_path, file))


def _open_path(path: Path) -> IO[bytes]:
    return path.open("rb")


def _is_zip(file: SubmittedFile) -> bool:
    return file.path.lower().endswith(".zip")


def _read_bytes(file: SubmittedFile) -> bytes:
    """Return at most the declared size of `file`, which was checked against the limits."""
    with file.open() as stream:
        return stream.read(file.size)


def _open_member(archive: ZipFile, info: ZipInfo) -> IO[bytes]:
    if info.flag_bits & ZIP_ENCRYPTED_FLAG:
        raise RejectedFileError("It is protected by a password.")
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # other decompressors cannot bound their output
        raise RejectedFileError("It is not compressed with Deflate. Unpack its zip file first.")
    return archive.open(info)


def _get_member_name(info: ZipInfo) -> str:
    """Return the path of the member `info`. macOS writes UTF-8 without the flag, and Windows backslashes."""
    name = info.filename.encode("utf-8" if info.flag_bits & ZIP_UTF8_FLAG else "cp437", errors="replace")
    return name.decode(errors="replace").replace("\\", "/").removeprefix("./")


def _clean_path(path: str) -> str:
    """Return `path` in composed Unicode, with control characters and undecodable bytes replaced."""
    return re.sub("[\0-\x1f\x7f\ud800-\udfff\u202a-\u202e]", "\ufffd", unicodedata.normalize("NFC", path))
