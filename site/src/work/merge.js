// Merge items from a file or from earlier storage. A differing item never replaces the one in use: it is kept
// under `versions:KEY`, and choosing a version swaps the two, so that no version is ever lost.

import { getContent, getKind, hasContent, hasSameContent, markImported, VERSIONS_PREFIX } from "./items.js";
import { getItem, listKeys, writeItems } from "./storage.js";

/**
 * @import { Attempt, Version } from "./items.js"
 * @import { Item } from "./storage.js"
 */

/** A set of writes, which reads its own changes and is applied by `commit`. */
class Merge {
  /** @type {Map<string, Item>} */
  writes = new Map();
  /** @type {Set<string>} The keys whose item was added or extended. */
  addedKeys = new Set();
  /** @type {Set<string>} The keys whose incoming item differs from the one in use. */
  differingKeys = new Set();

  /** @param {string} key */
  #read(key) {
    return this.writes.get(key) ?? getItem(key);
  }

  /**
   * @param {string} key
   * @param {Item} item
   */
  addIfAbsent(key, item) {
    if (this.#read(key)) return;
    this.writes.set(key, item);
    this.addedKeys.add(key);
  }

  /**
   * @param {string} key
   * @param {Item} item
   * @param {string} origin
   */
  addContent(key, item, origin) {
    const current = this.#read(key);
    if (getContent(key, item) === null) return this.addIfAbsent(key, item);
    if (getContent(key, current) === null) {
      this.writes.set(key, item);
      this.keepCheckedCode(key, current, "browser");
      this.addedKeys.add(key);
    } else if (!hasSameContent(key, current, item)) {
      this.addVersion(key, { item, origin, isReviewed: false });
      this.differingKeys.add(key);
    } else if (item.verdict && !current?.verdict) {
      this.writes.set(key, { ...current, verdict: item.verdict });
    }
  }

  /**
   * Add `version` under `key`, unless its content is blank or already there.
   * @param {string} key
   * @param {Version} version
   */
  addVersion(key, version) {
    /** @type {Version[]} */
    const versions = this.#read(VERSIONS_PREFIX + key)?.versions ?? [];
    const knownItems = [null, this.#read(key), ...versions.map(({ item }) => item)];
    if (knownItems.some((item) => hasSameContent(key, item, version.item))) return;
    const { origin, isReviewed } = version;
    const entry = { item: markImported(key, version.item), origin, isReviewed: Boolean(isReviewed) };
    this.writes.set(VERSIONS_PREFIX + key, { versions: [...versions, entry] });
  }

  /**
   * Keep `item.ran`, the function that was last checked, as a version, since `markImported` drops it.
   * @param {string} key
   * @param {Item | null} item
   * @param {string} origin
   */
  keepCheckedCode(key, item, origin) {
    // For typed values, `ran` is generated from the answer, and is not itself an answer.
    if (typeof item?.ran !== "string" || !/^def /m.test(item.ran) || item.ran === this.#read(key)?.ran) return;
    this.addVersion(key, { item: { answer: item.ran }, origin, isReviewed: true });
  }

  /**
   * Add the union of `attempts` and those under `key`. Of two with one id, the one with more diagnoses is later.
   * @param {string} key
   * @param {Attempt[]} attempts
   */
  addAttempts(key, attempts) {
    /** @type {Attempt[]} */
    const current = this.#read(key)?.attempts ?? [];
    const currentById = new Map(current.map((attempt) => [attempt.id, attempt]));
    const added = attempts.filter(
      ({ id, diagnoses }) => diagnoses.length > (currentById.get(id)?.diagnoses.length ?? -1),
    );
    if (!added.length) return;
    const addedById = new Map(added.map((attempt) => [attempt.id, attempt]));
    const merged = [...addedById.values(), ...current.filter(({ id }) => !addedById.has(id))];
    this.writes.set(key, { attempts: merged.sort((a, b) => Date.parse(a.time) - Date.parse(b.time)) });
    this.addedKeys.add(key);
  }

  commit() {
    writeItems(this.writes, true);
  }
}

/**
 * Merge the valid `items` into the store.
 * @param {[string, Item][]} items
 * @param {{origin: string, isTrusted: boolean}} source Only a trusted item may run its code when a page loads.
 * @returns {{addedKeys: string[], differingKeys: string[]}}
 */
export function mergeItems(items, { origin, isTrusted }) {
  const merge = new Merge();
  for (const [key, item] of items) {
    if (getKind(key) === "attempts") merge.addAttempts(key, item.attempts);
    else if (hasContent(key)) merge.addContent(key, isTrusted ? item : markImported(key, item), origin);
    else if (getKind(key) !== "versions") merge.addIfAbsent(key, item);
  }
  for (const [key, item] of items) {
    if (getKind(key) === "answer") merge.keepCheckedCode(key, item, origin);
    if (getKind(key) !== "versions") continue;
    for (const version of item.versions) merge.addVersion(key.slice(VERSIONS_PREFIX.length), version);
  }
  merge.commit();
  return { addedKeys: [...merge.addedKeys], differingKeys: [...merge.differingKeys] };
}

/**
 * Return each key that has versions other than the item in use, with those versions.
 * @returns {{key: string, versions: Version[], isReviewed: boolean}[]}
 */
export function listVersionedKeys() {
  return listKeys(VERSIONS_PREFIX)
    .map((versionsKey) => {
      const key = versionsKey.slice(VERSIONS_PREFIX.length);
      const versions = listOtherVersions(key);
      return { key, versions, isReviewed: versions.every(({ isReviewed }) => isReviewed) };
    })
    .filter(({ versions }) => versions.length);
}

/**
 * @param {string} key
 * @returns {Version[]}
 */
function listOtherVersions(key) {
  /** @type {Version[]} */
  const versions = getItem(VERSIONS_PREFIX + key)?.versions ?? [];
  return versions.filter(({ item }) => !hasSameContent(key, item, getItem(key)));
}

/**
 * Put `chosen` in use under `key`, or keep the current item if it is null. The others remain as versions.
 * @param {string} key
 * @param {Version | null} chosen
 */
export function chooseVersion(key, chosen) {
  const current = getItem(key);
  const others = listOtherVersions(key).filter(({ item }) => !chosen || !hasSameContent(key, item, chosen.item));
  const merge = new Merge();
  merge.writes.set(VERSIONS_PREFIX + key, { versions: others.map((version) => ({ ...version, isReviewed: true })) });
  if (chosen) {
    merge.writes.set(key, chosen.item);
    if (current) merge.addVersion(key, { item: current, origin: "browser", isReviewed: true });
    merge.keepCheckedCode(key, current, "browser");
  }
  merge.commit();
}
