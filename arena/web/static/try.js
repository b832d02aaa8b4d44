// A replay inside the editor: its frame grows to fit, and no link leads the frame elsewhere.
"use strict";

for (const link of document.querySelectorAll("a:not([href^='#'])")) {
  if (link.getAttribute("href") === document.currentScript.dataset.draft) link.removeAttribute("href");
  else link.target = "_blank";
}
if (frameElement) new ResizeObserver(() => (frameElement.height = Math.ceil(document.documentElement.getBoundingClientRect().height))).observe(document.body);
