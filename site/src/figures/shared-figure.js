// Shows a link's state in a figure, under a banner from which the reader returns to their own.

/** @import { Link } from "./links.js" */
/** @import { FigureView } from "./view.js" */

import { createElement } from "#player/dom.js";
import { getPython } from "../python.js";
import { removeLink } from "./links.js";
import { getReveal } from "./slides.js";

const EXPLANATION = " Changes to it are not saved, and your own is kept.";
const RULE_EXPLANATION = " A link never carries code, so this is your rule on the sender's points and settings.";

export class SharedFigure {
  #view;
  #banner;
  #openCount = 0;

  /** @param {FigureView} view */
  constructor(view) {
    this.#view = view;
    const explanation = createElement("span", {}, (view.config.origin.exercise ? RULE_EXPLANATION : "") + EXPLANATION);
    this.#banner = createElement(
      "div",
      { className: "pl-shared", role: "status", hidden: true },
      createElement("span", {}, createElement("b", {}, "Shared figure."), explanation),
      createElement("button", { className: "pl-button pl-primary", onclick: () => this.#closeLink() }, "Back to mine"),
    );
    view.root.prepend(this.#banner);
  }

  /** @param {Link} link */
  async openLink({ state, problem }) {
    const [view, openCount] = [this.#view, ++this.#openCount];
    view.showStatus();
    this.#banner.hidden = !state;
    const reveal = getReveal();
    if (reveal) reveal.slide(reveal.getIndices(view.root.closest("section")).h);
    else view.root.scrollIntoView({ block: "start", behavior: "instant" });
    if (!state) return this.#rejectLink(`This link is ${problem}, so the figure shown is your own.`);

    const { error, state: validState } = await view.showState(state);
    if (!error || openCount !== this.#openCount) return;
    if (getPython().status === "unavailable") {
      this.#banner.hidden = true; // the link stays in the URL, for a reload
      view.showStatus(
        "Python could not be loaded, so this is the lesson's figure, not the link's. Reload to try again.",
      );
    } else {
      const reason = validState ? "This link is damaged" : "This link's figure could not be computed";
      this.#rejectLink(`${reason}, so the figure shown is your own.`);
    }
  }

  /** @param {string} message */
  #rejectLink(message) {
    this.#closeLink();
    this.#view.showStatus(message);
  }

  #closeLink() {
    const view = this.#view;
    if (this.#banner.contains(document.activeElement)) view.player.element.focus({ preventScroll: true });
    this.#banner.hidden = true;
    removeLink(view.root.id);
    view.showState();
  }
}
