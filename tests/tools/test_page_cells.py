"""Examples, predictions and exercises are converted for the site, a lecturer's own included."""

import json
from base64 import b64encode
from io import BytesIO

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

from perceptron_lib.exercises import EXERCISES
from tests.worker.cell_runner import call_worker, edit_cell
from tools.code_html import render_code
from tools.course import load_course
from tools.page_program import describe_cells, find_missing_packages, find_obstacles
from tools.pages import convert_for_page

DEFINITION = """
def compute_norm(w):
    return np.sqrt(w @ w)

pl.exercises.add("own-length", right=compute_norm, cases=[{"w": [3, 4]}])
pl.exercises.add("own-vector", right=[2, -1], wrong={(2, 1): "Mind the sign."})
pl.exercises.add("own-choice", right="b", wrong={"a": "Look <again>."})
"""


def create_code(source, *tags, **properties):
    return new_code_cell(source, metadata={"tags": list(tags)}, **properties)


def create_exercise(name, question, stub, variable):
    output = new_output("display_data", {"text/plain": ""}, metadata={"perceptron_lib": {"exercise": name}})
    return [
        new_markdown_cell(question, metadata={"tags": ["exercise"]}),
        create_code(stub, "answer", id=name),
        create_code(f"pl.exercises.check('{name}', {variable})", "check", outputs=[output]),
    ]


def create_lesson(root, *cells):
    (root / "notebooks").mkdir()
    settings = 'id = "a"\ntitle = "A"\n[[sections]]\ntitle = "B"\nlessons = ["topic.ipynb"]'
    (root / "notebooks/course.toml").write_text(settings)
    notebook = new_notebook(cells=[new_markdown_cell("# Topic\n\n*Why?*"), *cells])
    nbformat.write(notebook, root / "notebooks/topic.ipynb")
    return load_course(root)


def render_page(course, directory):
    """Return the converted lesson of `course` as a document, in which Markdown is left as text."""
    sources = [cell.source for cell in convert_for_page(course, course.lessons[0], directory)]
    html = "\n".join(source.removeprefix("```{=html}").removesuffix("```") for source in sources)
    assert "```" not in html
    return BeautifulSoup(html, "html.parser")


def test_code_is_shown_whole_with_assertions_and_imports_folded():
    source = "import os\nfrom a import (\n    b,\n)\ns = '''<b>\n\n```'''\n"
    source += "for x in s:\n    assert x\nif s: assert s"
    document = BeautifulSoup(render_code(source, is_folding=True), "html.parser")
    assert "".join(pre.get_text() for pre in document.select("pre")) == f"{source}\n"
    assert [(fold.summary.get_text(), fold.pre.get_text()) for fold in document.select("details")] == [
        ("2 imports", "import os\nfrom a import (\n    b,\n)\n"),
        ("1 assertion", "    assert x\n"),
    ]


def test_example_that_cannot_run_is_found_and_keeps_its_output(tmp_path):
    sources = {
        "imports": "import numpy as np, seaborn, perceptron_lib as pl\n%matplotlib inline",
        "plain": "x = np.ones(2)",
        "direct": "y = seaborn.load_dataset('a')",
        "dependent": "y",
        "function": "def f():\n    return seaborn",
        "local": "import own_tables\nown_tables.read()",
        "library": "pl.read_table('a.csv')",
        "magic": "%time x\nz = 1",
        "after-magic": "z",
        "slow": "s = 1",
        "after-slow": "s",
        "rebound": "y = s = 1\ny + s + x",
    }
    tags = {"imports": ["imports"], "slow": ["static"]}
    outputs = [new_output("stream", text="<stored>")]
    course = create_lesson(
        tmp_path,
        *(create_code(code, *tags.get(id, []), id=id, outputs=outputs) for id, code in sources.items()),
    )
    (tmp_path / "notebooks/own_tables.py").write_text("import pandas")
    reasons = {id: reason.partition(",")[0] for id, reason in find_obstacles(course.lessons[0]).items()}
    assert reasons == {
        **dict.fromkeys(["direct", "dependent", "function"], "needs seaborn"),
        **dict.fromkeys(["local", "library"], "needs pandas"),
        **dict.fromkeys(["magic", "after-magic"], "needs Jupyter's magic commands"),
        **dict.fromkeys(["slow", "after-slow"], "is too demanding for the browser"),
    }
    assert find_missing_packages(course.lessons[0])["imports"] == set()
    page = render_page(course, tmp_path)
    assert [element["data-cell"] for element in page.select("[data-cell]")] == ["imports", "plain", "rebound"]
    assert (
        "needs seaborn, which the browser lacks, so its output is stored"
        in page.select_one("#code-direct").text
    )
    assert page.select_one("#code-direct .pl-output").text.strip() == "<stored>"


