"""One page with the figures of every lesson, so that a test of all of them starts Python once."""

from bs4 import BeautifulSoup, Tag
from playwright.sync_api import Page

from perceptron_lib.explore.session import FigureSession
from tests.browser.website import SITE, load_figure_sessions

SHELL_PAGE = "01_model.html"


def open_elements(page: Page, elements: list[Tag]) -> None:
    """Open gallery.html, which is a lesson's page with `elements` in place of its content."""
    shell = BeautifulSoup((SITE / SHELL_PAGE).read_text(encoding="utf-8"), "html.parser")
    for element in shell.select("main > :not(header, h1)"):
        element.decompose()
    shell.select("main")[0].extend(elements)
    page.context.route(
        "**/gallery.html", lambda route: route.fulfill(body=str(shell), content_type="text/html")
    )
    page.goto("gallery.html")


def open_gallery(page: Page, has_one_per_name: bool = False) -> dict[str, FigureSession]:
    """Open a lesson's page whose content is the built-in figures and the pictures of all lessons.

    Return a local session for each figure, by element id.
    """
    elements: list[Tag] = []
    sessions: dict[str, FigureSession] = {}
    for path in sorted(SITE.glob("[0-9]*.html")):
        lesson = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
        for figure_id, session in load_figure_sessions(path.stem).items():
            if has_one_per_name and any(other.spec is session.spec for other in sessions.values()):
                continue
            [element] = lesson.select(f"#{figure_id}")
            element["id"] = f"{figure_id}-{path.stem[:2]}"
            sessions[str(element["id"])] = session
            elements.append(element)
        if not has_one_per_name:
            elements += lesson.select(".pl-filmstrip, .pl-picture:not(.pl-page > *)")
    open_elements(page, elements)
    return sessions
