"""Export a figure's state as a Python script, with the user's own code that the figure needs."""

import ast
import linecache
import sys
from contextlib import suppress
from typing import Any

from ..._utils.dependencies import DependencyGraph
from ..._utils.syntax import find_bound_names, find_free_names
from ...figures import FIGURES
from ..registry import Namespace, find_registration
from ..session import FigureSession

LIBRARY_IMPORT = "import perceptron_lib as pl"


def render_script(session: FigureSession[Any, Any]) -> str:
    """Return a script that opens `session` in its current state."""
    figure, definitions = session.spec, []
    if figure is not FIGURES.get(figure.name) and (registration := find_registration(figure)):
        namespace = registration.namespace
        names = [name for name, value in namespace.items() if value is registration.function]
        if not (names := [name for name in names if not name.startswith("_")]):  # IPython's _ holds an output
            raise ValueError(
                f"A script needs the figure's function to be a global variable: write {figure.name} = "
                "pl.explore.explorer(...) at the top level of a cell or a module."
            )
        name = figure.call if figure.call in names else names[0]
        definitions = list_definitions(name, namespace)
        function_name = name
    else:
        function_name, namespace = figure.call, vars(sys.modules["__main__"])
        for name in figure.arguments:
            if callable(namespace.get(name)):  # an update rule, which `arguments` has under its own name
                definitions += list_definitions(name, namespace)
    call = function_name + session.code.removeprefix(figure.call)
    imports = [] if LIBRARY_IMPORT in definitions else [LIBRARY_IMPORT]
    return _join_statements([*imports, *definitions]) + f"\n\nlab = {call}\nlab\n"


def list_definitions(name: str, namespace: Namespace) -> list[str]:
    """Return the source of the top-level statements that the global `name` of `namespace` depends on."""
    graph, sources = DependencyGraph(), []
    derived_names: set[str] = set()  # of results of `name`, such as explorers. Their use is no dependency
    for text in _read_sources(namespace):
        with suppress(SyntaxError):  # a cell that never ran
            for statement in ast.parse(text).body:
                is_use = not find_free_names(statement).isdisjoint({name, *derived_names})
                bound_names = find_bound_names(statement)
                derived_names = derived_names | bound_names if is_use else derived_names - bound_names
                graph.add_cell(ast.Module([statement], []), is_read_only=is_use)
                sources.append(_get_statement_source(text, statement))
    graph.add_cell(ast.parse(name))
    *indices, _ = graph.list_dependencies([len(sources)])
    if not indices:
        raise ValueError(f"The source of {name} cannot be found. Define it in a notebook cell or a .py file.")
    needed = [sources[index] for index in indices]
    return [source for k, source in enumerate(needed) if not (_is_import(source) and source in needed[:k])]


def _read_sources(namespace: Namespace) -> list[str]:
    """Return the source of each cell that IPython has run in `namespace`, or else that of its module."""
    return namespace.get("_ih") or ["".join(linecache.getlines(namespace.get("__file__", "")))]


def _get_statement_source(text: str, statement: ast.stmt) -> str:
    """Return `statement` as it is written in `text`, with any decorators."""
    decorators = [ast.get_source_segment(text, node) for node in getattr(statement, "decorator_list", [])]
    return "".join(f"@{decorator}\n" for decorator in decorators) + str(
        ast.get_source_segment(text, statement)
    )


def _is_import(source: str) -> bool:
    return source.startswith(("import ", "from "))


def _join_statements(sources: list[str]) -> str:
    """Join `sources`, with blank lines around each one that is not an import."""
    text = sources[0]
    for previous, source in zip(sources, sources[1:], strict=False):
        text += ("\n" if _is_import(previous) and _is_import(source) else "\n\n\n") + source
    return text
