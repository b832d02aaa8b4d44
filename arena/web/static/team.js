// A team's page: sign in, show the part that the address names, and keep it up to date.
"use strict";

(() => {
  const QUIET_SECONDS = 5;
  let current = null;

  /** A replay links here as team.html#game-12. */
  function askedJob() {
    const asked = location.hash.startsWith("#game-") ? "games" : location.hash.slice(2);
    if (byId(`job-${asked}`)) return asked;
    return current ?? (session.team.bots.length || session.team.closed ? "bots" : "editor");
  }

  async function showJob() {
    current = askedJob();
    if (!location.hash.startsWith("#game-")) history.replaceState(history.state, "", `#/${current}`);
    for (const link of byId("jobs").children) link.ariaCurrent = link.hash === `#/${current}` ? "page" : null;
    for (const part of document.querySelectorAll(".job")) part.hidden = part.id !== `job-${current}`;
    await jobs[current]?.refresh();
  }

  function showTeam() {
    const { title, pseudonym, closed, deadline, contest_deadline: usual } = session.team;
    write(byId("team-name"), pseudonym ? `${title}, shown to others as ${pseudonym}` : title);
    write(byId("closed"), closed ?? "");
    byId("closed").hidden = !closed;
    const which = deadline ? "Your team's own deadline" : "The deadline";
    write(byId("deadline"), (deadline ?? usual) && !closed ? `${which} is ${inUtc(deadline ?? usual)}.` : "");
  }

  async function load() {
    await loadTeam();
    byId("signed-out").hidden = true;
    byId("team").hidden = false;
    await Promise.all([showJob(), jobs.uploads.refresh()]);
    if (history.state?.scrolled) scrollTo(0, history.state.scrolled); // The browser tried before there was anything to show.
  }

  async function signIn() {
    session.token = byId("token").value.trim();
    if (/[^!-~]/.test(session.token)) throw new Error("The token has characters that no token has. Copy it again.");
    await api("team");
    sessionStorage.setItem("token", session.token);
    byId("sign-in").reset();
    await load();
    if (!byId("team").contains(document.activeElement)) byId("jobs").querySelector("[aria-current]").focus({ preventScroll: true });
  }

  let outage = null;
  let seconds = 0;

  async function refresh() {
    const isDue = ++seconds % QUIET_SECONDS === 0 && !document.hidden;
    const due = Object.keys(jobs).filter((name) => jobs[name].isWaiting?.() || (isDue && name === current));
    if (!isDue && !due.length) return;
    await Promise.all([isDue && loadChoices().then(loadTeam), ...due.map((name) => jobs[name].refresh())]);
    if (byId("problem").textContent === outage) tell("");
    outage = null;
  }

  async function keepRefreshing() {
    if (session.team) await refresh().catch((error) => outage === error.message || tell((outage = error.message)));
    setTimeout(keepRefreshing, 1000);
  }

  function leave() {
    if (jobs.editor.isUnsaved() && !confirm("Your last changes are not saved. Sign out all the same?")) return;
    signOut();
  }

  document.addEventListener("teamchange", showTeam);
  document.addEventListener("signup", action(load));
  byId("sign-in").addEventListener("submit", action(signIn));
  byId("sign-out").addEventListener("click", action(() => jobs.editor.save().then(leave, leave)));
  byId("problem").addEventListener("click", () => tell(""));
  addEventListener("hashchange", () => session.team && action(showJob)());
  for (const type of ["click", "beforeunload"]) addEventListener(type, () => session.team && history.replaceState({ ...history.state, scrolled: scrollY }, ""));
  // Back may bring the page out of the browser's memory, with a team that has signed out since.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  tell(sessionStorage.getItem("signed out") ?? "");
  sessionStorage.removeItem("signed out");
  if (session.token) action(load)();
  keepRefreshing();
})();
