"""Write static pictures as columns of images, which site/src/figures/pictures.css stacks on a phone."""

from collections.abc import Sequence
from io import BytesIO
from itertools import pairwise
from pathlib import Path

from PIL import Image

from perceptron_lib.drawing import Scene, svg

from .code_html import escape_text
from .content_names import IMAGE_DIRECTORY, write_by_content


def render_picture(
    png: bytes,
    alt_text: str,
    project_directory: Path,
    column_edges: Sequence[float] | None = None,
    width: int | None = None,
) -> str:
    """Return the HTML of the stored image `png`, `width` CSS pixels wide or else at its own size.

    It is cut at `column_edges`, which are fractions of its width, and a narrow screen stacks the columns.
    """
    image, columns = Image.open(BytesIO(png)), []
    scale = (width or image.width) / image.width
    for left, right in pairwise(round(edge * image.width) for edge in column_edges or (0, 1)):
        image.crop((left, 0, right, image.height)).save(content := BytesIO(), "webp", lossless=True)
        url = write_by_content(project_directory, f"{IMAGE_DIRECTORY}/picture.webp", content.getvalue())
        columns.append((url, scale * (right - left)))
    return _render_columns(columns, scale * image.height, alt_text)


def render_scene(scene: Scene, project_directory: Path) -> str:
    """Return the HTML of `scene`, whose images are written to `project_directory`."""
    columns = [
        (write_by_content(project_directory, f"{IMAGE_DIRECTORY}/figure.svg", document.encode()), width)
        for document, width in svg.render_column_documents(scene)
    ]
    return _render_columns(columns, svg.PIXELS_PER_INCH * scene.size[1], scene.sentence)


def _render_columns(columns: Sequence[tuple[str, float]], height: float, alt_text: str) -> str:
    """Return one picture that consists of `columns`, each a URL and a width. The first carries `alt_text`."""
    escaped = escape_text(alt_text)
    images = [
        f'<img src="{url}" alt="{"" if index else escaped}" width="{width:.0f}" height="{height:.0f}" '
        f'style="--width:{width:.1f}" loading="lazy">'
        for index, (url, width) in enumerate(columns)
    ]
    return f'<div class="pl-picture">{"".join(images)}</div>'
