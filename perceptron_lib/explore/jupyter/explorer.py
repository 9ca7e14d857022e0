"""A figure session in a notebook, with ipywidgets for its controls."""

from collections.abc import Callable
from functools import partial
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import ipywidgets

from ...drawing import svg
from ...drawing.matplotlib_renderer import NotebookFigure, render_figure
from ...figures import FIGURES, Figure
from ...figures.builtin import one_step
from ...figures.controls import Controls
from ..errors import report_error
from ..export import files
from ..export.web_page import ControlValues
from ..player import build_view
from ..protocol import Stored
from ..session import FigureSession
from . import widgets
from .cell_output import CellOutput, get_execute_request, render_notice
from .saved_edits import MAX_STORED_POINTS, SavedEdits, is_storable
from .widget_player import WidgetPlayer
from .workarounds import is_jupyterlab_request, wrap_for_main_thread

if TYPE_CHECKING:
    from _typeshed import DataclassInstance


class Explorer[State: DataclassInstance, Result](FigureSession[State, Result]):
    """A live `figure` in a notebook, opened on `state`."""

    def __init__(self, figure: Figure[State, Result], **state: object) -> None:
        super().__init__(figure, False, **state)
        self.controls = {
            name: widgets.create_widget(control).add_class(f"pl-control-{name}")
            for name, control in self.control_specs.items()
        }
        self.buttons = {label: ipywidgets.Button(description=label) for label in figure.buttons}
        self.player = WidgetPlayer(self, self.controls)
        self.screen = self.player.widget
        self.widget = ipywidgets.VBox().add_class("pl-explorer")
        self._lay_out_widgets()
        # The player has its own step slider, so this one is only for use from Python.
        self.controls["step"] = ipywidgets.IntSlider(self.step, max=self.last_step, description="step")
        for name, widget in self.controls.items():
            widget.observe(wrap_for_main_thread(partial(self._handle_widget_change, name)), "value")
        for label, button in self.buttons.items():
            button.on_click(wrap_for_main_thread(partial(self._handle_button_click, label)))

        self.output = CellOutput(self.widget, self.render_stored_copy, self.controls["step"])
        self.output.on_stored = self._send_stored_copy
        self._synced_controls: Controls = self.control_specs  # the controls that the widgets show
        self._is_syncing = False
        self.listeners += [self._sync_widgets, self.output.schedule_update]

    # Widgets

    def _lay_out_widgets(self) -> None:
        previous_rows = self.widget.children[:-1]
        shown = [self.controls[name] for name in self.control_specs if name not in self.folded]
        folded = [self.controls[name] for name in self.folded]
        rows = widgets.create_control_rows([*shown, *self.buttons.values()], folded)
        self.widget.children = [*rows, self.screen]
        for row in previous_rows:
            row.layout.close()
            row.close()

    def fold(self, *control_names: str) -> Self:
        """Move the controls in `control_names` under "More controls", and return this explorer."""
        super().fold(*control_names)
        self._lay_out_widgets()
        return self

    def _handle_widget_change(self, name: str, change: dict[str, Any]) -> None:
        if self._is_syncing:
            return
        control, value = self.control_specs.get(name), change["new"]
        if control and control.limits == "measured":
            self._sync_widgets(force=True)
        elif (control.validate_value(name, value) if control else value) != self[name]:
            self._run_callback("control", name, partial(self.set, **{name: value}))

    def _handle_button_click(self, label: str, _button: object) -> None:
        self._run_callback("button", label, partial(self.press_button, label))

    def _run_callback(self, cause: str, name: str, callback: Callable[[], None]) -> None:
        """Call `callback` for the widget `name`. Show any exception in the figure, and revert the widgets."""
        self.player.cause = {"type": cause}
        try:
            callback()
        except (Exception, KeyboardInterrupt) as error:
            self._sync_widgets(force=True)
            message = report_error(error, f"{self.spec.name}: {cause} {name!r}")
            self.player.send({"type": "error", "error": message})
            if isinstance(error, Exception):
                raise
        finally:
            self.player.cause = {}

    def _sync_widgets(self, force: bool = False) -> None:
        """Update the widgets whose controls have changed, or with `force`, all of them."""
        self._is_syncing = True
        try:
            for name, control in self.control_specs.items():
                if force or control != self._synced_controls[name]:
                    widgets.update_widget(self.controls[name], control)
            self._synced_controls = self.control_specs
            with self.controls["step"].hold_sync():
                self.controls["step"].max = self.last_step
                self.controls["step"].value = self.step
        finally:
            self._is_syncing = False

    # Display in a cell

    def play(self) -> Self:
        """Scroll into view and play from step 0 when next displayed. Return this explorer."""
        self.player.should_autoplay = True
        return self

    def _ipython_display_(self) -> None:
        self.screen.opening = dict(build_view(self))
        if is_jupyterlab_request(request := get_execute_request()):
            self.player.saved_edits = SavedEdits(self, request)
            self.player.publish_edits()
        fallback = {"image/png": self._repr_png_(), "text/plain": repr(self)}
        self.output.show(fallback, {"perceptron_lib": self.build_declaration()})

    def build_declaration(self) -> dict[str, object]:
        """Return the output metadata from which the website opens this figure."""
        declaration: dict[str, object] = {"figure": self.spec.name}
        if is_storable(self):
            declaration["state"] = self.state
        if self.folded:
            declaration["folded"] = list(self.folded)
        if self.spec.arguments:
            declaration["arguments"] = list(self.spec.arguments)
        elif self.spec is not FIGURES.get(self.spec.name):
            declaration["call"] = self.spec.call
        return declaration

    def _send_stored_copy(self, message: Stored) -> None:
        self.player.publish_edits()
        self.player.send(message)

    def render_stored_copy(self) -> tuple[str, str]:
        """Return the stored copy, which is shown when there is no kernel, as (HTML, plain text)."""
        notice = "This is a stored picture. To make it live, choose Run ▸ Run All Cells."
        if self.player.saved_edits and self.player.saved_edits.get_current_edits():
            notice += " Then press “Restore my edits” under the figure."
        if is_storable(self):
            footer = f'<p class="pl-aside">The code for this state:</p><pre>{escape(self.code)}</pre>'
        else:
            footer = f'<p class="pl-aside">Edits to over {MAX_STORED_POINTS:,} points are not stored.</p>'
        return render_notice(notice) + self.render_stored_figure() + footer, self.sentence

    def render_stored_figure(self) -> str:
        """Return the picture and its caption as HTML."""
        return f"{svg.render_image_tag(self.scene)}<p>{escape(self.sentence)}</p>"

    def close(self) -> None:
        """Free the widgets, as rerunning the cell does. Displaying the explorer reopens them."""
        self.player.prefetcher.set_options(False, None)
        self.output.close()

    # Export

    @property
    def figure(self) -> NotebookFigure:
        """A new matplotlib Figure of the current state."""
        return render_figure(self.scene)

    def _repr_png_(self) -> bytes:
        return self.figure._repr_png_()

    def filmstrip(self) -> NotebookFigure:
        """Return the four phases of `one_step` side by side, for print."""
        if self.spec is not one_step.FIGURE:
            raise ValueError("Only one_step has a filmstrip. For others, use save('steps.pdf', steps='all').")
        result = self.result
        return render_figure(
            one_step.draw_filmstrip(result) if isinstance(result, one_step.Result) else self.scene
        )

    def save(self, path: str | Path, steps: files.Steps = None, sliders: ControlValues | None = None) -> None:
        """Write the picture (.pdf, .svg, .png), the animation (.gif, .html) or `code` (.py) to `path`.

        `steps` is "all" or a list, and gives a PDF one page for each step. `sliders` lists the values that an
        HTML file offers, as in {"eta": [0.5, 1]}. By default it offers a few values of the first controls.
        """
        files.save_file(self, path, steps, sliders)
