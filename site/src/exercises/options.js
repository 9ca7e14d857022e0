// A list of lettered options as buttons, for exercises and predictions.

import { createElement } from "#player/dom.js";

/**
 * Replace the items of `list` with buttons. Return a function that marks one letter as chosen, with a status.
 * @param {Element} list Each item starts with its letter.
 * @param {(letter: string) => void} onChoose
 */
export function createOptionButtons(list, onChoose) {
  const buttons = [...list.querySelectorAll("li")].map((item) => {
    const value = item.textContent.trim()[0];
    const content = item.querySelector(":scope > p") ?? item;
    const letter = content.querySelector("strong") ?? "";
    const text = createElement("span", {}, ...[...content.childNodes].filter((node) => node !== letter));
    const properties = { type: /** @type {const} */ ("button"), className: "pl-choice", value, ariaPressed: "false" };
    return createElement("button", { ...properties, onclick: () => onChoose(value) }, letter, text);
  });
  list.replaceChildren(...buttons);
  return (/** @type {unknown} */ letter, /** @type {string | undefined} */ status) => {
    for (const button of buttons) {
      button.ariaPressed = String(button.value === letter);
      button.dataset.status = (button.value === letter && status) || "";
    }
  };
}
