// What the parts of a team's page share: the API, messages, and lists that grow on request.
"use strict";

const session = { token: sessionStorage.getItem("token"), team: null, versions: [] };

function signOut() {
  sessionStorage.removeItem("token");
  location.replace("team.html"); // So nothing typed or shown is left for the next team.
}

async function request(route, { query = {}, ...options } = {}) {
  const headers = { Authorization: `Bearer ${session.token}` };
  const response = await fetch(`api/${route}?${new URLSearchParams(query)}`, { ...options, headers }).catch(() => {
    throw new Error("The server cannot be reached. Try again in a moment.");
  });
  if (response.ok) return response;
  if (response.status === 401) {
    if (session.team) signOut();
    sessionStorage.removeItem("token");
  }
  const answer = await response.json().catch(() => null);
  throw new Error(answer?.error?.message ?? `The server answered with status ${response.status}. Tell the organiser.`);
}

const api = async (route, options) => (await request(route, options)).json();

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
      tell("", await work(event));
    } catch (error) {
      tell(error.message);
    } finally {
      busy = false;
    }
  };
}

function button(text, label, work) {
  const made = element("button", { type: "button", "aria-label": label }, text);
  made.addEventListener("click", action(work));
  return made;
}

/** In UTC, as on every other page and in the server's messages. */
function inUtc(time) {
  const [, day, month, year, clock] = new Date(time).toUTCString().split(" ");
  return `${Number(day)} ${month} ${year}, ${clock.slice(0, 5)} UTC`;
}

const when = (time, more = "") => element("small", { class: "byline" }, inUtc(time), more);
const tag = (text, kind = "") => element("span", { class: `tag ${kind}` }, text);
const versionName = ({ bot, version }) => `${bot} v${version}`;
const versionLabel = ({ bot, version }) => `${bot}@${version}`;

/** `choices` are pairs of a value and its text. What was chosen stays so, if it is still there. */
function offer(parent, choices) {
  const select = parent.closest("select");
  const chosen = select.value;
  parent.replaceChildren(...choices.map(([value, text]) => element("option", { value }, text)));
  select.value = chosen;
  if (select.selectedIndex < 0) select.selectedIndex = 0;
}

/** The newest rows of a route, in the list `id`. Its button adds older ones. */
class Listing {
  rows = [];
  #items = new Map();
  #loads = 0;

  constructor(id, route, itemOf, none) {
    Object.assign(this, { id, route, itemOf, none, query: {} });
    byId(`more-${id}`).addEventListener("click", action(() => this.load(this.rows.length + 10)));
  }

  async load(count = Math.max(this.rows.length, 10)) {
    const turn = ++this.#loads;
    const { rows, next } = await rowsOf(this.route, this.query, count);
    if (turn !== this.#loads) return;
    // An item that has not changed stays in place, with its focus and its open log.
    const keys = rows.map((row) => JSON.stringify(row));
    this.#items = new Map(keys.map((key, at) => [key, this.#items.get(key) ?? this.itemOf(rows[at])]));
    const wanted = rows.length ? [...this.#items.values()] : [element("li", { class: "none" }, this.none)];
    const list = byId(this.id);
    [...list.children].forEach((item) => wanted.includes(item) || item.remove());
    wanted.forEach((item, at) => list.children[at] === item || list.insertBefore(item, list.children[at] ?? null));
    byId(`more-${this.id}`).hidden = next === null;
    this.rows = rows;
  }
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
