"""Markdown that Jupyter renders is rewritten so that Pandoc and Typst render it alike."""

import pytest

from tools.linked_files import convert_urls
from tools.markdown import convert_for_pandoc

ATTACHMENTS = {"a b.png": {"image/png": "QU\nJD"}}


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("$ a + b $ and $c$", "$a + b$ and $c$"),
        ("\\begin{align*}\na\n\\end{align*}", "$$\\begin{align*}\na\n\\end{align*}$$"),
        ("---\nText\n\n---\nMore", "***\n\nText\n\n***\n\nMore"),
        ("Heading\n---\nText", "Heading\n--\nText"),
        ("- item\n## Heading", "- item\n\n## Heading"),
        ("# Heading\nText\n# Another", "## Heading\nText\n\n## Another"),
        ("Text\n| a |\n|---|\n| 1 |", "Text\n\n| a |\n|---|\n| 1 |"),
        ("[a](b.ipynb#2.-Caf%C3%A9)", "[a](b.ipynb#café)"),
    ],
)
def test_jupyter_syntax_is_converted(markdown, expected):
    assert convert_for_pandoc(markdown) == expected


@pytest.mark.parametrize(
    "markdown",
    [
        "```python\nx = 1\n# comment\n\n---\n$ a $\n```",
        "`$ a $` costs \\$ 5 or \\$ 6, or $5 and $6",
        "$$\n\\begin{aligned} a \\end{aligned}\n$$ and $\\begin{cases} a \\end{cases}$",
        "[a](b.ipynb#v=1&figure=xor-1&state=AbC) [c](https://example.org/#Top)",
    ],
)
def test_code_formulas_and_figure_links_are_unchanged(markdown):
    assert convert_for_pandoc(markdown) == markdown


@pytest.mark.parametrize(
    ("markdown", "on_page", "in_print"),
    [
        (
            "![x](attachment:a%20b.png)",
            "![x](data:image/png;base64,QUJD)",
            "![x](data:image/png;base64,QUJD)",
        ),
        ("![x](./c%20d.png)", "![x](notebooks/c%20d.png)", "![x](data:image/png;base64,QUJD)"),
        ('<img src="c%20d.png">', '<img src="notebooks/c%20d.png">', "![](data:image/png;base64,QUJD)"),
        ("[x](c%20d.png#page=2)", "[x](notebooks/c%20d.png#page=2)", "x"),
        ("[x](e.ipynb) `w[0](z)`", "[x](e.ipynb) `w[0](z)`", "x `w[0](z)`"),
        ("[x](https://example.org)",) * 3,
    ],
)
def test_files_are_found_in_each_medium(tmp_path, markdown, on_page, in_print):
    (tmp_path / "c d.png").write_bytes(b"ABC")
    assert convert_urls(markdown, ATTACHMENTS, tmp_path, "page") == on_page
    assert convert_urls(markdown, ATTACHMENTS, tmp_path, "print") == in_print
