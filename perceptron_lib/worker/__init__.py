"""The functions that the website calls in its web worker, where this package runs in Pyodide.

`site/src/python.js` names a function as "module.function". Each module is imported on first use, so that a
page pays only for what it calls.
"""

import json
from collections.abc import Buffer, Callable, Mapping
from contextvars import ContextVar
from importlib import import_module

_event_sender: ContextVar[Callable[[str], object]] = ContextVar("event_sender")


def handle_call(
    name: str, arguments_json: str, buffers: Mapping[str, Buffer], send_event: Callable[[str], object]
) -> str:
    """Call the function `name` with the keywords in `arguments_json` and `buffers`, and return JSON.

    `send_event` receives the JSON of each `post_event` made during the call.
    """
    module_name, _, function_name = name.partition(".")
    function = getattr(import_module(f".{module_name}", __name__), function_name)
    binary_arguments = {keyword: bytes(buffer) for keyword, buffer in buffers.items()}
    token = _event_sender.set(send_event)
    try:
        return json.dumps(function(**json.loads(arguments_json), **binary_arguments), allow_nan=False)
    finally:
        _event_sender.reset(token)


def post_event(payload: object) -> None:
    """Send `payload`, which must be serialisable as JSON, to the `onEvent` listener of the current call."""
    _event_sender.get()(json.dumps(payload, allow_nan=False))
