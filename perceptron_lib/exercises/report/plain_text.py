"""Convert a line of a lesson's Markdown to Unicode text, so that a saved report needs no formula renderer."""

import re
import unicodedata
from contextlib import suppress
from html import unescape

SYMBOLS = {
    "approx": "≈",
    "ast": "*",
    "cdot": "·",
    "dots": "…",
    "ge": "≥",
    "geq": "≥",
    "in": "∈",
    "infty": "∞",
    "lambda": "λ",
    "ldots": "…",
    "le": "≤",
    "leq": "≤",
    "lVert": "‖",
    "ne": "≠",
    "pm": "±",
    "rVert": "‖",
    "sqrt": "√",
    "sum": "Σ",
    "times": "×",
    "to": "→",
    "top": "T",
    "|": "‖",
}
STYLE_COMMAND = re.compile(r"\\(?:math[a-z]+|boldsymbol|text[a-z]*|operatorname)\s*\{([^{}]*)\}")
SCRIPTS = {
    "_": str.maketrans("0123456789()+−ijknP", "₀₁₂₃₄₅₆₇₈₉₍₎₊₋ᵢⱼₖₙₚ"),
    "^": str.maketrans("0123456789()+−knT*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾⁺⁻ᵏⁿᵀ*"),
}


def convert_to_text(markdown: str) -> str:
    """Return `markdown` without its markup. A LaTeX command with no Unicode form is left as it is."""
    segments = re.split(r"\$\$?", markdown)
    text = "".join(
        _convert_formula(segment) if index % 2 else _remove_markup(segment)
        for index, segment in enumerate(segments)
    )
    return " ".join(text.split())


def _remove_markup(markdown: str) -> str:
    return unescape(
        re.sub(
            r"\*+(?=\w)|(?<=\S)\*+|`|</?[a-z][^>]*>", "", re.sub(r"\[([^\]]*)\]\([^)]*\)", r"\1", markdown)
        )
    )


def _convert_formula(latex: str) -> str:
    latex = re.sub(r"\\(?:left\b|right\b|[,;! ])", " ", STYLE_COMMAND.sub(r"\1", latex)).replace("-", "−")
    latex = re.sub(r"\\([A-Za-z]+|\|)", _convert_command, latex.replace("{,}", ","))
    return re.sub(r"([_^])(?:\{([^{}]*)\}|(.))", _convert_script, latex)


def _convert_command(command: re.Match[str]) -> str:
    name = command[1].removeprefix("var")
    with suppress(KeyError):
        return SYMBOLS.get(name) or unicodedata.lookup(
            f"GREEK {'SMALL' if name.islower() else 'CAPITAL'} LETTER {name}"
        )
    return command[0]


def _convert_script(script: re.Match[str]) -> str:
    table, text = SCRIPTS[script[1]], script[2] or script[3] or ""
    return text.translate(table) if all(ord(character) in table for character in text) else script[0]
