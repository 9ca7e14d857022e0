"""Check a page of the site with axe-core, and for content that does not fit its window."""

from typing import Any

from playwright.sync_api import Page

from tests.browser.website import SITE

AXE_PATH = SITE.parents[1] / "node_modules/axe-core/axe.min.js"
# axe-core's default rules, and those that it leaves off although WCAG 2.2 AA requires them.
RUN_AXE = """async ([ruleIds, selector]) => {
    const enabled = { enabled: true };
    const rules = { "target-size": enabled, "label-content-name-mismatch": enabled };
    const options = ruleIds.length ? { runOnly: ruleIds } : { rules, preload: false };
    const context = selector === "html" ? document : selector;
    const { violations } = await axe.run(context, { ...options, resultTypes: ["violations"] });
    return violations.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html.slice(0, 160)}: ${node.failureSummary}`));
}"""
# Returns the elements that widen the page, and the code, tables and formulas that are clipped or must scroll.
FIND_OVERFLOW = """() => {
    const { clientWidth, scrollWidth } = document.documentElement;
    const describe = (element) => `${element.className}: ${element.textContent.trim().slice(0, 60)}`;
    const isOutside = (element) => element.getBoundingClientRect().right > clientWidth + 1;
    const outside = scrollWidth > clientWidth ? [...document.querySelectorAll("body > *, main > *")] : [];
    const boxes = [...document.querySelectorAll("pre, .cm-scroller, .pl-scroll, .math.display")];
    const isClipped = (box) => box.checkVisibility() && box.scrollWidth > box.clientWidth + 1;
    return [
        ...(scrollWidth > clientWidth ? [`The page is ${scrollWidth} px wide.`] : []),
        ...outside.filter(isOutside).map(describe),
        ...boxes.filter(isClipped).map(describe),
    ];
}"""


def find_violations(page: Page, *rule_ids: str, selector: str = "html") -> list[str]:
    """Describe each violation of the axe-core rules `rule_ids` (default: all) in `selector`."""
    if page.evaluate("!window.axe"):
        page.evaluate(AXE_PATH.read_text(encoding="utf-8"))
    return page.evaluate(RUN_AXE, [list(rule_ids), selector])


def find_overflow(page: Page) -> list[str]:
    """Return a description of each element of `page` that is clipped, or needs horizontal scrolling."""
    return page.evaluate(FIND_OVERFLOW)


def set_appearance(page: Page, theme: Any, width: int, height: int = 720) -> None:
    """Give `page` the system colour scheme `theme` and a window of `width` × `height`."""
    page.emulate_media(color_scheme=theme, reduced_motion="reduce")
    page.set_viewport_size({"width": width, "height": height})
    page.wait_for_function("theme => document.documentElement.dataset.theme === theme", arg=theme)
    page.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
    page.wait_for_function("document.getAnimations().every(item => !(item instanceof CSSTransition))")


def suspend_python(page: Page) -> None:
    """Leave the request for Python's worker pending. Figures and exercises are displayed without it."""
    page.context.route("**/runtime/worker-*.js", lambda route: None)
