"""The browser's `linprog` agrees with SciPy's."""

from itertools import product

import numpy as np
import pytest
from scipy import optimize

import perceptron_lib as pl
from perceptron_lib.worker import simplex


@pytest.mark.parametrize("max_degenerate_count", [simplex.MAX_DEGENERATE_PIVOT_COUNT, -1])
def test_status_and_optimum_match_scipy(max_degenerate_count, monkeypatch):
    monkeypatch.setattr(simplex, "MAX_DEGENERATE_PIVOT_COUNT", max_degenerate_count)
    rng, statuses = np.random.default_rng(0), set()
    for bounds in [(0, None), (None, None), (-2, 3), [(None, 1), (1, None), (0, 0)]] * 60:
        ub_count, eq_count = rng.integers(7), rng.integers(3)
        shapes = [3, (ub_count, 3), ub_count, (eq_count, 3), eq_count]
        c, A_ub, b_ub, A_eq, b_eq = arguments = [rng.integers(-3, 4, shape) for shape in shapes]
        expected = optimize.linprog(*arguments, bounds=bounds, options={"presolve": False})
        actual = simplex.linprog(*arguments, bounds=bounds)
        assert (actual.status, actual.success) == (expected.status, expected.success)
        if actual.success:
            assert actual.fun == pytest.approx(expected.fun, abs=1e-8)
            assert (A_ub @ actual.x <= b_ub + 1e-8).all() and np.allclose(A_eq @ actual.x, b_eq)
        statuses.add(actual.status)
    assert statuses == {0, 2, 3}


def test_feasibility_decides_separability():
    tumours, diagnoses = pl.datasets.breast_cancer()
    datasets = [pl.datasets.gate("".join(bits)) for bits in product("01", repeat=8)]
    datasets += [
        (tumours, diagnoses),
        (pl.datasets.standardise(tumours), diagnoses),
        (tumours[:, :10], diagnoses),
    ]
    datasets += [pl.datasets.iris(("versicolor", "virginica")), pl.datasets.penguins(), pl.datasets.digits()]
    for X, t in datasets:
        Z = t[:, None] * pl.features(X)
        result = simplex.linprog(np.zeros(Z.shape[1]), A_ub=-Z, b_ub=-np.ones(len(Z)), bounds=(None, None))
        assert result.status == (0 if pl.separability(X, t).separable else 2)
        assert not result.success or (Z @ result.x > 0.99).all()


def test_mismatched_shapes_are_named():
    with pytest.raises(ValueError, match=r"must have shape \(1, 2\), got \(1, 3\)"):
        simplex.linprog([1, 1], [[1, 2, 3]], [1])
