// A team's games, with their logs.
"use strict";

const gameLink = (id) => element("a", { href: `games/${id}.html` }, `Game ${id}`);
const faultWords = (fault) => (fault ? [" ", tag(fault.kind, "bad"), ` ${fault.detail}`] : []);

async function showLogs(id, place) {
  try {
    const logs = await api(`games/${id}/logs`);
    const parts = logs.flatMap((each) => [logs.length > 1 && element("p", {}, `${versionName(each)}, seat ${each.seat}`), printed(each.log || "It printed nothing.")]);
    place.replaceChildren(...parts.filter(Boolean));
  } catch (error) {
    const again = button("Try again", "Try again", () => showLogs(id, place));
    place.replaceChildren(element("p", {}, error.message, " ", again));
  }
}

function logsOf(id) {
  const place = element("div", {});
  const details = element("details", {}, element("summary", {}, "Log"), place);
  details.addEventListener("toggle", () => details.open && !place.querySelector("pre") && showLogs(id, place));
  return details;
}

(() => {
  const games = new Listing("games", "team/games", 10, (rows) => showList("games", rows, gameItem, "No such game yet."));
  const filters = byId("filters");

  function gameItem(game) {
    const ended = { places: game.seats.map(({ place }) => place), points: game.seats.map(({ points }) => points) };
    const results = game.seats.map(
      (seat, at) => session.team.bots.includes(seat.bot) && element("p", {}, `${versionName(seat)} ${finish(ended, at, seat.fault)}`, ...faultWords(seat.fault)),
    );
    const about = element("div", {}, gameLink(game.id), " ", !game.rated && tag("unrated"), " ", when(game.played_at));
    return element("li", {}, about, element("div", {}, ...results, logsOf(game.id)));
  }

  /** The address holds the filters, so that the list and the form agree after Back or a reload. */
  function loadGames() {
    const asked = new URLSearchParams(location.search);
    for (const select of filters.querySelectorAll("select")) {
      select.value = asked.get(select.name) ?? "";
      if (select.selectedIndex < 0) select.selectedIndex = 0;
    }
    filters.elements.faults.checked = asked.has("faults");
    games.query = chosenFilters();
    return games.load();
  }

  const chosenFilters = () => Object.fromEntries([...new FormData(filters)].filter(([, value]) => value));

  async function filter() {
    history.replaceState(null, "", `?${new URLSearchParams(chosenFilters())}${location.hash}`);
    await loadGames();
  }

  function showAskedLog() {
    const id = /^#game-(\d{1,15})$/.exec(location.hash)?.[1];
    byId("asked-log").hidden = !id;
    showRows(byId("asked-log"), id ? [id] : [], () => {
      const place = element("div", {});
      showLogs(id, place);
      return element("div", {}, element("h3", {}, "Your log of ", gameLink(id)), place);
    });
  }

  /** The ladder plays so fast that the game being read would soon be pushed out. */
  const isBeingRead = () => games.rows.length && (filters.getBoundingClientRect().top < 0 || byId("games").querySelector("[open], :focus-visible"));

  function refresh() {
    showAskedLog();
    return isBeingRead() || loadGames();
  }

  document.addEventListener("teamchange", () => {
    offer(filters.elements.bot, [["", "any"], ...session.team.bots.map((bot) => [bot, bot]), ...versionChoices()]);
    offer(filters.elements.tournament, [["", "any, or none"], ...session.choices.tournaments]);
  });
  // A change is never dropped for being early, as a second click on a button is.
  filters.addEventListener("change", () => action(filter)());
  filters.addEventListener("submit", action(filter));
  jobs.games = { refresh };
})();
