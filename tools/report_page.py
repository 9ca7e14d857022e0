"""Write the part of the teachers' page that depends on the course."""

from pathlib import Path

from perceptron_lib.exercises.report.catalogue import load_catalogue

from .course import Course
from .page_context import render_json_script

NOSCRIPT_NOTICE = "<noscript><p>The class report needs JavaScript.</p></noscript>"


def write_report_panel(course: Course, project_directory: Path) -> None:
    """Write the element that class_report.qmd includes, with the catalogue of `course`."""
    script = render_json_script({"catalogue": load_catalogue(course.directory)})
    html = (
        f'<div id="class-report" class="pl-class-report pl-wide pl-no-search">{NOSCRIPT_NOTICE}{script}</div>'
    )
    (project_directory / "_class_report.md").write_text(f"```{{=html}}\n{html}\n```\n", encoding="utf-8")
