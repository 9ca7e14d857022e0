"""Test each lesson's page: its text, its examples in Pyodide, its predictions and its exercises."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import perceptron_lib as pl
from perceptron_lib._utils.cell_roles import Role, get_role
from tests.browser.accessibility import suspend_python
from tests.browser.lesson_page import enter_code, press_button, run_example, wait_for_verdict
from tests.browser.website import DESKTOP, PHONE, assert_caption, load_figure_sessions
from tests.worker.lesson_outputs import (
    CORE_LESSONS,
    COURSE,
    get_html_words,
    get_stored_words,
    list_runnable_cells,
)
from tools.page_program import find_obstacles

JUPYTER_INSTRUCTION = (
    r"(?i)run all|run (this|that|the|these)( next)? cell|new cell|JupyterLab|upload a table|data-page"
)


def submit_answer(exercise, name, is_correct):
    """Submit the reference solution of exercise `name` if `is_correct`, and otherwise an incorrect answer."""
    registered, solution = pl.exercises.EXERCISES[name], pl.exercises.solution(name).code
    exec(solution, namespace := {"np": np, "pl": pl})
    if registered.kind == "choice":
        right_option = f'[value="{namespace["answer"]}"]'
        return exercise.locator(
            right_option if is_correct else f".pl-choice:not({right_option})"
        ).first.click()
    if registered.kind == "code":
        enter_code(exercise, solution if is_correct else f"def {registered.parts[0]}(*_):\n    return 1 // 0")
    for part in registered.parts if registered.kind == "fields" else ():
        literal = repr(np.asarray(namespace[part]).tolist())
        exercise.get_by_label(f"{part} =", exact=True).fill(literal if is_correct else "77")
    press_button(exercise, "Check")


@pytest.mark.parametrize("lesson", COURSE.lessons, ids=lambda lesson: lesson.path.stem)
def test_examples_and_exercises_work(open_page, lesson):
    """The examples of the later lessons are compared in CPython, by tests/worker."""
    page = open_page(PHONE if COURSE.lessons.index(lesson) % 2 else DESKTOP, reduced_motion="reduce")
    page.goto(f"{lesson.path.stem}.html")
    runnable_cells = list_runnable_cells(lesson)
    expect(page.locator(".pl-run")).to_have_count(len(runnable_cells))
    expect(page.get_by_text("To run it, download the lesson")).to_have_count(len(find_obstacles(lesson)))
    for cell in runnable_cells[::-1] if lesson in CORE_LESSONS else ():
        example = page.locator(f"#code-{cell.id}")
        example.evaluate("element => element.querySelector('.pl-fold')?.setAttribute('open', '')")
        words = get_html_words(run_example(example).inner_html())
        assert (cell.id, words, example.get_attribute("data-status")) == (
            cell.id,
            get_stored_words(cell),
            "done",
        )

    expect(page.locator(".pl-exercise")).to_have_count(len(lesson.exercises))
    for name, *_ in lesson.exercises:
        exercise = page.locator(f"#exercise-{name}")
        for is_correct, statuses in ((False, ("wrong", "error")), (True, ("right",))):
            submit_answer(exercise, name, is_correct)
            assert wait_for_verdict(exercise).get_attribute("data-status") in statuses, name
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def test_pages_are_complete_before_python_loads(open_page):
    """Each is under 3 MB, gives no Jupyter instruction, and hides every answer until a prediction is made."""
    page, responses = open_page(PHONE), []
    suspend_python(page)
    page.on("response", responses.append)
    for notebook in COURSE.lessons + COURSE.references:
        responses.clear()
        page.goto(f"{notebook.path.stem}.html")
        for figure_id, session in load_figure_sessions(notebook.path.stem).items():
            assert_caption(page.locator(f"#{figure_id}"), session.sentence)
        assert sum(int(response.headers.get("content-length", 0)) for response in responses) < 3_000_000
        expect(page.locator("main details[open], main img:not([alt])")).to_have_count(0)
        assert not re.findall(JUPYTER_INSTRUCTION, page.locator("main").inner_text())

        for question in (cell for cell in notebook.cells if get_role(cell) is Role.PREDICT):
            settings = question.metadata.perceptron
            prediction = page.locator(f"#prediction-{settings.id}")
            expect(prediction.get_by_role("button")).to_have_count(question.source.count("\n- **"))
            prediction.locator(f'[value="{settings.answer}"]').dispatch_event("click")
            expect(prediction.get_by_role("status")).to_contain_text("Right")
            explanation = page.locator(f'.pl-explanation[data-prediction="{settings.id}"]').inner_text()
            assert f"{settings.answer}. " in explanation and not re.search(r"\$|\*\*|```", explanation)


def test_predictions_and_hints_can_be_read_without_javascript(open_page):
    page = open_page(java_script_enabled=False)
    page.goto("03_update_rule.html")
    assert [prediction.locator("li").count() for prediction in page.locator(".pl-prediction").all()] == [
        4,
        4,
        3,
        4,
    ]
    expect(page.locator("#exercise-03-rate li")).to_have_count(4)
    folds = page.locator("details.pl-reveal, #exercise-03-update details")
    expect(folds).to_have_count(4 + 2 + 3)  # explanations, results, and hints with the solution
    for fold in folds.all():
        expect(content := fold.locator("> :not(summary)").first).to_be_hidden()
        fold.locator("summary").click()
        expect(content).to_be_visible()
