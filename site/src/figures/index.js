// Makes the figures of a page live.

/** @import { FigureConfig } from "./types" */

import { createElement } from "#player/dom.js";
import { initialiseEmbed } from "./embed.js";
import { initialiseHero } from "./hero.js";
import { FigureHost } from "./host.js";
import { readLink } from "./links.js";
import { prepareWhenIdle } from "./preparation.js";
import { SharedFigure } from "./shared-figure.js";
import { addSharingButtons } from "./sharing.js";
import { getReveal, shareKeysWithSlides } from "./slides.js";
import { isSpeakerFrame, publishHosts, watchProjector } from "./speaker.js";
import { connectStorage } from "./storage.js";
import { FigureView } from "./view.js";

/**
 * Open the link in the page's URL, if there is one.
 * @param {Map<string | null, SharedFigure>} figures By id.
 */
function followLink(figures) {
  document.querySelector(".pl-unknown-link")?.remove();
  const link = readLink();
  if (!link) return;
  const figure = figures.get(link.id);
  if (figure) return void figure.openLink(link);
  const properties = { className: "pl-figure-status pl-unknown-link", role: "status" };
  const message = createElement("div", properties, "This link names no figure on this page.");
  document.querySelector("main, .slides section")?.prepend(message);
  if (!getReveal()) message.scrollIntoView({ block: "center" });
}

let transientCount = 0;

/**
 * Show a live figure in `container`, with no stored state and no link.
 * @param {HTMLElement} container
 * @param {FigureConfig} config
 */
export function mountTransientFigure(container, config) {
  const root = container.appendChild(createElement("div", { className: "pl-explorer pl-page" }));
  new FigureView(root, config).attachHost(new FigureHost(`transient-${++transientCount}`, config));
}

export function initialiseFigures() {
  if (document.body.classList.contains("pl-embed")) return void initialiseEmbed();
  const hero = document.querySelector(".pl-opening-figure");
  if (hero instanceof HTMLElement) return initialiseHero(hero);
  const roots = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".pl-page")]);
  if (!roots.length) return;
  const views = roots.map((root) => new FigureView(root));
  const reveal = getReveal();
  if (reveal) shareKeysWithSlides();
  if (isSpeakerFrame()) {
    return watchProjector((hosts) => {
      for (const view of views) view.mirrorHost(hosts?.get(view.root.id));
    });
  }

  const hosts = views.map((view) => {
    const host = new FigureHost(view.root.id, view.config);
    view.attachHost(host);
    addSharingButtons(view);
    if (!reveal) connectStorage(host, () => view.refresh()); // a lecture opens the same way every time
    return host;
  });
  // A rule's figure imports `exercises`, which is slow, so it waits until it is visible.
  prepareWhenIdle(hosts.filter((host) => !host.config.origin.exercise));

  const sharedFigures = new Map(views.map((view) => [view.root.id, new SharedFigure(view)]));
  if (reveal) publishHosts(new Map(hosts.map((host) => [host.id, host])));
  else addEventListener("hashchange", () => followLink(sharedFigures));
  if (reveal && !reveal.isReady()) reveal.on("ready", () => followLink(sharedFigures));
  else followLink(sharedFigures);
}
