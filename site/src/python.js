// The page's client for worker.js. Calls run one at a time, in order, and wait until Python has loaded.
// A static host allows no interrupts, so a running call is stopped by replacing the worker.

import { hideNotice, showNotice } from "./notice.js";
import { SITE_URL } from "./page.js";

export const DEFAULT_TIMEOUT_MS = 15_000;
/** Fired on the document. */
export const PYTHON_READY_EVENT = "pl-python-ready";
const NOTICE_KEY = "python";
const UNAVAILABLE_MESSAGE =
  "Python could not be loaded, so the figures are static and answers cannot be checked. Reload to try again.";

/**
 * @typedef {"unavailable" | "exception" | "timeout" | "stopped" | "restarted"} FailureReason
 *
 * @typedef {object} CallOptions
 * @property {number} [timeout] Milliseconds from the start of the call, or Infinity.
 * @property {(payload: any) => void} [onEvent] Receives each `post_event` of the call.
 * @property {AbortSignal} [signal] Stops the call.
 * @property {boolean} [dropOnRestart] Whether to reject the call if the worker is replaced while it is queued.
 *
 * @typedef {CallOptions & PromiseWithResolvers<any> & {request: WorkerRequest}} Call
 */

export class PythonError extends Error {
  /**
   * @param {FailureReason} reason
   * @param {string} message
   * @param {string} traceback
   */
  constructor(reason, message, traceback = "") {
    super(message);
    this.reason = reason;
    this.traceback = traceback;
  }
}

/** @param {number} fraction The downloaded part of the runtime. */
function showProgress(fraction) {
  showNotice(fraction < 1 ? "Loading Python…" : "Starting Python…", { key: NOTICE_KEY, fraction });
}

/** Fires "restart" after the worker is replaced, and "idle" when the last queued call has ended. */
export class Python extends EventTarget {
  /** @type {"loading" | "ready" | "unavailable"} */
  status = "loading";
  /** @type {Call[]} */
  #queue = [];
  /** @type {Call | undefined} */
  #running;
  /** @type {Worker | undefined} */
  #worker;
  #timer = 0;

  constructor() {
    super();
    this.#startWorker();
  }

  get isIdle() {
    return this.status === "ready" && !this.#running;
  }

  /**
   * Call `name` ("module.function" in perceptron_lib.worker), and return its result or reject with a PythonError.
   * @param {string} name
   * @param {Record<string, unknown>} keywords JSON values, or Uint8Arrays, which Python receives as bytes.
   * @param {CallOptions} options
   * @returns {Promise<any>}
   */
  call(name, keywords = {}, options = {}) {
    const entries = Object.entries(keywords);
    const { binary = [], json = [] } = Object.groupBy(entries, ([, value]) =>
      ArrayBuffer.isView(value) ? "binary" : "json",
    );
    /** @type {WorkerRequest} */
    const request = {
      type: "call",
      name,
      argumentsJson: JSON.stringify(Object.fromEntries(json)),
      binaryArguments: /** @type {Record<string, Uint8Array>} */ (Object.fromEntries(binary)),
    };
    const call = { ...options, ...Promise.withResolvers(), request };
    if (this.status === "unavailable") return Promise.reject(new PythonError("unavailable", UNAVAILABLE_MESSAGE));
    this.#queue.push(call);
    const stop = () => this.#stopCall(call, new PythonError("stopped", "It was stopped."));
    if (options.signal?.aborted) stop();
    options.signal?.addEventListener("abort", stop);
    this.#runNextCall();
    return call.promise.finally(() => options.signal?.removeEventListener("abort", stop));
  }

  #runNextCall() {
    if (!this.isIdle) return;
    const call = this.#queue.shift();
    if (!call) return void this.dispatchEvent(new Event("idle"));
    this.#running = call;
    this.#worker?.postMessage(call.request);
    const { timeout = DEFAULT_TIMEOUT_MS } = call;
    if (timeout === Infinity) return;
    const error = new PythonError("timeout", `It was still running after ${timeout / 1000} seconds, and was stopped.`);
    this.#timer = setTimeout(() => this.#stopCall(call, error), timeout);
  }

  #takeRunningCall() {
    const call = this.#running;
    clearTimeout(this.#timer);
    this.#running = undefined;
    return call;
  }

  /**
   * Reject `call` with `error`, and replace the worker if it is running that call.
   * @param {Call} call
   * @param {PythonError} error
   */
  #stopCall(call, error) {
    call.reject(error);
    if (call === this.#running) this.#replaceWorker();
    else this.#queue = this.#queue.filter((other) => other !== call);
  }

  #replaceWorker() {
    this.#takeRunningCall();
    const { dropped = [], kept = [] } = Object.groupBy(this.#queue, (call) =>
      call.dropOnRestart ? "dropped" : "kept",
    );
    this.#queue = kept;
    for (const call of dropped) call.reject(new PythonError("restarted", "Python was restarted."));
    this.#startWorker();
    setTimeout(() => this.dispatchEvent(new Event("restart"))); // after the handlers of the rejected calls
  }

  #startWorker() {
    this.#worker?.terminate();
    this.#setStatus("loading");
    showProgress(0);
    try {
      const worker = new Worker(new URL(RUNTIME.worker, SITE_URL), { type: "module" });
      worker.onmessage = ({ data }) => worker === this.#worker && this.#handleResponse(data);
      worker.onerror = () => this.status === "loading" && this.#failToLoad();
      worker.postMessage({ type: "start", siteUrl: SITE_URL.href, runtime: RUNTIME });
      this.#worker = worker;
    } catch {
      this.#failToLoad(); // the page's origin forbids workers
    }
  }

  #failToLoad() {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#setStatus("unavailable");
    showNotice(UNAVAILABLE_MESSAGE, { key: NOTICE_KEY });
    reloadIfStale();
    for (const call of this.#queue.splice(0)) call.reject(new PythonError("unavailable", UNAVAILABLE_MESSAGE));
  }

  /** @param {Python["status"]} status */
  #setStatus(status) {
    this.status = status;
    document.body.classList.toggle("pl-python", status === "ready");
    document.body.classList.toggle("pl-no-python", status === "unavailable");
  }

  /** @param {WorkerResponse} response */
  #handleResponse(response) {
    switch (response.type) {
      case "progress":
        if (this.status !== "loading") return;
        return showProgress(response.fraction);
      case "load-error":
        console.error(response.message);
        return this.#failToLoad();
      case "event":
        return this.#running?.onEvent?.(JSON.parse(response.json));
      case "ready":
        this.#setStatus("ready");
        hideNotice(NOTICE_KEY);
        document.dispatchEvent(new Event(PYTHON_READY_EVENT));
        break;
      case "result":
        this.#takeRunningCall()?.resolve(JSON.parse(response.json));
        break;
      case "exception":
        this.#takeRunningCall()?.reject(new PythonError("exception", response.message, response.traceback));
        if (response.isFatal) this.#replaceWorker();
        break;
    }
    this.#runNextCall();
  }
}

/** @type {Python | undefined} */
let python;

/** Return the page's Python, and start loading it on the first call. */
export function getPython() {
  python ??= new Python();
  return python;
}
