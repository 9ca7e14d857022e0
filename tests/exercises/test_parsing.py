"""Numeric answers given as text, in a notebook and in the website's fields."""

import numpy as np
import pytest

from perceptron_lib.exercises import check
from perceptron_lib.exercises.checkers.parsing import parse_numbers


@pytest.mark.parametrize(
    "text",
    [
        "5**0.5",
        "sqrt(5)",
        "√5",
        "√(1 + 2²)",
        "5^(1/2)",
        "np.sqrt(5)",
        "5/√5",
        " 2.236 ",
        "2√1.25",
        "sqrt (5)",
    ],
)
def test_expression_is_evaluated(text):
    assert check("05-by-hand", text, "1/√2", "5 ÷ 0.5")


@pytest.mark.parametrize("text", ["2+4+2", "2 + 4 + 2", "2 +4 +2", "−(−2 − 4 − 2)", "2 × 4", "8."])
def test_sum_is_one_number(text):
    assert check("02-by-hand", text)


@pytest.mark.parametrize(
    "text", ["-0.5 1 -1", "−0.5, 1, −1", "[-0.5  1.  -1. ]", "(-1/2, 1, -1)", "-1 / 2  1  -1", "-0.5\t1\t-1"]
)
def test_vector_is_parsed(text):
    assert parse_numbers(text, expected_ndim=1).tolist() == [-0.5, 1, -1]
    assert check("01-gate", text)


@pytest.mark.parametrize(
    "answer",
    [
        "1 1 1; 0 -1 -1",
        "[1 1 1; 0 -1 -1]",
        "1, 1, 1\n0, -1, -1",
        "(1, 1, 1), (0, -1, -1)",
        "[[1, 1, 1],\n [0, -1, -1]]",
        str(np.array([[1, 1, 1], [0, -1, -1]])),
        ["1 1 1", "0 -1 -1"],
    ],
)
def test_matrix_is_parsed(answer):
    assert parse_numbers(answer, expected_ndim=2).tolist() == [[1, 1, 1], [0, -1, -1]]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "eight",
        "True",
        "1/0",
        "sqrt(-1)",
        "(-8)**0.5",
        "9**9**9**9",
        "print(8)",
        "8j",
        "[8] * 2",
        "(" * 999,
    ],
)
def test_other_text_is_not_numeric(text):
    assert parse_numbers(text) is None


def test_error_message_examples_are_numeric():
    examples = check("02-by-hand", "eight").message.partition("such as ")[2].rstrip(".")
    assert parse_numbers(examples.replace(" or", ",")).shape == (3,)
