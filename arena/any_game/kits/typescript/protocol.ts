// Talks to the arena: one JSON object a line, on stdin and stdout. You need not edit this.
// For your editor to know Node's own modules: npm install --save-dev @types/node
import { createInterface } from "readline";

/** One decision, in a game whose state is a `State`. */
export interface Turn<State> {
  seat: number;
  phase: string;
  legal: string[];
  state: State;
  events: { type: string; [field: string]: unknown }[];
  time_left_ms: number;
  random(n: number): number;
  memory: Record<string, unknown>;
}

// Math.random takes no seed, so this is a 64-bit linear congruential generator.
function seededRandom(seed: number): (n: number) => number {
  let state = BigInt(seed);
  return (n) => {
    state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
    return Number(((state >> 32n) * BigInt(n)) >> 32n);
  };
}

/** Plays games until stdin closes, calling `choose` for each decision. */
export function run<State>(choose: (turn: Turn<State>) => unknown): void {
  let game = { random: seededRandom(0), memory: {} };
  createInterface({ input: process.stdin }).on("line", (line: string) => {
    const request = line.trim() === "" ? {} : JSON.parse(line);
    if (request.type === "start") game = { random: seededRandom(request.seed), memory: {} };
    else if (request.type !== "turn") return;
    const action = request.type === "start" ? "ready" : choose({ ...request, ...game });
    process.stdout.write(JSON.stringify({ id: request.id, action }) + "\n");
  });
}
