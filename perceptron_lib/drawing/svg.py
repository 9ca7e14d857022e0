"""Render a scene as SVG. Colours are CSS variables, so that a page's theme can override them.

The page coordinates (x, y) are written as (x, −y), because SVG's y axis points downwards.
"""

import re
from base64 import b64encode
from functools import lru_cache
from html import escape
from typing import NamedTuple

import numpy as np

from .._utils.validation import Array
from .formatting import estimate_text_width
from .handles import HIT_RADIUS, Handles
from .scene import (
    LEGEND_COLUMN_SPACING,
    LEGEND_SAMPLE_LENGTH,
    LEGEND_TEXT_PADDING,
    MIN_FONT_SIZE,
    POINTS_PER_INCH,
    AxesSpec,
    Box,
    Legend,
    LineStyle,
    Mark,
    Panel,
    Scene,
    Shape,
    Text,
)
from .style import DARK_THEME_CSS, GREY, INK, PAPER, THEME_VARIABLES
from .ticks import compute_ticks, format_tick

Layers = list[list[str]]  # the SVG elements of each layer

PIXELS_PER_INCH = 100
COLUMN_PADDING = 12  # in points, to the right of a column's last panel
MIN_COLUMN_WIDTH = 144  # in points; anything narrower is a scale or a colour bar for the panel beside it
ROOT_STYLE = "font-family:'DejaVu Sans',Verdana,sans-serif;stroke-linejoin:round"
DASH_PATTERNS = {"--": (3.7, 1.6), ":": (1, 1.65)}  # in multiples of the line width
LINE_CAPS = {"projecting": "square", "butt": "butt", "round": "round"}
TEXT_ANCHORS = {"left": "start", "center": "middle", "right": "end"}
BASELINE_OFFSETS = {"top": 0.76, "center": 0.28, "baseline": 0, "bottom": -0.21}  # in em
STAR_VERTICES = np.exp(1j * np.pi * (np.arange(10) / 5 - 0.5)) * np.resize([0.5, 0.19], 10)
MARKER_VERTICES = {  # for a marker of size 1, in SVG coordinates
    "s": [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)],
    "D": [(0, -0.707), (0.707, 0), (0, 0.707), (-0.707, 0)],
    "v": [(-0.5, -0.5), (0.5, -0.5), (0, 0.5)],
    "*": list(zip(STAR_VERTICES.real, STAR_VERTICES.imag, strict=True)),
    "_": [(-0.5, 0), (0.5, 0)],
    "|": [(0, -0.5), (0, 0.5)],
}
INVALID_XML_CHARACTERS = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


class Column(NamedTuple):
    """Panels that stay together when a narrow screen stacks a scene, and the page x of their edges."""

    panels: list[Panel]
    left: float
    right: float


def render_document(scene: Scene, themed: bool = True) -> str:
    """Return `scene` as one SVG document. If `themed`, it follows the page's colour scheme."""
    width, height = (POINTS_PER_INCH * length for length in scene.size)
    return _render_column_document(Column(scene.panels, 0, width), height, themed)


def render_column_documents(scene: Scene) -> list[tuple[str, float]]:
    """Return an unthemed SVG document for each column of `scene`, with its width in pixels."""
    height = POINTS_PER_INCH * scene.size[1]
    return [
        (_render_column_document(column, height, themed=False), _to_pixels(column.right - column.left))
        for column in _group_into_columns(scene)
    ]


def _to_pixels(points: float) -> float:
    return points / POINTS_PER_INCH * PIXELS_PER_INCH


def _render_column_document(column: Column, height: float, themed: bool) -> str:
    """Return `column`, which is `height` points high, as an SVG document."""
    panels = "".join(_wrap_layers(panel, *map("".join, _render_panel(panel))) for panel in column.panels)
    dark_style = f"<style>@media (prefers-color-scheme:dark){{:root{{{DARK_THEME_CSS}}}}}</style>"
    width = column.right - column.left
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{column.left:g} {-height:g} {width:g} {height:g}" '
        f'width="{_to_pixels(width):g}" style="{ROOT_STYLE};background:{_format_color(PAPER)}">'
        f"{dark_style if themed else ''}{panels}</svg>"
    )


