"""Extract the searchable text of a page, by section. site/src/layout/search.js searches it."""

from collections.abc import Iterator
from typing import TypedDict

from bs4 import Comment, NavigableString, Tag

from .typesetting import RawHtml, extract_symbols

# Hints, solutions and the answers to predictions are all inside one of these.
EXCLUDED_TAGS = {"details", "template", "script", "style", "pre", "noscript", "button", "svg"}
EXCLUDED_CLASSES = {"pl-page", "pl-no-search", "pl-cell"}
HEADING_TAGS = {"h2", "h3"}
INLINE_TAGS = {"a", "b", "code", "em", "i", "span", "strong", "sub", "sup"}


class Section(TypedDict):
    """An entry of the index. `heading` is "" for the text above a page's first heading."""

    url: str
    page: str
    heading: str
    text: str


def list_sections(url: str, title: str, subtitle: str, content: Tag) -> list[Section]:
    """Return the sections of the page at `url`, whose formulas in `content` are already rendered."""
    sections = [Section(url=url, page=title, heading="", text=f"{subtitle} ")]
    for part in _generate_parts(content):
        if isinstance(part, Tag):
            sections.append(
                Section(url=f"{url}#{part['id']}", page=title, heading=extract_text(part), text="")
            )
        else:
            sections[-1]["text"] += part
    for section in sections:
        section["text"] = " ".join(section["text"].split())
    return sections


def extract_text(element: Tag) -> str:
    """Return the searchable text of `element`, with each rendered formula as its symbols."""
    return " ".join("".join(part for part in _generate_parts(element) if isinstance(part, str)).split())


def _generate_parts(element: Tag) -> Iterator[Tag | str]:
    """Yield the headings and the text inside `element`, in order."""
    for child in element.children:
        if isinstance(child, RawHtml):
            yield extract_symbols(child)
        elif isinstance(child, NavigableString) and not isinstance(child, Comment):
            yield str(child)
        elif isinstance(child, Tag) and not _is_excluded(child):
            if child.name in HEADING_TAGS and child.has_attr("id"):
                yield child
            else:
                separator = "" if child.name in INLINE_TAGS else " "
                yield from (separator, *_generate_parts(child), separator)


def _is_excluded(element: Tag) -> bool:
    return (
        element.name in EXCLUDED_TAGS
        or element.has_attr("hidden")
        or element.get("id") == "notebook"
        or not EXCLUDED_CLASSES.isdisjoint(element.get_attribute_list("class"))
    )
