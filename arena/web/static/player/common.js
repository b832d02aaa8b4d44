// The replay of a game that has no viewer of its own: its pictures, or else its boards as text.
"use strict";

(async () => {
  const SVG = "http://www.w3.org/2000/svg";
  const [packed, position, picture, board] = ["frames", "position", "picture", "board"].map(byId);
  // In here, the picture's ids and classes cannot meet the page's.
  const canvas = picture.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet();
  canvas.adoptedStyleSheets = [sheet];

  // The reverse of web/frames.py.
  const bytes = Uint8Array.from(atob(packed.textContent), (each) => each.charCodeAt(0));
  const lines = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
  const frames = lines.split("\n").slice(0, -1).map((line, number) => {
    const [anchor, title, text, isPicture, changes] = JSON.parse(line);
    return { number, anchor, title, text, isPicture, changes };
  });
  const made = [];

  /** They are made when they are first wanted, so that a long game opens sooner. */
  function piecesOf({ number }) {
    while (made.length <= number) made.push(changed(made.at(-1) ?? [], frames[made.length].changes));
    return made[number];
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
  function parsed(frame) {
    return new DOMParser().parseFromString(`<svg xmlns="${SVG}">${piecesOf(frame).join("")}</svg>`, "image/svg+xml").documentElement.firstChild;
  }

  function draw(frame) {
    [picture.hidden, board.hidden] = [!frame.isPicture, frame.isPicture];
    if (!frame.isPicture) {
      board.textContent = piecesOf(frame).join("");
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
  function reserve() {
    const first = frames.find((frame) => frame.isPicture);
    if (first) {
      const box = parsed(first).viewBox.baseVal;
      position.style.aspectRatio = box?.width && box.height ? box.width / box.height : 1;
      byId("names").classList.toggle("coloured", lines.includes("--hue-"));
    } else {
      const heights = frames.map((frame) => piecesOf(frame).filter((piece) => piece[0] === "\n").length + 1);
      position.style.setProperty("--lines", Math.max(...heights));
    }
  }

  reserve();
  startPlayer(frames, draw, 10);
})();
