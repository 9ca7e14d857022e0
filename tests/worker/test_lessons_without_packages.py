"""Each example that the site offers to run gives its stored output with only NumPy and ContourPy."""

import json
import subprocess
import sys

import pytest

from tests.worker.lesson_outputs import (
    CORE_LESSONS,
    COURSE,
    get_html_words,
    get_stored_words,
    list_runnable_cells,
    split_words,
)
from tools.page_program import describe_cells, find_obstacles

BLOCKED_PACKAGES = "IPython PIL anywidget ipywidgets matplotlib numba pandas scipy sklearn tqdm".split()  # noqa: SIM905
RUNNER = f"""
import json, sys
sys.modules.update(dict.fromkeys({BLOCKED_PACKAGES}))
from tests.worker.cell_runner import run_cell
cells, cell_ids = json.load(sys.stdin)
print(json.dumps({{cell_id: run_cell(cells, cell_id) for cell_id in cell_ids}}))
"""


@pytest.mark.parametrize("lesson", COURSE.lessons, ids=lambda lesson: lesson.path.stem)
def test_examples_give_their_stored_output(lesson):
    """They run from last to first, so that none can rely on an earlier one having been run."""
    cells = list_runnable_cells(lesson)[::-1]
    request = json.dumps([describe_cells(lesson), [cell.id for cell in cells]])
    runs = json.loads(
        subprocess.check_output(
            [sys.executable, "-c", RUNNER], input=request, text=True, cwd=COURSE.directory.parent
        )
    )
    assert cells
    for cell in cells:
        events, failure = runs[cell.id]
        words = [word for event in events for word in get_event_words(event)]
        assert (cell.id, failure, words) == (cell.id, None, get_stored_words(cell))


def get_event_words(event):
    return split_words(event["text"]) if event["type"] == "text" else get_html_words(event.get("html", ""))


def test_every_example_of_the_core_course_can_run():
    assert len(CORE_LESSONS) == 8
    assert [find_obstacles(lesson) for lesson in CORE_LESSONS] == [{}] * 8
