// A team's uploads: say which bot a file is for, send it, and show the verdict.
"use strict";

(() => {
  const NEW = "+"; // No bot has this name.
  const listing = new Listing("uploads", "uploads", 10, show);
  const isOpen = ({ status }) => status === "queued" || status === "stalled";
  /** By id, who is to hear of the uploads that this page has sent. */
  const watchers = new Map();

  function outcome({ status, bot, version, replaced, new: isNew }) {
    if (status === "queued") return "It is being built and checked.";
    if (status !== "accepted") return "";
    if (isNew) return `Stored as ${bot}, version ${version}.`;
    if (replaced) return `Rolled back: these are the files of ${bot}, version ${version}, which took over from version ${replaced}.`;
    return `Unchanged: it is ${bot}, version ${version}.`;
  }

  function verdictOn(upload) {
    const words = [outcome(upload), upload.message].filter(Boolean).join("\n");
    return element("div", {}, element("p", {}, tag(upload.status, upload.status), " ", words), upload.output && printed(upload.output));
  }

  function uploadItem(upload) {
    const { id, status, kept, filename, received_at: time } = upload;
    const again = status === "failed" && kept && button("Download", `Download the failed upload ${filename}`, () => download(id, filename));
    return element("li", {}, element("div", {}, filename, " ", when(time), again), verdictOn(upload));
  }

  async function show(rows) {
    const wasOpen = ({ id }) => !listing.rows.some((row) => row.id === id && !isOpen(row));
    // The rest of the page follows first, so that no part contradicts a verdict.
    if (rows.some((row) => row.status === "accepted" && wasOpen(row))) await loadTeam();
    showList("uploads", rows, uploadItem, "Nothing yet.");
    for (const row of rows.filter(({ id }) => watchers.has(id))) {
      watchers.get(row.id)(row);
      if (!isOpen(row)) watchers.delete(row.id);
      if (row.status === "accepted") tell("", `${outcome(row)} ${finalist()}`);
    }
  }

  function watch(upload, watcher = () => {}) {
    watchers.set(upload.id, watcher);
    return listing.load();
  }

  function showNaming() {
    byId("naming").hidden = byId("name").disabled = byId("upload-for").value !== NEW;
  }

  function showChoices() {
    byId("upload").hidden = Boolean(session.team.closed);
    const own = session.team.bots.map((bot) => [bot, asNewVersionOf(bot)]);
    const wasAlone = byId("upload-for").length < 2 && !byId("file").value;
    offer(byId("upload-for"), [...(own.length ? [["", "Choose…"]] : []), ...own, [NEW, "a new bot"]]);
    if (wasAlone) byId("upload-for").selectedIndex = 0;
    showNaming();
  }

  function asNewVersionOf(bot) {
    const isRetired = session.versions.some((each) => each.bot === bot && each.retired && !each.withdrawn);
    return `a new version of ${bot}${isRetired ? ", which brings it back from retirement" : ""}`;
  }

  async function contentOf(file) {
    if (file.size > session.choices.most_bytes) throw new Error(session.choices.too_large);
    return file.arrayBuffer().catch(() => {
      byId("file").value = "";
      throw new Error(`${file.name} has changed or moved since you chose it. Choose it again.`);
    });
  }

  async function sendFile(query, body) {
    const bar = element("progress", { value: 0, "aria-label": `Sending ${query.filename}` });
    const notice = element("p", { id: "sending", class: "warning" }, `Sending ${query.filename}. Stay on this page until it has arrived. `, bar);
    const warn = (event) => session.team && event.preventDefault();
    byId("jobs").after(notice);
    addEventListener("beforeunload", warn);
    try {
      // Asked first, as a server that refuses in the middle of a body may just hang up.
      const { refusal } = await api("team");
      if (refusal) throw new Error(refusal);
      return await api("uploads", { method: "POST", query, body, onProgress: (share) => (bar.value = share) });
    } finally {
      removeEventListener("beforeunload", warn);
      notice.remove();
    }
  }

  async function upload() {
    const [file] = byId("file").files;
    const isNew = byId("upload-for").value === NEW;
    const query = { filename: file.name, name: byId(isNew ? "name" : "upload-for").value.trim(), new: isNew };
    const sent = await sendFile(query, await contentOf(file));
    byId("upload").reset();
    showNaming();
    await watch(sent);
  }

  document.addEventListener("teamchange", showChoices);
  byId("upload-for").addEventListener("change", showNaming);
  byId("upload").addEventListener("submit", action(upload));
  jobs.uploads = { refresh: listing.load, isWaiting: () => watchers.size || listing.rows.some(isOpen), watch, verdictOn, asNewVersionOf };
})();
