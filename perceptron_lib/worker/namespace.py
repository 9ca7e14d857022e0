"""Run one of a page's code cells after the cells that it depends on, with the result that Run All gives.

The page passes all its cells with every call, so nothing is lost when the worker is replaced.
"""

import ast
import io
import linecache
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from typing import Any, NamedTuple, NotRequired, TypedDict
from zlib import crc32

import numpy as np

from .._utils.definitions import remove_magics
from .._utils.dependencies import DependencyGraph
from .missing_packages import MissingImport, create_substitutes, get_package_title

type Names = dict[str, Any]

READ_ONLY_ROLES = ("drawing", "figure", "filmstrip", "check")  # such a cell only displays its inputs
FILENAME_PREFIX = "cell-"
MAX_TRACEBACK_FRAMES = 6


class Cell(TypedDict):
    """A code cell, as `tools.page_cells.list_page_cells` describes it."""

    id: str
    role: str
    source: str
    published: NotRequired[str]  # the lesson's own source, if `source` is the reader's
    exercise: NotRequired[str]  # for an answer and its check
    kind: NotRequired[str]  # of an answer: "choice", "fields" or "code"
    parts: NotRequired[dict[str, int | None]]  # the names that an answer binds, and each one's array rank


class Evaluation(NamedTuple):
    """The globals after a cell has run, and the value of its last expression."""

    names: Names
    value: object


class CellError(Exception):
    """The cell `cell_id` raised the exception that is this one's cause."""

    def __init__(self, cell_id: str, error: BaseException) -> None:
        super().__init__(format_error(error))
        self.cell_id = cell_id


class DisplayStream(io.TextIOBase):
    """A text stream that can also display values. This base class discards both."""

    def write(self, text: str) -> int:
        return len(text)

    def display(self, *values: object) -> None:
        """Show each of `values`."""


_executed_definitions: set[tuple[str, ...]] = set()


def get_source(cell: Cell) -> str:
    """Return the source of `cell`, with an answer such as `R = √5` rewritten as Python."""
    if cell.get("kind") != "fields" or "published" not in cell:
        return cell["source"]
    from .fields import convert_numeric_fields  # it imports `exercises`, which an example need not

    return convert_numeric_fields(cell["source"], cell["parts"])


def build_graph(cells: Sequence[Cell]) -> DependencyGraph:
    """Return the graph of `cells`. One with a syntax error stands for the names of its published source."""
    graph = DependencyGraph()
    for cell in cells:
        tree = ast.Module([], [])
        for source in (get_source(cell), cell.get("published") or remove_magics(cell["source"])):
            with suppress(SyntaxError, ValueError):
                tree = ast.parse(source)
                break
        graph.add_cell(tree, cell["role"] in READ_ONLY_ROLES)
    return graph


def select_cells(cells: Sequence[Cell], cell_id: str) -> list[Cell]:
    """Return the cells that the cell `cell_id` depends on, followed by that cell."""
    index = [cell["id"] for cell in cells].index(cell_id)
    graph = build_graph(cells[: index + 1])
    graph.add_use_of_results()
    return [cells[needed] for needed in graph.list_dependencies([index])]


def display(*values: object) -> None:
    """Show `values` in the output of the running cell, as IPython's `display` does."""
    getattr(sys.stdout, "display", print)(*values)  # a check collects only text


def create_names() -> Names:
    """Return the globals of a new notebook."""
    return {"__name__": "__main__", "display": display}


@contextmanager
def isolate_settings() -> Iterator[None]:
    """Discard printed text, and afterwards restore NumPy's settings, which a cell may change."""
    with redirect_stdout(DisplayStream()), np.printoptions(), np.errstate(**np.geterr()):
        yield


