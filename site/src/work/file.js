// The work file: one JSON document with every item of the course.

import { downloadFile } from "#player/dom.js";
import { COURSE_ID } from "../page.js";
import { isObject, isValidItem, serialiseCanonically } from "./items.js";
import { mergeItems } from "./merge.js";
import { REVIEWED_PATHS_KEY } from "./migration.js";
import { getItem, listKeys, markExported } from "./storage.js";

/** @import { Item } from "./storage.js" */

const FILE_FORMAT = "perceptron-work";
const FILE_VERSION = 1;
const MAX_FILE_BYTES = 10_000_000;
const MAX_ITEM_COUNT = 5000;
const MAX_QUOTED_LENGTH = 60;

/** A file that cannot be loaded. Its message completes a sentence that starts with the file's name. */
export class WorkFileError extends Error {}

/** Return the keys that a work file holds. */
export function listExportedKeys() {
  return listKeys().filter((key) => key !== REVIEWED_PATHS_KEY);
}

/** Download the work file, and return its name. */
export function saveWorkFile() {
  const now = new Date();
  const items = Object.fromEntries(listExportedKeys().map((key) => [key, getItem(key)]));
  const work = { format: FILE_FORMAT, version: FILE_VERSION, course: COURSE_ID, saved: now.toISOString(), items };
  const name = `my-work-${COURSE_ID}-${now.toLocaleDateString("sv")}.json`; // that locale writes YYYY-MM-DD
  downloadFile(name, [JSON.stringify(work)]);
  markExported();
  return name;
}

/**
 * Merge `file` into the store. Throw a WorkFileError, and change nothing, unless all of it is valid.
 * @param {File} file
 */
export async function loadWorkFile(file) {
  if (file.size > MAX_FILE_BYTES) {
    const megabytes = Math.ceil(file.size / 100_000) / 10;
    throw new WorkFileError(`is ${megabytes} MB, and a work file is at most ${MAX_FILE_BYTES / 1e6} MB.`);
  }
  const text = await file.text().catch(() => {
    throw new WorkFileError("could not be read. Copy it to this device, and try again.");
  });
  return mergeItems(parseWorkFile(text), { origin: "file", isTrusted: false });
}

/** @param {unknown} value */
function quoteValue(value) {
  const text = typeof value === "string" ? value : JSON.stringify(value ?? null);
  return `“${text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}…` : text}”`;
}

/**
 * @param {string} text
 * @returns {[string, Item][]}
 */
function parseWorkFile(text) {
  const notWorkFile = "is not a work file. Choose the .json file that “Save my work” downloaded.";
  if (!text.trim()) throw new WorkFileError("is empty.");
  let work;
  try {
    work = JSON.parse(text);
    serialiseCanonically(work); // throws if the nesting is too deep to store
  } catch {
    const isDamaged = text.includes(`"${FILE_FORMAT}"`);
    throw new WorkFileError(isDamaged ? "is damaged: its JSON is cut short or invalid." : notWorkFile);
  }
  if (work?.format !== FILE_FORMAT) throw new WorkFileError(notWorkFile);
  if (Number.isInteger(work.version) && work.version > FILE_VERSION) {
    throw new WorkFileError(
      `is from a newer version of the course (file version ${work.version}; this page reads ${FILE_VERSION}). ` +
        "Reload this page while online, and try again.",
    );
  }
  if (work.version !== FILE_VERSION) throw new WorkFileError(`is damaged: its version is ${quoteValue(work.version)}.`);
  if (typeof work.course !== "string") throw new WorkFileError("is damaged: it names no course.");
  if (work.course !== COURSE_ID) {
    throw new WorkFileError(
      `is from another course, ${quoteValue(work.course)}. This one is ${quoteValue(COURSE_ID)}.`,
    );
  }
  if (!isObject(work.items)) throw new WorkFileError("is damaged: it has no items.");
  const items = Object.entries(work.items).filter(([key]) => key !== REVIEWED_PATHS_KEY);
  const itemCount = items.reduce((count, [, item]) => count + (item?.versions?.length || 1), 0);
  if (itemCount > MAX_ITEM_COUNT) {
    throw new WorkFileError(`has ${itemCount} items, and a work file has at most ${MAX_ITEM_COUNT}.`);
  }
  const [invalidKey] = items.find(([key, item]) => !isValidItem(key, item)) ?? [];
  if (invalidKey !== undefined) throw new WorkFileError(`is damaged: its item ${quoteValue(invalidKey)} is invalid.`);
  return items;
}
