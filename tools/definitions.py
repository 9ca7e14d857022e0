"""Register a lecturer's exercises and figures in the build's own process."""

from functools import lru_cache

from perceptron_lib._utils import definitions

from .course import Notebook


@lru_cache(maxsize=1)  # two notebooks can give different figures the same name
def execute_definitions(notebook: Notebook) -> dict[str, object]:
    """Execute the definitions of `notebook`, unless they were the last ones, and return their globals."""
    return definitions.execute_definitions(notebook.cells, notebook.path.parent)
