// Install service-worker.js, which downloads the rest of the course for use offline.

import { showNotice } from "./notice.js";
import { PAGE_NAME, SITE_URL } from "./page.js";
import { PYTHON_READY_EVENT } from "./python.js";

const NOTICE_DURATION_MS = 6000;

async function registerServiceWorker() {
  // Only a secure context has service workers. Private windows and some hosts refuse them.
  const registration = await navigator.serviceWorker?.register(new URL("service-worker.js", SITE_URL)).catch(() => {});
  if (!registration || registration.active) return;
  await navigator.serviceWorker.ready;
  if (PAGE_NAME === "lecture") return; // the class would see the notice
  showNotice("Every lesson now works offline in this browser.", { duration: NOTICE_DURATION_MS });
}

/** Register the service worker once Python has loaded, so that it neither delays nor repeats that download. */
export function initialiseOffline() {
  if (PAGE_NAME !== "embed") document.addEventListener(PYTHON_READY_EVENT, registerServiceWorker, { once: true });
}
