// Facts about the current page.

/** Every page is at the top level of the site. */
export const SITE_URL = new URL(".", location.href);
export const PAGE_NAME = location.pathname.slice(SITE_URL.pathname.length).replace(/\.html$/, "") || "index";
export const COURSE_ID = document.querySelector('meta[name="pl-course"]')?.getAttribute("content") ?? "";

/**
 * Return the configuration that the build wrote into `element` as a JSON script.
 * @param {Element} element
 * @returns {any}
 */
export function readConfig(element) {
  const script = element.querySelector(':scope > script[type="application/json"]');
  if (!script) throw new Error(`The element #${element.id} has no configuration.`);
  return JSON.parse(script.textContent);
}
