"""Word each worksheet question, and work out its answer, for given data."""

from dataclasses import dataclass
from math import isclose

import numpy as np

from ..._core.arithmetic import compute_scores
from ..._core.run import Run
from ..._utils.text import format_count
from ..._utils.validation import Array
from ...perceptron import compute_criterion, features
from .notation import POINT_NAMES, Notation, format_numbers, format_vector


@dataclass(frozen=True)
class Question:
    """A worksheet question."""

    title: str
    text: str
    working: tuple[str, ...]  # lines of the worked answer
    has_grid: bool = False  # whether the printed sheet has axes to draw on


def describe_score(notation: Notation, w: Array, x: Array) -> str:
    """Return the calculation of the score and the prediction of the point `x`."""
    scores = compute_scores(w, x[None], True)
    prediction = notation.format_prediction(notation.predict_targets(scores)[0])
    calculation = f"$wᵀφ = {notation.format_score_sum(w, x)} = {format_numbers(scores)}$, so {prediction}."
    return notation.translate_symbols(calculation)


def create_score_question(notation: Notation, text: str, w: Array, X: Array) -> Question:
    """Return the question `text`, whose answer is the score and prediction of each row of `X`."""
    working = (f"{name}: {describe_score(notation, w, x)}" for name, x in zip(POINT_NAMES, X, strict=False))
    return Question("Scores and predictions", text, tuple(working))


def create_criterion_question(notation: Notation, text: str, w: Array, X: Array, t: Array) -> Question:
    """Return the question `text`, whose answer is the misclassified set and the perceptron criterion."""
    scores = compute_scores(w, X, True)
    is_misclassified = notation.find_misclassified(scores, t)
    names = ", ".join(POINT_NAMES[row] for row in np.flatnonzero(is_misclassified)) or "none"
    tie_remark = " A misclassified tie adds nothing." if (is_misclassified & (scores == 0)).any() else ""
    terms = [format_numbers(term) for term in -(t * scores)[is_misclassified]]
    total = format_numbers(compute_criterion(t * scores))
    working = (
        notation.translate_symbols(f"The signed scores $t wᵀφ$ are ${format_numbers(t * scores)}$."),
        f"Misclassified: {names}.{tie_remark}",
        f"$Eₚ = {' + '.join(terms)} = {total}$." if len(terms) > 1 else f"$Eₚ = {total}$.",
    )
    return Question("The perceptron criterion", text, working)


def describe_training_task(notation: Notation, X: Array, t: Array, run: Run, eta: float = 1) -> str:
    """Return the instructions that reproduce `run`."""
    is_converged = run.status == "converged"
    duration = (
        "until an epoch has no mistakes" if is_converged else f"for {format_count(run.epochs, 'epoch')}"
    )
    return (
        f"Take {notation.format_labelled_points(X, t)}. From {notation.format_weights(run.weights[0])} "
        f"with learning rate $η = {format_numbers(eta)}$, train in that order {duration}."
    )


def create_trace_question(notation: Notation, X: Array, t: Array, run: Run, eta: float = 1) -> Question:
    """Return the question that asks for the weights after each update of `run`."""
    working = []
    for index, (visit, row) in enumerate(zip(run.visits, run.updates, strict=True)):
        signed_score = t[row] * compute_scores(run.weights[index], X[[row]], True)
        calculation = (
            f"$t wᵀφ = {format_numbers(signed_score)}$, so {notation.format_weights(run.weights[index + 1])}."
        )
        working.append(
            f"Epoch {visit // len(t) + 1}, {POINT_NAMES[row]}: {notation.translate_symbols(calculation)}"
        )
    endings = {
        "converged": f"No other visit is a mistake, so the run converges in epoch {run.epochs}.",
        "cycled": "No other visit is a mistake. The weights have repeated, so the run never converges.",
        "capped": "No other visit is a mistake. No epoch has been free of mistakes yet.",
    }
    text = f"{describe_training_task(notation, X, t, run, eta)} List the weights after each update."
    return Question("The update rule", text, (*working, endings[run.status]))


def describe_margin_weights(notation: Notation, u: Array) -> str:
    """Return the weights `u`, with the reminder that a separate bias needs."""
    return notation.format_weights(u, "u") + (
        " (include $b$ in their norm)" if notation.convention.separate_bias else ""
    )


def describe_margin_task(notation: Notation, X: Array, t: Array, u: Array) -> str:
    """Return the sentences that give the points `X`, their targets `t` and the maximum-margin weights `u`."""
    return (
        f"Take {notation.format_labelled_points(X, t)}. "
        f"The weights {describe_margin_weights(notation, u)} have the maximum margin on $φ$."
    )


def create_bound_question(notation: Notation, text: str, X: Array, t: Array, u: Array) -> Question:
    """Return the question `text`, whose answer is R, the margin of `u`, and the mistake bound."""
    squared_norms, signed_scores = (features(X) ** 2).sum(axis=1), t * compute_scores(u, X, True)
    squared_radius, squared_norm, min_score = map(
        format_numbers, (squared_norms.max(), u @ u, signed_scores.min())
    )
    bound = squared_norms.max() * (u @ u) / signed_scores.min() ** 2
    relation = "=" if isclose(bound, round(bound, 2), rel_tol=1e-12) else "≈"
    score_symbol, norm_symbol = (
        ("t(wᵀx + b)", "‖(b, w)‖") if notation.convention.separate_bias else ("t uᵀφ", "‖u‖")
    )
    working = (
        f"The values of $‖φ‖²$ are ${format_numbers(squared_norms)}$, so $R = √{squared_radius}$.",
        f"The signed scores ${score_symbol}$ are ${format_numbers(signed_scores)}$ "
        f"and ${norm_symbol} = √{squared_norm}$, so $γ = {min_score}/√{squared_norm}$.",
        f"The mistake bound is $(R/γ)² = {squared_radius} × {squared_norm} / {min_score}² "
        f"{relation} {format_numbers(round(bound, 2))}$.",
    )
    return Question("The mistake bound", text, working)


def describe_separator(notation: Notation, w: Array, X: Array, t: Array) -> tuple[str, ...]:
    """Return the working that shows that `w` separates the points `X` with targets `t`."""
    signed_scores = t * compute_scores(w, X, True)
    return (
        f"Linearly separable. One solution is {notation.format_weights(w)}.",
        notation.translate_symbols(
            f"Its signed scores $t wᵀφ$ are ${format_numbers(signed_scores)}$, all positive."
        ),
    )


def describe_crossing(point: Array) -> tuple[str, ...]:
    """Return the working for data whose segments AB and CD cross at `point`."""
    return (
        f"Not linearly separable. The segments AB and CD meet at ${format_vector(point)}$.",
        "That point would have to be on both sides of the decision boundary.",
    )
