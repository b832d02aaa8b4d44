// Fetch the page again now and then, and show what has changed. Say so whenever that fails.
"use strict";

(() => {
  const EVERY_MS = 5000;
  const PATIENCE_MS = 15000;
  const main = document.querySelector("main");
  const all = (query) => [...main.querySelectorAll(query)];
  const sources = (parent) => [...parent.children].map((part) => part.outerHTML);
  let shown = sources(main);
  let current = new Date();

  function warn(reason) {
    const text = reason && `${reason} This page is as of ${current.toISOString().slice(11, 19)} UTC.`;
    if (byId("stale").textContent !== text) byId("stale").textContent = text;
  }

  /** Returns a function that gives the reader's focus, scrolling and open menus to new content. */
  function remember() {
    const focused = document.activeElement;
    const twins = () =>
      all(focused.tagName).filter((each) => ["href", "aria-label"].every((key) => each.getAttribute(key) === focused.getAttribute(key)));
    const place = twins().indexOf(focused);
    const offsets = all(".scroll").map((each) => [each.scrollLeft, each.scrollTop]);
    const open = all("details[open]").map((each) => each.id);
    return () => {
      all("details").forEach((each) => (each.open = open.includes(each.id)));
      all(".scroll").forEach((each, index) => each.scrollTo(...(offsets[index] ?? [0, 0])));
      if (place >= 0 && !focused.isConnected) (twins()[place] ?? twins()[0])?.focus({ preventScroll: true });
    };
  }

  /** Parts that have not changed stay, with whatever is being typed or selected in them. */
  function show(fresh) {
    const wanted = sources(fresh);
    const parts = [...main.children];
    const kept = parts.filter((_, index) => shown[index] === wanted[index]);
    const stale = parts.filter((part) => !kept.includes(part));
    const selection = getSelection();
    if (!selection.isCollapsed && stale.some((part) => selection.containsNode(part, true))) return false;
    const restore = remember();
    [...fresh.children].forEach((part, index) => {
      if (!kept.includes(parts[index])) main.insertBefore(part, parts[index] ?? null);
    });
    stale.forEach((part) => part.remove());
    restore();
    shown = wanted;
    return true;
  }

  async function refresh() {
    if (!byId("live").checked) return warn("");
    if (document.hidden) return;
    const response = await fetch(location.href, { signal: AbortSignal.timeout(PATIENCE_MS) });
    if (!response.ok) return warn(`The server answers with status ${response.status}.`);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main");
    if (!show(fresh)) return warn("Updates wait while you have text selected.");
    current = new Date();
    warn("");
  }

  async function keepRefreshing() {
    await refresh().catch(() => warn("The server cannot be reached."));
    setTimeout(keepRefreshing, EVERY_MS);
  }

  setTimeout(keepRefreshing, EVERY_MS);
})();
