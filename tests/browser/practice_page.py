"""Answer practice questions in a browser, on the site or in a notebook."""

from playwright.sync_api import Locator, expect

from perceptron_lib.exercises.practice import TOPICS
from tests.homework.practice_solver import solve_question

PYTHON_TIMEOUT_MS = 90_000


def read_solution(practice: Locator, topic: str) -> list[list[str]]:
    """Return the answers to each step of the question on `topic` that `practice` shows."""
    expect(practice.locator("h2")).to_contain_text(TOPICS[topic].title, timeout=PYTHON_TIMEOUT_MS)
    return solve_question(topic, practice.locator("h2 + div").inner_html())


def start_topic(practice: Locator, topic: str) -> list[list[str]]:
    """Choose `topic`, which is not the current one, and return the answers to each step of its question."""
    practice.get_by_role("button", name=TOPICS[topic].title).click(timeout=PYTHON_TIMEOUT_MS)
    return read_solution(practice, topic)


def submit_step(practice: Locator, answers: list[str]) -> None:
    """Enter `answers`, one for each field, and press Check."""
    for index, answer in enumerate(answers):
        inputs = practice.locator(f"input[name=field-{index}]")
        if inputs.first.get_attribute("type") == "text":
            inputs.fill(answer)
        else:
            for option in answer.split(","):
                inputs.and_(practice.locator(f'[value="{option}"]')).check()
    practice.get_by_role("button", name="Check").click()


def complete_steps(practice: Locator, steps: list[list[str]]) -> None:
    """Submit the right answers `steps` in turn, and wait until each is accepted."""
    for answers in steps:
        fields = practice.locator(".pl-practice-fields").element_handle()
        submit_step(practice, answers)
        fields.wait_for_element_state("hidden")
