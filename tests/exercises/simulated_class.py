"""Simulated students' files, for the class report's tests and its benchmark."""

import json
import secrets
from datetime import UTC, datetime, timedelta
from io import BytesIO
from itertools import count
from zipfile import ZIP_DEFLATED, ZipFile

from perceptron_lib._utils.course_file import find_notebook_directory

_seconds = count()


def create_attempts(*results):
    """Return an attempt for each of `results`: "right", "wrong", "error", or the names of misconceptions."""
    attempts = []
    for result in results:
        time = datetime(2027, 1, 1, tzinfo=UTC) + timedelta(seconds=next(_seconds))
        is_status = result in ("right", "wrong", "error")
        attempts.append(
            {
                "id": secrets.token_hex(6),
                "time": time.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
                "status": result if is_status else "wrong",
                "diagnoses": [] if is_status else result.split(),
            }
        )
    return attempts


def create_work_file(histories, **fields):
    """Return a work file with `histories`, the attempts by subject. `fields` replace its top-level ones."""
    items = {f"attempts:{subject}": {"attempts": attempts} for subject, attempts in histories.items()}
    content = {"format": "perceptron-work", "version": 1, "course": "perceptron", "items": items}
    return json.dumps(content | fields).encode()


def create_saved_lesson(name, histories):
    """Return the lesson `name`, with all its outputs, as JupyterLab saves it after `histories`."""
    notebook = json.loads((find_notebook_directory() / name).read_bytes())
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            description = output.get("metadata", {}).get("perceptron_lib", {})
            if attempts := histories.get(subject := f"exercise:{description.get('exercise')}"):
                description["attempts"] = attempts
                cell["metadata"]["perceptron_attempts"] = {"version": 1, "subjects": {subject: attempts}}
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()


def create_zip(files):
    """Return a zip file of `files`, the contents by path."""
    with ZipFile(stream := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return stream.getvalue()


def write_files(directory, files):
    """Write `files`, the contents by path, below `directory`, and return `directory`."""
    for path, content in files.items():
        (directory / path).parent.mkdir(parents=True, exist_ok=True)
        (directory / path).write_bytes(content)
    return directory
