"""Write numbers, points and weights in a course's convention. Formulas are Unicode between dollar signs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..._utils.course_file import Convention
from ..._utils.ties import as_tie_score, predict_positive
from ..._utils.validation import Array

POINT_NAMES = "ABCDEFGH"
SUBSCRIPTS = "₁₂₃₄"  # one for each feature
SEPARATE_BIAS_SYMBOLS = {"t wᵀφ": "t(wᵀx + b)", "wᵀφ": "wᵀx + b", "w₀": "b"}  # replaced in this order


def format_numbers(values: ArrayLike) -> str:
    """Return a decimal number, or several separated by commas, with U+2212 as the minus sign."""
    # The data has short decimals, so anything beyond 8 decimals or 14 digits is rounding error.
    numbers = (float(f"{round(float(value), 8):.14g}") + 0.0 for value in np.ravel(values))
    return ", ".join(np.format_float_positional(number, trim="-") for number in numbers).replace("-", "−")


def format_vector(values: ArrayLike) -> str:
    """Return `values` in parentheses."""
    return f"({format_numbers(values)})"


@dataclass(frozen=True)
class Notation:
    """Applies `convention` to question text. Weights are always passed bias first, and targets as ±1."""

    convention: Convention
    feature_count: int = 2

    @property
    def target_symbol(self) -> str:
        """The letter for a point's true class."""
        return "y" if self.convention.labels == "0/1" else "t"

    @property
    def prediction_symbol(self) -> str:
        """The letter for a point's predicted class."""
        return "ŷ" if self.convention.labels == "0/1" else "y"

    def describe_convention(self) -> str:
        """Return the sentences that state the convention on a sheet."""
        phi = f"$φ = (1, {', '.join(f'x{subscript}' for subscript in SUBSCRIPTS[: self.feature_count])})$"
        sentences = [
            f"The score is $wᵀx + b$, and {phi}."
            if self.convention.separate_bias
            else f"The bias comes first, and {phi}."
        ]
        if self.convention.labels == "0/1":
            sentences.append("Labels $y$ are 0 or 1, and $t = 2y − 1$.")
        sentences.append(
            f"A score of 0 predicts ${self.format_label(self.predict_targets(np.zeros(1))[0])}$."
        )
        if self.convention.ties == "mistake":
            sentences.append(self.translate_symbols("A point is misclassified if $t wᵀφ ≤ 0$."))
        else:
            sentences.append("Only a wrong prediction is a mistake.")
        return " ".join(sentences)

    def predict_targets(self, scores: Array) -> Array:
        """Return the ±1 prediction for each of `scores`."""
        return np.where(predict_positive(scores, as_tie_score(self.convention.ties)), 1, -1)

    def find_misclassified(self, scores: Array, t: Array) -> Array:
        """Return whether each point is a mistake under the tie rule."""
        return t * scores <= 0 if self.convention.ties == "mistake" else self.predict_targets(scores) != t

    def format_label(self, target: int) -> str:
        negative, positive = ("0", "1") if self.convention.labels == "0/1" else ("−1", "+1")
        return positive if target > 0 else negative

    def format_prediction(self, target: int) -> str:
        return f"${self.prediction_symbol} = {self.format_label(target)}$"

    def format_points(self, X: Array) -> str:
        """Return the rows of `X`, named from A."""
        return ", ".join(f"${name} = {format_vector(x)}$" for name, x in zip(POINT_NAMES, X, strict=False))

    def format_labelled_points(self, X: Array, t: Array) -> str:
        """Return the rows of `X`, named from A, with their targets `t`."""
        return ", ".join(
            f"${name} = {format_vector(x)}$ with ${self.target_symbol} = {self.format_label(target)}$"
            for name, x, target in zip(POINT_NAMES, X, t, strict=False)
        )

    def format_weights(self, w: Array, symbol: str = "w") -> str:
        """Return the weights `w` as an equation. `symbol` names them unless the bias is separate."""
        if self.convention.separate_bias:
            return f"$w = {format_vector(w[1:]) if w.any() else 0}$ and $b = {format_numbers(w[0])}$"
        return f"${symbol} = {format_vector(w) if w.any() else 0}$"

    def order_weights[Entry](self, entries: list[Entry]) -> list[Entry]:
        """Return `entries`, one for each weight with the bias first, in the convention's order."""
        return [*entries[1:], entries[0]] if self.convention.separate_bias else entries

    def format_score_sum(self, w: Array, x: Array) -> str:
        """Return the score of `x` as a sum of terms, with the bias in its conventional position."""
        terms = self.order_weights(list(w * np.append(1, x)))
        return " + ".join(map(format_numbers, terms)).replace("+ −", "− ")

    def translate_symbols(self, text: str) -> str:
        """Return `text`, which is in the lessons' notation, with the bias written in the convention."""
        if self.convention.separate_bias:
            for symbol, replacement in SEPARATE_BIAS_SYMBOLS.items():
                text = text.replace(symbol, replacement)
        return text
