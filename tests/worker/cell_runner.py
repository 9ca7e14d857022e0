"""Call the worker's functions as the page does, through JSON."""

import json
from typing import NamedTuple

from perceptron_lib.worker import handle_call


class CellRun(NamedTuple):
    events: list
    failure: dict | None

    @property
    def text(self):
        return "".join(event["text"] for event in self.events if event["type"] == "text")

    @property
    def executed_count(self):
        return sum(event["type"] == "cell-start" for event in self.events)


def call_worker(name, events=None, **keywords):
    """Return the result of the worker's function `name`, and append its events to `events`."""
    send_event = lambda text: events.append(json.loads(text))  # noqa: E731
    return json.loads(handle_call(name, json.dumps(keywords), {}, send_event))


def create_cells(*sources):
    """Return a cell for each source or (role, source) pair. Its id is its index."""
    pairs = [("example", source) if isinstance(source, str) else source for source in sources]
    return [{"id": str(index), "role": role, "source": source} for index, (role, source) in enumerate(pairs)]


def edit_cell(cells, cell_id, source):
    """Return `cells` with the reader's `source` in the cell `cell_id`."""
    return [
        {"published": cell["source"]} | cell | {"source": source} if cell["id"] == cell_id else cell
        for cell in cells
    ]


def run_cell(cells, cell_id=None):
    """Run the cell `cell_id`, which is the last one by default."""
    events = []
    failure = call_worker("cells.run_cell", events, cells=cells, cell_id=cell_id or cells[-1]["id"])
    return CellRun(events, failure)
