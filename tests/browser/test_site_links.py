"""Test links to a figure's state and embedded figures. Neither may change saved work. Needs `make site`."""

import json
import re

from playwright.sync_api import expect

import perceptron_lib as pl
from perceptron_lib.explore.session import FigureSession
from tests.browser.figure_gallery import open_elements
from tests.browser.jupyterlab import locate_marker
from tests.browser.website import (
    PHONE,
    assert_caption,
    copy_link,
    decode_link_state,
    drag_by,
    encode_link,
    load_figure_sessions,
    serve_site,
    set_slider_to_maximum,
    wait_for_python,
    wait_for_saved_state,
)
from tests.explore.test_script import RECIPE
from tests.tools.test_page_figures import convert_cells, create_figure_cell

LESSON, FIGURE_ID = "03_update_rule", "training-1"
HTML_INJECTION = '<img src=x onerror="window.injected=1">'
LINK_STATE = {"X": [[1, 2], [2, 1], [-1, -1]], "t": [1, -1, -1], "eta": 0.5, "step": 1}


def create_session(state):
    """Return a local session for the figure under test, with `state` applied to its opening state."""
    session = load_figure_sessions(LESSON)[FIGURE_ID]
    session.set(**state)
    return session


def read_storage(page):
    return page.evaluate("({...localStorage})")


def read_state(figure):
    return decode_link_state(copy_link(figure))


def drag_point(figure):
    figure.scroll_into_view_if_needed()
    drag_by(figure.page, locate_marker(figure, "minus"), (-40, 30))


def assert_invalid_links_show_own_state(figure, own_state):
    page = figure.page
    html_state = LINK_STATE | {"names": ["<b>x", HTML_INJECTION[:20]], "classes": ["<i>", "</svg>"]}
    for fragment, expected_message in [
        (encode_link(FIGURE_ID, {"eta": 1})[:-3] + "!", "damaged"),
        (encode_link(FIGURE_ID, {"eta": HTML_INJECTION}), "damaged"),
        (encode_link(FIGURE_ID, {"rule": "print(1)"}), "damaged"),
        (encode_link(FIGURE_ID, [1]), "damaged"),
        (encode_link(FIGURE_ID, {"X": [[0.123456789, 1]] * 5000}), "too long"),
        (encode_link(FIGURE_ID, {"eta": 1}, version=2), "another version"),
    ]:
        page.goto(f"{LESSON}.html{encode_link(FIGURE_ID, html_state)}")
        expect(figure.locator(".pl-stage")).to_contain_text("</svg> (+1)")
        page.goto(f"{LESSON}.html{fragment}")
        expect(figure.locator(".pl-figure-status")).to_contain_text(expected_message)
        expect(figure.get_by_role("slider", name="rate η")).to_have_value("2")
        expect(page.get_by_role("button", name="Back to mine")).to_have_count(0)
        assert read_state(figure) == own_state
    assert page.evaluate("window.injected") is None
    page.goto(f"{LESSON}.html{encode_link('missing-1', {})}")
    expect(page.get_by_text("This link names no figure on this page.")).to_be_in_viewport()


def assert_shared_figure_is_temporary(figure, own_state):
    page, session = figure.page, create_session(LINK_STATE)
    eta_slider = figure.get_by_role("slider", name="rate η")
    page.goto(f"{LESSON}.html{encode_link(FIGURE_ID, LINK_STATE)}")
    expect(page.get_by_text("Shared figure.").filter(visible=True)).to_be_in_viewport()
    assert_caption(figure, session.sentence)
    figure.get_by_role("button", name="Step forward").click()
    assert_caption(figure, session.draw_step(2).sentence)
    drag_point(figure)
    eta_slider.press("Home")
    expect(figure.locator(".pl-controls output").first).to_have_text("0.05")
    figure.get_by_role("button", name="Reset").click()
    assert read_state(figure).items() >= LINK_STATE.items()
    assert_caption(figure, session.sentence)

    figure.get_by_role("button", name="play", exact=True).click()
    page.get_by_role("button", name="Back to mine").press("Enter")
    expect(eta_slider).to_have_value("2")
    assert_caption(figure, FigureSession(session.spec, **own_state).sentence)
    expect(page.get_by_role("button", name="Back to mine")).to_have_count(0)
    assert read_state(figure) == own_state and "#" not in page.url


def test_link_never_overwrites_saved_state(open_page):
    page, routes = open_page(), []
    page.goto(f"{LESSON}.html")
    wait_for_python(page)
    figure = page.locator(f"#{FIGURE_ID}")
    drag_point(figure)
    set_slider_to_maximum(figure, create_session({}), "eta")
    own_state = read_state(figure)
    assert own_state["eta"] == 2 and own_state["edited"]
    storage = read_storage(page)
    assert_invalid_links_show_own_state(figure, own_state)
    assert_shared_figure_is_temporary(figure, own_state)
    page.goto("glossary.html")
    assert_shared_figure_is_temporary(figure, own_state)  # on a page load, not a change of the fragment
    assert read_storage(page) == storage

    page.goto("glossary.html")
    page.context.route("**/worker-*.js", lambda route: routes.append(route))
    page.goto(f"{LESSON}.html{encode_link(FIGURE_ID, LINK_STATE)}")
    page.get_by_role("button", name="Back to mine").click()  # before Python has loaded
    figure.get_by_role("slider", name="rate η").press("Home")
    while not routes:
        page.wait_for_timeout(50)
    routes[0].continue_()
    wait_for_saved_state(page, FIGURE_ID, eta=0.05)
    assert read_state(figure)["X"] == own_state["X"]
    figure.get_by_role("button", name="Reset").click()
    assert_caption(figure, create_session({}).sentence)
    assert not [key for key in read_storage(page) if FIGURE_ID in key]


