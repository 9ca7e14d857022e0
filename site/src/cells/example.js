// An example cell with Edit, Run and Reset.

import { createElement } from "#player/dom.js";
import { getItem, setItem, subscribeToKey } from "../work/store.js";
import { Activity } from "./activity.js";
import { CodeField } from "./code-field.js";
import { applyEdits, createCellLink, getCellKey, getEdits } from "./notebook.js";
import { OutputWriter } from "./output.js";

/**
 * @import { Cell } from "./notebook.js"
 * @import { OutputEvent } from "./output.js"
 *
 * @typedef {OutputEvent
 *   | {type: "plan", cellIds: string[]}
 *   | {type: "cell-start", cellId: string}
 *   | {type: "progress", text: string, fraction: number | null}} CellEvent
 */

const STALE_MESSAGE = "Edited. Press Run to update the output.";

export class Example {
  #root;
  #cell;
  #key;
  #code;
  #output;
  #storedOutput;
  /** @type {CodeField | undefined} */
  #field;
  /** The source that produced the output that is shown. */
  #outputSource;
  #runButton = createButton("Run", () => this.#run());
  #editButton = createButton("Edit", () => this.#openEditor().focus());
  #resetButton = createButton("Reset", () => this.#reset());
  #activity = new Activity(this.#runButton);
  /** @type {Promise<void> | undefined} */
  #completion;

  /**
   * @param {HTMLElement} root From tools/page_cells.py.
   * @param {Cell} cell
   */
  constructor(root, cell) {
    this.#root = root;
    this.#cell = cell;
    this.#key = getCellKey(cell.id);
    this.#code = /** @type {HTMLElement} */ (root.querySelector(".pl-code"));
    this.#output = /** @type {HTMLElement} */ (root.querySelector(".pl-output"));
    this.#storedOutput = [...this.#output.childNodes];
    this.#outputSource = cell.source;
    this.#runButton.classList.add("pl-run");
    const label = createElement("span", { className: "pl-cell-label", ariaHidden: "true" }, root.ariaLabel ?? "");
    const buttons = [this.#runButton, this.#editButton, this.#resetButton];
    const bar = createElement("div", { className: "pl-cell-bar" }, ...buttons, this.#activity.element, label);
    root.querySelector(".pl-source")?.append(bar);
    this.#showStoredEdit();
    subscribeToKey(this.#key, () => this.#showStoredEdit());
  }

  /** @returns {string} */
  get #source() {
    return getItem(this.#key)?.source ?? this.#cell.source;
  }

  #showStoredEdit() {
    if (this.#source === this.#cell.source) return this.#showPublishedCell();
    this.#field?.setSource(this.#source);
    this.#openEditor();
    this.#root.querySelector(".pl-fold")?.setAttribute("open", "");
    this.#markChanges();
  }

  #showPublishedCell() {
    this.#field?.element.replaceWith(this.#code);
    this.#field = undefined;
    this.#output.replaceChildren(...this.#storedOutput);
    this.#outputSource = this.#cell.source;
    this.#resetButton.ariaDisabled = "true";
    delete this.#root.dataset.status;
    this.#markChanges();
  }

  #openEditor() {
    if (this.#field) return this.#field;
    this.#field = new CodeField(this.#source, {
      label: `Code of ${this.#root.ariaLabel?.toLowerCase()}`,
      action: "Run",
      onChange: (source) => this.#storeSource(source),
      onRun: () => this.#run(),
    });
    this.#code.replaceWith(this.#field.element);
    this.#resetButton.ariaDisabled = null;
    this.#field.loadEditor();
    return this.#field;
  }

  /** @param {string} source */
  #storeSource(source) {
    setItem(this.#key, source === this.#cell.source ? null : { source });
    this.#markChanges();
  }

  #markChanges() {
    const isStale = this.#source !== this.#outputSource;
    this.#root.classList.toggle("pl-edited", this.#source !== this.#cell.source);
    this.#output.classList.toggle("pl-stale", isStale);
    if (!this.#activity.isRunning) this.#activity.showMessage(isStale ? STALE_MESSAGE : "");
  }

  async #reset() {
    this.#activity.stop();
    await this.#completion;
    const source = this.#source;
    setItem(this.#key, null);
    this.#showPublishedCell();
    if (source === this.#cell.source) return;
    const undoButton = createButton("Undo", () => {
      setItem(this.#key, { source });
      this.#showStoredEdit();
      this.#field?.focus();
    });
    this.#activity.showMessage("Your edit was discarded. ", undoButton);
  }

  #run() {
    if (!this.#activity.isRunning) this.#completion = this.#execute();
  }

  async #execute() {
    const source = this.#source;
    if (getItem(this.#key)?.isImported) setItem(this.#key, { source });
    const cells = applyEdits(getEdits());
    const getCell = (/** @type {string} */ id) => /** @type {Cell} */ (cells.find((cell) => cell.id === id));
    /** @type {{dependencies: Cell[], writer?: OutputWriter}} */
    const run = { dependencies: [] };

    /** @param {CellEvent} event */
    const onEvent = (event) => {
      if (event.type === "plan") {
        run.dependencies = event.cellIds.slice(0, -1).map(getCell);
        this.#output.style.minHeight = `${this.#output.offsetHeight}px`; // so that the page does not jump
        this.#output.classList.remove("pl-stale");
        this.#resetButton.ariaDisabled = null;
        this.#outputSource = source;
        run.writer = new OutputWriter(this.#output);
        this.#activity.showMessage("Running…");
      } else if (event.type === "cell-start") {
        this.#activity.showProgress(event.cellId === this.#cell.id ? "" : "First, the cells that it needs", null);
      } else if (event.type === "progress") this.#activity.showProgress(event.text, event.fraction);
      else run.writer?.write(event);
    };

    this.#root.dataset.status = "running";
    try {
      const keywords = { cells, cell_id: this.#cell.id };
      const options = { message: "Running…", timeout: Infinity, onEvent };
      const failure = await this.#activity.callPython("cells.run_cell", keywords, options);
      this.#root.dataset.status = failure ? "error" : "done";
      if (failure) run.writer?.writeError(failure.traceback);
      const message = failure
        ? this.#describeFailure(getCell(failure.cellId))
        : this.#describeSuccess(run.dependencies);
      this.#activity.showMessage(...message);
    } catch (error) {
      this.#root.dataset.status = "unfinished";
      this.#activity.showFailure(error);
    }
    run.writer?.openUnfinishedFolds();
    this.#output.style.minHeight = "";
    if (this.#source !== source) this.#markChanges();
  }

  /** @param {Cell} failedCell */
  #describeFailure(failedCell) {
    if (failedCell.id === this.#cell.id) return ["It failed. The error is below."];
    return ["It needs ", createCellLink(failedCell), ", which failed with the error below."];
  }

  /** @param {Cell[]} dependencies */
  #describeSuccess(dependencies) {
    const links = dependencies.filter((cell) => cell.published !== undefined).map(createCellLink);
    const list = links.flatMap((link, index) => [index ? " and " : ", with your version of ", link]);
    return ["✓ Ran", ...list, this.#output.hasChildNodes() ? "." : ". It has no output."];
  }
}

/**
 * @param {string} label
 * @param {() => void} onclick
 */
function createButton(label, onclick) {
  return createElement("button", { type: "button", className: "pl-button", onclick }, label);
}
