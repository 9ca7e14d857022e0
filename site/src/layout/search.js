// The search dialog. tools/search_index.py writes the index, which is fetched when the dialog first opens.

import { createElement } from "#player/dom.js";

const MAX_RESULT_COUNT = 20;
const EXCERPT_LENGTH = 170;
const EXCERPT_OFFSET = 50; // the number of characters before the first match

/** @typedef {{url: string, page: string, heading: string, text: string}} Section */

/**
 * Return `text` in lower case, with one form for dashes, apostrophes and -ise/-ize. Its length is unchanged.
 * @param {string} text
 */
function normaliseText(text) {
  return text
    .replace(/[A-ZÀ-Þ]/g, (letter) => letter.toLowerCase())
    .replace(/[-–—]/g, " ")
    .replaceAll("’", "'")
    .replaceAll("iz", "is");
}

/**
 * Return the `sections` that contain all `terms`. Matches in headings, and of the whole phrase, rank highest.
 * @param {Section[]} sections
 * @param {string[]} terms
 */
function findSections(sections, terms) {
  const phrase = terms.join(" ");
  const matches = sections.flatMap((section) => {
    const [title, text] = [section.heading || section.page, section.text].map(normaliseText);
    if (!terms.every((term) => title.includes(term) || text.includes(term))) return [];
    const titleScore = 20 * Number(title.includes(phrase)) + 5 * terms.filter((term) => title.includes(term)).length;
    return [{ section, score: titleScore + Math.min(text.split(phrase).length - 1, 8) }];
  });
  return matches.sort((first, second) => second.score - first.score).map(({ section }) => section);
}

/**
 * Return the nodes of an excerpt of `text` around the first match of `terms`, with each match in a <mark>.
 * @param {string} text
 * @param {string[]} terms
 */
function createExcerpt(text, terms) {
  const normalised = normaliseText(text);
  const matchIndex = [terms.join(" "), ...terms].map((term) => normalised.indexOf(term)).find((index) => index >= 0);
  const start = text.lastIndexOf(" ", Math.max(0, (matchIndex ?? 0) - EXCERPT_OFFSET)) + 1;
  const end = `${text} `.indexOf(" ", Math.min(text.length, start + EXCERPT_LENGTH));
  const pattern = new RegExp(`(${terms.map((term) => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|")})`);
  let position = start;
  const nodes = normalised
    .slice(start, end)
    .split(pattern)
    .map((part, index) => {
      const original = text.slice(position, position + part.length);
      position += part.length;
      return index % 2 ? createElement("mark", {}, original) : original;
    });
  return [start ? "… " : "", ...nodes, end < text.length ? " …" : ""];
}

/**
 * @param {Section} section
 * @param {string[]} terms
 */
function createResult({ url, page, heading, text }, terms) {
  const link = createElement(
    "a",
    { href: url },
    createElement("strong", {}, heading || page),
    heading ? createElement("small", {}, ` ${page}`) : "",
    createElement("p", {}, ...createExcerpt(text, terms)),
  );
  return createElement("li", {}, link);
}

/** Connect the header's search button to the dialog. */
export function initialiseSearch() {
  const dialog = document.querySelector("dialog.pl-search");
  if (!(dialog instanceof HTMLDialogElement)) return;
  const [input, status, list] = [dialog.querySelector("input"), dialog.querySelector("p"), dialog.querySelector("ul")];
  if (!input || !status || !list) return;
  /** @type {Promise<Section[]> | undefined} */
  let indexRequest;

  const updateResults = async () => {
    indexRequest ??= fetch(dialog.dataset.src ?? "").then((response) => response.json());
    const sections = await indexRequest.catch(() => null);
    if (!sections) {
      indexRequest = undefined;
      status.textContent = "The search index could not be loaded. Check the connection, and reload the page.";
      return;
    }
    const terms = normaliseText(input.value).split(/\s+/).filter(Boolean);
    const matches = terms.length ? findSections(sections, terms) : [];
    list.replaceChildren(...matches.slice(0, MAX_RESULT_COUNT).map((section) => createResult(section, terms)));
    const count =
      matches.length > MAX_RESULT_COUNT ? `The first ${MAX_RESULT_COUNT} of ${matches.length}` : matches.length;
    status.textContent = terms.length ? `${count || "No"} result${matches.length === 1 ? "" : "s"}` : "";
  };

  document.querySelector(".pl-search-button")?.addEventListener("click", () => {
    dialog.showModal();
    input.select();
    updateResults();
  });
  input.addEventListener("input", updateResults);
  dialog.addEventListener("submit", async (event) => {
    event.preventDefault();
    await updateResults();
    list.querySelector("a")?.click();
  });
  dialog.addEventListener("click", ({ target }) => {
    if (target === dialog || (target instanceof Element && target.closest("a, button"))) dialog.close();
  });
  dialog.addEventListener("keydown", (event) => {
    event.stopPropagation(); // a figure behind the dialog also listens for keys
    if (event.key === "Escape") return dialog.close(); // in a search field, the default only clears the text
    const offset = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!offset) return;
    event.preventDefault();
    /** @type {HTMLElement[]} */
    const targets = [input, ...list.querySelectorAll("a")];
    targets[targets.findIndex((target) => target.matches(":focus")) + offset]?.focus();
  });
}
