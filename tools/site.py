"""Build the website, the slides and the handout from the notebooks, with Quarto.

python -m tools.site
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook, new_raw_cell

from perceptron_lib.publish.outline import CourseError

from .bundle import build_wheel, write_bundle
from .checks import load_checked_course, raise_problems
from .checks.links import find_dead_site_links
from .content_names import rename_assets
from .course import Course
from .front_page import write_hero_figure
from .handout import convert_handout
from .layout import apply_layout
from .linked_files import DOWNLOAD_DIRECTORY
from .links import build_launch_urls, find_published_repository
from .markdown import PANDOC_FORMAT
from .offline import write_service_worker
from .page_context import create_html_cell
from .page_figures import write_embed_page
from .pages import convert_for_page, convert_for_slides
from .publication import write_notebooks, write_package_sources
from .report_page import write_report_panel

NOSCRIPT_NOTICE = (
    "<noscript> Without JavaScript the figures are static, and answers are not checked.</noscript>"
)


def write_document(path: Path, cells: list[NotebookNode], settings_name: str, **front_matter: object) -> None:
    """Write `cells` as a Quarto notebook, with `front_matter` and the YAML file `settings_name` first."""
    front_matter["from"] = PANDOC_FORMAT
    yaml = "".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in front_matter.items())
    yaml += (path.parent / settings_name).read_text(encoding="utf-8")
    cells = [new_raw_cell(f"---\n{yaml}---"), *cells]
    for index, cell in enumerate(cells):
        cell.id = str(index)
    notebook = new_notebook(cells=cells)
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(notebook, path)


def create_link_bar(repository: str | None, path: Path) -> NotebookNode:
    """Return a cell with the links that download, launch or install the lesson at `path`."""
    links = [
        f'<a class="pl-download" href="{DOWNLOAD_DIRECTORY}/{path.name}" download>Download as a notebook</a>'
    ]
    links += [
        f'<a href="{url}">{service}</a>' for service, url in build_launch_urls(repository, path).items()
    ]
    links.append('<a href="index.html#install">Install</a>')
    return create_html_cell(f'<p id="notebook">{" · ".join(links)}{NOSCRIPT_NOTICE}</p>')


def write_pages(course: Course, project_directory: Path) -> None:
    """Write a page for each lesson and each reference notebook."""
    repository = find_published_repository(course)
    for notebook in course.lessons + course.references:
        header = notebook.header
        cells = [
            new_markdown_cell(f"::: pl-introduction\n{header.introduction}\n:::"),
            *convert_for_page(course, notebook, project_directory),
        ]
        if notebook in course.lessons:
            cells.insert(0, create_link_bar(repository, notebook.path))
        front_matter = {"title": header.title, "subtitle": header.question}
        write_document(project_directory / notebook.path.name, cells, "_lesson.yml", **front_matter)


def write_handout(course: Course, project_directory: Path) -> None:
    """Write the handout's source, unless `course` has no handout."""
    if course.handout:
        cells = convert_handout(course, project_directory)
        write_document(project_directory / "handout.ipynb", cells, "_handout.yml", title=course.title)


def write_slides(course: Course, project_directory: Path) -> None:
    """Write the slides' source, unless `course` has no lecture."""
    if lecture := course.lecture:
        cells = convert_for_slides(course, lecture, project_directory)
        front_matter = {"title": lecture.header.title, "subtitle": lecture.header.question}
        write_document(project_directory / lecture.path.name, cells, "_slides.yml", **front_matter)


def write_downloads(course: Course, project_directory: Path) -> None:
    """Write what readers download: the notebooks with their files, and the wheel."""
    repository = find_published_repository(course)
    write_notebooks(course, repository, project_directory / DOWNLOAD_DIRECTORY)
    with TemporaryDirectory() as source_directory:
        write_package_sources(course, repository, Path(source_directory))
        wheel_url = build_wheel(Path(source_directory), project_directory)
    variables = {"wheel": wheel_url, "file": Path(wheel_url).name}
    (project_directory / "_variables.yml").write_text(json.dumps(variables), encoding="utf-8")


def create_project(root: Path, course: Course, project_directory: Path) -> None:
    """Create the Quarto project for `course`, of the checkout `root`, in `project_directory`."""
    shutil.copytree(root / "site", project_directory, ignore=shutil.ignore_patterns("src"))
    write_bundle(root, project_directory)
    for write_sources in (
        write_pages,
        write_report_panel,
        write_hero_figure,
        write_handout,
        write_slides,
        write_downloads,
    ):
        write_sources(course, project_directory)


def publish_site(root: Path, rendered_directory: Path, site_directory: Path) -> None:
    """Replace `site_directory` with a copy of Quarto's output in which every asset is named by content."""
    staging_directory = site_directory.with_suffix(".staging")
    shutil.rmtree(staging_directory, ignore_errors=True)
    shutil.copytree(rendered_directory, staging_directory)
    rename_assets(staging_directory, (root / "site/src/recovery.js").read_text(encoding="utf-8"))
    write_service_worker(root, staging_directory)
    shutil.rmtree(site_directory, ignore_errors=True)
    staging_directory.rename(site_directory)


def build_site(root: Path) -> Path:
    """Build the site and return its directory, build/site, which a failed build leaves unchanged."""
    project_directory, site_directory = root / "build/quarto", root / "build/site"
    shutil.rmtree(project_directory, ignore_errors=True)
    course = load_checked_course(root)
    published_paths = {notebook.path for notebook in course.notebooks}
    if names := sorted(path.name for path in set(course.directory.glob("*.ipynb")) - published_paths):
        print(f"Not in course.toml, and so not published: {', '.join(names)}", flush=True)
    create_project(root, course, project_directory)
    if subprocess.run(["quarto", "render", project_directory]).returncode:
        raise CourseError(
            "Quarto failed on the last file that it names above. Correct the Markdown that its message "
            "quotes. If that file is handout.ipynb, you can also remove the lesson from the handout."
        )
    apply_layout(course, root / "site/_templates", project_directory / "_site")
    raise_problems(find_dead_site_links(course, project_directory / "_site"))
    write_embed_page(project_directory / "_site")
    publish_site(root, project_directory / "_site", site_directory)
    return site_directory


if __name__ == "__main__":
    os.environ["MPLBACKEND"] = "agg"  # a definition may depend on a cell that plots
    try:
        print(f"Open {build_site(Path.cwd()) / 'index.html'}")
    except CourseError as error:
        sys.exit(f"The course cannot be published, and build/site is unchanged.\n\n{error}\n")
