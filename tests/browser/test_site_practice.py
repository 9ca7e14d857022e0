"""Practice on the site and in JupyterLab. tests/homework/test_practice.py checks the questions themselves."""

import json

from playwright.sync_api import expect

from tests.browser.accessibility import find_overflow, find_violations, set_appearance
from tests.browser.practice_page import complete_steps, read_solution, start_topic, submit_step
from tests.browser.website import PHONE


def type_row(page, row):
    """Type `row` from the focused field onwards, and press Enter."""
    for index, text in enumerate(row):
        if index:
            page.keyboard.press("Tab")
        page.keyboard.type(text.replace("-", "−"))
    page.keyboard.press("Enter")


def test_wrong_trace_is_diagnosed_on_a_phone_and_returns_in_the_exam(open_page):
    page = open_page(PHONE)
    page.goto("practice.html")
    practice = page.locator(".pl-practice")
    rows, finished_rows = start_topic(practice, "trace"), practice.locator("tbody tr")
    submit_step(practice, ["<b>x</b>"])
    expect(practice).to_contain_text("needs one number")
    expect(practice.get_by_role("button", name="Trace")).to_contain_text("Not tried yet")
    submit_step(practice, [rows[0][0], "0", *rows[0][2:]])
    expect(practice).to_contain_text("The bias never changes")
    set_appearance(page, "light", 320, 640)
    assert find_violations(page) + find_overflow(page) == []
    complete_steps(practice, rows[:1])
    type_row(page, rows[1])  # the focus has moved to the new row
    expect(finished_rows).to_have_count(2)
    practice.get_by_role("button", name="Show row").tap()
    expect(finished_rows).to_have_count(3)

    complete_steps(practice, rows[3:4])
    practice.get_by_role("button", name="Show answer").tap()
    expect(practice.locator("img")).to_have_count(4)
    expect(practice.get_by_role("button", name="Trace")).to_contain_text("0 of 1 right")
    set_appearance(page, "dark", 320, 640)
    assert find_violations(page) + find_overflow(page) == []
    stored = page.evaluate("localStorage['perceptron-work:perceptron:attempts:practice:trace']")
    assert [(item["status"], item["diagnoses"]) for item in json.loads(stored)["attempts"]] == [
        ("wrong", ["no-bias"])
    ]

    complete_steps(practice, start_topic(practice, "criterion"))  # the one topic with checkboxes
    expect(practice).to_contain_text("Every step was right first time")
    practice.get_by_role("button", name="Mixed exam").tap()
    expect(practice.locator("h2")).to_contain_text("Question 1 of 6")  # five topics, and the trace again
    practice.get_by_role("button", name="Show answer").tap()
    practice.get_by_role("button", name="Next question").tap()
    expect(practice.locator("h2")).to_contain_text("Question 2 of 6")


def test_notebook_practice_works_by_keyboard_and_keeps_its_results(lab):
    lab.open("practice.ipynb")
    lab.run_all()
    practice = lab.page.locator(".pl-practice")
    rows = start_topic(practice, "classify")
    submit_step(practice, ["99", rows[0][1]])
    expect(practice).to_contain_text("The score of A is not 99")
    complete_steps(practice, rows[:1])
    lab.page.keyboard.type(rows[1][0])
    for key in ("Tab", "ArrowDown", "ArrowUp", "Space" if rows[1][1] == "−1" else "ArrowDown", "Enter"):
        lab.page.keyboard.press(key)
    expect(practice.locator("tbody tr")).to_have_count(2)

    previous_view = practice.element_handle()
    lab.run_all()
    previous_view.wait_for_element_state("hidden")
    assert read_solution(practice, "classify") == rows
    complete_steps(practice, rows[2:])
    expect(practice.locator("img")).to_be_visible()
    items = json.loads((lab.directory / "my-practice.json").read_text())["items"]
    assert [attempt["status"] for attempt in items["attempts:practice:classify"]["attempts"]] == ["wrong"]
