"""Find the names that a piece of Python reads, binds, may alias and may mutate.

Where the syntax is not conclusive, each function returns too many names rather than too few.
"""

import ast
import re
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

import numpy as np

type Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda

FUNCTION_NODES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSION_NODES = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
MUTATING_ARRAY_METHODS = {"byteswap", "fill", "partition", "put", "resize", "setfield", "setflags", "sort"}
PURE_METHODS = {
    *(name for name in (*dir(np.ndarray), *dir(str)) if not name.startswith("_")),
    *("get", "items", "keys", "values", "predict", "score", "get_trace", "bound_from"),
} - MUTATING_ARRAY_METHODS
# Functions that mutate an argument although their result is used.
MUTATING_FUNCTIONS = {"next", "heappop", "heappushpop", "heapreplace"}
# Functions that change the state of a module, such as NumPy's legacy random generator.
MODULE_STATE_CALL = re.compile(r"(\w+\.)?random\.(?!default_rng|[A-Z])\w+|\w+\.(set_printoptions|seterr)")
# Functions whose result changes whenever it is used.
STATEFUL_FACTORIES = {
    *("default_rng", "Generator", "Random", "RandomState", "open", "StringIO"),
    *("iter", "zip", "map", "filter", "enumerate", "reversed"),
    *("chain", "combinations", "count", "cycle", "islice", "permutations", "product"),
}


class Mutations(NamedTuple):
    """The names that some code may mutate."""

    targets: set[str]  # by assignment, or by a call that changes a module's state
    receivers: set[str]  # as the object or the argument of a call, which does not mutate a module


def find_free_names(node: ast.AST) -> set[str]:
    """Return the names that `node` reads from the scope that contains it, in nested functions too."""
    if isinstance(node, ast.Name):
        return set() if isinstance(node.ctx, ast.Store) else {node.id}
    if isinstance(node, FUNCTION_NODES):
        body = _get_body(node)
        signature = [child for child in ast.iter_child_nodes(node) if child not in body]
        return _union_free_names(signature) | (_union_free_names(body) - _find_local_names(node))
    names = _union_free_names(ast.iter_child_nodes(node))
    if isinstance(node, COMPREHENSION_NODES):
        targets = {name for generator in node.generators for name in find_bound_names(generator.target)}
        return names - targets | find_free_names(node.generators[0].iter)
    if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
        names.add(node.target.id)
    return names


def find_bound_names(node: ast.AST) -> set[str]:
    """Return the names that `node` binds or deletes in the scope that contains it."""
    match node:
        case ast.Name(name, ast.Store() | ast.Del()):
            return {name}
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            return {name}
        case ast.alias(name, alias):
            return {alias or name.partition(".")[0]}
        case ast.Lambda():
            return set()
        case ast.comprehension():
            return {name for condition in node.ifs for name in find_bound_names(condition)}
    names = {name for child in ast.iter_child_nodes(node) for name in find_bound_names(child)}
    if isinstance(node, ast.ExceptHandler | ast.MatchAs | ast.MatchStar) and node.name:
        names.add(node.name)
    return names


def find_global_declarations(node: ast.AST) -> set[str]:
    """Return the names in the `global` statements inside `node`."""
    return {name for child in ast.walk(node) if isinstance(child, ast.Global) for name in child.names}


def find_aliased_names(node: ast.AST) -> set[str]:
    """Return the names whose values may share mutable state with the value of the expression `node`."""
    match node:
        case ast.Name(name):
            return {name}
        case ast.Subscript(value):
            return find_aliased_names(value)
        case ast.BinOp(left, _, right):  # arithmetic makes a new array, but `[row] * 2` shares `row`
            displays = [side for side in (left, right) if isinstance(side, ast.List | ast.Tuple)]
            return {name for display in displays for name in find_aliased_names(display)}
        case ast.UnaryOp() | ast.Compare() | ast.JoinedStr():
            return set()
    return {name for child in ast.iter_child_nodes(node) for name in find_aliased_names(child)}


