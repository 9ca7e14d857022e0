"""The course's questions, explanations and figures, as JSON values. All the report's text comes from here."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from ..._utils.cell_roles import Cell, Role, get_role, get_source, is_published
from ..._utils.course_file import (
    COURSE_FILE_NAME,
    DEFAULT_COURSE_ID,
    find_notebook_directory,
    read_course_file,
)
from ..._utils.definitions import DefinitionError, execute_definitions
from ...figures import FIGURES
from ..attempts.saved_notebook import read_notebook
from ..feedback.misconceptions import OPTION_PREFIX, Misconception
from ..practice import TOPICS
from ..registry import EXERCISES
from .plain_text import convert_to_text
from .reteaching import EXERCISE_FIGURES, get_title_and_figure

HEADING = re.compile(r"^#+ (?:\d+\. )?(.+)", re.MULTILINE)
OPTION = re.compile(r"^- \*\*([a-z])\.\*\* (.+)", re.MULTILINE)
OTHER_EXERCISES = "Other exercises"  # those that were added in this process, outside the lessons


class FigureEntry(TypedDict):
    """A live figure of a lesson. A built-in one is drawn from its `state`, and any other has its `png`."""

    name: str
    lesson: str  # its title
    section: str
    caption: str
    state: NotRequired[dict[str, Any]]
    png: NotRequired[str]  # in base64


class Explanation(TypedDict):
    """A misconception in one question. `texts` has its variants, and `figure` is a key of `figures` or ""."""

    title: str
    texts: list[str]
    figure: str


class Question(TypedDict):
    """An exercise, a prediction or a practice topic."""

    group: str  # the title of its lesson
    title: str
    stem: str  # the text above the options, if there are any
    options: dict[str, str]  # by letter
    explanations: dict[str, Explanation]  # by the name in a diagnosis


class Catalogue(TypedDict):
    """A course."""

    id: str
    title: str
    questions: dict[str, Question]  # by subject, in the course's order
    figures: dict[str, FigureEntry]  # by "page#id"


def load_catalogue(directory: Path) -> Catalogue:
    """Return the catalogue of the course in `directory`, after executing its lessons' definition cells."""
    settings = read_course_file(directory / COURSE_FILE_NAME)
    paths = [directory / name for section in settings.get("sections", []) for name in section["lessons"]]
    if not paths:  # the file only sets a convention
        return load_catalogue(find_notebook_directory()) | {"id": settings.get("id", DEFAULT_COURSE_ID)}
    lessons = {path: _read_cells(path) for path in paths}
    figures: dict[str, FigureEntry] = {}
    figure_keys = {}
    for path, cells in lessons.items():
        try:
            with redirect_stdout(StringIO()):
                execute_definitions(cells, directory)
        except DefinitionError as error:
            raise ValueError(f"A definition cell of {path.name} failed. {error}") from error
        lesson_figures = list(_list_figures(path, cells))
        if (installed_path := find_notebook_directory() / path.name).is_file():
            # Running a lesson in JupyterLab replaces the outputs that declare its figures.
            lesson_figures = max(
                lesson_figures, list(_list_figures(path, _read_cells(installed_path))), key=len
            )
        figures |= {key: entry for _, key, entry in lesson_figures}
        figure_keys[path] = {cell_id: key for cell_id, key, _ in lesson_figures}

    questions: dict[str, Question] = {}
    for path, cells in lessons.items():
        questions |= dict(_list_questions(cells, figure_keys[path], figures))
    for name in EXERCISES.list_added_names():
        question = _create_question(OTHER_EXERCISES, name)
        if questions.setdefault(subject := f"exercise:{name}", question) is question:
            _add_explanations(question, subject, EXERCISES[name].list_misconceptions(), "", figures)
    for name, topic in TOPICS.items():
        question = questions[f"practice:{name}"] = _create_question("Practice", topic.title)
        figure = next((key for key in figures if key.startswith(f"{topic.lesson}#")), "")
        _add_explanations(question, f"practice:{name}", topic.misconceptions, figure, figures)
    used_keys = {
        item["figure"] for question in questions.values() for item in question["explanations"].values()
    }
    return Catalogue(
        id=settings.get("id", DEFAULT_COURSE_ID),
        title=settings.get("title", ""),
        questions=questions,
        figures={key: entry for key, entry in figures.items() if key in used_keys},
    )


def _read_cells(path: Path) -> list[Cell]:
    try:
        return json.loads(path.read_bytes())["cells"]
    except (OSError, ValueError, KeyError) as error:
        raise ValueError(f"{COURSE_FILE_NAME} lists {path.name}, which cannot be read: {error}") from None