def render_data_url(scene: Scene, themed: bool = True) -> str:
    """Return `render_document(scene, themed)` as a data URL."""
    return "data:image/svg+xml;base64," + b64encode(render_document(scene, themed).encode()).decode()


def render_image_tag(scene: Scene, themed: bool = True) -> str:
    """Return `scene` as an <img> element, which even an untrusted notebook displays."""
    return f'<img src="{render_data_url(scene, themed)}" alt="{escape(scene.sentence)}">'


def render_layers(scene: Scene) -> Layers:
    """Return the player's layers: the empty panels, and then the content of each of their groups, in order.

    Each column of panels is a separate <svg> element, so that a narrow screen can stack them.
    """
    width, height = (POINTS_PER_INCH * length for length in scene.size)
    images, contents = [], []
    for panels, left, right in _group_into_columns(scene):
        sizes = f"--share:{(right - left) / width:.5f};--width:{_to_pixels(right - left):.0f}"
        empty_panels = "".join(_wrap_layers(panel, "", "", "") for panel in panels)
        view_box = f"{left:g} {-height:g} {right - left:g} {height:g}"
        images.append(f'<svg viewBox="{view_box}" style="{ROOT_STYLE};{sizes}">{empty_panels}</svg>')
        for panel in panels:
            axes, clipped, unclipped = _render_panel(panel)
            handles = [_render_handles(panel, group) for group in panel.handles]
            contents += [axes, clipped, unclipped + handles]
    return [["".join(images)], *contents]


def _group_into_columns(scene: Scene) -> list[Column]:
    """Group the panels whose x ranges overlap, from left to right. A narrow last one joins its neighbour."""
    width = POINTS_PER_INCH * scene.size[0]
    groups: list[list[Panel]] = []
    edges, right = [0.0], -np.inf
    for panel in sorted(scene.panels, key=lambda panel: panel.box.left):
        if not groups:
            groups.append([])
        elif panel.box.left > right and width - right > MIN_COLUMN_WIDTH:
            groups.append([])
            edges.append(min(right + COLUMN_PADDING, panel.box.left))
        groups[-1].append(panel)
        right = max(right, panel.box.left + panel.box.width)
    return [Column(*fields) for fields in zip(groups, edges, [*edges[1:], width], strict=False)]


def _wrap_layers(panel: Panel, axes: str, clipped: str, unclipped: str) -> str:
    """Wrap each layer of `panel` in an element. A nested <svg> clips its content to the panel's box."""
    left, bottom, width, height = panel.box
    geometry = f'x="{left:g}" y="{-bottom - height:g}" width="{width:g}" height="{height:g}"'
    view_box = f"{left:g} {-bottom - height:g} {width:g} {height:g}"
    viewport = f'<svg data-layer="" {geometry} viewBox="{view_box}">{clipped}</svg>'
    return f'<g data-layer="">{axes}</g>{viewport}<g data-layer="">{unclipped}</g>'


def _render_panel(panel: Panel) -> Layers:
    """Return three layers: the axes and legend, the clipped marks, and the unclipped marks."""
    clipped: list[str] = []
    unclipped: list[str] = []
    for mark in panel.marks:
        if len(mark.xy):
            (clipped if mark.clip_on else unclipped).append(_render_mark(mark, panel.to_page(mark.xy)))
    return [
        [_render_axes(panel.box, panel.frame), _render_legend(panel.box, panel.legend)],
        clipped,
        unclipped,
    ]


def _render_mark(mark: Mark, xy: Array) -> str:
    """Return the element for `mark`, whose page coordinates are `xy`."""
    name = f'data-name="{escape(mark.name)}"'
    if isinstance(mark, Text):
        return _render_text(mark._replace(xy=xy), name)
    if isinstance(mark, Shape):
        style = f"fill:{_format_color(mark.color)};fill-opacity:{mark.alpha:.3g}"
        return f'<path {name} style="{style}" d="{_format_path(xy)}"/>'
    return f"<g {name}>{_render_line(xy, mark.style)}</g>"


def _format_color(color: str) -> str:
    """Return `color` as a CSS value, which is a variable if it is in the palette."""
    return f"var({THEME_VARIABLES[color][0]},{color})" if color in THEME_VARIABLES else escape(color)


