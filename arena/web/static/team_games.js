// A team's games with their logs, and its challenges.
"use strict";

const ownGames = (() => {
  const games = new Listing("games", "team/games", gameItem, "No such game yet.");
  const challenges = new Listing("challenges", "team/challenges", challengeItem, "None yet.");
  const filters = byId("filters");
  const gameLink = (id) => element("a", { href: `games/${id}.html` }, `Game ${id}`);

  async function showLogs(id, place) {
    try {
      const logs = await api(`games/${id}/logs`);
      const parts = logs.flatMap((each) => [
        logs.length > 1 && element("p", {}, `${versionName(each)}, seat ${each.seat}`),
        element("pre", { tabindex: 0 }, each.log || "It printed nothing."),
      ]);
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

  function gameItem(game) {
    const results = game.seats
      .filter((seat) => session.team.bots.includes(seat.bot))
      .map(({ place, fault, ...seat }) =>
        element("p", {}, `${versionName(seat)}: ${ordinal(place)} of ${game.seats.length} `, fault && tag(fault.kind, "bad"), fault && ` ${fault.detail}`),
      );
    const about = element("div", {}, gameLink(game.id), " ", !game.rated && tag("unrated"), " ", when(game.played_at));
    return element("li", {}, about, element("div", {}, ...results, logsOf(game.id)));
  }

  /** As the choice of rivals names it. The team's own bots have their short names on this page. */
  function seatName({ bot, version }) {
    const title = document.querySelector(`.rival > [value="${CSS.escape(bot)}"]`)?.textContent;
    return [element("bdi", {}, title && !session.team.bots.includes(bot) ? title : bot), ` v${version}`];
  }

  function challengeItem({ game, status, seats, message, received_at: time }) {
    const about = element("div", {}, game ? gameLink(game) : tag(status, status), " ", when(time));
    const table = element("p", {}, ...seats.flatMap((seat) => [", ", ...seatName(seat)]).slice(1), message && `\n${message}`);
    return element("li", {}, about, element("div", {}, table, game && logsOf(game)));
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
    history.replaceState(null, "", `?${new URLSearchParams(chosenFilters())}`);
    await loadGames();
  }

  /** A replay links here as team.html#game-12. */
  async function showAskedLog() {
    const id = /^#game-(\d{1,15})$/.exec(location.hash)?.[1];
    byId("asked-log").hidden = !id;
    if (!id) return;
    const place = element("div", {});
    byId("asked-log").replaceChildren(element("h2", {}, "Your log of ", gameLink(id)), place);
    await showLogs(id, place);
  }

  function showChoices() {
    const { bots, challenges_left: left } = session.team;
    const choiceOf = (each) => [versionLabel(each), versionName(each)];
    const newest = [...session.versions].reverse();
    const able = newest.filter((each) => !each.disqualified).sort((a, b) => b.latest - a.latest);
    offer(filters.elements.bot, [["", "any"], ...bots.map((bot) => [bot, bot]), ...newest.map(choiceOf)]);
    offer(byId("challenger"), able.map(choiceOf));
    document.querySelectorAll(".rival optgroup").forEach((group) => offer(group, able.map(choiceOf)));
    byId("challenges-left").textContent = left;
  }

  async function challenge() {
    const rivals = [...document.querySelectorAll(".rival")].filter(({ value }) => value).map(({ value }) => ["rival", value]);
    const query = [["bot", byId("challenger").value], ["games", byId("challenge-games").value], ...rivals];
    const { length } = await api("team/challenges", { method: "POST", query });
    await Promise.all([challenges.load(Math.max(length, 10)), ownBots.load()]);
    return length > 1 ? `${length} games are queued.` : "The game is queued.";
  }

  async function poll() {
    if (challenges.rows.some(({ status }) => status === "queued")) await Promise.all([challenges.load(), games.load()]);
  }

  document.addEventListener("teamchange", showChoices);
  addEventListener("hashchange", () => session.team && showAskedLog());
  // A change is never dropped for being early, as a second click on a button is.
  filters.addEventListener("change", () => action(filter)());
  filters.addEventListener("submit", action(filter));
  byId("challenge").addEventListener("submit", action(challenge));
  return { load: () => Promise.all([loadGames(), challenges.load(), showAskedLog()]), poll };
})();
