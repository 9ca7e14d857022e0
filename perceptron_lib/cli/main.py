"""`perceptron-course DIR`: copy the course's notebooks to DIR, and open them in JupyterLab."""

import argparse
import os
from collections import Counter
from pathlib import Path

import nbformat

from .._utils.course_file import find_notebook_directory
from ..publish.cleaning import remove_session_data
from ..publish.navigation import adapt_notebook
from ..publish.outline import CourseError, Entry, Outline, read_outline
from ..publish.support_files import list_support_files
from .launch import launch_jupyterlab
from .update import Outcome, update_notebook, update_support_file


def copy_lessons(outline: Outline[Entry], output_directory: Path) -> str:
    """Copy or update the notebooks and files of `outline` in `output_directory`, and return a report."""
    output_directory.mkdir(parents=True, exist_ok=True)
    results = []
    for entry in outline.notebooks:
        remove_session_data(document := adapt_notebook(outline, entry))
        results.append(update_notebook(nbformat.writes(document), output_directory / entry.path.name))
    counts = Counter(outcome for outcome, _ in results)
    lines = [f"Copied {counts[Outcome.COPIED]} of the notebooks to {output_directory}."]
    if counts[Outcome.UP_TO_DATE]:
        lines.append(f"Kept {counts[Outcome.UP_TO_DATE]} that were up to date.")
    lines += [message for _, message in results if message]
    for name in list_support_files(outline):
        if message := update_support_file((outline.directory / name).read_bytes(), output_directory / name):
            lines.append(message)
    if counts[Outcome.EDITED]:
        lines.append("To get an unedited copy of a notebook, rename yours and run this command again.")
    return "\n".join(lines)


def main() -> None:
    """Run the `perceptron-course` command."""
    parser = argparse.ArgumentParser(
        prog="perceptron-course",
        description="Copy the lessons to a directory, or update them, and open them. Your edits are kept.",
    )
    parser.add_argument("output_directory", metavar="DIR", type=Path)
    parser.add_argument("--copy-only", action="store_true", help="do not open JupyterLab")
    parser.add_argument("options", nargs="*", help="after --, options for JupyterLab, such as --port=8890")
    arguments = parser.parse_intermixed_args()
    output_directory = arguments.output_directory.expanduser().resolve()
    try:
        outline = read_outline(find_notebook_directory())
        if output_directory == outline.directory.resolve():
            parser.error(f"DIR={output_directory} holds the course's sources. Choose another directory.")
        print(copy_lessons(outline, output_directory), flush=True)
    except CourseError as error:
        parser.exit(1, f"{error}\n")
    except OSError as error:
        parser.exit(1, f"Cannot copy the lessons to DIR={output_directory}: {error.strerror}.\n")
    if not arguments.copy_only:
        os.chdir(output_directory)
        launch_jupyterlab([outline.lessons[0].path.name, *arguments.options])
