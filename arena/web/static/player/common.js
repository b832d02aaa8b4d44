// The replay of a game that has no viewer of its own: its pictures, or else its boards as text.
"use strict";

(async () => {
  const SVG = "http://www.w3.org/2000/svg";
  const [packed, position, picture, board] = ["frames", "position", "picture", "board"].map(byId);
  // In here, the picture's ids and classes cannot meet the page's.
  const canvas = picture.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet();
  canvas.adoptedStyleSheets = [sheet];

  /** The reverse of web/frames.py. */
  async function unpack() {
    const bytes = Uint8Array.from(atob(packed.textContent), (each) => each.charCodeAt(0));
    const lines = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
    let pieces = [];
    return lines.split("\n").slice(0, -1).map((line) => {
      const [anchor, title, text, isPicture, changes] = JSON.parse(line);
      pieces = changed(pieces, changes);
      return { anchor, title, text, isPicture, pieces };
    });
  }

  /** The reverse of web/changes.py. */
  function changed(before, changes) {
    const pieces = [];
    let at = 0;
    for (const change of changes) {
      if (typeof change === "string") pieces.push(change);
      else if (typeof change === "number") for (const end = at + change; at < end; ) pieces.push(before[at++]);
      else if (Array.isArray(change)) pieces.push(before[at++].replace(/[1-9][0-9]{0,8}|0/g, (number) => Number(number) + change.shift()));
      else if (change.head) pieces.push(before[at++].slice(0, change.head) + change.tail);
      else at += change.skip;
    }
    return pieces;
  }

  /** The outer element gives the namespace to a picture that names none. */
  function parsed({ pieces }) {
    return new DOMParser().parseFromString(`<svg xmlns="${SVG}">${pieces.join("")}</svg>`, "image/svg+xml").documentElement.firstChild;
  }

  function draw(frame) {
    [picture.hidden, board.hidden] = [!frame.isPicture, frame.isPicture];
    if (!frame.isPicture) {
      board.textContent = frame.pieces.join("");
      return;
    }
    const svg = parsed(frame);
    // reports/pictures.py has renamed the styles.
    sheet.replaceSync([...svg.querySelectorAll("metadata")].map((each) => each.textContent).join("\n"));
    for (const each of svg.parentNode.querySelectorAll("[data-style]")) each.style.cssText = each.dataset.style;
    Object.assign(svg.style, { display: "block", width: "100%", height: "100%" });
    svg.setAttribute("role", "img");
    svg.setAttribute("aria-label", svg.querySelector(":scope > title")?.textContent || "A picture of the position");
    canvas.replaceChildren(svg);
  }

  /** One size for the whole game, so that the controls stay put. */
  function reserve(frames) {
    const first = frames.find((frame) => frame.isPicture);
    if (first) {
      const box = parsed(first).viewBox.baseVal;
      position.style.aspectRatio = box?.width && box.height ? box.width / box.height : 1;
      byId("names").classList.toggle("coloured", frames.some(({ pieces }) => pieces.some((piece) => piece.includes("--hue-"))));
    } else {
      const lines = frames.map(({ pieces }) => pieces.filter((piece) => piece[0] === "\n").length + 1);
      position.style.setProperty("--lines", Math.max(...lines));
    }
  }

  const frames = await unpack();
  reserve(frames);
  startPlayer(frames, draw, 10);
})();
