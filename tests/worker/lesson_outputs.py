"""Compare what a lesson's examples output on the site with what their notebook stores."""

import re
from pathlib import Path

from bs4 import BeautifulSoup

from tools.course import load_course
from tools.page_program import describe_cells, find_obstacles

COURSE = load_course(Path(__file__).parents[2])
CORE_LESSONS = COURSE.sections[0].lessons


def list_runnable_cells(lesson):
    """Return the notebook cells of `lesson` that have a Run button."""
    ids = {cell["id"] for cell in describe_cells(lesson) if cell["role"] in ("example", "imports")}
    return [cell for cell in lesson.cells if cell.id in ids - find_obstacles(lesson).keys()]


def get_stored_words(cell):
    """Return the words of the stored output of `cell`. Line breaks differ between pretty-printers."""
    return split_words("\n".join(output.get("text") or output.data["text/plain"] for output in cell.outputs))


def get_html_words(html):
    """Return the words of `html`, without the summaries of folded results."""
    document = BeautifulSoup(html, "html.parser")
    for summary in document.select("summary"):
        summary.decompose()
    for cell in document.select("td, th, pre"):
        cell.append(" ")
    return split_words(document.get_text())


def split_words(text):
    return re.findall(r"\S+", text)
