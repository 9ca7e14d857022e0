// The theme switch. The script in site/_templates/head.html applies the theme before the first paint.

const STORAGE_KEY = "perceptron-theme";

/** Follow the system's colour scheme until the reader selects the other one. */
export function initialiseTheme() {
  const darkQuery = matchMedia("(prefers-color-scheme: dark)");
  const button = document.querySelector(".pl-theme-button");
  const getSystemTheme = () => (darkQuery.matches ? "dark" : "light");

  /** @param {string} theme */
  function applyTheme(theme) {
    document.documentElement.dataset.theme = theme;
    button?.setAttribute("aria-pressed", String(theme === "dark"));
  }

  function applyStoredTheme() {
    try {
      applyTheme(localStorage.getItem(STORAGE_KEY) ?? getSystemTheme());
    } catch {
      applyTheme(getSystemTheme()); // storage is disabled
    }
  }

  button?.addEventListener("click", () => {
    const theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
    applyTheme(theme);
    try {
      if (theme === getSystemTheme()) localStorage.removeItem(STORAGE_KEY);
      else localStorage.setItem(STORAGE_KEY, theme);
    } catch {
      // Storage is disabled, so the selection applies to this page only.
    }
  });
  darkQuery.addEventListener("change", applyStoredTheme);
  addEventListener("pageshow", (event) => event.persisted && applyStoredTheme());
  addEventListener("storage", (event) => event.key === STORAGE_KEY && applyStoredTheme());
  applyStoredTheme();
}