def _format_vertices(template: str, xy: Array) -> str:
    """Return `template`, which has two % fields, formatted once for each row of `xy`."""
    return _format_vertex_bytes(template, xy.tobytes())


@lru_cache(maxsize=256)
def _format_vertex_bytes(template: str, buffer: bytes) -> str:
    """Format the vertices in `buffer`. Cached, since this dominates rendering and most marks do not move."""
    xy = np.frombuffer(buffer).reshape(-1, 2)
    return (template * len(xy)) % tuple((xy * (1, -1)).clip(-1e6, 1e6).ravel().tolist())


def _format_path(xy: Array) -> str:
    """Return the path data for `xy`. A NaN row starts a new subpath."""
    subpaths = _format_vertices("%.1f %.1f ", xy).split("nan nan ")
    return "".join(f"M{subpath}" for subpath in subpaths if subpath)


def _render_line(xy: Array, style: LineStyle) -> str:
    """Return the path and the markers of a line through the page coordinates `xy`."""
    line_css, marker_css, marker_template = _convert_style(style)
    elements = f'<path style="{line_css}" d="{_format_path(xy)}"/>' if line_css else ""
    if marker_template:
        elements += (
            f'<g style="{marker_css}">{_format_vertices(marker_template, xy[~np.isnan(xy[:, 0])])}</g>'
        )
    return elements


@lru_cache(maxsize=512)
def _convert_style(style: LineStyle) -> tuple[str, str, str]:
    """Return the line's CSS, the markers' CSS and a template for one marker. Each is "" if unused."""
    line_css = marker_css = marker_template = ""
    if style.ls != "none":
        line_css = f"fill:none;stroke:{_format_color(style.color)};"
        line_css += f"stroke-width:{style.lw:.3g};stroke-opacity:{style.alpha:.3g};"
        if style.ls == "-":
            line_css += f"stroke-linecap:{LINE_CAPS[style.solid_capstyle]}"
        else:
            dashes = DASH_PATTERNS[style.ls] if isinstance(style.ls, str) else style.ls[1]
            line_css += "stroke-dasharray:" + " ".join(f"{length * style.lw:.3g}" for length in dashes)
    if style.marker:
        face, edge = (_format_color(color or style.color) for color in (style.mfc, style.mec))
        marker_css = f"fill:{face};stroke:{edge};stroke-width:{style.mew:.3g};"
        marker_css += f"fill-opacity:{style.alpha:.3g};stroke-opacity:{style.alpha:.3g}"
        marker_template = _create_marker_template(style.marker, style.ms)
    return line_css, marker_css, marker_template


def _create_marker_template(marker: str, size: float) -> str:
    """Return the element for `marker`, with % fields for its x and y."""
    if marker == "o":
        return f'<circle cx="%.1f" cy="%.1f" r="{size / 2:.3g}"/>'
    offsets = np.diff(size * np.array([(0, 0), *MARKER_VERTICES[marker]]), axis=0)
    outline = " ".join(f"{x:.3g} {y:.3g}" for x, y in offsets)
    close_command = "z" if len(offsets) > 2 else ""
    return f'<path d="M%.1f %.1fm{outline}{close_command}"/>'


def _render_text(text: Text, attributes: str = "") -> str:
    """Return the element for `text`, whose `xy` is in page coordinates, with any extra `attributes`."""
    x, y = text.xy
    style = f"fill:{_format_color(text.color)};font-size:{text.size:.3g}px;white-space:pre"
    style += f";text-anchor:{TEXT_ANCHORS[text.ha]}"
    if text.weight != "normal":
        style += f";font-weight:{escape(text.weight)}"
    if text.alpha != 1:
        style += f";opacity:{text.alpha:.3g}"
    content = escape(INVALID_XML_CHARACTERS.sub(" ", text.text))
    baseline = BASELINE_OFFSETS[text.va] * text.size - y
    return f'<text {attributes} x="{x:.1f}" y="{baseline:.1f}" style="{style}">{content}</text>'


