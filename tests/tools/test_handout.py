"""The handout has the course's questions in its chapters, and their answers in an appendix."""

import re
from base64 import b64encode
from dataclasses import replace
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import perceptron_lib as pl
from tools.course import load_course
from tools.handout import convert_handout

COURSE = load_course(Path(__file__).parents[2])
IMAGE_BYTES = b"\x89PNG"


def create_course(root, *cells, title="A"):
    (root / "notebooks").mkdir()
    settings = f"id = 'a'\ntitle = '{title}'\n[[sections]]\ntitle = 'B'\nlessons = ['topic.ipynb']"
    (root / "notebooks/course.toml").write_text(settings)
    notebook = new_notebook(cells=[new_markdown_cell("# Topic\n\n*Why?*"), *cells])
    nbformat.write(notebook, root / "notebooks/topic.ipynb")
    return load_course(root)


def create_folded_cell(*tags):
    image = f'<img src="data:image/png;base64,{b64encode(IMAGE_BYTES).decode()}" width="1000" alt="Result">'
    html = f"<details><summary>Show the result</summary><pre>a &lt; b\n</pre>{image}</details>"
    output = new_output("display_data", {"text/html": html}, metadata={"perceptron_lib": {"folded": True}})
    return new_code_cell("compare()", outputs=[output], metadata={"tags": list(tags)})


def join_sources(cells):
    return "\n".join(cell.source for cell in cells)


def test_prediction_answer_and_evidence_are_only_in_appendix(tmp_path):
    answer = "<details><summary>Show the answer</summary>\n\n**b.** Because $a < b$.\n\n</details>"
    course = create_course(
        tmp_path,
        new_markdown_cell("**Predict.** Which?\n- **a.** One\n- **b.** Two", metadata={"tags": ["predict"]}),
        create_folded_cell("predict-evidence"),
        new_markdown_cell(answer, metadata={"tags": ["predict-answer"]}),
    )
    body, appendix = join_sources(convert_handout(course, tmp_path)).split("# Appendix: answers")
    assert "**Prediction 1.** Which?" in body and "compare()" in body and "a < b" not in body
    assert "```\na < b\n```" in appendix and "**b.** Because $a < b$." in appendix
    assert "<details" not in appendix
    assert (tmp_path / re.search(r"!\[\]\((.+?)\)", appendix)[1]).read_bytes() == IMAGE_BYTES


def test_course_without_questions_has_no_appendix_and_prints_folded_result(tmp_path):
    course = create_course(tmp_path, create_folded_cell(), title='The "#1" course')
    source = join_sources(convert_handout(course, tmp_path))
    assert r'#cover("The \"#1\" course", "", false)' in source
    assert "```\na < b\n```" in source and "Appendix" not in source


def test_lesson_has_signatures_for_stubs_and_appendix_has_solutions(tmp_path):
    [lesson] = [lesson for lesson in COURSE.lessons if lesson.path.stem == "03_update_rule"]
    cells = convert_handout(replace(COURSE, handout=[lesson]), tmp_path)
    body, appendix = join_sources(cells).split("# Appendix: answers")
    assert "Write the function `update(w, x, t, eta)`." in body
    assert not [exercise.name for exercise in lesson.exercises if exercise.stub.source in body]
    assert pl.exercises.solution("03-update").code in appendix and "**d.** From zero" in appendix
    keys = re.findall(r'#answer-link\("(.+?)"', body)
    assert keys == re.findall(r'#answer-title\("(.+?)"', appendix)
    assert len(keys) == len(lesson.exercises) + len(lesson.prediction_ids)
    # The first prediction's figure opens at step 0, and its outcome is with the answer.
    assert "![The initial w" in body and "![Converged after 11" in appendix
    assert "Converged after 11" not in body


@pytest.mark.parametrize("notebook", COURSE.handout, ids=lambda notebook: notebook.path.stem)
def test_handout_has_no_jupyter_instructions(notebook):
    header, cells = notebook.read("print")
    markdown = join_sources(cell for cell in cells if cell.cell_type == "markdown")
    pattern = r"(?i)run all|run (?:this|that|the)(?: next)? cell|new cell|JupyterLab|\*\*Check"
    assert not re.findall(pattern, header.introduction + markdown)
