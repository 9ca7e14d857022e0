// Connects a figure to the reader's stored work.

/** @import { FigureHost } from "./host.js" */

import { getCheckedCells, getPublishedCells } from "../cells/notebook.js";
import { PAGE_NAME } from "../page.js";
import { getItem, setItem, subscribe, subscribeToKey } from "../work/store.js";

/**
 * Load and save the state of `host`, and follow the reader's rule if one drives it. Call `onLoad` after each load.
 * @param {FigureHost} host
 * @param {() => void} onLoad
 */
export function connectStorage(host, onLoad) {
  const key = `figure:${PAGE_NAME}:${host.id}`;
  /** @param {Record<string, any> | null} item */
  function loadState(item) {
    host.loadOwnState(item?.state);
    onLoad();
  }
  if (getItem(key)) loadState(getItem(key));
  subscribeToKey(key, loadState);
  host.onSave = (state) => setItem(key, state && { state });

  const { exercise } = host.config.origin;
  if (!exercise) return;
  let cellsJson = JSON.stringify(getPublishedCells());
  /** @param {unknown} [step] */
  const loadRule = (step) => {
    const cells = getCheckedCells(exercise); // never code from a work file
    if (JSON.stringify(cells) === cellsJson) return;
    cellsJson = JSON.stringify(cells);
    host.setRule(cells, step);
    onLoad();
  };
  loadRule();
  subscribe(() => loadRule(host.config.state.step)); // that is the last step, so a new rule opens on its outcome
}
