/** @import { Request, Table, TableRow } from "./protocol" */

import { createElement } from "./dom.js";

const LABEL_COLUMN = 2;

/** @typedef {(action: string, fields?: {column?: number, text?: string}) => void} PostEdit */

/**
 * Return a text field for the coordinate in `column`. Python parses what is typed or pasted into it.
 * @param {number} column
 * @param {PostEdit} postEdit
 */
function createCoordinateField(column, postEdit) {
  const field = createElement("input", { type: "text", size: 9, spellcheck: false });
  field.onfocus = () => field.select();
  field.onchange = () => {
    field.defaultValue = field.value;
    postEdit("write", { column, text: field.value });
  };
  field.onpaste = (event) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (!/[\t\n]/.test(text)) return;
    event.preventDefault();
    field.value = field.defaultValue;
    postEdit("write", { column, text });
  };
  return field;
}

/** One row of the table. Its elements are reused, so that an update does not move the focus. */
class RowView {
  #header = createElement("th", { scope: "row" });
  #labelMenu = createElement("select", {}, new Option("", "-1"), new Option("", "+1"));
  #pressButton = createElement("button", {}, "Choose");
  #deleteButton = createElement("button", {}, "Delete");
  #handle = { group: 0, index: 0 };

  /** @param {(request: Request) => void} post */
  constructor(post) {
    /** @type {PostEdit} */
    const postEdit = (action, fields) =>
      post({ type: "edit", action, ...this.#handle, column: 0, text: "", ...fields });
    this.fields = [0, 1].map((column) => createCoordinateField(column, postEdit));
    this.#labelMenu.onchange = () => postEdit("write", { column: LABEL_COLUMN, text: this.#labelMenu.value });
    this.#pressButton.onclick = () => postEdit("press");
    this.#deleteButton.onclick = () => postEdit("delete");
    const cells = [...this.fields, this.#labelMenu].map((input) => createElement("td", {}, input));
    const actions = createElement("td", {}, this.#deleteButton, " ", this.#pressButton);
    this.element = createElement("tr", {}, this.#header, ...cells, actions);
  }

  /**
   * @param {TableRow} row
   * @param {Table} table
   */
  update({ label, group, index, cells, target, canMove, canPress }, { columns, classes }) {
    this.#handle = { group, index };
    this.#header.textContent = label;
    for (const [column, field] of this.fields.entries()) {
      const isBeingTyped = field.value !== field.defaultValue && field.matches(":focus");
      if (!isBeingTyped && field.value !== cells[column]) field.value = cells[column];
      if (!isBeingTyped) field.defaultValue = cells[column];
      field.readOnly = !canMove;
      field.ariaLabel = `${columns[column]} of ${label}`;
    }
    for (const [k, name] of classes.entries()) this.#labelMenu.options[k].text = name;
    this.#labelMenu.selectedIndex = target === 1 ? 1 : 0;
    this.#labelMenu.ariaLabel = `Label of ${label}`;
    this.#labelMenu.hidden = this.#deleteButton.hidden = target === null;
    this.#deleteButton.ariaLabel = `Delete ${label}`;
    this.#pressButton.ariaLabel = `Choose ${label}`;
    this.#pressButton.ariaDisabled = String(!canPress); // a disabled button would lose the focus
    this.#pressButton.hidden = !canPress && !this.#pressButton.matches(":focus");
  }
}

/** The editable table of coordinates. */
export class PointTable {
  #headerRow = createElement("tr");
  #body = createElement("tbody");
  #note = createElement("p");
  #addButton = createElement("button", {}, "Add a point");
  #pasteArea = createElement("textarea", { rows: 4, spellcheck: false, placeholder: "2, 2, -1\n1, -2, +1" });
  #replaceButton = createElement("button", {}, "Replace all points");
  #tools = createElement(
    "div",
    { className: "pl-table-tools" },
    this.#addButton,
    createElement("label", {}, "Paste or type points, one per line: two coordinates and a label", this.#pasteArea),
    this.#replaceButton,
    this.#note,
  );
  #table = createElement(
    "table",
    { ariaLabel: "Coordinates" },
    createElement("thead", {}, this.#headerRow),
    this.#body,
  );
  element = createElement(
    "div",
    { className: "pl-table", hidden: true },
    createElement("div", { className: "pl-table-rows" }, this.#table),
    this.#tools,
  );
  /** @type {RowView[]} */
  #rowViews = [];
  #post;

  /** @param {(request: Request) => void} post */
  constructor(post) {
    this.#post = post;
    const edit = { type: "edit", group: 0, index: 0, column: 0, text: "" };
    this.#addButton.onclick = () => post({ ...edit, action: "add" });
    this.#replaceButton.onclick = () => post({ ...edit, action: "replace", text: this.#pasteArea.value });
  }

  get isOpen() {
    return !this.element.hidden;
  }

  /** @param {Table} table */
  update(table) {
    const headers = ["", ...table.columns, "label t", ""];
    this.#headerRow.replaceChildren(
      ...headers.map((text) => (text ? createElement("th", { scope: "col" }, text) : createElement("td"))),
    );
    const wasAdded = table.rows.length === this.#rowViews.length + 1 && this.#addButton.matches(":focus");
    for (const surplus of this.#rowViews.splice(table.rows.length)) {
      if (surplus.element.matches(":focus-within")) this.#addButton.focus();
      surplus.element.remove();
    }
    for (const [index, row] of table.rows.entries()) {
      if (index === this.#rowViews.length) {
        this.#rowViews.push(new RowView(this.#post));
        this.#body.append(this.#rowViews[index].element);
      }
      this.#rowViews[index].update(row, table);
    }
    this.#note.textContent = table.note;
    this.#tools.hidden = !table.classes.length;
    if (wasAdded) this.#rowViews.at(-1)?.fields[0].focus();
  }
}
