// The slides' menu, and corrections to reveal.js's markup.

// The speaker view loads no style sheet, only each note's HTML. A whole note fits there at this font size.
const NOTE_STYLE = `<style>.speaker-controls-notes .value { font-size: 17px; line-height: 1.3; }
.speaker-controls-notes p { margin: 0 0 6px; }
.speaker-controls-notes .katex-html { display: none; }</style>`;

/** Connect the slides' menu to reveal.js. */
export function initialiseSlides() {
  const menu = document.getElementById("slide-menu");
  if (!menu) return;
  const reveal = /** @type {any} */ (window).Reveal;
  for (const note of document.querySelectorAll("aside.notes")) note.insertAdjacentHTML("beforeend", NOTE_STYLE);

  /** @type {Record<string, () => void>} */
  const actions = {
    speaker: () => reveal.getPlugin("notes").open(),
    fullscreen: () => document.documentElement.requestFullscreen(),
    overview: () => reveal.toggleOverview(),
  };
  for (const button of menu.querySelectorAll("button")) {
    button.addEventListener("click", () => {
      menu.hidePopover();
      actions[button.dataset.action ?? ""]?.();
    });
  }
  // While the menu is open, keys operate it and not the slides. Afterwards, Space must not reopen it.
  menu.parentElement?.addEventListener("keydown", (event) => {
    if (menu.matches(":popover-open") || event.key === " ") event.stopPropagation();
  });
  menu.addEventListener("click", () => document.activeElement instanceof HTMLElement && document.activeElement.blur());

  const correctMarkup = () => {
    document.querySelector(".reveal")?.removeAttribute("role"); // "application" disables a screen reader's keys
    const controls = document.querySelector(".reveal > .controls");
    if (controls) Object.assign(controls, { role: "region", ariaLabel: "Previous and next slides" });
  };
  if (reveal.isReady()) correctMarkup();
  else reveal.on("ready", correctMarkup);
}
