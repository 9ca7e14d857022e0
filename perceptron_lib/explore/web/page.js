// The player with its own controls, for the website and for exported pages.

/** @import { PlayRange, Response, Send, View } from "./protocol" */

import { CONTROL_FACTORIES } from "./controls.js";
import { createElement } from "./dom.js";
import { routeKeys } from "./page-keys.js";
import { Player } from "./player.js";

/**
 * Replace the content of `root` by the controls and the player of the view `opening`.
 * @param {HTMLElement} root
 * @param {Send} send
 * @param {View} opening
 * @param {{turnPage?: (direction: number) => void, onPlay?: (range: PlayRange) => void}} options
 */
export function mountPage(root, send, opening, { turnPage, onPlay } = {}) {
  const { buttons = [], folded = [] } = opening;
  let { controls = {} } = opening;
  const player = new Player(createElement("div"), send, opening, onPlay);
  const mainRow = createElement("div", { className: "pl-controls" });
  const foldedRow = createElement("div", { className: "pl-controls pl-folded" });
  const controlViews = Object.entries(controls).map(([name, control]) => {
    const view = CONTROL_FACTORIES[control.kind](control, (value) => player.post({ type: "set", name, value }));
    (folded.includes(name) ? foldedRow : mainRow).append(view.element);
    return { name, ...view };
  });
  for (const name of buttons) {
    mainRow.append(createElement("button", { onclick: () => player.post({ type: "button", name }) }, name));
  }
  if (folded.length) {
    mainRow.append(createElement("details", { className: "pl-more" }, createElement("summary", {}, "More controls")));
  }
  root.replaceChildren(mainRow, ...(folded.length ? [foldedRow] : []), player.element);

  function updateControls() {
    for (const { name, element: container, update } of controlViews) {
      // An update during a queued change would move the control back to an older value.
      if (!player.queue.some((request) => request.type === "set" && request.name === name)) update(controls[name]);
      container.hidden = !controls[name].visible;
      for (const input of [container, ...container.children]) {
        if ("disabled" in input) input.disabled = !controls[name].enabled;
      }
    }
  }
  updateControls();

  const lifetime = new AbortController();
  routeKeys(root, lifetime.signal, turnPage);

  return {
    player,
    /** @param {Response} response */
    receive(response) {
      player.receive(response);
      if (response.type === "view") controls = response.controls ?? controls;
      if (response.type === "done" && response.of !== "frames") updateControls();
    },
    stop() {
      lifetime.abort();
      player.playback.setTarget(null);
    },
  };
}
