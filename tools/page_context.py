"""What the converters of a page's cells share."""

import json
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from .course import Course, Notebook


@dataclass
class PageContext:
    """The page that is being converted."""

    course: Course
    notebook: Notebook
    cells: list[NotebookNode]  # the page's own copy of its cells, in order
    project_directory: Path
    namespace: dict[str, object]  # the globals of the imports and definitions; empty without a definition
    figure_counts: Counter[str] = field(default_factory=Counter)  # by name, of the figures converted so far

    def list_preceding_cells(self, cell: NotebookNode) -> list[NotebookNode]:
        """Return the cells above `cell`, in order."""
        return self.cells[: [id(other) for other in self.cells].index(id(cell))]


def create_html_cell(html: str) -> NotebookNode:
    """Return a cell that Quarto outputs as `html`, unchanged."""
    return new_markdown_cell(f"```{{=html}}\n{html}\n```")


def render_json_script(content: dict[str, object]) -> str:
    """Return a script element with `content` as JSON that cannot close the element or a code fence."""
    text = json.dumps(content).replace("<", "\\u003c").replace("`", "\\u0060")
    return f'<script type="application/json">{text}</script>'
