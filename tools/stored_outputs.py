"""Read the live figures and the folded results from a cell's stored outputs."""

import re
from base64 import b64decode
from collections.abc import Callable
from html import unescape
from pathlib import Path
from typing import Any, NamedTuple

from nbformat import NotebookNode

from perceptron_lib.explore.registry import get_registration
from perceptron_lib.explore.session import FigureSession
from perceptron_lib.figures import FIGURES

from .content_names import IMAGE_DIRECTORY, write_by_content

FIGURE_COMMENT = re.compile(r"# Figure: (.*)\n")  # a first line that gives the alt text of a cell's images
DETAILS_ELEMENT = re.compile(
    r"<details>\s*<summary>(?P<summary>.*?)</summary>(?P<body>.*?)</details>", re.DOTALL
)
FOLDED_TEXT = re.compile(r"<pre>(.*?)\n?</pre>", re.DOTALL)
FOLDED_IMAGE = re.compile(r'<img src="data:image/png;base64,(?P<png>[^"]+)" width="(?P<width>\d*)"[^>]*>')


class FoldedResult(NamedTuple):
    """An output of `fold_output`, converted to Markdown."""

    summary: str
    markdown: str


def get_declaration(cell: NotebookNode, key: str) -> dict[str, Any]:
    """Return the `perceptron_lib` metadata of the first output of `cell` that has `key`, or else {}."""
    declarations = (
        output.get("metadata", {}).get("perceptron_lib", {}) for output in cell.get("outputs", [])
    )
    return next((declaration for declaration in declarations if key in declaration), {})


def open_figure_session(cell: NotebookNode) -> FigureSession | None:
    """Return a session in the state that `cell` stored, or None if it displayed no figure that can be opened.

    A lecturer's figure can be opened after `execute_definitions`. One with `arguments` never can.
    """
    declaration = get_declaration(cell, "figure")
    if "state" not in declaration or "arguments" in declaration:
        return None
    call = declaration.get("call")
    if not (figure := get_registration(call).figure if call else FIGURES.get(declaration["figure"])):
        return None
    session = FigureSession(figure, **declaration["state"])
    return session.fold(*declaration.get("folded", ()))


def pop_folded_results(
    cell: NotebookNode, project_directory: Path, scale_width: Callable[[int], int] = int
) -> list[FoldedResult]:
    """Remove the outputs of `fold_output` from `cell` and return them, with their images written to files."""
    comment = FIGURE_COMMENT.match(cell.source)
    alt_text = comment[1].replace('"', "'") if comment else "The result of the code"

    def convert_image(image: re.Match[str]) -> str:
        url = write_by_content(project_directory, f"{IMAGE_DIRECTORY}/result.png", b64decode(image["png"]))
        width = f" width={scale_width(int(image['width']))}" if image["width"] else ""
        return f'\n\n![]({url}){{.pl-result-image fig-alt="{alt_text}"{width}}}\n\n'

    results = []
    for output in list(cell.get("outputs", [])):
        is_folded = output.get("metadata", {}).get("perceptron_lib", {}).get("folded") is True
        if is_folded and (details := DETAILS_ELEMENT.fullmatch(output.data["text/html"])):
            markdown = FOLDED_TEXT.sub(lambda text: f"\n\n```\n{unescape(text[1])}\n```\n\n", details["body"])
            results.append(
                FoldedResult(details["summary"], FOLDED_IMAGE.sub(convert_image, markdown).strip())
            )
            cell.outputs.remove(output)
    return results
