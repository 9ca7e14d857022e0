// Make a lesson's exercises answerable.

import { getPublishedCells } from "../cells/notebook.js";
import { Exercise } from "./exercise.js";

export function initialiseExercises() {
  for (const cell of getPublishedCells()) {
    const root = cell.role === "answer" && document.getElementById(`exercise-${cell.exercise}`);
    if (root) new Exercise(root, cell);
  }
}
