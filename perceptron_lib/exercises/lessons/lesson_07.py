"""Lesson 07: the multilayer perceptron and backpropagation."""

from functools import partial

import numpy as np
from numpy.random import Generator

from ... import datasets
from ..._core.arithmetic import compute_scores
from ..._utils.validation import Array
from ...mlp import sigmoid
from ...perceptron import step
from ..authoring import add
from ..checkers.cases import Case, sample_halves, sample_option
from ..checkers.faulty_implementations import Function, Implementations, combine_implementations
from ..checkers.parsing import require_numbers
from ..feedback.formatting import format_value
from ..feedback.misconceptions import Misconception
from ..feedback.verdict import CheckFailure
from . import shared_faults as shared

type Activations = tuple[Array, Array]  # the hidden units' outputs zⱼ, and the derivatives h′(aⱼ)

NO_DERIVATIVE = Misconception(
    "no-derivative", "The derivative of the activation function is missing: δⱼ = δ vⱼ h′(aⱼ)."
)
WRONG_DERIVATIVE = Misconception(
    "wrong-derivative",
    "That is the derivative of the other activation function. "
    "For tanh it is 1 − z², and for the sigmoid z(1 − z).",
)
NO_OUTPUT_WEIGHT = Misconception(
    "no-output-weight", "The output weight is missing. Hidden unit j affects the score in proportion to vⱼ."
)
NEGATED_GRADIENT = Misconception(
    "step-not-gradient",
    "The sign is reversed, which gives the direction of descent. The gradient uses δ = −t σ(−ta).",
)
WRONG_ACTIVATION = Misconception(
    "wrong-activation",
    "The hidden units compute tanh, as in the lesson's code. In this exercise they are sigmoids.",
)
SQUARED_ERROR = Misconception(
    "squared-error", "δ equals the derivative of a squared error. For the cross-entropy, δ = −t σ(−ta)."
)
ZERO_ONE_DELTA = Misconception(
    "zero-one", "δ contains σ(a) − t, the form for targets 0 and 1. With t = ±1, δ = −t σ(−ta)."
)
EXTRA_OUTPUT_DERIVATIVE = Misconception(
    "output-derivative",
    "The gradient has an extra factor σ(a)(1 − σ(a)), the sigmoid's derivative at the output score a. "
    "δ = −t σ(−ta) is already ∂E/∂a. Only the hidden units' derivatives zⱼ(1 − zⱼ) are needed.",
)

add(
    "07-by-hand",
    right={"hidden_delta": -0.64, "gradient": [-0.64, -1.28, 0.64]},
    wrong={
        "hidden_delta": {
            -1: NO_DERIVATIVE,
            -0.24: WRONG_DERIVATIVE,
            -0.32: NO_OUTPUT_WEIGHT,
            -0.5: Misconception("output-delta", "That is the output's δ. Now multiply by v₁ and by h′(a₁)."),
            np.tanh(0.6) ** 2 - 1: Misconception(
                "activated-twice",
                "tanh is applied twice. z₁ is already tanh(a₁), so the derivative is 1 − z₁².",
            ),
            0.64: NEGATED_GRADIENT,
        },
        "gradient": {
            (-1.28, 0.64): Misconception("no-bias", "The bias has a gradient too. φ starts with a 1."),
            (-1.28, 0.64, -0.64): shared.BIAS_LAST,
            (0.64, 1.28, -0.64): NEGATED_GRADIENT,
        },
    },
    hints=[
        "The output score is a = −1.2 + 2 × 0.6 = 0, so σ(−ta) = ½.",
        "δ₁ = δ v₁ (1 − z₁²), and the gradient is δ₁ φ.",
    ],
    why="a = 0, so δ = −½. Then δ₁ = −½ × 2 × (1 − 0.36) = −0.64. The gradient is δ₁ φ, with φ = (1, 2, −1).",
)

