// Storage version 1 keyed work by the site's path, as `perceptron:PATH:KEY`, and recorded no course id.
// Work under this site's own paths is moved. Work under any other path may be another course's, so it is only
// copied, and only if the reader asks.

import { SITE_URL } from "../page.js";
import { ATTEMPT_STATUSES, createAttemptId, getKind, isValidItem } from "./items.js";
import { mergeItems } from "./merge.js";
import { describeStorageFailure, getItem, listStorageKeys, writeItems } from "./storage.js";

/**
 * @import { Attempt } from "./items.js"
 * @import { Item } from "./storage.js"
 *
 * @typedef {{path: string, storageKey: string, key: string, item: Item}} Entry
 */

const STORAGE_KEY_PATTERN = /^perceptron:(\/(?:.*?\/)?):((?:answer|figure):.+)$/;
// Moodle serves an activity's files at /pluginfile.php/CONTEXT_ID/mod_TYPE/content/REVISION/.
const MOODLE_REVISION_PATTERN = /(?<activity>\/pluginfile\.php\/\d+\/mod_\w+\/content\/)(?<revision>\d+)\//;
const UNKNOWN_TIME = new Date(0).toISOString();
export const REVIEWED_PATHS_KEY = "migration:paths";

/** @returns {Entry[]} */
function listEntries() {
  return listStorageKeys("perceptron:/").flatMap((storageKey) => {
    const [, path, key] = STORAGE_KEY_PATTERN.exec(storageKey) ?? [];
    try {
      const { version, ...item } = JSON.parse(localStorage[storageKey]);
      return path && version === 1 && isValidItem(key, item) ? [{ path, storageKey, key, item }] : [];
    } catch {
      return []; // not JSON, so not an item of version 1
    }
  });
}

/**
 * Return whether `path` is this site's, or that of another revision of the same Moodle activity.
 * @param {string} path
 */
function isOwnPath(path) {
  const [other, own] = [path, SITE_URL.pathname].map((text) => text.replace(MOODLE_REVISION_PATTERN, "$<activity>"));
  return other === own;
}

/** @param {Entry} entry */
function getRevision({ path }) {
  return Number(MOODLE_REVISION_PATTERN.exec(path)?.groups?.revision ?? 0);
}

/**
 * Return the items for `entry`. Version 1 kept only an answer's last verdict, which becomes one attempt.
 * @param {Entry} entry
 * @returns {[string, Item][]}
 */
function convertEntry({ key, item }) {
  const status = item.verdict?.status;
  if (getKind(key) !== "answer" || !ATTEMPT_STATUSES.includes(status)) return [[key, item]];
  const attemptsKey = key.replace("answer:", "attempts:exercise:");
  /** @type {Attempt[]} */
  const attempts = getItem(attemptsKey)?.attempts ?? [];
  if (attempts.some((attempt) => attempt.time === UNKNOWN_TIME && attempt.status === status)) return [[key, item]];
  const attempt = { id: createAttemptId(), time: UNKNOWN_TIME, status, diagnoses: [], gap: true }; // the earlier ones are unknown
  return [
    [key, item],
    [attemptsKey, { attempts: [attempt] }],
  ];
}

/** Move the work under this site's own paths, latest revision first. An entry is removed once its copy is stored. */
export function migrateOwnPaths() {
  const entries = listEntries().filter(({ path }) => isOwnPath(path));
  for (const entry of entries.sort((a, b) => getRevision(b) - getRevision(a))) {
    // Version 1 ran `ran` at each page load, so these items are trusted as they were.
    mergeItems(convertEntry(entry), { origin: "earlier", isTrusted: true });
    if (!describeStorageFailure()) localStorage.removeItem(entry.storageKey);
  }
}

/** Remove any work under this site's own paths that a full storage left unmigrated. */
export function clearOwnPaths() {
  for (const { path, storageKey } of listEntries()) if (isOwnPath(path)) localStorage.removeItem(storageKey);
}

/**
 * Return each other path that holds work, with its keys, and whether the reader has decided about it.
 * @returns {{path: string, keys: string[], isReviewed: boolean}[]}
 */
export function listOtherPaths() {
  const reviewedPaths = getItem(REVIEWED_PATHS_KEY)?.paths ?? [];
  const entries = listEntries().filter(({ path }) => !isOwnPath(path));
  return [...Map.groupBy(entries, ({ path }) => path)].map(([path, group]) => ({
    path,
    keys: group.map(({ key }) => key).sort(),
    isReviewed: reviewedPaths.includes(path),
  }));
}

/** @param {string} path */
export function markPathReviewed(path) {
  const paths = [...new Set([...(getItem(REVIEWED_PATHS_KEY)?.paths ?? []), path])];
  writeItems(new Map([[REVIEWED_PATHS_KEY, { paths }]]), true);
}

/**
 * Copy the work under `path` into this course, as from a file, and leave the original unchanged.
 * @param {string} path
 */
export function copyFromPath(path) {
  const items = listEntries().flatMap((entry) => (entry.path === path ? convertEntry(entry) : []));
  const result = mergeItems(items, { origin: "earlier", isTrusted: false });
  markPathReviewed(path);
  return result;
}
