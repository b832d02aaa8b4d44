// The controls of every replay: buttons, slider, keys, the story beside it, and the page's address.
"use strict";

/** Takes up the room of its content, unseen. */
function reserved(...content) {
  return element("div", { class: "reserved", "aria-hidden": true }, ...content);
}

/**
 * Each frame has an `anchor`, a `title` and a `text`. Those that share an anchor are one part of the
 * story, and a skip passes `stride` parts. `draw(frame, ms)` shows a frame, and may take `ms` for it.
 */
function startPlayer(frames, draw, stride = 1) {
  const MOST_RESERVED = 200;
  const MOST_READ = 300;
  const last = frames.length - 1;
  const [viewer, slider, toggle, story] = ["viewer", "slider", "toggle", "story"].map(byId);
  const pace = () => 1 / byId("speed").value;
  let at = 0;
  let timer = null;
  let addressing = null;
  let storyAt = 0;
  let byPointer = false;

  // By anchor: the part's first frame, and its entry in the story.
  const parts = new Map();
  frames.forEach(({ anchor, title, text }, index) => {
    if (!parts.has(anchor)) {
      const link = element("a", { href: `#${anchor}`, tabindex: -1 }, title);
      parts.set(anchor, { first: index, entry: story.appendChild(element("li", {}, link)) });
    }
    parts.get(anchor).entry.append(element("p", {}, text));
  });
  const starts = [...parts.values()].map((part) => part.first).filter((_, number) => number % stride === 0);

  function show(index, animated = false) {
    at = Math.max(0, Math.min(index, last));
    const frame = frames[at];
    const { entry } = parts.get(frame.anchor);
    draw(frame, animated ? 650 * pace() : 0);
    byId("moment").textContent = frame.title;
    byId("sentence").textContent = frame.text;
    slider.value = at;
    slider.setAttribute("aria-valuetext", frame.title);
    story.querySelector("[aria-current]")?.removeAttribute("aria-current");
    entry.setAttribute("aria-current", "step");
    byId("sentence").parentElement.scrollTop = 0;
    if (timer !== null && story.scrollTop !== storyAt) return; // The reader has scrolled away.
    story.scrollTop = entry.offsetTop - story.clientHeight / 3;
    storyAt = story.scrollTop;
  }

  /** Scrolls the foot of the board out from under the controls, which stay where they are. */
  function uncover() {
    const [stage, desk] = [".stage", ".desk"].map((part) => viewer.querySelector(part));
    const { top, bottom } = stage.getBoundingClientRect();
    const covered = bottom - parseFloat(getComputedStyle(stage).paddingBottom) - stage.clientTop - desk.getBoundingClientRect().bottom;
    if (top > 1 && covered > 1) scrollBy(0, Math.min(top, covered));
  }

  function move(index) {
    show(index, Math.abs(index - at) === 1 || (index > 0 && starts.includes(index)));
    // Browsers limit how often a page may change its address.
    clearTimeout(addressing);
    addressing = setTimeout(() => history.replaceState(null, "", `#${frames[at].anchor}`), 150);
  }

  function setPlaying(playing) {
    clearTimeout(timer);
    const advance = () => {
      move(at + 1);
      setPlaying(at < last);
    };
    // Long enough to read the sentence.
    timer = playing ? setTimeout(advance, (700 + 16 * Math.min(frames[at].text.length, MOST_READ)) * pace()) : null;
    // The style picks the icon. If it were replaced between press and release, the click would be lost.
    toggle.setAttribute("aria-label", playing ? "Pause" : "Play");
  }

  function go(index) {
    setPlaying(false);
    move(index);
    uncover();
  }

  const actions = {
    previous: () => go(at - 1),
    next: () => go(at + 1),
    "skip-back": () => go(starts.findLast((start) => start < at) ?? 0),
    skip: () => go(starts.find((start) => start > at) ?? last),
    toggle() {
      const playing = timer === null;
      if (playing) move(at < last ? at + 1 : 0);
      setPlaying(playing);
      uncover();
    },
  };
  for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
  slider.addEventListener("input", () => go(Number(slider.value)));

  // A control that was clicked hands the keys back. One reached by Tab keeps them.
  const release = () => byPointer && viewer.focus({ preventScroll: true });
  viewer.addEventListener("pointerdown", () => (byPointer = true));
  viewer.addEventListener("click", (event) => event.target.closest("button, .scroll") && release());
  byId("speed").addEventListener("change", release);

  document.addEventListener("keydown", (event) => {
    byPointer = false;
    // A key that means something to the browser, or to what has the focus, is left to it.
    if (event.altKey || event.ctrlKey || event.metaKey || event.target.closest(".find, .scroll")) return;
    if (event.key === " " && event.target.closest("button, select")) return;
    const action = {
      " ": actions.toggle,
      ArrowLeft: actions[event.shiftKey ? "skip-back" : "previous"],
      ArrowRight: actions[event.shiftKey ? "skip" : "next"],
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
    const part = parts.get(location.hash.slice(1));
    clearTimeout(addressing);
    setPlaying(false);
    show(part?.first ?? (location.hash ? at : 0), Boolean(part));
    if (part) bringIntoView();
  }
  window.addEventListener("hashchange", followAddress);
  story.addEventListener("click", (event) => event.target.hash === location.hash && followAddress());

  // The longest sentences set the height, so that the controls stay put.
  const texts = [...new Set(frames.map((frame) => frame.text))].sort((a, b) => b.length - a.length);
  byId("sentence").after(...texts.slice(0, MOST_RESERVED).map((text) => reserved(text)));
  slider.max = last;
  viewer.hidden = false;
  followAddress();
}
