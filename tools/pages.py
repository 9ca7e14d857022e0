"""Convert a notebook's cells for a web page or for slides, each according to its role."""

import re
from collections.abc import Callable
from pathlib import Path

from nbformat import NotebookNode

from perceptron_lib._utils.cell_roles import Role, get_role
from perceptron_lib.publish.outline import CourseError

from . import page_cells, page_exercises, page_figures, page_predictions
from .course import Course, Notebook
from .definitions import execute_definitions
from .page_context import PageContext

# A converter can modify its cell. It returns the cells that replace it.
type Converter = Callable[[NotebookNode, PageContext], list[NotebookNode]]


def keep_cell(cell: NotebookNode, page: PageContext) -> list[NotebookNode]:
    """Return `cell` unchanged."""
    return [cell]


def drop_cell(cell: NotebookNode, page: PageContext) -> list[NotebookNode]:
    """Return no cell."""
    return []


CONVERTERS: dict[Role, Converter] = {
    Role.TEXT: keep_cell,
    Role.COURSE_MAP: keep_cell,
    Role.NEXT: drop_cell,  # the layout links the previous and the next lesson
    Role.EXAMPLE: page_cells.convert_code,
    Role.IMPORTS: page_cells.convert_code,
    Role.DRAWING: page_cells.convert_code,
    Role.DEFINITION: page_figures.convert_definition,
    Role.EXERCISE: page_exercises.convert_question,
    Role.ANSWER: page_exercises.convert_answer,
    Role.CHECK: drop_cell,
    Role.PREDICT: page_predictions.convert_prediction,
    Role.PREDICT_ANSWER: page_predictions.convert_prediction_answer,
    Role.FIGURE: page_figures.convert_figure,
    Role.FILMSTRIP: page_figures.convert_filmstrip,
}


def convert_for_page(course: Course, notebook: Notebook, project_directory: Path) -> list[NotebookNode]:
    """Return the cells of `notebook` after its header, with their images written to `project_directory`."""
    return _convert_cells(course, notebook, notebook.read()[1], project_directory)


def convert_for_slides(course: Course, notebook: Notebook, project_directory: Path) -> list[NotebookNode]:
    """Return the cells as for a page, with slide type "notes" as speaker notes and "skip" removed."""
    included = []
    for cell in notebook.read()[1]:
        slide_type = cell.metadata.pop("slideshow", {}).get("slide_type")
        if slide_type == "notes":
            cell.source = f"::: notes\n{re.sub('</?(details|summary)>', '', cell.source)}\n:::"
        if slide_type != "skip":
            included.append(cell)
    return _convert_cells(course, notebook, included, project_directory)


def _convert_cells(
    course: Course, notebook: Notebook, cells: list[NotebookNode], project_directory: Path
) -> list[NotebookNode]:
    page = PageContext(course, notebook, cells, project_directory, execute_definitions(notebook))
    converted = [*_convert_cell(cell, page) for cell in cells]
    return converted + page_cells.create_program_cells(page)


def _convert_cell(cell: NotebookNode, page: PageContext) -> list[NotebookNode]:
    """Return the cells that replace `cell`. A converter rejects a cell by raising a ValueError."""
    try:
        return CONVERTERS[get_role(cell)](cell, page)
    except ValueError as error:
        raise CourseError(f"{page.notebook.locate(cell)}: {error}") from error
