// Whatever its form, an answer becomes the Python that the notebook's cell would hold.

import { readConfig } from "../page.js";

/**
 * @import { Cell } from "../cells/notebook.js"
 * @import { Verdict } from "./verdict.js"
 *
 * @typedef {string | Record<string, string>} Answer Code, an option, or the text of each field.
 *
 * @typedef {object} ExerciseConfig From tools/page_exercises.py.
 * @property {string} name
 * @property {string} cellId
 * @property {{name: string, comment: string}[]} fields Absent for code.
 * @property {string} preamble The code of the stub that is not a field.
 * @property {Record<string, Verdict>} [verdicts] For each lettered option.
 */

/**
 * Return `answer` as the source of the answer cell `cell`, or undefined if there is no answer.
 * @param {Cell} cell
 * @param {Answer | undefined} answer
 */
export function formatAnswer(cell, answer) {
  const root = document.getElementById(`exercise-${cell.exercise}`);
  if (!root || typeof answer !== (cell.kind === "fields" ? "object" : "string")) return undefined;
  if (cell.kind === "code") return String(answer);
  /** @type {ExerciseConfig} */
  const { fields, preamble } = readConfig(root);
  const lines = fields.map(({ name }) => {
    const text = (typeof answer === "string" ? answer : (answer?.[name] ?? "")).trim();
    const expression = cell.kind === "choice" ? JSON.stringify(text) : text.replaceAll("−", "-");
    return `${name} = ${text ? expression : "..."}`;
  });
  return preamble + lines.join("\n");
}
