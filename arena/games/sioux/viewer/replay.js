// Sioux in the player: a frame for each event, and a link to each hunt.
"use strict";

(() => {
  const replay = JSON.parse(byId("replay").textContent);
  const frames = framesOf(replay);
  const board = new Board(replay);
  for (const frame of frames) {
    const { over, winter, hunt } = frame;
    frame.anchor = over ? "result" : `winter-${winter}${hunt ? `-hunt-${hunt}` : ""}`;
    frame.title = over ? "The result" : `Winter ${winter}${hunt ? `, hunt ${hunt}` : ""}`;
  }
  board.reserve(frames);
  startPlayer(frames, (frame, ms) => board.draw(frame, ms));
})();
