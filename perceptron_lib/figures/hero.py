"""A perceptron that learns to separate two classes of points, which you can drag."""

import math
from dataclasses import dataclass

import numpy as np

from .. import drawing
from .._core.run import Run
from .._utils.text import format_count
from .._utils.validation import Array
from ..drawing import BLUE, FAINT, GREY, INK, MAGENTA, ORANGE, Handles, Panel, Scene, Window
from ..drawing.data_plane import get_corners
from ..drawing.geometry import clip_polygon
from ..drawing.handles import StateChanges
from ..drawing.series import make_segments
from . import runs
from .data import Data, get_separability
from .point_editing import PointHandles, move_point
from .points import Points, load
from .spec import LAST_STEP, Figure, Playback

SIZE = (5.0, 4.0)  # in inches
WINDOW = Window((-2.5, 2.5), (-2.0, 2.0))
INITIAL_WEIGHTS = (0.9, -1.9, -0.5)
ETA = 0.3
SEED = 4
MAX_STEP_COUNT = 24  # a longer run shows several updates in each of its later steps
TRAIL_LENGTH = 6  # the number of earlier decision boundaries that stay visible
BAND_WIDTHS = (0.3, 0.7, 1.2)  # distances from the decision boundary at which a region's tint deepens
MARKER_SCALE = 1.35
ARROW_LENGTH = 0.6


@dataclass(frozen=True)
class State:
    own: Data = Data()


@dataclass(frozen=True)
class Result:
    points: Points
    run: Run
    update_counts: Array  # at each step

    @property
    def last_step(self) -> int:
        return len(self.update_counts) - 1


def generate_points() -> tuple[Array, Array]:
    """Return two elongated clusters, one on each side of a diagonal, with their targets alternating."""
    rng, count = np.random.default_rng(SEED), 26
    t = np.resize([1.0, -1.0], count)
    along = rng.permutation(np.linspace(-1.55, 1.55, count // 2)).repeat(2) + rng.uniform(-0.1, 0.1, count)
    across = t * (0.3 + rng.uniform(0, 1, count) * (1.35 - 0.45 * np.abs(along)))
    return (np.column_stack([across, along]) @ [[0.8, 0.6], [-0.6, 0.8]] * (1.15, 0.92)).round(2), t


def compute_result(state: State) -> Result:
    points = load(state.own, generate_points, WINDOW)
    run = runs.train(points, eta=ETA, w_init=INITIAL_WEIGHTS)
    steps = np.arange(min(run.mistakes, MAX_STEP_COUNT) + 1)
    skipped = (run.mistakes - steps[-1]) * (steps / MAX_STEP_COUNT) ** 6
    return Result(points, run, steps + skipped.round().astype(int))


def draw_scene(state: State, result: Result, step: float) -> Scene:
    points, index = result.points, math.ceil(step)
    weights = result.run.weights[result.update_counts[: index + 1]]
    progress = 1 - (index - step)
    moved = np.clip((progress - 0.25) / 0.75, 0, 1)  # the mistake is marked first, and then w moves
    previous = weights[max(0, index - 1)]
    w = previous + moved**2 * (3 - 2 * moved) * (weights[-1] - previous)

    scene = Scene(SIZE, sentence=describe_step(result, int(step)), hint="Drag a point, and it learns again.")
    plane = scene.panel((0, 0, *SIZE))
    drawing.blank(plane, WINDOW.xlim, WINDOW.ylim)
    draw_background(plane, w)
    for age, old in enumerate(weights[-2 : -2 - TRAIL_LENGTH : -1]):
        alpha = 0.5 * (1 - (age + progress) / TRAIL_LENGTH)
        drawing.boundary(plane, old, "old-boundary", tint=False, color=GREY, lw=1, alpha=alpha)
    drawing.boundary(plane, w, tint=False, lw=2.4)
    if norm := np.hypot(*w[1:]):
        foot = -w[0] * w[1:] / norm**2
        drawing.arrow(plane, "w", foot, foot + ARROW_LENGTH * w[1:] / norm, INK)
    drawing.points(plane, points.X, points.t, MARKER_SCALE)
    drawing.ring_wrong(plane, points.X[points.find_misclassified(w)], MARKER_SCALE)
    if progress < 1:
        mistake = points.X[result.run.updates[result.update_counts[index] - 1]]
        ripple_size = 20 + 44 * math.sqrt(progress)
        drawing.dots(plane, "mistake", mistake, MAGENTA, ms=ripple_size, mew=0, alpha=0.45 * (1 - progress))
    plane.handles.append(create_handles(points))
    return scene


def draw_background(plane: Panel, w: Array) -> None:
    """Draw a grid, and the decision regions of `w` in a tint that deepens away from the boundary."""
    for axis in (0, 1):
        starts = np.column_stack([np.arange(-2, 2.1, 0.5), np.full(9, -3)])
        ends = starts * (1, -1)
        lines = make_segments(np.roll(starts, axis, 1), np.roll(ends, axis, 1))
        drawing.line(plane, "grid", lines, FAINT, lw=0.5, alpha=0.6)
    corners = get_corners(plane)
    distances = (w[0] + corners @ w[1:]) / (np.hypot(*w[1:]) or 1)
    for sign, color in ((1, BLUE), (-1, ORANGE)):
        for width in (0, *BAND_WIDTHS):
            region, _ = clip_polygon(corners, sign * distances - width)
            drawing.polygon(plane, "region", region, color, alpha=0.025 if width else 0.07)


def create_handles(points: Points) -> Handles:
    """Return handles that move a point and show the end of the new run, which the page then replays."""

    def drag_point(row: int, xy: Array) -> StateChanges:
        return move_point(points, row, xy) | {"step": LAST_STEP}

    return PointHandles(points.X, drag=drag_point, label="point", points=points, rows=points.drawn)


def describe_step(result: Result, index: int) -> str:
    """Return the caption for the step `index`."""
    points, run, update_count = result.points, result.run, int(result.update_counts[index])
    updates = format_count(update_count, "update")
    if index < result.last_step:
        error_count = int(points.find_misclassified(run.weights[update_count]).sum())
        verb = "is" if error_count == 1 else "are"
        return f"After {updates}, {error_count} of {len(points.t)} points {verb} misclassified."
    if run.status == "converged":
        return f"After {updates}, every point is correctly classified."
    if get_separability(points.X, points.t, bias=True).separable:
        return f"Stopped after {updates}. The margin is very small, but a longer run would converge."
    return "These points are not linearly separable, so the perceptron never converges."


FIGURE = Figure[State, Result](
    "hero", State(), lambda _: {}, compute_result, draw_scene, Playback(rate=1.5, tween=24)
)
