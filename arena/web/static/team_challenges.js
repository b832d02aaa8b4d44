// A team's challenges: each game's result, and the total.
"use strict";

(() => {
  // More than one challenge has, so that there is always a whole one to show.
  const challenges = new Listing("challenges", "team/challenges", 40, show);

  /** As the choice of rivals names it. The team's own bots have their short names on this page. */
  function seatName({ bot, version }) {
    const title = document.querySelector(`.rival > [value="${CSS.escape(bot)}"]`)?.textContent;
    return [element("bdi", {}, title && !session.team.bots.includes(bot) ? title : bot), ` v${version}`];
  }

  function total(games) {
    const count = (wanted) => games.filter(({ result, status }) => (result ?? status) === wanted).length;
    const others = { queued: "still to play", failed: "not played" };
    const parts = [...["won", "drawn", "lost"].map((each) => `${count(each)} ${each}`), ...Object.keys(others).filter(count).map((each) => `${count(each)} ${others[each]}`)];
    const repeats = games.filter(({ repeat }) => repeat).length;
    const note = ` ${counted(repeats, "game")} repeated an earlier one move for move, which tells nothing new and costs none of your allowance.`;
    return `${parts.join(", ")}.${repeats ? note : ""}`;
  }

  function gameItem({ game, status, message, places, seat, fault, repeat }) {
    const about = element("div", {}, game ? gameLink(game) : tag(status, status), " ", repeat && tag("repeat"));
    const result = element("p", {}, game ? `It ${finish(places, seat, fault)}` : message, ...faultWords(fault));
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
    showRows(byId("challenges"), whole, challengeItem, ([first]) => first.id).forEach(({ children: [, sum, list] }, at) => {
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

  jobs.challenges = { refresh: challenges.load };
  if (!byId("challenge")) return;
  jobs.challenges.isWaiting = () => !byId("job-challenges").hidden && challenges.rows.some(({ status }) => status === "queued");
  document.addEventListener("teamchange", () => write(byId("challenges-left"), String(session.team.challenges_left)));
  byId("challenge").addEventListener("submit", action(challenge));
})();
