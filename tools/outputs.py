"""Execute notebooks, and store their outputs in a form that any viewer can render.

python -m tools.outputs notebooks/*.ipynb

Each notebook gets a checksum of its code and outputs. While that matches, the build need not execute it.
"""

import json
import os
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from perceptron_lib._utils.cell_roles import Role, get_role
from perceptron_lib._utils.definitions import find_local_modules
from perceptron_lib._utils.files import write_atomically
from perceptron_lib.explore.jupyter.workarounds import WIDGET_VIEW
from perceptron_lib.publish.cleaning import CHECKSUM_KEY, remove_session_data
from perceptron_lib.publish.outline import CourseError, describe_cell

from .content_names import hash_bytes

CHECKSUM_VERSION = 1
CELL_TIMEOUT_SECONDS = 600
RERUN_REMEDY = "In JupyterLab, choose Kernel ▸ Restart Kernel and Run All Cells, and save the notebook."
KERNEL_ENVIRONMENT = {"MPLBACKEND": "module://matplotlib_inline.backend_inline", "TQDM_DISABLE": "1"}
KERNEL_ARGUMENTS = ["--InlineBackend.figure_formats=retina"]  # the site and the handout reuse the images


def compute_checksum(document: NotebookNode, directory: Path) -> dict[str, int | str]:
    """Return the checksum of the code and outputs of `document`, and of its modules in `directory`."""
    cells = [
        cell
        for cell in document.cells
        if cell.cell_type == "code" and cell.source.strip() and get_role(cell) is not Role.INSTALL
    ]
    module_paths = find_local_modules((cell.source for cell in cells), directory)
    modules = [path.read_text(encoding="utf-8-sig") for path in module_paths]
    content = json.dumps([[(cell.source, cell.outputs) for cell in cells], modules], sort_keys=True)
    return {"version": CHECKSUM_VERSION, "checksum": hash_bytes(content.encode())}


def has_current_outputs(document: NotebookNode, directory: Path) -> bool:
    """Return whether the checksum of `document`, a notebook in `directory`, proves its outputs current."""
    return document.metadata.get(CHECKSUM_KEY) == compute_checksum(document, directory)


def execute_notebook(document: NotebookNode, path: Path) -> None:
    """Execute `document`, the notebook at `path`, in place, and update its checksum.

    Raise a CourseError that names the first cell that fails.
    """
    NotebookClient(
        document,
        kernel_name="python3",
        timeout=CELL_TIMEOUT_SECONDS,
        interrupt_on_timeout=True,
        allow_errors=True,  # the outputs are searched instead, since a formatter's error fails no cell
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=KERNEL_ARGUMENTS,
        resources={"metadata": {"path": str(path.parent)}},
    ).execute(env=os.environ | KERNEL_ENVIRONMENT)
    for index, cell in enumerate(document.cells):
        for output in cell.get("outputs", []):
            if output.output_type == "error":
                cause = f"{output.ename}: {output.evalue}"
                if output.ename == "KeyboardInterrupt":
                    cause = f"a timeout after {CELL_TIMEOUT_SECONDS} seconds"
                raise CourseError(
                    f"{describe_cell(path, index, cell)}: in a new kernel, it fails with {cause}\n"
                    f"Correct it. {RERUN_REMEDY}"
                )
            if WIDGET_VIEW in output.get("data", {}) and get_role(cell) in (Role.EXAMPLE, Role.DRAWING):
                output.metadata.setdefault("perceptron_lib", {})["widget"] = (
                    True  # the view itself is removed
                )
    remove_session_data(document)
    document.metadata[CHECKSUM_KEY] = compute_checksum(document, path.parent)


def refresh_outputs(path: Path) -> None:
    """Execute the notebook at `path` and save it. If it has no code, or a cell fails, it is unchanged."""
    document = nbformat.read(path, as_version=4)
    if any(cell.cell_type == "code" for cell in document.cells):
        execute_notebook(document, path)
        write_atomically(path, f"{nbformat.writes(document)}\n".encode())


if __name__ == "__main__":
    try:
        for argument in sys.argv[1:]:
            refresh_outputs(Path(argument))
    except (CourseError, OSError) as error:
        sys.exit(str(error))