add(
    "07-linear",
    right="c",
    wrong={
        "a": "More units help only if they compute something new. "
        "What is a linear combination of linear functions of x₁ and x₂?",
        "b": "No initialisation can help a model that has no solution. "
        "Write the score in terms of x₁ and x₂.",
        "d": "The derivative of h(a) = a is 1 everywhere, so it makes no gradient vanish. "
        "Look at the score itself.",
    },
    hints=["Substitute zⱼ = wⱼᵀφ into the formula for the output score, and collect the terms."],
    why="A composition of linear functions is linear. "
    "So the decision boundary is a straight line, however many hidden units there are.",
)


def activate_sigmoid(scores: Array) -> Activations:
    z = sigmoid(scores)
    return z, z * (1 - z)


HIDDEN_LAYER = Implementations(activate_sigmoid)


@HIDDEN_LAYER.register_fault(NO_DERIVATIVE)
def omit_derivative(scores: Array) -> Activations:
    return sigmoid(scores), np.ones_like(scores)


@HIDDEN_LAYER.register_fault(WRONG_DERIVATIVE)
def use_tanh_derivative(scores: Array) -> Activations:
    z = sigmoid(scores)
    return z, 1 - z**2


@HIDDEN_LAYER.register_fault(
    Misconception(
        "activated-twice",
        "The sigmoid is applied twice. zⱼ is already σ(aⱼ), so the derivative is zⱼ(1 − zⱼ).",
    )
)
def evaluate_derivative_at_output(scores: Array) -> Activations:
    z = sigmoid(scores)
    return z, activate_sigmoid(z)[1]


@HIDDEN_LAYER.register_fault(
    Misconception(
        "slope-of-b", "The derivative is computed as aⱼ(1 − aⱼ). It uses the unit's output: zⱼ(1 − zⱼ)."
    )
)
def use_scores_in_derivative(scores: Array) -> Activations:
    return sigmoid(scores), scores * (1 - scores)


@HIDDEN_LAYER.register_fault(
    Misconception(
        "sigmoid-sign", "The hidden units compute 1 / (1 + exp(aⱼ)). The sigmoid has a minus sign: exp(−aⱼ)."
    )
)
def omit_sigmoid_minus(scores: Array) -> Activations:
    return activate_sigmoid(-scores)


@HIDDEN_LAYER.register_fault(WRONG_ACTIVATION)
def activate_tanh(scores: Array) -> Activations:
    z = np.tanh(scores)
    return z, 1 - z**2


@HIDDEN_LAYER.register_fault(WRONG_ACTIVATION)
def activate_tanh_with_sigmoid_derivative(scores: Array) -> Activations:
    z = np.tanh(scores)
    return z, z * (1 - z)


def compute_output_delta(v: Array, z: Array, t: int) -> Array:
    return -t * sigmoid(-t * (v[0] + v[1:] @ z))


OUTPUT_DELTA = Implementations(compute_output_delta)


@OUTPUT_DELTA.register_fault(
    Misconception("no-bias", "The output unit's bias is missing. Its score is a = v₀ + Σ vⱼ zⱼ.")
)
def omit_output_bias(v: Array, z: Array, t: int) -> Array:
    return -t * sigmoid(-t * (v[1:] @ z))


@OUTPUT_DELTA.register_fault(NEGATED_GRADIENT)
def negate_delta(v: Array, z: Array, t: int) -> Array:
    return -compute_output_delta(v, z, t)


@OUTPUT_DELTA.register_fault(
    Misconception(
        "sigmoid-sign",
        "δ has σ(ta) in place of σ(−ta). Check the minus signs: σ(a) = 1 / (1 + exp(−a)), "
        "so σ(−ta) = 1 / (1 + exp(ta)).",
    )
)
def omit_inner_minus(v: Array, z: Array, t: int) -> Array:
    return -t * sigmoid(t * (v[0] + v[1:] @ z))


@OUTPUT_DELTA.register_fault(ZERO_ONE_DELTA)
def assume_binary_targets(v: Array, z: Array, t: int) -> Array:
    return sigmoid(v[0] + v[1:] @ z) - t


