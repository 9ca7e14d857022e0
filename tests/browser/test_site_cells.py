"""Edit, run, stop and reset a lesson's examples in Pyodide. Needs `make site`."""

import nbformat
from playwright.sync_api import expect

from tests.browser.accessibility import find_overflow, find_violations, set_appearance
from tests.browser.lesson_page import enter_code, get_example, press_button, run_example, wait_for_run
from tests.browser.website import wait_for_python

HTML_INJECTION = '<img src=x onerror="window.injected=1">'


def test_examples_are_edited_run_stored_downloaded_and_reset(open_page):
    page = open_page()
    page.goto("03_update_rule.html")
    algorithm, run, trace = (get_example(page, number) for number in (2, 3, 4))
    expect(run.get_by_text("assert np.array_equal")).to_be_hidden()
    expect(page.get_by_text("import numpy as np")).to_be_hidden()
    stored_trace = trace.locator(".pl-output").inner_text()

    # The trace depends on an edited example, although a later one has rebound X, t and run.
    run_example(get_example(page, 9))
    edit = (
        "X, t = np.array([[1], [-1]]), np.array([1, -1])\nrun = pl.train(X, t)\nprint(train_perceptron(X, t))"
    )
    enter_code(run, edit)
    expect(run.get_by_role("status")).to_contain_text("Press Run to update the output")
    expect(run_example(trace).locator("tbody tr")).to_have_count(4)
    expect(trace.get_by_role("status")).to_have_text("✓ Ran, with your version of example 3.")
    run.get_by_role("textbox", name="Code of example 3").press("Shift+Enter")
    expect(wait_for_run(run)).to_have_text("[0. 2.]")

    broken_algorithm = "def train_perceptron(X, t):\n    return X[5]"
    enter_code(algorithm, broken_algorithm)
    expect(run_example(run)).to_contain_text("Line 2, in train_perceptron:\n    return X[5]\nIndexError")
    run_example(trace)
    expect(trace.get_by_role("link", name="example 3")).to_have_attribute(
        "href", f"#{run.get_attribute('id')}"
    )
    for theme, width in [("dark", 320), ("light", 1280)]:
        set_appearance(page, theme, width)
        assert find_overflow(page) == []
        assert find_violations(page, "color-contrast", "aria-input-field-name", "target-size") == []

    page.reload()
    expect(algorithm.get_by_role("textbox")).to_contain_text("return X[5]")
    press_button(algorithm, "Reset")
    expect(algorithm).to_contain_text("max_epochs=1000")
    press_button(algorithm, "Undo")
    with page.expect_download() as download:
        page.get_by_text("Download as a notebook").click()
    nbformat.validate(notebook := nbformat.read(download.value.path(), 4))
    edited_cells = [cell for cell in notebook.cells if cell.source in (edit, broken_algorithm)]
    assert [cell.outputs for cell in edited_cells] == [[], []]
    for example in (algorithm, run):
        press_button(example, "Reset")
    assert run_example(trace).inner_text().split() == stored_trace.split()
    assert page.evaluate("Object.keys(localStorage).filter(key => key.includes(':cell:'))") == []

    # Text stays text, and an object's HTML loses its scripts and its URLs.
    html_class = f"class A:\n    def _repr_html_(self): return '<b>bold</b>{HTML_INJECTION}'"
    output = run_example(trace, f"print({HTML_INJECTION!r})\n{html_class}\nA()")
    expect(output.locator("pre")).to_have_text(HTML_INJECTION)
    assert output.locator("> :not(pre)").evaluate_all("nodes => nodes.map(node => node.outerHTML)") == [
        "<b>bold</b>"
    ]
    expect(run_example(trace, "import pandas")).to_contain_text("To use pandas, download the lesson")
    output = run_example(trace, "with pl.fold_output():\n    print('before')\n    1 / 0")
    expect(output.get_by_text("before", exact=True)).to_be_visible()

    # An example that ends in an explorer opens it.
    output = run_example(trace, "pl.explore.training(X, t)")
    expect(output.locator(".pl-sentence")).to_contain_text("7 updates")
    output.get_by_role("button", name="Step back").click()
    expect(output.locator(".pl-sentence")).not_to_contain_text("7 updates")
    assert page.evaluate("window.injected") is None


def test_long_work_shows_progress_and_stopping_loses_nothing(open_page):
    page = open_page()
    page.goto("07_mlp.html")
    wait_for_python(page)
    example = get_example(page, 1)
    training = "pl.train_mlp(*pl.datasets.gate('XOR'), steps=100_000, seed=range(5))"
    enter_code(example, f"print('started')\n{training}\nwhile True: pass")
    press_button(example, "Run")
    expect(example.locator(".pl-output")).to_have_text("started")
    expect(example).to_contain_text("Training: ")
    assert 0 < example.get_by_role("progressbar").evaluate("element => element.value") < 1
    press_button(example, "Stop")
    expect(example.get_by_role("status")).to_contain_text("Stopped")
    expect(example.get_by_role("button", name="Run")).to_be_focused()
    expect(example.locator(".pl-output")).to_have_text("started")
    expect(example.get_by_role("textbox")).to_contain_text("while True")
    expect(run_example(example, "pl.datasets.gate('XOR')[1].sum() == 0")).to_have_text("np.True_")
