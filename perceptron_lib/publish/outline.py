"""Read and validate the outline of a course: `course.toml`, and the first cell of each notebook in it."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
from nbformat import NotebookNode

from .._utils.course_file import COURSE_FILE_NAME, Convention, parse_convention, read_course_file

COURSE_FILE_VERSION = 1
COURSE_KEYS = {
    "version",
    "id",
    "title",
    "description",
    "lecture",
    "references",
    "tools",
    "handout",
    "files",
    "convention",
    "sections",
}
CELL_ID_MINOR_VERSION = 5  # of the notebook format
EXCERPT_LENGTH = 40
ID_PATTERN = re.compile(r"[a-z0-9][a-z0-9-]{0,63}")
FILE_NAME_PATTERN = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*\.ipynb")  # needs no escaping in a URL
HEADER_PATTERN = re.compile(r"# +([^\n]+)\n\s*([^#\s].*?)(?:\n\s*\n(.*))?", re.DOTALL)
DURATION_PATTERN = re.compile(r"\*\*Time:\*\* (\d+) minutes?")


class CourseError(ValueError):
    """The course cannot be published. Each of `problems` names a file, the cause and the remedy."""

    def __init__(self, *problems: str) -> None:
        super().__init__("\n\n".join(problems))
        self.problems = problems


class Header(NamedTuple):
    """The parts of a notebook's first cell: "# title", the question's paragraph, and the remaining text."""

    title: str
    question: str
    introduction: str

    @property
    def topic(self) -> str:
        """The title without its lesson number."""
        return self.title.rpartition(" · ")[2]


class Entry(NamedTuple):
    """A notebook of the course, as it is stored. `minutes` is None unless its text has a "**Time:**"."""

    path: Path
    header: Header
    minutes: int | None
    document: NotebookNode


@dataclass(frozen=True)
class Section[Item]:
    """A titled, non-empty group of lessons."""

    title: str
    lessons: list[Item]


@dataclass(frozen=True)
class Outline[Item]:
    """The contents of `course.toml` in `directory`, with an `Item` for each notebook that it names."""

    directory: Path
    id: str
    title: str
    description: str
    convention: Convention
    sections: list[Section[Item]]
    lecture: Item | None
    references: list[Item]
    tools: list[Item]  # notebooks for which the site has a page of its own, with the same name
    handout: list[Item]  # lessons and references; empty if there is no handout
    files: list[str]  # relative paths of the other files that are published

    @property
    def lessons(self) -> list[Item]:
        """The lessons of all sections, in order."""
        return [lesson for section in self.sections for lesson in section.lessons]

    @property
    def pages(self) -> list[Item]:
        """The notebooks that the site converts: the lessons, the lecture and the references."""
        return [*self.lessons, *([self.lecture] if self.lecture else []), *self.references]

    @property
    def notebooks(self) -> list[Item]:
        """The lessons, the lecture, the tools and the references."""
        return [*self.lessons, *([self.lecture] if self.lecture else []), *self.tools, *self.references]


def read_outline(directory: Path) -> Outline[Entry]:
    """Return the outline of the course in `directory`, or raise a CourseError."""
    try:
        settings = read_course_file(directory / COURSE_FILE_NAME)
    except OSError as error:
        raise CourseError(f"Cannot read {directory / COURSE_FILE_NAME}: {error.strerror}.") from None
    except ValueError as error:
        raise CourseError(str(error)) from None
    _validate_settings(settings)
    try:
        convention = parse_convention(settings)
    except ValueError as error:
        raise CourseError(str(error)) from None

    sections = [
        (_get_text(table, "title", "sections."), _get_names(table, "lessons"))
        for table in settings["sections"]
    ]
    lessons = [name for _, names in sections for name in names]
    lecture = [_get_text(settings, "lecture")] if "lecture" in settings else []
    references, tools = _get_names(settings, "references"), _get_names(settings, "tools")
    handout = _get_names(settings, "handout") if "handout" in settings else lessons + references
    if not lessons:
        raise _create_error("[[sections]] must list at least one lesson.")
    entries = _read_entries(directory, lessons + lecture + tools + references)
    for name in (files := _get_names(settings, "files")):
        if not is_support_file(directory, name):
            raise _create_error(
                f"files must name files in {directory.name}/, other than notebooks, got {name!r}."
            )
    return Outline(
        directory,
        settings["id"],
        _get_text(settings, "title"),
        _get_text(settings, "description") if "description" in settings else "",
        convention,
        [Section(title, [entries[name] for name in names]) for title, names in sections if names],
        entries[lecture[0]] if lecture else None,
        [entries[name] for name in references],
        [entries[name] for name in tools],
        [entries[name] for name in dict.fromkeys(handout) if name in lessons + references],
        files,
    )


def parse_header(markdown: str) -> Header | None:
    """Return the header in `markdown`, or None unless it starts with a title and a paragraph."""
    match = HEADER_PATTERN.fullmatch(markdown.strip())
    return match and Header(match[1].strip(), " ".join(match[2].split()).strip("*_"), match[3] or "")


def is_support_file(directory: Path, name: str) -> bool:
    """Return whether the relative path `name` is a file inside `directory`, other than a notebook."""
    path = Path(name)
    is_inside = not path.is_absolute() and ".." not in path.parts
    return is_inside and path.suffix != ".ipynb" and os.path.isfile(directory / path)


def describe_cell(path: Path, index: int, cell: NotebookNode) -> str:
    """Return the location of `cell`, which has `index` in the notebook at `path`, for an error message."""
    first_line = cell.source.strip().partition("\n")[0]
    excerpt = first_line if len(first_line) <= EXCERPT_LENGTH else f"{first_line[:EXCERPT_LENGTH]}…"
    return f"{path.name}, cell {index + 1} (“{excerpt}”)"


def suggest_name(name: str, choices: Iterable[str]) -> str:
    """Return a sentence, after a space, that suggests the closest of `choices` to `name`, or ""."""
    return "".join(f" Did you mean {match!r}?" for match in get_close_matches(name, list(choices), n=1))


def _create_error(message: str) -> CourseError:
    return CourseError(f"{COURSE_FILE_NAME}: {message}")


def _validate_settings(settings: dict[str, Any]) -> None:
    """Raise a CourseError unless `settings` has a supported version, known keys, an id and sections."""
    if (version := settings.get("version", COURSE_FILE_VERSION)) != COURSE_FILE_VERSION:
        raise _create_error(f"version must be {COURSE_FILE_VERSION}, got {version!r}.")
    for key in sorted(settings.keys() - COURSE_KEYS):
        raise _create_error(
            f"unknown key {key!r}.{suggest_name(key, COURSE_KEYS)} The keys are {sorted(COURSE_KEYS)}."
        )
    if not ID_PATTERN.fullmatch(course_id := _get_text(settings, "id")):
        raise _create_error(
            f"id must be at most 64 lower-case letters, digits and hyphens, got {course_id!r}."
        )
    sections = settings.get("sections")
    if not isinstance(sections, list) or not all(isinstance(section, dict) for section in sections):
        raise _create_error("each section must be a table headed [[sections]], with a title and lessons.")
    convention = settings.get("convention")
    for table in [*sections, convention] if isinstance(convention, dict) else sections:
        for key in sorted(table.keys() & (COURSE_KEYS - {"title"})):
            raise _create_error(f"{key} is inside a table. Move it above the first line that starts with [.")
    for section in sections:
        if section.keys() != {"title", "lessons"}:
            raise _create_error(f"[[sections]] must have the keys title and lessons, got {list(section)}.")


def _get_text(table: dict[str, Any], key: str, prefix: str = "") -> str:
    """Return the non-empty string `table[key]`, on one line. An error names it with `prefix`."""
    if not isinstance(value := table.get(key), str) or not value.strip():
        raise _create_error(f"{prefix}{key} must be a non-empty string, got {value!r}.")
    return " ".join(value.split())


def _get_names(table: dict[str, Any], key: str) -> list[str]:
    """Return the list of file names `table[key]`, which defaults to an empty list."""
    if not isinstance(names := table.get(key, []), list) or not all(isinstance(name, str) for name in names):
        raise _create_error(f'{key} must be a list of file names, such as ["01_model.ipynb"], got {names!r}.')
    return names


def _reject_missing_files(directory: Path, names: list[str]) -> None:
    """Raise a CourseError unless each of `names` is, with the same case, a notebook in `directory`."""
    existing_names = [path.name for path in directory.glob("*.ipynb")]
    for name in names:
        if name not in existing_names:
            raise _create_error(
                f"{name!r} is not a notebook in {directory.name}/.{suggest_name(name, existing_names)} "
                "Correct the name, or remove it from the list."
            )


def _read_entries(directory: Path, names: list[str]) -> dict[str, Entry]:
    """Return the entry for each of the file `names` in `directory`."""
    _reject_missing_files(directory, names)
    for name, count in Counter(names).items():
        if count > 1:
            raise _create_error(f"{name!r} is listed {count} times. List it once.")
        if not FILE_NAME_PATTERN.fullmatch(name):
            raise _create_error(f"rename {name!r} to use only ASCII letters, digits, _ and -.")
    return {name: _read_entry(directory / name) for name in names}


def _read_document(path: Path) -> NotebookNode:
    """Return the notebook at `path`. A cell with no id gets a stable one, from its index."""
    try:
        document = nbformat.convert(nbformat.reader.reads(path.read_text(encoding="utf-8-sig")), 4)
        document.nbformat_minor = max(document.nbformat_minor, CELL_ID_MINOR_VERSION)
        cell_ids = [cell.setdefault("id", f"index-{index}") for index, cell in enumerate(document.cells)]
        duplicate_indices = [index for index, name in enumerate(cell_ids) if name in cell_ids[:index]]
        if not duplicate_indices:
            nbformat.validate(document)
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
        cause = str(error).partition("\n")[0][:120]
        raise CourseError(
            f"{path.name} is not a valid notebook ({cause}). Resolve any merge conflict, or restore the file."
        ) from None
    for index in duplicate_indices:
        raise CourseError(
            f"{describe_cell(path, index, document.cells[index])}: an earlier cell also has the id "
            f"{cell_ids[index]!r}. In JupyterLab, copy and paste this cell, and delete the original."
        )
    return document


def _read_entry(path: Path) -> Entry:
    document = _read_document(path)
    cells = document.cells
    if not (header := cells and cells[0].cell_type == "markdown" and parse_header(cells[0].source)):
        raise CourseError(
            f"{path.name}, cell 1: a notebook must start with a Markdown cell that has '# Title', and then a "
            "paragraph with its question. Add that cell."
        )
    duration = DURATION_PATTERN.search(
        "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    )
    return Entry(path, header, int(duration[1]) if duration else None, document)
