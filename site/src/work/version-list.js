// Show the versions of an item side by side, each with a button that chooses it. All content is inserted as text.

import { createElement } from "#player/dom.js";
import { getContent, getKind, isObject, serialiseCanonically } from "./items.js";
import { getItem } from "./storage.js";

/**
 * @import { Version } from "./items.js"
 * @import { Item } from "./storage.js"
 */

const ORIGIN_LABELS = new Map([
  ["file", "From a file"],
  ["earlier", "From an earlier version of the site"],
  ["browser", "Used before"],
]);
const VERDICT_LABELS = new Map([
  ["right", " (✓ right)"],
  ["wrong", " (✗ not yet right)"],
]);

/** @param {string} key */
function describeKey(key) {
  const [kind, name, id] = key.split(":");
  const lesson = `lesson ${name?.replaceAll("_", " ")}`;
  if (kind === "cell") return `An edited cell in ${lesson}`;
  if (kind === "figure") return `The figure ${id} in ${lesson}`;
  return `${kind === "answer" ? "Exercise" : "Prediction"} ${key.slice(kind.length + 1)}`;
}

/**
 * Return the content of each of `items` as text. For a figure, only the settings that differ are listed.
 * @param {string} key
 * @param {(Item | null)[]} items
 */
function formatContents(key, items) {
  const contents = items.map((item) => getContent(key, item));
  /** @param {string} name */
  const isShown = (name) =>
    getKind(key) !== "figure" || new Set(contents.map((state) => serialiseCanonically(Object(state)[name]))).size > 1;
  return contents.map((content) => {
    if (!isObject(content)) return content ?? "(nothing)";
    const fields = Object.entries(content).filter(([name]) => isShown(name));
    const lines = fields.map(
      ([name, value]) => `${name} = ${typeof value === "string" ? value : JSON.stringify(value)}`,
    );
    return lines.join("\n") || "(the usual settings)";
  });
}

/**
 * Return a group that shows the item in use under `key`, and its other `versions`.
 * @param {{key: string, versions: Version[], isReviewed: boolean}} entry
 * @param {(chosen: Version | null, message: string) => void} onChoose Receives null for the item in use.
 */
export function createVersionGroup({ key, versions, isReviewed }, onChoose) {
  const title = describeKey(key);
  const items = [getItem(key), ...versions.map(({ item }) => item)];
  const texts = formatContents(key, items);
  const columns = [null, ...versions].map((version, index) => {
    const origin = version ? (ORIGIN_LABELS.get(version.origin) ?? "Another version") : "In use here";
    const action = version ? "Use this one" : "Keep this one";
    const button = createElement(
      "button",
      {
        className: "pl-button",
        ariaLabel: `${action}: ${origin}`,
        hidden: isReviewed && !version,
        onclick: () => onChoose(version, `${title}: ${version ? "changed to the version that you chose" : "kept"}.`),
      },
      action,
    );
    return createElement(
      "div",
      { className: "pl-work-version" },
      createElement("p", {}, origin, VERDICT_LABELS.get(items[index]?.verdict?.status) ?? ""),
      createElement("pre", { tabIndex: 0 }, texts[index]),
      button,
    );
  });
  return createElement("fieldset", {}, createElement("legend", {}, title), createElement("div", {}, ...columns));
}
