"""Serve the built site, and drive its figures by mouse or touch. The benchmarks use this module too."""

import base64
import gzip
import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any

import nbformat
from playwright.sync_api import BrowserType, Locator, Page, expect

from perceptron_lib.explore.session import FigureSession
from tests.browser.jupyterlab import NOTEBOOKS, find_chromium
from tools.stored_outputs import open_figure_session

SITE = NOTEBOOKS.parent / "build/site"
DESKTOP: dict[str, Any] = {"viewport": {"width": 1280, "height": 720}}
PHONE: dict[str, Any] = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


class StaticHostHandler(SimpleHTTPRequestHandler):
    """Logs nothing, and lets the browser cache each file for ten minutes, as GitHub Pages does."""

    def log_message(self, *_: object) -> None:
        pass

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "max-age=600")
        super().end_headers()


@contextmanager
def serve_site(
    site_directory: Path = SITE, served_paths: list[Path] | None = None, port: int = 0
) -> Iterator[str]:
    """Serve `site_directory` under a path prefix, as GitHub Pages does, and yield its URL.

    Each file that is sent in full is appended to `served_paths`.
    """

    class RecordingHandler(StaticHostHandler):
        def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
            if code == HTTPStatus.OK and served_paths is not None:
                served_paths.append(Path(self.translate_path(self.path)))

    handler = partial(RecordingHandler, directory=str(site_directory.parent))
    with ThreadingHTTPServer(("127.0.0.1", port), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{site_directory.name}/"
        finally:
            server.shutdown()


@contextmanager
def open_new_profile(chromium: BrowserType) -> Iterator[Page]:
    """Yield a page of a new profile on disk. A private one would not cache large files or compiled code."""
    with (
        TemporaryDirectory() as directory,
        chromium.launch_persistent_context(directory, executable_path=find_chromium(), **DESKTOP) as context,
    ):
        yield context.new_page()


def count_compressed_bytes(paths: list[Path]) -> int:
    """Return the total size of `paths` from a server that gzips each response."""
    return sum(len(gzip.compress(path.read_bytes(), 6)) for path in paths)


def wait_for_offline_copy(page: Page) -> None:
    """Wait until the service worker has cached the site, and controls `page`."""
    page.wait_for_function("navigator.serviceWorker.controller?.state === 'activated'", timeout=180_000)


def wait_for_python(page: Page) -> None:
    expect(page.locator("body.pl-python")).to_have_count(1, timeout=90_000)


def load_figure_sessions(notebook_name: str) -> dict[str, FigureSession]:
    """Return a local session for each figure of the notebook, keyed by its element id on the page."""
    sessions: dict[str, FigureSession] = {}
    for cell in nbformat.read(NOTEBOOKS / f"{notebook_name}.ipynb", 4).cells:
        if session := open_figure_session(cell):
            number = 1 + sum(other.spec.name == session.spec.name for other in sessions.values())
            sessions[f"{session.spec.name}-{number}"] = session
    return sessions


def assert_caption(figure: Locator, expected: str) -> None:
    expect(figure.locator(".pl-sentence")).to_have_text(expected, timeout=180_000)


def copy_link(figure: Locator) -> str:
    """Click the "Copy link" button of `figure`, and return the URL."""
    figure.get_by_role("button", name="Copy link").click()
    return figure.get_by_label("The link").input_value()


def decode_link_state(link: str) -> dict[str, Any]:
    return json.loads(base64.urlsafe_b64decode(link.partition("state=")[2] + "=="))


def encode_link(figure_id: str, state: object, version: int = 1) -> str:
    """Return the URL fragment that opens the figure `figure_id` in `state`."""
    encoded_state = base64.urlsafe_b64encode(json.dumps(state).encode()).decode().rstrip("=")
    return f"#v={version}&figure={figure_id}&state={encoded_state}"


def drag_by(page: Page, start: tuple[float, float], offset: tuple[float, float]) -> None:
    """Drag from `start` by `offset` pixels: by touch in a PHONE viewport, and otherwise with the mouse."""
    path = [{"x": start[0] + step * offset[0] / 8, "y": start[1] + step * offset[1] / 8} for step in range(9)]
    if page.viewport_size != PHONE["viewport"]:
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(path[-1]["x"], path[-1]["y"], steps=8)
        return page.mouse.up()
    devtools = page.context.new_cdp_session(page)
    for index, point in enumerate(path):
        event_type = "touchMove" if index else "touchStart"
        devtools.send("Input.dispatchTouchEvent", {"type": event_type, "touchPoints": [point]})
    page.wait_for_timeout(100)  # an immediate release would start a fling
    devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    devtools.detach()


def set_slider_to_maximum(figure: Locator, session: FigureSession, control_name: str) -> None:
    """Press End on the slider `control_name` of `figure`, and make the same change in `session`."""
    control = session.control_specs[control_name]
    figure.get_by_role("slider", name=control.label, exact=True).press("End")
    session.set(**{control_name: control.high})


def wait_for_saved_state(page: Page, figure_id: str, **expected: object) -> None:
    """Wait until the state of `figure_id` in localStorage includes the values in `expected`."""
    script = """([figureId, expected]) => {
        const key = Object.keys(localStorage).find(key => key.endsWith(`:${figureId}`));
        const state = key && JSON.parse(localStorage[key]).state;
        return state && Object.entries(expected).every(([name, value]) => state[name] === value);
    }"""
    page.wait_for_function(script, arg=[figure_id, expected], timeout=90_000)
