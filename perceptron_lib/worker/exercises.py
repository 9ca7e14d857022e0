"""Check a reader's answers for the page, by running the exercise's own check cell."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, NoReturn, TypedDict

from ..drawing import svg
from ..exercises.checkers.tracer import StudentError, run_student_code
from ..exercises.feedback.verdict import Verdict
from .fields import find_blank_fields
from .namespace import (
    Cell,
    CellError,
    Names,
    attribute_errors,
    create_names,
    execute_cell,
    get_source,
    isolate_settings,
    run_definitions,
    select_cells,
)

if TYPE_CHECKING:
    from ..exercises.rule_figure import RuleFigure

CELL_DESCRIPTIONS = {"answer": "your answer to an earlier exercise", "imports": "the imports"}


class VerdictView(TypedDict):
    """A verdict as the page shows and stores it."""

    status: str
    heading: str
    message: str
    example: str
    diagnoses: list[str]
    picture: str  # the data URL of an SVG image, or ""


def check_answer(cells: Sequence[Cell], exercise_name: str) -> VerdictView:
    """Return the verdict on the answer to `exercise_name` that is among `cells`."""
    run_definitions(cells)
    answer_cell, check_cell = (cell for cell in cells if cell.get("exercise") == exercise_name)
    if reminder := _describe_blanks(answer_cell):
        return describe_verdict(Verdict("not attempted", reminder))
    dependencies = [*select_cells(cells, answer_cell["id"]), *select_cells(cells, check_cell["id"])[:-1]]
    with isolate_settings():
        try:
            names = _execute_answer([cell for cell in cells if cell in dependencies], answer_cell)
            verdict = execute_cell(check_cell, names)
        except StudentError as error:
            verdict = Verdict("error", str(error))
        if not isinstance(verdict, Verdict):
            raise TypeError(f"The check cell of {exercise_name!r} must end with its call to check.")
        return describe_verdict(verdict)


def describe_verdict(verdict: Verdict) -> VerdictView:
    """Return `verdict` as plain data."""
    return {
        "status": verdict.status,
        "heading": verdict.heading,
        "message": verdict.message,
        "example": verdict.example,
        "diagnoses": list(verdict.diagnoses),
        "picture": svg.render_data_url(scene, themed=False) if (scene := verdict.scene) else "",
    }


def create_rule_figure(cells: Sequence[Cell], exercise_name: str) -> "RuleFigure":
    """Return the training figure for the function that answers `exercise_name` in `cells`."""
    from ..exercises.rule_figure import create_figure_for_rule  # it imports every figure, which is slow

    answer_cell = next(cell for cell in cells if cell.get("exercise") == exercise_name)
    function_name = next(iter(answer_cell["parts"]))
    try:
        with isolate_settings():
            rule = _execute_answer(select_cells(cells, answer_cell["id"]), answer_cell)[function_name]
        if callable(rule):
            return create_figure_for_rule(rule)
        message = f"Your code must define the function {function_name}."
    except StudentError as error:
        message = str(error)

    def raise_error(*_arguments: object) -> NoReturn:  # the figure shows the message as its caption
        raise StudentError(message)

    raise_error.__name__ = function_name  # exported code refers to the rule by its name
    return create_figure_for_rule(raise_error)


def _describe_blanks(answer_cell: Cell) -> str:
    """Return a request to complete `answer_cell`, or "" if no part of it is blank."""
    if answer_cell["kind"] == "code":
        return "" if answer_cell["source"].strip() else "Write your code, and then press Check."
    blank_names = find_blank_fields(answer_cell["source"])
    return f"Enter a value for {', '.join(blank_names)}." if blank_names else ""


def _execute_answer(selected: Sequence[Cell], answer_cell: Cell) -> Names:
    """Execute `selected`, which includes `answer_cell`. Return the globals, or raise StudentError."""
    names = create_names()
    for cell in selected:
        try:
            if cell is answer_cell:
                _execute_traced(cell, names)
            else:
                with attribute_errors(cell):
                    execute_cell(cell, names)
        except CellError as error:
            origin = CELL_DESCRIPTIONS.get(cell["role"], "an example above")
            raise StudentError(f"Your code uses a name from {origin}, which failed.\n{error}") from None
    if missing_names := [name for name in answer_cell["parts"] if name not in names]:
        raise StudentError(f"Your code must define {missing_names[0]}. Keep that name as it was given.")
    return names


def _execute_traced(cell: Cell, names: Names) -> None:
    """Execute `cell` under the checker's limits on lines, time and memory."""
    try:
        compile(get_source(cell), "your answer", "exec")
    except (SyntaxError, ValueError) as error:
        line = (getattr(error, "text", "") or "").strip()
        raise StudentError(f"Python cannot read this: {getattr(error, 'msg', error)}.\n    {line}") from None
    run_student_code(partial(execute_cell, cell, names), names)
