// The course's items in localStorage, one entry for each key, so that two tabs lose nothing.
// An item that the browser refuses to store stays in memory, and every later write retries it.

import { hideNotice, showNotice } from "../notice.js";
import { COURSE_ID } from "../page.js";

const STORAGE_VERSION = 2;
const NOTICE_KEY = "storage";
const PREFIX = `perceptron-work:${encodeURIComponent(COURSE_ID)}:`;

/**
 * @typedef {Record<string, any>} Item
 *
 * @typedef {object} Change
 * @property {string | null} key Null if any key may have changed.
 * @property {boolean} isExternal False only for a write by the feature that displays the item, in this page.
 */

/** @type {Map<string, string | null>} The JSON of each write that failed. Null is a removal. */
const pendingWrites = new Map();
const changes = new EventTarget();
let failureCause = "";
let hasUnexportedWrites = false;

/**
 * Return every key in localStorage that starts with `prefix`, or none if storage is disabled.
 * @param {string} prefix
 */
export function listStorageKeys(prefix) {
  try {
    return Object.keys(localStorage).filter((storageKey) => storageKey.startsWith(prefix));
  } catch {
    return [];
  }
}

/** Return the course's keys that start with `keyPrefix`, sorted. */
export function listKeys(keyPrefix = "") {
  const storedKeys = listStorageKeys(PREFIX).map((storageKey) => storageKey.slice(PREFIX.length));
  const keys = [...new Set([...storedKeys, ...pendingWrites.keys()])];
  return keys.filter((key) => key.startsWith(keyPrefix) && getItem(key)).sort();
}

/**
 * Return the item under `key`, or null if there is none of this storage version.
 * @param {string} key
 * @returns {Item | null}
 */
export function getItem(key) {
  try {
    const json = pendingWrites.has(key) ? pendingWrites.get(key) : localStorage.getItem(PREFIX + key);
    const { version, ...item } = JSON.parse(json ?? "{}");
    return version === STORAGE_VERSION ? item : null;
  } catch {
    return null;
  }
}

/**
 * Store each of `items` under its key, or remove the key if the item is null. Then notify the subscribers.
 * @param {Map<string, Item | null>} items
 * @param {boolean} isExternal
 */
export function writeItems(items, isExternal) {
  const previousFailures = new Set(listUnstoredKeys());
  for (const [key, item] of items) {
    pendingWrites.set(key, item && JSON.stringify({ ...item, version: STORAGE_VERSION }));
  }
  flushPendingWrites();
  const failedKeys = listUnstoredKeys().filter((key) => items.has(key));
  hasUnexportedWrites ||= failedKeys.length > 0;
  if (failedKeys.some((key) => !previousFailures.has(key))) showNotice(describeStorageFailure(), { key: NOTICE_KEY });
  else if (previousFailures.size && !listUnstoredKeys().length) hideNotice(NOTICE_KEY);
  notifySubscribers({ key: items.size === 1 ? [...items.keys()][0] : null, isExternal });
}

function flushPendingWrites() {
  // Removals come first, because they free space.
  for (const [key, json] of [...pendingWrites].sort(([, a], [, b]) => (a?.length ?? 0) - (b?.length ?? 0))) {
    try {
      if (json === null) localStorage.removeItem(PREFIX + key);
      else localStorage.setItem(PREFIX + key, json);
      pendingWrites.delete(key);
    } catch (error) {
      failureCause = error instanceof DOMException && error.name === "QuotaExceededError" ? "full" : "turned off";
    }
  }
}

function listUnstoredKeys() {
  return [...pendingWrites].filter(([, json]) => json !== null).map(([key]) => key);
}

/** Return a warning if some items are only in memory, and otherwise "". */
export function describeStorageFailure() {
  if (!listUnstoredKeys().length) return "";
  return (
    `This browser's storage is ${failureCause}, so your latest work will be lost when you leave this page. ` +
    "To keep it, choose “Save my work” under “My work”."
  );
}

/** Record that a work file now holds the items that are only in memory. */
export function markExported() {
  hasUnexportedWrites = false;
}

/** @param {Change} change */
function notifySubscribers(change) {
  changes.dispatchEvent(new CustomEvent("change", { detail: change }));
}

/**
 * Call `listener` after any change, in this tab or another.
 * @param {(change: Change) => void} listener
 */
export function subscribe(listener) {
  changes.addEventListener("change", (event) => listener(/** @type {CustomEvent<Change>} */ (event).detail));
}

addEventListener("storage", ({ key }) => {
  if (key === null || key.startsWith(PREFIX)) {
    notifySubscribers({ key: key?.slice(PREFIX.length) ?? null, isExternal: true });
  }
});
addEventListener("pageshow", ({ persisted }) => persisted && notifySubscribers({ key: null, isExternal: true }));
addEventListener("beforeunload", (event) => {
  if (hasUnexportedWrites && listUnstoredKeys().length) event.preventDefault();
});
