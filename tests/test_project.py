"""The stored lessons, the docs' examples and the direction of imports."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

import perceptron_lib as pl

ROOT = Path(__file__).parents[1]
LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))
DOCS = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# A module may import from its own layer and from earlier ones. "algorithms" is the package's top level.
LAYERS = [
    "_utils",
    "_core",
    "datasets",
    "algorithms",
    "variants",
    "tables",
    "drawing",
    "figures",
    "explore",
    "exercises",
    "publish",
    "worker",
    "cli",
]


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_lessons_are_stored_executed_and_without_widgets(path):
    """If this fails, run `make notebooks`."""
    notebook = json.loads(path.read_text(encoding="utf-8"))
    code = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    if not code:
        pytest.skip("a reference notebook has no code cells")
    outputs = [output for cell in code for output in cell["outputs"]]
    mime_types = {mime_type for output in outputs for mime_type in output.get("data", {})}
    assert [cell["execution_count"] for cell in code] == list(range(1, len(code) + 1))
    assert "widgets" not in notebook["metadata"] and not any(
        "widget" in mime_type for mime_type in mime_types
    )
    assert "image/png" in mime_types or path.stem == "practice"  # which draws only in its widget
    assert not [out for out in outputs if out["output_type"] == "error" or out.get("name") == "stderr"]


@pytest.mark.parametrize("path", LESSONS + DOCS, ids=lambda path: path.name)
def test_relative_links_resolve(path):
    text = re.sub(r"(?ms)^```markdown$.*?^```$", "", path.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\(([\w./-]+\.\w+)(?:#[\w-]+)?\)", text)
    assert [
        target for target in targets if not (path.parent / target).exists() and target != "index.html"
    ] == []


def test_the_examples_in_the_docs_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    built_in = dict(pl.exercises.EXERCISES)
    paths = [path for path in DOCS if path.name != "your-course.md"]  # a browser test follows that page
    pages = [re.findall(r"```python\n(.*?)```", path.read_text("utf-8"), re.DOTALL) for path in paths]
    for examples in pages:
        exec("\n".join(examples), {})
    for name in pl.exercises.EXERCISES.keys() - built_in:
        del pl.exercises.EXERCISES[name]
    assert (tmp_path / "figure.pdf").exists()


def test_nbval_fails_when_the_sign_of_the_update_is_flipped(tmp_path):
    shutil.copytree(
        ROOT / "perceptron_lib", tmp_path / "perceptron_lib", ignore=shutil.ignore_patterns("__py*")
    )
    shutil.copy(LESSONS[0], tmp_path)  # it asserts nothing, so only the compared outputs can object
    rule = tmp_path / "perceptron_lib/perceptron.py"
    rule.write_text(rule.read_text(encoding="utf-8").replace("add(w, eta", "add(w, -eta"), encoding="utf-8")
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", LESSONS[0].name]
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONUTF8": "1"}
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
    assert result.returncode == 1 and "mismatch 'text/plain'" in result.stdout


def get_layer(module_parts):
    return LAYERS.index(module_parts[1] if module_parts[1] in LAYERS else "algorithms")


def test_imports_run_one_way():
    for path in set(ROOT.glob("perceptron_lib/**/*.py")) - {ROOT / "perceptron_lib/__init__.py"}:
        package = path.relative_to(ROOT).parent.parts
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), ".".join(package))
                for parts in (f"{module}.{alias.name}".split(".") for alias in node.names):
                    if parts[0] == "perceptron_lib":
                        assert get_layer(parts) <= get_layer(path.relative_to(ROOT).parts), path


def test_there_are_no_import_cycles():
    """Imports inside functions and imports for type checking count too."""
    modules = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts): path
        for path in ROOT.glob("perceptron_lib/**/*.py")
    }
    dependencies = {}
    for name, path in modules.items():
        dependencies[name] = set()
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                source = resolve_name("." * node.level + (node.module or ""), name.rpartition(".")[0])
                for alias in node.names:
                    candidates = (
                        f"{source}.{alias.name}",
                        f"{source}.{alias.name}.__init__",
                        source,
                        f"{source}.__init__",
                    )
                    dependencies[name] |= set([module for module in candidates if module in modules][:1])
    assert len(list(TopologicalSorter(dependencies).static_order())) == len(modules)  # it raises on a circle


def test_all_that_the_site_runs_needs_only_numpy_and_contourpy():
    blocked = [
        "numba",
        "scipy",
        "matplotlib",
        "pandas",
        "sklearn",
        "ipywidgets",
        "anywidget",
        "IPython",
        "tqdm",
    ]
    code = f"""
import sys
sys.modules.update(dict.fromkeys({blocked}))
import numpy as np, perceptron_lib as pl
from perceptron_lib.explore.session import FigureSession
from perceptron_lib.explore.player import build_view
from perceptron_lib._utils import progress
progress.PROGRESS_DELAY_SECONDS = float("inf")
for figure in pl.figures.FIGURES.values():
    print(build_view(FigureSession(figure))["frame"]["sentence"])
for name, exercise in pl.exercises.EXERCISES.items():
    exec(pl.exercises.solution(name).code, scope := {{"np": np, "pl": pl}})
    assert "Right" in pl.exercises.check(name, *(scope[part] for part in exercise.parts)).html(), name
"""
    output = subprocess.check_output([sys.executable, "-X", "utf8", "-c", code], encoding="utf-8")
    assert output == "".join(f"{getattr(pl.explore, name)().sentence}\n" for name in pl.figures.FIGURES)


def test_importing_the_library_loads_nothing_heavy():
    heavy = {"matplotlib", "numba", "pandas", "scipy", "sklearn", "ipywidgets"}
    code = f"import sys, perceptron_lib; print(sorted({heavy} & sys.modules.keys()))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.parametrize("category", ["FutureWarning", "DeprecationWarning"])
def test_a_deprecation_warning_fails_a_lesson(category):
    cell = nbformat.v4.new_code_cell(f"import warnings; warnings.warn('removed soon', {category})")
    with pytest.raises(CellExecutionError, match=category):
        NotebookClient(nbformat.v4.new_notebook(cells=[cell])).execute()
