// A figure's state, and its session in the worker. The state is kept here, because the worker can be replaced.

/** @import { Done, PlayRange, Request, Response } from "#player/protocol.js" */
/** @import { FigureConfig, Observer, State } from "./types" */

import { getPublishedCells } from "../cells/notebook.js";
import { getPython, PythonError } from "../python.js";

const HOST_ID = "host"; // the sender of requests that no player made
const UNSAVED_REQUESTS = ["hello", "move", "refine", "restore"];

/**
 * Return the text that the figure shows for a failed call.
 * @param {unknown} error
 */
function describeFailure(error) {
  if (!(error instanceof PythonError)) throw error;
  if (error.reason === "timeout") return "That took too long, and was stopped. The figure is unchanged.";
  if (error.reason === "exception") return `The figure failed: ${error.message}`;
  return error.message;
}

/**
 * Handles the requests of a figure's players, one at a time, and sends each response to all of them.
 *
 * A "restore" request with a `state` shows a link's state, and nothing is saved until one without a `state`
 * returns to the reader's own.
 */
export class FigureHost {
  /** @type {State} The state of the last request that Python completed. */
  state;
  /** @type {(state: State | null) => void} Called when the reader changes their own state; null is a reset. */
  onSave = () => {};
  /** @type {State} */
  #ownState;
  /** @type {State | null} The validated state of the link that is shown. Reset returns to it. */
  #linkState = null;
  /** @type {unknown[] | undefined} The page's code cells, with the reader's rule. */
  #ruleCells;
  /** @type {Set<Observer>} */
  #observers = new Set();
  #version;
  /** Whether the current worker has a session for `state`. */
  #isOpen = false;
  /** Whether the players show the view that the build rendered, and it is the view of `state`. */
  #isOpeningCurrent = true;
  /** @type {Promise<unknown>} */
  #lastTask = Promise.resolve();

  /**
   * @param {string} id
   * @param {FigureConfig} config
   */
  constructor(id, config) {
    this.id = id;
    this.config = config;
    this.state = this.#ownState = config.state;
    this.#version = config.opening.version;
    getPython().addEventListener("restart", () => {
      this.#isOpen = false;
    });
  }

  /** @param {Observer} observer */
  addObserver(observer) {
    this.#observers.add(observer);
  }

