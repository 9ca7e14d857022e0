"""Benchmark the class report on 500 simulated students, in Python and on the built site."""

import random
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import expect

from benchmarks.results import Row, measure_best_times, report_duration
from perceptron_lib.exercises import EXERCISES, build_class_report
from tests.browser.jupyterlab import launch_chromium
from tests.browser.website import serve_site, wait_for_python
from tests.exercises.simulated_class import create_attempts, create_saved_lesson, create_work_file, create_zip

STUDENT_COUNT = 500
LESSON = "03_update_rule.ipynb"  # the largest


def create_class(uses_notebooks: bool) -> dict[str, bytes]:
    """Return a Moodle download's files: `LESSON` for each student, or a work file for the whole course."""
    rng, files = random.Random(0), {}
    names = {
        name: [item.name for item in EXERCISES[name].list_misconceptions()] or ["wrong"] for name in EXERCISES
    }
    for index in range(STUDENT_COUNT):
        histories = {
            f"exercise:{name}": create_attempts(*rng.choices(choices, k=rng.randrange(4)), "right")
            for name, choices in names.items()
        }
        directory = f"Student {index}_{index + 1}_assignsubmission_file"
        if uses_notebooks:
            files[f"{directory}/{LESSON}"] = create_saved_lesson(LESSON, histories)
        else:
            files[f"{directory}/work.json"] = create_work_file(histories)
    return files


def time_python(path: Path) -> float:
    """Return the time to read the zip file `path`, and to render its page and its gradebook."""

    def make_report() -> None:
        report = build_class_report(path)
        assert report.student_count == STUDENT_COUNT and report.to_html() and report.to_csv()

    return measure_best_times(make_report, round_count=3)[0]


def time_page(path: Path) -> float:
    """Return the time from choosing the zip file `path` to the first report of a page with Python loaded."""
    with launch_chromium() as browser, serve_site() as url:
        page = browser.new_page(service_workers="block")
        page.goto(f"{url}class_report.html")
        wait_for_python(page)
        start_time = time.perf_counter()
        page.locator(".pl-class-report input[multiple]").set_input_files(path)
        page.locator(".pl-report").wait_for(timeout=300_000)
        seconds = time.perf_counter() - start_time
        expect(page.locator(".pl-report-title")).to_have_text(f"Class report: {STUDENT_COUNT} students")
    return seconds


def run_benchmarks() -> Iterator[Row]:
    """Yield the times for a zip file of saved notebooks, and for one of work files."""
    for uses_notebooks, label in ((True, "notebooks"), (False, "work files")):
        with TemporaryDirectory() as directory:
            files, path = create_class(uses_notebooks), Path(directory) / "class.zip"
            path.write_bytes(create_zip(files))
            size = f"{sum(map(len, files.values())) / 1e6:.0f} MB unpacked"
            yield report_duration(f"Class report, {STUDENT_COUNT} {label}", time_python(path), size)
            yield report_duration(f"Class report on the site, {STUDENT_COUNT} {label}", time_page(path), size)
