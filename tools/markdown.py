"""Convert a lesson's Markdown: text that differs by medium, lettered options, and Jupyter's dialect."""

import re
from html import unescape
from typing import Literal
from urllib.parse import unquote

type Medium = Literal["page", "print"]

OPTION_LINE = re.compile(r"^- \*\*[a-z]\.\*\* .+\n?", re.MULTILINE)
# <span data-page="text for the site" data-print="text for the handout, if different">notebook text</span>
ALTERNATIVE_TEXT = re.compile(r'<span data-page="([^"]*)"(?: data-print="([^"]*)")?>.*?</span>', re.DOTALL)
ANCHOR_LINK = re.compile(r"(\]\((?:[\w./-]+\.ipynb)?#)([^)=\s]+)\)")
# Where Jupyter and Pandoc differ, these extensions make Pandoc read Markdown as Jupyter does.
PANDOC_FORMAT = "markdown+lists_without_preceding_blankline-blank_before_blockquote-citations"
# What no extension covers. The alternatives without a group match text that must stay as it is.
JUPYTER_SYNTAX = re.compile(
    r"""
    ^[ ]*(```+|~~~+) .*? ^[ ]*\1 | (`+) .+? \2 | \\\$ | \$\$ .*? \$\$
    | \$ (?P<formula> (?:\\.|[^$\\\n])+ ) \$ (?!\d)
    | (?P<environment> \\begin\{(?P<name>[a-z]+\*?)\} .*? \\end\{(?P=name)\} )
    | (?P<rule> (?:\A|(?<=\n\n)) -{3,} [ ]*$ )
    | (?<=[^\n]) (?P<underline> \n-{3,} [ ]*$ )
    | (?<=[^\n|]) (?P<block_break> \n ) (?= \|[^\n]*\n \|[ :|-]+$ | \#+[ ] )
    | ^ (?P<title_marker> \#[ ] )
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


def select_text(markdown: str, medium: Medium) -> str:
    """Return `markdown` with each span of alternative text replaced by its text for `medium`."""
    return ALTERNATIVE_TEXT.sub(
        lambda span: unescape(span[1] if medium == "page" or span[2] is None else span[2]), markdown
    )


def convert_for_pandoc(markdown: str, has_title: bool = False) -> str:
    """Return Jupyter's `markdown` rewritten so that Pandoc renders it alike, with `PANDOC_FORMAT`.

    Each level 1 heading becomes level 2, except that with `has_title` the first line stays as it is.
    """

    def convert_match(match: re.Match[str]) -> str:
        if formula := match["formula"]:
            return f"${formula.strip()}$"
        if match["environment"]:
            return f"$${match[0]}$$"
        if match["rule"]:  # Quarto would read the text after it as YAML
            return "***\n"
        if match["underline"]:
            return "\n--"
        if match["title_marker"] and not (has_title and match.start() == 0):
            return "## "
        return "\n\n" if match["block_break"] else match[0]

    return _convert_anchors(JUPYTER_SYNTAX.sub(convert_match, markdown))


def _convert_anchors(markdown: str) -> str:
    """Return `markdown` with Jupyter's anchors in links, such as "#1.-The-rule", as Pandoc's: "#the-rule"."""

    def convert_link(link: re.Match[str]) -> str:
        words = re.sub(r"[^\w.-]", "", unquote(link[2]).lower())
        return f"{link[1]}{re.sub(r'^[\W\d_]+', '', words)})"

    return ANCHOR_LINK.sub(convert_link, markdown)


def wrap_options(markdown: str, prefix: str, suffix: str) -> str:
    """Return `markdown` with each list of lettered options between the blocks `prefix` and `suffix`."""
    return re.sub(
        f"(?:{OPTION_LINE.pattern})+",
        lambda options: f"\n{prefix}\n\n{options[0].strip()}\n\n{suffix}\n\n",
        markdown,
        flags=re.MULTILINE,
    )
