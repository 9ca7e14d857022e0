"""Collect what the front page shows: its opening figure, and a card for each lesson."""

from pathlib import Path
from typing import NamedTuple

from .course import Course
from .navigation import get_page_url
from .page_context import create_html_cell
from .page_figures import render_hero_figure
from .thumbnails import write_thumbnails


class Card(NamedTuple):
    """The parts of a lesson's card that its link lacks."""

    picture_url: str
    question_html: str
    exercise_names: list[str]


def write_hero_figure(course: Course, project_directory: Path) -> None:
    """Write the opening figure to `project_directory`, for site/index.qmd to include."""
    markdown = create_html_cell(render_hero_figure(project_directory)).source
    (project_directory / "_hero_figure.md").write_text(markdown, encoding="utf-8")


def create_cards(course: Course, questions: dict[str, str], site_directory: Path) -> dict[str, Card]:
    """Return the card of each lesson of `course` by URL. `questions` has each page's subtitle, as HTML."""
    picture_urls = write_thumbnails(course.lessons, site_directory)
    return {
        (url := get_page_url(lesson)): Card(
            picture_url, questions[url], [exercise.name for exercise in lesson.exercises]
        )
        for lesson, picture_url in zip(course.lessons, picture_urls, strict=True)
    }
