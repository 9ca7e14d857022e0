"""Check that a notebook's tags are known, form whole exercises and predictions, and fit its outputs."""

import re
from collections.abc import Iterator, Sequence

from nbformat import NotebookNode

from perceptron_lib._utils.cell_roles import (
    MARKDOWN_ROLES,
    Modifier,
    Role,
    get_role,
    get_tags,
    has_tag,
    is_published,
)
from perceptron_lib.exercises.feedback.verdict import HEADINGS
from perceptron_lib.explore.jupyter.saved_edits import MAX_STORED_POINTS
from perceptron_lib.publish.outline import suggest_name

from ..course import Notebook
from ..markdown import OPTION_LINE
from ..stored_outputs import get_declaration

KNOWN_TAGS = sorted(tag.value for tag in {*Role, *Modifier})
FOREIGN_TAG_PREFIX = "nbval-"
ID_PATTERN = re.compile(r"[A-Za-z0-9][\w-]*", re.ASCII)  # of an exercise or a prediction
# The tags of the cells that must occur together, in this order, and a description of them.
TAG_SEQUENCES: dict[Sequence[str], str] = {
    (Role.EXERCISE, Role.ANSWER, Role.CHECK): (
        "An exercise is a Markdown cell tagged exercise, a code cell tagged answer, and one tagged check."
    ),
    (Role.PREDICT, Modifier.PREDICT_EVIDENCE, Role.PREDICT_ANSWER): (
        "A prediction is a Markdown cell tagged predict, a code cell tagged predict-evidence, and a Markdown "
        "cell tagged predict-answer."
    ),
}


def find_tag_problems(notebook: Notebook) -> Iterator[str]:
    """Yield each problem that the tags and the metadata of `notebook` have, whatever its outputs."""
    cells = notebook.document.cells
    problems = [f"{notebook.locate(cell)}: {text}" for cell in cells for text in _check_cell_tags(cell)]
    if get_tags(cells[0]) and not problems:
        problems.append(f"{notebook.locate(cells[0])}: the title cell takes no tag. Remove its tags.")
    yield from problems
    if not problems:  # a mistyped tag would also be reported as a missing one
        for tags, description in TAG_SEQUENCES.items():
            yield from _check_sequence(notebook, tags, description)


def _check_cell_tags(cell: NotebookNode) -> Iterator[str]:
    for tag in get_tags(cell):
        if tag not in KNOWN_TAGS and not tag.startswith(FOREIGN_TAG_PREFIX):
            suggestion = suggest_name(tag.lower(), KNOWN_TAGS) or f" The tags are {', '.join(KNOWN_TAGS)}."
            yield f"unknown tag {tag!r}.{suggestion} Correct it, or remove it."
    if len(roles := [tag for tag in get_tags(cell) if tag in Role]) > 1:
        yield f"a cell has one role, but this one is tagged {' and '.join(roles)}. Split the cell."
    elif roles:
        expected_type = "markdown" if get_role(cell) in MARKDOWN_ROLES else "code"
        if cell.cell_type != expected_type:
            yield (
                f"the tag {roles[0]} belongs on a {expected_type} cell, but this is a {cell.cell_type} cell. "
                "Move the tag, or change the cell's type."
            )
        elif get_role(cell) is Role.PREDICT:
            yield from _check_prediction(cell)


def _check_prediction(cell: NotebookNode) -> Iterator[str]:
    letters = [option[0].removeprefix("- **")[0] for option in OPTION_LINE.finditer(cell.source)]
    if len(letters) < 2:
        yield "a prediction needs at least two options. Write each on a line, as: - **a.** text"
        return
    match cell.metadata.get("perceptron"):
        case {"id": str(name), "answer": answer} if ID_PATTERN.fullmatch(name) and answer in letters:
            return
    yield (
        f"a prediction needs an id, and an answer from {letters}. In Property Inspector ▸ Advanced Tools, "
        'add to the cell\'s metadata: "perceptron": {"version": 1, "id": "my-prediction", "answer": "a"}'
    )