def _render_label(
    x: float, y: float, text: str, color: str, size: float, ha: str, va: str, attributes: str = ""
) -> str:
    """Return the element for an axis or legend label at (`x`, `y`), or "" if `text` is empty."""
    mark = Text("", np.array([x, y]), text, color, size, "normal", ha, va)
    return _render_text(mark, attributes) if text else ""


@lru_cache(maxsize=256)
def _render_axes(box: Box, frame: AxesSpec) -> str:
    """Return the title, and the left and bottom spines with their ticks and labels."""
    left, bottom, width, height = box
    centre = left + width / 2
    elements = [_render_label(centre, bottom + height + 8, frame.title, INK, 13, "center", "baseline")]
    if frame.visible:
        panel = Panel(box)
        panel.set_frame(frame)
        x_ticks, y_ticks = (
            compute_ticks(*limits, name in frame.log, name in frame.integer_ticks, length)
            if name in frame.ticks
            else []
            for name, limits, length in (("x", frame.xlim, width), ("y", frame.ylim, height))
        )
        path = f"M{left:g} {-bottom - height:g}v{height:g}h{width:g}"
        for value in x_ticks:
            x, _ = panel.to_page((value, frame.ylim[0]))
            path += f"M{x:.1f} {-bottom:g}v3.5"
            elements.append(
                _render_label(x, bottom - 7, format_tick(value), GREY, MIN_FONT_SIZE, "center", "top")
            )
        for value in y_ticks:
            _, y = panel.to_page((frame.xlim[0], value))
            path += f"M{left:g} {-y:.1f}h-3.5"
            elements.append(
                _render_label(left - 7, y, format_tick(value), GREY, MIN_FONT_SIZE, "right", "center")
            )
        elements.append(f'<path style="fill:none;stroke:{_format_color(GREY)};stroke-width:0.8" d="{path}"/>')
        y = bottom - (22 if x_ticks else 5)
        elements.append(_render_label(centre, y, frame.xlabel, INK, MIN_FONT_SIZE, "center", "top"))
        x = (
            left
            - 4
            - max(
                (7 + estimate_text_width(format_tick(value), MIN_FONT_SIZE) for value in y_ticks), default=0
            )
        )
        transform = f'transform="translate({x:.1f} {-bottom - height / 2:.1f}) rotate(-90)"'
        elements.append(_render_label(0, 0, frame.ylabel, INK, MIN_FONT_SIZE, "center", "bottom", transform))
    return f'<g data-name="axes">{"".join(elements)}</g>'


@lru_cache(maxsize=256)
def _render_legend(box: Box, legend: Legend | None) -> str:
    """Return a group that holds `legend`, centred above `box` unless it would leave the column."""
    elements = []
    if legend:
        size = legend.font_size
        overhang = min((legend.width - box.width) / 2, COLUMN_PADDING - 2)
        x, y = box.left + box.width + overhang - legend.width, box.bottom + box.height + 10
        for text, style in legend.entries:
            endpoints = np.array([(x, y), (x + LEGEND_SAMPLE_LENGTH * size, y)])
            elements.append(_render_line(endpoints, style._replace(marker="")))
            elements.append(_render_line(endpoints.mean(axis=0, keepdims=True), style._replace(ls="none")))
            x += (LEGEND_SAMPLE_LENGTH + LEGEND_TEXT_PADDING) * size
            elements.append(_render_label(x, y, text, INK, size, "left", "center"))
            x += estimate_text_width(text, size) + LEGEND_COLUMN_SPACING * size
    return f'<g data-name="key">{"".join(elements)}</g>'


def _render_handles(panel: Panel, handles: Handles) -> str:
    """Return transparent hit areas for `handles`, which the player's style sheet highlights on hover."""
    classes = "pl-handle" + (" pl-drags" if handles.drag else "") + (" pl-halo" if handles.halo else "")
    if handles.xy is None:
        left, bottom, width, height = panel.box
        path = f"M{left:g} {-bottom:g}h{width:g}v{-height:g}h{-width:g}z"
        return f'<path class="{classes} pl-anywhere" d="{path}"/>'
    xy = panel.to_page(np.reshape(handles.xy, (-1, 2)))
    return f'<g class="{classes}">{_format_vertices(_create_marker_template("o", 2 * HIT_RADIUS), xy)}</g>'
