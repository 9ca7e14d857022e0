"""Check that a notebook's stored outputs are those of its code."""

import re
from collections.abc import Iterator
from copy import deepcopy
from itertools import zip_longest

from nbformat import NotebookNode

from perceptron_lib._utils.cell_roles import Role, get_role
from perceptron_lib.publish.outline import CourseError

from ..course import Notebook
from ..outputs import RERUN_REMEDY, execute_notebook, has_current_outputs

VOLATILE_TEXT = re.compile(r"0x[0-9a-fA-F]+|[\d.]+ ?(?:[mµμn]?s|seconds)\b")  # addresses and durations


def update_outputs(notebook: Notebook) -> Iterator[str]:
    """Give `notebook` the outputs of a new kernel, in memory, unless its checksum proves its own current.

    Yield a problem if a stored output is missing, is an error, or has text that the code no longer gives.
    """
    document = notebook.document
    cells = [
        cell
        for cell in document.cells
        if cell.cell_type == "code" and cell.source.strip() and get_role(cell) is not Role.INSTALL
    ]
    if not cells or has_current_outputs(document, notebook.path.parent):
        return
    for cell in cells:
        for output in cell.outputs:
            if output.output_type == "error":
                cause = f"{output.ename}: {output.evalue}"
                yield f"{notebook.locate(cell)}: its output is an error, {cause}\nCorrect it. {RERUN_REMEDY}"
                return
        if cell.execution_count is None:
            yield f"{notebook.locate(cell)}: it has not been run. {RERUN_REMEDY}"
            return

    print(f"Running {notebook.path.name}, to check its outputs.", flush=True)
    stored_texts = _extract_texts(document)
    try:
        execute_notebook(document, notebook.path)
        if (current_texts := _extract_texts(document)) == stored_texts:
            return
        # Text that also differs between two new runs, such as unseeded random numbers, proves nothing.
        execute_notebook(repetition := deepcopy(document), notebook.path)
    except CourseError as error:
        yield from error.problems
        return
    for cell, stored, current, repeated in zip(
        document.cells, stored_texts, current_texts, _extract_texts(repetition), strict=True
    ):
        if stored != current == repeated:
            yield (
                f"{notebook.locate(cell)}: its output is stale. {_describe_difference(stored, current)} "
                f"{RERUN_REMEDY}"
            )
            return


def _extract_texts(document: NotebookNode) -> list[str]:
    """Return what each cell printed, folded, returned or checked. Live outputs differ between front ends."""

    def extract_text(output: NotebookNode) -> str:
        if output.output_type == "stream":
            return output.text if output.name == "stdout" else ""
        declaration = output.get("metadata", {}).get("perceptron_lib", {})
        if "exercise" in declaration:
            return declaration["exercise"]
        is_folded = declaration.get("folded") is True
        return (
            output.data.get("text/plain", "") if is_folded or output.output_type == "execute_result" else ""
        )

    return [
        ""
        if get_role(cell) is Role.INSTALL
        else VOLATILE_TEXT.sub("…", "".join(map(extract_text, cell.get("outputs", []))))
        for cell in document.cells
    ]


def _describe_difference(stored: str, current: str) -> str:
    """Return a sentence that quotes the first line at which the texts `stored` and `current` differ."""
    pairs = zip_longest(stored.split("\n"), current.split("\n"), fillvalue="")
    old_line, new_line = next((pair for pair in pairs if pair[0] != pair[1]), ("", "\n"))
    return f"It has {old_line[:80]!r} where the code now gives {new_line[:80]!r}."
