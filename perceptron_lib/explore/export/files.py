"""Write a figure to a file, in the format that the suffix selects."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

import matplotlib as mpl

from ..._utils.files import validate_output_path, write_atomically
from ..._utils.progress import Progress
from ...drawing.matplotlib_renderer import render_figure
from ...drawing.style import RC_PARAMS
from ..session import FigureSession
from .gif import write_gif
from .script import render_script
from .web_page import ControlValues, ProgressTracker, render_web_page

type Steps = str | Sequence[int] | None

SUFFIXES = (".pdf", ".svg", ".png", ".gif", ".html", ".py")
MAX_PAGES = 500


def save_file(
    session: FigureSession[Any, Any], path: str | Path, steps: Steps, sliders: ControlValues | None
) -> None:
    """Render `session`, with a progress bar if that is slow, and write the result to `path` atomically."""
    path = validate_output_path(path, SUFFIXES)
    write_atomically(path, render_file(session, path.suffix.lower(), _show_progress_bar, steps, sliders))


def _show_progress_bar[Item](items: Sequence[Item]) -> Iterator[Item]:
    with Progress("Saving", len(items), "pictures") as progress:
        for item in items:
            yield item
            progress.advance()


def render_download(
    session: FigureSession[Any, Any], suffix: str, track_progress: ProgressTracker
) -> tuple[str, bytes]:
    """Return the file name and the content for the Download menu's `suffix`.

    "-steps.pdf" has one page for each stop, or `MAX_PAGES` evenly spaced stops if there are more.
    """
    steps = None
    if suffix == "-steps.pdf":
        stops = _list_stops(session)
        steps = sorted({stops[k * (len(stops) - 1) // (MAX_PAGES - 1)] for k in range(MAX_PAGES)})
    content = render_file(session, suffix.removeprefix("-steps"), track_progress, steps)
    return session.spec.name + suffix, content


def render_file(
    session: FigureSession[Any, Any],
    suffix: str,
    track_progress: ProgressTracker,
    steps: Steps = None,
    sliders: ControlValues | None = None,
) -> bytes:
    """Return the content of a file with `suffix`. `steps` and `sliders` are as in `Explorer.save`."""
    for name, value, required_suffix in (("steps", steps, ".pdf"), ("sliders", sliders, ".html")):
        if value is not None and suffix != required_suffix:
            raise ValueError(f"{name} is only for {required_suffix} files, got {suffix}.")
    if suffix == ".py":
        return render_script(session).encode()
    if suffix == ".html":
        return render_web_page(session, sliders, track_progress).encode()
    content = BytesIO()
    with mpl.rc_context(RC_PARAMS):
        if suffix == ".gif":
            write_gif(session, content, track_progress)
        elif steps is None:
            render_figure(session.scene).savefig(content, format=suffix[1:], dpi=200)
        else:
            from matplotlib.backends.backend_pdf import PdfPages

            with PdfPages(content) as pdf:
                for step in track_progress(_validate_steps(session, steps)):
                    pdf.savefig(render_figure(session.draw_step(step)))
    return content.getvalue()


def _list_stops(session: FigureSession[Any, Any]) -> Sequence[int]:
    """Return the steps at which the step buttons stop."""
    all_steps = range(session.last_step + 1)
    return [step for step in session.spec.playback.stops if step in all_steps] or all_steps


def _validate_steps(session: FigureSession[Any, Any], steps: str | Sequence[int]) -> Sequence[int]:
    """Return the step for each page of a PDF."""
    pages = _list_stops(session) if isinstance(steps, str) and steps == "all" else steps
    all_steps = range(session.last_step + 1)
    is_sequence = hasattr(pages, "__len__") and len(pages) > 0
    if isinstance(pages, str) or not is_sequence or not all(step in all_steps for step in pages):
        raise ValueError(
            f'steps must be "all" or a list of integers from 0 to {all_steps[-1]}, got {steps!r}.'
        )
    if len(pages) > MAX_PAGES:
        raise ValueError(
            f"steps selects {len(pages):,} pages, over the limit of {MAX_PAGES}. "
            'Select fewer, as in lab.save("steps.pdf", steps=range(20)).'
        )
    return pages
