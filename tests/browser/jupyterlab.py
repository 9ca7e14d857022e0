"""Start a local JupyterLab and drive it in Chromium, for the browser tests and the benchmarks."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
TIMEOUT_SECONDS = 60
IS_KERNEL_IDLE = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
# The lecture changes the whole interface, and a dialog would block it.
CAN_SWITCH_NOTEBOOK = """window.jupyterapp?.shell.currentWidget?.context?.path.includes("lecture") === false
    && !document.querySelector(".jp-Dialog")"""
SWITCH_NOTEBOOK = """async path => {
    for (const widget of [...jupyterapp.shell.widgets("main")]) widget.dispose();
    await jupyterapp.serviceManager.sessions.shutdownAll();
    await jupyterapp.commands.execute("docmanager:open", {path});
}"""


@dataclass
class JupyterLabDriver:
    """A browser `page` on a server whose root `directory` is a copy of the lessons."""

    page: Page
    url: str
    token: str
    directory: Path
    pid: int

    def open(self, name: str, new_kernel: bool = True) -> None:
        """Load JupyterLab with only the notebook `name`. With `new_kernel`, shut down all kernels first."""
        self.page.goto("about:blank")
        sessions = self.page.request.get(f"{self.url}api/sessions?token={self.token}").json()
        for session in sessions if new_kernel else []:
            self.page.request.delete(f"{self.url}api/sessions/{session['id']}?token={self.token}")
        self.page.goto(f"{self.url}lab/tree/{name}?reset&token={self.token}")
        self.page.wait_for_function(IS_KERNEL_IDLE)

    def switch_notebook(self, name: str) -> None:
        """Replace the open notebook and its kernel by `name`. Unlike `open`, this keeps the page."""
        if not self.page.evaluate(CAN_SWITCH_NOTEBOOK):
            return self.open(name)
        self.page.mouse.move(0, 0)
        self.page.evaluate(SWITCH_NOTEBOOK, name)
        self.page.wait_for_function(IS_KERNEL_IDLE)

    def run_all(self) -> None:
        """Run every cell, and wait until the last one has finished."""
        self.page.evaluate("() => jupyterapp.commands.execute('notebook:run-all-cells')")

    def select_menu_item(self, title: str, item: str) -> None:
        """Click `item` in the menu `title`."""
        self.page.locator(".lm-MenuBar-itemLabel").get_by_text(title, exact=True).click()
        self.page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()

    def run_cells(self, *cells: str) -> str:
        """Run `cells` as a new notebook, and return its file name."""
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
        name = f"{secrets.token_hex(4)}.ipynb"
        nbformat.write(notebook, self.directory / name)
        self.switch_notebook(name)
        self.run_all()
        return name

    def evaluate(self, expression: str) -> str:
        """Return the repr of `expression` in the kernel, after all earlier execute requests."""
        script = """async expression => {
            const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
            const reply = await kernel.requestExecute({code: "", user_expressions: {expression}}).done;
            return reply.content.user_expressions.expression.data["text/plain"];
        }"""
        return self.page.evaluate(script, expression)

    def wait_for_value(self, expression: str, expected: object) -> None:
        """Wait until `expression` in the kernel has the same repr as `expected`."""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while (actual := self.evaluate(expression)) != repr(expected):
            assert time.monotonic() < deadline, f"{expression} is {actual}, expected {expected!r}"
            self.page.wait_for_timeout(50)

    def save_notebook(self) -> None:
        """Press Ctrl+S, and wait until the file and its checkpoint are written."""
        with self.page.expect_response(lambda r: r.request.method == "POST" and "/checkpoints" in r.url):
            self.page.keyboard.press("Control+s")

    def replace_and_run(self, old: str, new: str, cells: int = 1) -> None:
        """Set the source of the first cell that contains `old` to `new`, and run `cells` cells from it."""
        script = """async ([old, text, count]) => {
            const notebook = jupyterapp.shell.currentWidget.content;
            notebook.deselectAll();
            const sources = notebook.widgets.map(cell => cell.model.sharedModel.source);
            notebook.activeCellIndex = sources.findIndex(source => source.includes(old));
            notebook.activeCell.model.sharedModel.setSource(text);
            notebook.extendContiguousSelectionTo(notebook.activeCellIndex + count - 1);
            await jupyterapp.commands.execute("notebook:run-cell");
            notebook.deselectAll();
        }"""
        self.page.evaluate(script, [old, new, cells])

    def get_explorer(self, index: int = 0) -> Locator:
        """Return the explorer at `index`, once it is drawn and scrolled into view."""
        explorer = self.page.locator(".pl-explorer").nth(index)
        expect(explorer.locator(".pl-sentence")).not_to_be_empty(timeout=30_000)
        explorer.evaluate("el => el.scrollIntoView({block: 'center'})")
        return explorer

    def drag(self, start: tuple[float, float], by: tuple[float, float]) -> None:
        """Drag the mouse from `start` by the offset `by`, in pixels."""
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(start[0] + by[0], start[1] + by[1], steps=8)
        self.page.mouse.up()


def get_centre(element: Locator) -> tuple[float, float]:
    """Return the centre of `element`, in viewport pixels."""
    # During playback, a new frame can replace the element between locating and measuring it.
    while not (box := element.evaluate("el => el.isConnected && el.getBoundingClientRect().toJSON()")):
        pass
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def locate_marker(explorer: Locator, name: str) -> tuple[float, float]:
    """Return the centre of the first marker of the first panel's last mark called `name`."""
    return get_centre(
        explorer.locator(f'.pl-stage > :first-child [data-name="{name}"]').last.locator("g > *").first
    )


