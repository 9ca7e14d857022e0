// The controls of the teachers' page. Students' names appear only in a closed <details>, outside the view.

/** @import { FilesByPath } from "./files.js" */
/** @import { Catalogue, Report } from "./request.js" */

import { createElement, downloadFile } from "#player/dom.js";
import { readConfig } from "../page.js";
import { getPython } from "../python.js";
import { listChosenFiles, listDroppedFiles } from "./files.js";
import { requestReport } from "./request.js";

const BYTE_ORDER_MARK = "\ufeff"; // without it, Excel does not read a CSV file as UTF-8

/**
 * @param {string} label
 * @param {() => void} onclick
 */
function createButton(label, onclick, isPrimary = false) {
  const className = isPrimary ? "pl-button pl-primary" : "pl-button";
  return createElement("button", { type: "button", className, onclick }, label);
}

/**
 * @param {number} count
 * @param {string} noun
 */
function formatCount(count, noun) {
  return `${count.toLocaleString("en-GB")} ${noun}${count === 1 ? "" : "s"}`;
}

export class ReportPanel {
  #request = new AbortController();
  #status = createElement("p", { className: "pl-report-status", role: "status" });
  #progress = createElement("progress", { hidden: true, ariaLabel: "Reading the files" });
  #result = createElement("div");
  /** @type {Catalogue} */
  #catalogue;

  /** @param {Element} element */
  constructor(element) {
    this.#catalogue = readConfig(element).catalogue;
    const zone = createElement(
      "div",
      { className: "pl-report-drop" },
      createElement("p", {}, "Drop a zip file, a folder or the files themselves here."),
      ...this.#createChooser("Choose a zip or files", { multiple: true }, true),
      ...this.#createChooser("Choose a folder", { webkitdirectory: true }, false),
      this.#progress,
      this.#status,
    );
    element.append(zone, this.#result);
    this.#acceptDrops(zone);
    getPython(); // it loads while the teacher finds the files
  }

  /**
   * Return a button, and the hidden file input with `properties` that it opens.
   * @param {string} label
   * @param {Partial<HTMLInputElement>} properties
   * @param {boolean} isPrimary
   */
  #createChooser(label, properties, isPrimary) {
    const input = createElement("input", { type: "file", hidden: true, ...properties });
    input.onchange = () => {
      this.#makeReport(listChosenFiles(input));
      input.value = ""; // so that the same files can be chosen again
    };
    return [createButton(label, () => input.click(), isPrimary), input];
  }

  /**
   * Accept files that are dropped anywhere, since the browser would leave the page to open them.
   * @param {HTMLElement} zone
   */
  #acceptDrops(zone) {
    addEventListener("dragover", (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      zone.classList.add("pl-active");
    });
    addEventListener("dragleave", () => zone.classList.remove("pl-active"));
    addEventListener("drop", (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      zone.classList.remove("pl-active");
      zone.scrollIntoView({ block: "nearest" });
      this.#makeReport(listDroppedFiles(event.dataTransfer));
    });
  }

  /**
   * Replace the report, or the one that is being made, with that on `files`.
   * @param {FilesByPath | Promise<FilesByPath>} files
   */
  async #makeReport(files) {
    this.#request.abort();
    this.#request = new AbortController();
    const { signal } = this.#request;
    this.#result.replaceChildren();
    this.#showStatus("Reading the files…");
    this.#progress.removeAttribute("value");
    this.#progress.hidden = false;
    try {
      const showProgress = (/** @type {number} */ fraction) => this.#progress.setAttribute("value", `${fraction}`);
      this.#showReport(await requestReport(await files, this.#catalogue, showProgress, signal));
    } catch (error) {
      if (signal.aborted) return;
      this.#showStatus(error instanceof Error ? error.message : String(error), true);
    }
    this.#progress.hidden = true;
  }

  /** @param {string} text */
  #showStatus(text, isError = false) {
    this.#status.textContent = text;
    this.#status.classList.toggle("pl-error", isError);
  }

  /** @param {Report} report */
  #showReport({ studentCount, view, html, csv, skipped, warnings }) {
    const viewElement = createElement("div", { className: "pl-report-view", innerHTML: view, tabIndex: -1 });
    const projectView = () => viewElement.requestFullscreen().then(() => viewElement.focus({ preventScroll: true }));
    const actions = createElement(
      "div",
      { className: "pl-report-actions" },
      ...(document.fullscreenEnabled ? [createButton("Project", projectView, true)] : []),
      createButton("Save the report (no names)", () => downloadFile("class-report.html", [html])),
      createButton("Save the gradebook (CSV)", () => downloadFile("gradebook.csv", [BYTE_ORDER_MARK, csv])),
    );
    const problems = [
      ...(skipped.length ? [formatCount(skipped.length, "skipped file")] : []),
      ...(warnings.length ? [formatCount(warnings.length, "warning")] : []),
    ].join(" and ");
    const lines = [...warnings, ...skipped.map(([path, reason]) => `${path}: ${reason}`)];
    const details = createElement(
      "details",
      { className: "pl-report-problems" },
      createElement("summary", {}, `${problems} (shows students’ names)`),
      createElement("ul", {}, ...lines.map((line) => createElement("li", {}, line))),
    );
    this.#result.replaceChildren(actions, ...(problems ? [details] : []), viewElement);
    this.#showStatus(`Read the work of ${formatCount(studentCount, "student")}${problems && `, with ${problems}`}.`);
  }
}
