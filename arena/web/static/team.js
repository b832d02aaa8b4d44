// A team's page: sign in, load each part, and watch whatever is still queued.
"use strict";

(() => {
  async function load() {
    await ownBots.load();
    await Promise.all([ownUploads.load(), ownGames.load()]);
    const { title, pseudonym } = session.team;
    byId("team-name").textContent = pseudonym ? `${title}, shown to others as ${pseudonym}` : title;
    byId("signed-out").hidden = true;
    byId("team").hidden = false;
  }

  async function signIn() {
    session.token = byId("token").value.trim();
    if (/[^!-~]/.test(session.token)) throw new Error("The token has characters that no token has. Copy it again.");
    await load();
    sessionStorage.setItem("token", session.token);
    byId("sign-in").reset();
  }

  let outage = null;

  async function keepPolling() {
    try {
      await Promise.all([ownUploads.poll(), ownGames.poll(), ownBots.poll()]);
      if (byId("problem").textContent === outage) tell("");
      outage = null;
    } catch (error) {
      tell((outage = error.message));
    }
    setTimeout(keepPolling, 1000);
  }

  byId("sign-in").addEventListener("submit", action(signIn));
  document.addEventListener("signup", action(load));
  byId("sign-out").addEventListener("click", signOut);
  byId("problem").addEventListener("click", () => tell(""));
  byId("address").textContent = new URL(".", location).href;
  // Back may bring the page out of the browser's memory, with a team that has signed out since.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  if (session.token) action(load)();
  keepPolling();
})();
