// Only the browser knows the site's public address. A page on a disk has none.
"use strict";

if (location.protocol !== "file:") {
  for (const each of document.querySelectorAll("[data-url]")) each.textContent = new URL(`./${each.dataset.url}`, location);
  byId("download-first").hidden = true;
}
