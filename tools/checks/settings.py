"""Check the parts of course.toml that depend on the checkout."""

from collections.abc import Iterator

from perceptron_lib._utils.course_file import COURSE_FILE_NAME, read_course_file
from perceptron_lib.publish.outline import suggest_name

from ..course import Course

GENERATED_PAGE_NAMES = {"handout", "embed"}


def list_site_page_names(course: Course) -> set[str]:
    """Return the names, without a suffix, of the site's pages that do not come from a notebook."""
    return GENERATED_PAGE_NAMES | {path.stem for path in (course.directory.parent / "site").glob("*.qmd")}


def find_setting_problems(course: Course) -> Iterator[str]:
    """Yield a problem for each unknown notebook in `handout` or `tools`, and each name that the site uses."""
    existing_names = [path.name for path in course.directory.glob("*.ipynb")]
    printable_names = [notebook.path.name for notebook in course.lessons + course.references]
    course_names = [notebook.path.name for notebook in course.notebooks]
    for name in read_course_file(course.directory / COURSE_FILE_NAME).get("handout", []):
        # A notebook that the course leaves out is left out of the handout too.
        if name not in printable_names and (name in course_names or name not in existing_names):
            yield (
                f"{COURSE_FILE_NAME}: handout can list only lessons and references, got {name!r}."
                f"{suggest_name(name, printable_names)} Correct the name, or remove it."
            )
    page_names = list_site_page_names(course)
    for notebook in course.pages:
        if notebook.path.stem.lower() in page_names:
            yield f"{notebook.path.name}: the site already has a page with this name. Rename the notebook."
    for notebook in course.tools:
        if notebook.path.stem not in page_names:
            yield (
                f"{COURSE_FILE_NAME}: tools lists {notebook.path.name!r}, for which the site has no page. "
                "Move it to a section's lessons, or to references."
            )
