"""Locate `course.toml`, and read the course's id and its convention for exercises and homework."""

import tomllib
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Literal

from .ties import TIE_SCORES, Ties

COURSE_FILE_NAME = "course.toml"
DEFAULT_COURSE_ID = "perceptron"

_PACKAGE_DIRECTORY = Path(__file__).parents[1]
_CHOICES: dict[str, tuple[object, ...]] = {
    "ties": tuple(TIE_SCORES),
    "labels": ("±1", "0/1"),
    "separate_bias": (False, True),
}


@dataclass(frozen=True)
class Convention:
    """A book's tie rule and notation. The defaults are those of the lessons."""

    ties: Ties = "mistake"
    labels: Literal["±1", "0/1"] = "±1"
    separate_bias: bool = False

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise ValueError(f"{name} must be one of {choices}, got {value!r}.")


def find_notebook_directory() -> Path:
    """Return the installed course's notebooks: inside the package in a wheel, and beside it in a checkout."""
    packaged = _PACKAGE_DIRECTORY / "notebooks"
    return packaged if packaged.is_dir() else _PACKAGE_DIRECTORY.parent / "notebooks"


def read_course_file(path: Path) -> dict[str, Any]:
    """Parse the TOML file `path`, and name it in any syntax error."""
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise ValueError(f"{path.name} is not valid TOML in UTF-8: {error}") from None


def parse_convention(settings: dict[str, Any]) -> Convention:
    """Return the convention in the `[convention]` table of `settings`, a parsed course file."""
    table, names = settings.get("convention", {}), [field.name for field in fields(Convention)]
    if not isinstance(table, dict) or table.keys() - names:
        raise ValueError(
            f"{COURSE_FILE_NAME}: [convention] must be a table with keys from {names}, got {table!r}."
        )
    try:
        return Convention(**table)
    except ValueError as error:
        raise ValueError(f"{COURSE_FILE_NAME}: convention.{error}") from None


def find_course_directory() -> Path:
    """Return the working directory if it has a course file, or else the installed course's notebooks."""
    return Path.cwd() if Path(COURSE_FILE_NAME).is_file() else find_notebook_directory()


def read_active_settings() -> dict[str, Any]:
    """Parse the course file in `find_course_directory()`. If there is none, return {}."""
    path = find_course_directory() / COURSE_FILE_NAME
    return read_course_file(path) if path.is_file() else {}


def get_convention() -> Convention:
    """Return the convention of the course file in the working directory, or else of the installed course."""
    return parse_convention(read_active_settings())


def get_course_id() -> str:
    """Return the id in the course file in the working directory, or else of the installed course."""
    return str(read_active_settings().get("id", DEFAULT_COURSE_ID))