@OUTPUT_DELTA.register_fault(shared.TARGETS_CONVERTED_TWICE)
def convert_target_twice(v: Array, z: Array, t: int) -> Array:
    return compute_output_delta(v, z, 2 * t - 1)


@OUTPUT_DELTA.register_fault(SQUARED_ERROR)
def differentiate_score_squared_error(v: Array, z: Array, t: int) -> Array:
    return v[0] + v[1:] @ z - t


@OUTPUT_DELTA.register_fault(SQUARED_ERROR)
def differentiate_sigmoid_squared_error(v: Array, z: Array, t: int) -> Array:
    y, derivative = activate_sigmoid(v[0] + v[1:] @ z)
    return (y - t) * derivative


@OUTPUT_DELTA.register_fault(SQUARED_ERROR)
def differentiate_tanh_squared_error(v: Array, z: Array, t: int) -> Array:
    y, derivative = activate_tanh(v[0] + v[1:] @ z)
    return (y - t) * derivative


# This also equals the δ of a squared error on 0/1 targets, so the text names the factor and not a loss.
@OUTPUT_DELTA.register_fault(EXTRA_OUTPUT_DERIVATIVE)
def multiply_by_output_derivative(v: Array, z: Array, t: int) -> Array:
    return compute_output_delta(v, z, t) * activate_sigmoid(v[0] + v[1:] @ z)[1]


def get_output_weights(v: Array, z: Array, delta: float) -> Array:
    return v[1:]


BACKWARD_WEIGHTS = Implementations(get_output_weights)


@BACKWARD_WEIGHTS.register_fault(NO_OUTPUT_WEIGHT)
def omit_output_weights(v: Array, z: Array, delta: float) -> Array:
    return np.ones(len(z))


@BACKWARD_WEIGHTS.register_fault(
    Misconception(
        "shifted-weights", "The output weights are off by one. v[0] is the bias, so W[j] uses v[j + 1]."
    )
)
def shift_output_weights(v: Array, z: Array, delta: float) -> Array:
    return v[:-1]


def update_output_weights_first(eta: float, v: Array, z: Array, delta: float) -> Array:
    return v[1:] - eta * delta * z


EARLY_UPDATE = Misconception(
    "v-first", "v is updated before δ is backpropagated through it. Every gradient uses the old weights."
)
for eta in (1, 0.5, 0.1, 0.05, 0.01):  # the question gives no η, so these are the usual choices
    BACKWARD_WEIGHTS.register_fault(EARLY_UPDATE)(partial(update_output_weights_first, eta))


def compute_hidden_gradient(
    activate: Function, get_delta: Function, get_weights: Function, W: Array, v: Array, phi: Array, t: int
) -> Array:
    """Return ∂E/∂W, using the three components."""
    z, derivatives = activate(W @ phi)
    delta = get_delta(v, z, t)
    return np.outer(delta * get_weights(v, z, delta) * derivatives, phi)


HIDDEN_GRADIENT = combine_implementations(
    compute_hidden_gradient, HIDDEN_LAYER, OUTPUT_DELTA, BACKWARD_WEIGHTS
)


@HIDDEN_GRADIENT.register_fault(
    Misconception(
        "output-derivative",
        "The sigmoid's derivative is taken at the output score a. "
        "Hidden unit j needs it at its own score aⱼ, where it is zⱼ(1 − zⱼ).",
    )
)
def evaluate_derivative_at_output_score(W: Array, v: Array, phi: Array, t: int) -> Array:
    z = sigmoid(W @ phi)
    _, derivative = activate_sigmoid(v[0] + v[1:] @ z)
    return np.outer(compute_output_delta(v, z, t) * v[1:] * derivative, phi)


def sample_network_case(rng: Generator) -> Case:
    unit_count, feature_count = sample_option(rng, range(1, 5)), sample_option(rng, range(1, 4))
    return {
        "W": sample_halves(rng, unit_count, feature_count + 1, limit=1),
        "v": sample_halves(rng, unit_count + 1, limit=2),
        "phi": np.append(1, sample_halves(rng, feature_count, limit=2)),
        "t": sample_option(rng, [-1, 1]),
    }


