"""A two-phase simplex solver with the interface of SciPy's `linprog`, for the browser, which lacks SciPy.

The tableau has a row for each basic variable, and a last row for the objective.
Row i reads basic[i] = tableau[i, 0] − Σ tableau[i, j] · nonbasic[j], and the objective is maximised.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .._utils.validation import Array

TOLERANCE = 1e-9
MAX_PIVOT_COUNT = 50_000
MAX_DEGENERATE_PIVOT_COUNT = 200  # after this many in a row, Bland's rule prevents cycling
AUXILIARY_VARIABLE = -1
MESSAGES = {
    0: "Optimization terminated successfully.",
    1: "The iteration limit was reached.",
    2: "The problem is infeasible.",
    3: "The problem is unbounded.",
}


class LinearProgramResult(NamedTuple):
    """The main fields of SciPy's result. `x` and `fun` are None unless `success` is true."""

    success: bool
    status: int  # a key of MESSAGES
    message: str
    x: Array | None = None
    fun: float | None = None


def linprog(
    c: ArrayLike,
    A_ub: ArrayLike | None = None,
    b_ub: ArrayLike | None = None,
    A_eq: ArrayLike | None = None,
    b_eq: ArrayLike | None = None,
    bounds: object = (0, None),
    method: str = "highs",
) -> LinearProgramResult:
    """Minimise `c @ x` subject to `A_ub @ x <= b_ub`, `A_eq @ x == b_eq` and `bounds`. `method` is unused."""
    costs = np.asarray(c, float)
    count = len(costs)
    lower, upper = np.broadcast_to(np.array((0, None) if bounds is None else bounds, float), (count, 2)).T
    inequalities, equalities = _join_sides(A_ub, b_ub, count), _join_sides(A_eq, b_eq, count)
    lower_rows = -np.column_stack([lower, np.eye(count)])[np.isfinite(lower)]
    upper_rows = np.column_stack([upper, np.eye(count)])[np.isfinite(upper)]
    rows = np.vstack([inequalities, equalities, -equalities, lower_rows, upper_rows])
    rows /= np.abs(rows[:, 1:]).max(axis=1, keepdims=True).clip(min=TOLERANCE)
    # Each variable is the difference of two non-negative ones.
    tableau = Tableau(np.column_stack([rows, -rows[:, 1:]]))
    status = tableau.find_feasible_point() or tableau.minimise(np.append(costs, -costs))
    if status:
        return LinearProgramResult(False, status, MESSAGES[status])
    x = np.subtract(*tableau.get_solution(2 * count).reshape(2, count))
    return LinearProgramResult(True, status, MESSAGES[status], x, float(costs @ x))


def _join_sides(A: ArrayLike | None, b: ArrayLike | None, variable_count: int) -> Array:
    """Return the matrix [b, A], which has no rows if both are None."""
    matrix = np.empty((0, variable_count)) if A is None else np.asarray(A, float)
    limits = np.ravel(np.asarray([] if b is None else b, float))
    if matrix.shape != (len(limits), variable_count):
        raise ValueError(
            f"With {len(limits)} right-hand sides and {variable_count} variables, the constraint matrix must "
            f"have shape {(len(limits), variable_count)}, got {matrix.shape}."
        )
    return np.column_stack([limits, matrix])


class Tableau:
    """The constraints A x ≤ b and x ≥ 0, given as `rows` = [b, A]. Its methods return a key of MESSAGES."""

    def __init__(self, rows: Array) -> None:
        row_count, variable_count = len(rows), rows.shape[1] - 1
        self.entries = np.vstack([np.column_stack([rows, -np.ones(row_count)]), np.zeros(variable_count + 2)])
        self.nonbasic = np.append(np.arange(variable_count), AUXILIARY_VARIABLE)
        self.basic = variable_count + np.arange(row_count)

    def find_feasible_point(self) -> int:
        """Minimise an auxiliary variable that relaxes every constraint, and then remove it."""
        if (self.entries[:-1, 0] < 0).any():
            self.entries[-1, -1] = 1
            self._pivot(int(self.entries[:-1, 0].argmin()), len(self.nonbasic))
            if status := self._improve_objective():
                return status
            if self.entries[-1, 0] < -TOLERANCE:
                return 2
            for row in np.flatnonzero(self.basic == AUXILIARY_VARIABLE):
                self._pivot(int(row), 1 + int(np.abs(self.entries[row, 1:]).argmax()))
        self.entries[:, 1:][:, self.nonbasic == AUXILIARY_VARIABLE] = 0
        return 0

    def minimise(self, costs: Array) -> int:
        """Minimise `costs @ x`, starting from a feasible point."""
        all_costs = np.append(costs, np.zeros(len(self.basic) + 1))  # slack variables cost nothing
        self.entries[-1] = np.append(0, all_costs[self.nonbasic]) - all_costs[self.basic] @ self.entries[:-1]
        return self._improve_objective()

    def get_solution(self, variable_count: int) -> Array:
        """Return the values of the first `variable_count` variables."""
        values = np.zeros(len(self.basic) + len(self.nonbasic))
        values[self.basic] = self.entries[:-1, 0]
        return values[:variable_count]

    def _improve_objective(self) -> int:
        degenerate_count = 0
        for _ in range(MAX_PIVOT_COUNT):
            reduced_costs = self.entries[-1, 1:]
            [columns] = np.nonzero(reduced_costs < -TOLERANCE)
            if not len(columns):
                return 0
            use_bland_rule = degenerate_count > MAX_DEGENERATE_PIVOT_COUNT
            column = 1 + columns[(self.nonbasic if use_bland_rule else reduced_costs)[columns].argmin()]
            [rows] = np.nonzero(self.entries[:-1, column] > TOLERANCE)
            if not len(rows):
                return 3
            ratios = self.entries[rows, 0].clip(min=0) / self.entries[rows, column]
            rows = rows[ratios <= ratios.min() + TOLERANCE**1.5]
            degenerate_count = degenerate_count + 1 if ratios.min() < TOLERANCE else 0
            self._pivot(
                rows[(self.basic if use_bland_rule else -self.entries[:-1, column])[rows].argmin()], column
            )
        return 1

    def _pivot(self, row: int, column: int) -> None:
        """Exchange the basic variable of `row` with the nonbasic variable of `column`."""
        pivot, pivot_column = self.entries[row, column], self.entries[:, column].copy()
        pivot_row = self.entries[row] / pivot
        self.entries -= np.outer(pivot_column, pivot_row)
        self.entries[row], self.entries[:, column] = pivot_row, -pivot_column / pivot
        self.entries[row, column] = 1 / pivot
        self.basic[row], self.nonbasic[column - 1] = self.nonbasic[column - 1], self.basic[row]
