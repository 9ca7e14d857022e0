"""Load the course that notebooks/course.toml describes, with each notebook ready for conversion."""

import shutil
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, cast

from nbformat import NotebookNode

from perceptron_lib._utils.cell_roles import Cell, Role, get_role, is_published
from perceptron_lib.publish.navigation import adapt_notebook
from perceptron_lib.publish.outline import (
    Entry,
    Header,
    Outline,
    Section,
    describe_cell,
    parse_header,
    read_outline,
)
from perceptron_lib.publish.support_files import list_support_files

from .linked_files import convert_urls
from .markdown import Medium, convert_for_pandoc, select_text
from .stored_outputs import get_declaration


class ExerciseCells(NamedTuple):
    """The name of an exercise, and its three cells."""

    name: str
    question: NotebookNode
    stub: NotebookNode
    check: NotebookNode


@dataclass(frozen=True, eq=False)
class Notebook:
    """A notebook of the course. `document` is the whole of it, adapted to the course, as students get it."""

    path: Path
    minutes: int | None
    document: NotebookNode

    def read(self, medium: Medium = "page") -> tuple[Header, list[NotebookNode]]:
        """Return the header, and a new copy of the other published cells, with the text for `medium`."""
        first_cell, *cells = deepcopy(self.document.cells)
        for cell in (first_cell, *cells):
            if cell.cell_type == "markdown":
                source = convert_for_pandoc(select_text(cell.source, medium).strip("\n"), cell is first_cell)
                cell.source = convert_urls(source, cell.pop("attachments", {}), self.path.parent, medium)
            elif cell.cell_type == "code":
                cell.outputs = [output for output in cell.outputs if not _is_jupyter_stylesheet(output)]
        header = parse_header(first_cell.source) or parse_header(self.document.cells[0].source)
        assert header  # read_outline has checked it
        return header, [cell for cell in cells if is_published(cell)]

    def locate(self, cell: Cell) -> str:
        """Return the location of `cell`, or of the cell that it is a copy of, for an error message."""
        index = [original.id for original in self.document.cells].index(cell["id"])
        return describe_cell(self.path, index, self.document.cells[index])

    @cached_property
    def header(self) -> Header:
        """The header, as on the site."""
        return self.read()[0]

    @cached_property
    def cells(self) -> list[NotebookNode]:
        """The published cells after the header, as on the site. To modify them, call `read` instead."""
        return self.read()[1]

    @cached_property
    def exercises(self) -> list[ExerciseCells]:
        """The exercises in `cells`, in order."""
        return list_exercises(self.cells)

    @cached_property
    def prediction_ids(self) -> list[str]:
        """The id of each prediction in `cells`, in order."""
        return [cell.metadata.perceptron.id for cell in self.cells if get_role(cell) is Role.PREDICT]


type Course = Outline[Notebook]


def load_course(root: Path) -> Course:
    """Return the course of the checkout `root`, with its stored outputs. No cell is executed."""
    outline = read_outline(root / "notebooks")
    notebooks = {
        entry.path: Notebook(entry.path, entry.minutes, adapt_notebook(outline, entry))
        for entry in outline.notebooks
    }

    def convert(entries: list[Entry]) -> list[Notebook]:
        return [notebooks[entry.path] for entry in entries]

    return replace(
        cast(Outline[Any], outline),
        sections=[Section(section.title, convert(section.lessons)) for section in outline.sections],
        lecture=notebooks[outline.lecture.path] if outline.lecture else None,
        references=convert(outline.references),
        tools=convert(outline.tools),
        handout=convert(outline.handout),
        files=list_support_files(outline),
    )


def copy_support_files(course: Course, output_directory: Path) -> None:
    """Copy the modules, images and data of `course` to the same relative paths in `output_directory`."""
    for name in course.files:
        (output_directory / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(course.directory / name, output_directory / name)


def list_exercises(cells: list[NotebookNode]) -> list[ExerciseCells]:
    """Return the exercises in `cells`, each named by the stored output of its check."""
    questions, stubs, checks = (
        [cell for cell in cells if get_role(cell) is role]
        for role in (Role.EXERCISE, Role.ANSWER, Role.CHECK)
    )
    return [
        ExerciseCells(get_declaration(check, "exercise")["exercise"], question, stub, check)
        for question, stub, check in zip(questions, stubs, checks, strict=True)
    ]


def _is_jupyter_stylesheet(output: NotebookNode) -> bool:
    """Return whether `output` is the CSS of `use_style`, for which Quarto would load scripts from a CDN."""
    return 'class="pl-use-style"' in output.get("data", {}).get("text/html", "")
