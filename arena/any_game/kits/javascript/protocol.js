// Talks to the arena: one JSON object a line, on stdin and stdout. You need not edit this.
"use strict";

const readline = require("readline");

// Math.random takes no seed, so this is SplitMix64.
function seededRandom(seed) {
  let state = BigInt(seed);
  return (n) => {
    state = BigInt.asUintN(64, state + 0x9e3779b97f4a7c15n);
    let bits = BigInt.asUintN(64, (state ^ (state >> 30n)) * 0xbf58476d1ce4e5b9n);
    bits = BigInt.asUintN(64, (bits ^ (bits >> 27n)) * 0x94d049bb133111ebn);
    return Number((bits ^ (bits >> 31n)) % BigInt(n));
  };
}

function reply(request, action) {
  process.stdout.write(JSON.stringify({ id: request.id, action }) + "\n");
}

// Plays games until stdin closes, calling choose(turn) for each decision.
function run(choose) {
  let random = seededRandom(0);
  let memory = {};
  readline.createInterface({ input: process.stdin }).on("line", (line) => {
    if (line.trim() === "") return;
    const request = JSON.parse(line);
    if (request.type === "start") {
      random = seededRandom(request.seed);
      memory = {};
      reply(request, "ready");
    } else if (request.type === "turn") {
      reply(request, choose({ ...request, random, memory }));
    }
  });
}

module.exports = { run };
