"""The conversion of figure cells for a web page."""

import base64
import json

import pytest
from bs4 import BeautifulSoup

import perceptron_lib as pl
from perceptron_lib.explore.jupyter.saved_edits import MAX_STORED_POINTS
from perceptron_lib.publish.outline import CourseError
from tests.tools.sample_course import create_code, write_lesson, write_settings
from tools.course import load_course
from tools.pages import convert_for_page


def convert_cells(root, *cells):
    """Return the HTML of a lesson that consists of `cells`, and write its images to `root`."""
    write_lesson(root, *cells)
    write_settings(root)
    course = load_course(root)
    sources = [cell.source for cell in convert_for_page(course, course.lessons[0], root)]
    html = "".join(source.removeprefix("```{=html}").removesuffix("```") for source in sources)
    return BeautifulSoup(html, "html.parser")


def create_figure_cell(explorer, source="lab", tag="figure", **declared):
    """Return a cell with `source` whose stored output is `explorer`."""
    cell = create_code(source, tag, declared=explorer.build_declaration() | declared, text=explorer.sentence)
    cell.outputs[0].data["image/png"] = base64.b64encode(explorer._repr_png_()).decode()
    return cell


def test_table_panel_keeps_its_report_as_text_and_gets_a_live_figure(tmp_path):
    lab = pl.explore.training([[0, 1], [1, 0]], [1, -1])
    page = convert_cells(tmp_path, create_figure_cell(lab, report="<b>```\n3 rows"))
    assert page.select(".pl-table-report")[0].text == "<b>```\n3 rows"
    config = json.loads(page.select("#training-1 > script")[0].text)
    assert config["origin"] == {"name": "training"} and config["state"] == lab.state
    assert [image["alt"] for image in page.select("#training-1 img")] == [lab.sentence, ""]


def test_figure_that_cannot_be_reopened_is_a_picture_and_says_so(tmp_path):
    tagger = pl.explore.tagger(pl.train_tagger([[("fish", "A"), ("swim", "B")]]))
    large = pl.explore.training(*pl.datasets.separable(MAX_STORED_POINTS + 1))
    page = convert_cells(tmp_path, create_figure_cell(tagger), create_figure_cell(large))
    assert not page.select(".pl-page") and page.text.count("live in the notebook, but not on this page") == 2
    assert [image["alt"] for image in page.select("img")] == [tagger.sentence, large.sentence]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (create_code("lab", "filmstrip"), "must follow a one_step"),
        (
            create_code("lab", "figure", declared={"figure": "a", "call": "a", "state": {}}),
            "tag `definition`",
        ),
        (
            create_code("lab", "figure", declared={"figure": "explore_rule", "state": {}}),
            "must follow the exercise",
        ),
    ],
)
def test_figure_without_its_source_is_rejected(tmp_path, cell, expected):
    with pytest.raises(CourseError, match=expected):
        convert_cells(tmp_path, cell)
