"""Build small courses for the tests of the build."""

from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from perceptron_lib.publish.cleaning import CHECKSUM_KEY
from tools.outputs import compute_checksum

ROOT = Path(__file__).parents[2]
SETTINGS = 'id = "sample"\ntitle = "Sample"\n{keys}\n[[sections]]\ntitle = "Week 1"\nlessons = {lessons}\n'


def create_text(source, *tags, **metadata):
    return new_markdown_cell(source, metadata={"tags": list(tags), **metadata})


def create_code(source, *tags, printed=None, declared=None, text=""):
    """Return a cell that was run, and `printed` text or displayed `text` with the metadata `declared`."""
    outputs = [new_output("stream", text=printed)] if printed else []
    if declared:
        outputs.append(
            new_output("display_data", {"text/plain": text}, metadata={"perceptron_lib": declared})
        )
    return new_code_cell(source, execution_count=1, outputs=outputs, metadata={"tags": list(tags)})


def create_exercise(name="01-bias", verdict="This one is not attempted yet."):
    return [
        create_text("### Which?\n\n- **a.** One\n- **b.** Two", "exercise"),
        create_code("answer = ...", "answer"),
        create_code(
            f"pl.exercises.check({name!r}, answer)", "check", declared={"exercise": name}, text=verdict
        ),
    ]


def write_lesson(root, *cells, name="first.ipynb", is_current=True):
    """Write a lesson with `cells` after its title. With `is_current`, the build trusts their outputs."""
    (directory := root / "notebooks").mkdir(exist_ok=True)
    document = new_notebook(cells=[new_markdown_cell(f"# {Path(name).stem.title()}\n\n*Why?*"), *cells])
    if is_current:
        document.metadata[CHECKSUM_KEY] = compute_checksum(document, directory)
    nbformat.write(document, directory / name)


def write_settings(root, lessons=("first.ipynb",), keys=""):
    (root / "notebooks").mkdir(exist_ok=True)
    (root / "notebooks/course.toml").write_text(SETTINGS.format(keys=keys, lessons=list(lessons)))
    (root / "site").mkdir(exist_ok=True)
    (root / "site/index.qmd").touch()
