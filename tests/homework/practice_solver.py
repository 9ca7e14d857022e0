"""Solve a practice question from its displayed text alone, in integer arithmetic and without the library."""

import html
import re
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from tests.homework.printed_text import compute_dot_product, is_mistake

POINT_PATTERN = re.compile(r"[A-D]=\((-?\d),(-?\d)\)(?:with[ty]=([+-]?[01]))?")


class Problem(NamedTuple):
    """The data and the convention that a question states."""

    features: list[tuple[int, int, int]]
    targets: list[int]
    w: tuple[int, ...] | None  # bias first
    ties: str
    labels: tuple[str, str]  # negative, positive
    is_bias_separate: bool

    @property
    def signed_features(self):
        return [tuple(t * value for value in phi) for phi, t in zip(self.features, self.targets, strict=True)]

    def format_weights(self, w):
        return [str(value) for value in ((*w[1:], w[0]) if self.is_bias_separate else w)]


def strip_markup(markup):
    return html.unescape(re.sub(r"<[^>]+>", "", markup))


def parse_problem(markup):
    """Return the problem in the HTML `markup` of a question."""
    text = re.sub(r"\s", "", strip_markup(markup)).replace("−", "-")
    points = POINT_PATTERN.findall(text)
    w = None
    if match := re.search(r"[wu]=\((-?\d),(-?\d),(-?\d)\)", text):
        w = tuple(map(int, match.groups()))
    elif match := re.search(r"w=\((-?\d),(-?\d)\)andb=(-?\d)", text):
        w = tuple(map(int, match.group(3, 1, 2)))
    tie_rule = "positive" if re.search(r"predicts\+?1", text) else "negative"
    return Problem(
        [(1, int(x1), int(x2)) for x1, x2, _ in points],
        [1 if label in ("1", "+1") else -1 for *_, label in points],
        w,
        tie_rule if "Onlyawrongprediction" in text else "mistake",
        ("0", "1") if "are0or1" in text else ("−1", "+1"),
        "Thebiascomesfirst" not in text,
    )


def solve_classify(problem):
    scores = [compute_dot_product(problem.w, phi) for phi in problem.features]
    is_tie_positive = problem.ties != "negative"
    return [[str(score), problem.labels[score > 0 or (score == 0 and is_tie_positive)]] for score in scores]


def solve_criterion(problem):
    named_features = zip("ABCD", problem.signed_features, strict=True)
    mistakes = {name: z for name, z in named_features if is_mistake(problem.w, z, problem.ties)}
    return [[",".join(mistakes)], [str(-sum(compute_dot_product(problem.w, z) for z in mistakes.values()))]]


def solve_trace(problem):
    w, rows, has_mistake = (0, 0, 0), [], True
    while has_mistake:
        has_mistake = False
        for phi, z in zip(problem.features, problem.signed_features, strict=True):
            score = compute_dot_product(w, phi)
            if is_mistake(w, z, problem.ties):
                w, has_mistake = tuple(a + b for a, b in zip(w, z, strict=True)), True
            rows.append([str(score), *problem.format_weights(w)])
    return rows


def solve_bound(problem):
    squared_radius = max(compute_dot_product(phi, phi) for phi in problem.features)
    min_score = min(compute_dot_product(problem.w, z) for z in problem.signed_features)
    squared_norm = compute_dot_product(problem.w, problem.w)
    bound = Fraction(squared_radius * squared_norm, min_score**2)
    return [[f"√{squared_radius}"], [f"{min_score}/sqrt({squared_norm})"], [str(bound)]]


def solve_separability(problem):
    a, b, c, d = (complex(*phi[1:]) for phi in problem.features)

    def compute_cross_product(first, second):
        return int((first.conjugate() * second).imag)

    if denominator := compute_cross_product(b - a, d - c):
        along_ab = Fraction(compute_cross_product(c - a, d - c), denominator)
        along_cd = Fraction(compute_cross_product(c - a, b - a), denominator)
        if 0 <= along_ab <= 1 and 0 <= along_cd <= 1:
            ends = zip(problem.features[0][1:], problem.features[1][1:], strict=True)
            return [["No"], [str(start + along_ab * (end - start)) for start, end in ends]]
    # The search starts from large weights, so its solution usually differs from the worked answer's.
    signed_features = problem.signed_features
    solutions = (
        w
        for w in product(range(6, -7, -1), repeat=3)
        if all(compute_dot_product(w, z) > 0 for z in signed_features)
    )
    return [["Yes"], problem.format_weights(next(solutions))]


SOLVERS = {
    "classify": solve_classify,
    "criterion": solve_criterion,
    "trace": solve_trace,
    "bound": solve_bound,
    "separability": solve_separability,
}


def solve_question(topic, markup):
    """Return the answers to each step of the question on `topic` whose HTML is `markup`."""
    return SOLVERS[topic](parse_problem(markup))
