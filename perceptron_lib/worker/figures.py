"""The sessions of a page's live figures. `site/src/figures/host.js` calls these functions.

The page opens on views that were rendered at build time, so nothing is sent before the first request.
"""

import inspect
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypedDict

from ..explore.player import Player, build_view
from ..explore.protocol import Done, Request, View
from ..explore.registry import get_registration
from ..explore.session import FigureSession
from ..figures import FIGURES, Figure
from . import post_event

if TYPE_CHECKING:
    from .namespace import Cell


class Origin(TypedDict, total=False):
    """Where a figure is defined. Exactly one key is present."""

    name: str  # a key of `FIGURES`, or "hero"
    call: str  # the `call` of a figure that a definition cell passes to `explorer`
    exercise: str  # the exercise whose answer is the figure's update rule


class FigureConfig(TypedDict):
    """What the page needs to show a figure before Python has loaded, and to open it afterwards."""

    origin: Origin
    title: str  # the accessible name
    state: dict[str, Any]
    opening: View


# By figure id. A session with no request yet is stored with the version of the view that the page shows.
_prepared: dict[str, tuple[FigureSession[Any, Any], int]] = {}
_players: dict[str, Player] = {}


def build_config(session: FigureSession[Any, Any], origin: Origin | None = None) -> FigureConfig | None:
    """Return the configuration of `session`. Without `origin`, return None unless its figure is built in."""
    figure = session.spec
    if origin is None and figure is not FIGURES.get(figure.name):
        return None
    origin = origin or {"name": figure.name}
    if "name" in origin:
        description = (inspect.getdoc(inspect.getmodule(figure.draw)) or "").partition(".")[0]
    else:
        description = (
            "A training run with your rule" if "exercise" in origin else figure.name.replace("_", " ")
        )
    return {
        "origin": origin,
        "title": f"Interactive figure. {description}",
        "state": session.state,
        "opening": build_view(session, has_own_controls=True),
    }


def load_figure(origin: Origin, cells: "Sequence[Cell]") -> Figure[Any, Any]:
    """Return the figure of `origin`, running any of the page's `cells` that it needs.

    Each module is imported only where it is needed, because it would delay every page's first figure.
    """
    if "exercise" in origin:
        from .exercises import create_rule_figure

        return create_rule_figure(cells, origin["exercise"])
    if "call" in origin:
        from .namespace import run_definitions

        run_definitions(cells)
        return get_registration(origin["call"]).figure
    if origin["name"] == "hero":
        from ..figures.hero import FIGURE

        return FIGURE
    return FIGURES[origin["name"]]


def open_figure(
    figure_id: str, origin: Origin, cells: "Sequence[Cell]", state: dict[str, Any], version: int
) -> None:
    """Open the figure of `origin` and `cells` on `state` as `figure_id`, replacing any earlier session.

    `version` is that of the view that the page shows.
    """
    _prepared[figure_id] = FigureSession(load_figure(origin, cells), in_drafts=True, **state), version


def prepare_figure(figure_id: str) -> bool:
    """Compute one more draft of `figure_id`, unless it has had a request. Return whether any remain."""
    if figure_id not in _prepared:
        return False
    session, _ = _prepared[figure_id]
    session.refine()
    return session.is_draft


def handle_request(figure_id: str, request: Request) -> Done:
    """Pass `request` to the player of `figure_id`. Post its responses as events, and return its `Done`."""
    if figure_id in _prepared:
        session, version = _prepared.pop(figure_id)
        while session.is_draft and request["type"] not in ("set", "restore"):  # these discard the result
            session.refine()
        session.version = version
        _players[figure_id] = Player(session, post_event, has_own_controls=True)
    return _players[figure_id].run_request(request)
