"""Read an answer that was typed into fields, which the page sends as one assignment for each field."""

import ast
import re
from collections.abc import Mapping

import numpy as np

from ..exercises.checkers.parsing import parse_numbers


def find_blank_fields(code: str) -> list[str]:
    """Return each name to which `code` assigns `...`."""
    return re.findall(r"^(\w+) = \.\.\.(?:\s*#.*)?$", code, flags=re.MULTILINE)


def _is_plain_python(text: str, rank: int) -> bool:
    """Return whether `text` is arithmetic that means the same to Python as to `parse_numbers`."""
    if not re.fullmatch(r"[\d.+\-*/()\[\], ]+", text) or (rank > 0 and "," not in text):
        return False
    try:
        return not any(
            isinstance(node, ast.Call | ast.Subscript) for node in ast.walk(ast.parse(text, mode="eval"))
        )
    except (SyntaxError, RecursionError, MemoryError):
        return False


def convert_numeric_fields(code: str, ranks: Mapping[str, int | None]) -> str:
    """Return `code` with values such as `R = √5` or `w = -0.5 1 -1` rewritten as Python literals.

    `ranks` has the number of dimensions of each numeric field.
    """

    def convert_assignment(match: re.Match[str]) -> str:
        part, text = match.groups()
        if (rank := ranks.get(part)) is None or _is_plain_python(text, rank):
            return match[0]
        values = parse_numbers(text, rank)
        return f"{part} = {values.tolist()}" if values is not None and np.isfinite(values).all() else match[0]

    return re.sub(r"^(\w+) = (.+)$", convert_assignment, code, flags=re.MULTILINE)
