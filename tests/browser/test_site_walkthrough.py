"""Follow lesson 03 from top to bottom, by touch alone and by keyboard alone. Needs `make site`."""

import pytest
from playwright.sync_api import expect

from tests.browser.jupyterlab import get_centre, locate_marker
from tests.browser.lesson_page import (
    assert_rule_caption,
    get_example,
    get_stored_item,
    wait_for_run,
    wait_for_verdict,
)
from tests.browser.website import (
    DESKTOP,
    PHONE,
    assert_caption,
    drag_by,
    load_figure_sessions,
    wait_for_python,
    wait_for_saved_state,
)

MAX_TAB_COUNT = 80
RIGHT_LINE = "return w + eta * t * phi if t * (w @ phi) <= 0 else w"
# As typed: the editor indents after a colon, and \b, which is Backspace, removes one level.
FIT_KEYS = """w = np.zeros(X.shape[1] + 1)
for _ in range(max_epochs):
changes = 0
for x, y in zip(X, labels):
old, w = w, update(w, x, 2 * y - 1, 1)
changes += any(old != w)
\bif not changes: return w, True
\breturn w, False"""


class TouchReader:
    """Uses taps and swipes, and a phone's keyboard, which has characters, Enter and Backspace."""

    device = PHONE

    def __init__(self, page):
        self.page = page

    def activate(self, element):
        element.tap()

    def focus_end(self, field):
        box = field.bounding_box()
        field.tap(position={"x": box["width"] - 5, "y": box["height"] - 5})

    def set_slider(self, slider, value):
        slider.evaluate("element => element.scrollIntoView({block: 'center'})")
        low, high = (float(slider.get_attribute(name)) for name in ("min", "max"))
        box = slider.bounding_box()
        for target in ((low + high) / 2, value):  # a browser ignores a drag of under 15 pixels
            fractions = (
                (position - low) / (high - low) for position in (float(slider.input_value()), target)
            )
            start, end = (box["x"] + 8 + (box["width"] - 16) * fraction for fraction in fractions)
            drag_by(self.page, (start, box["y"] + box["height"] / 2), (end - start, 0))
        assert float(slider.input_value()) == value

    def choose_option(self, menu, label):
        menu.select_option(label=label)  # a phone's picker is not part of the page

    def move_weights(self, figure):
        handle = figure.locator(".pl-handle circle").last
        handle.evaluate("element => element.scrollIntoView({block: 'center'})")
        drag_by(self.page, get_centre(handle), (-20, 25))

    def relabel_point(self, figure):
        self.activate(figure.get_by_role("button", name="relabel", exact=True))
        expect(figure.locator(".pl-hint")).to_contain_text("relabel")
        figure.locator('[data-name="plus"]').first.scroll_into_view_if_needed()
        self.page.touchscreen.tap(*locate_marker(figure, "plus"))


class KeyboardReader:
    """Uses only keys, and reaches each control with Tab or Shift+Tab."""

    device = DESKTOP

    def __init__(self, page):
        self.page = page

    def move_focus(self, element):
        script = """element => element === document.activeElement ? ""
            : element.compareDocumentPosition(document.activeElement) & Node.DOCUMENT_POSITION_FOLLOWING
            ? "Shift+Tab" : "Tab" """
        handle = element.element_handle()
        for _ in range(MAX_TAB_COUNT):
            if not (key := handle.evaluate(script)):
                return expect(element).to_be_in_viewport()
            self.page.keyboard.press(key)
        raise AssertionError(f"Tab does not reach {element}.")

    def press_keys(self, element, *keys):
        self.move_focus(element)
        for key in keys:
            self.page.keyboard.press(key)

    def activate(self, element):
        self.press_keys(element, "Enter")

    def focus_end(self, field):
        self.press_keys(field, "Control+End")

    def set_slider(self, slider, value):
        step_count = round((value - float(slider.input_value())) / float(slider.get_attribute("step")))
        self.press_keys(slider, *["ArrowRight" if step_count > 0 else "ArrowLeft"] * abs(step_count))

    def choose_option(self, menu, label):
        self.press_keys(menu, *label[:2])

    def move_weights(self, figure):
        self.press_keys(figure.locator(".pl-player"), "Enter", "w", "ArrowLeft", "ArrowDown", "Escape")

    def relabel_point(self, figure):
        self.press_keys(figure.locator(".pl-player"), "Enter", "n", "l", "Escape")


def type_keys(page, text):
    for key in text:
        page.keyboard.press({"\n": "Enter", "\b": "Backspace"}.get(key, key))


def get_button(container, name):
    return container.get_by_role("button", name=name, exact=True)


def make_prediction(reader, index, letter):
    prediction = reader.page.locator(".pl-prediction").nth(index)
    explanation = reader.page.locator(".pl-explanation").nth(index).locator("p").first
    expect(explanation).to_be_hidden()
    reader.activate(prediction.locator(f'[value="{letter}"]'))
    expect(prediction.get_by_role("status")).to_contain_text("Right")
    expect(explanation).to_be_visible()


