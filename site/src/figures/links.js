// Version 1 links to a figure's state. A link holds a figure's id and plain values, and never code.

/** @import { State } from "./types" */

import { getReveal } from "./slides.js";

const LINK_VERSION = "1";
export const MAX_LINK_LENGTH = 30_000; // about 500 points

/** @typedef {{id: string | null, state?: State, problem?: "damaged" | "too long" | "from another version"}} Link */

/**
 * Return the parameters that select the figure `id` in `state`.
 * @param {string} id
 * @param {State} state
 */
export function encodeParameters(id, state) {
  const bytes = new TextEncoder().encode(JSON.stringify(state));
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const encodedState = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URLSearchParams({ v: LINK_VERSION, figure: id, state: encodedState }).toString();
}

/**
 * Return the URL of this page that opens the figure `id` in `state`. Slides keep their index in the fragment.
 * @param {string} id
 * @param {State} state
 */
export function buildLink(id, state) {
  return `${location.origin}${location.pathname}${getReveal() ? "?" : "#"}${encodeParameters(id, state)}`;
}

/**
 * Return the link in the page's URL, with its `state` or its `problem`, or null if there is none.
 * @returns {Link | null}
 */
export function readLink() {
  const text = (getReveal() ? location.search : location.hash).slice(1);
  const parameters = new URLSearchParams(text);
  if (!parameters.has("figure") && !parameters.has("state")) return null;
  const id = parameters.get("figure");
  if (text.length > MAX_LINK_LENGTH) return { id, problem: "too long" };
  if (parameters.get("v") !== LINK_VERSION) {
    return { id, problem: parameters.has("v") ? "from another version" : "damaged" };
  }
  try {
    const binary = atob((parameters.get("state") ?? "").replaceAll("-", "+").replaceAll("_", "/"));
    const state = JSON.parse(new TextDecoder().decode(Uint8Array.from(binary, (character) => character.charCodeAt(0))));
    return state?.constructor === Object ? { id, state } : { id, problem: "damaged" };
  } catch {
    return { id, problem: "damaged" };
  }
}

/**
 * Remove the link from the page's URL, if it is a link to the figure `id`.
 * @param {string} id
 */
export function removeLink(id) {
  if (readLink()?.id === id) history.replaceState(null, "", location.pathname + (getReveal() ? location.hash : ""));
}
