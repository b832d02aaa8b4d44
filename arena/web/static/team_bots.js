// A team's bots: the finalist, each version's Elo, the one that plays, notes, downloads and retirement.
"use strict";

const finalist = (() => {
  const VERDICT_TAGS = { better: "accepted", worse: "bad" };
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
    await loadTeam();
    byId(`bot-${bot}`).focus();
  }

  function strength({ progress, games }) {
    if (!progress) return element("p", { class: "strength" }, "It has no rated game in this season yet.");
    const [elo, low, high] = [progress.elo, progress.elo_low, progress.elo_high].map(Math.round);
    const { verdict, compared_with: other } = progress;
    const compared = verdict ? [" ", tag(verdict, VERDICT_TAGS[verdict]), VERDICT_TAGS[verdict] ? ` than version ${other}` : ` whether it beats version ${other}`] : [];
    return element("p", { class: "strength" }, element("b", {}, `Elo ${elo}`), ` (${low} to ${high}) in ${counted(games, "game")}`, ...compared);
  }

  function controls(version) {
    const name = versionName(version);
    const longest = byId("bots").dataset.longestNote;
    const note = element("input", { "aria-label": `Note on ${name}`, placeholder: "A note", maxlength: longest });
    const choose = async () => {
      await change(version.bot, { version: version.version });
      return `${name} is now the current version.`;
    };
    const form = element(
      "form",
      { class: "row", autocomplete: "off" },
      note,
      element("button", { "aria-label": `Save note on ${name}` }, "Save note"),
      button("Edit", `Edit ${name}`, () => jobs.editor.open(`versions/${versionLabel(version)}`)),
      version.upload && button("Download", `Download ${name}`, () => download(version.upload, `${version.bot}-v${version.version}.zip`)),
      button("Play this", `Play this version: ${name}`, choose),
    );
    const save = async () => {
      await api(`team/bots/${version.bot}/versions/${version.version}/note`, { method: "PUT", query: { text: note.value } });
      await loadTeam();
      form.reset();
      return `The note on ${name} is saved.`;
    };
    form.addEventListener("submit", action(save));
    return form;
  }

  function versionItem(version) {
    const about = element("div", {}, `Version ${version.version} `, tag("current", "accepted"), " ", when(version.submitted_at));
    return element("li", {}, about, element("div", {}, element("div", {}), controls(version)));
  }

  /** Only what has changed is touched, as somebody may be typing a note. */
  function showVersion(item, version) {
    const [figures, form] = item.lastChild.children;
    item.querySelector(".tag").hidden = !version.latest;
    showRows(figures, [version], strength, ({ progress, games }) => [progress, games]);
    form.firstChild.defaultValue = version.note;
    form.lastChild.hidden = Boolean(session.team.closed) || version.latest;
  }

  function heading({ bot, retired, withdrawn, out, closed }) {
    const toggle = async () => {
      await change(bot, { retired: !retired });
      return `${bot} ${retired ? "plays again" : "is retired"}. ${finalist()}`;
    };
    const verb = retired ? "Bring back" : "Retire";
    const title = element("h3", { id: `bot-${bot}`, tabindex: -1 }, bot, " ", out && tag(out, "bad"));
    return element("div", { class: "row" }, title, !closed && !withdrawn && button(verb, `${verb} ${bot}`, toggle));
  }

  function showBots() {
    const { bots, closed } = session.team;
    if (!bots.length) return showRows(byId("bots"), [null], () => element("p", { class: "empty" }, "Your team has no bot yet."));
    const sections = showRows(byId("bots"), bots, () => element("section", { class: "own-bot" }, element("div", {}), element("ul", { class: "games" })));
    sections.forEach(({ firstChild: top, lastChild: list }, at) => {
      const bot = bots[at];
      const versions = session.versions.filter((each) => each.bot === bot).reverse();
      showRows(top, [{ bot, retired: playing(bot).retired, withdrawn: playing(bot).withdrawn, out: whyOut(bot), closed }], heading);
      showRows(list, versions, versionItem, ({ version, upload }) => [version, upload]).forEach((item, at) => showVersion(item, versions[at]));
    });
  }

  let shownNominee = null;

  function showNomination() {
    const { bots, closed, nominee, nominated, passed_over: passed } = session.team;
    write(byId("finalist"), finalist());
    byId("finalist").className = passed ? "warning" : "";
    byId("nomination").hidden = Boolean(closed) || bots.length < 2;
    offer(byId("nominee"), [["", "our newest bot"], ...bots.filter((bot) => !whyOut(bot)).map((bot) => [bot, bot])]);
    const chosen = nominated ? nominee : "";
    if (chosen !== shownNominee) byId("nominee").value = shownNominee = chosen;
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

  async function nominate() {
    const bot = byId("nominee").value;
    await api("team/nominee", { method: "PUT", query: bot ? { bot } : {} }).catch((error) => {
      byId("nominee").value = shownNominee;
      throw error;
    });
    await loadTeam();
    return `Saved. ${finalist()}`;
  }

  document.addEventListener("teamchange", () => {
    showRows(byId("paused"), Object.entries(session.team.paused), pauseNotice, ([bot, reason]) => [versionLabel(playing(bot)), reason]);
    showNomination();
    showBots();
  });
  byId("nomination").addEventListener("submit", action(nominate));
  return finalist;
})();
