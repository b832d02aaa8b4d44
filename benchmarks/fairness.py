"""Are the clocks fair under load, and is a hung bot stopped in time?

    python benchmarks/fairness.py

A bot that needs half its limit sits with three rivals that spin for most of theirs, while four
times as many workers as cores play such games. Then bots hang, with no other game running.
The exit status is 1 if the careful bot loses on time, or a hung one gets twice its limit.
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path

from arena.records import GameSpec, Limits, Outcome, Slot, log_text
from arena.referee.runner import GameRunner
from arena.referee.seat import Request
from arena.rulesets import make_ruleset
from arena.sandbox.command import Command
from arena.sandbox.sandbox import Host, Sandbox
from arena.submissions.builder import Builder
from arena.submissions.submission import from_upload

RULES = make_ruleset(max_hunts=2)
RIVALS_SHARE = 0.8

# It logs the wall time of each move, which is what a plain stopwatch would charge at least.
THINKER = """
import sys, time
from arena.bot import run

def choose(turn):
    started, until = time.monotonic(), time.process_time() + {seconds}
    while time.process_time() < until:
        pass
    print(round(1000 * (time.monotonic() - started)))
    return turn.rng.choice(turn.legal)

run(choose)
"""
HANGS = {
    "sleeps": "time.sleep(600)",
    "naps": "while True: time.sleep(0.001)",
    "spins": "while True: pass",
    "stops itself": "os.kill(os.getpid(), signal.SIGSTOP)",
}
HANGER = """
import os, signal, time
from arena.bot import run

def choose(turn):
    {hang}

run(choose)
"""


class Timekeeper:
    """The last seat. It is asked right after the hung bot, and heard right after its verdict."""

    waited = 0.0

    def time_left_ms(self) -> int:
        return 0

    def ask(self, request: Request) -> None:
        self._request, self._asked = request, time.monotonic()

    def answer(self) -> str:
        if self._request.move == 0:
            self.waited = time.monotonic() - self._asked
        return self._request.legal[0]

    def finish(self, ending: object) -> None:
        pass


def prepare(sandbox: Sandbox, source: str) -> Command:
    bot = from_upload("trial.py", source.encode())
    return Builder(sandbox).prepare(bot.hash, bot.recipe, lambda: bot.files, Limits().memory_mb)


def spec(number: int, move_ms: int) -> GameSpec:
    return GameSpec(Slot(1, 1, number), (), b"%d" % number, RULES, Limits(move_ms=move_ms))


def play_crowded(host: Host, move_ms: int, numbers: range) -> list[Outcome]:
    with Sandbox(host) as sandbox:
        careful, rival = (
            prepare(sandbox, THINKER.format(seconds=share * move_ms / 1000))
            for share in (0.5, RIVALS_SHARE)
        )
        table = GameRunner(sandbox)
        return [table.play(spec(n, move_ms), [careful, rival, rival, rival]) for n in numbers]


def fair_under_load(host: Host, games: int, move_ms: int) -> bool:
    cores = len(os.sched_getaffinity(0))
    workers = 4 * cores
    shares = [range(first, games, workers) for first in range(workers)]
    with ProcessPoolExecutor(workers) as pool:
        outcomes = list(chain.from_iterable(pool.map(partial(play_crowded, host, move_ms), shares)))
    careful = [outcome.seats[0] for outcome in outcomes]
    lost = sum(seat.fault is not None for seat in careful)
    rivals_lost = sum(seat.fault is not None for each in outcomes for seat in each.seats[1:])
    charged = [seat.slowest_ms for seat in careful]
    wall = [max(map(int, log_text(seat.log).split()), default=0) for seat in careful]

    print(f"{games} games, {workers} workers, {cores} cores, {host.backend}, {move_ms} ms a move")
    print(f"  lost by the bot that needs {move_ms / 2:g} ms: {lost}")
    print(f"  lost by rivals that need {move_ms * RIVALS_SHARE:g} ms: {rivals_lost} of {3 * games}")
    for name, times in (("charged", charged), ("wall time", wall)):
        print(f"  its slowest move, {name}: median {statistics.median(times):g}, most {max(times)}")
    print(f"  it would have lost by wall time: {sum(ms > move_ms for ms in wall)}")
    return lost == 0


def hung_bots_are_stopped(host: Host, move_ms: int, trials: int = 5) -> bool:
    print(f"Wall time until a hung bot is stopped, {move_ms} ms a move, worst of {trials}")
    worst = {}
    with Sandbox(host) as sandbox:
        for name, hang in HANGS.items():
            bot = prepare(sandbox, HANGER.format(hang=hang))
            keepers = [Timekeeper() for _ in range(trials)]
            for keeper in keepers:
                fault = GameRunner(sandbox).play(spec(0, move_ms), [bot, keeper]).seats[0].fault
                assert fault and fault.kind == "timeout", fault
            worst[name] = 1000 * max(keeper.waited for keeper in keepers)
            print(f"  {name}: {worst[name]:.0f} ms")
    return max(worst.values()) < 2 * move_ms


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--move-ms", type=int, default=40)
    parser.add_argument("--hang-ms", type=int, default=200, help="the limit for hung bots")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        host = Host.detect(Path(folder, "cache"))
        fair = fair_under_load(host, options.games, options.move_ms)
        stopped = hung_bots_are_stopped(host, options.hang_ms)
    return 0 if fair and stopped else 1


if __name__ == "__main__":
    sys.exit(main())
