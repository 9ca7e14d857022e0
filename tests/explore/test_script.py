"""The exported .py file of a figure that its user defined runs in a new process."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
RECIPE = re.search(r"## Add an explorer.*?```python\n(.*?)```", GUIDE, re.DOTALL)[1]
SCATTERED_CELLS = [
    "import math\nimport json as unused_module\nfrom dataclasses import dataclass",
    "import perceptron_lib as pl\nfrom perceptron_lib import drawing, figures\n%time secret = 'unrelated'",
    "def scale(x):\n    return 'outdated'",
    "OFFSETS = {}\nOFFSETS['x'] = 100\nprint('unrelated')",
    "def broken(:",
    "@dataclass(frozen=True)\nclass State:\n    eta: float = 0.5",
    "def draw(state, result, step):\n    return drawing.Scene(sentence=f'{scale(result)}')",
    "create_controls = lambda state: {'eta': figures.controls.eta(state.eta)}\n"
    "figure = figures.Figure('other_name', State(), create_controls, lambda s: s.eta, draw)\n"
    "root = pl.explore.explorer(figure)",
    "def scale(x):\n    return math.sqrt(x) + OFFSETS['x']  # defined after its caller",
    "lab = root()\nlab.set(eta=0.25)\nlab.save('scattered.py')",
]
RULE_CELLS = [
    "import numpy as np\ndef add_one(x):\n    return np.append(1, x)",
    "def update(w, x, t, eta):\n    return w + eta * t * add_one(x) * (t * w @ add_one(x) <= 0)",
    "pl.exercises.explore_rule(update).save('rule.py')",
]


@pytest.fixture(scope="module")
def output_directory(tmp_path_factory):
    """Return a directory with the scripts that one kernel exported."""
    directory = tmp_path_factory.mktemp("scripts")
    (directory / "my_figures.py").write_text(RECIPE.replace("The criterion", "In a module it"), "utf-8")
    sources = [
        *SCATTERED_CELLS,
        *RULE_CELLS,
        *[RECIPE] * 2,
        "descent(eta=2, step=0).save('recipe.py')",
        "import my_figures\nmy_figures.descent(step=0).save('module.py')",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
    NotebookClient(notebook, allow_errors=True, resources={"metadata": {"path": directory}}).execute()
    errors = [output for cell in notebook.cells for output in cell.outputs if output.output_type == "error"]
    assert [error.ename for error in errors] == ["SyntaxError"], errors
    (directory / "my_figures.py").unlink()
    return directory


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("recipe", "2.0 The criterion is 0.00."),
        ("module", "0.5 In a module it is 0.00."),
        ("scattered", "0.25 100.5"),
        ("rule", "0.5 Your rule converged"),
    ],
)
def test_exported_script_runs_alone(output_directory, name, expected):
    script = (output_directory / f"{name}.py").read_text(encoding="utf-8")
    command = [sys.executable, "-c", f"{script}print(lab['eta'], lab)"]
    assert subprocess.check_output(command, cwd=output_directory, encoding="utf-8").startswith(expected)
    assert not re.search("unrelated|unused_module|save", script) and script.count("def draw") <= 1
