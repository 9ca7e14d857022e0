// embed.html shows one figure of another page of the site, for an iframe. It reads and writes no stored work.

/** @import { State } from "./types" */

import { createElement } from "#player/dom.js";
import { PAGE_NAME, SITE_URL } from "../page.js";
import { getPython } from "../python.js";
import { FigureHost } from "./host.js";
import { encodeParameters, readLink } from "./links.js";
import { FigureView } from "./view.js";

const FRAME_WIDTH = 960;
const FRAME_HEIGHT_WITHOUT_STAGE = 220; // two rows of controls, the toolbar and a caption of three lines
const PAGE_NAME_PATTERN = /^[^/\\:?#]+$/; // a file beside embed.html

/**
 * Return the HTML of an iframe that shows the figure of `view` in `state`, in the current theme.
 * @param {FigureView} view
 * @param {State} state
 */
export function buildEmbedSnippet(view, state) {
  const theme = document.documentElement.dataset.theme ?? "light";
  const url = new URL(`embed.html?${new URLSearchParams({ page: PAGE_NAME, theme })}`, SITE_URL);
  url.hash = encodeParameters(view.root.id, state);
  const boxes = [...view.root.querySelectorAll(".pl-stage > svg")].map(
    (image) => /** @type {SVGSVGElement} */ (image).viewBox.baseVal,
  );
  const stageHeight = (FRAME_WIDTH * boxes[0].height) / boxes.reduce((sum, { width }) => sum + width, 0);
  const frame = document.implementation.createHTMLDocument().createElement("iframe");
  const attributes = {
    src: url.href,
    title: view.config.title,
    width: FRAME_WIDTH,
    height: Math.round(stageHeight + FRAME_HEIGHT_WITHOUT_STAGE),
    style: "max-width: 100%; border: 0",
    loading: "lazy",
  };
  for (const [name, value] of Object.entries(attributes)) frame.setAttribute(name, String(value));
  return frame.outerHTML;
}

/**
 * Return the document of the page `pageName`, or undefined if it cannot be fetched.
 * @param {string} pageName
 */
async function fetchPage(pageName) {
  if (!PAGE_NAME_PATTERN.test(pageName)) return;
  const response = await fetch(new URL(`./${pageName}.html`, SITE_URL)).catch(() => undefined);
  return response?.ok ? new DOMParser().parseFromString(await response.text(), "text/html") : undefined;
}

/** @param {string} message */
function showFailure(message) {
  document.querySelector("main")?.append(createElement("p", { className: "pl-figure-status", role: "alert" }, message));
}

export async function initialiseEmbed() {
  const [parameters, link] = [new URLSearchParams(location.search), readLink()];
  const pageName = parameters.get("page") ?? "";
  document.documentElement.style.colorScheme = parameters.get("theme") === "dark" ? "dark" : "light";
  addEventListener("hashchange", () => location.reload());
  if (!link?.state) return showFailure(`This figure's address is ${link?.problem ?? "incomplete"}.`);
  getPython(); // it loads while the page is fetched
  const source = await fetchPage(pageName);
  if (!source) return showFailure(`The course's page "${pageName}" could not be loaded.`);
  const root = source.getElementById(link.id ?? "");
  if (!root?.matches(".pl-page")) return showFailure(`The course's page "${pageName}" has no figure "${link.id}".`);

  root.querySelector(".pl-picture")?.remove(); // so that its images are not requested
  document.querySelector("main")?.append(root, source.getElementById("pl-cells") ?? "");
  const view = new FigureView(root);
  document.title = view.config.title;
  view.attachHost(new FigureHost(root.id, view.config));
  const href = new URL(`./${pageName}.html`, SITE_URL).href;
  view.player.toolbar.reset.before(
    createElement("a", { href, target: "_blank", title: source.title }, "Open the lesson"),
  );
  const { error, state } = await view.showState(link.state);
  if (!error) return;
  const reason = state ? "This figure's address is damaged" : "The embedded state could not be computed";
  view.showStatus(`${reason}, so this is the lesson's figure.`);
}
