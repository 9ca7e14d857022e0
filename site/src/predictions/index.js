// Answer a prediction with a button, which records the choice and unfolds the explanation. It needs no Python.

import { createOptionButtons } from "../exercises/options.js";
import { createVerdictBox, showVerdict } from "../exercises/verdict.js";
import { readConfig } from "../page.js";
import { getItem, recordAttempt, setItem, subscribeToKey } from "../work/store.js";

const RIGHT_VERDICT = { status: "right", heading: "✓ Right.", message: "Now see it happen below, and read why." };
const WRONG_VERDICT = { status: "wrong", heading: "✗ Not quite.", message: "See what happens below, and read why." };

export function initialisePredictions() {
  for (const root of document.querySelectorAll("main .pl-prediction")) setUpPrediction(root);
}

/** @param {Element} root From tools/page_predictions.py. */
function setUpPrediction(root) {
  /** @type {{id: string, answer: string}} */
  const { id, answer } = readConfig(root);
  const key = `prediction:${id}`;
  const list = root.querySelector(".pl-options");
  if (!list) return;
  const markOption = createOptionButtons(list, chooseOption);
  const verdictBox = root.appendChild(createVerdictBox());
  const getVerdict = (/** @type {string} */ choice) => (choice === answer ? RIGHT_VERDICT : WRONG_VERDICT);

  /** @param {string} choice */
  function chooseOption(choice) {
    if (choice !== getItem(key)?.choice) {
      const diagnoses = choice === answer ? [] : [`option-${choice}`];
      recordAttempt(key, { status: getVerdict(choice).status, diagnoses });
      setItem(key, { choice });
    }
    showStoredChoice();
  }

  function showStoredChoice() {
    const choice = getItem(key)?.choice;
    const verdict = choice ? getVerdict(choice) : undefined;
    markOption(choice, verdict?.status);
    showVerdict(verdictBox, verdict);
    const related = `[data-prediction="${CSS.escape(id)}"]`;
    for (const fold of document.querySelectorAll(`${related}.pl-reveal, ${related} .pl-reveal`)) {
      fold.toggleAttribute("open", Boolean(choice));
    }
  }

  if (getItem(key)) showStoredChoice();
  subscribeToKey(key, showStoredChoice);
}
