"""Running one cell gives the result of Run All, and runs no more than it must."""

import ast
import io
import sys
from contextlib import redirect_stdout

import numpy as np
import pytest

from perceptron_lib.worker import cells as worker_cells
from perceptron_lib.worker import outputs, snapshots
from perceptron_lib.worker.namespace import CellError, evaluate_cell, run_definitions, select_cells
from tests.worker.cell_runner import create_cells, edit_cell, run_cell

IMPORTS = "import numpy as np\nimport perceptron_lib as pl"
# In each notebook, skipping a cell changes what the last one prints.
NOTEBOOKS = {
    "rebinding": ["x = 1", "y = x + 1", "x = 10", "print(x, y)"],
    "late-binding": ["def f():\n    return x", "x = 2", "print(f())"],
    "nested-calls": ["def g():\n    return x", "def f():\n    return g()", "x = 3", "print(f())"],
    "default-argument": ["x = 1", "def f(a=x):\n    return a", "x = 2", "print(f(), x)"],
    "global-statement": ["def f():\n    global x\n    x = 5", "f()", "print(x)"],
    "augmented": ["x = 1", "x += 1", "print(x)"],
    "subscript": ["x = np.zeros(2)", "x[0] = 1", "print(x)"],
    "attribute": ["class A: pass", "a = A()", "a.b = 1", "print(a.b)"],
    "method": ["x = [3]", "x.append(1)", "y = x.pop(0)", "print(x)"],
    "chained-method": ["d = {}", "d.setdefault(1, []).append(2)", "print(d)"],
    "ufunc": ["w = np.zeros(2)", "np.add.at(w, [0], 1)", "y = np.add(w, 1, out=w)", "print(w)"],
    "alias": ["x = [1]", "y = x", "y.append(2)", "print(x)"],
    "view": ["x = np.zeros(4)", "y = x.reshape(2, 2)[0]", "y += 1", "print(x)"],
    "container": ["x = [1]", "d = {}", "d['a'] = x", "d['a'].append(2)", "print(x)"],
    "loop-alias": ["X = np.zeros((2, 2))", "for row in X:\n    row += 1", "print(X)"],
    "comprehension-alias": ["X = [[1], [2]]", "y = [row.pop() for row in X]", "print(X)"],
    "mutated-argument": ["def f(a):\n    a[0] = 9\n    return 1", "x = [0]", "y = f(x)", "print(x)"],
    "mutated-global": ["log = []", "def f():\n    log.append(1)", "y = f()", "print(log)"],
    "returned-global": ["x = []", "def f():\n    return x", "y = f()", "y.append(1)", "print(x)"],
    "mutable-default": ["def f(a=[]):\n    a.append(1)\n    return a", "f()", "print(f())"],
    "closure": [
        "def make():\n    n = 0\n    def count():\n        nonlocal n\n        n += 1\n        return n\n"
        "    return count",
        "count = make()",
        "a = count()",
        "print(count())",
    ],
    "stored-lambda": ["d = {'f': lambda: x}", "x = 4", "print(d['f']())"],
    "instance": ["class A:\n    def f(self):\n        return x", "a = A()", "x = 6", "print(a.f())"],
    "decorator": [
        "def twice(f):\n    return lambda: 2 * f()",
        "@twice\ndef f():\n    return x",
        "x = 2",
        "print(f())",
    ],
    "generator": [
        "def g():\n    yield from range(3)",
        "it = g()",
        "for a in it:\n    break",
        "print(list(it))",
    ],
    "iterator": ["it = zip('ab', 'cd')", "a = list(it)", "print(list(it))"],
    "random-generator": ["rng = np.random.default_rng(0)", "a = rng.normal()", "print(rng.normal())"],
    "generator-as-argument": [
        "rng = np.random.default_rng(0)",
        "a = np.random.default_rng(rng).normal()",
        "print(rng.normal())",
    ],
    "legacy-seed": ["np.random.seed(1)", "a = np.random.rand()", "print(np.random.rand())"],
    "print-options": ["np.set_printoptions(precision=2)", "x = np.ones(2) / 3", "print(x)"],
    "conditional": ["x = 1", "if x > 5:\n    x = 2", "print(x)"],
    "empty-loop": ["x = 1", "for x in []:\n    pass", "print(x)"],
    "try": ["x = 1", "try:\n    x = 1 / 0\nexcept ZeroDivisionError:\n    pass", "print(x)"],
    "walrus": ["[y := n for n in range(3)]", "print(y)"],
    "with": ["import io", "with io.StringIO('a') as file:\n    x = file.read()", "print(x)"],
    "wildcard": ["from math import *", "print(tau)"],
    "eval": ["x = 7", "print(eval('x'))"],
    "deletion": ["len = 3", "del len", "print(len('a'))"],
}


