"""Reduce the files that Quarto rendered to those that a page loads. A first visit downloads all of them."""

import shutil
from io import BytesIO
from pathlib import Path

from bs4 import Tag
from PIL import Image

from .content_names import IMAGE_DIRECTORY, write_by_content

REVEAL_FILES = [
    "dist/reveal.css",
    "dist/reveal.js",
    "plugin/notes/notes.js",
    "plugin/search/search.js",
    "plugin/zoom/zoom.js",
]


def compress_output_images(content: Tag, site_directory: Path) -> None:
    """Replace each PNG file that a cell's output in `content` displays with a lossless WebP file."""
    for element in content.select('.cell-output img[src$=".png"]'):
        path = site_directory / str(element["src"])
        Image.open(BytesIO(path.read_bytes())).save(webp := BytesIO(), "webp", lossless=True)
        element["src"] = write_by_content(site_directory, f"{IMAGE_DIRECTORY}/output.webp", webp.getvalue())
        path.unlink()


def remove_unused_files(site_directory: Path) -> None:
    """Delete the handout's images, copied sources, and Quarto's libraries other than `REVEAL_FILES`."""
    pages = "".join(path.read_text(encoding="utf-8") for path in site_directory.glob("*.html"))
    unused_pictures = [path for path in site_directory.glob(f"{IMAGE_DIRECTORY}/*") if path.name not in pages]
    for path in [*unused_pictures, *site_directory.glob("*.ipynb")]:
        path.unlink()
    library_directory = site_directory / "site_libs"
    if (library_directory / "revealjs").is_dir():
        (site_directory / "reveal").mkdir()
        for name in REVEAL_FILES:
            (library_directory / "revealjs" / name).move_into(site_directory / "reveal")
    shutil.rmtree(library_directory, ignore_errors=True)
