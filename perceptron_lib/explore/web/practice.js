// The practice view, for the website and for a notebook. exercises/practice/protocol.py defines its messages.

import { createElement } from "./dom.js";

/**
 * @typedef {{label: string, kind: "number" | "radio" | "checkbox", options: string[], initial: string}} Field
 *
 * @typedef {object} Step
 * @property {string} id
 * @property {string} promptHtml
 * @property {string} pictureHtml
 * @property {Field[]} fields
 * @property {boolean} canReveal
 * @property {string} noun
 *
 * @typedef {object} Question
 * @property {string} title
 * @property {string} textHtml
 * @property {string} progressHtml
 * @property {Step | null} step
 * @property {string} feedbackHtml
 * @property {string} solutionHtml
 * @property {string} nextLabel
 *
 * @typedef {object} PracticeResponse
 * @property {{mode: string, title: string, note: string}[]} menu
 * @property {{mode: string} | null} session
 * @property {Question | null} question
 * @property {string | null} topic
 * @property {{id: string, status: string, diagnoses: string[]} | null} attempt
 *
 * @typedef {{action: string, session: unknown, mode?: string, answers?: string[]}} PracticeRequest
 */

/**
 * Return the labelled inputs for `field`, which are named `name` in their form.
 * @param {Field} field
 * @param {string} name
 */
function createField({ label, kind, options, initial }, name) {
  if (kind === "number") {
    // A phone's numeric keypad may have no minus sign, so this is a text field.
    const input = createElement("input", {
      type: "text",
      name,
      value: initial,
      autocomplete: "off",
      spellcheck: false,
    });
    input.setAttribute("autocapitalize", "off");
    input.setAttribute("autocorrect", "off");
    input.addEventListener("click", () => input.value === initial && input.select());
    return createElement("label", { className: "pl-practice-number" }, label, input);
  }
  const choices = options.map((value) =>
    createElement("label", {}, createElement("input", { type: kind, name, value }), value),
  );
  return createElement("fieldset", {}, createElement("legend", {}, label), createElement("div", {}, ...choices));
}

/**
 * @param {string} label
 * @param {Partial<HTMLButtonElement>} properties
 */
function createButton(label, properties) {
  return createElement("button", { type: "button", className: "pl-button", ...properties }, label);
}

export class PracticeView {
  #menu = createElement("div", { className: "pl-practice-menu", role: "group", ariaLabel: "Topic" });
  #title = createElement("h2", { tabIndex: -1 });
  #text = createElement("div");
  #progress = createElement("div", { className: "pl-practice-progress" });
  #previousFeedback = createElement("div", { className: "pl-practice-feedback", role: "status", tabIndex: -1 });
  #form = createElement("form", { onsubmit: (event) => this.#submitStep(event) });
  #feedback = createElement("div", { className: "pl-practice-feedback", role: "status" });
  #solution = createElement("div", { className: "pl-practice-solution" });
  #card = createElement(
    "div",
    { className: "pl-practice-question", hidden: true },
    ...[this.#title, this.#text, this.#progress, this.#previousFeedback, this.#form, this.#feedback, this.#solution],
  );
  #note = createElement("p", { className: "pl-practice-note", role: "status" });
  #send;
  /** @type {PracticeResponse | undefined} */
  #response;
  /** The action that awaits a response, which then moves the focus. */
  #pendingAction = "";

  /**
   * Build the view in `root`. The host answers each request that it gets through `send` by calling `show`.
   * @param {HTMLElement} root
   * @param {(request: PracticeRequest) => void} send
   */
  constructor(root, send) {
    this.#send = send;
    root.classList.add("pl-practice");
    root.replaceChildren(this.#menu, this.#card, this.#note);
  }

  /**
   * @param {string} action
   * @param {{mode?: string, answers?: string[]}} details
   */
  #requestAction(action, details = {}) {
    this.#pendingAction = action;
    this.#send({ action, session: this.#response?.session ?? null, ...details });
  }

