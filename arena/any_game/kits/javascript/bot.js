// A bot that plays at random. Edit `choose`; protocol.js talks to the arena for you.
"use strict";

const { run } = require("./protocol.js");

// Return one of turn.legal. What you write with console.error goes to your log.
// In some games those are only examples. The rules then say which object or array to return.
//
//   turn.state      the game as your seat, turn.seat, sees it
//   turn.events     what happened since your last turn
//   turn.random(n)  a whole number from 0 to n - 1; these repeat for the same seed
//   turn.memory     an object for your notes, empty at the start of each game
function choose(turn) {
  return turn.legal[turn.random(turn.legal.length)];
}

run(choose);
