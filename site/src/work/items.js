// The kinds of item: how each is validated, and which part of it is the reader's own content.

/**
 * @import { Item } from "./storage.js"
 *
 * @typedef {{id: string, time: string, status: string, diagnoses: string[]}} Attempt
 *
 * @typedef {object} Version An item that differs from the one in use under the same key.
 * @property {Item} item
 * @property {string} origin A key of ORIGIN_LABELS in version-list.js.
 * @property {boolean} isReviewed Whether the reader has chosen between it and the item in use.
 */

export const ATTEMPT_STATUSES = ["right", "wrong", "error"];
export const VERSIONS_PREFIX = "versions:";
/** @type {Map<string, string>} By kind, the field that holds the reader's content. */
const CONTENT_FIELDS = new Map([
  ["answer", "answer"],
  ["cell", "source"],
  ["figure", "state"],
  ["prediction", "choice"],
]);

/** @param {string} key */
export function getKind(key) {
  return key.split(":", 1)[0];
}

/**
 * @param {unknown} value
 * @returns {value is Item}
 */
export function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** @param {unknown} value */
function isString(value) {
  return typeof value === "string";
}

/** @param {unknown} value */
function isScalar(value) {
  return value === null || typeof value !== "object";
}

/**
 * Return whether `key` holds something that the reader wrote or chose, and so can have several versions.
 * @param {string} key
 */
export function hasContent(key) {
  return CONTENT_FIELDS.has(getKind(key));
}

/**
 * Return the reader's content in `item`, or null if there is none. An answer's blank fields are left out.
 * @param {string} key
 * @param {Item | null} item
 * @returns {string | Item | null}
 */
export function getContent(key, item) {
  const kind = getKind(key);
  const content = item?.[CONTENT_FIELDS.get(kind) ?? ""] ?? null;
  if (kind !== "answer" || content === null) return content;
  if (!isObject(content)) return String(content).trim() ? content : null;
  const fields = Object.entries(content).filter(([, text]) => String(text).trim());
  return fields.length ? Object.fromEntries(fields) : null;
}

/**
 * Return the JSON of `value` with sorted keys, so that equal values give equal text.
 * @param {unknown} value
 */
export function serialiseCanonically(value) {
  return JSON.stringify(value, (_, entry) =>
    isObject(entry) ? Object.fromEntries(Object.entries(entry).sort(([a], [b]) => (a < b ? -1 : 1))) : entry,
  );
}

/**
 * @param {string} key
 * @param {Item | null} first
 * @param {Item | null} second
 */
export function hasSameContent(key, first, second) {
  return serialiseCanonically(getContent(key, first)) === serialiseCanonically(getContent(key, second));
}

/** @param {unknown} attempt */
function isValidAttempt(attempt) {
  return (
    isObject(attempt) &&
    [attempt.id, attempt.time].every(isString) &&
    ATTEMPT_STATUSES.includes(attempt.status) &&
    !Number.isNaN(Date.parse(attempt.time)) &&
    Array.isArray(attempt.diagnoses) &&
    attempt.diagnoses.every(isString)
  );
}

/**
 * Return whether `item` has the shape that its `key` requires. A kind with no known shape needs only an object.
 * @param {string} key
 * @param {unknown} item
 * @returns {boolean}
 */
export function isValidItem(key, item) {
  if (!isObject(item)) return false;
  switch (getKind(key)) {
    case "answer": {
      const { answer = "", verdict = {} } = item;
      const isValidAnswer = isString(answer) || (isObject(answer) && Object.values(answer).every(isString));
      return isValidAnswer && isObject(verdict) && Object.values(verdict).flat().every(isScalar);
    }
    case "cell":
      return isString(item.source);
    case "figure":
      return isObject(item.state);
    case "prediction":
      return isString(item.choice);
    case "attempts":
      return Array.isArray(item.attempts) && item.attempts.every(isValidAttempt);
    case "versions": {
      const itemKey = key.slice(VERSIONS_PREFIX.length);
      return (
        hasContent(itemKey) &&
        Array.isArray(item.versions) &&
        item.versions.every(
          (version) => isObject(version) && isString(version.origin) && isValidItem(itemKey, version.item),
        )
      );
    }
    default:
      return true;
  }
}

/**
 * Return a copy of `item` from which a page runs no code and loads no URL until the reader asks it to.
 * @param {string} key
 * @param {Item} item
 * @returns {Item}
 */
export function markImported(key, item) {
  if (!["answer", "cell"].includes(getKind(key))) return item;
  const { ran: _ran, ranWith: _ranWith, ...copy } = structuredClone(item);
  if (copy.verdict?.picture && !String(copy.verdict.picture).startsWith("data:image/svg+xml")) {
    delete copy.verdict.picture;
  }
  return { ...copy, isImported: true };
}

/** Return a random id. `crypto.randomUUID` is missing on a site that is served over plain HTTP. */
export function createAttemptId() {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}
