// Display a verdict. A stored one can come from a loaded file, so all of it is treated as text.

import { createElement } from "#player/dom.js";

/**
 * @typedef {object} Verdict From perceptron_lib/worker/exercises.py.
 * @property {string} status
 * @property {string} heading
 * @property {string} message
 * @property {string} [example]
 * @property {string[]} [diagnoses]
 * @property {string} [picture]
 */

export function createVerdictBox() {
  const box = createElement("div", { className: "pl-verdict", role: "status" });
  showVerdict(box, undefined);
  return box;
}

/**
 * Show `verdict` in `box`, or empty the box.
 * @param {HTMLElement} box
 * @param {Verdict | undefined} verdict
 */
export function showVerdict(box, verdict) {
  box.classList.remove("pl-stale");
  box.dataset.status = verdict?.status ?? "";
  box.replaceChildren();
  if (!verdict) return;
  const { heading = "", message = "", example, picture } = verdict;
  box.append(createElement("p", {}, createElement("b", {}, String(heading)), ` ${message}`));
  if (example) box.append(createElement("pre", {}, String(example)));
  if (String(picture).startsWith("data:image/svg+xml")) {
    box.append(createElement("img", { src: picture, alt: "A drawing of this answer" }));
  }
}
