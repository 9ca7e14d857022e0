// The host of an exported page. It responds to the player with the frames that export/web_page.py recorded.

/** @import { Control, Frame, Request, View } from "./protocol" */

import { mountPage } from "./page.js";

/** @typedef {{last: number, tween: number, frames: Frame<number>[], elements: string[]}} Animation */
/** @typedef {Record<string, Control>} Controls */

/**
 * Return the value in `text`, which is JSON compressed with gzip and encoded as base64.
 * @param {string} text
 */
function decompressJson(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/**
 * Return the frame at `index` of `animation`, or the next recorded frame if that one was not recorded.
 * @param {Animation} animation
 * @param {number} index
 * @returns {Frame}
 */
export function getRecordedFrame({ frames, elements }, index) {
  const frame = frames.find((recorded) => recorded.index >= index) ?? frames[frames.length - 1];
  return { ...frame, index, layers: frame.layers.map((layer) => layer.map((position) => elements[position])) };
}

/**
 * Show `recording` in `root`. An animation's key lists the index of each control's value.
 * @param {HTMLElement} root
 * @param {{opening: string, animations: Record<string, string>}} recording
 */
export async function playRecording(root, recording) {
  /** @type {View & {controls: Controls}} */
  const opening = await decompressJson(recording.opening);
  const openingStep = opening.frame.index / opening.tween;
  let { controls, version } = opening;
  let step = openingStep;

  /** @returns {Promise<Animation>} */
  function loadAnimation() {
    const key = Object.values(controls).map(({ options, value }) => options.indexOf(value));
    version++;
    return decompressJson(recording.animations[key.join()]);
  }
  let animation = await loadAnimation();

  /**
   * @param {View["cause"]} [cause]
   * @returns {View}
   */
  function buildView(cause) {
    const { last, tween } = animation;
    return { ...opening, last, tween, version, controls, cause, frame: getRecordedFrame(animation, step * tween) };
  }

  /** @param {Request} request */
  async function handleRequest(request) {
    const { type, from, name = "", value = "", indices = [] } = request;
    if (type === "seek") {
      step = Math.min(request.step ?? 0, animation.last);
    } else if (type === "reset") {
      controls = opening.controls;
      animation = await loadAnimation();
      step = openingStep;
    } else if (type === "set") {
      const wasAtLastStep = step === animation.last;
      controls = { ...controls, [name]: { ...controls[name], value } };
      animation = await loadAnimation();
      step = wasAtLastStep ? animation.last : Math.min(step, animation.last);
    } else if (type === "frames" && request.version === version) {
      for (const index of indices) page.receive({ type: "frame", version, frame: getRecordedFrame(animation, index) });
    }
    if (type !== "frames") page.receive(buildView({ type, from }));
    page.receive({ type: "done", of: type, to: from });
  }

  // Requests are handled in order, so that none sees the new version with the old animation.
  let pending = Promise.resolve();
  /** @param {Request} request */
  function enqueueRequest(request) {
    pending = pending.then(() => handleRequest(request));
  }
  root.classList.add("pl-recording");
  const page = mountPage(root, enqueueRequest, buildView());
}
