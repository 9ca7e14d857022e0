// "Download as a notebook", with the reader's edits, answers and attempts.

import { downloadFile } from "#player/dom.js";
import { showNotice } from "../notice.js";
import { readConfig } from "../page.js";
import { getPython } from "../python.js";
import { getAttempts } from "../work/store.js";
import { applyEdits, getEdits } from "./notebook.js";

/** @import { Cell } from "./notebook.js" */

const ATTEMPTS_VERSION = 1; // of the metadata that perceptron_lib/exercises/attempts reads
const CONVERSION_WAIT_MS = 10_000;

/** @param {HTMLAnchorElement} link */
export function includeWorkInDownload(link) {
  link.append(", with your work");
  link.onclick = async (event) => {
    event.preventDefault();
    const response = await fetch(link.href).catch(() => undefined);
    if (!response?.ok) {
      showNotice("The notebook could not be fetched. Check the connection.");
      return reloadIfStale();
    }
    const notebook = await response.json();
    insertWork(notebook, await convertFields(applyEdits(getEdits())));
    downloadFile(decodeURIComponent(link.pathname.split("/").at(-1) ?? ""), [JSON.stringify(notebook, null, 1)]);
  };
}

/**
 * Return `cells` with answers such as `√5` rewritten as Python, or as typed if Python is missing or busy.
 * @param {Cell[]} cells
 */
async function convertFields(cells) {
  if (!cells.some((cell) => cell.kind === "fields" && cell.published !== undefined)) return cells;
  const conversion = getPython().call("cells.list_sources", { cells });
  const deadline = new Promise((resolve) => setTimeout(resolve, CONVERSION_WAIT_MS));
  const sources = await Promise.race([conversion.catch(() => undefined), deadline]);
  return cells.map((cell, index) => ({ ...cell, source: sources?.[index] ?? cell.source }));
}

/**
 * Put each edited one of `cells` in `notebook`, clear the outputs that it outdates, and add the attempts.
 * @param {{cells: Record<string, any>[], metadata: Record<string, unknown>}} notebook
 * @param {Cell[]} cells
 */
function insertWork(notebook, cells) {
  const editedCells = cells.filter((cell) => cell.published !== undefined);
  for (const notebookCell of notebook.cells) {
    const cell = cells.find(({ id }) => id === notebookCell.id);
    if (!cell) continue;
    if (editedCells.includes(cell)) notebookCell.source = cell.source.split(/(?<=\n)/);
    if (editedCells.some((other) => other === cell || (cell.exercise && other.exercise === cell.exercise))) {
      Object.assign(notebookCell, { outputs: [], execution_count: null });
    }
  }
  const subjects = [
    ...cells.filter(({ role }) => role === "answer").map(({ exercise }) => `exercise:${exercise}`),
    ...[...document.querySelectorAll(".pl-prediction")].map((root) => `prediction:${readConfig(root).id}`),
  ];
  notebook.metadata.perceptron_attempts = {
    version: ATTEMPTS_VERSION,
    subjects: Object.fromEntries(subjects.map((subject) => [subject, getAttempts(subject)])),
  };
}
