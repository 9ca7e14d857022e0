// Figures on reveal.js slides.

import { isEventFrom } from "#player/dom.js";

const CONTROL_KEYS = /^(Arrow|Home|End|Tab|Shift|Enter| )/;

/**
 * @typedef {object} RevealApi
 * @property {() => boolean} isReady
 * @property {(type: string, listener: () => void) => void} on
 * @property {() => void} next
 * @property {() => void} prev
 * @property {(index: number) => void} slide
 * @property {(slide: Element | null) => {h: number}} getIndices
 */

/**
 * Return reveal.js, or undefined if the page is not a slide deck.
 * @returns {RevealApi | undefined}
 */
export function getReveal() {
  return Reflect.get(window, "Reveal");
}

/** Make a figure's controls release the focus, because reveal.js ignores every key while a control has it. */
export function shareKeysWithSlides() {
  /** @param {Event} event */
  const blurTarget = ({ target }) => target instanceof HTMLElement && target.blur();
  addEventListener(
    "keydown",
    (event) => {
      const isControl = isEventFrom(event, '.pl-page :is(input, select):not(.pl-table *, [type="text"])');
      if (isControl && !CONTROL_KEYS.test(event.key)) blurTarget(event);
    },
    { capture: true },
  );
  addEventListener("pointerup", (event) => {
    const isControl = isEventFrom(event, '.pl-controls :is(input:not([type="text"]), button, summary)');
    if (isControl) setTimeout(blurTarget, 0, event);
  });
}