def _check_sequence(notebook: Notebook, tags: Sequence[str], description: str) -> Iterator[str]:
    """Yield a problem for the first break in the repetition of `tags` over the published cells."""
    tagged = [
        (tag, cell)
        for cell in notebook.document.cells
        if is_published(cell)
        for tag in tags
        if tag in get_tags(cell)
    ]
    for index, (tag, cell) in enumerate(tagged):
        if tag != (expected := tags[index % len(tags)]):
            yield (
                f"{notebook.locate(cell)}: it is tagged {tag}, but a non-empty cell tagged {expected} must "
                f"come before it. {description} Add the missing cell or tag."
            )
            return
    if remainder := len(tagged) % len(tags):
        yield (
            f"{notebook.locate(tagged[-1][1])}: no cell tagged {tags[remainder]} follows it. {description} "
            "Add the missing cell or tag."
        )


def find_output_problems(notebook: Notebook) -> Iterator[str]:
    """Yield a problem for each published cell of `notebook` whose current outputs contradict its role."""
    for cell in notebook.document.cells:
        if cell.cell_type == "code" and is_published(cell) and (problem := _check_outputs(cell)):
            yield f"{notebook.locate(cell)}: {problem}"


def _check_outputs(cell: NotebookNode) -> str | None:
    role = get_role(cell)
    declarations = [output.get("metadata", {}).get("perceptron_lib", {}) for output in cell.outputs]
    names = [declaration["exercise"] for declaration in declarations if "exercise" in declaration]
    figure_count = sum("figure" in declaration for declaration in declarations)
    if names and role is not Role.CHECK:
        return (
            f"it checks the exercise {names[0]!r}, but is not tagged check. "
            f"{TAG_SEQUENCES[Role.EXERCISE, Role.ANSWER, Role.CHECK]} Add those tags, or notebook-only."
        )
    if role is Role.CHECK:
        if len(names) != 1:
            return f"it must display one verdict, got {len(names)}. End it with pl.exercises.check(...)."
        if not ID_PATTERN.fullmatch(names[0]):
            return (
                f"the name {names[0]!r} must have only ASCII letters, digits, _ and -. Rename the exercise."
            )
        if any(
            output.get("data", {}).get("text/plain", "").startswith(HEADINGS["right"])
            for output in cell.outputs
        ):
            return (
                "the cell tagged answer above it holds the right answer, which students would see. "
                "Put the ... back, run the notebook, and save it."
            )
    if figure_count and role not in (Role.FIGURE, Role.DEFINITION):
        return "it displays a live figure, but is not tagged figure. Give it that role tag, and no other."
    if figure_count > 1:
        return f"it displays {figure_count} live figures. Give each its own cell, tagged figure."
    if role is Role.FIGURE and not figure_count:
        return (
            "it is tagged figure, but displays no live figure. End it with a call "
            "such as pl.explore.training(), or remove the tag. A matplotlib plot takes the tag drawing."
        )
    figure = get_declaration(cell, "figure")
    if "call" in figure and not all(part.isidentifier() for part in figure["call"].split(".")):
        return f"its Figure is named {figure['call']!r}. Name it after the variable that opens it."
    has_own_model = "arguments" in figure and figure["figure"] != "explore_rule"
    if figure and ("state" not in figure or has_own_model) and not has_tag(cell, Modifier.STATIC):
        cause = (
            "it takes a model from the notebook"
            if has_own_model
            else f"it has over {MAX_STORED_POINTS:,} points"
        )
        return f"its figure cannot be live on the site: {cause}. For a still picture, add the tag static."
    if role in (Role.EXAMPLE, Role.DRAWING) and get_declaration(cell, "widget"):
        return (
            "it displays a Jupyter widget, which needs a kernel. Use a live figure (docs/your-course.md), "
            "or tag the cell notebook-only."
        )
    return None
