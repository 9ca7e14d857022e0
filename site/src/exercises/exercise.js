// An exercise: its stored answer, its check, and the record of its attempts.

import { createElement } from "#player/dom.js";
import { Activity } from "../cells/activity.js";
import { applyEdits, getEdits } from "../cells/notebook.js";
import { readConfig } from "../page.js";
import { PythonError } from "../python.js";
import { getAttempts, getItem, isDone, recordAttempt, setItem, subscribe, subscribeToKey } from "../work/store.js";
import { formatAnswer } from "./answer-source.js";
import { createForm } from "./forms.js";
import { createVerdictBox, showVerdict } from "./verdict.js";

/**
 * @import { Cell } from "../cells/notebook.js"
 * @import { Answer, ExerciseConfig } from "./answer-source.js"
 * @import { Verdict } from "./verdict.js"
 */

const CHECK_TIMEOUT_SECONDS = 30; // the checker stops ordinary loops itself, and much sooner
/** @type {Verdict} */
const TIMEOUT_VERDICT = {
  status: "error",
  heading: "✗ It did not run.",
  message:
    `Your code was still running after ${CHECK_TIMEOUT_SECONDS} seconds, so it was stopped. ` +
    "Look for a loop that can never end. Your work is all still here.",
};

export class Exercise {
  /** @type {ExerciseConfig} */
  #config;
  #cell;
  #key;
  #subject;
  #showAnswer;
  #checkButton = createElement(
    "button",
    { type: "button", className: "pl-button pl-primary", onclick: () => this.#check() },
    "Check",
  );
  #activity = new Activity(this.#checkButton);
  #verdictBox = createVerdictBox();
  #tick = createElement("span", { className: "pl-tick" }, "✓ Solved");

  /**
   * @param {HTMLElement} root From tools/page_exercises.py.
   * @param {Cell} cell The answer cell.
   */
  constructor(root, cell) {
    this.#config = readConfig(root);
    this.#cell = cell;
    this.#key = `answer:${this.#config.name}`;
    this.#subject = `exercise:${this.#config.name}`;
    const container = /** @type {HTMLElement} */ (root.querySelector(".pl-answer"));
    this.#showAnswer = createForm(container, {
      config: this.#config,
      cell,
      label: root.ariaLabel ?? "",
      onChange: (answer) => (this.#config.verdicts ? this.#chooseOption(String(answer)) : this.#storeAnswer(answer)),
      onCheck: () => this.#check(),
    });
    const controls = this.#config.verdicts ? [] : [this.#checkButton, this.#activity.element];
    container.after(createElement("div", { className: "pl-exercise-bar" }, ...controls, this.#tick), this.#verdictBox);
    this.#showStoredAnswer();
    this.#showTick();
    subscribeToKey(this.#key, () => this.#showStoredAnswer());
    subscribe(() => this.#showTick());
  }

  #showStoredAnswer() {
    const { answer, verdict } = getItem(this.#key) ?? {};
    this.#showAnswer(answer, verdict?.status);
    showVerdict(this.#verdictBox, verdict);
  }

  #showTick() {
    this.#tick.hidden = !isDone(this.#subject);
  }

  /**
   * Store the changed `answer` without its verdict. The last checked code still drives its figure.
   * @param {Answer} answer
   */
  #storeAnswer(answer) {
    const { ran, ranWith } = getItem(this.#key) ?? {};
    setItem(this.#key, { answer, ran, ranWith });
    this.#verdictBox.classList.add("pl-stale");
  }

  /** @param {string} letter */
  #chooseOption(letter) {
    const verdict = /** @type {Verdict} */ (this.#config.verdicts?.[letter]);
    this.#recordAttempt(verdict, getItem(this.#key)?.answer === letter);
    setItem(this.#key, { answer: letter, verdict });
    this.#showStoredAnswer();
  }

  async #check() {
    if (this.#activity.isRunning) return;
    const { id } = this.#cell;
    const before = getItem(this.#key) ?? {};
    const answer = before.answer ?? { code: this.#cell.source, choice: "", fields: {} }[this.#cell.kind ?? "code"];
    const source = formatAnswer(this.#cell, answer) ?? this.#cell.source;
    const { [id]: _storedSource, ...otherEdits } = getEdits();
    const keywords = { cells: applyEdits({ ...otherEdits, [id]: source }), exercise_name: this.#config.name };
    const options = { message: "Checking…", timeout: CHECK_TIMEOUT_SECONDS * 1000 };
    const previousContent = { status: this.#verdictBox.dataset.status, nodes: [...this.#verdictBox.childNodes] };
    this.#verdictBox.style.minHeight = `${this.#verdictBox.offsetHeight}px`; // so that the page does not jump
    this.#verdictBox.dataset.status = "";
    this.#verdictBox.replaceChildren();
    /** @type {Verdict | undefined} */
    let verdict;
    try {
      verdict = await this.#activity.callPython("exercises.check_answer", keywords, options);
    } catch (error) {
      if (error instanceof PythonError && error.reason === "timeout") verdict = TIMEOUT_VERDICT;
      else this.#activity.showFailure(error);
    }
    this.#verdictBox.style.minHeight = "";
    if (!verdict) {
      this.#verdictBox.dataset.status = previousContent.status;
      return this.#verdictBox.replaceChildren(...previousContent.nodes);
    }

    showVerdict(this.#verdictBox, verdict);
    this.#recordAttempt(verdict, Boolean(before.verdict) || before.ran === source);
    const current = getItem(this.#key) ?? {};
    const isChanged = JSON.stringify(current.answer) !== JSON.stringify(before.answer); // while it was checked
    this.#verdictBox.classList.toggle("pl-stale", isChanged);
    if (current.answer === undefined || (isChanged && current.isImported)) return;
    const { ran, ranWith } = verdict === TIMEOUT_VERDICT ? current : { ran: source, ranWith: otherEdits };
    setItem(this.#key, { answer: current.answer, verdict: isChanged ? undefined : verdict, ran, ranWith });
  }

  /**
   * Record `verdict`, unless the answer is blank, or `isSameAnswer` as at the last attempt and with the same result.
   * @param {Verdict} verdict
   * @param {boolean} isSameAnswer
   */
  #recordAttempt(verdict, isSameAnswer) {
    const isRepeat = isSameAnswer && getAttempts(this.#subject).at(-1)?.status === verdict.status;
    if (verdict.status !== "not attempted" && !isRepeat) recordAttempt(this.#subject, verdict);
  }
}