def execute_cell(cell: Cell, names: Names) -> object:
    """Execute `cell` in `names`, and return the value of its last statement if that is an expression."""
    source = get_source(cell)
    filename = f"{FILENAME_PREFIX}{cell['id']}-{crc32(source.encode(errors='replace')):08x}"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    compile(source, filename, "exec")  # so that no statement runs if a later one is invalid
    statements = [part for node in ast.parse(source, filename).body for part in _split_import(node)]
    for statement in statements:
        if statement is statements[-1] and isinstance(statement, ast.Expr):
            return eval(compile(ast.Expression(statement.value), filename, "eval"), names)
        try:
            exec(compile(ast.Module([statement], []), filename, "exec"), names)
        except ModuleNotFoundError:
            if not isinstance(statement, ast.Import | ast.ImportFrom):
                raise
            substitutes = create_substitutes(statement)
            # An import cell serves the whole lesson, so its missing packages fail only where they are used.
            is_required = "published" in cell and cell["role"] != "imports"
            if is_required and any(isinstance(value, MissingImport) for value in substitutes.values()):
                raise
            names |= substitutes
    return None


def _split_import(statement: ast.stmt) -> list[ast.stmt]:
    """Return `statement` as a list, with `import a, b` as two statements, so that one can fail alone."""
    if not isinstance(statement, ast.Import):
        return [statement]
    return [ast.copy_location(ast.Import([alias]), statement) for alias in statement.names]


@contextmanager
def attribute_errors(cell: Cell) -> Iterator[None]:
    """Convert an exception in the `with` block to a CellError of `cell`."""
    try:
        yield
    except (Exception, SystemExit, KeyboardInterrupt) as error:
        raise CellError(cell["id"], error) from error


def execute_cells(cells: Sequence[Cell]) -> Evaluation:
    """Execute each of `cells` silently, in new globals. Raise CellError if one fails."""
    names, value = create_names(), None
    with isolate_settings():
        for cell in cells:
            with attribute_errors(cell):
                value = execute_cell(cell, names)
    return Evaluation(names, value)


def evaluate_cell(cells: Sequence[Cell], cell_id: str) -> Evaluation:
    """Execute the cell `cell_id` of `cells` after its dependencies. Raise CellError if one fails."""
    return execute_cells(select_cells(cells, cell_id))


def run_definitions(cells: Sequence[Cell]) -> None:
    """Register the lecturer's exercises and figures, once, from the published sources of `cells`."""
    published = [
        Cell(id=cell["id"], role=cell["role"], source=cell.get("published", cell["source"])) for cell in cells
    ]
    key = tuple(cell["source"] for cell in published)
    if key not in _executed_definitions:
        # An import can register an exercise too.
        indices = [index for index, cell in enumerate(published) if cell["role"] in ("imports", "definition")]
        execute_cells([published[index] for index in build_graph(published).list_dependencies(indices)])
        _executed_definitions.add(key)


def format_error(error: BaseException) -> str:
    """Return the traceback of `error`, with only the lines that are in cells."""
    if isinstance(error, SyntaxError) and (error.filename or "").startswith(FILENAME_PREFIX):
        _location, *details = traceback.format_exception_only(error)
        return f"Line {error.lineno}:\n{''.join(details)}".rstrip()
    frames = traceback.extract_tb(error.__traceback__)
    lines = [
        f"Line {frame.lineno}{'' if frame.name.startswith('<') else f', in {frame.name}'}:\n    {frame.line}"
        for frame in frames
        if frame.filename.startswith(FILENAME_PREFIX)
    ]
    if len(lines) > MAX_TRACEBACK_FRAMES:
        lines[1 : 1 - MAX_TRACEBACK_FRAMES] = [f"({len(lines) - MAX_TRACEBACK_FRAMES:,} more calls)"]
    lines.append("".join(traceback.TracebackException.from_exception(error).format_exception_only()).rstrip())
    if isinstance(error, ModuleNotFoundError) and error.name:
        lines.append(
            f"The browser has only NumPy and this course's library. To use {get_package_title(error.name)}, "
            "download the lesson as a notebook."
        )
    return "\n".join(lines)
