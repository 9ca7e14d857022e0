// Opens figures before they are used: a visible one at once, and the others while Python has nothing else to do.

/** @import { FigureHost } from "./host.js" */

import { getPython } from "../python.js";

const IDLE_DELAY_MS = 400; // longer than the gaps between the requests of a drag or of playback

/**
 * Call `listener` each time that `element` enters or leaves the viewport. Return the observer.
 * @param {Element} element
 * @param {(isVisible: boolean) => void} listener
 */
export function watchVisibility(element, listener) {
  const observer = new IntersectionObserver((entries) => listener(entries[entries.length - 1].isIntersecting));
  observer.observe(element);
  return observer;
}

/** Resolve when Python has had no call for `IDLE_DELAY_MS`. */
function waitUntilIdle() {
  const python = getPython();
  return new Promise((resolve) => {
    let timer = 0;
    function restartTimer() {
      clearTimeout(timer);
      timer = setTimeout(() => {
        if (!python.isIdle) return;
        python.removeEventListener("idle", restartTimer);
        resolve(undefined);
      }, IDLE_DELAY_MS);
    }
    python.addEventListener("idle", restartTimer);
    restartTimer();
  });
}

/**
 * Prepare each of `hosts` in turn, and pause whenever Python has another call.
 * @param {FigureHost[]} hosts
 */
export async function prepareWhenIdle(hosts) {
  await waitUntilIdle();
  for (const host of hosts) {
    do {
      await new Promise((resolve) => setTimeout(resolve)); // a request that waited for the last call goes first
      if (!getPython().isIdle) await waitUntilIdle();
    } while (await host.prepare());
  }
}
