"""Answer exercises and predictions on the site: storage, attempts and failures. Needs `make site`."""

import json
from urllib.parse import urlparse

import nbformat
from playwright.sync_api import expect

from tests.browser.accessibility import find_overflow, find_violations, set_appearance
from tests.browser.lesson_page import (
    assert_rule_caption,
    enter_code,
    get_example,
    get_stored_item,
    list_attempts,
    press_button,
    submit_code,
    wait_for_verdict,
)
from tests.browser.website import (
    assert_caption,
    load_figure_sessions,
    set_slider_to_maximum,
    wait_for_python,
    wait_for_saved_state,
)
from tests.worker.lesson_outputs import COURSE
from tests.worker.test_exercises import FIT_WITH_UPDATE, RIGHT_UPDATE

STRICT_UPDATE = RIGHT_UPDATE.replace("<=", "<")
HTML_INJECTION = '<img src=x onerror="window.injected=1">'


def get_exercises(page):
    return (page.locator(f"#exercise-03-{name}") for name in ("trace", "rate", "update", "fit"))


def test_answers_are_checked_recorded_stored_and_downloaded(open_page):
    page = open_page()
    page.goto("03_update_rule.html")
    trace, rate, update, fit = get_exercises(page)
    press_button(trace, "Check")
    expect(wait_for_verdict(trace)).to_contain_text("Enter a value for weights.")
    trace.get_by_label("weights =").fill("1 1 1; 0 −1 1")
    for letter in "aad":
        rate.locator(f'[value="{letter}"]').click()
    prediction_id = COURSE.lessons[3].prediction_ids[0]
    for letter in "bc":
        page.locator(f'#prediction-{prediction_id} [value="{letter}"]').click()

    for source in (
        f"def update(*_):\n    raise ValueError({HTML_INJECTION!r})",
        f"def update(:{HTML_INJECTION}",
    ):
        expect(submit_code(update, source)).to_contain_text("<img src=x")
        assert_rule_caption(page, "<img src=x")
    expect(submit_code(update, RIGHT_UPDATE)).to_have_attribute("data-status", "right")
    expect(submit_code(fit, FIT_WITH_UPDATE)).to_have_attribute("data-status", "right")
    for _ in range(2):
        verdict = submit_code(update, STRICT_UPDATE)
    expect(verdict.locator("img")).to_be_visible()
    for theme, width in [("dark", 320), ("light", 1280)]:
        set_appearance(page, theme, width)
        assert find_overflow(page) == []
        assert find_violations(page, "color-contrast", "label", "aria-input-field-name", "button-name") == []

    page.reload()
    expect(verdict).to_contain_text("A tie is")
    expect(update.get_by_text("✓ Solved")).to_be_visible()
    expect(trace.get_by_text("✓ Solved")).to_be_hidden()
    expect(trace.get_by_label("weights =")).to_have_value("1 1 1; 0 −1 1")
    expect(page.locator(f'.pl-explanation[data-prediction="{prediction_id}"]')).to_have_attribute("open", "")
    assert_rule_caption(page, "never started")
    expected_attempts = {
        "exercise:03-trace": [],
        "exercise:03-rate": [("wrong", ["option-a"]), ("right", [])],
        "exercise:03-update": [("error", []), ("error", []), ("right", []), ("wrong", ["strict"])],
        f"prediction:{prediction_id}": [("wrong", ["option-b"]), ("right", [])],
    }
    assert {subject: list_attempts(page, subject) for subject in expected_attempts} == expected_attempts

    with page.expect_download() as download:
        page.get_by_text("Download as a notebook").click()
    nbformat.validate(notebook := nbformat.read(download.value.path(), 4))
    expected_sources = {STRICT_UPDATE, 'answer = "d"', "weights = [[1.0, 1.0, 1.0], [0.0, -1.0, 1.0]]"}
    assert expected_sources <= {cell.source for cell in notebook.cells}
    subjects = notebook.metadata.perceptron_attempts.subjects
    assert len(subjects) == 8 and [len(subjects[subject]) for subject in expected_attempts] == [0, 2, 4, 2]
    assert page.evaluate("window.injected") is None


