// The replay's controls: buttons, slider, keys, the list of hunts, and the page's address.
"use strict";

(() => {
  const replay = JSON.parse(byId("replay").textContent);
  const frames = framesOf(replay);
  const board = new Board(replay);
  const last = frames.length - 1;
  const [viewer, slider, toggle, story] = ["viewer", "slider", "toggle", "story"].map(byId);
  const pace = () => 1 / byId("speed").value;
  let at = 0;
  let timer = null;
  let addressing = null;
  let storyAt = 0;
  let byPointer = false;

  const anchorOf = (frame) => (frame.over ? "result" : `winter-${frame.winter}${frame.hunt ? `-hunt-${frame.hunt}` : ""}`);
  const titleOf = (frame) => (frame.over ? "The result" : `Winter ${frame.winter}${frame.hunt ? `, hunt ${frame.hunt}` : ""}`);

  // By anchor: the hunt's first frame, and its entry in the story.
  const hunts = new Map();
  frames.forEach((frame, index) => {
    const anchor = anchorOf(frame);
    if (!hunts.has(anchor)) {
      const link = element("a", { href: `#${anchor}`, tabindex: -1 }, titleOf(frame));
      hunts.set(anchor, { first: index, entry: story.appendChild(element("li", {}, link)) });
    }
    hunts.get(anchor).entry.append(element("p", {}, frame.text));
  });
  const starts = [...hunts.values()].map((hunt) => hunt.first);

  function show(index, animated = false) {
    at = Math.max(0, Math.min(index, last));
    const frame = frames[at];
    const { entry } = hunts.get(anchorOf(frame));
    board.draw(frame, animated ? 650 * pace() : 0);
    byId("moment").textContent = titleOf(frame);
    byId("sentence").textContent = frame.text;
    slider.value = at;
    slider.setAttribute("aria-valuetext", titleOf(frame));
    story.querySelector("[aria-current]")?.removeAttribute("aria-current");
    entry.setAttribute("aria-current", "step");
    if (timer !== null && story.scrollTop !== storyAt) return; // The reader has scrolled away.
    story.scrollTop = entry.offsetTop - story.clientHeight / 3;
    storyAt = story.scrollTop;
  }

  function move(index) {
    show(index, Math.abs(index - at) === 1 || frames[index]?.type === "reveal");
    // Browsers limit how often a page may change its address.
    clearTimeout(addressing);
    addressing = setTimeout(() => history.replaceState(null, "", `#${anchorOf(frames[at])}`), 150);
  }

  function setPlaying(playing) {
    clearTimeout(timer);
    const advance = () => {
      move(at + 1);
      setPlaying(at < last);
    };
    // Long enough to read the sentence.
    timer = playing ? setTimeout(advance, (700 + 16 * frames[at].text.length) * pace()) : null;
    toggle.setAttribute("aria-label", playing ? "Pause" : "Play");
    toggle.replaceChildren(shape(playing ? "pause" : "play"));
  }

  function go(index) {
    setPlaying(false);
    move(index);
  }

  const actions = {
    previous: () => go(at - 1),
    next: () => go(at + 1),
    "previous-hunt": () => go(starts.findLast((start) => start < at) ?? 0),
    "next-hunt": () => go(starts.find((start) => start > at) ?? last),
    toggle() {
      const playing = timer === null;
      if (playing) move(at < last ? at + 1 : 0);
      setPlaying(playing);
    },
  };
  for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
  slider.addEventListener("input", () => go(Number(slider.value)));

  // A control that was clicked hands the keys back. One reached by Tab keeps them.
  const release = () => byPointer && viewer.focus({ preventScroll: true });
  viewer.addEventListener("pointerdown", () => (byPointer = true));
  viewer.addEventListener("click", (event) => event.target.closest("button") && release());
  byId("speed").addEventListener("change", release);

  document.addEventListener("keydown", (event) => {
    byPointer = false;
    // A key that means something to the browser, or to what has the focus, is left to it.
    if (event.altKey || event.ctrlKey || event.metaKey || event.target.closest(".find, .scroll")) return;
    if (event.key === " " && event.target.closest("button, select")) return;
    const action = {
      " ": actions.toggle,
      ArrowLeft: actions[event.shiftKey ? "previous-hunt" : "previous"],
      ArrowRight: actions[event.shiftKey ? "next-hunt" : "next"],
      Home: () => go(0),
      End: () => go(last),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  });

  function bringIntoView() {
    const { top, bottom } = viewer.querySelector(".stage").getBoundingClientRect();
    if (top < 0 || bottom > innerHeight) viewer.scrollIntoView();
  }

  function followAddress() {
    const hunt = hunts.get(location.hash.slice(1));
    clearTimeout(addressing);
    setPlaying(false);
    show(hunt?.first ?? (location.hash ? at : 0), Boolean(hunt));
    if (hunt) bringIntoView();
  }
  window.addEventListener("hashchange", followAddress);
  story.addEventListener("click", (event) => event.target.hash === location.hash && followAddress());

  slider.max = last;
  board.reserve(frames);
  viewer.hidden = false;
  followAddress();
})();
