// What the parts of a team's page share: the API, messages, and lists that keep up to date.
"use strict";

const session = { token: sessionStorage.getItem("token"), team: null, versions: [], choices: null };

/** Each part of the page by its name, with `refresh()`, and perhaps `isWaiting()` for something queued. */
const jobs = {};

/** With a `reason`, the token has ended, and text that is not yet saved waits for the next one. */
function signOut(reason) {
  session.team = null;
  sessionStorage.removeItem("token");
  if (reason) sessionStorage.setItem("signed out", reason);
  else sessionStorage.clear();
  history.replaceState(null, "", "team.html");
  location.reload(); // So nothing typed or shown is left for the next team.
}

/** Not `fetch`, which cannot tell how much of a body has been sent. */
function send(route, { method = "GET", query = {}, body, type = "json", onProgress }) {
  return new Promise((resolve, reject) => {
    const asked = new XMLHttpRequest();
    asked.open(method, `api/${route}?${new URLSearchParams(query)}`);
    asked.setRequestHeader("Authorization", `Bearer ${session.token}`);
    asked.responseType = type === "blob" ? type : "text";
    asked.onload = () => resolve(asked);
    asked.onerror = asked.ontimeout = () => reject(new Error("The server cannot be reached. Try again in a moment."));
    if (onProgress) asked.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    else asked.timeout = 60000;
    asked.send(body);
  });
}

/** The answer as JSON, or as the `type` "text" or "blob". */
async function api(route, options = {}) {
  const token = session.token;
  const { status, response } = await send(route, options);
  if (status < 300) return options.type ? response : JSON.parse(response || "null");
  const answer = await new Response(response).json().catch(() => null);
  const message = answer?.error?.message ?? `The server answered with status ${status}. Try again, or tell the organiser.`;
  if (status === 401 && token === session.token && !session.isReplacingToken) {
    if (session.team) signOut("You were signed out, because your team's token was revoked or replaced, or the team was removed. Ask your teammates whether they have a new token, or else the organiser.");
    sessionStorage.removeItem("token");
  }
  throw Object.assign(new Error(message), { isRefusal: status < 500 });
}

let fading = null;

function tell(problem, done = "") {
  byId("problem").textContent = problem;
  byId("done").textContent = done;
  clearTimeout(fading);
  fading = setTimeout(() => (byId("done").textContent = ""), 10000);
}

/** A handler that shows its failure, or the sentence that it returns. It never runs twice at once. */
function action(work) {
  let busy = false;
  return async (event) => {
    if (event?.type === "submit") event.preventDefault();
    if (busy) return;
    busy = true;
    tell("");
    try {
      const done = await work(event);
      if (done) tell("", done);
    } catch (error) {
      tell(error.message);
    } finally {
      busy = false;
    }
  };
}

/** Runs `work` one call after another, so that an older answer never replaces a newer one. */
function inTurn(work) {
  let last = Promise.resolve();
  return (...given) => (last = last.catch(() => {}).then(() => work(...given)));
}

function button(text, label, work) {
  const made = element("button", { type: "button", "aria-label": label }, text);
  made.addEventListener("click", action(work));
  return made;
}