  /**
   * Make every observer except `leader` play `range`.
   * @param {Observer} leader
   * @param {PlayRange} range
   */
  sharePlayback(leader, range) {
    for (const observer of this.#observers)
      if (observer !== leader && observer.isConnected) observer.followRange(range);
  }

  /**
   * Replace the reader's own state by a stored `state`, or by the initial state if it is undefined.
   * @param {State | undefined} state
   */
  loadOwnState(state = this.config.state) {
    this.#reopenAfter(() => {
      this.#ownState = state;
      this.state = this.#linkState ? this.state : state;
    });
  }

  /**
   * Drive the figure by the rule in `cells`. With `step`, also go to that step.
   * @param {unknown[]} cells
   * @param {unknown} [step]
   */
  setRule(cells, step) {
    this.#reopenAfter(() => {
      this.#ruleCells = cells;
      if (step !== undefined) this.state = { ...this.state, step };
    });
  }

  /** Open the session ahead of the first request, and show `state` if the players do not. */
  open() {
    return this.#enqueueTask(async () => {
      const error = await this.#openSession();
      if (error) this.#broadcast({ type: "error", error });
    });
  }

  /** Do a short part of the work that the first request would wait for. Return whether any remains. */
  async prepare() {
    if (!this.#isOpen) await this.open();
    if (!this.#isOpen) return false;
    return getPython()
      .call("figures.prepare_figure", { figure_id: this.id }, { dropOnRestart: true })
      .catch(() => false); // the first request repeats the work, and reports its failure
  }

  /** @param {Request} request */
  send(request) {
    this.#enqueueTask(async () => this.#broadcast(await this.#handleRequest(request)));
  }

  /** @param {() => Promise<void>} task */
  #enqueueTask(task) {
    this.#lastTask = this.#lastTask.then(task).catch(reportError);
    return this.#lastTask;
  }

  /**
   * Call `change` between two requests, and replace the session.
   * @param {() => void} change
   */
  #reopenAfter(change) {
    this.#enqueueTask(async () => {
      change();
      this.#isOpen = this.#isOpeningCurrent = false;
    });
  }

  /** @param {Response} response */
  #broadcast(response) {
    if (response.type === "view") [this.#version, this.#isOpeningCurrent] = [response.version, false];
    for (const observer of this.#observers) {
      if (observer.isConnected) observer.receive(response);
      else this.#observers.delete(observer);
    }
  }

  /**
   * Handle `request`, update the states, and return the "done" response.
   * @param {Request} request
   * @returns {Promise<Done>}
   */
  async #handleRequest(request) {
    const isLink = request.type === "restore" && Boolean(request.state);
    let translated = request;
    if (isLink) {
      // A link may omit settings, which then have their initial values.
      translated = { ...request, state: { step: this.config.state.step, .../** @type {State} */ (request.state) } };
    } else if (request.type === "restore") {
      this.#linkState = null;
      this.state = this.#ownState;
      translated = { ...request, state: this.state };
    } else if (request.type === "reset" && this.#linkState) {
      translated = { ...request, type: "restore", state: this.#linkState };
    } else if (request.type === "reset" && !this.#isOpen) {
      this.state = this.config.state; // the old state may be the reason that the session cannot be opened
    }
    const outcome = { ...(await this.#callWithSession(translated)), of: request.type };
    if (!outcome.state || outcome.error) return outcome;

    const hasChanged = JSON.stringify(outcome.state) !== JSON.stringify(this.state);
    this.state = outcome.state;
    if (isLink) this.#linkState = this.state;
    if (this.#linkState) return outcome;
    this.#ownState = this.state;
    if (request.type === "reset") this.onSave(null);
    else if (request.type === "up" || (hasChanged && !UNSAVED_REQUESTS.includes(request.type))) this.onSave(this.state);
    return outcome;
  }

  /**
   * Send `request` to the session, which is opened first if necessary. A failure gives an `error` and no `state`.
   * @param {Request} request
   * @returns {Promise<Done>}
   */
  async #callWithSession(request) {
    /** @type {Done} */
    const failure = { type: "done", of: request.type, to: request.from };
    const openingError = await this.#openSession();
    if (openingError) return { ...failure, error: openingError };
    try {
      return await this.#callSession(request);
    } catch (error) {
      this.#isOpen = false;
      if (error instanceof PythonError && error.reason === "restarted") return this.#callWithSession(request);
      return { ...failure, error: describeFailure(error) };
    }
  }

  /**
   * @param {Request} request
   * @returns {Promise<Done>}
   */
  #callSession(request) {
    const options = { dropOnRestart: true, onEvent: (/** @type {Response} */ response) => this.#broadcast(response) };
    return getPython().call("figures.handle_request", { figure_id: this.id, request }, options);
  }

  /**
   * Open a session for `state` unless there is one. Return the text of any failure.
   * @returns {Promise<string | undefined>}
   */
  async #openSession() {
    if (this.#isOpen) return;
    const { origin, state } = this.config;
    const cells = origin.name ? [] : (this.#ruleCells ?? getPublishedCells());
    let isComputed = false;
    try {
      await getPython().call("figures.open_figure", {
        figure_id: this.id,
        origin,
        cells,
        state,
        version: this.#version,
      });
      isComputed = true;
      if (!this.#isOpeningCurrent) await this.#restoreSession();
      this.#isOpen = true;
    } catch (error) {
      if (!(error instanceof PythonError)) throw error;
      if (error.reason === "restarted") return this.#openSession();
      if (error.reason === "unavailable") return error.message;
      if (!isComputed && this.#ruleCells) {
        this.#ruleCells = undefined; // it would fail again with every request
        return `${describeFailure(error)} Correct your rule, and press Check again.`;
      }
      return `${describeFailure(error)} Try again, or press Reset.`;
    }
  }

  /** Apply `state` to a new session. If it is no longer valid, show the initial state and say why. */
  async #restoreSession() {
    const request = { type: "restore", from: HOST_ID };
    const outcome = await this.#callSession({ ...request, state: this.state });
    this.#broadcast(outcome);
    if (!outcome.error) return;
    this.state = this.#ownState = this.config.state;
    this.#broadcast(await this.#callSession({ ...request, state: this.state }));
    this.#broadcast({ type: "error", error: `Your saved figure could not be opened: ${outcome.error}` });
  }
}
