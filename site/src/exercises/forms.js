// The controls with which each kind of exercise is answered.

import { createElement } from "#player/dom.js";
import { CodeField } from "../cells/code-field.js";
import { getPython } from "../python.js";
import { createOptionButtons } from "./options.js";

/**
 * @import { Cell } from "../cells/notebook.js"
 * @import { Answer, ExerciseConfig } from "./answer-source.js"
 *
 * @typedef {object} FormOptions
 * @property {ExerciseConfig} config
 * @property {Cell} cell
 * @property {string} label The exercise's name on the page.
 * @property {(answer: Answer) => void} onChange
 * @property {() => void} onCheck
 *
 * @typedef {(answer: Answer | undefined, status?: string) => void} ShowAnswer
 */

const EDITOR_PRELOAD_MARGIN = "100%"; // of the window's height

/**
 * Fill `container` with the controls for the exercise, and return a function that shows an answer in them.
 * @param {Element} container
 * @param {FormOptions} options
 * @returns {ShowAnswer}
 */
export function createForm(container, options) {
  const list = container.querySelector(".pl-options");
  if (list) return createOptionButtons(list, options.onChange);
  return options.cell.kind === "code" ? createCodeForm(container, options) : createFieldsForm(container, options);
}

/**
 * @param {Element} container
 * @param {FormOptions} options
 * @returns {ShowAnswer}
 */
function createFieldsForm(container, { config, cell, onChange, onCheck }) {
  const isWord = cell.kind === "choice"; // a choice with no lettered options is typed
  const rows = config.fields.map(({ name, comment }) => {
    const id = `${config.name}-${name}`.replaceAll(/\s/g, "-");
    const input = createElement("input", { id, name, spellcheck: false, autocomplete: "off", autocapitalize: "off" });
    input.setAttribute("autocorrect", "off");
    input.setAttribute("aria-describedby", `${id}-comment`);
    input.oninput = () => onChange(isWord ? input.value : Object.fromEntries(rows.map(getEntry)));
    input.onkeydown = ({ key, isComposing }) => {
      if (key === "Enter" && !isComposing) onCheck();
    };
    const label = createElement("label", { htmlFor: id }, `${name} =`);
    return { input, elements: [label, input, createElement("small", { id: `${id}-comment` }, comment)] };
  });
  const getEntry = (/** @type {{input: HTMLInputElement}} */ { input }) => [input.name, input.value];
  container.replaceChildren(createElement("div", { className: "pl-fields" }, ...rows.flatMap((row) => row.elements)));
  return (answer) => {
    for (const { input } of rows) input.value = (typeof answer === "string" ? answer : answer?.[input.name]) ?? "";
  };
}

/**
 * @param {Element} container
 * @param {FormOptions} options
 * @returns {ShowAnswer}
 */
function createCodeForm(container, { cell, label, onChange, onCheck }) {
  const options = { label: `Your code for ${label.toLowerCase()}`, action: "Check", onChange, onRun: onCheck };
  const field = new CodeField(cell.source, options);
  container.replaceChildren(field.element);
  // The editor waits for Python, with which it would compete for the network, unless the reader is near.
  const loadIfNear = (/** @type {IntersectionObserverEntry[]} */ entries) =>
    entries.some((entry) => entry.isIntersecting) && field.loadEditor();
  new IntersectionObserver(loadIfNear, { rootMargin: EDITOR_PRELOAD_MARGIN }).observe(container);
  getPython().addEventListener("idle", () => field.loadEditor(), { once: true });
  return (answer) => field.setSource(typeof answer === "string" ? answer : cell.source);
}
