"""Convert stored notebooks for the PDF handout. site/_handout.typ defines the Typst functions used here."""

import ast
import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from perceptron_lib import exercises
from perceptron_lib._utils.cell_roles import Modifier, Role, get_role, has_tag
from perceptron_lib.exercises.registry import get_exercise
from perceptron_lib.explore.export import files
from perceptron_lib.explore.session import FigureSession

from .content_names import IMAGE_DIRECTORY, write_by_content
from .course import Course, ExerciseCells, Notebook, list_exercises
from .definitions import execute_definitions
from .markdown import wrap_options
from .stored_outputs import DETAILS_ELEMENT, get_declaration, open_figure_session, pop_folded_results

IMAGE_SCALE = 0.78  # images are legible at a smaller size in print than on screen
TEXT_WIDTH_PIXELS = 600
NOTEBOOK_LINK = re.compile(r"\[([^]]+)\]\([\w-]+\.ipynb(?:#[^)]*)?\)")
EXERCISE_HEADING = re.compile(r"^#{3,} +(?:\d+\. +)?(.+)", re.MULTILINE)
OMITTED_ROLES = {Role.NEXT, Role.ANSWER, Role.CHECK, Role.DEFINITION}
HIDDEN_SOURCE_ROLES = {Role.IMPORTS, Role.DRAWING, Role.FILMSTRIP, Role.FIGURE}
ASCII_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


@dataclass
class Chapter:
    """A notebook's cells for print, and the Markdown blocks of its part of the appendix."""

    title: str
    cells: list[NotebookNode] = field(default_factory=list)
    prediction_answers: list[str] = field(default_factory=list)
    exercise_answers: list[str] = field(default_factory=list)

    def add_markdown(self, *blocks: str) -> None:
        """Append a cell that holds `blocks`."""
        self.cells.append(new_markdown_cell("\n\n".join(blocks)))


def convert_handout(course: Course, project_directory: Path) -> list[NotebookNode]:
    """Return the cells of the handout of `course`: the cover, the chapters, and the appendix of answers."""
    chapters = [convert_for_print(notebook, project_directory) for notebook in course.handout]
    appendix = [
        new_markdown_cell("\n\n".join([f"## {chapter.title}", *answers]))
        for chapter in chapters
        if (answers := chapter.prediction_answers + chapter.exercise_answers)
    ]
    if appendix:
        question = _render_call("question", "Was I right?")
        appendix.insert(0, new_markdown_cell(f"# Appendix: answers\n\n{question}"))
    cover = new_markdown_cell(_render_call("cover", course.title, course.description, bool(appendix)))
    return [cover, *(cell for chapter in chapters for cell in chapter.cells), *appendix]


def convert_for_print(notebook: Notebook, project_directory: Path) -> Chapter:
    """Return `notebook` with static figures, and with its answers and predicted outcomes moved out.

    Links to notebooks, stubs, exercise checks, imports and drawing-only code are removed.
    """
    execute_definitions(notebook)
    header, cells = notebook.read("print")
    chapter = Chapter(header.title)
    introduction = _convert_markdown(header.introduction)
    chapter.add_markdown(f"# {header.title}", _render_call("question", header.question), introduction)
    pending_exercises = enumerate(list_exercises(cells), 1)
    prediction_count = 0
    for cell in cells:
        role = get_role(cell)
        if role is Role.PREDICT:
            prediction_count += 1
            _add_prediction(chapter, cell, prediction_count, notebook.path.stem)
        elif role is Role.PREDICT_ANSWER:
            chapter.prediction_answers.append(
                _convert_markdown(DETAILS_ELEMENT.sub(r"\g<body>", cell.source))
            )
        elif role is Role.EXERCISE:
            _add_exercise(chapter, *next(pending_exercises), notebook.path.stem)
        elif role in OMITTED_ROLES or get_declaration(cell, "figure").get("figure") == "explore_rule":
            continue
        elif cell.cell_type == "markdown":
            chapter.add_markdown(_convert_markdown(cell.source))
        elif session := open_figure_session(cell):
            chapter.add_markdown(_render_figure(session, project_directory))
            if has_tag(cell, Modifier.PREDICT_EVIDENCE) and session.step != session.last_step:
                session.set(step=session.last_step)  # a printed figure cannot be played to its outcome
                chapter.prediction_answers.append(_render_figure(session, project_directory))
        elif cell.cell_type == "code":
            _add_code(chapter, cell, project_directory)
    return chapter