def find_mutations(node: ast.AST, display_names: Container[str]) -> Mutations:
    """Return the names that code in `node` may mutate. Calls on `display_names` mutate no argument."""
    targets: list[ast.AST] = []
    receivers: list[ast.AST] = []
    comprehension_sources: dict[str, set[str]] = {}
    for child in ast.walk(node):
        match child:
            case ast.Subscript(value, _, ast.Store() | ast.Del()) | ast.AugAssign(value):
                targets.append(value)
            case ast.Attribute(value, _, ast.Store() | ast.Del()) | ast.keyword("out", value):
                targets.append(value)
            case ast.Expr(ast.Call() as call) if _find_root_name(call) not in display_names:
                receivers += call.args[:1]  # as in np.add.at(w, …) and rng.shuffle(X)
            case ast.Call() if _get_called_name(child) in MUTATING_FUNCTIONS:
                receivers += child.args[:1]
            case ast.Call(function) if MODULE_STATE_CALL.fullmatch(ast.unparse(function)):
                targets.append(function)
            case ast.Call(ast.Attribute(value, method)) if method not in PURE_METHODS:
                receivers.append(value)
            case ast.comprehension(target, iterable):
                comprehension_sources |= dict.fromkeys(find_bound_names(target), find_aliased_names(iterable))

    def find_roots(expressions: list[ast.AST]) -> set[str]:
        roots = {root for expression in expressions if (root := _find_root_name(expression))}
        return roots.union(*(comprehension_sources.get(root, ()) for root in roots))

    return Mutations(find_roots(targets), find_roots(receivers))


def iter_deferred_code(node: ast.AST) -> Iterator[ast.AST]:
    """Yield each function, class and generator expression inside `node`. Their code can run later."""
    deferred_types = (*FUNCTION_NODES, ast.ClassDef, ast.GeneratorExp)
    return (child for child in ast.walk(node) if isinstance(child, deferred_types))


def may_return_code(definition: ast.AST) -> bool:
    """Return whether calling `definition` may give an instance, a generator or another function."""
    if not isinstance(definition, FUNCTION_NODES) or len(list(iter_deferred_code(definition))) > 1:
        return True
    results = [child.value for child in ast.walk(definition) if isinstance(child, ast.Return) and child.value]
    returned_names = {result.id for result in results if isinstance(result, ast.Name)}
    return creates_stateful_value(definition) or bool(returned_names & find_free_names(definition))


def creates_stateful_value(node: ast.AST) -> bool:
    """Return whether the value of `node`, or its result if it is a function, is changed by being used."""
    match node:
        case ast.Call():
            return _get_called_name(node) in STATEFUL_FACTORIES
        case ast.Tuple(elements) | ast.List(elements) | ast.Dict(_, elements):
            return any(map(creates_stateful_value, elements))
        case ast.FunctionDef():
            return any(
                isinstance(child, ast.Yield | ast.YieldFrom | ast.Nonlocal)
                or (isinstance(child, ast.Return) and child.value and creates_stateful_value(child.value))
                for child in ast.walk(node)
            )
    return isinstance(node, ast.GeneratorExp)


def _get_body(function: Function) -> list[ast.AST]:
    return [function.body] if isinstance(function, ast.Lambda) else list(function.body)


def _union_free_names(nodes: Iterable[ast.AST]) -> set[str]:
    return {name for node in nodes for name in find_free_names(node)}


def _find_local_names(function: Function) -> set[str]:
    parameters = {child.arg for child in ast.iter_child_nodes(function.args) if isinstance(child, ast.arg)}
    assigned = {name for statement in _get_body(function) for name in find_bound_names(statement)}
    return (parameters | assigned) - find_global_declarations(function)


def _get_called_name(call: ast.Call) -> str:
    """Return the last part of the called function's name: "at" for `np.add.at(…)`."""
    return getattr(call.func, "attr", getattr(call.func, "id", ""))


def _find_root_name(node: ast.AST) -> str | None:
    """Return `a` for an expression such as `a.b[0].get(key)`, or None if `node` starts with no name."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Starred | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else None
