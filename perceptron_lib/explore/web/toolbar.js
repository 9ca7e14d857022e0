import { createElement } from "./dom.js";

const ICON_PATHS = {
  play: "M7 4l13 8-13 8z",
  pause: "M6 4h4v16H6zM14 4h4v16h-4z",
  back: "M5 5h3v14H5zM20 5L9 12l11 7z",
  forward: "M16 5h3v14h-3zM4 5l11 7-11 7z",
};
const SPEEDS = [0.5, 1, 2, 4, 16];
const DOWNLOAD_LABELS = {
  ".pdf": "Image, PDF",
  ".svg": "Image, SVG",
  ".png": "Image, PNG",
  "-steps.pdf": "One page per step, PDF",
  ".gif": "Animation, GIF",
  ".html": "Web page, HTML",
  ".py": "This state, Python",
};

/** @param {keyof typeof ICON_PATHS} name */
function renderIcon(name) {
  return `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICON_PATHS[name]}"/></svg>`;
}

/** The buttons and menus under the stage. The player attaches their handlers. */
export class Toolbar {
  back = createElement("button", {
    className: "pl-back",
    title: "Step back (←)",
    ariaLabel: "Step back",
    innerHTML: renderIcon("back"),
  });
  play = createElement("button", { className: "pl-play", title: "Play or pause (Space)" });
  forward = createElement("button", {
    className: "pl-forward",
    title: "Step forward (→)",
    ariaLabel: "Step forward",
    innerHTML: renderIcon("forward"),
  });
  stepSlider = createElement("input", { className: "pl-scrub", type: "range", min: "0", ariaLabel: "Step" });
  speed = createElement(
    "select",
    { className: "pl-speed", title: "Speed", ariaLabel: "Speed" },
    ...SPEEDS.map((speed) => new Option(`${speed === 0.5 ? "½" : speed}×`, String(speed), false, speed === 1)),
  );
  table = createElement("button", {
    className: "pl-table-toggle",
    title: "Type or paste the coordinates",
    ariaLabel: "Table of coordinates",
    ariaExpanded: "false",
    textContent: "Table",
  });
  download = createElement(
    "select",
    { className: "pl-save", ariaLabel: "Download" },
    createElement("option", { value: "", hidden: true }, "Download"),
    ...Object.entries(DOWNLOAD_LABELS).map(([suffix, label]) => new Option(label, suffix)),
  );
  reset = createElement("button", { className: "pl-reset", title: "Return to the initial state" }, "Reset");
  element = createElement(
    "div",
    { className: "pl-bar" },
    ...[this.back, this.play, this.forward, this.stepSlider, this.speed, this.table, this.download, this.reset],
  );

  /** @param {boolean} isPlaying */
  showPlaying(isPlaying) {
    const action = isPlaying ? "pause" : "play";
    if (this.play.ariaLabel !== action) this.play.innerHTML = renderIcon(action);
    this.play.ariaLabel = action;
  }

  /**
   * Show `status` in the Download menu and disable it, or with no `status`, enable it again.
   * @param {string} [status]
   */
  showDownloadStatus(status) {
    this.download.options[0].text = status ?? "Download";
    this.download.selectedIndex = 0;
    this.download.disabled = Boolean(status);
  }
}
