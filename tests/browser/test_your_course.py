"""Follow docs/your-course.md literally, build once, and use the result as a student."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from tests.browser.jupyterlab import get_centre, start_jupyterlab
from tests.browser.website import drag_by, serve_site, wait_for_python

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "docs/your-course.md").read_text(encoding="utf-8")
STEPS = re.findall(r"([^\n]*)\n\n```(\w+)\n(.*?)\n```", GUIDE.partition("\n## Publish it")[0], re.DOTALL)
INSTALLED_PATHS = [".venv", "node_modules", "build/runtime", "build/tools"]  # the first `make` creates these
LESSON_NAMES = [
    "00_start_here",
    "01_model",
    "02_criterion",
    "03_update_rule",
    "batch_rule",
    "05_convergence",
    "06_xor",
]
# Each tie rule predicts its class at a score of 0.
UPDATE_RULE = """def update(w, x, t, eta):
    phi = np.append(1, x)
    y = 1 if w @ phi {comparison} 0 else -1
    return w + eta * (t - y) / 2 * phi"""


def read_files(directory):
    return {
        path.relative_to(directory).as_posix(): path.read_bytes()
        for path in directory.rglob("*")
        if path.is_file()
    }


def create_checkout(root):
    """Copy the repository to `root`, and link what has been installed for it."""
    shutil.copytree(ROOT, root, ignore=shutil.ignore_patterns(".*", "build", "node_modules", "__pycache__"))
    shutil.copy(ROOT / ".node-version", root)
    (root / "build").mkdir()
    for name in INSTALLED_PATHS:
        (root / name).symlink_to(ROOT / name)


@pytest.fixture(scope="module")
def checkout(browser, tmp_path_factory):
    """Return a copy of the repository in which every step of the guide has been carried out."""
    create_checkout(root := tmp_path_factory.mktemp("lecturer") / "course")
    notebook, commands = new_notebook(), []
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook_name = re.search(r"create the notebook `notebooks/(.+?)`", GUIDE)[1]
    with start_jupyterlab(browser) as lab:  # it serves a copy of notebooks/
        for instruction, language, text in STEPS:
            if file_step := re.fullmatch(r"(?:Create|Replace) `notebooks/(.+)` with:", instruction):
                for directory in (lab.directory, root / "notebooks"):
                    (directory / file_step[1]).write_text(f"{text}\n", encoding="utf-8")
            elif cell_step := re.fullmatch(r"(Code|Markdown) cell(?:, tagged `(.+)`)?:", instruction):
                create_cell = new_code_cell if cell_step[1] == "Code" else new_markdown_cell
                notebook.cells.append(
                    create_cell(text, metadata={"tags": [cell_step[2]]} if cell_step[2] else {})
                )
            else:
                assert language == "sh", f"Unknown step: {instruction}"
                commands.append(text)
        nbformat.write(notebook, lab.directory / notebook_name)
        lab.open(notebook_name)
        lab.run_all()
        expect(lab.get_explorer().locator(".pl-sentence")).to_contain_text("0 misclassified")
        lab.save_notebook()
        shutil.copy(lab.directory / notebook_name, root / "notebooks")

    [command] = commands
    up_to_date = "".join(
        f" --old-file={name}" for name in (".venv/ready", "node_modules", "build/runtime/ready")
    )
    subprocess.run(
        command + up_to_date, shell=True, check=True, cwd=root, env=os.environ | {"PYTHONPATH": str(root)}
    )
    return root


@pytest.fixture(scope="module")
def site_url(checkout):
    with serve_site(checkout / "build/site") as url:
        yield url


def check_answer(exercise, field, answer, expected_status):
    field.fill(answer)
    exercise.get_by_role("button", name="Check").click()
    expect(verdict := exercise.locator(".pl-verdict")).to_have_attribute("data-status", expected_status)
    return verdict


def test_course_made_by_following_the_guide(checkout, open_page, tmp_path):
    """One test, so that parallel workers do not each build the site."""
    page = open_page()
    assert_navigation(page, checkout / "build/site")
    assert_lesson_is_live(page)
    assert_tie_rule_is_accepted(page)
    assert_wheel_holds_the_course(checkout, tmp_path)


def assert_navigation(page, site_directory):
    page.goto("index.html")
    expect(page.get_by_role("heading", level=1)).to_have_text("Machine Learning 101")
    expect(page.locator('meta[name="pl-course"]')).to_have_attribute("content", "ml-101")
    for title in ("Week 1", "Week 2"):
        expect(page.locator("main").get_by_role("heading", name=title)).to_be_visible()
    links = page.locator("main a[href]").evaluate_all("links => links.map(link => link.getAttribute('href'))")
    lesson_links = [
        link.removesuffix(".html") for link in links if re.fullmatch(r"(\d\d|batch)\w+\.html", link)
    ]
    assert list(dict.fromkeys(lesson_links)) == LESSON_NAMES
    for path in site_directory.glob("*.html"):
        pattern = r"(?i)fourteen|perceptron, live|core course|going further|04_one_step|07_mlp|formula_sheet"
        assert not re.findall(pattern, path.read_text(encoding="utf-8")), path.name
    assert "Machine Learning 101" in (site_directory / "lecture.html").read_text(encoding="utf-8")
    assert page.request.get("handout.pdf").body().startswith(b"%PDF")
    handout = nbformat.read(site_directory.parent / "quarto/handout.ipynb", 4)
    titles = [
        line for cell in handout.cells if cell.cell_type == "markdown" for line in cell.source.split("\n")[:1]
    ]
    assert [title for title in titles if title.startswith("# ")] == [
        "# 03 · The update rule",
        "# The batch rule",
        "# Appendix: answers",
    ]


def assert_lesson_is_live(page):
    page.goto("batch_rule.html")
    expect(page.locator('a[rel="next"]')).to_have_attribute("href", "05_convergence.html")
    wait_for_python(page)
    caption = (figure := page.locator("#batch_rule-1")).locator(".pl-sentence")
    initial_caption = caption.inner_text()
    figure.get_by_role("slider", name="learning rate").press("End")
    expect(caption).not_to_have_text(initial_caption)
    caption_before_drag = caption.inner_text()
    (point := figure.locator('[data-name="plus"] g > *').first).scroll_into_view_if_needed()
    drag_by(page, get_centre(point), (30, 30))
    expect(caption).not_to_have_text(caption_before_drag)

    example = page.get_by_role("group", name="Example 1")
    example.get_by_role("button", name="Run").click()
    expect(example).to_have_attribute("data-status", "done")

    field = (exercise := page.locator("#exercise-batch-by-hand")).get_by_label("w =")
    expect(check_answer(exercise, field, "-1 -1 2", "wrong")).to_contain_text("A score of 0 predicts +1")
    expect(check_answer(exercise, field, "-2 -2 1", "right")).to_contain_text("so subtract (1, 2, 0)")


def assert_tie_rule_is_accepted(page):
    page.goto("03_update_rule.html")
    expect(page.locator('a[rel="next"]')).to_have_attribute("href", "batch_rule.html")
    wait_for_python(page)
    (exercise := page.locator("#exercise-03-update")).scroll_into_view_if_needed()
    editor = exercise.locator(".cm-content")
    check_answer(exercise, editor, UPDATE_RULE.format(comparison=">"), "wrong")
    check_answer(exercise, editor, UPDATE_RULE.format(comparison=">="), "right")


def assert_wheel_holds_the_course(checkout, output_directory):
    [wheel_path] = (checkout / "build/site").glob("install*/*.whl")
    shutil.unpack_archive(wheel_path, output_directory / "installed", "zip")
    script = "from perceptron_lib.cli.main import main; main()"
    environment = os.environ | {"PYTHONPATH": str(output_directory / "installed")}
    subprocess.run(
        [sys.executable, "-c", script, "copies", "--copy-only"],
        check=True,
        cwd=output_directory,
        env=environment,
    )
    names = {path.stem for path in (output_directory / "copies").iterdir()}
    assert names == {*LESSON_NAMES, "batch_exercises", "lecture", "practice", "glossary", "bibliography"}
