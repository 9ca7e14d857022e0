// A figure's element: the player with its controls, and a status line under it.

/** @import { Done, PlayRange, Request, Response } from "#player/protocol.js" */
/** @import { FigureHost } from "./host.js" */
/** @import { FigureConfig, State } from "./types" */

import { createElement } from "#player/dom.js";
import { mountPage } from "#player/page.js";
import { readConfig } from "../page.js";
import { watchVisibility } from "./preparation.js";
import { getReveal } from "./slides.js";

/** @param {number} direction */
function turnSlide(direction) {
  if (direction > 0) getReveal()?.next();
  else getReveal()?.prev();
}

/** Displays a host. */
export class FigureView {
  /** @type {FigureConfig} */
  config;
  /** @type {FigureHost | undefined} Undefined in the speaker view while the projected window is closed. */
  host;
  #status = createElement("div", { className: "pl-figure-status", role: "status" });
  #page;
  /** @type {((outcome: Done) => void)[]} */
  #pendingRestores = [];
  #isVisible = false;
  /** @type {(() => void) | undefined} Called once, when the figure is visible. */
  #onVisible;

  /**
   * @param {HTMLElement} root
   * @param {FigureConfig} config
   */
  constructor(root, config = readConfig(root)) {
    this.root = root;
    this.config = config;
    this.#page = this.#mountPlayer();
    watchVisibility(root, (isVisible) => {
      this.#isVisible = isVisible;
      if (this.#onVisible) this.#callWhenVisible(this.#onVisible);
    });
  }

  get player() {
    return this.#page.player;
  }

  get isConnected() {
    return this.root.ownerDocument.defaultView !== null;
  }

  #mountPlayer() {
    const page = mountPage(this.root, (request) => this.#send(request), this.config.opening, {
      turnPage: getReveal() && turnSlide,
      onPlay: (range) => this.host?.sharePlayback(this, range),
    });
    page.player.element.ariaLabel = this.config.title;
    this.root.append(this.#status);
    return page;
  }

  /** @param {Request} request */
  #send(request) {
    if (!["refine", "frames", "hello", "restore", "table"].includes(request.type)) this.showStatus();
    this.host?.send(request);
  }

  /** @param {() => void} callback */
  #callWhenVisible(callback) {
    this.#onVisible = this.#isVisible ? undefined : callback;
    if (this.#isVisible) callback();
  }

  /**
   * Display `host`, which belongs to this window.
   * @param {FigureHost} host
   */
  attachHost(host) {
    this.host = host;
    host.addObserver(this);
    this.#callWhenVisible(() => host.open());
  }

  /**
   * Display `host`, which belongs to the projected window, in a new player: the old one may await a lost response.
   * @param {FigureHost | undefined} host
   */
  mirrorHost(host) {
    this.#page.stop();
    this.#page = this.#mountPlayer();
    this.host = host;
    host?.addObserver(this);
    this.showStatus(host ? "" : "This figure is not live, because the projected slides are not open.");
    // "hello" finishes a figure's drafts, so one for every slide would block the visible figure for seconds.
    this.#callWhenVisible(() => this.player.post({ type: "hello" }));
  }

  /** Show the host's new state when the figure is visible, and mark the picture as outdated until then. */
  refresh() {
    this.#setOutdated(true);
    this.#callWhenVisible(() => this.host?.open());
  }

  /** @param {boolean} isOutdated */
  #setOutdated(isOutdated) {
    this.root.classList.toggle("pl-outdated", isOutdated);
  }

  /** @param {(Node | string)[]} content */
  showStatus(...content) {
    this.#status.replaceChildren(...content);
  }

  /** @param {Response} response */
  receive(response) {
    if (response.type === "view" || "error" in response) this.#setOutdated(false);
    if (response.type === "done" && response.of === "restore" && response.to === this.player.queue.id) {
      this.#pendingRestores.shift()?.(response);
      this.#page.receive({ ...response, error: undefined }); // the caller of `showState` explains it
    } else {
      this.#page.receive(response);
    }
  }

  /**
   * Show a link's `state` after any earlier input, or with no `state`, the reader's own. Return the outcome.
   * @param {State} [state]
   * @returns {Promise<Done>}
   */
  showState(state) {
    this.#setOutdated(true);
    this.player.post({ type: "restore", state });
    return new Promise((resolve) => this.#pendingRestores.push(resolve));
  }

  /** @param {PlayRange} range */
  followRange(range) {
    this.player.playback.followRange(range);
  }

  /** Pause, wait until Python has applied all input, and return the state of the picture that is shown. */
  async getShownState() {
    const { player } = this;
    player.playback.pause();
    while (player.queue.some(({ type }) => type !== "refine")) {
      await new Promise((resolve) => player.addEventListener("done", resolve, { once: true }));
    }
    return this.host?.state ?? this.config.state;
  }
}
