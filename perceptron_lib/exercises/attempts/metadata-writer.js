// The anywidget module of `MetadataWriter`. It has no view: it writes to the notebook when its model is created.

/** @import { WidgetModel } from "../../explore/web/jupyterlab" */

/** @param {{model: WidgetModel}} context */
function initialize({ model }) {
  const cells = [...(model.widget_manager?.context?.model.cells ?? [])];
  const cell = cells.find(({ id }) => id === model.get("cell_id"));
  if (!cell) return;
  const stored = /** @type {{subjects?: Record<string, object[]>} | undefined} */ (cell.getMetadata(model.get("key")));
  /** @type {Record<string, object[]>} */
  const subjects = model.get("subjects");
  // A page reload creates the models of earlier runs again, in any order. Theirs are the shorter histories.
  const longer = Object.entries(subjects).filter(
    ([name, { length }]) => length > (stored?.subjects?.[name]?.length ?? 0),
  );
  if (!longer.length) return;
  const merged = { ...stored?.subjects, ...Object.fromEntries(longer) };
  cell.setMetadata(model.get("key"), { version: model.get("version"), subjects: merged });
}

export default { initialize };