  /** @param {SubmitEvent} event */
  #submitStep(event) {
    event.preventDefault();
    const data = new FormData(this.#form);
    const answers = this.#response?.question?.step?.fields.map((_, index) => data.getAll(`field-${index}`).join(","));
    this.#requestAction("check", { answers });
  }

  /**
   * Show `text` under the question.
   * @param {string} text
   */
  showNote(text, isWarning = false) {
    if (this.#note.textContent !== text) this.#note.textContent = text; // a screen reader announces each assignment
    this.#note.toggleAttribute("data-warning", isWarning);
  }

  /**
   * Show `response`. Its HTML is escaped by Python, and is never stored.
   * @param {PracticeResponse} response
   */
  show(response) {
    const { question } = response;
    const isSameStep = Boolean(question?.step) && question?.step?.id === this.#response?.question?.step?.id;
    const action = this.#pendingAction;
    this.#pendingAction = "";
    this.#response = response;
    this.#showMenu(response);
    this.#card.hidden = !question;
    if (!question) return;
    this.#feedback.innerHTML = isSameStep ? question.feedbackHtml : "";
    if (isSameStep) {
      this.#previousFeedback.querySelector('[data-status="right"]')?.remove();
      if (action) this.#feedback.scrollIntoView({ block: "nearest" });
      return;
    }
    this.#title.textContent = question.title;
    this.#text.innerHTML = question.textHtml;
    this.#progress.innerHTML = question.progressHtml;
    this.#previousFeedback.innerHTML = question.feedbackHtml;
    this.#form.hidden = !question.step;
    this.#form.replaceChildren(...(question.step ? this.#createStep(question.step) : []));
    this.#solution.replaceChildren(...(question.step ? [] : this.#createSolution(question)));
    if (action) this.#moveFocus(action, question);
  }

  /**
   * @param {string} action
   * @param {Question} question
   */
  #moveFocus(action, question) {
    if (action === "start" || action === "next") {
      this.#title.focus({ preventScroll: true });
      this.#card.scrollIntoView({ block: "nearest" });
    } else if (question.step) {
      this.#form.querySelector("input")?.focus({ preventScroll: true });
      this.#form.scrollIntoView({ block: "nearest" });
    } else {
      // Not the button for the next question, or a repeated Enter would skip the worked answer.
      const target = question.feedbackHtml ? this.#previousFeedback : this.#solution.querySelector("h3");
      target?.focus({ preventScroll: true });
      for (const element of [this.#solution, target]) element?.scrollIntoView({ block: "nearest" });
    }
  }

  /** @param {PracticeResponse} response */
  #showMenu({ menu, session }) {
    for (const [index, { mode, title, note }] of menu.entries()) {
      const onclick = () => this.#requestAction("start", { mode });
      const button = this.#menu.children[index] ?? this.#menu.appendChild(createButton("", { onclick }));
      button.replaceChildren(createElement("span", {}, title), " ", createElement("small", {}, note));
      button.ariaCurrent = String(mode === session?.mode);
    }
  }

  /** @param {Step} step */
  #createStep({ promptHtml, pictureHtml, fields, canReveal, noun }) {
    const inputs = fields.map((field, index) => createField(field, `field-${index}`));
    const group = createElement(
      "fieldset",
      {},
      createElement("legend", { innerHTML: promptHtml }),
      createElement("div", { innerHTML: pictureHtml }),
      createElement("div", { className: "pl-practice-fields" }, ...inputs),
    );
    const actions = createElement(
      "div",
      { className: "pl-practice-actions" },
      createButton("Check", { type: "submit", className: "pl-button pl-primary" }),
      canReveal ? createButton(`Show ${noun}`, { onclick: () => this.#requestAction("reveal-step") }) : "",
      createButton("Show answer", { onclick: () => this.#requestAction("reveal-answer") }),
    );
    return [group, actions];
  }

  /** @param {Question} question */
  #createSolution({ solutionHtml, nextLabel }) {
    return [
      createElement("h3", { tabIndex: -1 }, "Worked answer"),
      createElement("div", { innerHTML: solutionHtml }),
      createButton(nextLabel, { className: "pl-button pl-primary", onclick: () => this.#requestAction("next") }),
    ];
  }
}
