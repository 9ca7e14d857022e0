"""Convert a code cell's stored outputs for a web page."""

import re
from base64 import b64decode
from pathlib import Path

from bs4 import BeautifulSoup
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from .code_html import escape_text
from .page_context import create_html_cell
from .page_pictures import render_picture
from .stored_outputs import FIGURE_COMMENT

TERMINAL_ESCAPE = re.compile(r"\x1b\[[\d;]*m")


def convert_outputs(cell: NotebookNode, project_directory: Path) -> list[NotebookNode]:
    """Return a cell of HTML or Markdown for each stored output of `cell`."""
    comment = FIGURE_COMMENT.match(cell.source)
    alt_text = comment[1] if comment else "The result of the code"
    return [_convert_output(output, alt_text, project_directory) for output in cell.outputs]


def _convert_output(output: NotebookNode, alt_text: str, project_directory: Path) -> NotebookNode:
    data, metadata = output.get("data", {}), output.get("metadata", {})
    declaration = metadata.get("perceptron_lib", {})
    if declaration.get("folded") is True:
        return create_html_cell(_render_folded_output(data["text/html"], alt_text, project_directory))
    if png := data.get("image/png"):
        column_edges, width = declaration.get("column_edges"), metadata.get("image/png", {}).get("width")
        return create_html_cell(
            render_picture(b64decode(png), alt_text, project_directory, column_edges, width)
        )
    if markdown := data.get("text/markdown") or data.get("text/latex"):
        return new_markdown_cell(markdown)
    if html := data.get("text/html") or data.get("image/svg+xml"):
        return create_html_cell(html)
    text = output.get("text") or data.get("text/plain") or "\n".join(output.get("traceback", []))
    return create_html_cell(f"<pre>{escape_text(TERMINAL_ESCAPE.sub('', text).rstrip())}</pre>")


def _render_folded_output(html: str, alt_text: str, project_directory: Path) -> str:
    """Return the `<details>` element of `fold_output`, with its images written to files."""
    document = BeautifulSoup(html, "html.parser")
    document.select("details")[0]["class"] = "pl-reveal"
    for image in document.select('img[src^="data:image/png;base64,"]'):
        png = b64decode(str(image["src"]).partition(",")[2])
        column_edges = [float(edge) for edge in str(image.get("data-column-edges", "")).split()]
        width = int(str(image["width"])) if image.get("width") else None
        picture = render_picture(png, alt_text, project_directory, column_edges or None, width)
        image.replace_with(BeautifulSoup(picture, "html.parser"))
    return str(document).replace("`", "&#96;")
