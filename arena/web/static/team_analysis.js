// Why a team's bot loses. The server words it, and escapes every name.
"use strict";

(() => {
  let shown = null;

  async function analyse() {
    const label = (shown = byId("analysed").value);
    byId("analysis").replaceChildren(element("p", { class: "empty" }, label ? "The games are being studied." : "Your team has no bot yet."));
    if (!label) return;
    const html = await api(`team/bots/${label.replace("@", "/versions/")}/analysis.html`, { type: "text" });
    if (label === shown) byId("analysis").innerHTML = html;
  }

  document.addEventListener("teamchange", () => offer(byId("analysed"), versionChoices()));
  // A change is never dropped for being early, as a second click on a button is.
  byId("analysed").addEventListener("change", () => action(analyse)());
  byId("analyse").addEventListener("submit", action(analyse));
  // It reads thousands of games, so it is made again only when that is asked for.
  jobs.analysis = { refresh: () => shown === byId("analysed").value || analyse() };
})();
