"""Run a page's definitions, checks and figures with only the browser's modules and the published files.

`simulate_page` starts a process in a temporary directory, and exchanges JSON with it.
"""

import builtins
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple

from perceptron_lib.explore.player import build_view
from perceptron_lib.explore.session import FigureSession
from perceptron_lib.worker.figures import load_figure
from perceptron_lib.worker.namespace import Cell, CellError, attribute_errors, evaluate_cell, run_definitions

from ..page_program import BROWSER_PACKAGES
from ..runtime import UNUSED_FILE

# The library looks for numba without importing it, and finds no module whose entry is None.
SCRIPT = f"import sys; sys.modules['numba'] = None; from {__name__} import print_failure; print_failure()"


class Failure(NamedTuple):
    """The cell that failed, and the name and the text of its exception."""

    cell_id: str
    error_name: str
    message: str


def simulate_page(
    cells: Sequence[Cell], figures: dict[str, dict[str, Any]], directory: Path
) -> Failure | None:
    """Run `cells`, and open `figures`, which are declarations by cell id. `directory` holds their files."""
    output = subprocess.check_output(
        [sys.executable, "-c", SCRIPT],
        input=json.dumps([cells, figures]).encode(),
        cwd=directory,
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])},
    )
    failure = json.loads(output)
    return Failure(*failure) if failure else None


def _block_missing_imports(module_errors: list[Exception]) -> None:
    """Make each import statement in the course or the library fail if the browser lacks its module.

    The error of one in a module of the course is also appended to `module_errors`.
    """
    import_module = builtins.__import__

    def import_if_available(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        package, importer = name.partition(".")[0], (globals or {}).get("__name__", "").partition(".")[0]
        is_checked = not level and (importer in ("__main__", "perceptron_lib") or _is_local(importer))
        is_standard = package in sys.stdlib_module_names and not UNUSED_FILE.search(name.replace(".", "/"))
        if is_checked and not (
            is_standard or package in {*BROWSER_PACKAGES, "perceptron_lib"} or _is_local(package)
        ):
            if _is_local(importer):
                module_errors.append(
                    ModuleNotFoundError(f"No module named {name!r}, which {importer} imports")
                )
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return import_module(name, globals, locals, fromlist, level)

    builtins.__import__ = import_if_available


def _is_local(package: str) -> bool:
    return os.path.isdir(package) or os.path.isfile(f"{package}.py")


def _run_page(cells: list[Cell], figures: dict[str, dict[str, Any]]) -> None:
    """Do what the page does when a reader checks each answer and opens each figure. Raise a CellError."""
    run_definitions(cells)
    for cell in cells:
        with attribute_errors(cell):
            if cell["role"] == "check":
                evaluate_cell(cells, cell["id"])
            elif declaration := figures.get(cell["id"]):
                figure = load_figure({"call": declaration["call"]}, cells)
                build_view(FigureSession(figure, **declaration["state"]), True)


def _find_failure() -> Failure | None:
    """Run the page that the standard input describes, and return its first failure."""
    module_errors: list[Exception] = []
    _block_missing_imports(module_errors)
    try:
        with redirect_stdout(sys.stderr):
            _run_page(*json.load(sys.stdin))
    except CellError as error:
        # The page ignores a failed import until something needs it, so that is the cause of a later error.
        cause = module_errors[0] if module_errors else error.__cause__
        return Failure(error.cell_id, type(cause).__name__, str(cause))
    return None


def print_failure() -> None:
    """Print the result of `_find_failure` as JSON. This is the entry point of the simulating process."""
    print(json.dumps(_find_failure()))
