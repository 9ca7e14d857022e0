"""What a cell gets when it imports a package that the browser lacks."""

import ast
from typing import Any, NoReturn

from . import simplex

# The public names of packages that notebooks use, by import name.
PACKAGE_TITLES = {"scipy": "SciPy", "sklearn": "scikit-learn", "PIL": "Pillow"}
# The names in this library that import one of the missing packages.
PACKAGES_BY_LIBRARY_NAME = {
    "Perceptron": "sklearn",
    "held_out": "sklearn",
    "read_table": "pandas",
    "your_data": "pandas",
}
SUBSTITUTES = {"scipy.optimize.linprog": simplex.linprog}


class MissingImport:
    """Stands for a name that could not be imported, and raises ModuleNotFoundError when it is used."""

    def __init__(self, package: str) -> None:
        self._package = package

    def __call__(self, *_arguments: object, **_keywords: object) -> NoReturn:
        raise ModuleNotFoundError(f"No module named {self._package!r}", name=self._package)

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):  # `copy` and `inspect` probe for optional attributes
            raise AttributeError(name)
        self()


def get_package_title(module_name: str) -> str:
    """Return the name under which the package that contains `module_name` is published."""
    package = module_name.partition(".")[0]
    return PACKAGE_TITLES.get(package, package)


def list_imports(statement: ast.Import | ast.ImportFrom) -> dict[str, str]:
    """Return the dotted path of each name that `statement` binds."""
    prefix = f"{statement.module}." if isinstance(statement, ast.ImportFrom) else ""
    return {alias.asname or alias.name.partition(".")[0]: prefix + alias.name for alias in statement.names}


def create_substitutes(statement: ast.Import | ast.ImportFrom) -> dict[str, Any]:
    """Return a substitute, or else a MissingImport, for each name that `statement` failed to import."""
    return {
        name: SUBSTITUTES.get(path) or MissingImport(path.partition(".")[0])
        for name, path in list_imports(statement).items()
    }
