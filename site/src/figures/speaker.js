// The speaker view holds two more copies of the slides. Their figures display the projected window's hosts.

/** @import { FigureHost } from "./host.js" */

import { getReveal } from "./slides.js";

const HOSTS_PROPERTY = "perceptronFigureHosts";
const CHANNEL_NAME = "perceptron-projector"; // a message means that some projected window has loaded or unloaded

/** @typedef {Map<string, FigureHost>} Hosts By figure id. */

/** Return whether this page is a frame of reveal.js's speaker view. */
export function isSpeakerFrame() {
  return Boolean(getReveal()) && window !== parent && new URLSearchParams(location.search).has("receiver");
}

/**
 * Make `hosts` available to this window's speaker view, which may be open from before a reload.
 * @param {Hosts} hosts
 */
export function publishHosts(hosts) {
  /** @param {Hosts | undefined} value */
  function setHosts(value) {
    Reflect.set(window, HOSTS_PROPERTY, value);
    const channel = new BroadcastChannel(CHANNEL_NAME);
    channel.postMessage(null);
    channel.close();
  }
  setHosts(hosts);
  addEventListener("pageshow", () => setHosts(hosts));
  addEventListener("pagehide", () => setHosts(undefined));
}

/** @returns {Hosts | undefined} */
function getProjectorHosts() {
  try {
    return parent.opener?.[HOSTS_PROPERTY];
  } catch {
    return undefined; // the projected window has navigated to another origin
  }
}

/**
 * Call `listener` with the projected window's hosts, now and whenever they are replaced or become undefined.
 * @param {(hosts: Hosts | undefined) => void} listener
 */
export function watchProjector(listener) {
  let hosts = getProjectorHosts();
  listener(hosts);
  new BroadcastChannel(CHANNEL_NAME).onmessage = () => {
    if (hosts === getProjectorHosts()) return;
    hosts = getProjectorHosts();
    listener(hosts);
  };
}
