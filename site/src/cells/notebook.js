// The page's code cells, as perceptron_lib/worker/namespace.py takes them, with or without the reader's work.

import { formatAnswer } from "../exercises/answer-source.js";
import { PAGE_NAME } from "../page.js";
import { getItem } from "../work/store.js";

/**
 * @typedef {object} Cell
 * @property {string} id
 * @property {string} role
 * @property {string} source
 * @property {string} [published] The lesson's own source, if `source` is the reader's.
 * @property {string} [exercise]
 * @property {"choice" | "fields" | "code"} [kind]
 *
 * @typedef {Record<string, string>} Edits The reader's sources, by cell id.
 */

/** @returns {Cell[]} */
export function getPublishedCells() {
  return JSON.parse(document.getElementById("pl-cells")?.textContent ?? "{}").cells ?? [];
}

/** @param {string} cellId */
export function getCellKey(cellId) {
  return `cell:${PAGE_NAME}:${cellId}`;
}

/**
 * Return the source of each edited example and of each answer. Run it only when the reader asks.
 * @returns {Edits}
 */
export function getEdits() {
  const entries = getPublishedCells().map((cell) => {
    if (cell.role === "answer") return [cell.id, formatAnswer(cell, getItem(`answer:${cell.exercise}`)?.answer)];
    // An edit is ignored if its cell is no longer editable, since the reader could not see or reset it.
    const isEditable = document.getElementById(`code-${cell.id}`)?.dataset.cell;
    return [cell.id, isEditable && getItem(getCellKey(cell.id))?.source];
  });
  return Object.fromEntries(entries.filter(([, source]) => typeof source === "string"));
}

/**
 * Return the page's cells with `edits` in place of their published sources.
 * @param {Edits} edits
 * @returns {Cell[]}
 */
export function applyEdits(edits) {
  return getPublishedCells().map((cell) =>
    Object.hasOwn(edits, cell.id) ? { ...cell, source: edits[cell.id], published: cell.source } : cell,
  );
}

/**
 * Return the cells as they were when `exerciseName` was last checked in this browser, or else as published.
 * @param {string} exerciseName
 */
export function getCheckedCells(exerciseName) {
  const { ran, ranWith, isImported } = getItem(`answer:${exerciseName}`) ?? {};
  const answerCell = getPublishedCells().find((cell) => cell.exercise === exerciseName);
  return applyEdits(answerCell && typeof ran === "string" && !isImported ? { ...ranWith, [answerCell.id]: ran } : {});
}

/**
 * Return a link to the example or the exercise of `cell`, or a description if the page does not show it.
 * @param {Cell} cell
 */
export function createCellLink(cell) {
  const element = document.getElementById(cell.exercise ? `exercise-${cell.exercise}` : `code-${cell.id}`);
  if (!element?.ariaLabel) return "an earlier cell";
  const textContent = cell.role === "imports" ? "the imports" : element.ariaLabel.toLowerCase();
  return Object.assign(document.createElement("a"), { href: `#${element.id}`, textContent });
}
