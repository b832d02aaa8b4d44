// A team's uploads: say which bot a file is for, send it, and show the verdict.
"use strict";

const ownUploads = (() => {
  const NEW = "+"; // No bot has this name.
  const listing = new Listing("uploads", "uploads", uploadItem, "Nothing yet.");

  function outcome({ status, bot, version, replaced, new: isNew }) {
    if (status === "queued") return "It is being built and checked.";
    if (status !== "accepted") return "";
    if (isNew) return `Stored as ${bot}, version ${version}.`;
    if (replaced) return `Rolled back: these are the files of ${bot}, version ${version}, which took over from version ${replaced}.`;
    return `Unchanged: it is ${bot}, version ${version}.`;
  }

  function uploadItem(upload) {
    const words = [outcome(upload), upload.message].filter(Boolean).join("\n");
    const verdict = element(
      "div",
      {},
      element("p", {}, tag(upload.status, upload.status), " ", words),
      upload.output && element("pre", { tabindex: 0 }, upload.output),
    );
    return element("li", {}, element("div", {}, upload.filename, " ", when(upload.received_at)), verdict);
  }

  function showNaming() {
    byId("naming").hidden = byId("name").disabled = byId("upload-for").value !== NEW;
  }

  function showChoices() {
    byId("upload").hidden = Boolean(session.team.closed);
    const own = session.team.bots.map((bot) => [bot, `a new version of ${bot}`]);
    const wasAlone = byId("upload-for").length < 2;
    offer(byId("upload-for"), [...(own.length ? [["", "Choose…"]] : []), ...own, [NEW, "a new bot"]]);
    if (wasAlone) byId("upload-for").selectedIndex = 0;
    showNaming();
  }

  function chosenName() {
    if (byId("upload-for").value !== NEW) return byId("upload-for").value;
    const name = byId("name").value.trim();
    if (!name) throw new Error("Give the new bot a name.");
    const taken = session.team.bots.find((bot) => bot.toLowerCase() === name.toLowerCase());
    if (taken) throw new Error(`You have a bot called ${taken}. Choose “a new version of ${taken}”, or another name.`);
    return name;
  }

  async function contentOf(file) {
    const most = byId("upload").dataset.mostBytes;
    if (file.size > most) throw new Error(`An upload may have ${most >> 20} MB. Leave out what the bot does not need.`);
    return file.arrayBuffer().catch(() => {
      byId("file").value = "";
      throw new Error(`${file.name} has changed or moved since you chose it. Choose it again.`);
    });
  }

  async function upload() {
    const [file] = byId("file").files;
    const query = { filename: file.name, name: chosenName() };
    const body = await contentOf(file);
    // Asked first, as a server that refuses in the middle of a body may just hang up.
    const { refusal } = await api("team");
    if (refusal) throw new Error(refusal);
    await api("uploads", { method: "POST", query, body });
    byId("upload").reset();
    showNaming();
    await listing.load();
  }

  const waiting = () => listing.rows.filter(({ status }) => status === "queued" || status === "stalled");

  async function poll() {
    const before = waiting().map(({ id }) => id);
    if (!before.length) return;
    await listing.load();
    const accepted = listing.rows.find(({ id, status }) => before.includes(id) && status === "accepted");
    if (!accepted) return;
    await ownBots.load();
    tell("", `${outcome(accepted)} ${ownBots.finalist()}`);
  }

  document.addEventListener("teamchange", showChoices);
  byId("upload-for").addEventListener("change", showNaming);
  byId("upload").addEventListener("submit", action(upload));
  return { load: () => listing.load(), poll };
})();
