// The in-page half of the browser benchmarks, for JupyterLab and the website. A latency is the time in seconds from
// an input event until the new picture is in the document and laid out.

const PICTURE_TIMEOUT_MS = 10_000;
const SETTLE_MS = 100;
const REACH_MS = 1000; // between focusing a slider and first moving it

const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// Simulates a slow connection: every message to or from the kernel is delayed by `oneWayDelayMs`.
let oneWayDelayMs = 0;
function addDelay(handler) {
  return function (data) {
    if (oneWayDelayMs) setTimeout(() => handler.call(this, data), oneWayDelayMs);
    else handler.call(this, data);
  };
}
const setMessageHandler = Object.getOwnPropertyDescriptor(WebSocket.prototype, "onmessage").set;
WebSocket.prototype.send = addDelay(WebSocket.prototype.send);
Object.defineProperty(WebSocket.prototype, "onmessage", {
  set(listener) {
    setMessageHandler.call(this, addDelay(listener));
  },
});

// Returns the latency of `action`. The player sets `data-frame` for each frame, and `interact` replaces its image.
async function measureLatency(figure, action) {
  const [player, previousImage] = [figure.querySelector(".pl-player"), figure.querySelector("img")];
  const shown = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("No new picture was shown.")), PICTURE_TIMEOUT_MS);
    new MutationObserver((_, observer) => {
      if (player || (figure.querySelector("img") ?? previousImage) !== previousImage) resolve(observer.disconnect());
    }).observe(player ?? figure, player ? { attributeFilter: ["data-frame"] } : { childList: true, subtree: true });
  });
  const start = performance.now();
  action();
  await shown;
  await figure.querySelector("img")?.decode();
  figure.getBoundingClientRect();
  const latency = (performance.now() - start) / 1000;
  await sleep(SETTLE_MS + 2 * oneWayDelayMs); // so that this move's response is not counted for the next move
  return latency;
}

// Returns a function that changes `input` by one step. A slider keeps moving away from its nearer end.
function createMover(input) {
  const dispatch = (type) => input.dispatchEvent(new Event(type, { bubbles: true }));
  if (input.matches(".noUi-handle, [type=range]")) {
    let direction = 0;
    return () => {
      const range = input.type ? [input.min, input.value, input.max] : [input.ariaValueMin, input.ariaValueNow, input.ariaValueMax];
      const [low, value, high] = range.map(Number);
      if (!direction || value <= low || value >= high) direction = value - low <= high - value ? 1 : -1;
      const key = direction > 0 ? "ArrowRight" : "ArrowLeft";
      if (!input.type) return input.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
      input.stepUp(direction);
      dispatch("input");
    };
  }
  return () => {
    if (input.matches("select")) {
      input.selectedIndex = (input.selectedIndex + 1) % input.length;
      dispatch("change");
    } else if (input.matches("[type=text]")) {
      input.value += "s";
      dispatch("input");
    } else {
      input.click();
    }
  };
}

// Returns the latencies of `count` moves of each enabled control that matches `selector`, by the control's label.
window.measureControls = async (figure, { selector, count, roundTripMs = 0 }) => {
  figure.scrollIntoView({ block: "center" });
  for (const details of figure.querySelectorAll(".pl-more")) details.open = true;
  oneWayDelayMs = roundTripMs / 2;
  const latencies = {};
  for (const input of figure.querySelectorAll(selector)) {
    if (input.closest(".pl-player, [disabled]") || !input.checkVisibility()) continue;
    const label = input.closest("label") ?? input.closest(".pl-controls > *, .interact > *")?.querySelector("label") ?? input;
    const [name, move] = [input.ariaLabel ?? label.textContent, createMover(input)];
    input.focus();
    await sleep(REACH_MS);
    latencies[name] = [];
    for (let index = 0; index < count; index++) latencies[name].push(await measureLatency(figure, move));
  }
  await sleep(roundTripMs);
  oneWayDelayMs = 0;
  return latencies;
};

// Returns the latencies of `count` pointer moves near (x, y), where the mouse button is being held.
window.measureDrag = async (figure, [x, y], count) => {
  const latencies = [];
  await sleep(SETTLE_MS);
  for (let index = 1; index <= count; index++) {
    const [clientX, clientY] = index % 2 ? [x - 14, y + index] : [x + index, y + 14]; // beyond the snap radius
    const event = new PointerEvent("pointermove", { pointerId: 1, clientX, clientY });
    latencies.push(await measureLatency(figure, () => figure.querySelector(".pl-stage").dispatchEvent(event)));
  }
  return latencies;
};

// Returns the frames per second during 2.5 seconds of playback, with each message delayed by `delayMs`.
window.measureFrameRate = async (figure, delayMs) => {
  const [player, times] = [figure.querySelector(".pl-player"), []];
  new MutationObserver(() => times.push(performance.now())).observe(player, { attributeFilter: ["data-frame"] });
  oneWayDelayMs = delayMs;
  player.querySelector(".pl-play").click();
  await sleep(2500);
  const frameRate = ((times.length - 2) * 1000) / (times.at(-1) - times[1]);
  player.querySelector(".pl-reset").click();
  await sleep(4 * delayMs);
  oneWayDelayMs = 0;
  return frameRate;
};

// Returns the seconds from navigation until the picture for an immediate slider move is shown.
window.measureFirstMove = async (figure) => {
  await new Promise((resolve) => {
    new MutationObserver(resolve).observe(figure.querySelector(".pl-player"), { attributeFilter: ["data-frame"] });
    createMover(figure.querySelector("[type=range]"))();
  });
  return performance.now() / 1000;
};

// Returns the seconds from navigation until a worker has started Pyodide and imported NumPy.
window.measureBarePyodide = (runtimeUrl, wheelUrl) => {
  const source = `
    const wheel = fetch("${wheelUrl}").then((response) => response.arrayBuffer());
    const [{ loadPyodide }, module] = await Promise.all([import("${runtimeUrl}pyodide.js"), import("${runtimeUrl}pyodide.asm.js")]);
    const pyodide = await loadPyodide({ indexURL: "${runtimeUrl}", createPyodideModule: module.default });
    pyodide.unpackArchive(await wheel, "wheel");
    pyodide.runPython("import numpy");
    postMessage("");`;
  const worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })), { type: "module" });
  return new Promise((resolve, reject) => {
    worker.onmessage = () => resolve(performance.now() / 1000);
    setTimeout(reject, 30_000);
  });
};
