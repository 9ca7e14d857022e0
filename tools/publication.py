"""Write the course as students get it, and push it to the branch that Colab and Binder open.

python -m tools.publication

The branch is the checkout's HEAD with only the course's notebooks, adapted to it. The source notebooks never
name a repository or change with the course, so that they merge with upstream's corrections.
"""

import os
import shutil
import subprocess
import sys
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from perceptron_lib._utils.cell_roles import Role, get_role
from perceptron_lib._utils.course_file import COURSE_FILE_NAME

from .checks import load_checked_course
from .course import Course, Notebook, copy_support_files
from .links import PUBLISHED_BRANCH, find_origin_repository, update_readme

PACKAGE_SOURCES = ("pyproject.toml", "README.md", "LICENSE")
INSTALL_SOURCE = """\
# On Colab this installs the course. Anywhere else it does nothing.
import sys

if "google.colab" in sys.modules:
    from google.colab import output

    output.enable_custom_widget_manager()
    %pip install --quiet git+https://github.com/{repository}.git@{branch}"""
COPY_FILES_SOURCE = "\n    !perceptron-course --copy-only .  # the modules and data that the lessons use"


def link_notebook(course: Course, notebook: Notebook, repository: str | None) -> NotebookNode:
    """Return a copy of `notebook` that installs `repository` on Colab, if there is one and it has code."""
    document = deepcopy(notebook.document)
    code_cells = [cell for cell in document.cells if cell.cell_type == "code"]
    if repository and code_cells:
        cell = next((cell for cell in code_cells if get_role(cell) is Role.INSTALL), None)
        if cell is None:
            metadata = {"tags": [Role.INSTALL.value], "jupyter": {"source_hidden": True}}
            document.cells.insert(1, cell := new_code_cell(id="generated-install", metadata=metadata))
        cell.source = INSTALL_SOURCE.format(repository=repository, branch=PUBLISHED_BRANCH)
        cell.source += COPY_FILES_SOURCE if course.files else ""
    return document


def write_notebooks(course: Course, repository: str | None, output_directory: Path) -> None:
    """Write the notebooks of `course`, linked to `repository`, and their files to `output_directory`."""
    output_directory.mkdir(parents=True)
    shutil.copy(course.directory / COURSE_FILE_NAME, output_directory)
    copy_support_files(course, output_directory)
    for notebook in course.notebooks:
        nbformat.write(link_notebook(course, notebook, repository), output_directory / notebook.path.name)


def write_package_sources(course: Course, repository: str | None, output_directory: Path) -> None:
    """Write to `output_directory` what the wheel is built from: the library, and only the course's files."""
    root = course.directory.parent
    write_notebooks(course, repository, output_directory / "notebooks")
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(root / "perceptron_lib", output_directory / "perceptron_lib", ignore=ignore)
    for name in PACKAGE_SOURCES:
        shutil.copy(root / name, output_directory)


def push_course(root: Path) -> str:
    """Commit the course of the checkout `root` to PUBLISHED_BRANCH of origin, and return a report."""
    if not (repository := find_origin_repository(root)):
        raise ValueError("Colab and Binder need the remote origin to be a GitHub repository.")
    course = load_checked_course(root)
    remote_reference = f"refs/remotes/origin/{PUBLISHED_BRANCH}"
    with TemporaryDirectory() as name:
        directory = Path(name)

        def run_git(*arguments: str) -> str:
            environment = os.environ | {"GIT_INDEX_FILE": str(directory / "index")}
            return subprocess.check_output(["git", *arguments], cwd=root, env=environment, text=True).strip()

        write_notebooks(course, repository, directory / "notebooks")
        readme = update_readme((root / "README.md").read_text(encoding="utf-8"), course, repository)
        (directory / "README.md").write_text(readme, encoding="utf-8")
        run_git("read-tree", "HEAD")
        # A workflow's token may not push workflow files.
        run_git("rm", "-r", "--cached", "--force", "--quiet", "--ignore-unmatch", "notebooks", ".github")
        run_git(f"--work-tree={directory}", "add", "--force", "notebooks", "README.md")
        tree, parent_options = run_git("write-tree"), []
        if run_git("ls-remote", "origin", f"refs/heads/{PUBLISHED_BRANCH}"):
            run_git("fetch", "--quiet", "origin", f"+refs/heads/{PUBLISHED_BRANCH}:{remote_reference}")
            if run_git("rev-parse", f"{remote_reference}^{{tree}}") == tree:
                return f"The branch {PUBLISHED_BRANCH} of {repository} is up to date."
            parent_options = ["-p", remote_reference]
        message = f"Publish the course at {run_git('rev-parse', '--short', 'HEAD')}"
        commit = run_git("commit-tree", tree, *parent_options, "-m", message)
        run_git("push", "--quiet", "origin", f"{commit}:refs/heads/{PUBLISHED_BRANCH}")
        run_git("update-ref", remote_reference, commit)
    return f"Pushed the branch {PUBLISHED_BRANCH} to {repository}."


if __name__ == "__main__":
    try:
        print(push_course(Path.cwd()))
    except (ValueError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
