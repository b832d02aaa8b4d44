// A team's challenges: each game's result, and the total.
"use strict";

(() => {
  // More than one challenge has, so that there is always a whole one to show.
  const challenges = new Listing("challenges", "team/challenges", 40, show);

  /** As the choice of rivals names it. The team's own bots have their short names on this page. */
  function titleOf({ bot }) {
    return session.team.bots.includes(bot) ? bot : (session.choices.rivals.find((rival) => rival.bot === bot)?.title ?? bot);
  }

  const seatName = (seated) => [element("bdi", {}, titleOf(seated)), ` v${seated.version}`];

  function total(games) {
    const count = (wanted) => games.filter(({ result, status }) => (result ?? status) === wanted).length;
    const others = { queued: "still to play", failed: "not played" };
    const parts = [...["won", "drawn", "lost"].map((each) => `${count(each)} ${each}`), ...Object.keys(others).filter(count).map((each) => `${count(each)} ${others[each]}`)];
    const repeats = games.filter(({ repeat }) => repeat).length;
    const note = ` ${counted(repeats, "game")} repeated an earlier one move for move, which tells nothing new and costs none of your allowance.`;
    return `${parts.join(", ")}.${meanPoints(games)}${repeats ? note : ""}`;
  }

  function meanPoints(games) {
    const scored = games.filter(({ game }) => game).map(({ points, seat, fault }) => countedPoints(points[seat], fault));
    const mean = scored.reduce((sum, each) => sum + each, 0) / scored.length;
    return pointsRank() && scored.length ? ` Its mean is ${inPoints(Number(mean.toPrecision(4)))}.` : "";
  }

  function gameItem({ game, status, message, places, points, seat, fault, repeat }) {
    const about = element("div", {}, game ? gameLink(game) : tag(status, status), " ", repeat && tag("repeat"));
    const result = element("p", {}, game ? `It ${finish({ places, points }, seat, fault)}` : message, ...faultWords(fault));
    return element("li", {}, about, element("div", {}, result, game && logsOf(game)));
  }

  function challengeItem([{ seats, seat, received_at: time }]) {
    const rivals = seats.filter((_, at) => at !== seat).flatMap((each) => [", ", ...seatName(each)]);
    const title = element("h3", {}, ...seatName(seats[seat]), " against ", ...rivals.slice(1), when(time));
    return element("section", { class: "challenge" }, title, element("p", { class: "total" }), element("ul", { class: "games" }));
  }

  function show(rows) {
    const firsts = rows.filter(({ id, series }) => id === series); // One without its first game is cut off.
    const whole = firsts.map((first) => rows.filter(({ series }) => series === first.id).reverse());
    if (!whole.length) return showRows(byId("challenges"), [null], () => element("p", { class: "empty" }, "None yet."));
    showRows(byId("challenges"), whole, challengeItem, ([first]) => [first.id, first.seats.map(titleOf)]).forEach(({ children: [, sum, list] }, at) => {
      write(sum, total(whole[at]));
      showRows(list, whole[at], gameItem);
    });
  }

  async function challenge() {
    const query = [["bot", byId("challenger").value], ["games", byId("challenge-games").value], ...chosenRivals(byId("challenge"))];
    const { length } = await api("team/challenges", { method: "POST", query });
    await Promise.all([challenges.load(), loadTeam()]);
    return length > 1 ? `${length} games are queued.` : "The game is queued.";
  }

  function showForm() {
    const most = session.choices.most_games;
    byId("challenge").hidden = !most;
    byId("no-challenges").hidden = Boolean(most);
    Object.assign(byId("challenge-games"), { max: most, defaultValue: Math.min(2, most) });
    offerBots(byId("challenger"), ableVersions());
    showRivals(byId("challenge"));
    write(byId("challenges-left"), String(session.team.challenges_left));
  }

  /** One with a message waits for the ladder, which may be away for long. */
  const isSoon = ({ status, message }) => status === "queued" && !message;

  document.addEventListener("teamchange", showForm);
  byId("challenge").addEventListener("submit", action(challenge));
  jobs.challenges = { refresh: challenges.load, isWaiting: () => !byId("job-challenges").hidden && challenges.rows.some(isSoon) };
})();
