// The reader's work: the interface that exercises, cells, figures, predictions and practice use.

import { COURSE_ID } from "../page.js";
import { createAttemptId, serialiseCanonically } from "./items.js";
import { migrateOwnPaths } from "./migration.js";
import { getItem, subscribe, writeItems } from "./storage.js";

export { getItem, subscribe };

/**
 * @typedef {import("./items.js").Attempt} Attempt
 * @typedef {import("./storage.js").Item} Item
 */

let hasRequestedPersistence = false;

if (COURSE_ID) migrateOwnPaths(); // embed.html has no course id, and must store nothing

/**
 * Store `item` under `key`, or remove the key if `item` is null.
 * @param {string} key
 * @param {object | null} item
 */
export function setItem(key, item) {
  writeItems(new Map([[key, item]]), false);
}

/**
 * @param {string} subject
 * @returns {Attempt[]}
 */
export function getAttempts(subject) {
  return getItem(`attempts:${subject}`)?.attempts ?? [];
}

/**
 * Return whether some attempt at `subject` was right.
 * @param {string} subject
 */
export function isDone(subject) {
  return getAttempts(subject).some(({ status }) => status === "right");
}

/**
 * Append an attempt at `subject`. If an attempt already has `id`, replace its status and diagnoses instead.
 * @param {string} subject
 * @param {{status: string, diagnoses?: string[]}} verdict
 * @param {string} id
 */
export function recordAttempt(subject, { status, diagnoses = [] }, id = createAttemptId()) {
  const attempts = getAttempts(subject);
  const previous = attempts.find((attempt) => attempt.id === id);
  if (previous) Object.assign(previous, { status, diagnoses });
  else attempts.push({ id, time: new Date().toISOString(), status, diagnoses });
  setItem(`attempts:${subject}`, { attempts });
  // Firefox shows a prompt, so wait until the reader has something worth keeping.
  if (status === "right") requestPersistence();
}

/** Ask the browser, once a page, not to evict this site's storage when the disk is short of space. */
export function requestPersistence() {
  if (hasRequestedPersistence) return;
  hasRequestedPersistence = true;
  navigator.storage?.persist?.().catch(() => {}); // it rejects where storage is disabled, which a write reports
}

/**
 * Call `listener` with the item under `key` whenever a load, a clear or another tab changes it.
 * @param {string} key
 * @param {(item: Item | null) => void} listener
 */
export function subscribeToKey(key, listener) {
  let knownJson = serialiseCanonically(getItem(key));
  subscribe((change) => {
    if (change.key !== null && change.key !== key) return;
    const item = getItem(key);
    const json = serialiseCanonically(item);
    const isChanged = json !== knownJson;
    knownJson = json;
    if (isChanged && change.isExternal) listener(item);
  });
}
