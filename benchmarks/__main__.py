"""Print the results as a Markdown table: `python -m benchmarks [module ...]`."""

import sys
from importlib import import_module

from benchmarks.results import TABLE_HEADER

MODULE_NAMES = ["training", "variants", "tables", "startup", "class_report", "site_startup", "browser"]


def main(module_names: list[str]) -> None:
    """Run the benchmarks in `module_names`, and print each row as soon as it is measured."""
    if unknown_names := [name for name in module_names if name not in MODULE_NAMES]:
        sys.exit(f"Unknown benchmark {unknown_names[0]!r}. Expected one of: {' '.join(MODULE_NAMES)}.")
    print(TABLE_HEADER, flush=True)
    for name in module_names:
        for row in import_module(f"benchmarks.{name}").run_benchmarks():
            print(row, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or MODULE_NAMES)
