"""Adapt a notebook's links, its course map and its "Next" to the course that `course.toml` describes."""

import re
from collections.abc import Sequence
from copy import deepcopy

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from .._utils.cell_roles import Role, get_role
from .outline import Entry, Outline

NOTEBOOK_LINK = re.compile(r"\[(?P<text>[^][]+)\]\((?:\./)?(?P<name>[\w-]+\.ipynb)(?:#[^)]*)?\)")
OMISSION_MARK = "†"
OMISSION_NOTE = f"{OMISSION_MARK} marks a lesson or a page that this course leaves out."


def adapt_notebook(outline: Outline[Entry], entry: Entry) -> NotebookNode:
    """Return a copy of the notebook of `entry` whose navigation follows `outline`.

    A link to a notebook that exists but is not in the course becomes marked text. Existing cells keep their
    indices, and adapting the result again changes nothing.
    """
    document = deepcopy(entry.document)
    omitted_names = {path.name for path in outline.directory.glob("*.ipynb")}
    omitted_names -= {notebook.path.name for notebook in outline.notebooks}
    is_lesson = any(lesson is entry for lesson in outline.lessons)

    def replace_link(link: re.Match[str]) -> str:
        return link["text"] + OMISSION_MARK if link["name"] in omitted_names else link[0]

    if is_lesson and not any(get_role(cell) is Role.NEXT for cell in document.cells):
        document.cells.append(new_markdown_cell(metadata={"tags": [Role.NEXT.value]}, id="generated-next"))
    has_omission = False
    for cell in document.cells:
        if cell.cell_type != "markdown":
            continue
        if get_role(cell) is Role.NEXT:
            cell.source = render_next(outline, entry) if is_lesson else ""
        elif get_role(cell) is Role.COURSE_MAP:
            cell.source = render_course_map(outline, entry)
        elif (source := NOTEBOOK_LINK.sub(replace_link, cell.source)) != cell.source:
            cell.source, has_omission = source, True
    if has_omission and OMISSION_NOTE not in document.cells[0].source:
        document.cells[0].source += f"\n\n{OMISSION_NOTE}"
    return document


def render_next(outline: Outline[Entry], entry: Entry) -> str:
    """Return the Markdown that ends the lesson `entry`: a link to the next lesson, or back to the first."""
    lessons = outline.lessons
    index = [lesson.path for lesson in lessons].index(entry.path)
    if index == len(lessons) - 1:
        link = f" [Back to the start]({lessons[0].path.name})" if index else ""
        return f"This is the end of the course.{link}"
    endings = [
        f"This is the end of the section “{section.title}”.\n\n"
        for section in outline.sections
        if section.lessons[-1] is entry
    ]
    return f"{''.join(endings)}**Next:** {_render_link(lessons[index + 1])}"


def render_course_map(outline: Outline[Entry], entry: Entry) -> str:
    """Return the Markdown of a table for each section, without the lesson `entry`, and of the references."""
    blocks = ["## The course map"]
    for section in outline.sections:
        rows = [
            (_render_link(lesson), lesson.header.question, str(lesson.minutes or ""))
            for lesson in section.lessons
            if lesson is not entry
        ]
        if rows:
            blocks.append(render_table((section.title, "The question", "Minutes"), rows))
    if len(blocks) > 1:
        blocks.append("The times leave out the exercises: allow about 20 minutes more for each lesson.")
    if outline.references:
        blocks.append(
            f"Keep these at hand for reference: {', '.join(map(_render_link, outline.references))}."
        )
    return "\n\n".join(blocks) if len(blocks) > 1 else ""


def render_table(columns: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> str:
    """Return a Markdown table of `rows`, headed by `columns`, with each | in a value escaped."""
    heading, *body = (
        "| " + " | ".join(value.replace("|", "\\|") for value in row) + " |" for row in [columns, *rows]
    )
    return "\n".join([heading, "|---" * len(columns) + "|", *body])


def _render_link(entry: Entry) -> str:
    return f"[{entry.header.title.replace(' · ', ' ')}]({entry.path.name})"
