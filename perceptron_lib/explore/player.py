"""The Python end of a player: it handles the requests in `protocol.py`, whichever host carries them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..drawing import svg
from ..drawing.scene import Scene
from .errors import report_error
from .keyboard import KeyboardEditor
from .point_table import build_table, get_edit_changes
from .protocol import Cause, Done, Frame, Request, Response, View
from .session import FigureSession

READ_ONLY_REQUESTS = ("frames", "table")


def render_frame(scene: Scene, index: int) -> Frame:
    """Return `scene` as the frame at `index`."""
    layers: list[list[str | int]] = [[*layer] for layer in svg.render_layers(scene)]
    return {"index": index, "sentence": scene.sentence, "hint": scene.hint, "layers": layers}


def render_current_frame(session: FigureSession[Any, Any]) -> Frame:
    """Return the frame of the current step of `session`."""
    return render_frame(session.scene, session.step * session.spec.playback.tween)


def build_view(session: FigureSession[Any, Any], has_own_controls: bool = False) -> View:
    """Return the complete view of `session`. With `has_own_controls`, it includes the controls."""
    playback = session.spec.playback
    view: View = {
        "type": "view",
        "version": session.version,
        "last": session.last_step,
        "rate": playback.rate,
        "tween": playback.tween,
        "stops": list(playback.stops),
        "isDraft": session.is_draft,
        "isEditable": any(panel.handles for panel in session.scene.panels),
        "frame": render_current_frame(session),
    }
    if has_own_controls:
        view["controls"] = {name: vars(control) for name, control in session.control_specs.items()}
        view["buttons"] = list(session.spec.buttons)
        view["folded"] = list(session.folded)
    return view


class Player:
    """Handle requests for `session`, and pass the responses to `send`.

    With `has_own_controls`, views include the controls, and `Done` includes the state.
    """

    def __init__(
        self,
        session: FigureSession[Any, Any],
        send: Callable[[Response], None],
        has_own_controls: bool = False,
    ) -> None:
        self.session, self.send, self.has_own_controls = session, send, has_own_controls
        self.cause: Cause = {}  # of the change in progress
        self._keyboard = KeyboardEditor(session)
        self._serial = 0  # of the last view
        self._element_indices: dict[str | int, int] = {}  # of the last view's SVG elements
        session.listeners.append(self.send_view)

    def build_view(self) -> View:
        """Return the current view, with a complete frame."""
        return build_view(self.session, self.has_own_controls)

    def send_view(self) -> None:
        """Send the current view, as a patch of the previous one."""
        view = self.build_view()
        elements = [element for layer in view["frame"]["layers"] for element in layer]
        view["frame"], view["base"] = self.encode_patch(view["frame"])
        self._serial += 1
        self._element_indices = {element: index for index, element in enumerate(elements)}
        view["serial"], view["cause"] = self._serial, self.cause
        self.send(view)

    def encode_patch(self, frame: Frame) -> tuple[Frame, int | None]:
        """Replace the elements that `frame` shares with the last view by indices. Also return its serial."""
        indices, patch = self._element_indices, frame.copy()
        patch["layers"] = [[indices.get(element, element) for element in layer] for layer in frame["layers"]]
        return patch, self._serial if indices else None

    def handle_request(self, request: Request) -> None:
        """Handle `request`, and then send its `Done`."""
        self.send(self.run_request(request))

    def run_request(self, request: Request) -> Done:
        """Handle `request`, and return its `Done`, with the message of any exception."""
        done: Done = {"type": "done", "of": request["type"], "to": request["from"]}
        self.cause = {"type": request["type"], "from": request["from"]}
        try:
            self.dispatch_request(request, done)
        except (Exception, KeyboardInterrupt) as error:
            done["error"] = report_error(error, f"{self.session.spec.name}: request {request['type']!r}")
        finally:
            self.cause = {}
        if self.has_own_controls and request["type"] not in READ_ONLY_REQUESTS:
            done["state"] = self.session.state
        return done

    def dispatch_request(self, request: Request, done: Done) -> None:
        """Apply `request`, and add any result to `done`."""
        session = self.session
        match request["type"]:
            case "hello":
                self._element_indices = {}
                self.send_view()
            case "frames" if request["version"] == session.version:
                for index in request["indices"]:
                    scene = session.draw_step(index / session.spec.playback.tween)
                    frame, base = self.encode_patch(render_frame(scene, index))
                    self.send({"type": "frame", "version": session.version, "frame": frame, "base": base})
            case "seek":
                session.set(step=request["step"])
            case "set":
                session.set(**{request["name"]: request["value"]})
            case "restore":
                session.restore(request["state"])
            case "button":
                session.press_button(request["name"])
            case "reset":
                session.reset()
            case "refine":
                session.refine()
            case "down" | "move" | "up":
                session.handle_pointer(request["type"], np.array([request["x"], request["y"]], float))
            case "key":
                done["selection"] = self._keyboard.run_command(request["command"], request["isLargeStep"])
            case "table":
                done["table"] = build_table(session.scene)
            case "edit":
                session.apply_changes(get_edit_changes(session.scene, request))
