"""Render Python source as highlighted HTML whose long lines wrap."""

import ast
from contextlib import suppress
from html import escape
from itertools import groupby

from pygments.lexers import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String

from perceptron_lib._utils.text import format_count

# The first entry that contains a token gives its class. site/src/editor.js uses the same classes.
TOKEN_CLASSES = [
    (Comment, "pl-comment"),
    (Keyword.Constant, "pl-number"),
    (Keyword, "pl-keyword"),
    (Operator.Word, "pl-keyword"),
    (String, "pl-string"),
    (Number, "pl-number"),
    (Name.Function, "pl-function"),
    (Name.Class, "pl-function"),
]
FOLDED_STATEMENTS = {ast.Assert: "assertion", ast.Import: "import", ast.ImportFrom: "import"}


def escape_text(text: str) -> str:
    """Return `text` as HTML that cannot close a Markdown code fence."""
    return escape(text).replace("`", "&#96;")


def render_code(source: str, is_folding: bool = False) -> str:
    """Return `source` as HTML. With `is_folding`, its assertions and imports are in closed elements."""
    lines = source.rstrip().split("\n")
    statements = _find_folded_statements(source) if is_folding else {}
    html_lines = _highlight_lines(source)
    parts = []
    for noun, group in groupby(
        range(len(lines)), lambda index: FOLDED_STATEMENTS.get(type(statements.get(index)))
    ):
        indices = list(group)
        html = f"<pre>{''.join(_render_line(html_lines[index], lines[index]) for index in indices)}</pre>"
        if noun:
            label = format_count(len({statements[index] for index in indices}), noun)
            summary = f'<summary style="--indent:{_get_indent(lines[indices[0]])}">{label}</summary>'
            html = f"<details>{summary}{html}</details>"
        parts.append(html)
    return f'<div class="pl-code" translate="no">{"".join(parts)}</div>'


def _find_folded_statements(source: str) -> dict[int, ast.AST]:
    """Return, by line index, the assertions and imports that start their own line in `source`."""
    statements: dict[int, ast.AST] = {}
    lines = source.split("\n")
    with suppress(SyntaxError):  # a cell with magic commands is shown whole
        for node in ast.walk(ast.parse(source)):
            if not isinstance(node, ast.Assert | ast.Import | ast.ImportFrom):
                continue
            if node.col_offset == _get_indent(lines[node.lineno - 1]):
                statements |= dict.fromkeys(range(node.lineno - 1, node.end_lineno or node.lineno), node)
    return statements


def _highlight_lines(source: str) -> list[str]:
    lines = [""]
    for token, text in PythonLexer(stripnl=False).get_tokens(source):
        class_name = next((name for parent, name in TOKEN_CLASSES if token in parent), None)
        first, *others = (
            f'<span class="{class_name}">{escape_text(part)}</span>'
            if class_name and part
            else escape_text(part)
            for part in text.split("\n")
        )
        lines[-1] += first
        lines += others
    return lines


def _get_indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _render_line(html: str, line: str) -> str:
    style = f' style="--indent:{indent}"' if (indent := _get_indent(line)) else ""
    return f'<span class="pl-line"{style}>{html}\n</span>'
