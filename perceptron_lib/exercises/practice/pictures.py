"""The pictures of practice questions. Each is one panel, so that several can wrap on a phone."""

import numpy as np

from ... import drawing
from ..._core.arithmetic import compute_scores
from ..._utils.validation import Array
from ...drawing import BLUE, FAINT, GREEN, ORANGE, Panel, Scene, Window
from ...drawing.data_plane import NEGATIVE_MARKER, POSITIVE_MARKER
from ..homework.notation import POINT_NAMES, Notation
from .question import MAX_MAGNITUDE

AXIS_LIMIT = MAX_MAGNITUDE + 0.95
LABEL_DISTANCE = 0.8  # from its point, in data units
LABEL_DIRECTIONS = np.array([(1, 1), (-1, 1), (1, -1), (-1, -1)]) / 2**0.5
MARKER_SCALE = 1.2


def draw_data(
    notation: Notation, X: Array, t: Array, caption: str, w: Array | None = None, class_symbol: str = ""
) -> Scene:
    """Draw the named points `X` with classes `t` on a grid, and the decision boundary of `w` if it is given.

    `class_symbol` names `t` in the legend; by default it is the convention's symbol for a target.
    """
    scene = Scene(size=(3.6, 3.75), sentence=caption.replace("$", ""))
    panel = scene.panel((0.62, 0.55, 2.85, 2.85))
    drawing.plane(panel, Window.square(AXIS_LIMIT))
    for position in range(-MAX_MAGNITUDE, MAX_MAGNITUDE + 1):
        ends = np.array([(position, -AXIS_LIMIT), (position, AXIS_LIMIT)])
        drawing.line(panel, "grid", [*ends, (np.nan, np.nan), *ends[:, ::-1]], FAINT, lw=0.5)
    if w is not None:
        drawing.boundary(panel, w)
    drawing.points(panel, X, t, MARKER_SCALE)
    _label_points(panel, X, w)
    symbol = class_symbol or notation.target_symbol
    entries = [(1, POSITIVE_MARKER), (-1, NEGATIVE_MARKER)]
    drawing.legend(
        panel,
        [(f"{symbol} = {notation.format_label(sign)}", {**marker, "ls": "none"}) for sign, marker in entries],
    )
    return scene


def _label_points(panel: Panel, X: Array, w: Array | None) -> None:
    """Name each row of `X`, on the diagonal furthest from other points, labels and the line of `w`."""
    obstacles = X.astype(float)
    for index, x in enumerate(X):
        positions = x + LABEL_DISTANCE * LABEL_DIRECTIONS
        others = np.delete(obstacles, index, axis=0)
        clearances = np.linalg.norm(positions[:, None] - others, axis=2).min(axis=1)
        if w is not None and w[1:].any():
            distances = np.abs(compute_scores(w, positions, True)) / np.linalg.norm(w[1:])
            clearances = np.minimum(clearances, 2 * distances)
        position = positions[clearances.argmax()]
        drawing.label(panel, "name", position, POINT_NAMES[index], size=13, weight="bold")
        obstacles = np.vstack([obstacles, position])


def draw_mistakes(notation: Notation, X: Array, t: Array, caption: str, w: Array) -> Scene:
    """Draw the decision boundary of `w`, and ring the rows of `X` that are mistakes under the tie rule."""
    scene = draw_data(notation, X, t, caption, w)
    is_misclassified = notation.find_misclassified(compute_scores(w, X, True), t)
    drawing.ring_wrong(scene.panels[0], X[is_misclassified], MARKER_SCALE)
    return scene


def draw_margin(notation: Notation, X: Array, t: Array, caption: str, u: Array) -> Scene:
    """Draw the decision boundary of `u`, and the parallel lines through the nearest rows of `X`."""
    scene = draw_data(notation, X, t, caption, u)
    offset = np.array([(t * compute_scores(u, X, True)).min(), 0, 0])
    for w in (u - offset, u + offset):
        drawing.boundary(scene.panels[0], w, "margin", tint=False, color=GREEN, lw=1.2, ls="--")
    return scene


def draw_crossing(notation: Notation, X: Array, t: Array, caption: str, point: Array) -> Scene:
    """Draw the segments between the first two and the last two rows of `X`, and ring `point`."""
    scene = draw_data(notation, X, t, caption)
    drawing.line(scene.panels[0], "segment", X[:2], BLUE)
    drawing.line(scene.panels[0], "segment", X[2:], ORANGE)
    drawing.rings(scene.panels[0], "crossing", point)
    return scene
