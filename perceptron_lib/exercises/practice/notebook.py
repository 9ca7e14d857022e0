"""Practice as a Jupyter widget."""

from html import escape
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from ..._utils.course_file import get_convention, get_course_id
from ..._utils.files import validate_output_path
from ...explore import assets
from ...explore.jupyter.cell_output import CellOutput
from ...explore.jupyter.workarounds import wrap_for_main_thread
from .protocol import Request, Response, handle_request
from .results_file import ResultsFile

STORED_TEXT = "(To practise, choose Run ▸ Run All Cells.)"  # shown where there is no kernel


class PracticeWidget(anywidget.AnyWidget):
    """Shows `response`, the latest `Response` with a `note` on where results are kept."""

    _esm = assets.bundle_modules("practice-widget.js") + "export default { render };\n"
    _css = assets.read_assets("practice.css", "practice-widget.css")
    response = traitlets.Dict().tag(sync=True)


class NotebookPractice:
    """Connects a widget to the work file `results_path`, starting at `topic` or else where it left off."""

    def __init__(self, topic: str | None, results_path: str | Path | None) -> None:
        path = None if results_path is None else validate_output_path(results_path, [".json"]).absolute()
        self.results, self.convention = ResultsFile(path, get_course_id()), get_convention()
        request: Request = {"action": "open", "session": self.results.session}
        if topic is not None:
            request = {"action": "start", "session": None, "mode": topic}
        self._response_count = 0
        opening = self._add_note(self._compute_response(request), self._describe_location())
        self.widget = PracticeWidget(response=opening)
        self.widget.on_msg(wrap_for_main_thread(self._handle_widget_message))

    def display(self) -> None:
        """Display the widget. The saved notebook holds no question, so it is the same after every run."""
        stored_html = f'<p class="pl-aside">{escape(STORED_TEXT)}</p>'
        CellOutput(self.widget, lambda: (stored_html, STORED_TEXT)).show({"text/plain": STORED_TEXT})

    def _compute_response(self, request: Request) -> Response:
        return handle_request(request, self.results.history, self.convention, is_themed=True)

    def _describe_location(self) -> str:
        if self.results.path is None:
            return "Your results are kept only until this cell runs again."
        return (
            f"Your results are kept in {self.results.path.name}. "
            "You can hand that file in, or open it on the course's website with “Load my work”."
        )

    def _add_note(self, response: Response, note: str, is_warning: bool = False) -> dict[str, Any]:
        """Return `response` with `note`, and with a number so that an equal response is still sent."""
        self._response_count += 1
        return {**response, "note": note, "isWarning": is_warning, "number": self._response_count}

    def _handle_widget_message(self, _widget: object, request: Request, _buffers: object) -> None:
        response = self._compute_response(request)
        try:
            self.results.record_response(response)
        except (OSError, ValueError) as error:
            self.widget.response = self._add_note(
                response, f"Your results are not being saved. {error}", True
            )
        else:
            self.widget.response = self._add_note(response, self._describe_location())
