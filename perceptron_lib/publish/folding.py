"""Hide a cell's output until the reader opens it, so that a lesson can ask for a prediction first."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from IPython.utils.capture import CapturedIO

type FoldHandler = Callable[[str], AbstractContextManager[None]]

# Where one is set, it folds the output in place of IPython. The website sets one.
fold_handler: ContextVar[FoldHandler | None] = ContextVar("fold_handler", default=None)


@contextmanager
def fold_output(summary: str = "Show the result") -> Iterator[None]:
    """Show what the `with` block prints and plots inside a closed `<details>` element titled `summary`.

    Outside IPython the block runs unchanged. If it raises an exception, its output is shown unfolded.
    """
    with (fold_handler.get() or _fold_in_ipython)(summary):
        yield


@contextmanager
def _fold_in_ipython(summary: str) -> Iterator[None]:
    if not (ipython := sys.modules.get("IPython")) or ipython.get_ipython() is None:
        yield
        return
    from IPython.display import display
    from IPython.utils.capture import capture_output

    try:
        with capture_output(stderr=False) as captured:
            yield
    except BaseException:
        captured.show()
        raise
    html = f"<details><summary>{escape(summary)}</summary>{_render_html(captured)}</details>"
    bundle = {"text/html": html, "text/plain": captured.stdout}
    display(bundle, raw=True, metadata={"perceptron_lib": {"folded": True}})


def _render_html(captured: "CapturedIO") -> str:
    """Return the printed text, followed by each displayed object."""
    parts = [f"<pre>{escape(captured.stdout)}</pre>"] if captured.stdout else []
    for output in captured.outputs:
        if png := output.data.get("image/png"):
            width = output.metadata.get("image/png", {}).get("width", "")
            edges = output.metadata.get("perceptron_lib", {}).get("column_edges", ())  # for the website
            edge_attribute = f' data-column-edges="{" ".join(map(str, edges))}"' if edges else ""
            url = f"data:image/png;base64,{png.strip()}"
            parts.append(f'<img src="{url}" width="{width}" alt="The result"{edge_attribute}>')
        else:
            parts.append(output.data.get("text/html") or f"<pre>{escape(output.data['text/plain'])}</pre>")
    return "".join(parts)
