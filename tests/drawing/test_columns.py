"""Cutting pictures into columns, which a narrow screen stacks."""

import re
from io import BytesIO

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from perceptron_lib.drawing import svg
from perceptron_lib.drawing.columns import find_column_edges
from perceptron_lib.explore.session import FigureSession
from perceptron_lib.figures import FIGURES
from tools.page_pictures import render_picture


def create_figure(column_count=2, width=9, layout="constrained", **options):
    figure = Figure((width, 3), layout=layout)
    for ax in figure.subplots(1, column_count, squeeze=False, **options).flat:
        ax.plot([0, 1], [0, 1000])
        ax.set(title="title", ylabel="label" if layout else "")
    return figure


def render_png(figure):
    figure.savefig(content := BytesIO(), format="png", bbox_inches="tight")
    return content.getvalue()


@pytest.mark.parametrize("options", [{}, {"layout": None}, {"column_count": 3, "width_ratios": [1, 3, 2]}])
def test_cuts_cross_no_ink_and_the_columns_join_into_the_original(options, tmp_path):
    figure = create_figure(**options)
    edges, png = find_column_edges(figure), render_png(figure)
    html = render_picture(png, 'A "picture"', tmp_path, edges)
    columns = [
        np.array(Image.open(tmp_path / url).convert("RGBA")) for url in re.findall('src="(.*?)"', html)
    ]
    assert len(columns) == len(figure.axes)
    assert all((column[:, [0, -1]] == 255).all() for column in columns)
    assert np.array_equal(np.hstack(columns), Image.open(BytesIO(png)))
    assert re.findall('alt="(.*?)"', html) == ["A &quot;picture&quot;", *[""] * (len(columns) - 1)]


def test_columns_that_depend_on_each_other_are_not_cut():
    titled, with_colorbar, shared = create_figure(), create_figure(1), create_figure(sharey=True)
    titled.suptitle("Both")
    with_colorbar.colorbar(with_colorbar.axes[0].imshow([[0, 1]]))
    for figure in (titled, with_colorbar, shared, create_figure(width=4)):
        assert find_column_edges(figure) is None
    shared.axes[1].tick_params(labelleft=True)
    assert len(find_column_edges(shared)) == 3


@pytest.mark.parametrize(("name", "expected"), [("training", 2), ("proof", 2), ("criterion", 2), ("mlp", 3)])
def test_scene_columns_keep_a_scale_beside_its_panel(name, expected):
    widths = [width for _, width in svg.render_column_documents(FigureSession(FIGURES[name]).scene)]
    assert len(widths) == expected and sum(widths) == pytest.approx(900)
