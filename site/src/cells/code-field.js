// A field for Python code: a textarea at first, and the editor once that has loaded.

import { createElement } from "#player/dom.js";

let fieldCount = 0;

export class CodeField {
  /** @type {ReturnType<typeof import("../editor.js").createEditor> | undefined} */
  #editor;
  #textarea = createElement("textarea", { spellcheck: false, autocapitalize: "off" });
  #options;

  /**
   * @param {string} source
   * @param {{label: string, action: string, onChange: (source: string) => void, onRun: () => void}} options
   *   `label` is the accessible name, and `action` is the name of the button that `onRun` stands for.
   */
  constructor(source, { label, action, onChange, onRun }) {
    const keys = createElement(
      "p",
      { className: "pl-editor-keys", id: `pl-editor-keys-${++fieldCount}` },
      `Shift+Enter: ${action} · Ctrl+] and Ctrl+[: indentation · Tab: leave the editor`,
    );
    this.#options = { attributes: { "aria-label": label, "aria-describedby": keys.id }, onChange, onRun };
    this.#textarea.ariaLabel = label;
    this.#textarea.setAttribute("autocorrect", "off");
    this.#textarea.oninput = () => onChange(this.#textarea.value);
    this.#textarea.onkeydown = (event) => {
      if (event.key !== "Enter" || !(event.shiftKey || event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      onRun();
    };
    this.element = createElement("div", { className: "pl-editor" }, this.#textarea, keys);
    this.setSource(source);
  }

  /** Replace the textarea with the editor, and keep its text, focus and selection. */
  async loadEditor() {
    const module = await import("../editor.js").catch(() => void reloadIfStale()); // otherwise the textarea remains
    if (!module || this.#editor) return;
    const { value, selectionStart: anchor, selectionEnd: head } = this.#textarea;
    const hasFocus = document.activeElement === this.#textarea;
    this.#editor = module.createEditor(value, this.#options);
    this.#textarea.replaceWith(this.#editor.element);
    if (hasFocus) this.#editor.focus({ anchor, head });
  }

  /** @param {string} source */
  setSource(source) {
    this.#editor?.setSource(source);
    Object.assign(this.#textarea, { value: source, rows: source.split("\n").length });
  }

  focus() {
    (this.#editor ?? this.#textarea).focus();
  }
}
