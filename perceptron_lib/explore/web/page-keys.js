// Divides the keys between a figure's controls and the page that shows them.

import { consumeEvent, hasModifier, isEventFrom, isInViewport } from "./dom.js";

/** @type {Record<string, number>} */
const PAGE_DIRECTIONS = { PageUp: -1, PageDown: 1 };
const CONTROL_KEYS = /^( |Arrow\w+|Home|End)$/;
const PAGE_FRACTION = 0.875; // of the viewport's height, as in Chromium

/**
 * Scroll the nearest scrollable ancestor of `element` by one page in `direction`.
 * @param {number} direction
 * @param {HTMLElement} element
 */
function scrollPage(direction, element) {
  let container = element.parentElement;
  /** @param {HTMLElement} candidate */
  const isScrollable = (candidate) =>
    candidate.scrollHeight > candidate.clientHeight + 50 && /auto|scroll/.test(getComputedStyle(candidate).overflowY);
  while (container && !isScrollable(container)) container = container.parentElement;
  (container ?? window).scrollBy({ top: direction * PAGE_FRACTION * (container?.clientHeight ?? innerHeight) });
}

/**
 * Make Page Up and Page Down in `root` call `turnPage`, and disable its controls' keys while it is off screen.
 * @param {HTMLElement} root
 * @param {AbortSignal} signal Removes the listeners.
 * @param {(direction: number, root: HTMLElement) => void} [turnPage]
 */
export function routeKeys(root, signal, turnPage = scrollPage) {
  /** @param {KeyboardEvent} event */
  function handleKey(event) {
    if (hasModifier(event)) return;
    if (event.key in PAGE_DIRECTIONS) {
      consumeEvent(event);
      turnPage(PAGE_DIRECTIONS[event.key], root);
    } else if (!isInViewport(root) && CONTROL_KEYS.test(event.key) && isEventFrom(event, ".pl-controls, .pl-bar")) {
      consumeEvent(event);
    }
  }
  root.addEventListener("keydown", handleKey, { capture: true, signal });

  // JupyterLab treats a key in a menu or on a button as a shortcut: ↓ selects the next cell, and X cuts this one.
  /** @param {KeyboardEvent} event */
  function hideKeyFromHost(event) {
    const isHostKey = hasModifier(event) || event.key === "Escape" || (event.key === "Enter" && event.shiftKey);
    if (!isHostKey && isEventFrom(event, "select, .pl-table")) event.stopPropagation();
  }
  root.addEventListener("keydown", hideKeyFromHost, { signal });
}
