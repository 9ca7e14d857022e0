"""The layout follows the course: its menus, cards, typesetting and search index."""

import json
from base64 import b64encode
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from perceptron_lib.drawing.style import PAPER, THEME_VARIABLES
from perceptron_lib.publish.outline import CourseError
from tools.course import load_course
from tools.layout import apply_layout
from tools.thumbnails import write_thumbnails
from tools.typesetting import bind_punctuation, prepare_tables

ROOT = Path(__file__).parents[2]
requires_katex = pytest.mark.skipif(not (ROOT / "node_modules/katex").is_dir(), reason="needs `npm install`")


def create_course(root, first_cells=()):
    """Return a course of two lessons with no number, minutes, lecture, reference or description."""
    (root / "notebooks").mkdir()
    settings = (
        "id = 'a'\ntitle = 'Q&A <b>'\n[[sections]]\ntitle = 'Week 1'\nlessons = ['one.ipynb', 'two.ipynb']"
    )
    (root / "notebooks/course.toml").write_text(settings)
    for name, cells in [("one", first_cells), ("two", ())]:
        notebook = new_notebook(cells=[new_markdown_cell(f"# Lesson {name}\n\n*Why?*"), *cells])
        nbformat.write(notebook, root / f"notebooks/{name}.ipynb")
    return load_course(root)


def render_site(root, first_body=""):
    """Apply the layout to pages like Quarto's, of which the first lesson has `first_body`, and parse them."""
    bodies = {"index": '<div class="pl-hero-figure"></div>', "one": first_body, "two": ""}
    for name, body in bodies.items():
        header = f"<header><h1>Lesson {name}</h1><p>Why?</p></header>"
        (root / f"{name}.html").write_text(f'<body class="pl-content">{header}<main>{body}</main></body>')
    apply_layout(create_course(root), ROOT / "site/_templates", root)
    return {name: parse_html((root / f"{name}.html").read_text(encoding="utf-8")) for name in bodies}


def parse_html(html):
    return BeautifulSoup(html, "html.parser")


def list_urls(document, selector):
    return [link["href"] for link in document.select(selector)]


@requires_katex
def test_minimal_course_links_only_its_own_pages(tmp_path):
    pages = render_site(tmp_path, '<a href="two.ipynb#end">Two</a> <a href="notebooks/one.ipynb">File</a>')
    assert pages["index"].h1.text == "Q&A <b>"
    assert list_urls(pages["index"], "main a") == ["one.html", "one.html", "two.html"]
    assert "min" not in pages["index"].select_one(".pl-cards").text
    assert list_urls(pages["one"], "#course-menu a") == ["one.html", "two.html"]
    assert list_urls(pages["one"], "main a") == ["two.html#end", "notebooks/one.ipynb", "two.html"]
    assert list_urls(pages["two"], ".pl-pager [rel=prev]") == ["one.html"]
    assert not pages["two"].select("[rel=next]")


@requires_katex
def test_search_index_has_sections_and_formulas_but_no_answers(tmp_path):
    pages = render_site(
        tmp_path,
        r'<p>Intro</p><h2 id="rate">The rate <span class="math inline">\eta</span></h2>'
        "<p>A</p><p>B &lt; C</p>"
        '<details><summary>Hint</summary>secret</details><div class="pl-no-search">secret</div>'
        '<p hidden>secret</p><template>secret <span class="math inline">a&lt;b</span></template>',
    )
    sections = json.loads((tmp_path / "search.json").read_text(encoding="utf-8"))
    assert [section for section in sections if section["page"] == "Lesson one"] == [
        {"url": "one.html", "page": "Lesson one", "heading": "", "text": "Why? Intro"},
        {"url": "one.html#rate", "page": "Lesson one", "heading": "The rate η", "text": "A B < C"},
    ]
    assert pages["one"].select("h2 .katex math") and pages["one"].template.find(class_="mrel").string == "<"


@requires_katex
def test_unused_pictures_and_libraries_are_removed(tmp_path):
    paths = [tmp_path / name for name in ("pictures/used.svg", "pictures/print.svg", "site_libs/a.js")]
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        path.touch()
    render_site(tmp_path, '<img src="pictures/used.svg">')
    assert [path.exists() for path in paths] == [True, False, False]


@requires_katex
def test_invalid_formula_fails_and_names_its_page(tmp_path):
    with pytest.raises(CourseError, match=r"one.html: correct the formula \$\\etaa\$.*Undefined control"):
        render_site(tmp_path, r'<span class="math inline">\etaa</span>')


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a {}, b", ["x,"]),
        ("a ({}). B", ["(x)."]),
        ("a {} b", []),
        ("{}-dimensional", ["x-"]),
        ("{},{}.", ["x,", "x."]),
    ],
)
def test_punctuation_is_bound_to_formula(text, expected):
    document = parse_html(text.replace("{}", '<span class="math inline">x</span>'))
    bind_punctuation(document)
    assert [span.text for span in document.select(".pl-no-break")] == expected
    assert document.text == text.replace("{}", "x")


def test_long_formula_displays_its_own_punctuation():
    document = parse_html('<span class="math inline">a + b + c + d + e + f</span>). Next')
    bind_punctuation(document)
    assert document.select_one(".math")["style"] == '--pl-punctuation: ")."'
    assert document.select_one(".math + .pl-visually-hidden").text == ")."


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.5"] * 3, "pl-numeric-table"),
        (["1.5"] * 9, "pl-numeric-table pl-many-columns"),
        (["a cell with a whole phrase"] * 3, "pl-text-table"),
        (["a cell with a whole phrase"] * 2, ""),
    ],
)
def test_table_class_depends_on_its_columns(cells, expected):
    header, row = "<th>Name</th>" * len(cells), "".join(f"<td>{cell}</td>" for cell in cells)
    document = parse_html(
        f'<table class="caption-top"><thead><tr>{header}</tr></thead><tbody><tr>{row}</tr></tbody></table>'
    )
    prepare_tables(document)
    assert document.select_one(".pl-scroll > table")["class"] == expected
    assert document.td["data-column"] == "Name"


def test_thumbnail_is_tagged_image_or_else_generated(tmp_path):
    def create_cell(content, *tags):
        output = new_output("display_data", {"image/png": b64encode(content).decode()})
        return new_code_cell("plot()", outputs=[output], metadata={"tags": list(tags)})

    course = create_course(tmp_path, [create_cell(b"first"), create_cell(b"second", "thumbnail")])
    urls = write_thumbnails([*course.lessons, course.lessons[1]], tmp_path)
    assert (tmp_path / urls[0]).read_bytes() == b"second"
    assert urls[1] != urls[2] and all(b"<circle" in (tmp_path / url).read_bytes() for url in urls[1:])


def test_theme_has_palette_of_figures():
    css = (ROOT / "site/src/theme.css").read_text(encoding="utf-8")
    for light, (variable, dark) in THEME_VARIABLES.items():
        assert light == PAPER or f"{variable}: light-dark({light}, {dark});" in css
