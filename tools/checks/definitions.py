"""Check that ids are unique, and that a lecturer's exercises and figures will exist on the page."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from perceptron_lib._utils.cell_roles import Role, get_role
from perceptron_lib._utils.course_file import COURSE_FILE_NAME
from perceptron_lib._utils.definitions import DefinitionError, list_definition_cells
from perceptron_lib.exercises import EXERCISES
from perceptron_lib.worker.missing_packages import get_package_title

from ..course import Course, Notebook, copy_support_files
from ..definitions import execute_definitions
from ..page_program import describe_cells, find_missing_packages, find_parts, trace_cells
from ..stored_outputs import get_declaration
from .browser_simulation import simulate_page

LIVE_ROLES = (Role.DEFINITION, Role.ANSWER, Role.CHECK)  # the page has no stored output to show instead
PACKAGE_REMEDY = (
    "The browser has only NumPy, perceptron_lib and most of the standard library. Rewrite the code with "
    "those, or tag the cells notebook-only."
)
REMEDIES_BY_ERROR_NAME = {
    "ModuleNotFoundError": PACKAGE_REMEDY,
    "SyntaxError": "The browser ignores magic commands only in a cell tagged imports. Move them to one.",
    "FileNotFoundError": f"Put the file in notebooks/, and list it under files in {COURSE_FILE_NAME}.",
}
DEFINITION_REMEDY = (
    "Give the tag definition to each cell that calls pl.exercises.add or pl.explore.explorer, or the tag "
    "imports to the one that imports the call."
)


def find_duplicate_ids(course: Course) -> Iterator[str]:
    """Yield a problem for each exercise or prediction of `course` whose id an earlier one has."""
    locations: dict[str, str] = {}
    for notebook in course.pages:
        questions = [cell for cell in notebook.cells if get_role(cell) is Role.PREDICT]
        cells_by_id = [(exercise.name, exercise.check) for exercise in notebook.exercises]
        for name, cell in [*cells_by_id, *zip(notebook.prediction_ids, questions, strict=True)]:
            if name in locations:
                yield (
                    f"{notebook.locate(cell)}: the id {name!r} is already used in {locations[name]}. "
                    "Students' work is stored by id, so give this one another."
                )
            locations.setdefault(name, notebook.locate(cell))


def find_definition_problems(course: Course, notebook: Notebook) -> Iterator[str]:
    """Yield the problems that the browser would have with the exercises or the figures of `notebook`."""
    yield from (
        list(_find_missing_definitions(notebook))
        or list(_find_missing_imports(notebook))
        or _find_simulation_failure(course, notebook)
    )


def _find_missing_definitions(notebook: Notebook) -> Iterator[str]:
    try:
        execute_definitions(notebook)
    except DefinitionError as error:
        yield (
            f"{notebook.locate(error.cell)}: without Jupyter, it fails with {error}\n"
            "A definition, and the cells that it uses, must be plain Python, and not be tagged notebook-only."
        )
        return
    for exercise in notebook.exercises:
        if exercise.name not in EXERCISES:
            location = notebook.locate(exercise.check)
            yield f"{location}: no definition adds the exercise {exercise.name!r}. {DEFINITION_REMEDY}"
        else:
            try:
                find_parts(exercise)
            except ValueError as error:
                yield f"{notebook.locate(exercise.check)}: {error}"


def _find_missing_imports(notebook: Notebook) -> Iterator[str]:
    packages_by_cell_id = find_missing_packages(notebook)
    for cell in notebook.cells:
        if get_role(cell) in LIVE_ROLES and packages_by_cell_id[cell.id]:
            dependencies, _ = trace_cells(notebook)[cell.id]
            origin = next(
                (
                    other
                    for other in dependencies
                    if get_role(other) is not Role.IMPORTS and packages_by_cell_id[other.id]
                ),
                cell,
            )
            titles = " and ".join(sorted(map(get_package_title, packages_by_cell_id[origin.id])))
            if origin.id == cell.id:
                yield f"{notebook.locate(cell)}: it needs {titles}. {PACKAGE_REMEDY}"
            else:
                yield (
                    f"{notebook.locate(cell)}: it depends on {notebook.locate(origin)}, which needs "
                    f"{titles}. If that cell only displays its inputs, tag it drawing. {PACKAGE_REMEDY}"
                )


def _find_simulation_failure(course: Course, notebook: Notebook) -> Iterator[str]:
    figures = {
        cell.id: declaration
        for cell in notebook.cells
        if (declaration := get_declaration(cell, "call")) and "state" in declaration
    }
    if not figures and not list_definition_cells(notebook.cells, course.directory):
        return
    with TemporaryDirectory() as directory:
        shutil.copy(course.directory / COURSE_FILE_NAME, directory)
        copy_support_files(course, Path(directory))
        failure = simulate_page(describe_cells(notebook), figures, Path(directory))
    if failure:
        remedy = REMEDIES_BY_ERROR_NAME.get(failure.error_name, DEFINITION_REMEDY)
        yield (
            f"{notebook.locate({'id': failure.cell_id})}: in the browser, it would fail with "
            f"{failure.error_name}: {failure.message}\n{remedy}"
        )