def get_stage_html(explorer: Locator) -> str:
    """Return the SVG that `explorer` shows."""
    return explorer.locator(".pl-stage").inner_html()


def find_chromium() -> str:
    """Return the path in $CHROMIUM, or else that of the Chromium on PATH."""
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if not path:
        raise RuntimeError("No chromium on PATH. Install it, or set CHROMIUM to the browser's path.")
    return path


@contextmanager
def launch_chromium() -> Iterator[Browser]:
    """Launch Chromium, headless."""
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_chromium()) as browser,
    ):
        yield browser


def read_server_info(home: Path) -> dict[str, str]:
    """Return the runtime file of the server in `home`, or {} if it is not completely written yet."""
    try:
        return json.loads(next(home.glob("run/jpserver-*.json")).read_text())
    except StopIteration, json.JSONDecodeError:
        return {}


def find_free_port() -> int:
    """Return an unused local port. Two servers that start at once can both select the default one."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def start_jupyterlab(browser: Browser, theme: str = "JupyterLab Light") -> Iterator[JupyterLabDriver]:
    """Start a server and a 1280 × 720 browser window, isolated from the user's Jupyter settings."""
    with TemporaryDirectory() as temporary_directory:
        home, token = Path(temporary_directory), secrets.token_hex(16)
        shutil.copytree(NOTEBOOKS, home / "lessons")
        for name, values in {"apputils-extension/themes": {"theme": theme}}.items():
            file = home / "config/lab/user-settings/@jupyterlab" / f"{name}.jupyterlab-settings"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(values))
        options = ["--no-browser", "--ip=127.0.0.1", f"--port={find_free_port()}", "--expose-app-in-browser"]
        environment = {
            "JUPYTER_CONFIG_DIR": str(home / "config"),
            "JUPYTER_RUNTIME_DIR": str(home / "run"),
            "JUPYTER_DATA_DIR": str(home / "data"),
        }
        with (home / "log").open("w") as log:
            server = subprocess.Popen(
                [
                    sys.executable,
                    "-m",
                    "perceptron_lib.cli.launch",
                    *options,
                    "--LabApp.extension_manager=readonly",
                ],
                cwd=home / "lessons",
                env=os.environ | environment | {"JUPYTER_TOKEN": token},
                stderr=log,
            )
        try:
            deadline = time.monotonic() + TIMEOUT_SECONDS
            while not (server_info := read_server_info(home)):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"JupyterLab did not start:\n{(home / 'log').read_text()}")
                time.sleep(0.1)
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            yield JupyterLabDriver(page, server_info["url"], token, home / "lessons", server.pid)
            page.close()
        finally:
            server.terminate()
            server.wait(30)
