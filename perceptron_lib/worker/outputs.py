"""Send a running cell's output to the page, as the events that `site/src/cells/output.js` displays."""

import pprint
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout

from .._utils.progress import Progress, progress_listener
from ..drawing import Scene, svg
from ..explore.session import FigureSession
from ..publish.folding import fold_handler
from . import post_event
from .figures import build_config
from .namespace import DisplayStream

MAX_TEXT_LENGTH = 50_000  # characters, for one run of one cell
MAX_EVENT_COUNT = 2_000
MAX_HTML_LENGTH = 1_000_000
PROGRESS_INTERVAL_SECONDS = 0.2
LINE_WIDTH = 79  # IPython's
TRUNCATION_NOTE = "\n(The rest of the output is not shown.)\n"


class CellOutput(DisplayStream):
    """A line-buffered text stream that can also display values. An endless loop cannot flood the page."""

    def __init__(self) -> None:
        self._pending_text = ""
        self._text_length = self._event_count = 0
        self._is_truncated = False

    def write(self, text: str) -> int:
        if not self._is_truncated:
            self._pending_text += text
            if "\n" in text or len(self._pending_text) > MAX_TEXT_LENGTH:
                self.flush()
        return len(text)

    def flush(self) -> None:
        text, self._pending_text = self._pending_text, ""
        if text:
            remaining_length = MAX_TEXT_LENGTH - self._text_length
            self._text_length += len(text)
            self._post({"type": "text", "text": text[:remaining_length]})

    def display(self, *values: object) -> None:
        """Show each of `values` as a figure, as HTML or as text."""
        for value in values:
            self.flush()
            if event := describe_rich_value(value):
                self._post(event)
            else:
                self.write(pprint.pformat(value, width=LINE_WIDTH, sort_dicts=False, compact=True) + "\n")

    @contextmanager
    def fold(self, summary: str) -> Iterator[None]:
        """Put the output of the `with` block under `summary`. The page unfolds it if the block fails."""
        self.flush()
        self._post({"type": "fold-start", "summary": summary})
        yield
        self.flush()
        self._post({"type": "fold-end"})

    @contextmanager
    def capture(self) -> Iterator[None]:
        """Receive what the `with` block prints and folds."""
        with ExitStack() as stack:
            stack.callback(self.flush)
            stack.callback(fold_handler.reset, fold_handler.set(self.fold))
            stack.enter_context(redirect_stdout(self))
            stack.enter_context(redirect_stderr(self))
            yield

    def _post(self, event: dict[str, object]) -> None:
        if self._is_truncated:
            return
        post_event(event)
        self._event_count += 1
        if self._event_count >= MAX_EVENT_COUNT or self._text_length > MAX_TEXT_LENGTH:
            self._is_truncated = True
            post_event({"type": "text", "text": TRUNCATION_NOTE})


def describe_rich_value(value: object) -> dict[str, object] | None:
    """Return the event that shows `value` as a figure or as HTML, or None if it has neither form."""
    if isinstance(value, FigureSession) and (config := build_config(value)):
        return {"type": "figure", "config": config}
    if isinstance(value, FigureSession | Scene):  # only a built-in figure can be reopened from its state
        scene = value.scene if isinstance(value, FigureSession) else value
        return {"type": "picture", "url": svg.render_data_url(scene, themed=False), "caption": scene.sentence}
    render_html = getattr(value, "_repr_html_", None) or getattr(value, "to_html", None)
    html = render_html() if callable(render_html) and not isinstance(value, type) else None
    return {"type": "html", "html": html} if isinstance(html, str) and len(html) <= MAX_HTML_LENGTH else None


@contextmanager
def report_progress() -> Iterator[None]:
    """Send the state of the library's `Progress` to the page while the `with` block runs."""
    last_time = time.monotonic()

    def post_progress(progress: Progress) -> None:
        nonlocal last_time
        if time.monotonic() - last_time >= PROGRESS_INTERVAL_SECONDS:
            last_time = time.monotonic()
            text = f"{progress.description}: {progress.completed:,} {progress.unit}"
            fraction = min(1, float(progress.completed / progress.total)) if progress.total else None
            post_event({"type": "progress", "text": text, "fraction": fraction})

    token = progress_listener.set(post_progress)
    try:
        yield
    finally:
        progress_listener.reset(token)