def test_prediction_links_its_folded_picture_and_its_explanation(tmp_path):
    Image.new("RGB", (8, 4)).save(png := BytesIO(), "PNG")
    image = f'<img src="data:image/png;base64,{b64encode(png.getvalue()).decode()}" width="8" alt="Result">'
    html = f"<details><summary>Show the result</summary><pre>a &lt; b\n</pre>{image}</details>"
    output = new_output("display_data", {"text/html": html}, metadata={"perceptron_lib": {"folded": True}})
    metadata = {"tags": ["predict"], "perceptron": {"version": 1, "id": "which", "answer": "b"}}
    course = create_lesson(
        tmp_path,
        new_markdown_cell("**Predict.** Which?\n- **a.** One\n- **b.** Two", metadata=metadata),
        create_code("# Figure: A curve\nplot()", "drawing", "predict-evidence", outputs=[output]),
        new_markdown_cell(
            "<details><summary>Show</summary>\n\n**b.**\n\n</details>", metadata={"tags": ["predict-answer"]}
        ),
    )
    page = render_page(course, tmp_path)
    assert json.loads(page.select_one("#prediction-which > script").text) == {"id": "which", "answer": "b"}
    assert "\n\n- **a.** One\n- **b.** Two\n" in page.text  # Pandoc needs a blank line before a list
    drawing, explanation = page.select('[data-prediction="which"]')
    assert (
        drawing.select_one("details.pl-reveal pre").text == "a < b\n" and "pl-reveal" in explanation["class"]
    )
    assert (tmp_path / drawing.select_one('img[alt="A curve"]')["src"]).is_file()
    assert "The picture is stored" in drawing.select_one("details.pl-fold").text and not page.select("[open]")


def test_lecturers_exercises_are_checked_under_the_stubs_own_names(tmp_path):
    course = create_lesson(
        tmp_path,
        create_code("import numpy as np\nimport perceptron_lib as pl", "imports"),
        create_code(DEFINITION, "definition"),
        *create_exercise("own-length", "Norm?", "# Use NumPy\nimport math\ndef norm(w):\n    ...", "norm"),
        *create_exercise("own-vector", "Vector?", "import math\nv = ...  # two numbers", "v"),
        *create_exercise("own-choice", "Which?\n\n- **a.** One\n- **b.** Two", "pick = ...", "pick"),
    )
    page = render_page(course, tmp_path)
    _, vector, choice = (json.loads(script.text) for script in page.select(".pl-exercise > script"))
    assert (vector["fields"], vector["preamble"]) == (
        [{"name": "v", "comment": "two numbers"}],
        "import math\n",
    )
    assert [verdict["status"] for verdict in choice["verdicts"].values()] == ["wrong", "right"]

    cells = describe_cells(course.lessons[0])
    own_names = [name for name in EXERCISES if name.startswith("own-")]
    for name in own_names:  # the worker starts without them
        del EXERCISES[name]
    for name, source, status in [
        ("own-length", "def norm(w):\n    return sum(w**2) ** 0.5", "right"),
        ("own-vector", "v = 2 -1", "right"),
        ("own-vector", "v = 2 1", "wrong"),
    ]:
        verdict = call_worker(
            "exercises.check_answer", cells=edit_cell(cells, name, source), exercise_name=name
        )
        assert verdict["status"] == status
    for name in own_names:
        del EXERCISES[name]


def test_check_without_a_variable_is_refused(tmp_path):
    course = create_lesson(tmp_path, *create_exercise("01-bias", "Which?", "answer = ...", "'a'"))
    with pytest.raises(ValueError, match="must end with a call that passes each answer as a variable"):
        describe_cells(course.lessons[0])
