// Keep one complete build in the browser's cache, so that the course works offline.
// A page comes from the server whenever that answers. Every other file is named by its content, so a page
// can load only the files of its own build, whichever build is cached.

import { addRoute, getCacheKeyForURL, matchPrecache, precache } from "workbox-precaching";
import { registerRoute } from "workbox-routing";
import { NetworkOnly } from "workbox-strategies";

const PAGE_TIMEOUT_SECONDS = 4;

/**
 * Return the URL of the page file for `url`, which may name a directory or omit ".html".
 * @param {string} url
 */
function getPageUrl(url) {
  return new URL(url).pathname.replace(/\/$/, "/index").replace(/(\.html)?$/, ".html");
}

const pageStrategy = new NetworkOnly({
  networkTimeoutSeconds: PAGE_TIMEOUT_SECONDS,
  plugins: [
    {
      // GitHub Pages would otherwise let the HTTP cache answer for ten minutes.
      requestWillFetch: async ({ request }) => new Request(request, { cache: "no-cache" }),
      fetchDidSucceed: async ({ request, response }) =>
        (response.status >= 500 && (await matchPrecache(getPageUrl(request.url)))) || response,
      handlerDidError: ({ request }) => matchPrecache(getPageUrl(request.url)),
    },
  ],
});

precache(PRECACHE_ENTRIES);
registerRoute(({ url, sameOrigin }) => sameOrigin && getCacheKeyForURL(getPageUrl(url.href)), pageStrategy);
addRoute();

const scope = /** @type {ServiceWorkerScope} */ (/** @type {unknown} */ (self));
addEventListener("install", () => scope.skipWaiting());
addEventListener("activate", () => scope.clients.claim());
