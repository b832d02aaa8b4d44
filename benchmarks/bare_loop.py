"""The least that a confined game can cost: start the bots, trade recorded lines, end them."""

import os
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import cycle, groupby, islice
from pathlib import Path

from arena.records import GameSpec, Limits, Slot
from arena.referee.runner import GameRunner
from arena.rulesets import make_ruleset
from arena.sandbox.capacity import cores
from arena.sandbox.command import Command
from arena.sandbox.sandbox import Host, Sandbox
from arena.submissions.builder import Builder
from arena.submissions.submission import from_path
from arena.workers.pool import settle_on

SEATS = 4
Script = list[list[tuple[int, bytes]]]
"""For each move of a game, the lines sent, with their seats. The last is `end`."""


def games_a_second(bot: Path, cache: Path, games: int) -> float:
    """With one pinned process a core, as the arena has. Their start is not timed."""
    host, submission = Host.detect(cache), from_path(bot)
    with Sandbox(host) as sandbox:
        command = Builder(sandbox).prepare(
            submission.hash, submission.recipe, lambda: submission.files, Limits().memory_mb
        )
        scripts = [_record(sandbox, command, number) for number in range(100)]
    share = partial(_play, host, command, scripts, games // len(cores()))
    with ProcessPoolExecutor(len(cores())) as pool:
        return games / max(pool.map(share, cores()))


def _record(sandbox: Sandbox, command: Command, number: int) -> Script:
    spec = GameSpec(Slot(1, 1, 1), (), b"%d" % number, make_ruleset(), Limits(), transcript=True)
    transcript = GameRunner(sandbox).play(spec, [command] * SEATS).transcript
    return [
        [(seat, line.encode() + b"\n") for seat, _, line in lines]
        for direction, lines in groupby(transcript, key=lambda entry: entry[1])
        if direction == "to"
    ]


def _play(host: Host, command: Command, scripts: list[Script], games: int, core: int) -> float:
    settle_on(core)
    with Sandbox(host) as sandbox:
        sandbox.start(command).end()
        started = time.perf_counter()
        for *moves, ending in islice(cycle(scripts), games):
            bots = [sandbox.start(command) for _ in range(SEATS)]
            for bot in bots:
                os.set_blocking(bot.stdout, True)
            for lines in moves:
                for seat, line in lines:
                    os.write(bots[seat].stdin, line)
                for seat, _ in lines:
                    assert os.read(bots[seat].stdout, 4096)
            for seat, line in ending:
                os.write(bots[seat].stdin, line)
            for bot in bots:
                bot.end()
        return time.perf_counter() - started
