// Fetch the page again now and then, and show what has changed.
"use strict";

(() => {
  const main = document.querySelector("main");
  const scrolled = () => [...main.querySelectorAll(".scroll")];
  // Replacing the content would take away a reader's focus or selection.
  const inUse = () => main.querySelector(":focus-visible") || !getSelection().isCollapsed;
  let shown = main.innerHTML;

  async function refresh() {
    if (document.hidden || !document.getElementById("live").checked) return;
    const response = await fetch(location.href);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main");
    if (!response.ok || fresh.innerHTML === shown || inUse()) return;
    const offsets = scrolled().map((table) => table.scrollLeft);
    shown = fresh.innerHTML;
    main.replaceChildren(...fresh.childNodes);
    scrolled().forEach((table, index) => (table.scrollLeft = offsets[index] ?? 0));
  }

  // A server that is being restarted is simply asked again.
  const later = () => setTimeout(() => refresh().then(later, later), 5000);
  later();
})();