def test_endless_loop_and_worker_exception_lose_nothing(open_page):
    page = open_page()
    page.clock.install()
    page.goto("03_update_rule.html")
    _, _, update, fit = get_exercises(page)
    figure, session = page.locator("#training-1"), load_figure_sessions("03_update_rule")["training-1"]
    set_slider_to_maximum(figure, session, "margin")
    python_loop = RIGHT_UPDATE.replace("if t", "while True: pass\n    if t")
    expect(submit_code(update, python_loop)).to_contain_text("while True: pass")
    assert_rule_caption(page, "while True: pass")
    expect(submit_code(update, RIGHT_UPDATE)).to_have_attribute("data-status", "right")
    assert_rule_caption(page, "Your rule converged")

    # The checker itself fails, since an answer has replaced one of its functions.
    enter_code(fit, "def fit(*_): pass\nif fit:\n    pl = None")
    press_button(fit, "Check")
    expect(fit.locator(".pl-activity")).to_contain_text("Python failed: AttributeError")
    assert list_attempts(page, "exercise:03-fit") == []

    enter_code(
        fit, "def fit(X, labels, max_epochs):\n    return sum(range(10**15))"
    )  # no tracer can stop this
    press_button(fit, "Check")
    expect(fit.get_by_role("button", name="Stop")).to_be_visible()
    while not fit.locator(".pl-verdict").inner_text():  # the timeout starts when the worker takes the call
        page.clock.fast_forward(31_000)
    expect(fit.locator(".pl-verdict")).to_contain_text("still running after 30 seconds")
    wait_for_python(page)
    set_slider_to_maximum(figure, session, "eta")
    wait_for_saved_state(page, "training-1", margin=1, eta=2)
    assert_caption(figure, session.sentence)
    expect(fit.get_by_role("textbox")).to_contain_text("10**15")
    expect(submit_code(fit, FIT_WITH_UPDATE)).to_have_attribute("data-status", "right")


def test_version_1_answers_open_and_survive_without_python(open_page, site_url):
    page = open_page()
    right = {"status": "right", "heading": "✓ Right.", "message": "Stored.", "example": "", "picture": ""}
    items = {
        "03-trace": {"answer": {"weights": "[[1, 1, 1]]"}},
        "03-rate": {"answer": "d", "verdict": right, "ran": 'answer = "d"'},
        "03-update": {"answer": RIGHT_UPDATE, "verdict": right, "ran": RIGHT_UPDATE},
    }
    prefix = f"perceptron:{urlparse(site_url).path}:answer:"
    entries = {prefix + name: json.dumps(item | {"version": 1}) for name, item in items.items()}
    page.add_init_script(f"Object.assign(localStorage, {json.dumps(entries)})")
    page.context.route("**/*.wasm", lambda route: route.abort())
    page.goto("03_update_rule.html")
    expect(page.locator("body.pl-no-python")).to_have_count(1, timeout=60_000)
    trace, rate, update, _ = get_exercises(page)
    expect(trace.get_by_label("weights =")).to_have_value("[[1, 1, 1]]")

    rate.get_by_role("button", pressed=True).click()
    press_button(update, "Check")
    expect(update.locator(".pl-activity")).to_contain_text("Python could not be loaded")
    for exercise in (rate, update):
        expect(exercise.locator(".pl-verdict")).to_have_attribute("data-status", "right")
        expect(exercise.get_by_text("✓ Solved")).to_be_visible()
    assert get_stored_item(page, "answer:03-update")["verdict"] == right
    example = get_example(page, 1)
    press_button(example, "Run")
    expect(example.get_by_role("status")).to_contain_text("Python could not be loaded")
    expect(example.locator(".pl-output")).to_have_text("array([-1., -2., -1.])")

    prediction = page.locator(".pl-prediction").nth(2)
    prediction.get_by_role("button", name="It stays the same").click()
    expect(prediction.get_by_role("status")).to_contain_text("Not quite")
    expect(page.get_by_text("It rises from 23 to 418")).to_be_visible()
    expect(page.get_by_text("from (1, −1, −1): 418")).to_be_visible()


def test_loaded_work_runs_only_when_the_reader_asks(open_page, tmp_path):
    marker = "raise ValueError('the file ran')"
    imports_id = next(cell.id for cell in COURSE.lessons[3].cells if cell.cell_type == "code")
    items = {
        "answer:03-update": {"answer": marker, "ran": marker, "ranWith": {imports_id: marker}},
        f"cell:03_update_rule:{imports_id}": {"source": marker},
    }
    work = {"format": "perceptron-work", "version": 1, "course": COURSE.id, "saved": "2027-01-01T00:00:00Z"}
    (path := tmp_path / "work.json").write_text(json.dumps(work | {"items": items}))
    page = open_page()
    # Python can run only what the page sends it.
    page.add_init_script("""window.requests = [];
        const { postMessage } = Worker.prototype;
        Worker.prototype.postMessage = function (request) {
            requests.push(JSON.stringify(request));
            postMessage.call(this, request);
        };""")
    page.goto("03_update_rule.html")
    page.get_by_role("button", name="My work").first.click()
    page.locator('dialog input[type="file"]').set_input_files(path)
    _, _, update, _ = get_exercises(page)
    expect(page.get_by_role("group", name="Imports", include_hidden=True)).to_contain_text(marker)
    page.keyboard.press("Escape")

    def assert_nothing_ran():
        figure = page.locator("#your-rule")
        figure.get_by_role("slider", name="margin γ").press("End")
        wait_for_saved_state(page, "your-rule", margin=1)
        figure.get_by_role("button", name="Reset").click()
        page.wait_for_function("!Object.keys(localStorage).some(key => key.endsWith(':your-rule'))")
        assert not any("the file ran" in request for request in page.evaluate("requests"))

    assert_nothing_ran()
    page.reload()
    assert_nothing_ran()
    press_button(update, "Check")
    expect(wait_for_verdict(update)).to_contain_text("the file ran")
