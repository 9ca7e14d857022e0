"""Find the files, other than notebooks, that a course needs. No other file of its directory is published."""

from urllib.parse import unquote, urlsplit

import mistune
from bs4 import BeautifulSoup

from .._utils.definitions import find_local_modules
from .outline import Entry, Outline, is_support_file

# The HTML is only searched, never displayed, so it keeps every URL.
_renderer = mistune.HTMLRenderer(escape=False, allow_harmful_protocols=True)
_render_markdown = mistune.create_markdown(renderer=_renderer, plugins=["math", "table"])


def list_urls(markdown: str) -> list[tuple[str, bool]]:
    """Return the URL of each link and image in `markdown`, with whether it is an image."""
    if not any(marker in markdown for marker in ("](", "]:", "<")):
        return []
    elements = BeautifulSoup(str(_render_markdown(markdown)), "html.parser").select("a[href], img[src]")
    return [(str(item["src" if item.name == "img" else "href"]), item.name == "img") for item in elements]


def get_relative_path(url: str) -> str | None:
    """Return the decoded path of `url`, which is "" for a mere fragment, or None if it names a host."""
    parts = urlsplit(url)
    return None if parts.scheme or parts.netloc else unquote(parts.path).removeprefix("./")


def list_runtime_files(outline: Outline[Entry]) -> list[str]:
    """Return the relative paths of what the course's code needs: its imported modules, and its `files`."""
    sources = [
        cell.source
        for entry in outline.notebooks
        for cell in entry.document.cells
        if cell.cell_type == "code"
    ]
    paths = find_local_modules(sources, outline.directory)
    return sorted({path.relative_to(outline.directory).as_posix() for path in paths} | set(outline.files))


def list_support_files(outline: Outline[Entry]) -> list[str]:
    """Return `list_runtime_files`, and the relative paths of the files that the course's text links to."""
    cells = [cell for entry in outline.notebooks for cell in entry.document.cells]
    urls = [url for cell in cells if cell.cell_type == "markdown" for url, _ in list_urls(cell.source)]
    names = {name for url in urls if (name := get_relative_path(url))} | set(list_runtime_files(outline))
    return sorted(name for name in names if is_support_file(outline.directory, name))
