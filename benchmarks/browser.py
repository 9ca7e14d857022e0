"""Input latency of the figures, in JupyterLab and on the website. Run `make site` first."""

from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Locator

from benchmarks.results import Row, compare_with_peer, report_duration
from perceptron_lib.figures import FIGURES
from tests.browser.jupyterlab import JupyterLabDriver, get_centre, launch_chromium, start_jupyterlab
from tests.browser.website import DESKTOP, SITE, serve_site, wait_for_python

SCRIPT_PATH = Path(__file__).with_suffix(".js")
PEERS_PATH = Path(__file__).with_name("peers.py")
MOVE_COUNT = 4
NEW_VALUE_COUNT = 9  # fewer than half the values of any prefetched slider, so no value is repeated
SLIDER_SELECTOR = ".noUi-handle"
CONTROL_SELECTOR = ".noUi-handle, input, select, .pl-toggle, .pl-controls > .widget-toggle-button"
PREFETCHED_FIGURES = ["training", "one_step", "proof"]
RETRAINING_FIGURES = ["bound", "mlp", "stream", "digits", "tagger"]
FAST_FIGURES = [name for name in FIGURES if name not in RETRAINING_FIGURES]
SLOWEST_CALLS = ["bound(n=500, d=50, margin=0.05)", "mlp(data='moons', width=8)"]
LARGE_DATA_CALL = "training(*pl.datasets.separable(5000, 0.05, seed=7))"
ANIMATED_CALLS = ["training()", "one_step()", "xor()", SLOWEST_CALLS[1]]
PEER_NAME = "two-panel `interact`"

type Latencies = dict[str, float]  # in seconds, by figure and input


def measure_inputs(
    figure: Locator, name: str, aggregate: Callable[[list[float]], float] = median
) -> Latencies:
    """Return the `aggregate` latency of each control of `figure`, and of a drag of each group of handles."""
    samples = figure.evaluate("measureControls", {"selector": CONTROL_SELECTOR, "count": MOVE_COUNT})
    for index in range(figure.locator("g.pl-drags").count()):
        figure.get_by_role("button", name="Reset").click()
        figure.page.wait_for_timeout(150)
        position = get_centre(figure.locator("g.pl-drags").nth(index).locator("circle").first)
        figure.page.mouse.move(*position)
        figure.page.mouse.down()
        script = "(figure, [position, count]) => measureDrag(figure, position, count)"
        samples[f"drag {index + 1}"] = figure.evaluate(script, [position, MOVE_COUNT])
        figure.page.mouse.up()
    return {f"{name}, {label}": aggregate(values) for label, values in samples.items()}


def measure_new_values(figure: Locator, round_trip_ms: int) -> Latencies:
    """Return the median latency of each slider of `figure`, for values that it has not shown yet."""
    options = {"selector": SLIDER_SELECTOR, "count": NEW_VALUE_COUNT, "roundTripMs": round_trip_ms}
    return {label: median(values) for label, values in figure.evaluate("measureControls", options).items()}


def report_slowest(workload: str, latencies: Latencies) -> Row:
    """Return the row for the largest of `latencies`."""
    case = max(latencies, key=latencies.__getitem__)
    return report_duration(workload, latencies[case], case)


def compare_latencies(workload: str, latencies: Latencies, peer_seconds: float) -> Row:
    """Return the row that compares each of `latencies` with the `interact` figure's `peer_seconds`."""
    cases = {case: (seconds, peer_seconds) for case, seconds in latencies.items()}
    return compare_with_peer(workload, PEER_NAME, cases)


def display_figure(lab: JupyterLabDriver, expression: str) -> Locator:
    """Display `expression` in the notebook's second cell, and return its figure."""
    lab.replace_and_run("# figure", f"{expression}  # figure")
    lab.evaluate("0")
    lab.page.wait_for_timeout(300)
    return lab.page.locator(".pl-explorer, .interact")


