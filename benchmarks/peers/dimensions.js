// Matches a second under dimensions-ai: node dimensions.js MATCHES AT_ONCE
const path = require("node:path");
const { create, Design, Logger, Match } = require("dimensions-ai");

const ROUNDS = 70;
const SEATS = 4;
const LEGAL = ["raven", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11", "12", "13", "shaman"];

class Rounds extends Design {
  async initialize(match) {
    match.state = { round: 0, answers: 0 };
    await this.ask(match);
  }

  async update(match, commands) {
    match.state.answers += commands.length;
    if (++match.state.round === ROUNDS) return Match.Status.FINISHED;
    await this.ask(match);
  }

  async getResults(match) {
    return match.state;
  }

  ask(match) {
    return match.sendAll(JSON.stringify({ id: match.state.round, legal: LEGAL }));
  }
}

async function main(matches, atOnce) {
  const design = new Rounds("rounds", { engineOptions: { timeout: { max: 10_000 } } });
  const dimension = create(design, {
    activateStation: false,
    observe: false,
    loggingLevel: Logger.LEVEL.NONE,
    defaultMatchConfigs: { storeErrorLogs: false, storeReplay: false },
  });
  const bots = Array(SEATS).fill(path.join(__dirname, "dimensions_bot.py"));
  let left = matches;
  async function lane() {
    while (left-- > 0) {
      const { answers } = await dimension.runMatch(bots);
      if (answers !== ROUNDS * SEATS) throw new Error(`a match had ${answers} answers`);
    }
  }
  const started = performance.now();
  await Promise.all(Array.from({ length: atOnce }, lane));
  console.log((1000 * matches) / (performance.now() - started));
  process.exit(0);
}

main(...process.argv.slice(2).map(Number));
