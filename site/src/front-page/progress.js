// The reader's progress on the front page's cards.

import { createElement } from "#player/dom.js";
import { getAttempts, subscribe } from "../work/store.js";

/**
 * Show on `card` how many of its lesson's exercises are done, and return the counts.
 * @param {HTMLElement} card
 */
function updateCard(card) {
  /** @type {string[]} */
  const names = JSON.parse(card.dataset.exercises ?? "[]");
  const attemptLists = names.map((name) => getAttempts(`exercise:${name}`));
  const doneFlags = attemptLists.map((attempts) => attempts.some(({ status }) => status === "right"));
  const doneCount = doneFlags.filter(Boolean).length;
  const isStarted = attemptLists.some((attempts) => attempts.length);
  const isComplete = isStarted && doneCount === names.length;
  const label = isStarted
    ? `${doneCount} of ${names.length} done`
    : `${names.length} exercise${names.length > 1 ? "s" : ""}`;
  const segments = doneFlags.map((isDone) => createElement("i", { className: isDone ? "pl-segment-done" : "" }));
  const bar = createElement("span", { className: "pl-segments" }, ...segments);
  card.classList.toggle("pl-complete", isComplete);
  card.querySelector(".pl-progress")?.replaceChildren(...(names.length ? [label, bar] : []));
  return { link: card.querySelector("a"), isStarted, isComplete };
}

/** Keep the cards' progress current, and link the start button to the lesson that the reader has reached. */
export function initialiseFrontPage() {
  const startLink = document.querySelector("a.pl-start");
  if (!(startLink instanceof HTMLAnchorElement)) return;
  const { href: initialUrl, textContent: initialLabel } = startLink;
  const cards = [...document.querySelectorAll(".pl-card")].filter((card) => card instanceof HTMLElement);
  const update = () => {
    const lessons = cards.map(updateCard);
    const lastIndex = lessons.findLastIndex(({ isStarted }) => isStarted);
    const link = lastIndex < 0 ? null : lessons.slice(lastIndex).find(({ isComplete }) => !isComplete)?.link;
    startLink.href = link?.href ?? initialUrl;
    startLink.textContent = link ? `Continue: ${link.lastChild?.textContent?.trim()}` : initialLabel;
  };
  subscribe(update);
  update();
}
