"""Typeset the HTML that Quarto outputs: formulas, the punctuation around them, tables and links."""

import json
import re
import subprocess
import unicodedata
from collections.abc import Iterable
from html import unescape
from pathlib import Path

from bs4 import BeautifulSoup, NavigableString, Tag

from perceptron_lib.publish.outline import CourseError

KATEX_SCRIPT = Path(__file__).with_name("render_math.js")
NOTEBOOK_URL = re.compile(r"^([\w-]+)\.ipynb(?=#|$)")
MATHML_TOKEN = re.compile(r"<m(?:i|n|o|text)\b[^>]*>([^<]*)")
PUNCTUATION = re.compile(r"[,.;:?!)]+")
MANY_COLUMNS = 7  # from this many columns, a phone shows the headers vertically
LONG_ROW_LENGTH = 56  # in characters; a phone shows the cells of longer rows one below another
SHORT_CELL_LENGTH = 14
SHORT_FORMULA_LENGTH = 18  # an inline formula up to this length is never split between lines


class RawHtml(NavigableString):
    """Markup that is output unescaped. This avoids parsing KaTeX's output, which is most of a page."""

    def output_ready(self, formatter: object = None) -> str:
        return str(self)


def render_formulas(documents: dict[str, BeautifulSoup]) -> None:
    """Replace the TeX in each `span.math` of `documents`, which are keyed by file name, with KaTeX's HTML."""
    formulas = [
        (name, span)
        for name, document in documents.items()
        for span in document.find_all("span", class_="math")  # `select` would skip each <template>
    ]
    requests = [{"source": get_source(span), "isDisplay": "display" in span["class"]} for _, span in formulas]
    output = subprocess.run(
        ["node", KATEX_SCRIPT],
        input=json.dumps(requests),
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    ).stdout
    problems = []
    for (name, span), result in zip(formulas, json.loads(output), strict=True):
        if "error" in result:
            problems.append(f"{name}: correct the formula ${get_source(span).strip()}$. {result['error']}")
        else:
            span.clear()
            span.append(RawHtml(result["html"]))
            if span.find_parent("th"):  # a header is announced by its text, which excludes MathML
                label = documents[name].new_tag("span", attrs={"class": "pl-visually-hidden pl-no-search"})
                label.string, span["aria-hidden"] = extract_symbols(result["html"]), "true"
                span.insert_before(label)
    if problems:
        raise CourseError(*problems)


def extract_symbols(html: str) -> str:
    """Return the symbols of the formula that KaTeX rendered as `html`, as plain text."""
    return unicodedata.normalize("NFKC", unescape("".join(MATHML_TOKEN.findall(html))))


def get_source(element: Tag) -> str:
    """Return the text of `element`. Unlike `get_text`, this works inside a <template> too."""
    return "".join(node for node in element.descendants if isinstance(node, str))


def bind_punctuation(document: BeautifulSoup) -> None:
    """Prevent a line break between each inline formula of `document` and the characters that touch it."""
    for formula in document.select("span.math.inline"):
        if is_short := _estimate_length(formula) <= SHORT_FORMULA_LENGTH:
            formula.get_attribute_list("class").append("pl-short")
        before, after = formula.previous_sibling, formula.next_sibling
        prefix = re.search(r"\S+\Z", before) if isinstance(before, NavigableString) else None
        suffix = re.match(r"[^\s-]+-?|-", after) if isinstance(after, NavigableString) else None
        if prefix or suffix:
            wrapper = formula.wrap(document.new_tag("span", attrs={"class": "pl-no-break"}))
            if prefix and before:
                before.replace_with(prefix.string[: prefix.start()])
                wrapper.insert(0, prefix[0])
            if suffix and after:
                after.replace_with(suffix.string[suffix.end() :])
                if is_short or not PUNCTUATION.fullmatch(suffix[0]):
                    wrapper.append(suffix[0])
                else:  # the style sheet displays a copy inside the formula, which screen readers ignore
                    formula["style"] = f'--pl-punctuation: "{suffix[0]}"'
                    wrapper.append(
                        document.new_tag("span", attrs={"class": "pl-visually-hidden"}, string=suffix[0])
                    )


def prepare_tables(document: BeautifulSoup) -> None:
    """Put each Markdown table of `document` in a scrolling box, with the classes of its phone layout."""
    for table in document.select("table.caption-top, table.dataframe"):
        headers = table.select("thead tr:first-child > th")
        rows = [row.find_all(["td", "th"]) for row in table.select("tbody tr")]
        lengths = [[_estimate_length(cell) for cell in row] for row in rows]
        column_lengths = [max(column) for column in zip(*lengths, strict=False)]
        table["class"] = " ".join(_classify_table(column_lengths))
        for header in headers:
            if not get_source(header).strip():
                header.name = "td"  # an empty cell is not a header
        for row in rows:
            for header, cell in zip(headers, row, strict=False):
                if (name := header.get_text().strip()) and not header.select_one(".math"):
                    cell["data-column"] = name
        table.wrap(document.new_tag("div", attrs={"class": "pl-scroll"}))


def _estimate_length(element: Tag) -> int:
    """Return the approximate number of characters that `element` displays, counting a TeX command as one."""
    return len(re.sub(r"\\(?:math\w+|boldsymbol|text\w*)|[{}^_]|(?<=\\\w)\w+|\\", "", get_source(element)))


def _classify_table(column_lengths: list[int]) -> Iterable[str]:
    """Yield the CSS classes of a table whose longest cells have `column_lengths`."""
    if max(column_lengths, default=0) <= SHORT_CELL_LENGTH:
        yield "pl-numeric-table"
        if len(column_lengths) >= MANY_COLUMNS:
            yield "pl-many-columns"
    elif sum(column_lengths) > LONG_ROW_LENGTH and len(column_lengths) > 2:
        yield "pl-text-table"


def rewrite_links(document: BeautifulSoup) -> None:
    """Point each link to a notebook at its page, and remove Pandoc's empty link on each line of code."""
    for link in document.select("a[href]"):
        if link.get("aria-hidden") and link.find_parent("pre"):
            link.decompose()
        else:
            link["href"] = NOTEBOOK_URL.sub(r"\1.html", str(link["href"]))