def _iterate_with_headings(cells: Sequence[Cell]) -> Iterator[tuple[Cell, str, str]]:
    """Yield each of `cells` with the lesson's title, and the last heading up to that cell."""
    title = heading = ""
    for cell in cells:
        if cell["cell_type"] == "markdown":
            for heading in map(convert_to_text, HEADING.findall(get_source(cell))):
                title = title or heading
        yield cell, title, heading


def _list_figures(path: Path, cells: Sequence[Cell]) -> Iterator[tuple[str, str, FigureEntry]]:
    """Yield the cell id, the key and the entry of each live figure in the `cells` of the lesson `path`."""
    counts: Counter[str] = Counter()
    for cell, lesson, section in _iterate_with_headings(cells):
        for output in cell.get("outputs", []) if is_published(cell) else []:
            declaration, data = output.get("metadata", {}).get("perceptron_lib", {}), output.get("data", {})
            if (name := declaration.get("figure")) in (
                None,
                "explore_rule",
            ):  # that one needs a student's rule
                continue
            counts[name] += 1
            entry = FigureEntry(
                name=name, lesson=lesson, section=section, caption="".join(data.get("text/plain", ""))
            )
            if name in FIGURES and declaration.get("call", FIGURES[name].call) == FIGURES[name].call:
                entry["state"] = declaration["state"]
            else:
                entry["png"] = "".join(data.get("image/png", "")).strip()
            yield cell.get("id", ""), f"{path.stem}#{name}-{counts[name]}", entry


def _list_questions(
    cells: Sequence[Cell], figure_keys: dict[str, str], figures: dict[str, FigureEntry]
) -> Iterator[tuple[str, Question]]:
    """Yield the subject and entry of each question in `cells`. `figure_keys` has the figures by cell id."""
    figure, question_source = next(iter(figure_keys.values()), ""), ""
    for cell, lesson, heading in _iterate_with_headings(cells):
        figure, source = figure_keys.get(cell.get("id", ""), figure), get_source(cell)
        if (role := get_role(cell)) is Role.PREDICT:
            question = _create_question(lesson, "", source)
            prediction_id = cell["metadata"]["perceptron"]["id"]
            question["title"] = question["stem"].removeprefix("Predict. ") or prediction_id
            yield f"prediction:{prediction_id}", question
        elif role is Role.EXERCISE:
            question_source = source
        elif cell["cell_type"] == "code":
            work = read_notebook({"cells": [cell]})
            for subject in [*work.attempts, *work.lost_subjects]:
                if (name := subject.removeprefix("exercise:")) not in EXERCISES:
                    continue
                title = heading if HEADING.search(question_source) else name
                question, question_source = _create_question(lesson, title, question_source), ""
                own_figure = EXERCISE_FIGURES[name] if EXERCISE_FIGURES.get(name) in figures else figure
                _add_explanations(
                    question, subject, EXERCISES[name].list_misconceptions(), own_figure, figures
                )
                yield subject, question


def _create_question(group: str, title: str, markdown: str = "") -> Question:
    """Return a question with the stem and the options in `markdown`, and no explanations yet."""
    options = {letter: convert_to_text(text) for letter, text in OPTION.findall(markdown)}
    stem = convert_to_text(HEADING.sub("", OPTION.split(markdown)[0])) if options else ""
    stem = stem[: stem.find("?") + 1] or stem  # without the instructions that follow
    return Question(group=group, title=title, stem=stem, options=options, explanations={})


def _add_explanations(
    question: Question,
    subject: str,
    misconceptions: Iterable[Misconception],
    own_figure: str,
    figures: dict[str, FigureEntry],
) -> None:
    """Add `misconceptions` to `question`. One whose figure is not in `figures` gets `own_figure`."""
    for misconception in misconceptions:
        title, figure = get_title_and_figure(subject, misconception.name)
        texts = []
        if misconception.name.startswith(OPTION_PREFIX):
            letter = misconception.name.removeprefix(OPTION_PREFIX)
            title = f"{question['title']}: option {letter}"
            if option := question["options"].get(letter):
                texts = [f"{question['stem']} They chose “{option}”"]
        elif misconception.name == misconception.text:  # the feedback is a plain string
            title = misconception.text
        explanation = Explanation(
            title=title, texts=texts, figure=figure if figure in figures else own_figure
        )
        texts = question["explanations"].setdefault(misconception.name, explanation)["texts"]
        if misconception.text not in (*texts, title):
            texts.append(misconception.text)
