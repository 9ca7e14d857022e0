// Inlined at the top of every page by tools/content_names.py.
// A cached page can refer to files that a later build has removed. When a file fails to load, reload the page if the
// server has another build. Otherwise report the failure, unless the caller does.

/** Reload the page if the server has another build, and return whether it did. */
async function reloadIfStale() {
  const getBuildId = (/** @type {Document} */ page) =>
    page.querySelector('meta[name="build"]')?.getAttribute("content");
  try {
    const response = await fetch(location.href, { cache: "reload" });
    const buildId = getBuildId(new DOMParser().parseFromString(await response.text(), "text/html"));
    // Reload once for each stale build: the servers of a CDN can disagree for a while.
    const attemptKey = `reloaded:${location.pathname}:${getBuildId(document)}`;
    if (!buildId || buildId === getBuildId(document) || sessionStorage.getItem(attemptKey)) return false;
    sessionStorage.setItem(attemptKey, "true");
  } catch {
    return false; // the browser is offline, or storage is disabled
  }
  location.reload();
  return true;
}

{
  const showLoadError = () => {
    const notice = Object.assign(document.createElement("p"), { role: "alert" });
    notice.textContent = "Part of this page could not be loaded. Reload to try again.";
    notice.style =
      "position: fixed; inset: 0 0 auto; z-index: 3000; margin: 0; padding: 8px 16px; background: #9a3412; color: white; font: 16px system-ui";
    notice.onclick = () => notice.remove();
    document.documentElement.append(notice);
  };
  const handleLoadError = async (/** @type {Event} */ { target }) => {
    const url = target instanceof Element && (target.getAttribute("src") ?? target.getAttribute("href"));
    if (!url || new URL(url, location.href).origin !== location.origin) return; // not a resource of this site
    removeEventListener("error", handleLoadError, true);
    if (!(await reloadIfStale())) showLoadError();
  };
  addEventListener("error", handleLoadError, true);
}
