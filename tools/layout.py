"""Complete the pages that Quarto rendered, with the templates in site/_templates."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from bs4 import BeautifulSoup, Tag
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from .course import Course
from .front_page import create_cards
from .navigation import list_lesson_groups, list_resource_groups
from .search_index import extract_text, list_sections
from .site_files import compress_output_images, remove_unused_files
from .thumbnails import write_thumbnails
from .typesetting import bind_punctuation, prepare_tables, render_formulas, rewrite_links

FRONT_PAGE, SEARCH_INDEX = "index.html", "search.json"


class Content(NamedTuple):
    """The elements of a page that site/_templates/content.html produced."""

    title: Tag
    subtitle: Tag
    main: Tag


def apply_layout(course: Course, template_directory: Path, site_directory: Path) -> None:
    """Typeset the pages in `site_directory`, add their navigation, and write the search index."""
    environment = Environment(
        loader=FileSystemLoader(template_directory),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    documents = _read_documents(site_directory)
    contents = {
        url: Content(*document.select("body > header > *, body > main"))
        for url, document in documents.items()
        if document.select_one("body.pl-content")
    }
    urls = {path.name for path in site_directory.iterdir()}
    lesson_groups = list_lesson_groups(course)
    environment.globals |= {
        "course": course,
        "urls": urls,
        "lesson_groups": lesson_groups,
        "resource_groups": list_resource_groups(course, urls),
    }
    subtitles = {url: content.subtitle.decode_contents() for url, content in contents.items()}
    environment.globals["cards"] = create_cards(course, subtitles, site_directory)
    lessons = [link for group in lesson_groups for link in group.links]
    neighbours = {
        lesson.url: {"previous": previous, "lesson": lesson, "next": following}
        for previous, lesson, following in zip([None, *lessons], lessons, [*lessons[1:], None], strict=False)
    }
    for url, document in documents.items():
        if url not in contents:
            context = _create_slide_context(course, document, site_directory)
            html = environment.get_template("slides.html").render(context)
        elif url == FRONT_PAGE:
            hero_figure = contents[url].main.select(".pl-hero-figure")[0].extract()
            html = environment.get_template("front_page.html").render(
                _create_context(url, contents[url]),
                description=course.description,
                headings=[],
                hero_figure=hero_figure.decode_contents(),
            )
        else:
            context = _create_context(url, contents[url]) | neighbours.get(url, {})
            html = environment.get_template("page.html").render(context)
        (site_directory / url).write_text(html, encoding="utf-8")
    _write_search_index(contents, site_directory / SEARCH_INDEX)
    remove_unused_files(site_directory)


def _read_documents(site_directory: Path) -> dict[str, BeautifulSoup]:
    """Return Quarto's pages and slides in `site_directory` by URL, typeset."""
    documents = {}
    for path in sorted(site_directory.glob("*.html")):
        document = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
        if document.select_one("body.pl-content, .reveal > .slides"):
            documents[path.name] = document
            rewrite_links(document)
            prepare_tables(document)
            bind_punctuation(document)
    render_formulas(documents)
    return documents


def _create_context(url: str, content: Content) -> dict[str, object]:
    """Return the template variables of the page at `url`, as for a page that is not a lesson."""
    return {
        "url": url,
        "title": extract_text(content.title),
        "title_html": content.title.decode_contents(),
        "description": extract_text(content.subtitle),
        "subtitle_html": content.subtitle.decode_contents(),
        "headings": [(heading["id"], _render_label(heading)) for heading in content.main.select("h2[id]")],
        "content": content.main.decode_contents(),
        "previous": None,
        "lesson": None,
        "next": None,
    }


def _create_slide_context(course: Course, document: BeautifulSoup, site_directory: Path) -> dict[str, object]:
    """Return the template variables of the slides in `document`, with a picture added to the title slide."""
    assert course.lecture
    [slides], [title_slide] = document.select(".slides"), document.select("#title-slide")
    [picture_url] = write_thumbnails([course.lecture], site_directory)
    course_title = document.new_tag("p", attrs={"class": "pl-course-title"}, string=course.title)
    title_slide.append(course_title)
    title_slide.append(document.new_tag("img", src=picture_url, alt=""))
    for image in slides.select("img[data-src]"):
        image["src"] = image.attrs.pop("data-src")  # reveal.js would load it only on a nearby slide
    compress_output_images(slides, site_directory)
    for style in slides.select("aside.notes > style"):
        style.decompose()  # Quarto's rules for MathJax
    headings = slides.select("section[id] > :is(h1, h2):first-child")
    return {
        "title": course.lecture.header.title,
        "description": course.lecture.header.question,
        "headings": [
            (heading.parent["id"], _render_label(heading)) for heading in headings if heading.parent
        ],
        "content": slides.decode_contents(),
    }


def _render_label(heading: Tag) -> str:
    """Return the HTML in `heading` without its links, since it goes inside one."""
    return re.sub(r"</?a\b[^>]*>", "", heading.decode_contents())


def _write_search_index(contents: dict[str, Content], path: Path) -> None:
    """Write the sections of `contents`, which are keyed by URL, to `path`."""
    sections = [
        *list_sections(url, extract_text(title), extract_text(subtitle), main)
        for url, (title, subtitle, main) in contents.items()
    ]
    path.write_text(json.dumps(sections, ensure_ascii=False, separators=(",", ":")), encoding="utf-8")
