// These are plain scripts, not modules, as browsers refuse modules on a page opened from disk.
"use strict";

function byId(id) {
  return document.getElementById(id);
}

/** A new element. Children that are strings stay text, whatever they hold. */
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.filter((child) => child || child === 0));
  return made;
}

function ordinal(place) {
  return ["1st", "2nd", "3rd"][place - 1] ?? `${place}th`;
}