def run_all(sources):
    """Return what the last of `sources` prints when all are executed in order."""
    names = {"__name__": "__main__"}
    with np.printoptions():
        for source in sources:
            with redirect_stdout(output := io.StringIO()):
                exec(source, names)
    return output.getvalue()


def list_selected_ids(cells):
    return [int(cell["id"]) for cell in select_cells(cells, cells[-1]["id"])]


@pytest.fixture(autouse=True)
def empty_snapshot_cache(monkeypatch):
    monkeypatch.setattr(worker_cells, "_snapshots", snapshots.SnapshotCache())


@pytest.mark.parametrize("min_cell_seconds", [np.inf, 0], ids=["without-snapshots", "with-snapshots"])
@pytest.mark.parametrize("name", NOTEBOOKS)
def test_cell_gives_the_result_of_run_all(name, min_cell_seconds, monkeypatch):
    monkeypatch.setattr(snapshots, "MIN_CELL_SECONDS", min_cell_seconds)
    monkeypatch.setattr(snapshots, "MAX_SNAPSHOT_COUNT", 100)
    sources = [IMPORTS, *NOTEBOOKS[name]]
    cells, expected = create_cells(*sources), run_all(sources)
    assert (run_cell(cells).text, run_cell(cells).text) == (expected, expected)
    for cell in cells:  # the order in which the reader runs the cells makes no difference
        assert run_cell(cells, cell["id"]).failure is None
        assert run_cell(cells).text == expected


@pytest.mark.parametrize(
    ("sources", "expected_ids"),
    [
        (["x = 1", "x = 2", "x"], [1, 2]),
        (["x = 1", "x = 2\nx"], [1]),
        (["x = 1", "for x in range(3):\n    print(x)"], [1]),
        (["x = 1", "def f(x):\n    return [x for x in x]", "f([1])"], [1, 2]),
        (["x = 1", "def f():\n    return x", "x = 2\nf()"], [1, 2]),
        ([IMPORTS, "X = np.eye(2)", "y = pl.train(X, [1, -1])\nprint(X, X.mean())", "X"], [0, 1, 3]),
        (["import matplotlib.pyplot as plt", "X = [1]", "ax = plt.gca()\nax.plot(X)", "X"], [1, 3]),
        ([IMPORTS, "errors = []\nerrors.append(np.mean([1]))", "np.pi"], [0, 2]),
        (["X = [1]", ("drawing", "draw(X)\nX.plot()"), "X"], [0, 2]),
        (["def f(n):\n    a = [n]\n    a[0] = 1\n    return a", "x = f(1)", "f(2)"], [0, 2]),
    ],
)
def test_unrelated_cells_are_not_run(sources, expected_ids):
    assert list_selected_ids(create_cells(*sources)) == expected_ids


def test_slow_dependency_is_run_once_until_it_is_edited(monkeypatch):
    monkeypatch.setattr(snapshots, "MIN_CELL_SECONDS", 0)
    cells = create_cells(IMPORTS, "x = np.zeros(1)", "x += 1\nx")
    assert [(run.executed_count, run.text) for run in (run_cell(cells), run_cell(cells))] == [
        (3, "array([1.])\n"),
        (1, "array([1.])\n"),
    ]
    assert run_cell(edit_cell(cells, "1", "x = np.ones(1)")).text == "array([2.])\n"


def test_traceback_has_only_the_readers_lines():
    cells = create_cells(IMPORTS, "def f(X):\n    return pl.train(X, [1])", "print('before')\nf([[1], [2]])")
    run = run_cell(cells)
    *frames, exception = run.failure["traceback"].split("\nValueError: ")
    assert frames == ["Line 2:\n    f([[1], [2]])\nLine 2, in f:\n    return pl.train(X, [1])"] and exception
    assert (run.text, run.failure["cellId"]) == ("before\n", "2")


