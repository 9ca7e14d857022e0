// The status line of an example or an exercise: a message and, during long work, progress and a Stop button.

import { createElement } from "#player/dom.js";
import { getPython, PythonError } from "../python.js";

const STOP_BUTTON_DELAY_MS = 400; // most calls end sooner, and a button that flashes is distracting

export class Activity {
  #message = createElement("span", { role: "status" });
  #detail = createElement("span", { className: "pl-activity-detail" }); // changes too often to be announced
  #progress = createElement("progress", { ariaLabel: "Progress" });
  #stopButton = createElement("button", { type: "button", className: "pl-button", onclick: () => this.stop() }, "Stop");
  #controls = createElement(
    "span",
    { className: "pl-activity-controls", hidden: true },
    this.#stopButton,
    this.#progress,
    this.#detail,
  );
  /** @type {AbortController | undefined} */
  #controller;
  #startButton;
  element = createElement("div", { className: "pl-activity" }, this.#message, this.#controls);

  /** @param {HTMLButtonElement} startButton Is marked as disabled during a call, but keeps the focus. */
  constructor(startButton) {
    this.#startButton = startButton;
  }

  get isRunning() {
    return this.#controller !== undefined;
  }

  /** @param {(Node | string)[]} content */
  showMessage(...content) {
    this.#message.replaceChildren(...content);
  }

  /**
   * @param {string} text
   * @param {number | null} fraction From 0 to 1, or null if the total is unknown.
   */
  showProgress(text, fraction) {
    this.#detail.textContent = text;
    if (fraction === null) this.#progress.removeAttribute("value");
    else this.#progress.value = fraction;
  }

  stop() {
    this.#controller?.abort();
  }

  /**
   * Call the worker's function `name`, and show `message` meanwhile. Reject with a PythonError on failure.
   * @param {string} name
   * @param {Record<string, unknown>} keywords
   * @param {{message: string, timeout: number, onEvent?: (event: any) => void}} options
   */
  async callPython(name, keywords, { message, ...options }) {
    const python = getPython();
    this.#controller = new AbortController();
    this.#startButton.ariaDisabled = "true";
    this.showMessage(python.status === "loading" ? "Waiting for Python to load…" : message);
    this.showProgress("", null);
    const timer = setTimeout(() => this.#controls.removeAttribute("hidden"), STOP_BUTTON_DELAY_MS);
    try {
      return await python.call(name, keywords, { ...options, signal: this.#controller.signal });
    } finally {
      clearTimeout(timer);
      if (document.activeElement === this.#stopButton) this.#startButton.focus();
      this.#controls.hidden = true;
      this.#startButton.ariaDisabled = null;
      this.#controller = undefined;
      this.showMessage();
    }
  }

  /**
   * Explain why `callPython` failed with `error`.
   * @param {unknown} error
   */
  showFailure(error) {
    if (!(error instanceof PythonError)) throw error;
    if (error.reason === "stopped") this.showMessage("Stopped. Your work is all still here.");
    else if (error.reason === "unavailable") this.showMessage("Python could not be loaded. Reload to try again.");
    else this.showMessage(`Python failed: ${error.message}`);
  }
}
