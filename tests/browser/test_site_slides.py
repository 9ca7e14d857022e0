"""Test the site's slides in a 1280 × 720 window. Needs `make site`."""

from playwright.sync_api import expect

from tests.browser.accessibility import find_violations, set_appearance, suspend_python
from tests.browser.website import assert_caption, load_figure_sessions, set_slider_to_maximum, wait_for_python

# Returns the smallest rendered font size in the current slide, and the content outside the window.
MEASURE_SLIDE = """() => {
    const slide = Reveal.getCurrentSlide();
    const elements = [...slide.querySelectorAll(":not(aside *, .katex *, svg *), svg text")]
        .filter(element => element.checkVisibility() && element.getBoundingClientRect().width > 1);
    const isOutside = element => {
        const box = element.getBoundingClientRect();
        return box.left < -1 || box.top < -1 || box.right > innerWidth + 1 || box.bottom > innerHeight + 1;
    };
    const getScale = matrix => (matrix ? Math.hypot(matrix.a, matrix.b) : Reveal.getScale());
    const getFontSize = element =>
        parseFloat(getComputedStyle(element).fontSize) * getScale(element.getScreenCTM?.());
    const hasText = element => element.matches("text")
        || [...element.childNodes].some(node => node.nodeType === Node.TEXT_NODE && node.data.trim());
    const texts = elements.filter(hasText);
    return {
        id: slide.id,
        outside: elements.filter(isOutside).map(element => element.className.baseVal ?? element.className),
        fontSize: Math.min(99, ...texts.map(getFontSize)),
        hiddenFormulaCount: [...slide.querySelectorAll(".katex-html:not(aside *, details *)")]
            .filter(formula => !formula.checkVisibility()).length,
        stageWidth: slide.querySelector(".pl-stage")?.getBoundingClientRect().width ?? innerWidth,
    };
}"""


def assert_slide_layout(page):
    """Assert that the current slide fits the window, and that its figure is wide and legible."""
    layout = page.evaluate(MEASURE_SLIDE)
    assert not layout["outside"] and layout["fontSize"] >= 19.95 and layout["stageWidth"] >= 1100, layout
    assert not layout["hiddenFormulaCount"], layout


def test_every_slide_fits_is_accessible_and_advances_on_page_down(open_page):
    page, sessions = open_page(), load_figure_sessions("lecture")
    page.goto("lecture.html")
    wait_for_python(page)
    slide_count = page.evaluate("Reveal.getTotalSlides()")
    for slide_index in range(slide_count):
        assert page.evaluate("Reveal.getIndices().h") == slide_index
        assert not slide_index or "Notes: " in page.evaluate("Reveal.getSlideNotes()")
        if slide_index == slide_count // 2:
            set_appearance(page, "dark", 1280)
        assert not find_violations(page, selector="section.present" if slide_index > 1 else "html")
        assert_slide_layout(page)
        for summary in page.locator("section.present details.pl-reveal > summary").all():
            summary.click()
        for figure in page.locator("section.present .pl-page").all():
            session = sessions.pop(figure.get_attribute("id"))
            if session.spec.name == "training":  # the other figures' controls are tested in their lessons
                set_slider_to_maximum(figure, session, "margin")
            assert_caption(figure, session.sentence)
            for step in (session.last_step // 2, session.last_step) if session.last_step else ():
                figure.locator(".pl-scrub").fill(str(step))
                assert_caption(figure, session.draw_step(step).sentence)
                assert_slide_layout(page)
        assert_slide_layout(page)
        page.keyboard.press("PageDown")
    assert not sessions


def test_menu_opens_slide_by_keyboard_and_leaves_keys_to_slides(open_page):
    page = open_page()
    suspend_python(page)
    page.goto("lecture.html")
    page.wait_for_function("Reveal.isReady()")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    menu = page.get_by_role("navigation", name="Slides and tools")
    expect(menu.locator(".pl-ordinal")).to_have_count(page.evaluate("Reveal.getTotalSlides()"))
    assert not find_violations(page)
    menu.get_by_role("button", name="Dark theme").press("Space")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    assert page.evaluate("Reveal.getIndices().h") == 0

    page.get_by_role("button", name="Slides and tools").click()
    menu.get_by_role("link", name="Summary").click()
    expect(page.locator("section.present h2")).to_have_text("Summary")
    expect(menu).to_be_hidden()
    page.keyboard.press("Space")
    expect(page.locator("section.present h2")).to_have_text("Optional slides")
    page.get_by_role("button", name="previous slide").click()
    expect(page.locator("section.present h2")).to_have_text("Summary")
