// The toolbar buttons that copy a link to a figure's state, or an iframe that shows it.

/** @import { FigureView } from "./view.js" */

import { createElement } from "#player/dom.js";
import { buildEmbedSnippet } from "./embed.js";
import { buildLink, MAX_LINK_LENGTH } from "./links.js";

const EMBED_NOTE = "Paste it into the HTML of a course page or a slide.";
const RULE_NOTE = "The link has your points and settings, but not your code. It runs its reader's own rule.";

/**
 * Copy `text` to the clipboard, and show it under `view` in a field called `label`, followed by `note`.
 * @param {FigureView} view
 * @param {string} text
 * @param {string} label
 * @param {string} note
 */
async function copyText(view, text, label, note) {
  if (text.length > MAX_LINK_LENGTH) return view.showStatus("There are too many points for a link. Delete some.");
  const field = createElement("input", { type: "text", value: text, readOnly: true, ariaLabel: label });
  field.onfocus = () => field.select();
  const isCopied = await navigator.clipboard?.writeText(text).then(
    () => true,
    () => false,
  );
  view.showStatus(isCopied ? "Copied:" : "Copy this:", field, ...(note ? [createElement("small", {}, note)] : []));
}

/** @param {FigureView} view */
export function addSharingButtons(view) {
  async function copyLink() {
    const link = buildLink(view.root.id, await view.getShownState());
    await copyText(view, link, "The link", view.config.origin.exercise ? RULE_NOTE : "");
  }
  async function copyEmbedSnippet() {
    await copyText(view, buildEmbedSnippet(view, await view.getShownState()), "The HTML to embed", EMBED_NOTE);
  }
  const { reset } = view.player.toolbar;
  reset.before(createElement("button", { className: "pl-link", onclick: copyLink }, "Copy link"));
  if (view.config.origin.exercise) return; // an embedded figure would have no rule
  reset.before(createElement("button", { className: "pl-embed-button", onclick: copyEmbedSnippet }, "Embed"));
}
