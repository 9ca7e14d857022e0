"""The figures that were passed to `explorer`, which the website and an exported script look up."""

from typing import Any, NamedTuple

from ..figures import Figure

type Namespace = dict[str, Any]


class Registration(NamedTuple):
    """A call of `explorer`: its argument, its result and its caller's globals."""

    figure: Figure[Any, Any]
    function: object
    namespace: Namespace


_registrations: list[Registration] = []


def add_registration(registration: Registration) -> None:
    """Record `registration`, which takes precedence over earlier ones."""
    _registrations.append(registration)


def get_registration(call: str) -> Registration:
    """Return the registration of the last figure with `call` that was passed to `explorer`."""
    for registration in reversed(_registrations):
        if registration.figure.call == call:
            return registration
    raise ValueError(
        f"No figure with call={call!r} has been passed to pl.explore.explorer. "
        "Give the cell that does so the tag `definition`."
    )


def find_registration(figure: Figure[Any, Any]) -> Registration | None:
    """Return the last registration of `figure`, or None if it was never passed to `explorer`."""
    return next((entry for entry in reversed(_registrations) if entry.figure is figure), None)
