"""Primitive marks in data coordinates. Each has a name, by which a test or a style sheet can select it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from .._utils.validation import Array
from .label_layout import find_label_position
from .scene import AxesSpec, DashPattern, Legend, Limits, Line, LineStyle, Panel, Shape, Text
from .style import INK, PAPER

if TYPE_CHECKING:
    from matplotlib.axes import Axes

type Target = Panel | Axes


class _MarkerAppearance(TypedDict, total=False):
    """The fields of `LineStyle` that `dots` takes as keywords."""

    ms: float
    mfc: str
    mec: str
    mew: float
    alpha: float


class _LineAppearance(_MarkerAppearance, total=False):
    """The fields of `LineStyle` that `line` takes as keywords."""

    lw: float
    ls: DashPattern
    solid_capstyle: str
    marker: str


class MarkerOptions(_MarkerAppearance, total=False):
    """All style options of `dots`."""

    color: str
    marker: str


class StyleOptions(_LineAppearance, total=False):
    """All style options of `line`."""

    color: str


class TextOptions(TypedDict, total=False):
    """The fields of `Text` that `label` takes as keywords."""

    size: float
    weight: str
    ha: str
    va: str
    alpha: float
    clip_on: bool


def as_panel(ax: Target) -> Panel:
    """Return `ax` if it is a panel, or else an adapter that draws on the Axes."""
    if isinstance(ax, Panel):
        return ax
    from .matplotlib_renderer import AxesPanel

    return AxesPanel(ax)


def frame(
    ax: Target,
    xlim: Limits,
    ylim: Limits,
    xlabel: str = "",
    ylabel: str = "",
    log: str = "",
    ticks: str = "xy",
    integer_ticks: str = "",
    title: str = "",
) -> None:
    """Set the axis limits and labels. `log`, `ticks` and `integer_ticks` name axes, as in "xy"."""
    as_panel(ax).set_frame(
        AxesSpec((xlim[0], xlim[1]), (ylim[0], ylim[1]), xlabel, ylabel, log, ticks, integer_ticks, title)
    )


def blank(ax: Target, xlim: Limits = (0, 1), ylim: Limits = (0, 1)) -> None:
    """Set the limits and hide the axes, for text and diagrams."""
    as_panel(ax).set_frame(AxesSpec(xlim, ylim, ticks="", visible=False))


def _as_vertices(xy: ArrayLike) -> Array:
    """Return `xy` as a float array of shape (n, 2)."""
    return np.asarray(xy, float).reshape(-1, 2)


def line(
    ax: Target,
    name: str,
    xy: ArrayLike,
    color: str = INK,
    clip_on: bool = True,
    **style: Unpack[_LineAppearance],
) -> None:
    """Draw a polyline through the rows of `xy`. A NaN row starts a new subpath."""
    as_panel(ax).add_mark(Line(name, _as_vertices(xy), LineStyle(color, **style), clip_on))


def dots(
    ax: Target,
    name: str,
    xy: ArrayLike,
    color: str = INK,
    marker: str = "o",
    clip_on: bool = True,
    **style: Unpack[_MarkerAppearance],
) -> None:
    """Draw `marker` at each row of `xy`."""
    line(ax, name, xy, color, clip_on, marker=marker, ls="none", **style)


def shade(ax: Target, name: str, xy: ArrayLike, color: str, alpha: float = 1) -> None:
    """Fill the region with the vertices `xy`. A NaN row starts a new subpath."""
    as_panel(ax).add_mark(Shape(name, _as_vertices(xy), color, alpha))


def polygon(ax: Target, name: str, xy: ArrayLike, color: str, alpha: float = 1) -> None:
    """Fill the polygon `xy`, if it has at least three vertices."""
    if np.size(xy) >= 6:
        shade(ax, name, xy, color, alpha)


def label(
    ax: Target, name: str, xy: ArrayLike, text: str, color: str = INK, **style: Unpack[TextOptions]
) -> None:
    """Draw plain `text` at `xy`, centred unless `ha` or `va` is given."""
    as_panel(ax).add_mark(Text(name, _as_vertices(xy)[0], text, color, **style))


def arrow(
    ax: Target,
    name: str,
    tail: ArrayLike,
    tip: ArrayLike,
    color: str = INK,
    text: str = "",
    alpha: float = 1.0,
    side: int = 0,
) -> None:
    """Draw an arrow from `tail` to `tip`.

    `text` goes beyond the tip, or on `side` (+1 left, −1 right), unless it would cover another mark there.
    """
    panel = as_panel(ax)
    start, end = panel.to_page(np.array([tail, tip]))
    length = float(np.hypot(*(end - start)))
    if length < 1:
        return
    direction = (end - start) / length
    normal = np.array([-direction[1], direction[0]])
    head_length = min(11, length)
    head_base = end - head_length * direction
    shaft = panel.to_data([start, head_base + direction])
    line(panel, name, shaft, color, lw=2.5, solid_capstyle="butt", alpha=alpha)
    head = [end, head_base + 0.42 * head_length * normal, head_base - 0.42 * head_length * normal]
    polygon(panel, f"{name}-head", panel.to_data(head), color, alpha)
    if not text:
        return
    half_size = np.array([4.6 * len(text) + 4, 9])  # of the label's bounding box
    position = find_label_position(panel, start, end, half_size, side)
    background = [position - (half_size[0] - 8, 0), position + (half_size[0] - 7, 0)]
    line(panel, "plate", panel.to_data(background), PAPER, lw=17, solid_capstyle="round", alpha=0.6 * alpha)
    label(panel, f"{name}-label", panel.to_data(position), text, color, size=14, weight="bold", alpha=alpha)


def legend(ax: Target, entries: Sequence[tuple[str, StyleOptions]]) -> None:
    """Add a legend above the axes, from (text, style options) pairs. Its font shrinks to fit the width."""
    panel = as_panel(ax)
    styled = tuple((text, LineStyle(**style)._replace(solid_capstyle="butt")) for text, style in entries)
    max_width = panel.box.width + 62
    panel.set_legend(Legend(styled, round(min(12, 12 * max_width / Legend(styled, 12).width), 1)))