add(
    "07-backprop",
    right=HIDDEN_GRADIENT,
    function_name="hidden_gradient",
    returns=["gradient"],
    cases=[
        {"W": [[0, 0]], "v": [-1, 2], "phi": [1, 2], "t": 1},
        {"W": [[1, -1]], "v": [0.5, 3], "phi": [1, 2], "t": -1},
        {"W": [[0, 1, -1], [0.5, 0.5, 2]], "v": [0.3, -1, 2], "phi": [1, 1, -0.5], "t": 1},
        {
            "W": [[1, 0, -1], [-1, 2, 0.5], [0.2, -0.7, 1]],
            "v": [-0.4, 1, 0.5, -2],
            "phi": [1, -1, 2],
            "t": -1,
        },
    ],
    random_case=sample_network_case,
    hints=[
        "Do the forward pass first: z from W @ phi, and then the output score a from v.",
        "The sigmoid's derivative is z(1 − z). The result is np.outer(hidden_delta, phi).",
    ],
    solution="""
        def hidden_gradient(W, v, phi, t):
            z = 1 / (1 + np.exp(-W @ phi))
            delta = -t / (1 + np.exp(t * (v[0] + v[1:] @ z)))
            return np.outer(delta * v[1:] * z * (1 - z), phi)
        """,
    why="Only the activation function and its derivative differ from the lesson's tanh network.",
)


ZERO_ONE_UNITS = Misconception(
    "zero-one", "That would work if the hidden units gave 0 or 1. Our step function gives −1 or +1."
)


def check_parity_network(hidden_weights: object, output_weights: object) -> None:
    """Require a network of step units that computes three-input parity."""
    W = require_numbers(
        hidden_weights, "W", (None, 4), "a row of four weights per hidden unit, the bias first"
    )
    v = require_numbers(
        output_weights, "v", (len(W) + 1,), f"{len(W) + 1} numbers: a bias, then one weight per hidden unit"
    )
    X, t = datasets.gate("01101001")
    Z = step(compute_scores(W, X, True)).T
    scores = compute_scores(v, Z, True)
    is_misclassified = step(scores) != t
    if not is_misclassified.any():
        return
    if (step(-scores) == t).all():
        raise CheckFailure(
            "Every prediction is reversed. Change the sign of v.", diagnoses=(shared.WRONG_SIDE.name,)
        )
    conflicting_pairs = np.argwhere((Z[:, None] == Z).all(axis=2) & (t[:, None] != t))
    if len(conflicting_pairs):
        first, second = conflicting_pairs[0]
        raise CheckFailure(
            "Two inputs of different classes have the same hidden representation, so no v can separate them.",
            example=f"x = {format_value(X[first])} and x = {format_value(X[second])} "
            f"both give z = {format_value(Z[first])}",
        )
    row = is_misclassified.argmax()
    example = (
        f"x = {format_value(X[row])} gives z = {format_value(Z[row])} "
        f"and the score {format_value(scores[row])}, but t = {t[row]}"
    )
    if (step(compute_scores(v, (Z > 0) * 1.0, True)) == t).all():
        raise CheckFailure(ZERO_ONE_UNITS.text, diagnoses=(ZERO_ONE_UNITS.name,), example=example)
    raise CheckFailure(
        f"The network misclassifies {is_misclassified.sum()} of the 8 inputs.", example=example
    )


add(
    "07-parity",
    right={"W": [[-0.5, 1, 1, 1], [-1.5, 1, 1, 1], [-2.5, 1, 1, 1]], "v": [0, 1, -1, 1]},
    checker=check_parity_network,
    misconceptions=[shared.WRONG_SIDE, ZERO_ONE_UNITS],
    hints=[
        "Parity depends only on how many inputs are 1.",
        "Use three hidden units, which test for at least one, at least two, and all three.",
        "Give their output weights alternating signs.",
    ],
    why="Each extra input that is 1 switches on one more hidden unit, "
    "and the alternating signs flip the output "
    "each time. Every unit depends on all three inputs. Minsky and Papert showed that at least one must.",
)
