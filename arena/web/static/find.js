// The search boxes: a bot by its name, team or author, or a game by its number.
"use strict";

(() => {
  const MOST = 8;
  const root = document.currentScript.dataset.root;
  const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const remark = (text) => element("p", { class: "note" }, text);
  let loading = null;

  // A script, since a page opened from disk may fetch nothing.
  const loadDirectory = () =>
    new Promise((resolve) => {
      const script = element("script", { src: `${root}directory.js` });
      script.onload = script.onerror = () => resolve(window.directory);
      document.head.append(script);
    });

  function games(text, { replays }) {
    const number = Number(/^(?:game\s*|#)?(\d{1,15})$/.exec(text)?.[1]);
    if (!number) return [];
    if (replays && !replays.includes(number)) return [remark(`This site has no replay of game ${number}.`)];
    return [element("a", { href: `${root}games/${number}.html` }, `Game ${number}`)];
  }

  function bots(text, directory, address) {
    const isExact = ([, name]) => plain(name) === text;
    const found = directory.bots.filter(([, ...words]) => words.some((each) => plain(each).includes(text)));
    const links = found
      .sort((a, b) => isExact(b) - isExact(a))
      .slice(0, MOST)
      .map(([slug, name, makers]) =>
        element("a", { href: root + address.replace("*", slug) }, name, element("small", { class: "byline" }, makers)),
      );
    return found.length > MOST ? [...links, remark(`And ${found.length - MOST} more. Type on.`)] : links;
  }

  async function search(form) {
    const directory = await (loading ??= loadDirectory());
    const text = plain(form.querySelector("input").value.trim());
    let found = [];
    if (!directory) {
      loading = null;
      found = [remark("The list of bots did not load. Try again.")];
    } else if (text) {
      found = [...games(text, directory), ...bots(text, directory, form.dataset.address)];
      if (!found.length) found = [remark("No bot, team or author has that name.")];
    }
    form.querySelector(".found").replaceChildren(...found);
  }

  const inSearchBox = (type, handle) =>
    document.addEventListener(type, (event) => {
      const form = event.target.closest(".find");
      if (form) handle(form, event);
    });

  // Bots come and go on a live site, so each new search asks again.
  inSearchBox("focusin", (_, event) => event.target.matches("input") && (loading = null));
  inSearchBox("input", search);
  inSearchBox("submit", async (form, event) => {
    event.preventDefault();
    await search(form);
    form.querySelector(".found > a:first-child")?.click();
  });
})();
