"""Display a verdict in Jupyter. Hints and the solution stay in the kernel, and out of the saved notebook."""

from collections.abc import Sequence

import ipywidgets as widgets
from IPython.display import display

from ...explore.jupyter.cell_output import CellOutput, get_execute_request
from ..attempts.history import Submission
from ..attempts.kernel import create_metadata_writers, record_attempt
from ..attempts.saved_notebook import METADATA_VERSION

FALLBACK_TEXT = "(Run this cell for hints and the solution.)"  # where widgets cannot be rendered
STORED_TEXT = "(For hints and the solution, choose Run ▸ Run All Cells.)"  # after the kernel has stopped
IMAGE_STYLE = """<style>.pl-note img { max-width: 100%; margin-top: 6px; color-scheme: light }
[data-jp-theme-light="false"] .pl-note img { color-scheme: dark }</style>"""


def display_verdict(html: str, text: str, notes: Sequence[str], submission: Submission) -> None:
    """Record `submission`, and display its verdict as `html` and `text`, with buttons that reveal `notes`."""
    bundle = {"text/plain": text, "text/html": IMAGE_STYLE + html if "<img" in html else html}
    if not submission.exercise:  # the verdict did not come from `check`
        return display(bundle, raw=True)
    request = get_execute_request()
    history = record_attempt(submission, request)
    description = {"version": METADATA_VERSION, "exercise": submission.exercise}
    display(
        bundle,
        raw=True,
        metadata={"perceptron_lib": description | ({"attempts": history} if history else {})},
    )
    stored_html = f'<p class="pl-aside">{STORED_TEXT}</p>'
    buttons = create_help_buttons(notes, submission.status == "right")
    writers = create_metadata_writers(submission.exercise, history, request)
    CellOutput(buttons, lambda: (stored_html, STORED_TEXT), *writers).show({"text/plain": FALLBACK_TEXT})


def create_help_buttons(notes: Sequence[str], is_right: bool) -> widgets.VBox:
    """Return the hint and solution buttons. `notes` holds the HTML of each hint, then of the solution."""
    *remaining_hints, solution = notes
    hint_button = widgets.Button(description="Hint")
    solution_button = widgets.Button(description="Show solution")
    hint_area, solution_area = widgets.HTML(), widgets.HTML()

    def show_next_hint(_button: widgets.Button) -> None:
        if remaining_hints:
            hint_area.value += remaining_hints.pop(0)
        hint_button.description = "Another hint" if remaining_hints else "No more hints"
        hint_button.disabled = not remaining_hints

    def toggle_solution(_button: widgets.Button) -> None:
        solution_area.value = "" if solution_area.value else solution
        solution_button.description = "Hide solution" if solution_area.value else "Show solution"

    hint_button.on_click(show_next_hint)
    solution_button.on_click(toggle_solution)
    buttons = [solution_button] if is_right or not remaining_hints else [hint_button, solution_button]
    return widgets.VBox([widgets.HBox(buttons), hint_area, solution_area])
