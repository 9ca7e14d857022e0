"""Test the site's live figures: their controls, layout, saved states and failures. Needs `make site`."""

import re

import pytest
from playwright.sync_api import expect

import perceptron_lib as pl
from perceptron_lib.explore.session import FigureSession
from perceptron_lib.figures import FIGURES, hero
from tests.browser.accessibility import find_violations, set_appearance, suspend_python
from tests.browser.figure_gallery import open_gallery
from tests.browser.jupyterlab import get_centre, locate_marker
from tests.browser.website import (
    PHONE,
    assert_caption,
    copy_link,
    decode_link_state,
    drag_by,
    load_figure_sessions,
    set_slider_to_maximum,
    wait_for_python,
    wait_for_saved_state,
)

# For each figure: its columns, its first panel, its clipped or overflowing parts, and the greatest height
# that a control, the stage and the play button take together.
MEASURE_FIGURES = """figures => figures.map(figure => {
    const getBox = element => element.getBoundingClientRect();
    const [stage, play] = [".pl-stage", ".pl-play"].map(selector => figure.querySelector(selector));
    const isOutside = element => getBox(element).left < -1 || getBox(element).right > innerWidth + 1;
    const panel = stage.querySelector("svg[data-layer]");
    const findShown = selector => [...figure.querySelectorAll(selector)].filter(e => e.checkVisibility());
    const top = Math.min(...findShown(".pl-controls > *").map(control => getBox(control).top));
    return {
        id: figure.id,
        columnTops: [...stage.children].map(column => Math.round(getBox(column).top)),
        panelWidth: panel.width.baseVal.value * panel.parentElement.getScreenCTM().a,
        outside: findShown(":not(svg *), g[data-layer] text").filter(isOutside).map(e => e.outerHTML),
        height: getBox(play.checkVisibility() ? play : stage).bottom - top,
    };
})"""
# Makes the worker's next figure request end as `window.nextFailure` says, without waiting for a real timeout.
INJECT_FAILURES = """{
    const [postMessage, setTimer] = [Worker.prototype.postMessage, setTimeout];
    let isHanging = false;
    Worker.prototype.postMessage = function (request) {
        const failure = request.name === "figures.handle_request" && window.nextFailure;
        if (failure) window.nextFailure = undefined;
        isHanging = failure === "timeout";
        if (!isHanging) postMessage.call(this, failure ? {...request, name: "figures.missing"} : request);
    };
    window.setTimeout = (callback, delay, ...rest) => {
        [delay, isHanging] = [isHanging ? 0 : delay, false];
        return setTimer(callback, delay, ...rest);
    };
}"""


def hold_python(page):
    """Keep Python from loading in `page`. Return the list to which the held requests are added."""
    routes = []
    page.context.route("**/worker-*.js", lambda route: routes.append(route))
    return routes


def release_python(page, routes):
    while not routes:
        page.wait_for_timeout(50)
    routes.pop().continue_()


def scroll_to_caption(figure):
    """Scroll to the end of `figure`, where the second row of its toolbar is in the window."""
    figure.evaluate("element => element.scrollIntoView({block: 'end', behavior: 'instant'})")


def tap_reset(figure):
    scroll_to_caption(figure)
    figure.get_by_role("button", name="Reset").tap()


def change_control(figure, control):
    """Change `control` in `figure` by touch, and return its new value."""
    if control.kind in ("slider", "count", "notches"):
        slider = figure.get_by_role("slider", name=control.label, exact=True)
        slider.scroll_into_view_if_needed()
        low, value, high = slider.evaluate("element => [element.min, element.value, element.max].map(Number)")
        box, fraction = slider.bounding_box(), (value - low) / (high - low)
        target = fraction + (-0.3 if fraction >= 0.5 else 0.3)
        slider.tap(position={"x": 8 + (box["width"] - 16) * target, "y": box["height"] / 2})
        assert (new_value := float(slider.input_value())) != value
        return control.options[int(new_value)] if control.options else new_value
    if control.kind == "text":
        figure.get_by_role("textbox", name=control.label).fill(text := "We can <b>fish</b>.")
        return text
    if control.kind == "menu":
        option = min(set(control.options) - {control.value})
        figure.get_by_label(control.label, exact=True).select_option(option)
        return option
    label = "relabel" if control.options else control.label
    figure.locator(".pl-controls").get_by_text(label, exact=True).tap()
    return label if control.options else not control.value


