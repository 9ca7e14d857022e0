// The header's menus, and keyboard access to content that scrolls sideways.

const CURRENT_SECTION_OFFSET = 160; // a section is current once its heading is this many pixels from the top

/** Mark the current section in the page's menu, close the menu after use, and make scrolling boxes focusable. */
export function initialiseNavigation() {
  const menu = document.getElementById("page-menu");
  if (menu) trackCurrentSection(menu);
  for (const popover of document.querySelectorAll("nav.pl-menu")) {
    if (!(popover instanceof HTMLElement)) continue;
    popover.addEventListener("click", ({ target }) => {
      if (target instanceof Element && target.closest("a")) popover.hidePopover();
    });
  }
  // An open menu must not cover the element that has the focus.
  addEventListener("focusin", ({ target }) => {
    const openMenu = document.querySelector(".pl-menu:popover-open");
    if (!(openMenu instanceof HTMLElement && target instanceof Element)) return;
    if (!target.closest(`#${openMenu.id}, [popovertarget="${openMenu.id}"]`)) openMenu.hidePopover();
  });

  const observer = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.scrollWidth > target.clientWidth) target.setAttribute("tabindex", "0");
      else target.removeAttribute("tabindex");
    }
  });
  document.fonts.ready.then(() => {
    for (const box of document.querySelectorAll(".pl-scroll, .math.display")) observer.observe(box);
  });
}

/** @param {HTMLElement} menu */
function trackCurrentSection(menu) {
  const links = [...menu.querySelectorAll("a")];
  const update = () => {
    const currentLink = links.findLast((link) => {
      const heading = document.getElementById(decodeURIComponent(link.hash.slice(1)));
      return heading && heading.getBoundingClientRect().top < CURRENT_SECTION_OFFSET;
    });
    for (const link of links) link.ariaCurrent = link === currentLink ? "location" : null;
  };
  addEventListener("scroll", update, { passive: true });
  update();
}
