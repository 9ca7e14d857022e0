"""Execute the cells of a notebook that define a lecturer's exercises and figures, without a kernel."""

import ast
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import chdir, contextmanager, redirect_stdout, suppress
from io import StringIO
from pathlib import Path

from .cell_roles import READ_ONLY_ROLES, Cell, Role, get_role, get_source
from .dependencies import DependencyGraph


class DefinitionError(Exception):
    """The execution of `cell` raised an exception, which is this one's cause."""

    def __init__(self, cell: Cell, cause: Exception) -> None:
        super().__init__(f"{type(cause).__name__}: {cause}")
        self.cell = cell


def remove_magics(source: str) -> str:
    """Return `source` with each IPython magic or shell command replaced by `pass`, unless it parses as is."""
    with suppress(SyntaxError):
        ast.parse(source)
        return source
    return "\n".join(
        f"{line.removesuffix(line.lstrip())}pass" if line.lstrip().startswith(("%", "!")) else line
        for line in source.split("\n")
    )


def parse_cell(source: str) -> ast.Module:
    """Return the syntax tree of `source` without its magics, which is empty if `source` is invalid."""
    try:
        return ast.parse(remove_magics(source))
    except SyntaxError:
        return ast.Module([], [])


def list_imported_modules(source: str) -> list[str]:
    """Return the absolute name of each module that `source` imports, anywhere. Invalid source has none."""
    nodes = list(ast.walk(parse_cell(source)))
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    return names + [
        node.module or "" for node in nodes if isinstance(node, ast.ImportFrom) and not node.level
    ]


def find_local_modules(sources: Iterable[str], directory: Path) -> list[Path]:
    """Return the .py files in `directory` that `sources` import, directly or not. A package counts whole."""
    paths: set[Path] = set()
    pending = list(sources)
    while pending:
        for name in {module.partition(".")[0] for module in list_imported_modules(pending.pop())}:
            for path in {*directory.glob(f"{name}.py"), *directory.glob(f"{name}/**/*.py")} - paths:
                paths.add(path)
                pending.append(path.read_text(encoding="utf-8-sig"))
    return sorted(paths)


def list_definition_cells(cells: Sequence[Cell], directory: Path) -> list[Cell]:
    """Return the imports and definitions in `cells`, with the cells that they depend on.

    The result is empty unless one of them is a definition, or imports a module in `directory`.
    """
    cells = [cell for cell in cells if cell["cell_type"] == "code" and get_role(cell) is not Role.INSTALL]
    indices = [index for index, cell in enumerate(cells) if get_role(cell) in (Role.IMPORTS, Role.DEFINITION)]
    has_definition = any(get_role(cell) is Role.DEFINITION for cell in cells)
    if not has_definition and not find_local_modules((get_source(cells[i]) for i in indices), directory):
        return []
    graph = DependencyGraph()
    for cell in cells:
        graph.add_cell(parse_cell(get_source(cell)), get_role(cell) in READ_ONLY_ROLES)
    return [cells[index] for index in graph.list_dependencies(indices)]


@contextmanager
def _enter_directory(directory: Path) -> Iterator[None]:
    """Make `directory` the working directory, and its modules importable, as in a notebook's kernel."""
    sys.path.insert(0, entry := str(directory.resolve()))
    try:
        with chdir(directory):
            yield
    finally:
        sys.path.remove(entry)


def execute_definitions(cells: Sequence[Cell], directory: Path) -> dict[str, object]:
    """Execute `list_definition_cells` in `directory`, and return their globals. Raise a DefinitionError."""
    namespace: dict[str, object] = {"__name__": "__main__"}
    with _enter_directory(directory), redirect_stdout(StringIO()):
        for cell in list_definition_cells(cells, directory):
            try:
                exec(remove_magics(get_source(cell)), namespace)
            except Exception as error:
                raise DefinitionError(cell, error) from error
    return namespace
