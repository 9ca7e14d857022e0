// The anywidget module: it carries the player's messages over the widget's comm channel.

/** @import { WidgetModel } from "./jupyterlab" */
/** @import { Response } from "./protocol" */

import { isEventFrom } from "./dom.js";
import { addRestoreButtons, storeBeforeSave, writeEdits, writeStoredCopy } from "./notebook.js";
import { routeKeys } from "./page-keys.js";
import { Player } from "./player.js";
import { PreviewController } from "./previews.js";
import { labelSliders, waitForContainer } from "./workarounds.js";

/**
 * Keep Python informed of whether `container` is on screen and of which control is in use, for prefetching.
 * @param {Player} player
 * @param {HTMLElement} container
 * @param {AbortSignal} signal
 */
function watchContainer(player, container, signal) {
  /** @type {string | null} */
  let control = null;
  let isOnScreen = true;
  const requestPrefetch = () => player.sendImmediately({ type: "prefetch", isEnabled: isOnScreen, control });
  const observer = new IntersectionObserver((entries) => {
    isOnScreen = entries[entries.length - 1].isIntersecting;
    requestPrefetch();
  });
  observer.observe(container);
  signal.addEventListener("abort", () => observer.disconnect());
  routeKeys(container, signal);

  /** @param {Event} event */
  function prioritiseControl({ target }) {
    const widget = target instanceof Element ? target.closest("[class*='pl-control-']") : null;
    const name = widget?.className.match(/pl-control-(\w+)/)?.[1];
    if (!name || name === control) return;
    control = name;
    requestPrefetch();
  }
  for (const type of ["pointerover", "focusin"]) container.addEventListener(type, prioritiseControl, { signal });

  // These widgets change the state without the player seeing a value, which invalidates the previews.
  /** @param {Event} event */
  function handleUntrackedInput(event) {
    if (!isEventFrom(event, ".pl-controls :is(.widget-button, .widget-toggle-buttons, .widget-text)")) return;
    player.cache.clearPreviews();
    player.dispatchEvent(new Event("change"));
  }
  for (const type of ["click", "input"]) container.addEventListener(type, handleUntrackedInput, { signal });
}

/** @param {{model: WidgetModel}} context */
export function initialize({ model }) {
  model.on("msg:custom", (/** @type {Response} */ response) => {
    if (response.type === "stored") writeStoredCopy(model, response);
  });
  model.on("change:edits", () => writeEdits(model));
  writeEdits(model);
}

/** @param {{model: WidgetModel, el: HTMLElement}} context */
export function render({ model, el }) {
  const lifetime = new AbortController();
  const { signal } = lifetime;
  const player = new Player(el, (request) => model.send(request), model.get("opening"));
  const receive = player.receive.bind(player);
  model.on("msg:custom", receive);
  storeBeforeSave(player, new PreviewController(player, model, signal), model, signal);
  addRestoreButtons(player, model, signal);
  player.post({ type: "hello" });
  waitForContainer(el, signal, (container) => {
    watchContainer(player, container, signal);
    labelSliders(container, signal);
  });

  return () => {
    lifetime.abort();
    player.playback.setTarget(null);
    model.off("msg:custom", receive);
  };
}
