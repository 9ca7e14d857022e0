"""The panel's widgets. Each changes one of the `TableChoices`, after which the table is read and analysed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import numpy as np

from ....datasets import standardise
from ....datasets.real import PENGUIN_FEATURES, PENGUIN_FILE, find_package_file
from ....figures import FIGURES
from ....tables.column import Column
from ....tables.formats import Source, load_content
from ....tables.options import AmbiguousInputError, ReadOptions
from ....tables.table import Table
from ..cell_output import CellOutput, render_notice
from ..explorer import Explorer
from ..workarounds import wrap_for_main_thread
from . import report
from .choices import TableChoices
from .preview import Preview, set_menu, set_visible
from .questions import QuestionMenus
from .upload import UploadButton

VIEWS = ("training", "proof", "noise", "relatives", "kernel", "mlp")
CLASS_MENUS = {"minus": "class t = −1", "plus": "class t = +1"}
PLOT_MENUS = {"x": "horizontal axis", "y": "vertical axis", "view": "explorer"}
UPLOAD_STATUS = "Uploading…"


class TablePanel:
    """`table` holds the chosen rows and columns, `report` the text about them, and `lab` the explorer."""

    def __init__(self, file: Source | None, options: ReadOptions) -> None:
        self.lab: Explorer | None = None
        self.report, self._file_name, self._is_busy = "", "", False
        self._choices: TableChoices | None = None
        self._chosen_axes: dict[str, str] = {}
        self._create_widgets()
        self.output = CellOutput(self.widget, self._render_stored_copy)
        name = Path(file).name if isinstance(file, str | Path) else ""
        if file is None:
            file = find_package_file(PENGUIN_FILE)
            if not options.schema:
                label, features = options.label or "species", options.features or PENGUIN_FEATURES
                options = replace(options, label=label, features=features)
        self._run_action(partial(self._open_file, name, file, options))

    def _create_widgets(self) -> None:
        upload = UploadButton(self._show_upload_progress, self._open_file)
        receive = wrap_for_main_thread(
            lambda _, *args: self._run_action(partial(upload.handle_message, *args))
        )
        upload.on_msg(receive)
        path = widgets.Text(description="or a path", continuous_update=False)
        self.controls: dict[str, Any] = {"upload": upload, "path": path}
        self.controls |= {
            name: widgets.Dropdown(description=text) for name, text in (CLASS_MENUS | PLOT_MENUS).items()
        }
        set_menu(self.controls["view"], list(VIEWS), VIEWS[0])
        self._observe(path, lambda _: self._open_path())
        for side, name in enumerate(CLASS_MENUS):
            self._observe(self.controls[name], partial(self._set_class, side))
        for name in PLOT_MENUS:
            self._observe(self.controls[name], partial(self._set_plot_option, name))
        self.questions = QuestionMenus(self._observe, self._set_options)
        self.preview = Preview(self._observe, self._set_role)

        def create_row(*names: str) -> Any:
            return widgets.HBox([self.controls[name] for name in names]).add_class("pl-menu-row")

        self._text, self._stage, self._class_row = widgets.HTML(), widgets.VBox(), create_row(*CLASS_MENUS)
        self._progress = widgets.FloatProgress(max=1, layout={"visibility": "hidden", "height": "12px"})
        caption = widgets.Label("Two of the features, standardised:")
        self._plot_box = widgets.VBox([caption, create_row(*PLOT_MENUS), self._stage])
        inputs = [create_row("upload", "path"), self.questions.widget, self.preview.widget, self._class_row]
        self.widget = widgets.VBox([*inputs, self._progress, self._text, self._plot_box])
        self.widget.add_class("pl-table-panel")

    def __getitem__(self, name: str) -> Any:
        return self.controls[name].value

    @property
    def table(self) -> Table:
        """The table for the current choices."""
        if not (self._choices and self._choices.table):
            raise ValueError(f"The panel has no table yet. Its report says: {self.report}")
        return self._choices.table

    # Actions

    def _show_upload_progress(self, name: str, fraction: float) -> None:
        self._close_file(name)
        self._set_report(UPLOAD_STATUS, fraction)

    def _get_path(self) -> str:
        """Return the typed path, without the quotation marks that Windows copies with it."""
        return self["path"].strip().strip('"')

    def _open_path(self) -> None:
        if path := self._get_path():
            self._open_file(path, path)

    def _close_file(self, next_name: str) -> None:
        """Discard the choices and results of the current file."""
        self._file_name, self._choices, self._chosen_axes = next_name, None, {}
        self._set_explorer(None)
        self.questions.clear()
        self._update_menus()
        if next_name != self._get_path():
            self.controls["path"].value = ""

    def _open_file(self, name: str, file: Source, options: ReadOptions | None = None) -> None:
        self._close_file(name)
        self._choices = TableChoices(load_content(file), options or ReadOptions())
        self._analyse_table()

    def _set_options(self, keywords: dict[str, Any]) -> None:
        if self._choices:
            self._choices.set_options(keywords)
            self._analyse_table()

    def _set_role(self, column: Column, role: str) -> None:
        if self._choices:
            self._choices.set_role(column, role)
            self._analyse_table()

    def _set_class(self, side: int, change: Any) -> None:
        if self._choices:
            self._choices.set_class(side, change.new)
            self._analyse_table()

    def _set_plot_option(self, name: str, change: Any) -> None:
        self._chosen_axes[name] = change.new
        self._plot_features()

    def _analyse_table(self) -> None:
        """Read the table for the current choices, report on it, and plot two of its features."""
        assert self._choices is not None
        self._set_report("Reading…")
        self.questions.hide_unanswered()
        try:
            table = self._choices.read()
        finally:
            self._update_menus()
        summary = "\n\n".join(filter(None, [str(table), report.format_leakage_warning(table)]))
        self._set_report(summary)
        findings = report.compute_findings(
            table, lambda text, done: self._set_report(f"{summary}\n\n{text}", done)
        )
        self._set_report(f"{summary}\n\n{findings}")
        correlations = np.abs(standardise(table.X).T @ table.t)
        ranked = [table.features[index] for index in np.argsort(-correlations, kind="stable")]
        chosen = {axis: name for axis in "xy" if (name := self._chosen_axes.get(axis)) in table.features}
        defaults = iter([name for name in ranked if name not in chosen.values()])
        for axis in "xy":
            set_menu(self.controls[axis], list(table.features), chosen.get(axis) or next(defaults, ranked[0]))
        self._plot_features()

    def _plot_features(self) -> None:
        table, names = self.table, [self["x"], self["y"]]
        X = standardise(table.X[:, [table.features.index(name) for name in names]])
        self._set_explorer(
            Explorer(FIGURES[self["view"]], X=X, t=table.t, names=names, classes=table.classes)
        )

    # Widget state

    def _observe(self, widget: Any, action: Callable[[Any], None]) -> None:
        """Run `action` with each change that the user makes to the value of `widget`."""
        widget.observe(
            wrap_for_main_thread(lambda change: self._run_action(partial(action, change))), "value"
        )

    def _run_action(self, action: Callable[[], None]) -> None:
        """Call `action`. If it fails, replace the results of earlier choices with its message."""
        if self._is_busy:  # the change comes from an action that is setting a widget
            return
        self._is_busy = True
        try:
            action()
        except AmbiguousInputError as error:
            self.questions.show_question(error)
            self._show_error(f"{error.question} Answer in the menu above.")
        except OSError as error:
            self._show_error(f"The file cannot be opened: {error.strerror or error}.")
        except ValueError as error:
            self._show_error(str(error))
        except KeyboardInterrupt:
            self._show_error("Stopped. Change any choice to start again.")
        except Exception as error:
            self._show_error(f"The panel failed with {error!r}.")
            raise
        finally:
            self._is_busy = False
            if not self.report.endswith(UPLOAD_STATUS):
                self._progress.layout.visibility = "hidden"
            self.output.schedule_update()

    def _update_menus(self) -> None:
        choices = self._choices
        self.preview.update(choices)
        set_visible(self._class_row, bool(choices and choices.class_counts))
        if choices:
            self.questions.show_overrides(choices)
        if choices and choices.class_counts:
            options = [(f"{value} ({count:,})", value) for value, count in choices.class_counts.items()]
            for name, value in zip(CLASS_MENUS, choices.class_pair, strict=True):
                set_menu(self.controls[name], options, value)

    def _show_error(self, text: str) -> None:
        if self._choices:
            self._choices.table = None
        self._set_explorer(None)
        self._set_report(text)

    def _set_report(self, text: str, progress: float = 0) -> None:
        self.report = f"{self._file_name}\n{text}".strip()
        self._progress.value, self._progress.layout.visibility = progress, "visible"
        self._text.value = f'<pre class="pl-report">{escape(self.report)}</pre>'

    def _set_explorer(self, explorer: Explorer | None) -> None:
        previous, self.lab = self.lab, explorer
        self._stage.children = [explorer.widget] if explorer else []
        set_visible(self._plot_box, bool(explorer))
        if explorer:
            explorer.listeners.append(self.output.schedule_update)
            self.output.on_stored = explorer.screen.send
        if previous:
            previous.close()

    # Cell output

    def __repr__(self) -> str:
        if not self.lab:
            return self.report
        return f"{self.report}\n\nOn {self['x']} and {self['y']} alone: {self.lab}"

    def _render_stored_copy(self) -> tuple[str, str]:
        """Return the HTML and the plain text that the notebook keeps for when the kernel has stopped."""
        html = render_notice("This is a stored report. To make it live, choose Run ▸ Run All Cells.")
        html += f"<pre>{escape(self.report)}</pre>"
        return html + (self.lab.render_stored_figure() if self.lab else ""), repr(self)

    def _ipython_display_(self) -> None:
        image = {"image/png": self.lab._repr_png_()} if self.lab else {}
        declaration = self.lab.build_declaration() | {"report": self.report} if self.lab else {}
        self.output.show({**image, "text/plain": repr(self)}, {"perceptron_lib": declaration})
