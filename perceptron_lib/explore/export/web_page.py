"""Export a figure as one HTML file that needs no Python, with prerendered frames for some control values."""

import gzip
import json
from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from html import escape
from itertools import product
from math import prod
from typing import Any

from ...drawing import svg
from ...figures.controls import Control
from .. import assets
from ..player import build_view, render_frame
from ..session import FigureSession
from ..settings import to_plain

type ControlValues = Mapping[str, Sequence[Any]]  # the values to offer, by control name
type ProgressTracker = Callable[[Sequence[Any]], Iterable[Any]]  # yields the items, and reports progress

MAX_OPENING_FRAMES = 1000  # approximate, for the animation of the saved state
MAX_OTHER_FRAMES = 80  # approximate, for the animation of each other combination of values
MAX_COMBINATIONS = 1000
MAX_DEFAULT_COMBINATIONS = 50
PAGE_TEMPLATE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>The perceptron: {title}</title><link rel="icon" href="data:,">
<style>body {{ margin: 12px; font-family: system-ui, sans-serif; background: white }}\n{style}</style>
<div class="pl-explorer pl-page">{picture}</div>
<script>{script}\nplayRecording(document.querySelector(".pl-page"), {recording});</script>
</html>"""


def render_web_page(
    session: FigureSession[Any, Any], sliders: ControlValues | None, track_progress: ProgressTracker
) -> str:
    """Return a page with the player, and one recorded animation for each combination in `sliders`."""
    offered = _validate_values(session, _choose_default_values(session) if sliders is None else sliders)
    animations = {}
    for indices in track_progress(list(product(*(range(len(values)) for values in offered.values())))):
        combination = {name: offered[name][index] for name, index in zip(offered, indices, strict=True)}
        changes = {name: value for name, value in combination.items() if value != session[name]}
        forked = session.fork()
        forked.set(**changes)
        animation = record_animation(forked, MAX_OTHER_FRAMES if changes else MAX_OPENING_FRAMES)
        animations[",".join(map(str, indices))] = _compress_json(animation)
    opening = build_view(session)
    opening["isEditable"], opening["buttons"] = False, []
    opening["controls"] = {
        name: vars(_restrict_control(session.control_specs[name], values)) for name, values in offered.items()
    }
    return PAGE_TEMPLATE.format(
        title=escape(session.spec.name.replace("_", " ")),
        style=assets.build_stylesheet("page.css"),
        picture=svg.render_image_tag(session.scene, themed=False),
        script=assets.bundle_modules("recording.js"),
        recording=json.dumps({"opening": _compress_json(opening), "animations": animations}),
    )


def record_animation(
    session: FigureSession[Any, Any], max_frames: int, has_hints: bool = False
) -> dict[str, object]:
    """Return about `max_frames` frames, which include the current step. Each SVG element is stored once.

    Frames between steps are dropped first, and then all but evenly spaced steps. Hints describe handles, so
    they are kept only with `has_hints`, for a page that can operate them.
    """
    last = session.last_step
    tween = max(1, min(session.spec.playback.tween, max_frames // max(1, last)))
    stride = max(1, round(last / max_frames))
    indices = sorted({*range(0, last * tween, stride), last * tween, session.step * tween})
    frames = [render_frame(session.draw_step(index / tween), index) for index in indices]
    elements: dict[str | int, int] = {}
    for frame in frames:
        frame["hint"] = frame["hint"] if has_hints else ""
        frame["layers"] = [
            [elements.setdefault(element, len(elements)) for element in layer] for layer in frame["layers"]
        ]
    return {"last": last, "tween": tween, "frames": frames, "elements": list(elements)}


def _compress_json(content: object) -> str:
    return b64encode(gzip.compress(json.dumps(content).encode(), 6, mtime=0)).decode()


def _list_exportable_controls(session: FigureSession[Any, Any]) -> list[str]:
    """Return the enabled controls, except "buttons", which selects a pointer tool."""
    controls = session.control_specs
    return [name for name, control in controls.items() if control.enabled and control.kind != "buttons"]


def _choose_default_values(session: FigureSession[Any, Any]) -> ControlValues:
    """Return a few values of each unfolded control in turn, up to `MAX_DEFAULT_COMBINATIONS`."""
    offered: dict[str, list[Any]] = {}
    for name in _list_exportable_controls(session):
        values = _sample_values(session.control_specs[name])
        combination_count = len(values) * prod(map(len, offered.values()))
        if name not in session.folded and combination_count <= MAX_DEFAULT_COMBINATIONS:
            offered[name] = values
    return offered


def _sample_values(control: Control) -> list[Any]:
    """Return up to four values of `control`, including its current one."""
    if control.kind in ("switch", "toggle"):
        return [False, True]
    if control.kind == "text":
        return [control.value]
    if control.options:
        values = [*control.options[:2], control.options[-1]]
    else:
        span = control.high - control.low
        values = [control.round_to_step(control.low + fraction * span) for fraction in (0.1, 0.4, 0.8)]
        values.remove(min(values, key=lambda value: abs(value - control.value)))
    return list(dict.fromkeys([control.value, *values]))


def _validate_values(session: FigureSession[Any, Any], sliders: ControlValues) -> dict[str, list[Any]]:
    """Return the values in `sliders`, validated and sorted, with each control's current value added."""
    names, offered = _list_exportable_controls(session), {}
    for name, values in sliders.items():
        if name not in names or isinstance(values, str) or not isinstance(values, Iterable):
            raise ValueError(f"sliders must map some of {names} to a list of values, got {name}={values!r}.")
        control = session.control_specs[name]
        validated = {control.value, *(control.validate_value(name, to_plain(value)) for value in values)}
        offered[name] = sorted(validated, key=control.options.index if control.options else None)
    if (count := prod(map(len, offered.values()))) > MAX_COMBINATIONS:
        raise ValueError(f"sliders has {count:,} combinations, over the limit of {MAX_COMBINATIONS:,}.")
    return {name: offered[name] for name in names if len(offered.get(name, ())) > 1}


def _restrict_control(control: Control, values: list[Any]) -> Control:
    """Return `control` with `values` as its only options."""
    if control.kind in ("switch", "toggle"):  # a toggle's label depends on its value, and a switch's does not
        return replace(control, kind="switch", label=control.label.replace("−1", "+1"), options=tuple(values))
    is_menu = control.kind in ("menu", "text")
    return replace(control, kind="menu" if is_menu else "notches", options=tuple(values))