def test_link_is_not_called_damaged_if_python_fails_to_load(open_page):
    page = open_page()
    page.context.route("**/worker-*.js", lambda route: route.abort())
    page.goto(f"{LESSON}.html{(fragment := encode_link(FIGURE_ID, LINK_STATE))}")
    figure = page.locator(f"#{FIGURE_ID}")
    expect(figure.locator(".pl-figure-status")).to_contain_text("Python could not be loaded")
    expect(figure.locator(".pl-stage")).to_have_css("opacity", "1")
    expect(figure.locator(".pl-controls").first).to_be_hidden()
    assert page.url.endswith(fragment)


def test_link_and_embed_show_the_step_that_was_playing(open_page, browser, tmp_path):
    page = open_page()
    page.goto("13_your_own_data.html")
    figure = page.locator("#training-1")
    expect(page.locator(".pl-table-report")).to_contain_text("Gentoo")
    figure.get_by_role("slider", name="rate η").press("End")
    figure.get_by_label("Step", exact=True).press("Home")
    expect(figure.locator(".pl-sentence")).to_contain_text("The initial w", timeout=90_000)
    figure.get_by_role("button", name="play", exact=True).click()
    page.wait_for_function("document.querySelector('.pl-scrub').value >= 3")
    state = read_state(figure)
    caption = FigureSession(create_session({}).spec, **state).sentence
    assert state["step"] >= 3 and state["eta"] == 2 and len(state["X"]) > 200
    assert_caption(figure, caption)

    figure.get_by_role("button", name="Embed").click()
    (host_directory := tmp_path / "host").mkdir()
    snippet = figure.get_by_label("The HTML to embed").input_value()
    (host_directory / "index.html").write_text(f'<meta charset="utf-8">{snippet}', encoding="utf-8")
    with serve_site(host_directory) as host_url, browser.new_context() as context:
        host_page = context.new_page()
        host_page.goto(host_url)
        expect(host_page.locator("iframe")).to_have_attribute(
            "title", title := figure.locator(".pl-player").get_attribute("aria-label")
        )
        [frame] = host_page.main_frame.child_frames
        embedded = frame.locator(".pl-page")
        assert_caption(embedded, caption)
        assert frame.title() == title
        assert 0 <= frame.evaluate("innerHeight - document.body.offsetHeight") < 80
        embedded.get_by_role("slider", name="rate η").press("Home")
        expect(embedded.locator(".pl-sentence")).not_to_have_text(caption)
        embedded.get_by_role("button", name="Reset").click()
        assert_caption(embedded, caption)
        assert read_storage(frame) == {} and frame.evaluate("caches.keys()") == []
        frame.goto(frame.url.replace("training-1", "training-9"))
        expect(frame.get_by_role("alert")).to_contain_text('has no figure "training-9"')


def test_link_to_rule_figure_carries_no_code_and_says_so(open_page):
    page = open_page(PHONE)
    page.goto(f"{LESSON}.html{encode_link('your-rule', {'margin': 0.5})}")
    figure, exercise = page.locator("#your-rule"), page.locator("#exercise-03-update")
    expect(figure.get_by_text("A link never carries code")).to_be_in_viewport()
    expect(figure.get_by_role("slider", name="margin γ")).to_have_value("0.5", timeout=90_000)
    expect(figure.locator(".pl-sentence")).to_contain_text("not attempted")

    exercise.scroll_into_view_if_needed()
    exercise.locator(".cm-content").fill(pl.exercises.solution("03-update").code)
    exercise.get_by_role("button", name="Check").tap()
    figure.scroll_into_view_if_needed()
    expect(figure.locator(".pl-sentence")).to_contain_text("Your rule converged", timeout=90_000)
    state = read_state(figure)
    assert state["margin"] == 0.5 and "def " not in json.dumps(state)
    expect(figure.locator(".pl-figure-status")).to_contain_text("but not your code")
    expect(figure.get_by_role("button", name="Embed")).to_have_count(0)


def test_lecturers_figure_is_live_with_links_and_embed(open_page, tmp_path):
    exec(RECIPE, namespace := {"__name__": "__main__"})
    lab, page = namespace["descent"](eta=1), open_page()
    lesson = convert_cells(tmp_path, create_figure_cell(lab, RECIPE, "definition"))
    lesson.select(".pl-picture")[0].decompose()  # its images are not in the built site
    open_elements(page, lesson.find_all(recursive=False))
    figure = page.locator("#descent-1")
    figure.get_by_label("Step", exact=True).fill("2")
    set_slider_to_maximum(figure, lab, "eta")
    drag_point(figure)
    lab.set(**(state := read_state(figure)))
    assert state["edited"] and state["eta"] == 2 and state["step"] == 2
    assert_caption(figure, lab.sentence)

    figure.get_by_role("button", name="Embed").click()
    snippet = figure.get_by_label("The HTML to embed").input_value()
    version_1_item = [f"perceptron:/site/:figure:{LESSON}:{FIGURE_ID}", '{"version": 1, "state": {"eta": 1}}']
    page.evaluate("item => localStorage.setItem(...item)", version_1_item)
    storage = read_storage(page)
    page.goto(re.search('src="(.*?)"', snippet)[1].replace("&amp;", "&"))
    expect(figure.get_by_role("slider", name="rate η")).to_have_value("2", timeout=90_000)
    assert_caption(figure, lab.sentence)
    assert read_storage(page) == storage  # not even migrated
