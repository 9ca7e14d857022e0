"""Convert example, import, definition and drawing cells for a web page, where site/src/cells/ runs them."""

import json

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from perceptron_lib._utils.cell_roles import Modifier, Role, get_role, has_tag
from perceptron_lib.worker.missing_packages import get_package_title
from perceptron_lib.worker.namespace import Cell

from .code_html import escape_text, render_code
from .page_context import PageContext, create_html_cell, render_json_script
from .page_outputs import convert_outputs
from .page_predictions import render_prediction_attribute
from .page_program import describe_cells, find_obstacles, list_substituted_imports
from .stored_outputs import FIGURE_COMMENT, pop_folded_results

DRAWING_NOTE = (
    "This code draws with matplotlib, which the browser lacks. The picture is stored, and does not follow "
    "your edits."
)


def list_page_cells(page: PageContext) -> list[Cell]:
    """Return the code cells of `page` as `perceptron_lib.worker.namespace` takes them."""
    return describe_cells(page.notebook)


def create_program_cells(page: PageContext) -> list[NotebookNode]:
    """Return a cell that holds `list_page_cells` for the page's scripts, unless `page` has no code."""
    cells = list_page_cells(page)
    script = render_json_script({"cells": cells}).replace("<script", '<script id="pl-cells"', 1)
    return [create_html_cell(script)] if cells else []


def convert_code(cell: NotebookNode, page: PageContext) -> list[NotebookNode]:
    """Return the source and the stored outputs of the example, import or drawing `cell`."""
    if page.notebook is page.course.lecture:
        return _convert_for_slides(cell, page)
    role = get_role(cell)
    convert_source = {Role.IMPORTS: _render_imports, Role.DRAWING: _render_drawing}.get(role, _render_example)
    attributes, source_html = convert_source(cell, page)
    if has_tag(cell, Modifier.PREDICT_EVIDENCE):
        attributes += render_prediction_attribute(cell, page)
    opening = f'<div class="pl-cell pl-outset pl-{role}" id="code-{cell.id}"{attributes}>'
    # A drawing's code follows its picture, as a caption does.
    before, after = ("", source_html) if role is Role.DRAWING else (source_html, "")
    return [
        create_html_cell(f'{opening}{before}<div class="pl-output pl-no-search">'),
        *convert_outputs(cell, page.project_directory),
        create_html_cell(f"</div>{after}</div>"),
    ]


def convert_definition(cell: NotebookNode, page: PageContext) -> list[NotebookNode]:
    """Return no cell for the definition `cell`, whose source can contain an exercise's answer."""
    return []


def _render_example(cell: NotebookNode, page: PageContext) -> tuple[str, str]:
    """Return the attributes of the element for `cell`, and the HTML of its source."""
    number = 1 + sum(get_role(other) is Role.EXAMPLE for other in page.list_preceding_cells(cell))
    attributes = f' role="group" aria-label="Example {number}"'
    if obstacle := find_obstacles(page.notebook).get(cell.id):
        consequence = "so its output is stored" if cell.outputs else "so it cannot run here"
        notes = [f"This example {obstacle}, {consequence}. To run it, download the lesson as a notebook."]
    else:
        attributes += f' data-cell="{cell.id}"'
        notes = [
            f"The browser lacks {get_package_title(path)}, so here a small substitute does the work of its "
            f"<code>{path.rpartition('.')[2]}</code>."
            for path in list_substituted_imports(page.notebook, cell)
        ]
    html = _render_source(render_code(cell.source, is_folding=True), notes)
    if cell.metadata.get("jupyter", {}).get("source_hidden"):  # Jupyter shows only its first line too
        html = _render_fold(escape_text(cell.source.partition("\n")[0].removeprefix("# ")), html)
    return attributes, html


def _render_imports(cell: NotebookNode, page: PageContext) -> tuple[str, str]:
    [source] = (item["source"] for item in list_page_cells(page) if item["id"] == cell.id)
    html = _render_fold("Imports", _render_source(render_code(source), []))
    return f' role="group" aria-label="Imports" data-cell="{cell.id}"', html


def _render_drawing(cell: NotebookNode, page: PageContext) -> tuple[str, str]:
    html = _render_source(render_code(FIGURE_COMMENT.sub("", cell.source, count=1)), [DRAWING_NOTE])
    return "", _render_fold("Code for this stored picture", html)


def _render_fold(summary: str, html: str) -> str:
    return f'<details class="pl-fold"><summary>{summary}</summary>{html}</details>'


def _render_source(code_html: str, notes: list[str]) -> str:
    paragraphs = "".join(f'<p class="pl-cell-note">{note}</p>' for note in notes)
    return f'<div class="pl-source pl-no-search">{code_html}{paragraphs}</div>'


def _convert_for_slides(cell: NotebookNode, page: PageContext) -> list[NotebookNode]:
    """Return `cell`, of which Quarto shows only the outputs, and a closed element for each folded result."""
    result_cells = [
        new_markdown_cell(
            f'<details class="pl-reveal"><summary>{summary}</summary>\n\n{markdown}\n\n</details>'
        )
        for summary, markdown in pop_folded_results(cell, page.project_directory)
    ]
    if comment := FIGURE_COMMENT.match(cell.source):
        cell.source = f"#| fig-alt: {json.dumps(comment[1])}\n{cell.source[comment.end() :]}"
    return [cell, *result_cells]
