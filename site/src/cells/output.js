// Display the events of perceptron_lib/worker/outputs.py as a cell's output.

import { createElement } from "#player/dom.js";
import { mountTransientFigure } from "../figures/index.js";

const ALLOWED_TAGS = new Set(
  "b br caption code div em i li ol p pre small span strong sub sup table tbody td tfoot th thead tr ul".split(" "),
);
const DROPPED_TAGS = new Set(["script", "style", "template"]);
const MANY_COLUMNS_COUNT = 7;

/**
 * @typedef {{type: "text", text: string}
 *   | {type: "html", html: string}
 *   | {type: "figure", config: import("../figures/types").FigureConfig}
 *   | {type: "picture", url: string, caption: string}
 *   | {type: "fold-start", summary: string}
 *   | {type: "fold-end"}} OutputEvent
 */

export class OutputWriter {
  /** @type {HTMLElement[]} The root, and then each fold that has not ended. */
  #containers;
  #areFoldsOpen;

  /**
   * Empty `root`. New folds start open if the reader had opened one.
   * @param {HTMLElement} root
   */
  constructor(root) {
    this.#containers = [root];
    this.#areFoldsOpen = root.querySelector("details[open]") !== null;
    root.replaceChildren();
  }

  /** @param {OutputEvent} event */
  write(event) {
    const container = this.#containers[this.#containers.length - 1];
    switch (event.type) {
      case "text": {
        const last = container.lastElementChild;
        return (last?.matches("pre") ? last : container.appendChild(createElement("pre"))).append(event.text);
      }
      case "html":
        return container.append(...sanitiseChildren(new DOMParser().parseFromString(event.html, "text/html").body));
      case "figure":
        return mountTransientFigure(container, event.config);
      case "picture": {
        const caption = createElement("figcaption", {}, event.caption);
        const src = event.url.startsWith("data:image/") ? event.url : "";
        return container.append(createElement("figure", {}, createElement("img", { src, alt: "A figure" }), caption));
      }
      case "fold-start": {
        const summary = createElement("summary", {}, event.summary);
        const fold = createElement("details", { className: "pl-reveal", open: this.#areFoldsOpen }, summary);
        return void this.#containers.push(container.appendChild(fold));
      }
      case "fold-end":
        this.#containers.pop();
    }
  }

  /** Open each fold that an exception or a stop left unfinished. */
  openUnfinishedFolds() {
    for (const fold of this.#containers.splice(1)) fold.setAttribute("open", "");
  }

  /** @param {string} traceback */
  writeError(traceback) {
    this.#containers[0].append(createElement("pre", { className: "pl-traceback" }, traceback));
  }
}

/**
 * Return copies of the children of `parent` that have only text and plain structure, with no URL or script.
 * @param {Node} parent
 * @returns {(Node | string)[]}
 */
function sanitiseChildren(parent) {
  return [...parent.childNodes].flatMap((node) => {
    if (node instanceof Text) return node.data;
    if (!(node instanceof Element) || DROPPED_TAGS.has(node.localName)) return [];
    if (!ALLOWED_TAGS.has(node.localName)) return sanitiseChildren(node);
    const copy = document.createElement(node.localName);
    for (const name of ["colspan", "rowspan", "scope"]) {
      if (node.hasAttribute(name)) copy.setAttribute(name, node.getAttribute(name) ?? "");
    }
    copy.append(...sanitiseChildren(node));
    return copy instanceof HTMLTableElement ? wrapTable(copy) : copy;
  });
}

/**
 * Return `table` with the classes and the scroll container that tools/typesetting.py gives a stored one.
 * @param {HTMLTableElement} table
 */
function wrapTable(table) {
  table.classList.add("pl-numeric-table");
  table.classList.toggle("pl-many-columns", (table.rows[0]?.cells.length ?? 0) >= MANY_COLUMNS_COUNT);
  return createElement("div", { className: "pl-scroll", tabIndex: 0, role: "group", ariaLabel: "Table" }, table);
}
