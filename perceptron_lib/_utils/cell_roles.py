"""The cell tags. A cell has at most one role tag, and any of the modifiers. See docs/your-course.md."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any

type Cell = Mapping[str, Any]  # a notebook's cell, from nbformat or as parsed JSON


class Role(StrEnum):
    """What a cell is. The value is its tag, except that TEXT and EXAMPLE cells have none."""

    TEXT = "text"
    EXERCISE = "exercise"  # the question; the next two code cells are its ANSWER and its CHECK
    PREDICT = "predict"
    PREDICT_ANSWER = "predict-answer"
    COURSE_MAP = "course-map"  # generated
    NEXT = "next"  # generated

    EXAMPLE = "example"
    INSTALL = "install"  # installs the course on Colab
    IMPORTS = "imports"
    DEFINITION = "definition"  # adds an exercise, or builds a Figure
    FIGURE = "figure"  # displays a live figure
    FILMSTRIP = "filmstrip"  # displays the filmstrip of the preceding one_step figure
    DRAWING = "drawing"  # only draws; a first line "# Figure: ..." is its alternative text
    ANSWER = "answer"  # the stub that the student completes
    CHECK = "check"


class Modifier(StrEnum):
    """A tag that can accompany a role."""

    PREDICT_EVIDENCE = "predict-evidence"
    STATIC = "static"  # is never run in the browser
    NOTEBOOK_ONLY = "notebook-only"  # is omitted from the site, the slides and the handout
    THUMBNAIL = "thumbnail"  # supplies the picture on the lesson's card


MARKDOWN_ROLES = {Role.TEXT, Role.EXERCISE, Role.PREDICT, Role.PREDICT_ANSWER, Role.COURSE_MAP, Role.NEXT}
READ_ONLY_ROLES = {Role.DRAWING, Role.FIGURE, Role.FILMSTRIP, Role.CHECK}  # they only display their inputs


def get_source(cell: Cell) -> str:
    """Return the source of `cell`, which a file can store as a list of lines."""
    return "".join(cell["source"])


def get_tags(cell: Cell) -> list[str]:
    """Return the tags of `cell`."""
    return cell["metadata"].get("tags", [])


def has_tag(cell: Cell, tag: str) -> bool:
    """Return whether `cell` has `tag`."""
    return tag in get_tags(cell)


def get_role(cell: Cell) -> Role:
    """Return the role that the tags of `cell` declare. The default is EXAMPLE for code, or else TEXT."""
    default = Role.EXAMPLE if cell["cell_type"] == "code" else Role.TEXT
    return next((Role(tag) for tag in get_tags(cell) if tag in Role), default)


def is_published(cell: Cell) -> bool:
    """Return whether `cell` belongs on the site and in the handout."""
    is_omitted = get_role(cell) is Role.INSTALL or has_tag(cell, Modifier.NOTEBOOK_ONLY)
    return bool(get_source(cell).strip()) and not is_omitted
