"""The trace of a run: a table with one row for each visit, as homework asks for it."""

import csv
from dataclasses import dataclass
from io import StringIO
from typing import Literal, NamedTuple

import numpy as np

from .._utils.ties import predict_positive
from .._utils.validation import Array
from .arithmetic import dot
from .epochs import iter_chunks
from .problem import Problem
from .schedule import Schedule

type LabelStyle = Literal["±1", "0/1"]

MAX_TRACE_CELLS = 100_000


class Heading(NamedTuple):
    """A column's name, as plain text and in LaTeX."""

    text: str
    latex: str


@dataclass(frozen=True, repr=False)
class Trace:
    """`rows` has a tuple for each visit, with a value for each of `columns`."""

    headings: tuple[Heading, ...]
    rows: tuple[tuple[float | str, ...], ...]

    @property
    def columns(self) -> list[str]:
        """The column names."""
        return [heading.text for heading in self.headings]

    def to_csv(self) -> str:
        """Return the table as CSV text, with every number at full precision."""
        buffer = StringIO()
        csv.writer(buffer, lineterminator="\n").writerows([self.columns, *self.rows])
        return buffer.getvalue()

    def to_markdown(self) -> str:
        """Return the table in Markdown."""
        header, *body = (f"| {' | '.join(row)} |" for row in self._align_cells())
        return "\n".join([header, "|" + "--:|" * len(self.headings), *body])

    def to_html(self) -> str:
        """Return the table in HTML."""
        header, *body = ([cell.strip() for cell in row] for row in self._align_cells())
        head = "".join(f'<th scope="col">{name}</th>' for name in header)
        rows = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in body)
        return f"<table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>"

    def to_latex(self) -> str:
        """Return a `tabular` environment that needs no package, with a rule under each epoch."""
        lines = [rf"\begin{{tabular}}{{{'r' * len(self.headings)}}}", r"\hline"]
        lines.append(" & ".join(heading.latex for heading in self.headings) + r" \\")
        for index, row in enumerate(self.rows):
            if index == 0 or row[0] != self.rows[index - 1][0]:
                lines.append(r"\hline")
            lines.append(" & ".join(map(_format_latex_cell, row)) + r" \\")
        return "\n".join([*lines, r"\hline", r"\end{tabular}"])

    def _align_cells(self) -> list[list[str]]:
        """Return the header and the rows as text, right-aligned in each column."""
        cells = [
            self.columns,
            *([_format_cell(value).replace("-", "−") for value in row] for row in self.rows),
        ]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        return [[cell.rjust(width) for cell, width in zip(row, widths, strict=True)] for row in cells]

    def _repr_markdown_(self) -> str:
        return self.to_markdown()

    def __repr__(self) -> str:
        return "\n".join("  ".join(row) for row in self._align_cells())


def _format_cell(value: float | str) -> str:
    """Format a hand-sized decimal in full, and any other float to six significant digits."""
    if isinstance(value, float) and (abs(value) >= 1e15 or value != round(value, 8)):
        return f"{value:.6g}"
    return np.format_float_positional(value) if isinstance(value, float) else str(value)


def _format_latex_cell(value: float | str) -> str:
    if isinstance(value, str):
        return value
    significand, _, exponent = _format_cell(value).partition("e")
    return rf"${significand} \times 10^{{{int(exponent)}}}$" if exponent else f"${significand}$"


def build_trace(
    problem: Problem, schedule: Schedule, weights: Array, bias: bool, labels: LabelStyle, separate_bias: bool
) -> Trace:
    """Repeat the run whose `weights` are given, and tabulate each of its visits."""
    if labels not in ("±1", "0/1"):
        raise ValueError(f'labels must be "±1" or "0/1", got {labels!r}.')
    negative_label = 0 if labels == "0/1" else -1
    headings = [Heading(name, name) for name in ("epoch", "point", "target", "score", "prediction", "update")]
    headings += [Heading(f"w{j}", f"$w_{{{j}}}$") for j in np.arange(weights.shape[1]) + (not bias)]
    weight_order = np.arange(weights.shape[1])
    if bias and separate_bias:
        headings = [*headings[:6], *headings[7:], Heading("b", "$b$")]
        weight_order = np.roll(weight_order, -1)

    point_indices = schedule.permute(np.arange(schedule.n)).tolist()
    rows: list[tuple[float | str, ...]] = []
    update_count = 0
    for chunk in iter_chunks(problem.learner, schedule, weights[0].copy()):
        for i, is_mistake in zip(chunk.rows.tolist(), chunk.is_mistake.tolist(), strict=True):
            score = dot(weights[update_count], problem.Phi[i])
            update_count += is_mistake
            target = 1 if problem.t[i] > 0 else negative_label
            prediction = 1 if predict_positive(np.array(score), problem.tie_score) else negative_label
            position = (len(rows) // schedule.n + 1, point_indices[i])
            outcome = (target, _convert_number(score), prediction, "yes" if is_mistake else "no")
            rows.append((*position, *outcome, *map(_convert_number, weights[update_count, weight_order])))
    return Trace(tuple(headings), tuple(rows))


def check_trace_size(visit_count: int, weight_count: int) -> None:
    """Raise ValueError if a trace would exceed MAX_TRACE_CELLS."""
    if (cell_count := visit_count * (6 + weight_count)) > MAX_TRACE_CELLS:
        raise ValueError(
            f"The trace would have {visit_count:,} rows and {cell_count:,} cells, over the limit of "
            f"{MAX_TRACE_CELLS:,} cells. Lower max_epochs, or train on fewer points."
        )


def _convert_number(value: float) -> float:
    """Return `value` as an int if it is a whole number below 2⁵³, and otherwise as a float."""
    return int(value) if abs(value) < 2**53 and value == int(value) else float(value)
