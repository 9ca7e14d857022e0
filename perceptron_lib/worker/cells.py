"""Run a lesson's example cells for the page."""

import time
import warnings
from collections.abc import Sequence
from typing import TypedDict

from . import post_event
from .namespace import (
    Cell,
    CellError,
    Names,
    attribute_errors,
    execute_cell,
    get_source,
    isolate_settings,
    select_cells,
)
from .outputs import CellOutput, report_progress
from .snapshots import SnapshotCache

_snapshots = SnapshotCache()


class Failure(TypedDict):
    """The traceback of an exception, and the cell that raised it."""

    cellId: str
    traceback: str


def run_cell(cells: Sequence[Cell], cell_id: str) -> Failure | None:
    """Run the cell `cell_id` of `cells` after its dependencies, and post its output as events."""
    selected = select_cells(cells, cell_id)
    names = _snapshots.names
    post_event({"type": "plan", "cellIds": [cell["id"] for cell in selected]})
    try:
        with isolate_settings(), report_progress():
            for index in range(_snapshots.restore_longest(selected[:-1]), len(selected)):
                cell, start_time = selected[index], time.monotonic()
                post_event({"type": "cell-start", "cellId": cell["id"]})
                with attribute_errors(cell):
                    (_execute_visibly if cell is selected[-1] else execute_cell)(cell, names)
                _snapshots.save_if_slow(selected[: index + 1], time.monotonic() - start_time)
    except CellError as error:
        return {"cellId": error.cell_id, "traceback": str(error)}
    return None


def list_sources(cells: Sequence[Cell]) -> list[str]:
    """Return the source of each of `cells` as a notebook would hold it."""
    return [get_source(cell) for cell in cells]


def _execute_visibly(cell: Cell, names: Names) -> None:
    """Execute `cell` in `names`, and post what it prints and the value of its last expression."""
    output = CellOutput()
    with output.capture(), warnings.catch_warnings(action="default"):
        warnings.showwarning = lambda message, category, *_, **__: print(f"{category.__name__}: {message}")
        value = execute_cell(cell, names)
        if value is not None and not cell["source"].rstrip().endswith(";"):
            output.display(value)
