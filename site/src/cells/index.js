// Make a lesson's examples runnable.

import { includeWorkInDownload } from "./download.js";
import { Example } from "./example.js";
import { getPublishedCells } from "./notebook.js";

export function initialiseCells() {
  for (const cell of getPublishedCells()) {
    const root = document.getElementById(`code-${cell.id}`);
    if (root?.dataset.cell) new Example(root, cell);
  }
  const link = document.querySelector("a.pl-download");
  if (link instanceof HTMLAnchorElement) includeWorkInDownload(link);
}
