// The editor on a team's page: open a draft, edit its files, try it and submit it.
"use strict";

(() => {
  const code = new CodeArea(byId("code"));
  const FIRST_KIT = byId("opened").querySelector("[value^='kits/']").value;
  const WAITING = { queued: "The game waits for its turn.", running: "The game is being played.", unknown: "The result will come when the server is back." };
  let draft = null;
  let drafts = [];
  let file = null;
  let listedAs = null;
  let deal = null;
  let versionsBefore = [];

  const ownBot = () => session.team.bots.find((bot) => bot.toLowerCase() === draft.name.toLowerCase());

  function showState() {
    const saved = draft.id ? "Saved for your team." : "";
    write(byId("saved"), draft.trouble ? `Not saved yet. ${draft.trouble}` : draft.isUnsaved ? "Saving…" : saved);
    byId("saved").className = draft.trouble ? "warning" : "";
    showDeleting();
    write(byId("submit-as"), `It is checked, and handed in as ${ownBot() ? jobs.uploads.asNewVersionOf(ownBot()) : "a new bot"}.`);
    if (listedAs !== draft.route) listDrafts().catch(() => {});
  }

  /** Any draft can be deleted, as a team that has too many cannot save or leave the open one. */
  const chosenDraft = () => (byId("opened").value === draft?.route ? (draft.id || draft.isUnsaved) && draft : drafts.find(({ id }) => byId("opened").value === `drafts/${id}`));
  const showDeleting = () => (byId("delete-draft").hidden = !chosenDraft());

  const listDrafts = inTurn(async () => {
    drafts = await Draft.list();
    // Its time would change the choice all the time, and close it on somebody who is choosing.
    const labelOf = ({ id, name, saved_at: time }) => `draft of ${name}, ${id === draft?.id ? "open here" : inUtc(time)}`;
    offer(byId("own-drafts"), drafts.map((each) => [`drafts/${each.id}`, labelOf(each)]));
    if (draft && listedAs !== draft.route) byId("opened").value = listedAs = draft.route;
    showDeleting();
    return drafts;
  });

  function showFile(path = Object.keys(draft.texts)[0]) {
    offer(byId("shown-file"), Object.keys(draft.texts).map((each) => [each, each]));
    byId("shown-file").value = file = path;
    byId("remove-file").disabled = Object.keys(draft.texts).length < 2;
    byId("code").disabled = path === undefined;
    code.show(draft.texts[path] ?? "");
  }

  function show(opened) {
    draft = opened;
    byId("draft-name").value = draft.name;
    const { length } = draft.others;
    write(byId("other-files"), length ? `Too large to edit here, or not text, but kept: ${draft.others.slice(0, 5).join(", ")}${length > 5 ? ` and ${length - 5} more` : ""}.` : "");
    report();
    showFile();
    showState();
  }

  async function openFirst() {
    const resumed = await Draft.resume(showState);
    if (resumed) return show(resumed);
    const [newest] = await listDrafts();
    const [version] = versionChoices(session.versions.filter(({ bot }) => bot === session.team.bots[0]));
    const wanted = newest ? `drafts/${newest.id}` : version ? `versions/${version[0]}` : FIRST_KIT;
    show(await Draft.open(wanted, showState).catch(() => Draft.open(FIRST_KIT, showState)));
  }

  const refresh = inTurn(() => (draft ? listDrafts() : openFirst()));

  async function open(route) {
    await refresh();
    await draft.save(); // Nothing replaces a text that is not safe.
    show(await Draft.open(route, showState));
    location.hash = "/editor";
  }

  async function deleteDraft() {
    const chosen = chosenDraft();
    if (!confirm(`Delete this draft of ${chosen.name} for your whole team?`)) return;
    if (chosen === draft) await draft.delete().then(async () => show(await Draft.open(FIRST_KIT, showState)));
    else await Draft.delete(chosen);
    listedAs = null;
    await listDrafts();
    byId("opened").focus();
    return "The draft is deleted.";
  }

  function addFile() {
    const path = prompt("The new file's name, such as helper.py")?.trim().replaceAll("\\", "/");
    if (!path) return;
    if (!/^\w[\w .-]*(\/\w[\w .-]*)*$/.test(path)) throw new Error("A file's name may have letters, digits, dots, hyphens and underscores, and / after a folder.");
    if (!Object.hasOwn(draft.texts, path)) draft.texts = { ...draft.texts, [path]: "" };
    draft.changed();
    showFile(path);
    byId("code").focus();
  }

  function removeFile() {
    if (!confirm(`Remove ${file} from this draft?`)) return;
    delete draft.texts[file];
    draft.changed();
    showFile();
    byId("shown-file").focus();
  }

  /** `said` is also read aloud. */
  function report(said = [], shown = []) {
    byId("said").replaceChildren(...said.filter(Boolean));
    byId("shown").replaceChildren(...shown.filter(Boolean));
  }

  function markFault({ file: path, line }) {
    if (path !== file) showFile(path);
    code.mark(line);
  }

  function showTry(result) {
    const { problem, output, game, seat, file: path, line } = result;
    const isMarked = line && Object.hasOwn(draft.texts, path);
    const goThere = () => {
      markFault(result);
      byId("code").focus();
    };
    const place = isMarked && button(`${path}, line ${line}`, `Go to ${path}, line ${line}`, goThere);
    const words = problem ? element("p", { class: "warning" }, place, place && "\n", problem) : element("p", { class: "verdict" }, `Your draft ${finish(result, seat)}.`);
    const log = output ? printed(output) : element("p", { class: "note" }, "It printed nothing. What it prints to stderr shows here.");
    report([words], [(game || output) && log, game && element("iframe", { src: game, title: "Replay of the try" })]);
    if (game) log.scrollTop = log.scrollHeight;
    if (isMarked) markFault(result);
    (log.isConnected ? log : words).scrollIntoView({ block: "nearest" });
  }

  async function tryIt() {
    const tried = draft;
    const waiting = (text) => byId("said").textContent === text || report([element("p", { class: "verdict" }, text)]);
    if (deal === null || !byId("same-deal").checked) deal = Math.floor(Math.random() * 2 ** 32);
    waiting(WAITING.running);
    try {
      const { key } = await tried.post("tries", [["deal", deal], ...chosenRivals(byId("try"))]);
      for (let looks = 1; tried === draft; looks++) {
        await new Promise((resolve) => setTimeout(resolve, Math.min(100 * looks, 1500)));
        const result = await api(`team/editor/tries/${key}`).catch((error) => (error.isRefusal ? Promise.reject(error) : { status: "unknown" }));
        if (tried !== draft) break;
        if (!WAITING[result.status]) return showTry(result);
        if (looks > 5) waiting(WAITING[result.status]);
      }
    } catch (error) {
      report();
      throw error;
    } finally {
      loadTeam().catch(() => {});
    }
  }

  async function submit() {
    const sent = await draft.post("upload", [["new", !ownBot()]]);
    const place = element("div", {});
    report([place]);
    await jobs.uploads.watch(sent, (upload) => {
      const plays = session.versions.some((each) => each.bot === upload.bot && !each.retired && !each.disqualified);
      const next = plays && element("p", {}, "Follow its rating under ", element("a", { href: "#/bots" }, "Versions"), ".");
      showRows(place, [upload], () => element("div", { class: "verdict" }, jobs.uploads.verdictOn(upload), next));
    });
    place.scrollIntoView({ block: "nearest" });
  }

  function edit(change) {
    if (!draft) return;
    change();
    draft.changed();
  }

  /** If the organiser renames its bot, a draft would otherwise be handed in as a new one. */
  function followRename() {
    const was = !ownBot() && versionsBefore.find(({ bot }) => bot.toLowerCase() === draft.name.toLowerCase());
    const now = was && session.versions.find(({ hash, submitted_at: time }) => hash === was.hash && time === was.submitted_at);
    if (now) byId("draft-name").value = draft.name = now.bot;
  }

  document.addEventListener("teamchange", () => {
    if (draft) followRename();
    versionsBefore = session.versions;
    offer(byId("own-versions"), versionChoices().map(([label, name]) => [`versions/${label}`, name]));
    write(byId("tries-left"), String(session.team.tries_left));
    showRivals(byId("try"), session.choices.first_rivals);
    byId("try").hidden = byId("try-key").hidden = !session.choices.has_tries;
    byId("no-tries").hidden = session.choices.has_tries;
    byId("try").parentElement.hidden = Boolean(session.team.closed);
    if (draft) showState();
  });
  byId("code").addEventListener("input", () => edit(() => (draft.texts[file] = byId("code").value)));
  byId("draft-name").addEventListener("input", () => edit(() => (draft.name = byId("draft-name").value.trim())));
  byId("shown-file").addEventListener("change", () => showFile(byId("shown-file").value));
  byId("opening").addEventListener("submit", action(() => open(byId("opened").value)));
  byId("opened").addEventListener("change", showDeleting);
  byId("delete-draft").addEventListener("click", action(deleteDraft));
  byId("add-file").addEventListener("click", action(addFile));
  byId("remove-file").addEventListener("click", action(removeFile));
  byId("try").addEventListener("submit", action(tryIt));
  byId("submit").addEventListener("submit", action(submit));
  byId("job-editor").addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || !["Enter", "s"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "s") action(() => draft.save())();
    else byId("try").requestSubmit();
  });
  // A reload loses nothing, but a page cannot tell that from the closing of its tab.
  addEventListener("beforeunload", (event) => session.team && draft?.isUnsaved && event.preventDefault());
  jobs.editor = { refresh, open, save: async () => draft?.save(), isUnsaved: () => draft?.isUnsaved };
})();
