// The front page's figure. It plays frames from the build while Python loads, and plays again after each edit.

/** @import { Animation } from "#player/recording.js" */
/** @import { Done } from "#player/protocol.js" */
/** @import { FigureConfig } from "./types" */

import { getRecordedFrame } from "#player/recording.js";
import { readConfig } from "../page.js";
import { FigureHost } from "./host.js";
import { FigureView } from "./view.js";

/** The delay before a replay, by the type of the request that ends an edit. Keys come in bursts. */
const REPLAY_DELAYS_MS = new Map([
  ["up", 250],
  ["reset", 0],
  ["edit", 250],
  ["key", 900],
]);

/** @param {HTMLElement} root */
export function initialiseHero(root) {
  /** @type {FigureConfig & {animation: Animation}} */
  const config = readConfig(root);
  const view = new FigureView(root, config);
  const host = new FigureHost(root.id, config);
  const { player } = view;
  const { playback } = player;
  view.attachHost(host);
  for (const { index } of config.animation.frames) player.cache.addFrame(getRecordedFrame(config.animation, index));

  function replay() {
    const isBusy = player.queue.hasPendingChange || root.querySelector(".pl-dragging");
    if (isBusy || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    playback.setPosition(0);
    playback.playTo(playback.lastIndex);
  }

  let [timer, replayedVersion] = [0, player.view.version];
  player.addEventListener("done", (event) => {
    const delay = REPLAY_DELAYS_MS.get(/** @type {CustomEvent<Done>} */ (event).detail.of);
    if (delay === undefined || player.view.version === replayedVersion) return;
    clearTimeout(timer);
    timer = setTimeout(() => {
      replayedVersion = player.view.version;
      replay();
    }, delay);
  });
  replay();
}