def _add_prediction(chapter: Chapter, cell: NotebookNode, number: int, page_name: str) -> None:
    """Add the question in `cell`, which is prediction `number` of `page_name`, and start its answer."""
    key = f"{page_name}-prediction-{number}"
    chapter.add_markdown(
        _render_typst("#prediction["),
        _convert_markdown(cell.source.replace("**Predict.**", f"**Prediction {number}.**", 1)),
        _render_call("answer-link", key),
        _render_typst("]"),
    )
    chapter.prediction_answers.append(_render_call("answer-title", key, f"Prediction {number}"))


def _add_exercise(chapter: Chapter, number: int, exercise: ExerciseCells, page_name: str) -> None:
    """Add the question of `exercise`, which is exercise `number` of `page_name`, and its solution."""
    key, kind = f"{page_name}-exercise-{number}", get_exercise(exercise.name).kind
    signatures = [
        f"Write the function `{node.name}({ast.unparse(node.args)})`."
        for node in (ast.parse(exercise.stub.source).body if kind == "code" else [])
        if isinstance(node, ast.FunctionDef) and node.name in get_exercise(exercise.name).parts
    ]
    chapter.add_markdown(
        _render_typst("#block(sticky: true, width: 100%)["),  # keeps the page reference with the question
        _convert_markdown(exercise.question.source),
        *signatures,
        _render_typst("]"),
        _render_call("answer-link", key),
    )
    solution, headings = exercises.solution(exercise.name), EXERCISE_HEADING.findall(exercise.question.source)
    title = f"Exercise {number}" + (f". {headings[-1]}" if headings else "")
    chapter.exercise_answers.append(_render_call("answer-title", key, title))
    if kind == "choice" and (option := re.fullmatch(r"""\w+ = ["'](\w)["']""", solution.code)):
        chapter.exercise_answers.append(f"**{option[1]}.** {_escape_markdown(solution.text)}")
    else:
        chapter.exercise_answers += [_escape_markdown(solution.text), f"```python\n{solution.code}\n```"]


def _add_code(chapter: Chapter, cell: NotebookNode, project_directory: Path) -> None:
    """Add `cell` with its images scaled for print. A folded result that answers a prediction is moved out."""
    results = [result.markdown for result in pop_folded_results(cell, project_directory, _scale_image_width)]
    if get_role(cell) in HIDDEN_SOURCE_ROLES:
        cell.source = f"#| echo: false\n{cell.source}"
    for output in cell.outputs:
        if size := output.get("metadata", {}).get("image/png"):
            output.metadata["image/png"] = {"width": _scale_image_width(size["width"])}
    chapter.cells.append(cell)
    if has_tag(cell, Modifier.PREDICT_EVIDENCE):
        chapter.prediction_answers += results
    elif results:
        chapter.add_markdown(*results)


def _render_typst(source: str) -> str:
    """Return a Markdown block that Quarto outputs as the Typst `source`, unchanged."""
    return f"```{{=typst}}\n{source}\n```"


def _render_call(function_name: str, *arguments: str | bool) -> str:
    """Return a Markdown block that calls the Typst function `function_name` with `arguments`."""
    literals = ", ".join(json.dumps(argument, ensure_ascii=False) for argument in arguments)
    return _render_typst(f"#{function_name}({literals})")


def _escape_markdown(text: str) -> str:
    """Return `text` on one line, as Markdown that displays it literally."""
    return ASCII_PUNCTUATION.sub(r"\\\g<0>", " ".join(text.split()))


def _convert_markdown(markdown: str) -> str:
    """Return `markdown` without links to notebooks, and with each <details> element expanded."""

    def expand_details(details: re.Match[str]) -> str:
        title = details["summary"].removeprefix("Show the ").rstrip(".")
        body = f"**{title[:1].upper()}{title[1:]}:** {details['body'].strip()}"
        return f"{_render_typst('#aside[')}\n\n{body}\n\n{_render_typst(']')}"

    markdown = NOTEBOOK_LINK.sub(r"\1", markdown)
    markdown = wrap_options(markdown, _render_typst("#options["), _render_typst("]"))
    return DETAILS_ELEMENT.sub(expand_details, markdown)


def _render_figure(session: FigureSession, project_directory: Path) -> str:
    """Return the Markdown for the current scene of `session` as an SVG image, above its caption."""
    image = files.render_file(session, ".svg", iter)
    url = write_by_content(project_directory, f"{IMAGE_DIRECTORY}/print.svg", image)
    return f"![{_escape_markdown(session.sentence)}]({url}){{width=88%}}"


def _scale_image_width(screen_width: int) -> int:
    """Return the printed width, in pixels, of an image that is `screen_width` wide on screen."""
    return min(round(IMAGE_SCALE * screen_width), TEXT_WIDTH_PIXELS)
