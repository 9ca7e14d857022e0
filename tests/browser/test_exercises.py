"""Exercises and worksheets in JupyterLab."""

import json

import pytest
from playwright.sync_api import expect

from perceptron_lib.exercises import solution
from perceptron_lib.exercises.attempts.saved_notebook import read_notebook

SOLUTION_CODE = solution("03-update").code


def test_verdict_and_explorer_follow_edits_to_rule(lab):
    lab.open("03_update_rule.ipynb")
    lab.run_all()
    cell = lab.page.locator(".jp-CodeCell", has_text='check("03-update"')

    def submit_rule(code):
        """Run `code` and the three cells after it, and return the rule's explorer."""
        lab.replace_and_run("def update(", code, cells=4)
        return lab.get_explorer(2)

    expect(submit_rule(SOLUTION_CODE.replace("<=", "<"))).to_contain_text("never started")
    expect(cell).to_contain_text("A tie is treated as correctly classified")
    expect(cell.locator("img")).to_be_visible()
    expect(cell).not_to_contain_text("Hint 1")
    cell.get_by_role("button", name="Hint").click()
    expect(cell).to_contain_text("Hint 1 of 2")
    expect(cell).not_to_contain_text("Hint 2")
    expect(cell).not_to_contain_text("def update")
    cell.get_by_role("button", name="Show solution").click()
    expect(cell).to_contain_text("def update")

    expect(submit_rule(SOLUTION_CODE.replace("if t", "while True: pass\n    if t"))).to_contain_text(
        "was stopped"
    )
    expect(cell).to_contain_text("while True: pass")
    growing_loop = SOLUTION_CODE.replace("if t", "while True: w = np.append(w, w)\n    if t")
    expect(submit_rule(growing_loop)).to_contain_text("100 MB of memory")
    assert lab.evaluate("pl.__name__ == 'perceptron_lib'") == "True"  # the kernel was not restarted

    expect(submit_rule(SOLUTION_CODE)).to_contain_text("Your rule converged")
    expect(cell).to_contain_text("✓ Right")


@pytest.mark.parametrize("options", ["seed=3", "X=[[0.5], [2]], t=[0, 1], labels='0/1', separate_bias=True"])
def test_worksheet_formulas_are_typeset(lab, options):
    lab.run_cells(f"import perceptron_lib as pl\npl.exercises.worksheet({options}).key")
    output = lab.page.locator(".jp-OutputArea")
    expect(output.locator("mjx-msqrt").first).to_be_visible()
    expect(output.locator("mjx-merror")).to_have_count(0)
    expect(output).not_to_contain_text("$")


def read_history(lab, name, subject):
    """Save the notebook `name`, and return its work and each (status, diagnoses) for `subject`."""
    lab.save_notebook()
    work = read_notebook(json.loads((lab.directory / name).read_bytes()))
    return work, [(attempt["status"], attempt["diagnoses"]) for attempt in work.attempts[subject]]


def test_attempts_survive_reruns_restarts_and_cleared_outputs(lab):
    name = lab.run_cells(
        "import perceptron_lib as pl",
        "answer = ...",
        'pl.exercises.check("03-rate", answer)',
        'pl.exercises.check("01-bias", "c")',
    )
    cell = lab.page.locator(".jp-CodeCell", has_text="03-rate")
    count_stored = """() => jupyterapp.shell.currentWidget.content.widgets[2].model
        .getMetadata("perceptron_attempts")?.subjects["exercise:03-rate"].length"""
    for letter in "aab":
        lab.replace_and_run("answer =", f'answer = "{letter}"', cells=2)
    lab.page.wait_for_function(f"() => ({count_stored})() === 2")

    # The notebook has not been saved, so only the cell's metadata can carry the history to the new kernel.
    lab.page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    lab.replace_and_run("answer =", 'answer = "d"')
    lab.run_all()
    expect(cell).to_contain_text("✓ Right")
    lab.page.wait_for_function(f"() => ({count_stored})() === 3")
    expected = [("wrong", ["option-a"]), ("wrong", ["option-b"]), ("right", [])]
    assert read_history(lab, name, "exercise:03-rate")[1] == expected

    lab.open(name)  # the next day
    lab.replace_and_run("03-rate", 'pl.exercises.check("03-rate", answer)')
    expect(cell).to_contain_text("NameError")
    lab.run_all()
    expect(cell).to_contain_text("✓ Right")
    lab.page.evaluate("() => jupyterapp.commands.execute('notebook:clear-all-cell-outputs')")
    work, history = read_history(lab, name, "exercise:03-rate")
    assert history == expected
    assert work.get_outcome("exercise:03-rate") == "right later"
    assert work.get_outcome("exercise:01-bias") == "right at first"
    assert len(work.attempts["exercise:01-bias"]) == 1
