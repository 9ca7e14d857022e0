"""Remove from a notebook what belongs to its author's session, before students get it."""

from nbformat import NotebookNode

from ..explore.jupyter.workarounds import WIDGET_VIEW

CHECKSUM_KEY = "perceptron_outputs"  # notebook metadata that `make notebooks` writes
SESSION_METADATA_KEYS = ("widgets", "perceptron_attempts", "perceptron_edits")


def remove_session_data(document: NotebookNode) -> None:
    """Remove from `document` the attempts at exercises, the edits of figures, and the widgets.

    Without their kernel, widgets would render as "model not found".
    """
    for node in (document, *document.cells):
        for key in SESSION_METADATA_KEYS:
            node.metadata.pop(key, None)
        for output in node.get("outputs", []):
            output.get("data", {}).pop(WIDGET_VIEW, None)
            output.get("metadata", {}).get("perceptron_lib", {}).pop("attempts", None)
