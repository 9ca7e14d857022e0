"""Create the picture on a lesson's card from the lesson's own figures."""

from base64 import b64decode
from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

import numpy as np

from perceptron_lib._utils.cell_roles import Modifier, has_tag
from perceptron_lib.drawing import Scene, svg
from perceptron_lib.drawing.scene import POINTS_PER_INCH, Box, Line, Mark, Panel, Text
from perceptron_lib.drawing.style import PAPER
from perceptron_lib.explore.session import FigureSession
from perceptron_lib.figures import FIGURES

from .content_names import IMAGE_DIRECTORY, write_by_content
from .course import Notebook
from .definitions import execute_definitions
from .stored_outputs import open_figure_session

CHART_BOX = Box(24, 20, 252, 160)  # in a picture of 300 × 200 points
# The panels that show a figure's subject, where that is not its first panel.
PANEL_SLICES = {"criterion": slice(1, 2), "proof": slice(1, 2), "stream": slice(1, 2), "digits": slice(0, 10)}


def write_thumbnails(lessons: list[Notebook], site_directory: Path) -> list[str]:
    """Write a different picture for each of `lessons` to `site_directory`, and return their URLs."""
    pictures: list[tuple[str, bytes]] = []
    for lesson in lessons:
        pictures.append(next(picture for picture in _generate_pictures(lesson) if picture not in pictures))
    return [
        write_by_content(site_directory, f"{IMAGE_DIRECTORY}/card.{suffix}", content)
        for suffix, content in pictures
    ]


def crop_scene(scene: Scene, panel_slice: slice) -> Scene:
    """Return the panels of `scene` in `panel_slice`, without their axes, legends or labels.

    A single chart is resized to 3:2. Other panels keep their aspect ratio, and the card crops them.
    """
    panels = scene.panels[panel_slice]
    if len(panels) == 1 and panels[0].frame.visible and not panels[0].frame.square:
        boxes, margins = [CHART_BOX], (CHART_BOX.left, CHART_BOX.bottom)
    else:
        left, bottom = min(panel.box.left for panel in panels), min(panel.box.bottom for panel in panels)
        boxes = [Box(panel.box.left - left, panel.box.bottom - bottom, *panel.box[2:]) for panel in panels]
        margins = (0, 0)
    width = max(box.left + box.width for box in boxes) + margins[0]
    height = max(box.bottom + box.height for box in boxes) + margins[1]
    cropped = Scene(size=(width / POINTS_PER_INCH, height / POINTS_PER_INCH))
    for panel, box in zip(panels, boxes, strict=True):
        copy = Panel(box)
        copy.set_frame(panel.frame._replace(visible=False, title=""))
        copy.marks = [mark for mark in panel.marks if not _is_label(mark)]
        cropped.panels.append(copy)
    return cropped


def _is_label(mark: Mark) -> bool:
    """Return whether `mark` is text, or the stroke in the background colour that is drawn behind text."""
    return isinstance(mark, Text) or (isinstance(mark, Line) and mark.style.color == PAPER)


def _generate_pictures(lesson: Notebook) -> Iterator[tuple[str, bytes]]:
    """Yield the suffix and content of each candidate picture for `lesson`, best first, without end.

    Cells tagged "thumbnail" come first, then live figures, then stored images, then generated data.
    """
    execute_definitions(lesson)
    tagged_cells = [cell for cell in lesson.cells if has_tag(cell, Modifier.THUMBNAIL)]
    for cells in (tagged_cells, lesson.cells):
        for session in filter(None, map(open_figure_session, cells)):
            for step in (session.last_step, min(1, session.last_step)):
                yield _render_step(session, step)
        for cell in cells:
            for output in cell.get("outputs", []):
                if image := output.get("data", {}).get("image/png"):
                    yield "png", b64decode(image)
    generator = np.random.default_rng(crc32(lesson.path.name.encode()))
    while True:
        X = generator.uniform(-2, 2, (30, 2))
        session = FigureSession(FIGURES["training"], X=X, t=np.sign(X @ generator.normal(size=2)))
        yield _render_step(session, session.last_step)


def _render_step(session: FigureSession, step: int) -> tuple[str, bytes]:
    """Return the suffix and content of the cropped picture of `session` at `step`."""
    scene = crop_scene(session.draw_step(step), PANEL_SLICES.get(session.spec.name, slice(1)))
    return "svg", svg.render_document(scene, themed=False).encode()
