"""Write the README's table of notebooks, with links that open them on Binder and Colab.

python -m tools.links [owner/name]
"""

import re
import subprocess
import sys
import tomllib
from pathlib import Path

from perceptron_lib._utils.course_file import COURSE_FILE_NAME
from perceptron_lib._utils.files import write_atomically
from perceptron_lib.publish.navigation import render_table

from .course import Course, load_course

PUBLISHED_BRANCH = "published"  # tools/publication.py writes it
REPOSITORY_PATTERN = r"[A-Za-z0-9][A-Za-z0-9-]*/[\w.-]+?"
README_BLOCK = re.compile(r"(?<=<!-- lessons -->\n).*?(?=<!-- /lessons -->)", re.DOTALL)


def _query_git(root: Path, *arguments: str) -> str:
    """Return the standard output of git with `arguments` in `root`, which is empty if it fails."""
    return subprocess.run(["git", *arguments], cwd=root, capture_output=True, encoding="utf-8-sig").stdout


def find_origin_repository(root: Path) -> str | None:
    """Return "owner/name" for the remote `origin` of the checkout `root`, or None unless it is on GitHub."""
    url_pattern = rf"(?:\w+://)?(?:[^@/]+@)?github\.com[:/]({REPOSITORY_PATTERN})(?:\.git)?/?"
    match = re.fullmatch(url_pattern, _query_git(root, "config", "remote.origin.url").strip())
    return match[1] if match else None


def find_published_repository(course: Course) -> str | None:
    """Return origin's "owner/name" if its PUBLISHED_BRANCH holds a course with the id of `course`."""
    root = course.directory.parent
    if not (root / ".git").exists():
        return None
    settings = _query_git(root, "show", f"origin/{PUBLISHED_BRANCH}:notebooks/{COURSE_FILE_NAME}")
    return find_origin_repository(root) if tomllib.loads(settings).get("id") == course.id else None


def build_launch_urls(repository: str | None, path: Path) -> dict[str, str]:
    """Return the Binder and Colab URLs of the notebook at `path`, or none if `repository` is None."""
    if not repository:
        return {}
    branch, name = PUBLISHED_BRANCH, path.name
    return {
        "Binder": f"https://mybinder.org/v2/gh/{repository}/{branch}?labpath=notebooks%2F{name}",
        "Colab": f"https://colab.research.google.com/github/{repository}/blob/{branch}/notebooks/{name}",
    }


def render_notebook_table(course: Course, repository: str | None) -> str:
    """Return a Markdown table with each notebook's title and question, and its launch links if any."""
    columns = ("Notebook", "Question", "Run online") if repository else ("Notebook", "Question")
    rows = []
    for notebook in course.notebooks:
        header, path = notebook.header, notebook.path
        title = f"Lecture · {header.title}" if notebook is course.lecture else header.title
        urls = {} if notebook in course.references else build_launch_urls(repository, path)
        launch_links = ", ".join(f"[{service}]({url})" for service, url in urls.items())
        rows.append((f"[{title}](notebooks/{path.name})", header.question, launch_links)[: len(columns)])
    table = f"{render_table(columns, rows)}\n"
    if not repository:
        return table
    binder_url = build_launch_urls(repository, course.lessons[0].path)["Binder"]
    return f"[![Open in Binder](https://mybinder.org/badge_logo.svg)]({binder_url})\n\n{table}"


def update_readme(readme: str, course: Course, repository: str | None) -> str:
    """Return the text `readme` with the table of `course`, linked to `repository`, between its markers."""
    return README_BLOCK.sub(lambda _: render_notebook_table(course, repository), readme)


def write_links(root: Path, repository: str | None = None) -> str:
    """Write the README's table for `repository`, by default the checkout's origin, and return a report."""
    repository = repository or find_origin_repository(root)
    if repository and not re.fullmatch(REPOSITORY_PATTERN, repository, re.ASCII):
        raise ValueError(f"The repository must have the form REPO=owner/name, got {repository!r}.")
    path = root / "README.md"
    if not README_BLOCK.search(readme := path.read_text(encoding="utf-8")):
        raise ValueError("README.md must contain the lines <!-- lessons --> and <!-- /lessons -->.")
    write_atomically(path, update_readme(readme, load_course(root), repository).encode())
    if not repository:
        return (
            "Wrote README.md without launch links, as origin is not on GitHub. To add them: REPO=owner/name"
        )
    return (
        f"Wrote README.md. Its links open the branch {PUBLISHED_BRANCH} of {repository}, which the Site "
        "workflow updates when you push, as `make publish` does."
    )


if __name__ == "__main__":
    try:
        print(write_links(Path.cwd(), *sys.argv[1:2]))
    except ValueError as error:
        sys.exit(str(error))
