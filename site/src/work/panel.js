// The "My work" dialog: where work is kept, and saving, loading and clearing it.

import { createElement } from "#player/dom.js";
import { listExportedKeys, loadWorkFile, saveWorkFile, WorkFileError } from "./file.js";
import { getKind } from "./items.js";
import { chooseVersion, listVersionedKeys } from "./merge.js";
import { clearOwnPaths, copyFromPath, listOtherPaths, markPathReviewed } from "./migration.js";
import { describeStorageFailure, getItem, writeItems } from "./storage.js";
import { requestPersistence, subscribe } from "./store.js";
import { createVersionGroup } from "./version-list.js";

const STORAGE_EXPLANATION =
  "Your work is kept only in this browser, on this device. Nothing is sent anywhere. It is erased if you clear the " +
  "browser's site data or close a private window, and Safari erases it after seven days without a visit.";
const EVICTION_WARNING = " The browser may also erase it if the device runs short of space.";
const PERSISTENCE_NOTE = " The browser has agreed to keep it even if the device runs short of space.";
const KIND_NOUNS = { answer: "answer", cell: "edited cell", figure: "figure", prediction: "prediction" };

/**
 * @param {number} count
 * @param {string} noun
 */
function formatCount(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Return a list such as "3 answers and 1 figure" for `keys`, or "" if there is nothing to list.
 * @param {string[]} keys
 * @param {boolean} areComplete Whether `keys` are all the course's, so that their attempts can be counted.
 */
function describeKeys(keys, areComplete) {
  const parts = Object.entries(KIND_NOUNS).flatMap(([kind, noun]) => {
    const count = keys.filter((key) => getKind(key) === kind).length;
    return count ? [formatCount(count, noun)] : [];
  });
  const practiceResults = keys.flatMap((key) => (key.startsWith("attempts:practice:") ? getItem(key)?.attempts : []));
  if (practiceResults.length) {
    parts.push(areComplete ? formatCount(practiceResults.length, "practice result") : "practice results");
  }
  if (!parts.length && keys.some((key) => getKind(key) === "attempts")) parts.push("a record of attempts");
  return new Intl.ListFormat("en-GB").format(parts);
}

/** @param {{addedKeys: string[], differingKeys: string[]}} result */
function describeMerge({ addedKeys, differingKeys }) {
  const added = describeKeys(addedKeys, false);
  const unreviewedCount = listVersionedKeys().filter(({ isReviewed }) => !isReviewed).length;
  if (unreviewedCount) {
    const verb = unreviewedCount === 1 ? "has" : "have";
    const choices = `${formatCount(unreviewedCount, "item")} ${verb} more than one version: choose below.`;
    return added ? `Added ${added}. ${choices}` : choices;
  }
  const earlierChoices = differingKeys.length
    ? " Where it differs, your earlier choice stands: see “Other versions”."
    : "";
  return (added ? `Added ${added}.` : "There was nothing new to add.") + earlierChoices;
}

/**
 * @param {string} label
 * @param {() => void} onclick
 * @param {string} className
 */
function createButton(label, onclick, className = "") {
  return createElement("button", { type: "button", className: `pl-button ${className}`.trim(), onclick }, label);
}

/** @param {(Node | string)[]} buttons */
function createButtonRow(...buttons) {
  return createElement("div", { className: "pl-work-actions" }, ...buttons);
}

class WorkPanel {
  #summary = createElement("p", { className: "pl-work-summary" });
  #warning = createElement("p", { className: "pl-work-warning" });
  #message = createElement("p", { className: "pl-work-message", role: "status", tabIndex: -1 });
  #decisions = createElement("div", { className: "pl-work-decisions" });
  #archive = createElement("div");
  #archiveDetails = createElement("details", {}, createElement("summary", {}, "Other versions"), this.#archive);
  #explanation = createElement("p");
  #fileInput = createElement("input", { type: "file", hidden: true, onchange: () => this.#loadFile() });
  #clearButton = createButton("Clear my work", () => this.#showConfirmation(true));
  #cancelButton = createButton("Cancel", () => this.#showConfirmation(false));
  #confirmation = createElement(
    "div",
    { className: "pl-work-confirmation", role: "group", ariaLabel: "Erase all your work?", hidden: true },
    createElement("p", {}, "Erase all your work on this course from this browser? Only a saved file can restore it."),
    createButtonRow(
      createButton("Erase it", () => this.#clearWork(), "pl-work-erase"),
      this.#cancelButton,
    ),
  );
  /** @type {HTMLDialogElement} */
  #dialog = createElement(
    "dialog",
    { className: "pl-work", ariaLabel: "My work" },
    createElement(
      "div",
      { className: "pl-work-heading" },
      createElement("h2", {}, "My work"),
      createButton("Close", () => this.#dialog.close()),
    ),
    this.#summary,
    this.#warning,
    createElement("p", {}, "Save it as one file to keep a copy, to carry on in another browser, or to hand it in."),
    createButtonRow(
      createButton("Save my work", () => this.#saveFile(), "pl-primary"),
      createButton("Load my work", () => this.#fileInput.click()),
      this.#fileInput,
    ),
    this.#message,
    this.#decisions,
    this.#archiveDetails,
    createElement("h3", {}, "Where it is kept"),
    this.#explanation,
    this.#clearButton,
    this.#confirmation,
  );

  constructor() {
    document.body.append(this.#dialog);
    this.#dialog.setAttribute("closedby", "any");
    subscribe(() => this.#dialog.open && this.#render());
  }

  open() {
    this.#message.textContent = "";
    this.#confirmation.hidden = true;
    this.#clearButton.hidden = false;
    this.#render();
    this.#dialog.showModal();
  }

  #render() {
    const contents = describeKeys(listExportedKeys(), true);
    this.#summary.textContent = contents ? `You have ${contents}.` : "You have no work here yet.";
    this.#warning.textContent = describeStorageFailure();
    /** @param {boolean} isReviewed */
    const createGroups = (isReviewed) => [
      ...listVersionedKeys().flatMap((entry) =>
        entry.isReviewed === isReviewed ? this.#createVersionGroup(entry) : [],
      ),
      ...listOtherPaths().flatMap((entry) => (entry.isReviewed === isReviewed ? this.#createPathOffer(entry) : [])),
    ];
    this.#decisions.replaceChildren(...this.#createChoiceHeader(), ...createGroups(false));
    this.#archive.replaceChildren(...createGroups(true));
    this.#archiveDetails.hidden = !this.#archive.hasChildNodes();
    this.#renderExplanation();
  }

  async #renderExplanation() {
    this.#explanation.textContent ||= STORAGE_EXPLANATION + EVICTION_WARNING;
    const isPersistent = await navigator.storage?.persisted?.().catch(() => false);
    this.#explanation.textContent = STORAGE_EXPLANATION + (isPersistent ? PERSISTENCE_NOTE : EVICTION_WARNING);
  }

  /** Return the heading of the unreviewed versions, with buttons that decide them all if there are several. */
  #createChoiceHeader() {
    const entries = listVersionedKeys().filter(({ isReviewed }) => !isReviewed);
    if (!entries.length) return [];
    /** @param {boolean} useOthers */
    const chooseAll = (useOthers) => {
      for (const { key, versions } of entries) {
        chooseVersion(key, (useOthers && versions.find(({ isReviewed }) => !isReviewed)) || null);
      }
      this.#showMessage(`${useOthers ? "Changed" : "Kept"} ${formatCount(entries.length, "item")}.`, {
        shouldFocus: true,
      });
    };
    const buttonRow = createButtonRow(
      createButton("Keep all that are in use", () => chooseAll(false)),
      createButton("Use all the others", () => chooseAll(true)),
    );
    return [
      createElement("h3", {}, "Choose a version"),
      createElement("p", {}, "Whichever you do not choose stays here, under “Other versions”."),
      ...(entries.length > 1 ? [buttonRow] : []),
    ];
  }

  /** @param {ReturnType<typeof listVersionedKeys>[number]} entry */
  #createVersionGroup(entry) {
    return createVersionGroup(entry, (chosen, message) => {
      chooseVersion(entry.key, chosen);
      this.#showMessage(message, { shouldFocus: true });
    });
  }

  /** @param {{path: string, keys: string[], isReviewed: boolean}} entry */
  #createPathOffer({ path, keys, isReviewed }) {
    const copyWork = () => this.#showMessage(describeMerge(copyFromPath(path)), { shouldFocus: true });
    const declineWork = () => {
      markPathReviewed(path);
      this.#showMessage("It was left as it is.", { shouldFocus: true });
    };
    return createElement(
      "fieldset",
      {},
      createElement("legend", {}, "Earlier work from another address"),
      createElement(
        "p",
        {},
        `This browser also holds ${describeKeys(keys, false)} from `,
        createElement("code", {}, location.host + path),
        ". If this course used to be there, copy that work here. The original stays as it is.",
      ),
      createButtonRow(
        createButton("Copy it here", copyWork),
        isReviewed ? "" : createButton("That is another course", declineWork),
      ),
    );
  }

  /**
   * Show `text`. `shouldFocus` is for an action whose button has just been removed.
   * @param {string} text
   */
  #showMessage(text, { isError = false, shouldFocus = false } = {}) {
    this.#message.textContent = text;
    this.#message.classList.toggle("pl-work-warning", isError);
    if (shouldFocus) this.#message.focus();
  }

  #saveFile() {
    if (!listExportedKeys().length) return this.#showMessage("There is nothing to save yet.");
    this.#showMessage(`Look for ${saveWorkFile()} in your downloads.`);
  }

  async #loadFile() {
    const [file] = this.#fileInput.files ?? [];
    if (!file) return;
    try {
      this.#showMessage(`Loaded ${file.name}. ${describeMerge(await loadWorkFile(file))}`);
      requestPersistence();
    } catch (error) {
      if (!(error instanceof WorkFileError)) throw error;
      this.#showMessage(`${file.name} ${error.message} Your work is unchanged.`, { isError: true });
    } finally {
      this.#fileInput.value = ""; // or choosing the same file again fires no event
    }
  }

  /** @param {boolean} isShown */
  #showConfirmation(isShown) {
    this.#confirmation.hidden = !isShown;
    this.#clearButton.hidden = isShown;
    (isShown ? this.#cancelButton : this.#clearButton).focus();
  }

  #clearWork() {
    clearOwnPaths();
    writeItems(new Map(listExportedKeys().map((key) => [key, null])), true);
    this.#showConfirmation(false);
    this.#showMessage("Your work on this course has been erased from this browser.");
  }
}

/** Make each `.pl-work-button` open the panel, and mark it while the panel needs the reader's attention. */
export function initialiseWork() {
  const buttons = /** @type {NodeListOf<HTMLButtonElement>} */ (document.querySelectorAll(".pl-work-button"));
  if (!buttons.length) return;
  /** @type {WorkPanel | undefined} */
  let panel;
  const updateAttention = () => {
    const hasDecisions = [...listVersionedKeys(), ...listOtherPaths()].some(({ isReviewed }) => !isReviewed);
    const reason = describeStorageFailure() ? "Some work is not stored" : hasDecisions ? "There is work to review" : "";
    for (const button of buttons) {
      button.toggleAttribute("data-attention", Boolean(reason));
      button.title = reason;
    }
  };
  for (const button of buttons) {
    button.hidden = false;
    button.ariaHasPopup = "dialog";
    button.addEventListener("click", () => {
      panel ??= new WorkPanel();
      panel.open();
    });
  }
  updateAttention();
  subscribe(updateAttention);
}