def assert_controls_match_session(figure, session):
    """Operate each control of `figure`, and compare each caption with that of the local `session`.

    A figure with drafts takes seconds for each change, so only its first control is operated.
    """
    for name in session.folded:
        label = session.control_specs[name].label
        expect(figure.locator(".pl-controls").get_by_text(label, exact=True)).to_be_hidden()
    if session.folded:
        figure.get_by_text("More controls").tap()
    figure.evaluate("element => element.scrollIntoView({behavior: 'instant'})")
    for name in session.control_specs:
        if session.control_specs[name].enabled:
            session.set(**{name: change_control(figure, session.control_specs[name])})
            assert_caption(figure, session.sentence)
            expect(figure.locator(".pl-stage > svg").first).to_be_in_viewport(ratio=0.9)
        if session.spec.drafts:
            return expect(figure.locator(".pl-draft")).to_have_count(0, timeout=180_000)
    for button in session.spec.buttons:
        figure.get_by_role("button", name=button).tap()
        if session.spec.name == "adversary":  # its search is shallower in a browser, so the move can differ
            expect(figure.locator(".pl-sentence")).to_contain_text(re.compile(r"k = 1\b"))
        else:
            session.press_button(button)
            assert_caption(figure, session.sentence)
    tap_reset(figure)
    session.reset()
    assert_caption(figure, session.sentence)


def assert_step_and_drag_match_session(figure, session):
    page = figure.page
    if session.last_step:
        stops = session.spec.playback.stops or range(session.last_step + 1)
        if session.step:
            button, step = "Step back", max(stop for stop in stops if stop < session.step)
        else:
            button, step = "Step forward", min(stop for stop in stops if stop > 0)
        figure.get_by_role("button", name=button).tap()
        assert_caption(figure, session.draw_step(step).sentence)
        expect(figure.get_by_role("button", name="play", exact=True)).to_be_visible()
    if (handle := figure.locator(".pl-handle circle").first).count():
        handle.evaluate("element => element.scrollIntoView({block: 'center', behavior: 'instant'})")
        initial_scroll, initial_html = page.evaluate("scrollY"), figure.locator(".pl-stage").inner_html()
        drag_by(page, get_centre(handle), (-18, 22))
        assert page.evaluate("scrollY") == initial_scroll
        scroll_to_caption(figure)
        assert_caption(figure, FigureSession(session.spec, **decode_link_state(copy_link(figure))).sentence)
        assert figure.locator(".pl-stage").inner_html() != initial_html
    expect(figure.locator(".pl-error")).to_be_empty()


def test_every_figure_works_by_touch(open_page):
    page = open_page(PHONE)
    sessions = open_gallery(page, has_one_per_name=True)
    assert {session.spec.name for session in sessions.values()} == set(FIGURES)
    wait_for_python(page)
    for figure_id, session in sessions.items():
        assert_controls_match_session(page.locator(f"#{figure_id}"), session)
        assert_step_and_drag_match_session(page.locator(f"#{figure_id}"), session)

    figure = page.locator("#training-1-00")
    tap_reset(figure)
    for tool, expected_count in [("add +1", 16), ("relabel", 15), ("delete", 14)]:
        figure.get_by_role("button", name=tool, exact=True).tap()
        expect(figure.locator(".pl-hint")).to_contain_text(tool.split()[0])
        figure.evaluate("element => element.scrollIntoView({behavior: 'instant'})")
        position = (
            get_centre(figure.locator(".pl-anywhere")) if "add" in tool else locate_marker(figure, "plus")
        )
        page.touchscreen.tap(*position)
        expect(figure.locator('[data-name="plus"] circle')).to_have_count(expected_count)

    code_line = figure.locator('[data-name="code"]').first
    code_line.evaluate("element => element.scrollIntoView({block: 'center', behavior: 'instant'})")
    initial_scroll = page.evaluate("scrollY")
    drag_by(page, get_centre(code_line), (0, -150))  # a swipe outside the handles scrolls
    assert page.evaluate("scrollY") > initial_scroll + 50

    figure, mistake_count = page.locator("#adversary-1-05"), 0
    tap_reset(figure)
    assert_caption(figure, sessions["adversary-1-05"].sentence)
    figure.evaluate("element => element.scrollIntoView({behavior: 'instant'})")
    while figure.locator(".pl-handle circle").count():
        page.touchscreen.tap(*get_centre(figure.locator(".pl-handle circle").first))
        mistake_count += 1
        expect(figure.locator(".pl-sentence")).to_contain_text(re.compile(rf"k = {mistake_count}\b"))
    expect(figure).to_contain_text(f"you forced {mistake_count} mistakes")


