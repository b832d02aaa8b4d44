// A team's page: sign in, upload, and read the verdicts and the logs.
"use strict";

(() => {
  let token = sessionStorage.getItem("token");
  let polling = null;

  async function api(route, options = {}) {
    const headers = { Authorization: `Bearer ${token}` };
    const response = await fetch(`api/${route}`, { ...options, headers }).catch(() => {
      throw new Error("The server cannot be reached. Try again in a moment.");
    });
    const answer = await response.json().catch(() => null);
    if (response.ok) return answer;
    if (response.status === 401) signOut();
    throw new Error(answer?.error?.message ?? `The server answered with status ${response.status}. Tell the organiser.`);
  }

  /** A handler that shows its failure on the page. */
  const guarded = (work) => async (event) => {
    if (event?.type === "submit") event.preventDefault();
    byId("problem").hidden = true;
    try {
      await work(event);
    } catch (error) {
      Object.assign(byId("problem"), { textContent: error.message, hidden: false });
    }
  };

  const when = (time) => element("small", { class: "byline" }, new Date(time).toLocaleString());
  const tag = (text, kind) => element("span", { class: `tag ${kind}` }, text);
  const fill = (id, items, none) => byId(id).replaceChildren(...(items.length ? items : [element("li", { class: "none" }, none)]));

  function uploadItem(upload) {
    const outcome = {
      queued: "It is being built and checked.",
      accepted: `${upload.new ? "Stored as" : "Unchanged: it is"} ${upload.bot}, version ${upload.version}.`,
    }[upload.status];
    const verdict = element(
      "div",
      {},
      element("p", {}, tag(upload.status, upload.status), " ", outcome, outcome && upload.message && "\n", upload.message),
      upload.output && element("pre", { tabindex: 0 }, upload.output),
    );
    return element("li", {}, element("div", {}, upload.filename, " ", when(upload.received_at)), verdict);
  }

  function gameItem(game, own) {
    const results = game.seats
      .filter((seat) => own.includes(seat.bot))
      .map(({ bot, version, place, fault }) =>
        element("p", {}, `${bot} v${version}: ${ordinal(place)} of ${game.seats.length} `, fault && tag(fault.kind, "bad"), fault && ` ${fault.detail}`),
      );
    const logs = element("details", {}, element("summary", {}, "Log"));
    const showLogs = async () => {
      for (const { log } of await api(`games/${game.id}/logs`)) {
        logs.append(element("pre", { tabindex: 0 }, log || "It printed nothing."));
      }
    };
    logs.addEventListener("toggle", guarded(showLogs), { once: true });
    const link = element("a", { href: `games/${game.id}.html` }, `Game ${game.id}`);
    return element("li", {}, element("div", {}, link, " ", when(game.played_at)), element("div", {}, ...results, logs));
  }

  function showTeam(team) {
    byId("team-name").textContent = team.team;
    byId("nomination").hidden = team.bots.length < 2;
    const choices = team.bots.map((bot) => element("option", {}, bot));
    byId("nominee").replaceChildren(element("option", { value: "" }, "our newest bot"), ...choices);
    byId("nominee").value = team.nominated ? team.nominee : "";
    byId("sign-in").hidden = true;
    byId("team").hidden = false;
  }

  async function refresh() {
    clearTimeout(polling);
    const games = `team/games?limit=10&faults=${byId("faults").checked}`;
    const [team, uploads, played] = await Promise.all(["team", "uploads?limit=10", games].map((route) => api(route)));
    showTeam(team);
    fill("uploads", uploads.rows.map(uploadItem), "Nothing yet.");
    fill("games", played.rows.map((game) => gameItem(game, team.bots)), "None yet.");
    const waiting = uploads.rows.find(({ status }) => status === "queued" || status === "stalled");
    if (waiting) awaitVerdict(waiting);
  }

  function awaitVerdict(upload) {
    const look = async () => {
      const now = await api(`uploads/${upload.id}`).catch(() => upload);
      if (now.status !== upload.status) await guarded(refresh)();
      else if (token) awaitVerdict(upload);
    };
    clearTimeout(polling);
    polling = setTimeout(look, 1000);
  }

  async function signIn() {
    token = byId("token").value.trim();
    if (/[^!-~]/.test(token)) throw new Error("The token has characters that no token has. Copy it again.");
    await refresh();
    sessionStorage.setItem("token", token);
    byId("sign-in").reset();
  }

  function signOut() {
    token = null;
    sessionStorage.removeItem("token");
    byId("sign-in").hidden = false;
    byId("team").hidden = true;
  }

  async function upload({ target: form, submitter }) {
    const [file] = byId("file").files;
    // Asked first, as a server that refuses in the middle of a body may just hang up.
    const { refusal } = await api("team");
    if (refusal) throw new Error(refusal);
    if (file.size > form.dataset.mostBytes) {
      throw new Error(`An upload may have ${form.dataset.mostBytes >> 20} MB. Leave out what the bot does not need.`);
    }
    const query = new URLSearchParams({ filename: file.name, name: byId("name").value.trim() });
    submitter.disabled = true;
    await api(`uploads?${query}`, { method: "POST", body: file }).finally(() => (submitter.disabled = false));
    byId("file").value = "";
    await refresh();
  }

  async function nominate({ target: { value: bot } }) {
    await api(`team/nominee?${new URLSearchParams(bot ? { bot } : {})}`, { method: "PUT" }).finally(refresh);
  }

  byId("sign-in").addEventListener("submit", guarded(signIn));
  byId("sign-out").addEventListener("click", signOut);
  byId("upload").addEventListener("submit", guarded(upload));
  byId("nominee").addEventListener("change", guarded(nominate));
  byId("faults").addEventListener("change", guarded(refresh));
  byId("reload").addEventListener("click", guarded(refresh));
  byId("address").textContent = new URL(".", location).href;
  if (token) guarded(refresh)();
})();
