"""Predicates on a student's syntax tree, for misconceptions that the results alone do not identify."""

import ast
import inspect
import re
from textwrap import dedent

from .faulty_implementations import Function

_NEGATIONS: dict[type[ast.cmpop], type[ast.cmpop]] = {
    ast.Lt: ast.GtE,
    ast.LtE: ast.Gt,
    ast.Gt: ast.LtE,
    ast.GtE: ast.Lt,
}


def parse_source(function: Function) -> ast.Module:
    """Return the syntax tree of `function`, followed by those of the student's own functions that it uses."""
    namespace = getattr(function, "__globals__", {})
    functions, statements = [function], []
    for current in functions:  # the list grows
        tree = _parse_function(current)
        statements += tree.body
        for node in _find_nodes(tree, ast.Name):
            helper = namespace.get(node.id)
            if inspect.isfunction(helper) and helper.__globals__ is namespace and helper not in functions:
                functions.append(helper)
    return ast.Module(statements, [])


def _parse_function(function: Function) -> ast.Module:
    """Return the syntax tree of `function`, which is empty if its source is unavailable."""
    try:
        return ast.parse(dedent(inspect.getsource(function)))
    except (OSError, TypeError, SyntaxError):
        return ast.parse("")


def stores_mutated_array(tree: ast.AST) -> bool:
    """Return whether `tree` keeps an alias, as in `seen.append(w)` or `old = w`, and also has `w += ...`."""
    source = ast.unparse(tree)
    mutated_names = re.findall(r"(\w+)(?:\[.*?\])? [-+]= ", source)
    return any(
        re.search(rf"append\({name}\)|= \[{name}\]|\w = {name}$", source, re.MULTILINE)
        for name in mutated_names
    )


def never_resets_counter(tree: ast.AST) -> bool:
    """Return whether `tree` conditionally increments counters by 1, and no loop reassigns any of them."""
    counters = {
        ast.unparse(node.target)
        for branch in _find_nodes(tree, ast.If)
        for node in _find_nodes(branch, ast.AugAssign)
        if ast.unparse(node.value) == "1"
    }
    reassigned = {
        name.id
        for loop in _find_loops(tree)
        for assignment in _find_nodes(loop, ast.Assign)
        for target in assignment.targets
        for name in _find_nodes(target, ast.Name)
    }
    return bool(counters) and not counters & reassigned


def returns_in_first_iteration(tree: ast.AST) -> bool:
    """Return whether every path through the body of some loop in the answer ends in a `return`."""
    return any(_always_returns(loop.body) for loop in _find_loops(_get_answer(tree)))


def always_returns_true(tree: ast.AST) -> bool:
    """Return whether every `return` in the answer ends in the literal True."""
    statements = [ast.unparse(node) for node in _find_nodes(_get_answer(tree), ast.Return)]
    return bool(statements) and all(statement.endswith("True)") for statement in statements)


def updates_if_negative(tree: ast.AST) -> bool:
    """Return whether the only mistake test in `tree` is `signed score < 0`."""
    return _find_mistake_tests(tree) == {ast.Lt}


def updates_if_positive(tree: ast.AST) -> bool:
    """Return whether the only mistake test in `tree` is `signed score > 0`."""
    return _find_mistake_tests(tree) == {ast.Gt}


def updates_if_nonnegative(tree: ast.AST) -> bool:
    """Return whether the only mistake test in `tree` is `signed score >= 0`."""
    return _find_mistake_tests(tree) == {ast.GtE}


def _find_mistake_tests(tree: ast.AST) -> set[type[ast.cmpop]]:
    """Return the operators of the comparisons with 0 that guard an update in an `if` or a `while`."""
    assigned_values = {ast.unparse(node.targets[0]): node.value for node in _find_nodes(tree, ast.Assign)}
    operators = set()
    branches: list[ast.If | ast.While] = [*_find_nodes(tree, ast.If), *_find_nodes(tree, ast.While)]
    for branch in branches:
        if (operator := _get_comparison_with_zero(branch.test, assigned_values)) is None:
            continue
        last_statement = branch.body[-1]
        if isinstance(last_statement, ast.Continue) or isinstance(last_statement, ast.Pass) and branch.orelse:
            operators.add(_NEGATIONS[operator])
        elif _returns_sum(last_statement) or (
            not branch.orelse and not isinstance(last_statement, ast.Return | ast.Break)
        ):
            operators.add(operator)
    return operators


def _returns_sum(statement: ast.stmt) -> bool:
    """Return whether `statement` has the form `return w + step`."""
    match statement:
        case ast.Return(ast.BinOp(op=ast.Add())):
            return True
    return False


def _get_comparison_with_zero(test: ast.expr, assigned_values: dict[str, ast.expr]) -> type[ast.cmpop] | None:
    """Return the operator if `test` compares a product with 0. `sign(score) == t` counts as `>`."""
    match test:
        case ast.Compare(left, [symbol], [ast.Constant(0)]) if type(symbol) in _NEGATIONS:
            value = assigned_values.get(ast.unparse(left), left)
            is_product = isinstance(value, ast.BinOp) and isinstance(value.op, ast.Mult)
            return type(symbol) if is_product and not _find_nodes(value, ast.USub) else None
        case ast.Compare(left, [ast.Eq()], [right]):
            operands = [ast.unparse(assigned_values.get(ast.unparse(node), node)) for node in (left, right)]
            has_sign = any(operand.startswith("np.sign(") for operand in operands)
            return ast.Gt if has_sign and not isinstance(right, ast.Constant | ast.UnaryOp) else None
    return None


def _get_answer(tree: ast.AST) -> ast.AST:
    """Return the checked function in `tree`, without the helpers that follow it."""
    return next(ast.iter_child_nodes(tree), tree)


def _always_returns(statements: list[ast.stmt]) -> bool:
    match statements[-1:]:
        case [ast.Return()]:
            return True
        case [ast.If(_, body, orelse)]:
            return _always_returns(body) and _always_returns(orelse)
    return False


def _find_loops(tree: ast.AST) -> list[ast.For | ast.While]:
    return [*_find_nodes(tree, ast.For), *_find_nodes(tree, ast.While)]


def _find_nodes[Node: ast.AST](tree: ast.AST, node_type: type[Node]) -> list[Node]:
    return [node for node in ast.walk(tree) if isinstance(node, node_type)]
