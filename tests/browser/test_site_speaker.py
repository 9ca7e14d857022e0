"""Test the figures on the slides and in the speaker view, in a 1280 × 720 window. Needs `make site`."""

from playwright.sync_api import expect

from tests.browser.website import (
    assert_caption,
    copy_link,
    decode_link_state,
    encode_link,
    load_figure_sessions,
    set_slider_to_maximum,
)

# Returns the smallest rendered font size in a figure, and its parts that are outside the window.
MEASURE_FIGURE = """figure => {
    const elements = [...figure.querySelectorAll(":not(svg *, .pl-table-rows *), svg text")]
        .filter(element => element.checkVisibility() && element.getBoundingClientRect().width > 1);
    const getScale = matrix => (matrix ? Math.hypot(matrix.a, matrix.b) : Reveal.getScale());
    const getFontSize = element =>
        parseFloat(getComputedStyle(element).fontSize) * getScale(element.getScreenCTM?.());
    const isOutside = ({left, top, right, bottom}) =>
        left < -1 || top < -1 || right > innerWidth + 1 || bottom > innerHeight + 1;
    return {
        fontSize: Math.min(...elements.filter(element => element.textContent.trim()).map(getFontSize)),
        outside: elements.filter(element => isOutside(element.getBoundingClientRect())).map(e => e.className),
    };
}"""


def assert_figure_is_legible(figure):
    layout = figure.evaluate(MEASURE_FIGURE)
    assert layout["fontSize"] >= 19.95 and not layout["outside"], (figure.get_attribute("id"), layout)


def test_folded_controls_and_table_keep_text_large(open_page):
    page = open_page()
    page.goto(f"lecture.html?{encode_link('one_step-1', {'eta': 0.25})[1:]}")
    expect(page.locator("#one_step-1").get_by_role("slider", name="rate η")).to_have_value(
        "0.25", timeout=90_000
    )
    expect(page.get_by_role("button", name="Back to mine")).to_be_in_viewport()
    page.get_by_role("button", name="Back to mine").click()
    for figure in page.locator(".pl-page").all():
        figure.evaluate("element => Reveal.slide(Reveal.getIndices(element.closest('section')).h)")
        expect(figure).to_be_in_viewport(ratio=0.99)
        figure.get_by_text("More controls").click()
        if figure.locator(".pl-editable").count():
            figure.get_by_role("button", name="Table").click()
            expect(figure.locator("tbody tr").first).to_be_visible()
        assert_figure_is_legible(figure)

    page.evaluate("Reveal.slide(1)")
    figure = page.locator("#training-1")
    figure.get_by_label("x₁ of point 0", exact=True).click()
    page.keyboard.press("Control+a")
    page.keyboard.type("1.25\n")
    expect(figure.get_by_role("slider", name="margin")).to_be_disabled()  # edited points determine the margin
    assert decode_link_state(copy_link(figure))["X"][0][0] == 1.25
    assert_figure_is_legible(figure)
    assert page.evaluate("Reveal.getIndices().h") == 1
    assert page.evaluate("Object.keys(localStorage).filter(key => key.includes('figure'))") == []


def test_speaker_view_controls_projected_figure_before_and_after_its_reload(open_page):
    page, session = open_page(), load_figure_sessions("lecture")["training-1"]
    page.goto("lecture.html#/1")
    projected_figure = page.locator("#training-1")
    set_slider_to_maximum(projected_figure, session, "eta")
    with page.expect_popup() as popup:
        page.keyboard.press("s")  # the slider has the focus, and passes this key to reveal.js
    speaker_figure = popup.value.frame_locator("#current-slide iframe").locator("#training-1")
    expect(speaker_figure.get_by_role("slider", name="rate η")).to_have_value("2", timeout=90_000)

    for is_reloaded in (False, True):
        if is_reloaded:
            page.reload()
            session.reset()
            expect(speaker_figure.get_by_role("slider", name="rate η")).to_have_value("0.5")
            expect(speaker_figure.locator(".pl-figure-status")).to_be_empty()
        expect(speaker_figure).to_be_in_viewport()  # the player ignores the arrow keys while it is off screen
        speaker_figure.get_by_role("slider", name="margin γ").press("ArrowRight")
        expect(projected_figure.get_by_role("slider", name="margin γ")).to_have_value("0.16", timeout=90_000)
        session.set(margin=0.16)
        for figure in (projected_figure, speaker_figure):
            assert_caption(figure, session.sentence)
        speaker_figure.get_by_role("button", name="play", exact=True).click()
        expect(projected_figure.get_by_role("button", name="pause", exact=True)).to_be_visible()
    assert not popup.value.workers

    speaker_figure.get_by_role("slider", name="margin γ").press("PageDown")
    page.wait_for_function("Reveal.getIndices().h === 2")
    page.goto("glossary.html")
    expect(speaker_figure.locator(".pl-figure-status")).to_contain_text("projected slides are not open")
