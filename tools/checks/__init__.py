"""Find what cannot be published, before Quarto runs. Each problem names its notebook, cell and remedy."""

from collections.abc import Iterable
from pathlib import Path

from perceptron_lib.publish.outline import CourseError

from ..course import Course, load_course
from .definitions import find_definition_problems, find_duplicate_ids
from .freshness import update_outputs
from .links import find_dead_links
from .settings import find_setting_problems
from .tags import find_output_problems, find_tag_problems


def raise_problems(problems: Iterable[str]) -> None:
    """Raise a CourseError with all of `problems`, if there are any."""
    if problems := list(dict.fromkeys(problems)):
        raise CourseError(*problems)


def load_checked_course(root: Path) -> Course:
    """Return the course of the checkout `root`, with current outputs, or raise a CourseError.

    Each stage relies on the previous ones, and reports all its problems at once.
    """
    course = load_course(root)
    notebooks = course.notebooks
    raise_problems(
        [
            *find_setting_problems(course),
            *(*find_tag_problems(notebook) for notebook in notebooks),
            *(*find_dead_links(course, notebook) for notebook in notebooks),
        ]
    )
    raise_problems(*update_outputs(notebook) for notebook in notebooks)
    raise_problems(*find_output_problems(notebook) for notebook in course.pages)
    raise_problems(find_duplicate_ids(course))
    raise_problems(*find_definition_problems(course, notebook) for notebook in course.pages)
    return course