def test_every_figure_fits_a_phone_and_a_zoomed_window_and_passes_axe(open_page):
    page = open_page()
    suspend_python(page)
    sessions, figures = open_gallery(page), page.locator(".pl-page")
    expect(page.locator(".pl-player")).to_have_count(len(sessions))
    page.set_viewport_size({"width": 640, "height": 360})
    assert [layout for layout in figures.evaluate_all(MEASURE_FIGURES) if layout["height"] > 360] == []

    page.locator(".pl-more").evaluate_all("elements => elements.forEach(element => element.open = true)")
    for width in (390, 320):
        page.set_viewport_size({"width": width, "height": 844})
        assert page.evaluate("document.documentElement.scrollWidth") == width
        for layout in figures.evaluate_all(MEASURE_FIGURES):
            assert not layout["outside"] and len(set(layout["columnTops"])) == len(layout["columnTops"]), (
                layout
            )
            assert layout["panelWidth"] > 0.73 * width, layout  # the rest is the axis and its labels
    order_slider = page.locator("#training-1-03").get_by_role("slider", name="order")
    assert order_slider.bounding_box()["width"] > 0.85 * width  # it has 26 positions
    tops = page.locator(".pl-picture:has(img + img)").evaluate_all(
        "pictures => pictures.map(picture => [...picture.children].map(image => image.offsetTop))"
    )
    assert tops and all(sorted(set(column_tops)) == column_tops for column_tops in tops)

    set_appearance(page, "light", 320)
    assert find_violations(page) == []
    set_appearance(page, "dark", 1280)
    assert find_violations(page) == []
    expect(page.locator('[data-name="code"]').first).to_have_css("fill", "rgb(238, 241, 246)")


def test_saved_state_survives_startup_reload_and_worker_failures(open_page):
    page, session = open_page(), load_figure_sessions("07_mlp")["mlp-2"]
    page.add_init_script(INJECT_FAILURES)
    routes = hold_python(page)
    page.goto("07_mlp.html")
    figure = page.locator("#mlp-2")
    figure.get_by_role("slider", name="hidden units").press("ArrowLeft")  # before Python has loaded
    session.set(width=7)
    release_python(page, routes)
    wait_for_saved_state(page, "mlp-2", width=7)  # stored with the first draft
    page.context.unroute("**/worker-*.js")

    page.reload()
    figure.scroll_into_view_if_needed()
    assert "After 3,000 steps" in session.sentence
    assert_caption(figure, session.sentence)

    for failure, expected_message in [("exception", "failed: .*missing"), ("timeout", "took too long")]:
        page.evaluate("failure => window.nextFailure = failure", failure)
        figure.get_by_role("slider", name="hidden units").press("Home")
        expect(figure.locator(".pl-error")).to_contain_text(re.compile(expected_message))
        expect(figure.get_by_role("slider", name="hidden units")).to_have_value("7")
        wait_for_saved_state(page, "mlp-2", width=7)
    set_slider_to_maximum(figure, session, "eta")  # in a new worker
    wait_for_saved_state(page, "mlp-2", width=7, eta=6)
    expect(figure.locator(".pl-error")).to_be_empty()


def test_front_page_learns_before_python_loads_and_again_after_a_drag(open_page):
    page, session = open_page(reduced_motion="reduce"), FigureSession(hero.FIGURE)
    routes = hold_python(page)
    page.goto("index.html")
    figure = page.locator("#hero")
    assert_caption(figure, session.sentence)
    expect(figure.get_by_role("button", name="play", exact=True)).to_be_visible()

    routes.clear()
    page.emulate_media(reduced_motion="no-preference")
    page.reload()
    expect(figure.locator(".pl-sentence")).to_contain_text(re.compile(r"After [1-9]\d* updates, \d+ of"))
    figure.get_by_role("button", name="pause").click()
    release_python(page, routes)
    wait_for_python(page)
    start = locate_marker(figure, "plus")
    drag_by(page, start, (30, -20))
    expect(figure.get_by_role("button", name="pause")).to_be_visible()
    assert locate_marker(figure, "plus") == pytest.approx((start[0] + 30, start[1] - 20), abs=2)
    assert page.evaluate("Object.keys(localStorage).filter(key => key.includes('figure'))") == []


def test_exported_page_works_offline(browser, tmp_path):
    state = {"eta": 0.5, "margin": 0.7, "order": "by class"}
    pl.explore.proof().save(tmp_path / "proof.html", sliders={name: [value] for name, value in state.items()})
    page, requested_urls = browser.new_page(offline=True), []
    page.on("request", lambda request: requested_urls.append(request.url))
    page.goto((tmp_path / "proof.html").as_uri())
    figure = page.locator(".pl-recording")
    for label, key in {"rate η": "Home", "margin γ": "End", "order": "End"}.items():
        figure.get_by_role("slider", name=label).press(key)
    assert_caption(figure, pl.explore.proof(**state).sentence)
    figure.locator(".pl-scrub").press("Home")
    figure.get_by_role("button", name="Step forward").click()
    assert_caption(figure, pl.explore.proof(**state, step=1).sentence)
    figure.get_by_role("button", name="play", exact=True).click()
    assert_caption(figure, pl.explore.proof(**state).sentence)
    figure.get_by_role("button", name="Reset").click()
    assert_caption(figure, pl.explore.proof().sentence)
    assert [url for url in requested_urls if not url.startswith(("data:", "blob:"))] == [page.url]
    page.close()
