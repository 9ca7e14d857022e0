// Status messages in a corner of the window.

import { createElement } from "#player/dom.js";

const container = createElement("div", { className: "pl-notices", role: "status" });
/** @type {Map<string, HTMLElement>} */
const notices = new Map();

/**
 * Show `text` until it is dismissed, in place of any notice with the same `key`.
 * @param {string} text
 * @param {{key?: string, fraction?: number, duration?: number}} options `fraction` (0 to 1) adds a progress
 *   bar. After `duration` milliseconds, the notice is hidden.
 */
export function showNotice(text, { key = text, fraction, duration } = {}) {
  if (!container.isConnected) document.body.append(container);
  let notice = notices.get(key);
  // A screen reader announces every new element, so progress updates the existing one.
  if (notice?.firstChild?.textContent !== text) {
    hideNotice(key);
    const control =
      fraction === undefined
        ? createElement("button", { ariaLabel: "Dismiss", onclick: () => hideNotice(key) }, "×")
        : createElement("progress", { ariaHidden: "true" });
    notice = container.appendChild(createElement("div", { className: "pl-notice" }, text, control));
    notices.set(key, notice);
  }
  notice.querySelector("progress")?.setAttribute("value", String(fraction));
  if (duration) setTimeout(hideNotice, duration, key);
}

/** @param {string} key */
export function hideNotice(key) {
  notices.get(key)?.remove();
  notices.delete(key);
}
