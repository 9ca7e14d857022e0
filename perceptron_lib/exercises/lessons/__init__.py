"""The course's exercises. `lesson_03` calls `add` for the names "03-…", and is imported on demand."""

from functools import partial
from importlib import import_module
from pkgutil import iter_modules

from ..registry import EXERCISES


def _import_lesson(module_name: str) -> bool:
    """Import `module_name`, and return whether that has finished. It has not if the module is the caller."""
    import_module(f"{__name__}.{module_name}")
    return module_name in globals()  # a submodule is bound in its package once it has been executed


for _module in iter_modules(__path__):
    if _module.name.startswith("lesson_"):
        EXERCISES.lesson_loaders[_module.name.removeprefix("lesson_")] = partial(_import_lesson, _module.name)
