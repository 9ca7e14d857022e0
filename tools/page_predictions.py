"""Convert a prediction's question and answer for a web page. site/src/predictions/ adds its buttons."""

from html import escape

from nbformat import NotebookNode

from perceptron_lib._utils.cell_roles import Role, get_role

from .markdown import wrap_options
from .page_context import PageContext, create_html_cell, render_json_script


def convert_prediction(cell: NotebookNode, page: PageContext) -> list[NotebookNode]:
    """Return the question `cell` in an element with the prediction's id and right option."""
    settings = cell.metadata.perceptron
    config = render_json_script({"id": settings.id, "answer": settings.answer})
    cell.source = wrap_options(cell.source, "::: pl-options", ":::")
    opening = f'<div class="pl-prediction" id="prediction-{escape(settings.id)}">{config}'
    return [create_html_cell(opening), cell, create_html_cell("</div>")]


def convert_prediction_answer(cell: NotebookNode, page: PageContext) -> list[NotebookNode]:
    """Return the answer `cell`, with the CSS class of a folded answer and its prediction's id."""
    attribute = render_prediction_attribute(cell, page)
    cell.source = cell.source.replace(
        "<details>", f'<details class="pl-reveal pl-explanation"{attribute}>', 1
    )
    return [cell]


def render_prediction_attribute(cell: NotebookNode, page: PageContext) -> str:
    """Return the attribute that links `cell` to the last prediction above it, or "" if there is none."""
    questions = [other for other in page.list_preceding_cells(cell) if get_role(other) is Role.PREDICT]
    return f' data-prediction="{escape(questions[-1].metadata.perceptron.id)}"' if questions else ""
