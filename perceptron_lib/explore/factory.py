"""Create the function that opens a figure in a notebook."""

import inspect
import sys
from inspect import Parameter
from typing import TYPE_CHECKING, Any, Protocol, cast

from numpy.typing import ArrayLike

from ..figures import Figure
from .registry import Registration, add_registration
from .session import FigureSession
from .settings import get_default_settings

if TYPE_CHECKING:
    from .jupyter.explorer import Explorer


class ExplorerFunction(Protocol):
    """The static type of `pl.explore.training` and the others. At run time each lists its own keywords."""

    def __call__(
        self, X: ArrayLike | None = None, t: ArrayLike | None = None, *, step: int | None = None, **state: Any
    ) -> "Explorer[Any, Any]": ...


def create_explorer(
    figure: Figure[Any, Any], X: ArrayLike | None = None, t: ArrayLike | None = None, **state: object
) -> "Explorer[Any, Any]":
    """Return an `Explorer` of `figure`, opened on `state` and on the data `X, t` if they are given.

    The website's Python has no ipywidgets, so there the result is a plain `FigureSession`.
    """
    if X is not None or t is not None:
        state |= {"X": X, "t": t}
    try:
        import ipywidgets  # noqa: F401
    except ModuleNotFoundError:
        return cast("Explorer[Any, Any]", FigureSession(figure, False, **state))
    from .jupyter.explorer import Explorer

    return Explorer(figure, **state)


def build_signature(figure: Figure[Any, Any], *leading: Parameter) -> inspect.Signature:
    """Return a signature with the `leading` parameters, then `X, t` if `figure` takes data, then keywords."""
    annotations = inspect.get_annotations(type(figure.state))
    parameters = [
        Parameter(
            name,
            Parameter.POSITIONAL_OR_KEYWORD if name in ("X", "t") else Parameter.KEYWORD_ONLY,
            default=default,
            annotation=annotations.get(name, Parameter.empty),
        )
        for name, default in get_default_settings(figure).items()
    ]
    parameters.sort(key=lambda parameter: parameter.kind)
    return inspect.Signature([*leading, *parameters], return_annotation="Explorer")


def explorer(figure: Figure[Any, Any]) -> ExplorerFunction:
    """Return a function like `pl.explore.training` that opens `figure`."""

    def open_explorer(
        X: ArrayLike | None = None, t: ArrayLike | None = None, **state: object
    ) -> "Explorer[Any, Any]":
        return create_explorer(figure, X, t, **state)

    open_explorer.__name__ = open_explorer.__qualname__ = figure.name
    open_explorer.__doc__ = getattr(inspect.getmodule(figure.draw), "__doc__", None)
    vars(open_explorer)["__signature__"] = build_signature(figure)
    add_registration(Registration(figure, open_explorer, sys._getframe(1).f_globals))
    return open_explorer
