"""Find the earlier cells that a cell depends on, by following the notebook's names from top to bottom.

A cell depends on the cell that last bound each name that it reads, and on each later cell that may have
mutated that name's value. Reading a function also reads the function's globals, as they are at that time.
"""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from . import syntax

DISPLAY_PACKAGES = {"IPython", "matplotlib", "pandas", "seaborn"}  # their functions mutate no argument
DYNAMIC_LOOKUP_NAMES = {"dir", "eval", "exec", "globals", "locals", "vars"}


@dataclass(eq=False)
class Value:
    """A mutable object that a statement created. Several names can refer to it."""

    is_stateful: bool = False  # as an iterator or a random generator is: every use mutates it
    mutator_indices: set[int] = field(default_factory=set)


@dataclass(frozen=True)
class Binding:
    """What a global name may refer to."""

    binder_indices: frozenset[int] = frozenset()
    values: frozenset[Value] = frozenset()  # empty for a module or a function
    definitions: frozenset[ast.AST] = frozenset()  # code that may run when the name is used

    def __or__(self, other: "Binding") -> "Binding":
        return Binding(
            self.binder_indices | other.binder_indices,
            self.values | other.values,
            self.definitions | other.definitions,
        )


class DependencyGraph:
    """Call `add_cell` for each code cell in notebook order. A cell is identified by its index."""

    def __init__(self) -> None:
        self.read_names: list[set[str]] = []  # for each cell, directly and through functions
        self._edges: list[set[int]] = []
        self._bindings: dict[str, Binding] = {}
        self._read_only_indices: set[int] = set()
        self._wildcard_indices: set[int] = set()  # cells that may bind any name
        self._display_names = {"display", "print"}  # and those from DISPLAY_PACKAGES, such as plt and ax

    def add_cell(self, tree: ast.Module, is_read_only: bool = False) -> None:
        """Append the cell `tree`. With `is_read_only`, assume that it mutates no value."""
        self.read_names.append(set())
        self._edges.append(set(self._wildcard_indices))
        if is_read_only:
            self._read_only_indices.add(self._index)
        self._visit_block(tree.body)

    def add_use_of_results(self) -> None:
        """Record that the functions which the last cell defines will be called straight after it."""
        for binding in list(self._bindings.values()):
            if self._index in binding.binder_indices:
                for definition in binding.definitions:
                    self._read_names(syntax.find_free_names(definition))

    def list_dependencies(self, indices: Iterable[int]) -> list[int]:
        """Return `indices` and all the cells that they depend on, in notebook order."""
        needed = set(indices)
        for index in reversed(range(len(self._edges))):
            if index in needed:
                needed |= self._edges[index]
        return sorted(needed)

    @property
    def _index(self) -> int:
        return len(self._edges) - 1

    def _visit_block(self, statements: Iterable[ast.stmt]) -> None:
        for statement in statements:
            self._visit_statement(statement)

    def _visit_statement(self, statement: ast.stmt) -> None:
        match statement:
            case ast.For(target, iterable, body, else_body):
                self._visit_optional_block([ast.Assign([target], iterable), *body, *body])  # two iterations
                self._visit_optional_block(else_body)
            case ast.While(test, body, else_body):
                self._visit_optional_block([ast.Assert(test), *body, *body])
                self._visit_optional_block(else_body)
            case ast.If(test, body, else_body):
                self._visit_simple_statement(test)
                self._visit_optional_block(body)
                self._visit_optional_block(else_body)
            case ast.With(items, body):
                for item in items:
                    self._visit_simple_statement(item)
                self._visit_block(body)
            case ast.Try() | ast.TryStar() | ast.Match():
                previous_bindings = dict(self._bindings)
                self._visit_simple_statement(statement)
                self._merge_bindings(previous_bindings)
            case ast.Import() | ast.ImportFrom():
                self._visit_import(statement)
            case ast.FunctionDef() | ast.AsyncFunctionDef() if not statement.decorator_list:
                self._visit_function(statement)
            case ast.AnnAssign(value=None):
                pass
            case _:
                self._visit_simple_statement(statement)

    def _visit_optional_block(self, statements: list[ast.stmt]) -> None:
        """Visit `statements`, which may not be executed."""
        previous_bindings = dict(self._bindings)
        self._visit_block(statements)
        self._merge_bindings(previous_bindings)

    def _merge_bindings(self, previous_bindings: dict[str, Binding]) -> None:
        for name, previous in previous_bindings.items():
            if self._bindings[name] is not previous:
                # A drawing's loop variables are not worth a dependency on matplotlib.
                binder_indices = previous.binder_indices - self._read_only_indices
                self._bindings[name] |= replace(previous, binder_indices=binder_indices)

    def _visit_import(self, statement: ast.Import | ast.ImportFrom) -> None:
        for alias in statement.names:
            [name] = syntax.find_bound_names(alias)
            if (getattr(statement, "module", None) or alias.name).partition(".")[0] in DISPLAY_PACKAGES:
                self._display_names.add(name)
            if name == "*":
                self._wildcard_indices.add(self._index)
            previous = self._bindings.get(name, Binding())
            # Importing a module again keeps its submodules and its state.
            kept_indices = (
                frozenset() if previous.values else previous.binder_indices - self._read_only_indices
            )
            self._bindings[name] = Binding(kept_indices | {self._index})

    def _visit_function(self, function: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        self._read_names(syntax.find_free_names(function.args))
        self._read_names(syntax.find_free_names(function.returns) if function.returns else ())
        defaults = [*function.args.defaults, *function.args.kw_defaults]
        has_mutable_default = any(isinstance(node, ast.List | ast.Dict | ast.Call) for node in defaults)
        values = frozenset([Value()] if has_mutable_default else [])
        self._bindings[function.name] = Binding(frozenset([self._index]), values, frozenset([function]))

    def _visit_simple_statement(self, node: ast.AST) -> None:
        direct_names = syntax.find_free_names(node)
        names, definitions = self._read_names(direct_names)
        expression = node.value if isinstance(node, ast.Assign | ast.AnnAssign) and node.value else node
        result = self._describe_result(expression, direct_names)
        if self._index not in self._read_only_indices:
            self._record_mutations(node, names, definitions, result)
        for name in {name for code in definitions for name in syntax.find_global_declarations(code)}:
            self._bindings[name] = self._bindings.get(name, Binding()) | result
        is_stateful = any(map(syntax.creates_stateful_value, [expression, *result.definitions]))
        result |= Binding(values=frozenset([Value(is_stateful)]))
        bound_names = syntax.find_bound_names(node)
        self._bindings |= dict.fromkeys(bound_names, result)
        if direct_names & self._display_names:
            self._display_names |= bound_names
        else:
            self._display_names -= bound_names

    def _describe_result(self, node: ast.AST, direct_names: set[str]) -> Binding:
        """Return the values and the code that the result of `node` may refer to."""
        called = [call.func for call in ast.walk(node) if isinstance(call, ast.Call)]
        uncalled_names = {
            name.id for name in ast.walk(node) if isinstance(name, ast.Name) and name not in called
        }
        definitions = set(syntax.iter_deferred_code(node))
        aliased_names = syntax.find_aliased_names(node)
        for name in direct_names & self._bindings.keys():
            for definition in self._bindings[name].definitions:
                if name in uncalled_names or syntax.may_return_code(definition):
                    definitions.add(definition)
                aliased_names |= syntax.find_free_names(definition)  # a function can return a global
        return Binding(frozenset([self._index]), self._get_values(aliased_names), frozenset(definitions))

    def _record_mutations(
        self, node: ast.AST, names: set[str], definitions: set[ast.AST], result: Binding
    ) -> None:
        """Record what `node` may mutate. It reads `names`, and may run `definitions`."""
        mutated_values = {value for value in self._get_values(names) if value.is_stateful}
        for code in (node, *definitions):
            targets, receivers = syntax.find_mutations(code, self._display_names)
            free_names = syntax.find_free_names(code)
            if code is not node and (targets | receivers) - free_names:
                mutated_values |= self._get_values(names)  # a local name may refer to any argument or global
            for name in (targets | receivers) & free_names & self._bindings.keys():
                binding = self._bindings[name]
                if binding.values:  # it may now contain the statement's other values
                    mutated_values |= binding.values
                    self._bindings[name] |= replace(result, binder_indices=frozenset())
                elif name in targets:  # a module or a function
                    self._bindings[name] |= Binding(frozenset([self._index]))
        for value in mutated_values:
            value.mutator_indices.add(self._index)

    def _read_names(self, direct_names: Iterable[str]) -> tuple[set[str], set[ast.AST]]:
        """Add the edges for reading `direct_names`. Return all the names read, and the code that may run."""
        pending, names = set(direct_names), set[str]()
        definitions: set[ast.AST] = set()
        while pending:
            names.add(name := pending.pop())
            binding = self._bindings.get(name, Binding())
            self._edges[-1].update(
                binding.binder_indices, *(value.mutator_indices for value in binding.values)
            )
            for definition in binding.definitions - definitions:
                definitions.add(definition)
                pending |= syntax.find_free_names(definition) - names
        if names & DYNAMIC_LOOKUP_NAMES:
            self._edges[-1] |= set(range(self._index)) - self._read_only_indices
            self._wildcard_indices.add(self._index)
        self.read_names[-1] |= names
        return names, definitions

    def _get_values(self, names: Iterable[str]) -> frozenset[Value]:
        return frozenset(value for name in names for value in self._bindings.get(name, Binding()).values)