@pytest.mark.parametrize(("source", "expected"), [("x = (", "SyntaxError"), ("x = 1 / 0", "x = 1 / 0")])
def test_broken_dependency_is_named_and_other_cells_still_run(source, expected):
    cells = edit_cell(create_cells("x = 1", "y = 2", "print(x)", "print(y)"), "0", source)
    failure = run_cell(cells, "2").failure
    assert failure["cellId"] == "0" and expected in failure["traceback"]
    assert run_cell(cells, "3").text == "2\n"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("def f():\n    f()\nf()", "more calls"),
        ("raise SystemExit", "SystemExit"),
        ("print(1)\nreturn 2", "'return' outside function"),
        ("x = 1\0", "null bytes"),
        ("class A:\n    def __repr__(self): return 1 / 0\nA()", "ZeroDivisionError"),
    ],
)
def test_every_failure_is_a_short_traceback(source, expected):
    run = run_cell(edit_cell(create_cells(""), "0", source))
    assert expected in run.failure["traceback"] and run.failure["traceback"].count("\n") < 20
    assert run.text == ""


def test_missing_package_fails_only_where_it_is_used(monkeypatch):
    for name in ("sklearn", "sklearn.svm"):
        monkeypatch.setitem(sys.modules, name, None)
    cells = create_cells(
        ("imports", "from sklearn.svm import SVC\nimport sklearn, math"), "math.e > 2", "SVC()"
    )
    assert run_cell(cells, "0").failure is None and run_cell(cells, "1").text == "True\n"
    assert "To use scikit-learn, download" in run_cell(cells).failure["traceback"]
    assert "'no_such_module'" in run_cell(edit_cell(cells, "2", "import no_such_module")).failure["traceback"]


def test_values_are_shown_as_in_a_notebook():
    def run_source(source):
        return run_cell(create_cells(IMPORTS, source))

    assert run_source("print(1, end='')\ndisplay('a')\n{'b': 1, 'a': 2}").text == "1'a'\n{'b': 1, 'a': 2}\n"
    assert run_source("1;").text == run_source("None").text == ""
    assert "RuntimeWarning: divide by zero" in run_source("x = np.ones(1) / 0").text
    html = run_source("pl.train([[1], [-1]], [1, -1]).get_trace()").events[-1]["html"]
    assert '<th scope="col">epoch</th>' in html and "<tr><td>1</td><td>1</td><td>−1</td>" in html
    folded = run_source("with pl.fold_output('Look'):\n    print(1)\nprint(2)").events[-4:]
    assert folded == [
        {"type": "fold-start", "summary": "Look"},
        {"type": "text", "text": "1\n"},
        {"type": "fold-end"},
        {"type": "text", "text": "2\n"},
    ]


@pytest.mark.parametrize("source", ["for n in range(10**5): print(n)", "print('a' * 10**6)"])
def test_long_output_is_truncated(source):
    run = run_cell(create_cells(source))
    assert run.text.endswith(outputs.TRUNCATION_NOTE) and len(run.text) < outputs.MAX_TEXT_LENGTH + 100
    assert len(run.events) < outputs.MAX_EVENT_COUNT + 5


def test_progress_is_reported_for_dependencies_too(monkeypatch):
    monkeypatch.setattr(outputs, "PROGRESS_INTERVAL_SECONDS", 0)
    run = run_cell(create_cells(IMPORTS, "run = pl.train_mlp(*pl.datasets.gate('XOR'), steps=4)", "run"))
    progress = [event for event in run.events if event["type"] == "progress"]
    assert progress[-1] == {"type": "progress", "text": "Training: 4 steps", "fraction": 1}


def test_settings_of_an_edit_do_not_outlive_it():
    cells = create_cells(IMPORTS, "print(np.ones(1) / 3)")
    assert run_cell(edit_cell(cells, "0", f"{IMPORTS}\nnp.set_printoptions(precision=1)")).text == "[0.3]\n"
    assert run_cell(cells).text == "[0.33333333]\n"


def test_evaluate_cell_returns_names_and_value_or_raises():
    names, value = evaluate_cell(create_cells("x = 2", "y = x + 1\ny * 2"), "1")
    assert (names["y"], value) == (3, 6)
    with pytest.raises(CellError, match="NameError"):
        evaluate_cell(create_cells("x"), "0")


def test_definitions_run_once_and_from_published_sources(monkeypatch):
    monkeypatch.setattr(ast, "recorded_values", [], raising=False)
    cells = create_cells(("imports", "import ast"), "x = 1", ("definition", "ast.recorded_values.append(x)"))
    for _ in range(2):
        run_definitions(edit_cell(cells, "1", "x = 2"))
    assert ast.recorded_values == [1]
