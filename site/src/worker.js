// Load Pyodide and the library off the page's thread, and pass each call to perceptron_lib.worker.

/** @import { PyodideAPI } from "pyodide" */

const COURSE_DIRECTORY = "perceptron_lib/notebooks";
const ARCHIVE_SUFFIX = ".bin"; // see tools/bytecode.py
const PROGRESS_STEP_COUNT = 20; // each step repaints the page, which competes with start-up
const WASM_TYPE = "application/wasm";

/** @param {WorkerResponse} response */
function respond(response) {
  postMessage(response);
}

/** @param {unknown} error */
function reportLoadError(error) {
  respond({ type: "load-error", message: String(error) });
}

/**
 * Replace `fetch` with one that reports progress and failure and inflates archives, for Pyodide's downloads too.
 * @param {number} byteCount The total size of the files.
 */
function replaceFetch(byteCount) {
  const originalFetch = fetch;
  let loadedCount = 0;
  const getProgressStep = () => Math.floor(PROGRESS_STEP_COUNT * Math.min(1, loadedCount / byteCount));
  /** @param {Response} response */
  async function countBytes(response) {
    const counter = new WritableStream({
      write(chunk) {
        const previousStep = getProgressStep();
        loadedCount += chunk.length;
        const step = getProgressStep();
        if (step > previousStep) respond({ type: "progress", fraction: step / PROGRESS_STEP_COUNT });
      },
    });
    await response.body?.pipeTo(counter);
  }
  self.fetch = async (url, options) => {
    const response = await originalFetch(url, options).catch(() => undefined);
    if (!response?.ok) {
      reportLoadError(`${url} could not be fetched.`); // Pyodide itself would wait indefinitely
      return new Promise(() => {});
    }
    countBytes(response.clone()).catch(reportLoadError);
    if (String(url).endsWith(ARCHIVE_SUFFIX)) {
      return new Response(response.body?.pipeThrough(new DecompressionStream("gzip")));
    }
    // Some web servers do not know the type of a .wasm file, and streaming compilation requires it.
    const isMislabelled = String(url).endsWith(".wasm") && response.headers.get("Content-Type") !== WASM_TYPE;
    return isMislabelled ? new Response(response.body, { headers: { "Content-Type": WASM_TYPE } }) : response;
  };
}

/**
 * Return Pyodide with the archives of `runtime` installed, and the course's files as its working directory.
 * @param {string} siteUrl
 * @param {typeof RUNTIME} runtime
 */
async function loadRuntime(siteUrl, { pyodideDirectory, stdlib, archives, byteCount }) {
  replaceFetch(byteCount);
  const downloads = Promise.all(archives.map(async (url) => (await fetch(siteUrl + url)).arrayBuffer()));
  const indexURL = siteUrl + pyodideDirectory;
  const [{ loadPyodide }, module] = await Promise.all([
    import(`${indexURL}pyodide.js`),
    import(`${indexURL}pyodide.asm.js`),
  ]);
  /** @type {PyodideAPI} */
  const pyodide = await loadPyodide({ indexURL, stdLibURL: siteUrl + stdlib, createPyodideModule: module.default });
  const extractDir = pyodide.pyimport("site").getsitepackages().get(0);
  for (const archive of await downloads) pyodide.unpackArchive(archive, "zip", { extractDir });
  pyodide.FS.mkdirTree(`${extractDir}/${COURSE_DIRECTORY}`);
  pyodide.FS.chdir(`${extractDir}/${COURSE_DIRECTORY}`);
  return pyodide;
}

/**
 * Return a function that runs a "call" request in `pyodide`, and responds with its result or its exception.
 * @param {PyodideAPI} pyodide
 */
function createCallHandler(pyodide) {
  const handleCall = pyodide.pyimport("perceptron_lib.worker").handle_call;
  const sendEvent = (/** @type {string} */ json) => respond({ type: "event", json });
  return (/** @type {Extract<WorkerRequest, {type: "call"}>} */ { name, argumentsJson, binaryArguments }) => {
    const buffers = pyodide.toPy(binaryArguments);
    try {
      respond({ type: "result", json: handleCall(name, argumentsJson, buffers, sendEvent) });
      buffers.destroy();
    } catch (error) {
      const traceback = String(error).trim();
      const isFatal = !(error instanceof pyodide.ffi.PythonError); // such as a stack overflow in WebAssembly
      respond({ type: "exception", message: traceback.split("\n").at(-1) ?? "", traceback, isFatal });
      if (!isFatal) buffers.destroy();
    }
  };
}

/** @type {ReturnType<typeof createCallHandler>} */
let handleCall;

self.onmessage = async (/** @type {MessageEvent<WorkerRequest>} */ { data: request }) => {
  if (request.type === "call") return handleCall(request);
  try {
    handleCall = createCallHandler(await loadRuntime(request.siteUrl, request.runtime));
    respond({ type: "ready" });
  } catch (error) {
    reportLoadError(error);
  }
};