def change_code(reader, container, keys):
    """Type `keys` at the end of the code in `container`, once its editor has loaded."""
    expect(editor := container.locator(".cm-content")).to_be_visible()
    reader.focus_end(editor)
    type_keys(reader.page, keys)


def check_answer(reader, exercise, expected_status):
    reader.activate(get_button(exercise, "Check"))
    expect(wait_for_verdict(exercise)).to_have_attribute("data-status", expected_status)


def follow_examples(reader):
    example = get_example(reader.page, 3)
    reader.activate(example.locator("summary"))
    expect(example.get_by_text("assert")).to_have_count(2)
    reader.activate(get_button(example, "Edit"))
    change_code(reader, example, ".mistakes")
    reader.activate(get_button(example, "Run"))
    expect(wait_for_run(example)).to_have_text("7")
    reader.activate(get_button(example, "Reset"))
    expect(example.locator(".pl-output")).to_contain_text("7 mistakes")


def follow_explorers(reader):
    page, sessions = reader.page, load_figure_sessions("03_update_rule")
    make_prediction(reader, 0, "c")
    figure, session = page.locator("#training-1"), sessions["training-1"]
    reader.activate(get_button(figure, "play"))
    expect(figure.locator(".pl-sentence")).not_to_have_text(session.sentence)
    reader.activate(get_button(figure, "pause"))
    order_index = session.control_specs["order"].options.index("easiest first")
    reader.set_slider(figure.get_by_role("slider", name="order", exact=True), order_index)
    wait_for_saved_state(page, "training-1", order="easiest first")
    reader.activate(get_button(figure, "Reset"))
    assert_caption(figure, session.sentence)
    reader.move_weights(figure)
    wait_for_saved_state(page, "training-1", start="your own")
    reader.activate(figure.locator("summary", has_text="More controls"))
    positive_points = figure.locator('[data-name="plus"] circle')
    positive_count = positive_points.count()
    reader.relabel_point(figure)
    expect(positive_points).not_to_have_count(positive_count)

    make_prediction(reader, 1, "a")
    figure, session = page.locator("#training-2"), sessions["training-2"]
    reader.set_slider(figure.get_by_role("slider", name="learning rate η"), 2)
    session.set(eta=2)
    assert_caption(figure, session.sentence)
    make_prediction(reader, 2, "c")
    make_prediction(reader, 3, "d")


def follow_exercises(reader):
    page = reader.page
    trace, rate, update, fit = (
        page.locator(f"#exercise-03-{name}") for name in ("trace", "rate", "update", "fit")
    )
    reader.focus_end(trace.get_by_role("textbox"))
    type_keys(page, "1 1 1; 0 -1 1; 1 0 2; 0 -2 2\n")
    expect(wait_for_verdict(trace)).to_have_attribute("data-status", "right")
    reader.activate(rate.locator("summary").first)
    expect(rate.locator("details p").first).to_be_visible()
    reader.activate(rate.locator('[value="d"]'))

    figure, erase_line = page.locator("#your-rule"), "\b" * len(RIGHT_LINE)
    change_code(reader, update, "\b" * len("return ...") + f"phi = np.append(1, x)\n{RIGHT_LINE}")
    check_answer(reader, update, "right")
    expected_answer = f"def update(w, x, t, eta):\n    phi = np.append(1, x)\n    {RIGHT_LINE}"
    assert get_stored_item(page, "answer:03-update")["answer"] == expected_answer  # Tab changed nothing
    assert_rule_caption(page, "Your rule converged")
    change_code(reader, update, erase_line + RIGHT_LINE.replace("+", "-"))
    check_answer(reader, update, "wrong")
    assert_rule_caption(page, "diverge")
    change_code(reader, update, erase_line + RIGHT_LINE.replace("<=", " <"))
    check_answer(reader, update, "wrong")
    assert_rule_caption(page, "never started")
    expect(update.get_by_text("✓ Solved")).to_be_visible()
    reader.choose_option(figure.get_by_label("initialisation", exact=True), "tilted")
    assert_rule_caption(page, "Your rule converged")

    change_code(reader, update, "\b" * len(" < 0 else w") + "<= 0 else w")
    change_code(reader, fit, "\b" * len("return ..., ...  # w, converged") + FIT_KEYS)
    check_answer(reader, fit, "right")


@pytest.mark.parametrize("reader_type", [TouchReader, KeyboardReader])
def test_lesson_03_can_be_completed(open_page, reader_type):
    page = open_page(reader_type.device, reduced_motion="reduce")
    page.goto("03_update_rule.html")
    wait_for_python(page)
    reader = reader_type(page)
    follow_examples(reader)
    follow_explorers(reader)
    follow_exercises(reader)
    expect(page.locator(".pl-tick:visible")).to_have_count(4)
