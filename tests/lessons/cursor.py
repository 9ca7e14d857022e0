"""Execute a lesson's code cells in order, and tie each test to the sentence whose claim it checks."""

import ast
import json
import re
from pathlib import Path

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
LESSON_LINK = re.compile(r"\[((?:[Ll]esson )?\d\d(?:'s)?)\]\(\w+\.ipynb\)")  # tests quote only its text
OPTION_PATTERN = re.compile(r"^- \*\*([a-z])\.\*\* (.+)$", re.MULTILINE)


def load_cells(prefix):
    """Return the cells, as dictionaries, of the one notebook whose file name starts with `prefix`."""
    (path,) = NOTEBOOKS.glob(f"{prefix}*.ipynb")
    return json.loads(path.read_text(encoding="utf-8"))["cells"]


class LessonCursor:
    """A forward-only position in one notebook, with the namespace of the cells executed so far."""

    def __init__(self, prefix):
        cells = load_cells(prefix)
        self.cells = [(cell["cell_type"], LESSON_LINK.sub(r"\1", "".join(cell["source"]))) for cell in cells]
        self.cell_metadata = [cell["metadata"] for cell in cells]
        self.cell_index = 0
        self.namespace = {}
        exec("import numpy as np\nimport perceptron_lib as pl", self.namespace)

    def find_cell(self, cell_type, substring):
        """Advance to the next cell of `cell_type` that contains `substring`, and return its source."""
        for index in range(self.cell_index, len(self.cells)):
            candidate_type, source = self.cells[index]
            if candidate_type == cell_type and substring in source:
                self.cell_index = index
                return source
        raise AssertionError(
            f"No {cell_type} cell at index {self.cell_index} or later contains {substring!r}"
        )

    def assert_text(self, substring):
        """Advance to the next Markdown cell that contains `substring`, and fail if there is none."""
        self.find_cell("markdown", substring)

    def assert_correct_option(self, question, expected_option):
        """Advance to the prediction containing `question`, and check the text of its correct option."""
        options = dict(OPTION_PATTERN.findall(self.find_cell("markdown", question)))
        answer = self.cell_metadata[self.cell_index]["perceptron"]["answer"]
        assert options[answer] == expected_option

    def assert_control_labels(self, lab, *control_names):
        """Check that the lesson quotes, in bold, the label that `lab` gives each of `control_names`."""
        for name in control_names:
            bold_label = f"**{lab.control_specs[name].label}**"
            assert any(bold_label in source for _, source in self.cells), bold_label

    def run_cell(self, substring):
        """Execute the next code cell that contains `substring`, and return its last expression's value."""
        *statements, last_statement = ast.parse(self.find_cell("code", substring)).body
        self.cell_index += 1
        if not isinstance(last_statement, ast.Expr):
            statements, last_statement = [*statements, last_statement], ast.parse("None").body[0]
        exec(compile(ast.Module(statements, []), "<cell>", "exec"), self.namespace)
        return eval(compile(ast.Expression(last_statement.value), "<cell>", "eval"), self.namespace)
