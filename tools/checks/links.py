"""Find dead links: in a notebook's Markdown before rendering, and in the rendered pages afterwards."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from nbformat import NotebookNode

from perceptron_lib._utils.course_file import COURSE_FILE_NAME
from perceptron_lib.publish.outline import suggest_name
from perceptron_lib.publish.support_files import get_relative_path, list_urls

from ..course import Course, Notebook
from ..markdown import select_text
from .settings import list_site_page_names


def find_dead_links(course: Course, notebook: Notebook) -> Iterator[str]:
    """Yield a problem for each link or image in `notebook` whose file is not published with `course`."""
    published_names = {item.path.name for item in course.notebooks} | set(course.files)
    page_names = list_site_page_names(course) | {item.path.stem for item in course.pages}
    site_names = {f"{name}.html" for name in page_names - {"handout"}}
    site_names |= {"handout.pdf"} if course.handout else set()
    for cell in notebook.document.cells:
        for url, is_image in _list_cell_urls(cell):
            path = get_relative_path(url)
            if url.startswith("attachment:"):
                if unquote(url.removeprefix("attachment:")) not in cell.get("attachments", {}):
                    yield f"{notebook.locate(cell)}: {url} is not attached. Paste the image again."
            elif path is None:
                if is_image and not url.startswith("data:"):
                    yield (
                        f"{notebook.locate(cell)}: the image {url} is on another host, so the handout and "
                        "offline readers cannot load it. Save it in notebooks/, and link to that file."
                    )
            elif path and path not in published_names | site_names:
                remedy = (
                    f"Put the file in notebooks/, or correct the link.{suggest_name(path, published_names)}"
                )
                if path.endswith(".ipynb") and (course.directory / path).is_file():
                    remedy = f"List that notebook in {COURSE_FILE_NAME}, or write the link as [text]({path})."
                elif path.endswith(".ipynb"):
                    remedy += f" To leave out a lesson, keep its file, and remove it from {COURSE_FILE_NAME}."
                yield f"{notebook.locate(cell)}: the link to {path} is dead. {remedy}"


def _list_cell_urls(cell: NotebookNode) -> list[tuple[str, bool]]:
    """Return `list_urls` of the text of `cell` in a notebook and on a page."""
    if cell.cell_type != "markdown":
        return []
    return [*list_urls(source) for source in dict.fromkeys([cell.source, select_text(cell.source, "page")])]


def find_dead_site_links(course: Course, site_directory: Path) -> Iterator[str]:
    """Yield a problem for each link in `site_directory` whose file or whose anchor does not exist."""

    @cache
    def parse_page(name: str) -> tuple[set[str], set[str]]:
        """Return the URLs and the ids in the page `name`."""
        page = BeautifulSoup((site_directory / name).read_bytes(), "html.parser")
        urls = {str(item.get("href") or item.get("src")) for item in page.select("a[href], img[src]")}
        return urls, {str(item["id"]) for item in page.select("[id]")} | {
            str(item["name"]) for item in page.select("a[name]")
        }

    for page_path in sorted(site_directory.glob("*.html")):
        for url in sorted(parse_page(page_path.name)[0]):
            if (path := get_relative_path(url)) is None:
                continue
            target, anchor = path or page_path.name, unquote(urlsplit(url).fragment).removeprefix("/")
            if not (site_directory / target).exists():
                location = _locate_link(course, page_path, path)
                yield f"{location}: the link to {path} is dead. Correct or remove it."
            elif anchor and "=" not in anchor and target.endswith(".html"):  # "=" marks a figure's state
                ids = parse_page(target)[1]
                if anchor not in ids:
                    location = _locate_link(course, page_path, f"#{anchor}")
                    yield (
                        f"{location}: {Path(target).stem} has no heading #{anchor}."
                        f"{suggest_name(anchor, ids)} Correct or remove the link."
                    )


def _locate_link(course: Course, page_path: Path, text: str) -> str:
    """Return the location of the cell that put a URL with `text` in the page at `page_path`, or the page."""
    for notebook in course.pages:
        if notebook.path.stem == page_path.stem:
            cells = [cell for cell in notebook.cells if text in cell.source]
            return notebook.locate(cells[0]) if cells else notebook.path.name
    return page_path.name
