"""How the cost grows with the number of stored games, among 1,000 bots.

    python benchmarks/scale.py [--games 100000 1000000] [--folder DIR]

Each step adds a round robin whose workers take no time, so its rate is the coordinator's own.
Every command is then timed as a new process, just after a new game. It needs 2 GB of disk.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

import psutil
from synthetic import fill, games_in
from tabulate import tabulate

BOTS = 1000
ARENA = Path(sys.executable).with_name("arena")
COMMANDS = ("leaderboard", "games", "games --bot bot-7", "replay 50000", "standings")


def coordinate(folder: Path, games: int) -> dict[str, str]:
    moments, sizes, process = [], [], psutil.Process()

    def stored(count: int) -> None:
        moments.append((count, time.perf_counter()))
        sizes.append(process.memory_info().rss >> 20)

    fill(folder, games, BOTS, stored)
    (first, started), (last, ended) = moments[0], moments[-1]
    return {
        "coordinator, games/s": f"{(last - first) / (ended - started):,.0f}",
        "its MB, a tenth in and at most": f"{sizes[len(sizes) // 10]}, {max(sizes)}",
    }


def seconds(folder: Path, command: str) -> float:
    arena, quiet = [ARENA, "--results", folder], {"check": True, "capture_output": True}
    subprocess.run([*arena, "match", "bot-1", "bot-2", "bot-3", "bot-4"], **quiet)
    started = time.perf_counter()
    subprocess.run([*arena, *command.split()], **quiet)
    return time.perf_counter() - started


def export(folder: Path) -> dict[str, str]:
    started = time.perf_counter()
    with subprocess.Popen(
        [ARENA, "--results", folder, "export"], stdout=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        first = time.perf_counter() - started
        lines = sum(1 for _ in islice(process.stdout, 50_000))
        size = psutil.Process(process.pid).memory_info().rss >> 20
        process.kill()
    return {"`export`, first line": f"{first:.2f} s", f"its MB after {lines:,} more": str(size)}


def measure(folder: Path, games: int) -> dict[str, str]:
    figures = {}
    if (missing := games - games_in(folder)) > 0:
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            figures = fresh.submit(coordinate, folder, missing).result()
    for command in COMMANDS:
        median = statistics.median(seconds(folder, command) for _ in range(5))
        figures[f"`{command}`"] = f"{median:.2f} s"
    return figures | export(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--games", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--folder", type=Path, help="keep the games here, for the next run")
    options = parser.parse_args()
    columns = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.folder or Path(scratch)
        for games in options.games:
            figures = measure(folder, games)
            size = sum(file.stat().st_size for file in folder.glob("arena.db*"))
            columns.append(figures | {"bytes a game": f"{size / games:,.0f}"})
    rows = [(name, *(column.get(name) for column in columns)) for name in columns[-1]]
    headers = ("", *(f"{games:,} games" for games in options.games))
    print(tabulate(rows, headers, "github", disable_numparse=True))


if __name__ == "__main__":
    main()
