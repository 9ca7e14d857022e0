"""A lecturer's exercise or figure is accepted only if it would work in the browser."""

import re

import pytest

from perceptron_lib.exercises import EXERCISES
from perceptron_lib.publish.outline import CourseError
from tests.tools.sample_course import ROOT, create_code, create_exercise, write_lesson, write_settings
from tools.checks import load_checked_course

IMPORTS = "import numpy as np\nimport perceptron_lib as pl"
DEFINITION = 'pl.exercises.add("mine", right="b")'
GUIDE = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
RECIPE = re.search(r"## Add an explorer.*?```python\n(.*?)```", GUIDE, re.DOTALL)[1]
DECLARATION = {"figure": "descent", "call": "descent", "state": {"eta": 1}}


@pytest.fixture(autouse=True)
def forget_exercise():
    yield
    EXERCISES.pop("mine", None)


def check_lesson(root, *cells, keys=""):
    write_settings(root, keys=keys)
    write_lesson(root, *cells)
    return load_checked_course(root)


def test_definition_can_use_an_example_and_a_listed_file(tmp_path):
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "notebooks/right.txt").write_text("b")
    cells = [
        create_code(f"%matplotlib inline\nimport matplotlib.pyplot as plt\n{IMPORTS}", "imports"),
        create_code('right = str(np.loadtxt("right.txt", dtype=str))'),
        create_code('pl.exercises.add("mine", right=right)', "definition"),
        *create_exercise("mine"),
    ]
    with pytest.raises(CourseError, match="(?s)cell 3.*FileNotFoundError.*list it under files"):
        check_lesson(tmp_path, *cells)
    check_lesson(tmp_path, *cells, keys="files = ['right.txt']")
    assert EXERCISES["mine"].solution == 'answer = "b"'


@pytest.mark.parametrize(
    ("cells", "pattern"),
    [
        (
            [create_code(f"from scipy import stats\nstats.norm\n{DEFINITION}", "definition")],
            "cell 3.*needs SciPy",
        ),
        (
            [
                create_code("import pandas\nn = len(pandas.Series([1]))"),
                create_code(f"n\n{DEFINITION}", "definition"),
            ],
            "cell 4.*depends on first.ipynb, cell 3.*needs pandas",
        ),
        ([create_code("import needs_scipy", "imports")], "cell 6.*'scipy', which needs_scipy imports"),
    ],
    ids=["definition", "dependency", "module"],
)
def test_import_that_the_browser_lacks_is_rejected(tmp_path, cells, pattern):
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "notebooks/needs_scipy.py").write_text(f"import scipy\n{IMPORTS}\n{DEFINITION}")
    with pytest.raises(CourseError, match=pattern) as error:
        check_lesson(tmp_path, create_code(IMPORTS, "imports"), *cells, *create_exercise("mine"))
    assert "The browser has only NumPy" in str(error.value)


def test_check_must_pass_its_answers_as_variables(tmp_path):
    question, stub, check = create_exercise()
    check.source = 'pl.exercises.check("01-bias", "a")'
    with pytest.raises(CourseError, match="cell 4.*as a variable"):
        check_lesson(tmp_path, question, stub, check)


def test_figure_needs_its_definition_tagged(tmp_path):
    figure = create_code("descent(eta=1)", "figure", declared=DECLARATION)
    definition = RECIPE.removesuffix("descent(eta=1)\n")
    with pytest.raises(CourseError, match="(?s)cell 3.*Give the tag definition"):
        check_lesson(tmp_path, create_code(definition), figure)
    assert check_lesson(tmp_path, create_code(RECIPE, "definition", declared=DECLARATION))


def test_figure_that_cannot_be_live_must_be_tagged_static(tmp_path):
    with pytest.raises(CourseError, match="cell 2.*cannot be live on the site.*add the tag static"):
        check_lesson(tmp_path, create_code("f()", "figure", declared={"figure": "training"}))
    assert check_lesson(tmp_path, create_code("f()", "figure", "static", declared={"figure": "training"}))
