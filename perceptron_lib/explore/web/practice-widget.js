// The anywidget module for practice: it carries the view's messages over the widget's comm channel.

/** @import { WidgetModel } from "./jupyterlab" */
/** @import { PracticeResponse } from "./practice.js" */

import { PracticeView } from "./practice.js";

/** @param {{model: WidgetModel, el: HTMLElement}} context */
export function render({ model, el }) {
  el.classList.add("pl-practice-widget", "tex2jax_ignore", "mathjax_ignore");
  el.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes Enter and the arrow keys from buttons
  // The notebook's own handler for the arrow keys ignores that attribute, and would move the focus to another cell.
  el.addEventListener("keydown", (event) => event.key.startsWith("Arrow") && event.stopPropagation());
  const view = new PracticeView(el, (request) => model.send(request));
  const showResponse = () => {
    /** @type {PracticeResponse & {note: string, isWarning: boolean}} */
    const response = model.get("response");
    view.show(response);
    view.showNote(response.note, response.isWarning);
  };
  model.on("change:response", showResponse);
  showResponse();
  return () => model.off("change:response", showResponse);
}
