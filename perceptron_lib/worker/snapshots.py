"""Keep a copy of the globals after a slow cell, so that the cells which depend on it need not repeat it."""

import random
from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from .namespace import Cell, Names, create_names

MIN_CELL_SECONDS = 0.5
MAX_SNAPSHOT_COUNT = 4


class Snapshot(NamedTuple):
    """The globals, and the state of the modules that a cell commonly changes."""

    names: Names
    print_options: Any
    error_settings: Any
    numpy_random_state: Any
    random_state: Any


class SnapshotCache:
    """Cells run in `names`. That dict is reused, because the functions in a snapshot have it as globals."""

    def __init__(self) -> None:
        self.names = create_names()
        self._snapshots: dict[tuple[str, ...], Snapshot] = {}

    def save_if_slow(self, executed_cells: Sequence[Cell], elapsed_seconds: float) -> None:
        """Copy `names` as the result of `executed_cells`, unless `elapsed_seconds` is below the minimum."""
        if elapsed_seconds < MIN_CELL_SECONDS or any(map(self._has_uncopyable_state, self.names.values())):
            return
        with suppress(Exception):  # some values, such as a generator, cannot be copied
            self._snapshots[_get_key(executed_cells)] = Snapshot(
                _copy_names(self.names),
                np.get_printoptions(),
                np.geterr(),
                np.random.get_state(),  # noqa: NPY002
                random.getstate(),
            )
        if len(self._snapshots) > MAX_SNAPSHOT_COUNT:
            del self._snapshots[next(iter(self._snapshots))]

    def restore_longest(self, cells: Sequence[Cell]) -> int:
        """Set `names` to the result of the longest saved prefix of `cells`, and return its length."""
        self.names.clear()
        for count in range(len(cells), 0, -1):
            if snapshot := self._snapshots.get(_get_key(cells[:count])):
                self.names |= _copy_names(snapshot.names)
                np.set_printoptions(**snapshot.print_options)
                np.seterr(**snapshot.error_settings)
                np.random.set_state(snapshot.numpy_random_state)  # noqa: NPY002
                random.setstate(snapshot.random_state)
                return count
        self.names |= create_names()
        return 0

    def _has_uncopyable_state(self, value: object) -> bool:
        """Return whether `deepcopy` would share or lose mutable state of `value`."""
        if isinstance(value, np.ndarray):  # the copy of a view is detached from its base
            return any(
                other is not value and isinstance(other, np.ndarray) and np.may_share_memory(value, other)
                for other in self.names.values()
            )
        if isinstance(value, FunctionType) and value.__globals__ is self.names:
            has_mutable_default = any(
                isinstance(item, list | dict | set) for item in value.__defaults__ or ()
            )
            return bool(value.__closure__ or vars(value) or has_mutable_default)
        return isinstance(value, type) and value.__module__ == self.names.get("__name__")


def _get_key(cells: Sequence[Cell]) -> tuple[str, ...]:
    return tuple(cell["source"] for cell in cells)


def _copy_names(names: Names) -> Names:
    """Return a deep copy of `names` that shares its modules."""
    shared = [
        value for name, value in names.items() if isinstance(value, ModuleType) or name.startswith("__")
    ]
    return deepcopy(names, {id(value): value for value in shared})
