// A bot for Sioux. Edit `choose`; protocol.ts talks to the arena for you.
import { run, Turn } from "./protocol";

// Part of the game's state. The protocol lists the rest.
interface State {
  hands: string[][]; // by seat, as are the next three
  prey: number[][];
  totals: number[];
  points: number[];
  tied: number[] | null; // the two seats about to swap
}

// Return one of turn.legal. What you write with console.error goes to your log.
//
//   turn.state      the whole game: .hands, .prey, .totals, .points (each by seat), .table, ...
//   turn.events     what happened since your last turn
//   turn.random(n)  a whole number from 0 to n - 1; these repeat for the same seed
//   turn.memory     an object for your notes, empty at the start of each game
function choose(turn: Turn<State>): string {
  const legal = turn.legal;
  const totals = turn.state.totals;
  const mine = totals[turn.seat];

  if (turn.phase === "hunt") {
    // Your hand, in the order raven, 2 ... 13, shaman, hunter.
    // When behind, pick from its upper half.
    const skip = mine < Math.max(...totals) ? Math.floor(legal.length / 2) : 0;
    return legal[skip + turn.random(legal.length - skip)];
  }

  if (turn.phase === "shaman") {
    // Your shaman may be worth 6, 7 or 8. Take the most on offer.
    return legal[legal.length - 1];
  }

  if (turn.phase === "gift") {
    // The seats that you may demand a prey card from, then "decline".
    return legal[0];
  }

  // You tied for the highest card, and are about to swap prey with a rival.
  const rival = turn.state.tied!.find((seat) => seat !== turn.seat)!;
  const swapHurts = totals[rival] < mine;

  if (turn.phase === "challenge") {
    return swapHurts ? "challenge" : "accept";
  }

  // A duel: exactly one raven stops the swap. If you hold yours, it comes first.
  return legal[0] === "raven" && !swapHurts ? legal[1] : legal[0];
}

run(choose);
