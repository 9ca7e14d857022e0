"""Time from navigation until a lesson of the site is live, and its download. Run `make site` first."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from benchmarks.browser import SCRIPT_PATH
from benchmarks.results import Row, compare_with_peer, report_duration
from tests.browser.website import (
    SITE,
    count_compressed_bytes,
    open_new_profile,
    serve_site,
    wait_for_offline_copy,
)

ROOT = SITE.parents[1]
FIRST_LESSON = "00_start_here"
SECOND_LESSONS = ["02_criterion", "03_update_rule", "05_convergence", "08_noisy_data", "10_relatives"]
REPEAT_COUNT = 3


@contextmanager
def serve_bare_pyodide() -> Iterator[tuple[str, str]]:
    """Serve Pyodide and NumPy as their makers publish them, and yield the directory's and the wheel's URL."""
    [wheel_path] = ROOT.glob("build/wheels/numpy-*.whl")
    source_directory = ROOT / "node_modules/pyodide"
    data_paths = [source_directory / name for name in ("pyodide-lock.json", "python_stdlib.zip")]
    with TemporaryDirectory() as parent_directory:
        (directory := Path(parent_directory, "pyodide")).mkdir()
        for path in [
            wheel_path,
            *data_paths,
            *source_directory.glob("*.mjs"),
            *source_directory.glob("*.wasm"),
        ]:
            (directory / path.name.replace(".mjs", ".js")).symlink_to(path)
        with serve_site(directory) as url:
            yield url, url + wheel_path.name


def time_lesson(page: Page, url: str) -> float:
    """Return the seconds from navigation to `url` until Python has redrawn a figure for a slider's move."""
    page.goto("about:blank")
    page.goto(url, wait_until="domcontentloaded")
    seconds: float = page.locator(".pl-page:has(.pl-controls [type=range])").first.evaluate(
        "measureFirstMove"
    )
    return seconds


def time_bare_pyodide(page: Page, directory_url: str, wheel_url: str) -> float:
    """Return the seconds from navigation until a worker has imported NumPy from `wheel_url`."""
    page.goto("about:blank")
    page.goto(directory_url)  # a directory listing, which has no script
    seconds: float = page.evaluate("urls => measureBarePyodide(...urls)", [directory_url, wheel_url])
    return seconds


def run_benchmarks() -> Iterator[Row]:
    """Yield the rows for a first visit, and for later lessons against Pyodide with a warm cache too."""
    served_paths: list[Path] = []
    with (
        serve_site(SITE, served_paths) as site_url,
        serve_bare_pyodide() as peer,
        sync_playwright() as playwright,
        open_new_profile(playwright.chromium) as page,
    ):
        page.add_init_script(path=SCRIPT_PATH)
        first_seconds = time_lesson(page, f"{site_url}{FIRST_LESSON}.html")
        wait_for_offline_copy(page)
        download = f"{count_compressed_bytes(served_paths) / 1e6:.1f} MB compressed, with the offline copy"
        yield report_duration("Site: first visit, until a figure is live", first_seconds, download)
        time_bare_pyodide(page, *peer)
        cases = {}
        for name in SECOND_LESSONS:
            samples = [
                (time_lesson(page, f"{site_url}{name}.html"), time_bare_pyodide(page, *peer))
                for _ in range(REPEAT_COUNT)
            ]
            cases[name] = (median(ours for ours, _ in samples), median(bare for _, bare in samples))
        yield compare_with_peer(
            "Site: a second lesson, until a figure is live", "bare Pyodide and NumPy", cases
        )
