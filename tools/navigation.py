"""List the links of the site's menus, in groups."""

from collections.abc import Container
from typing import NamedTuple

from .course import Course, Notebook


class Link(NamedTuple):
    """A link to a page. Only a lesson has a `number`, a `section` and `minutes`."""

    url: str
    title: str
    description: str
    number: str = ""
    section: str = ""
    minutes: int | None = None


class LinkGroup(NamedTuple):
    """A titled list of links."""

    title: str
    links: list[Link]


def get_page_url(notebook: Notebook) -> str:
    """Return the relative URL of the page for `notebook`."""
    return f"{notebook.path.stem}.html"


def list_lesson_groups(course: Course) -> list[LinkGroup]:
    """Return a group for each section of `course`."""

    def create_link(lesson: Notebook, section_title: str) -> Link:
        header = lesson.header
        number = header.title.rpartition(" · ")[0]
        return Link(
            get_page_url(lesson), header.topic, header.question, number, section_title, lesson.minutes
        )

    return [
        LinkGroup(section.title, [create_link(lesson, section.title) for lesson in section.lessons])
        for section in course.sections
    ]


def list_resource_groups(course: Course, urls: Container[str]) -> list[LinkGroup]:
    """Return the groups of links to the other pages of `course`, for those that are in `urls`."""
    revision_links = [
        Link("practice.html", "Practice", "Exam questions with fresh numbers, and worked answers."),
        *(Link(get_page_url(page), page.header.title, page.header.question) for page in course.references),
    ]
    lecture_url = get_page_url(course.lecture) if course.lecture else ""
    teaching_links = [
        Link(lecture_url, "Lecture slides", "With live figures, and notes for the speaker."),
        Link("handout.pdf", "Handout (PDF)", "For printing, with the answers in an appendix."),
        Link(
            "class_report.html", "Class report", "The commonest mistakes in the work that a class hands in."
        ),
    ]
    groups = [
        LinkGroup(title, [link for link in links if link.url in urls])
        for title, links in [("For revision", revision_links), ("For teachers", teaching_links)]
    ]
    return [group for group in groups if group.links]