async function download(upload, name) {
  const href = URL.createObjectURL(await api(`uploads/${upload}/source`, { type: "blob" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** In UTC, as on every other page and in the server's messages. */
function inUtc(time) {
  const [, day, month, year, clock] = new Date(time).toUTCString().split(" ");
  return `${Number(day)} ${month} ${year}, ${clock.slice(0, 5)} UTC`;
}

const when = (time, more = "") => element("small", { class: "byline" }, inUtc(time), more);
const tag = (text, kind = "") => element("span", { class: `tag ${kind}` }, text);
const printed = (text) => element("pre", { tabindex: 0 }, text);
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const versionName = ({ bot, version }) => `${bot} v${version}`;
const versionLabel = ({ bot, version }) => `${bot}@${version}`;

const pointsRank = () => session.choices.lowest_points !== null;
const inPoints = (points) => `${points.toLocaleString("en", { maximumFractionDigits: 6 })} point${points === 1 ? "" : "s"}`;
const countedPoints = (points, forfeited) => (forfeited ? session.choices.lowest_points : points);

/** Where points rank, a win alone would mislead. */
function finish({ places, points }, seat, forfeited) {
  const how = forfeited ? "forfeited" : placing(places, seat);
  return pointsRank() ? `${how}, with ${inPoints(countedPoints(points[seat], forfeited))}` : how;
}

/** Such as "won", "drew" or "came joint 2nd of 4". */
function placing(places, seat) {
  const isShared = places.filter((place) => place === places[seat]).length > 1;
  if (places.length === 2) return isShared ? "drew" : places[seat] === 1 ? "won" : "lost";
  if (places[seat] === 1) return isShared ? `drew for 1st of ${places.length}` : `won, 1st of ${places.length}`;
  return `came ${isShared ? "joint " : ""}${ordinal(places[seat])} of ${places.length}`;
}

/** The current versions first, and then the newest. */
function versionChoices(versions = session.versions) {
  const ordered = [...versions].reverse().sort((one, other) => other.latest - one.latest);
  return ordered.map((each) => [versionLabel(each), versionName(each)]);
}

/**
 * `choices` are pairs of a value and its text. What was chosen stays so, if it is still there.
 * If the select `follows`, and its first was chosen, then the new first is.
 */
function offer(parent, choices) {
  const select = parent.closest("select");
  const chosen = "follows" in select.dataset && !select.selectedIndex ? choices[0]?.[0] : select.value;
  if (String([...parent.children].map(({ value, text }) => [value, text])) === String(choices)) return;
  parent.replaceChildren(...choices.map(([value, text]) => element("option", { value }, text)));
  select.value = chosen;
  if (select.selectedIndex < 0) select.selectedIndex = 0;
}

/** Selected text stays selected, unless it has changed. */
function write(place, text) {
  if (place.textContent !== text) place.textContent = text;
}

const keys = new WeakMap();

/** Shows an item for each row. One whose key has not changed stays in place, with its focus and all that is typed or open in it. */
function showRows(list, rows, itemOf, keyOf = (row) => row) {
  const known = new Map([...list.children].map((item) => [keys.get(item), item]));
  const wanted = rows.map((row) => {
    const key = JSON.stringify(keyOf(row));
    const item = known.get(key) ?? itemOf(row);
    keys.set(item, key);
    return item;
  });
  [...list.children].forEach((item) => wanted.includes(item) || item.remove());
  wanted.forEach((item, at) => list.children[at] === item || list.insertBefore(item, list.children[at] ?? null));
  return wanted;
}

/** The newest rows of a route, for the list `id`. Its button adds older ones, and Back keeps them. */
class Listing {
  rows = [];
  query = {};

  constructor(id, route, step, show) {
    const count = () => Math.max(history.state?.[id] ?? 0, step);
    this.load = inTurn(async () => {
      const { rows, next } = await rowsOf(route, this.query, count());
      await show(rows);
      byId(`more-${id}`).hidden = next === null;
      this.rows = rows;
    });
    const more = () => {
      history.replaceState({ ...history.state, [id]: count() + step }, "");
      return this.load();
    };
    byId(`more-${id}`).addEventListener("click", action(more));
  }
}

function showList(id, rows, itemOf, none) {
  if (rows.length) showRows(byId(id), rows, itemOf);
  else showRows(byId(id), [none], () => element("li", { class: "none" }, none));
}

async function rowsOf(route, query = {}, count = Infinity) {
  const rows = [];
  let next;
  while (next !== null && rows.length < count) {
    const limit = Math.min(count - rows.length, 200);
    const page = await api(route, { query: { ...query, limit, ...(next && { cursor: next }) } });
    rows.push(...page.rows);
    next = page.next;
  }
  return { rows, next };
}

/** Every part follows from the event `teamchange`. */
const loadTeam = inTurn(async () => {
  // In this order, every bot of the team has its versions.
  const team = await api("team");
  Object.assign(session, { versions: (await rowsOf("team/versions")).rows, team });
  document.dispatchEvent(new Event("teamchange"));
});
