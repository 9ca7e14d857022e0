"""Describe a page's code cells for the browser, and find those that cannot run there."""

import ast
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from nbformat import NotebookNode

from perceptron_lib._utils.cell_roles import Modifier, Role, get_role, has_tag
from perceptron_lib._utils.definitions import find_local_modules, remove_magics
from perceptron_lib.exercises import EXERCISES
from perceptron_lib.worker import missing_packages
from perceptron_lib.worker.namespace import Cell, build_graph

from .course import ExerciseCells, Notebook
from .definitions import execute_definitions
from .runtime import UNUSED_FILE
from .stored_outputs import get_declaration

BROWSER_PACKAGES = {"contourpy", "numpy"}
SILENT_ROLES = (Role.IMPORTS, Role.DEFINITION)  # their magic commands only configure Jupyter


@cache
def describe_cells(notebook: Notebook) -> list[Cell]:
    """Return the code cells of `notebook` as `perceptron_lib.worker.namespace` takes them."""
    execute_definitions(notebook)
    cells = {
        cell.id: Cell(
            id=cell.id,
            role=get_role(cell).value,
            source=remove_magics(cell.source) if get_role(cell) in SILENT_ROLES else cell.source,
        )
        for cell in notebook.cells
        if cell.cell_type == "code"
    }
    for exercise in notebook.exercises:
        answer_cell = cells[exercise.stub.id]
        answer_cell["exercise"] = cells[exercise.check.id]["exercise"] = exercise.name
        answer_cell["kind"], answer_cell["parts"] = EXERCISES[exercise.name].kind, find_parts(exercise)
    return list(cells.values())


def find_parts(exercise: ExerciseCells) -> dict[str, int | None]:
    """Return each name that the check of `exercise` takes as an answer, with the rank of its right value."""
    registered = EXERCISES[exercise.name]
    match ast.parse(exercise.check.source).body[-1]:
        case ast.Expr(ast.Call(args=[_, *arguments])) if len(arguments) == len(registered.parts):
            ranks = [getattr(registered.right_values.get(part), "ndim", None) for part in registered.parts]
            pairs = zip(arguments, ranks, strict=True)
            parts = {argument.id: rank for argument, rank in pairs if isinstance(argument, ast.Name)}
            if len(parts) == len(arguments):
                return parts
    raise ValueError(
        f"The check cell of the exercise {exercise.name!r} must end with a call that passes each answer as a "
        f"variable, as in pl.exercises.check({exercise.name!r}, {', '.join(registered.parts)})."
    )


@cache
def trace_cells(notebook: Notebook) -> dict[str, tuple[list[NotebookNode], set[str]]]:
    """Return, by id, the cells that each code cell of `notebook` runs, and the names that they read."""
    code_cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    traces = {}
    for index, cell in enumerate(code_cells):
        graph = build_graph(describe_cells(notebook)[: index + 1])
        graph.add_use_of_results()
        indices = graph.list_dependencies([index])
        names = {name for needed in indices for name in graph.read_names[needed]}
        traces[cell.id] = [code_cells[needed] for needed in indices], names
    return traces


def find_missing_packages(notebook: Notebook) -> dict[str, set[str]]:
    """Return, by id, the packages that the browser lacks and that each code cell or its dependencies use."""
    packages_by_name = _find_missing_imports(_list_imports(notebook), notebook.path.parent)
    return {
        cell_id: {packages_by_name[name] for name in names & packages_by_name.keys()}.union(
            *map(_find_indirect_packages, cells)
        )
        for cell_id, (cells, names) in trace_cells(notebook).items()
    }


@cache
def find_obstacles(notebook: Notebook) -> dict[str, str]:
    """Return, by id, why each example of `notebook` that cannot run in the browser cannot.

    Each reason continues the sentence "This example …".
    """
    obstacles = {}
    for cell_id, packages in find_missing_packages(notebook).items():
        cells, _ = trace_cells(notebook)[cell_id]
        if get_role(cells[-1]) is not Role.EXAMPLE:
            continue
        if packages:
            titles = sorted(map(missing_packages.get_package_title, packages), key=str.lower)
            obstacles[cell_id] = f"needs {' and '.join(titles)}, which the browser lacks"
        elif any(_has_magic_command(cell) and get_role(cell) not in SILENT_ROLES for cell in cells):
            obstacles[cell_id] = "needs Jupyter's magic commands, which the browser lacks"
        elif any(has_tag(cell, Modifier.STATIC) for cell in cells):
            obstacles[cell_id] = "is too demanding for the browser"
    return obstacles


def list_substituted_imports(notebook: Notebook, cell: NotebookNode) -> list[str]:
    """Return the dotted path of each name in `cell` for which the browser has a substitute."""
    names = {node.id for node in _list_nodes(cell) if isinstance(node, ast.Name)}
    imports = _list_imports(notebook).items()
    return [path for name, path in imports if name in names and path in missing_packages.SUBSTITUTES]


def _has_magic_command(cell: NotebookNode) -> bool:
    return remove_magics(cell.source) != cell.source


def _list_nodes(cell: NotebookNode) -> list[ast.AST]:
    with suppress(SyntaxError):  # the body of a cell magic need not be Python
        return list(ast.walk(ast.parse(remove_magics(cell.source))))
    return []


@cache
def _list_imports(notebook: Notebook) -> dict[str, str]:
    """Return the dotted path of each name that a cell of `notebook` imports."""
    nodes = [*_list_nodes(cell) for cell in notebook.cells if cell.cell_type == "code"]
    return {
        **missing_packages.list_imports(node)
        for node in nodes
        if isinstance(node, ast.Import | ast.ImportFrom)
    }


def _find_missing_imports(paths_by_name: dict[str, str], directory: Path) -> dict[str, str]:
    """Return the package that the browser lacks for each name in `paths_by_name` that needs one."""
    packages = {}
    for name, path in paths_by_name.items():
        # Importing one of the course's own modules executes that module's top-level imports.
        module_paths = find_local_modules([f"import {path.partition('.')[0]}"], directory)
        statements = [*ast.parse(module_path.read_bytes()).body for module_path in module_paths]
        imported_paths = [
            *missing_packages.list_imports(node).values()
            for node in statements
            if isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0)
        ]
        for imported_path in [] if path in missing_packages.SUBSTITUTES else [path, *imported_paths]:
            if package := _get_missing_package(imported_path, directory):
                packages[name] = package
    return packages


def _get_missing_package(path: str, directory: Path) -> str | None:
    """Return the package that the browser lacks for importing the dotted `path`, or None."""
    package, last_part = path.partition(".")[0], path.rpartition(".")[2]
    if package == "perceptron_lib":
        return missing_packages.PACKAGES_BY_LIBRARY_NAME.get(last_part)
    is_local = (directory / package).is_dir() or (directory / f"{package}.py").is_file()
    is_standard = package in sys.stdlib_module_names and not UNUSED_FILE.search(package)
    return None if is_local or is_standard or package in BROWSER_PACKAGES else package


def _find_indirect_packages(cell: NotebookNode) -> set[str]:
    """Return the missing packages that `cell` needs through this library, or to draw its stored pictures."""
    attributes = {node.attr for node in _list_nodes(cell) if isinstance(node, ast.Attribute)}
    packages = {
        package for name, package in missing_packages.PACKAGES_BY_LIBRARY_NAME.items() if name in attributes
    }
    has_picture = any("image/png" in output.get("data", {}) for output in cell.outputs)
    is_live = get_declaration(cell, "figure")  # its stored picture is only a fallback
    return packages | {"matplotlib"} if has_picture and not is_live else packages