def benchmark_prefetching(lab: JupyterLabDriver) -> Generator[Row, None, float]:
    """Yield a row for each prefetched figure and connection. Return the local latency of `interact`."""
    peer_seconds = {}
    for round_trip_ms, connection in ((0, "local"), (150, "150 ms round trip")):
        peer = display_figure(lab, "create_interact_figure()")
        peer_seconds[round_trip_ms] = median(measure_new_values(peer, round_trip_ms).values())
        for name in PREFETCHED_FIGURES:
            latencies = measure_new_values(display_figure(lab, f"pl.explore.{name}()"), round_trip_ms)
            workload = f"JupyterLab, {connection}: `{name}` sliders, values not yet shown"
            yield compare_latencies(workload, latencies, peer_seconds[round_trip_ms])
    return peer_seconds[0]


def benchmark_jupyterlab(browser: Browser) -> Generator[Row, None, float]:
    """Yield the rows for JupyterLab. Return the local latency of `interact`."""
    with start_jupyterlab(browser) as lab:
        lab.page.add_init_script(path=SCRIPT_PATH)
        lab.run_cells(PEERS_PATH.read_text(encoding="utf-8"), "pass  # figure")
        peer_seconds = yield from benchmark_prefetching(lab)

        [blank_seconds] = measure_inputs(display_figure(lab, "create_blank_explorer()"), "blank").values()
        yield report_duration("JupyterLab: a figure that draws nothing, not prefetched", blank_seconds)
        fast: Latencies = {}
        for name in FAST_FIGURES:
            fast |= measure_inputs(display_figure(lab, f"pl.explore.{name}()"), name)
        yield compare_latencies("JupyterLab: ten figures, each control and drag", fast, peer_seconds)
        large = measure_inputs(display_figure(lab, f"pl.explore.{LARGE_DATA_CALL}"), "training")
        yield report_slowest("JupyterLab: `training` on 5,000 points", large)
        retraining: Latencies = {}
        for call in [*(f"{name}()" for name in RETRAINING_FIGURES), *SLOWEST_CALLS]:
            retraining |= measure_inputs(display_figure(lab, f"pl.explore.{call}"), call.removesuffix("()"))
        yield report_slowest("JupyterLab: controls that retrain", retraining)
        frame_rate = min(
            display_figure(lab, f"pl.explore.{call}").evaluate("measureFrameRate", 150)
            for call in ANIMATED_CALLS
        )
        yield Row(
            "JupyterLab: playback, each message delayed by 150 ms", f"{frame_rate:.0f} frames per second"
        )
    return peer_seconds


def benchmark_site(browser: Browser, peer_seconds: float) -> Iterator[Row]:
    """Yield the rows for the website. `peer_seconds` is the latency of `interact` in JupyterLab."""
    fast: Latencies = {}
    retraining: Latencies = {}
    remaining = list(FIGURES)
    with serve_site() as site_url:
        page = browser.new_page(**DESKTOP, service_workers="block")
        page.add_init_script(path=SCRIPT_PATH)
        for lesson in sorted(SITE.glob("[01]*.html")):
            html = lesson.read_text(encoding="utf-8")
            if names := [name for name in remaining if f'id="{name}-1"' in html]:
                page.goto(site_url + lesson.name)
                wait_for_python(page)
                page.wait_for_timeout(3000 if set(names) & set(RETRAINING_FIGURES) else 500)  # reading time
            for name in names:
                remaining.remove(name)
                figure = page.locator(f"#{name}-1")
                if name in FAST_FIGURES:
                    fast |= measure_inputs(figure, name)
                else:
                    retraining |= measure_inputs(figure, name, max)
                figure.locator(".pl-player:not(.pl-draft)").wait_for()
    yield compare_latencies("Site: ten figures, each control and drag", fast, peer_seconds)
    yield report_slowest("Site: controls that retrain, first draft", retraining)


def run_benchmarks() -> Iterator[Row]:
    """Yield the rows for JupyterLab, and then those for the website."""
    with launch_chromium() as browser:
        peer_seconds = yield from benchmark_jupyterlab(browser)
        yield from benchmark_site(browser, peer_seconds)
