// The Python editor. It is a separate chunk, which cells/code-field.js loads on demand.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, HighlightStyle, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Annotation } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

// The classes of tools/code_html.py, so that the colours follow the page's theme.
const HIGHLIGHT_STYLE = HighlightStyle.define([
  { tag: tags.comment, class: "pl-comment" },
  { tag: [tags.number, tags.bool, tags.null], class: "pl-number" },
  { tag: tags.keyword, class: "pl-keyword" },
  { tag: tags.string, class: "pl-string" },
  { tag: [tags.function(tags.definition(tags.variableName)), tags.definition(tags.className)], class: "pl-function" },
]);
const EXTERNAL_CHANGE = Annotation.define();

/**
 * @typedef {object} EditorOptions
 * @property {Record<string, string>} attributes For the editable element, such as its aria-label.
 * @property {(source: string) => void} onChange Called after each of the reader's edits.
 * @property {() => void} onRun Called on Shift+Enter and Ctrl+Enter.
 */

/**
 * Return an editor of `source`. Tab is not bound, so it moves the focus as it does everywhere else.
 * @param {string} source
 * @param {EditorOptions} options
 */
export function createEditor(source, { attributes, onChange, onRun }) {
  const run = () => {
    onRun();
    return true;
  };
  const view = new EditorView({
    doc: source,
    extensions: [
      pythonLanguage,
      syntaxHighlighting(HIGHLIGHT_STYLE),
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      lineNumbers(),
      history(),
      keymap.of([{ key: "Shift-Enter", run }, { key: "Mod-Enter", run }, ...defaultKeymap, ...historyKeymap]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of(attributes),
      EditorView.updateListener.of(({ docChanged, state, transactions }) => {
        const isExternal = transactions.some((transaction) => transaction.annotation(EXTERNAL_CHANGE));
        if (docChanged && !isExternal) onChange(state.doc.toString());
      }),
    ],
  });
  return {
    element: view.dom,
    /** @param {string} text */
    setSource(text) {
      const changes = { from: 0, to: view.state.doc.length, insert: text };
      view.dispatch({ changes, annotations: EXTERNAL_CHANGE.of(true) });
    },
    /** @param {{anchor: number, head: number}} [selection] */
    focus(selection) {
      if (selection) view.dispatch({ selection });
      view.focus();
    },
  };
}
