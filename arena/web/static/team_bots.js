// A team's bots: the finalist, the version that plays, notes, downloads and retirement.
"use strict";

const ownBots = (() => {
  const playing = (bot) => session.versions.find((each) => each.bot === bot && each.latest);
  const whyOut = (bot) => ["disqualified", "withdrawn", "retired"].find((state) => playing(bot)?.[state]);

  function finalist() {
    const { nominee, nominated, passed_over: passed } = session.team;
    const instead = passed ? `You nominated ${passed}, but it is ${whyOut(passed)}. ` : "";
    if (!nominee) return `${instead}Your team has no bot for a final yet.`;
    const why = nominated ? "which you nominated" : "your newest bot";
    return `${instead}Your finalist is ${versionName(playing(nominee))}, ${why}.`;
  }

  async function change(bot, query) {
    await api(`team/bots/${bot}`, { method: "PATCH", query });
    await load();
    byId(`bot-${bot}`).focus();
  }

  async function download(version) {
    const files = await (await request(`uploads/${version.upload}/source`)).blob();
    const href = URL.createObjectURL(files);
    element("a", { href, download: `${version.bot}-v${version.version}.zip` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }

  function versionItem(version) {
    const name = versionName(version);
    const longest = byId("bots").dataset.longestNote;
    const note = element("input", { "aria-label": `Note on ${name}`, placeholder: "A note", maxlength: longest, value: version.note });
    const choose = async () => {
      await change(version.bot, { version: version.version });
      return `${name} is now the current version.`;
    };
    const form = element(
      "form",
      { class: "row", autocomplete: "off" },
      note,
      element("button", { "aria-label": `Save note on ${name}` }, "Save note"),
      version.upload && button("Download", `Download ${name}`, () => download(version)),
      !session.team.closed && !version.latest && button("Play this", `Play this version: ${name}`, choose),
    );
    const save = async () => {
      const route = `team/bots/${version.bot}/versions/${version.version}/note`;
      await request(route, { method: "PUT", query: { text: note.value } });
      note.defaultValue = note.value;
      return `The note on ${name} is saved.`;
    };
    form.addEventListener("submit", action(save));
    const games = `, ${version.games} rated game${version.games === 1 ? "" : "s"}`;
    const about = element("div", {}, `Version ${version.version} `, version.latest && tag("current", "accepted"), " ", when(version.submitted_at, games));
    return element("li", {}, about, form);
  }

  function botSection(bot) {
    const { retired } = playing(bot);
    const toggle = async () => {
      await change(bot, { retired: !retired });
      return `${bot} ${retired ? "plays again" : "is retired"}. ${finalist()}`;
    };
    const verb = retired ? "Bring back" : "Retire";
    const title = element("h3", { id: `bot-${bot}`, tabindex: -1 }, bot, " ", whyOut(bot) && tag(whyOut(bot), "bad"));
    const versions = session.versions.filter((each) => each.bot === bot).reverse();
    return element(
      "section",
      { class: "own-bot" },
      element("div", { class: "row" }, title, !session.team.closed && button(verb, `${verb} ${bot}`, toggle)),
      element("ul", { class: "games" }, ...versions.map(versionItem)),
    );
  }

  function showBots() {
    const notes = () => [...byId("bots").querySelectorAll("input")];
    const typed = notes().filter((note) => note.value !== note.defaultValue);
    const none = element("p", { class: "empty" }, "Upload your first bot above.");
    byId("bots").replaceChildren(...(session.team.bots.length ? session.team.bots.map(botSection) : [none]));
    for (const { value, ariaLabel } of typed) notes().find((note) => note.ariaLabel === ariaLabel).value = value;
  }

  function showNomination() {
    const { bots, closed, nominee, nominated, passed_over: passed } = session.team;
    byId("finalist").textContent = finalist();
    byId("finalist").className = passed ? "warning" : "";
    byId("nomination").hidden = Boolean(closed) || bots.length < 2;
    offer(byId("nominee"), [["", "our newest bot"], ...bots.filter((bot) => !whyOut(bot)).map((bot) => [bot, bot])]);
    byId("nominee").value = nominated ? nominee : "";
  }

  /** A team may have a deadline of its own. */
  function showDeadline() {
    const { closed, deadline } = session.team;
    Object.assign(byId("closed"), { textContent: closed, hidden: !closed });
    byId("own-deadline").hidden = !deadline;
    byId("own-deadline").textContent = deadline && `Your team's own deadline is ${inUtc(deadline)}.`;
  }

  function pauseNotice([bot, reason]) {
    const name = versionName(playing(bot));
    const resume = async () => {
      await change(bot, { version: playing(bot).version });
      return `${name} plays again.`;
    };
    return element(
      "p",
      { class: "warning" },
      element("b", {}, `The ladder has paused ${name}. `),
      `${reason} Read its logs under “Games and logs”, and upload a fixed version. Meanwhile it gets one try an hour. `,
      !session.team.closed && button("Try it again now", `Try it again now: ${name}`, resume),
    );
  }

  let polls = 0;

  /** Now and then, as the ladder may pause a bot while the page is open. */
  async function poll() {
    if (!session.team || document.hidden || ++polls % 10) return;
    if (JSON.stringify((await api("team")).paused) !== JSON.stringify(session.team.paused)) await load();
  }

  async function load() {
    // In this order, every bot of the team has its versions.
    const team = await api("team");
    Object.assign(session, { versions: (await rowsOf("team/versions")).rows, team });
    showDeadline();
    byId("paused").replaceChildren(...Object.entries(team.paused).map(pauseNotice));
    showNomination();
    showBots();
    document.dispatchEvent(new Event("teamchange"));
  }

  async function nominate() {
    const bot = byId("nominee").value;
    await api("team/nominee", { method: "PUT", query: bot ? { bot } : {} }).catch((error) => {
      showNomination();
      throw error;
    });
    await load();
    return `Saved. ${finalist()}`;
  }

  byId("nomination").addEventListener("submit", action(nominate));
  return { load, poll, finalist };
})();
