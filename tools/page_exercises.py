"""Convert an exercise's cells for a web page. site/src/exercises/ makes them answerable."""

import ast

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from perceptron_lib import exercises
from perceptron_lib._utils.syntax import find_bound_names
from perceptron_lib.exercises.feedback.verdict import Note
from perceptron_lib.worker.exercises import describe_verdict

from .code_html import escape_text, render_code
from .course import ExerciseCells
from .markdown import OPTION_LINE
from .page_context import PageContext, create_html_cell, render_json_script
from .page_program import describe_cells


def convert_question(cell: NotebookNode, page: PageContext) -> list[NotebookNode]:
    """Return the question `cell`, without the options of a multiple choice, which join its answer."""
    if exercises.EXERCISES[_find_exercise(cell, page).name].kind == "choice":
        cell.source = OPTION_LINE.sub("", cell.source)
    return [cell]


def convert_answer(cell: NotebookNode, page: PageContext) -> list[NotebookNode]:
    """Return the element that the page's script turns into buttons, fields or an editor for `cell`."""
    exercise = _find_exercise(cell, page)
    name, number = exercise.name, 1 + page.notebook.exercises.index(exercise)
    [description] = (item for item in describe_cells(page.notebook) if item["id"] == cell.id)
    config: dict[str, object] = {"name": name, "cellId": cell.id}
    form = create_html_cell(render_code(cell.source))
    if description["kind"] != "code":
        config |= _describe_stub(cell.source, list(description["parts"]))
    if description["kind"] == "choice" and (options := OPTION_LINE.findall(exercise.question.source)):
        # These verdicts are computed now, so that a choice is answered at once, and without Python.
        letters = [option.removeprefix("- **")[0] for option in options]
        config["verdicts"] = {letter: describe_verdict(exercises.check(name, letter)) for letter in letters}
        form = new_markdown_cell("\n".join(["::: pl-options", *map(str.strip, options), ":::"]))
    attributes = f'id="exercise-{escape_text(name)}" role="group" aria-label="Exercise {number}"'
    return [
        create_html_cell(f'<div class="pl-exercise" {attributes}><div class="pl-answer">'),
        form,
        create_html_cell(f"</div>{_render_help(name)}{render_json_script(config)}</div>"),
    ]


def _find_exercise(cell: NotebookNode, page: PageContext) -> ExerciseCells:
    """Return the exercise whose question or stub is `cell`."""
    return next(item for item in page.notebook.exercises if cell.id in (item.question.id, item.stub.id))


def _describe_stub(stub: str, names: list[str]) -> dict[str, object]:
    """Return a field for each of `names`, described by its comment in `stub`, and the stub's other code."""
    lines = stub.split("\n")
    comments, other_statements = dict.fromkeys(names, ""), []
    for statement in ast.parse(stub).body:
        if bound_names := find_bound_names(statement) & set(names):
            comments |= dict.fromkeys(bound_names, lines[statement.lineno - 1].partition("#")[2].strip())
        else:
            other_statements.append(f"{ast.get_source_segment(stub, statement)}\n")
    fields = [{"name": name, "comment": comment} for name, comment in comments.items()]
    return {"fields": fields, "preamble": "".join(other_statements)}


def _render_help(name: str) -> str:
    """Return the hints and the solution of the exercise `name`, each in a closed element."""
    hints = [exercises.hint(name, index + 1) for index in range(len(exercises.EXERCISES[name].hints))]
    return f'<div class="pl-help">{"".join(map(_render_note, [*hints, exercises.solution(name)]))}</div>'


def _render_note(note: Note) -> str:
    text = f"<p>{escape_text(note.text)}</p>" if note.text else ""
    code = render_code(note.code) if note.code else ""
    return f"<details><summary>{note.heading.rstrip('.')}</summary>{text}{code}</details>"
