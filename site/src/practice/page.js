// The practice page: it connects the practice view to Python, and to the reader's stored work.

import { PracticeView } from "#player/practice.js";
import { getPython, PythonError } from "../python.js";
import { listKeys } from "../work/storage.js";
import { getAttempts, getItem, recordAttempt, setItem, subscribe } from "../work/store.js";

/** @import { PracticeRequest, PracticeResponse } from "#player/practice.js" */

const SESSION_KEY = "practice:session";
const ATTEMPTS_PREFIX = "attempts:practice:";

/** Return the stored attempts, by topic. */
function getHistory() {
  const topics = listKeys(ATTEMPTS_PREFIX).map((key) => key.slice(ATTEMPTS_PREFIX.length));
  return Object.fromEntries(topics.map((topic) => [topic, getAttempts(`practice:${topic}`)]));
}

export function initialisePractice() {
  const root = document.getElementById("pl-practice");
  if (!root) return;
  const view = new PracticeView(root, sendRequest);

  /** @param {PracticeRequest} request */
  async function sendRequest(request) {
    try {
      const keywords = { request, history: getHistory() };
      /** @type {PracticeResponse} */
      const response = await getPython().call("practice.handle_request", keywords, { timeout: Infinity });
      if (response.attempt) recordAttempt(`practice:${response.topic}`, response.attempt, response.attempt.id);
      if (request.action !== "open") setItem(SESSION_KEY, response.session);
      view.show(response);
      view.showNote(response.question ? "" : "Choose a topic, or the mixed exam.");
    } catch (error) {
      if (!(error instanceof PythonError)) throw error;
      const isUnavailable = error.reason === "unavailable";
      const cause = isUnavailable ? "Python could not be loaded. Reload to try again." : error.message;
      view.showNote(`Practice cannot continue. ${cause}`, true);
    }
  }

  const openStoredSession = () => sendRequest({ action: "open", session: getItem(SESSION_KEY) });
  view.showNote("Preparing the questions…");
  openStoredSession();
  subscribe(({ key, isExternal }) => {
    if (isExternal && (key === null || key === SESSION_KEY || key.startsWith(ATTEMPTS_PREFIX))) openStoredSession();
  });
}
