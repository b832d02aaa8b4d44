"""How quickly does the server answer 20 readers, with 100,000 games stored and the ladder running?

    python benchmarks/web.py [--bots 200] [--seconds 60]

Each reader asks for one page or API route after another, with no rest. Games and bots are picked
at random, so most of those answers are in no cache. The ladder plays as fast as it can.
The exit status is 1 on any error, or a 95th percentile of 300 ms or more.
"""

import argparse
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from synthetic import fill, games_in
from tabulate import tabulate

READERS, GAMES = 20, 100_000
ROUTES = (
    "/",
    "/bots.html",
    "/bots/{bot}.html",
    "/games.html",
    "/games/{game}.html",
    "/tournaments/tournament-1.html",
    "/bots/{bot}/rivals.html",
    "/games/bot-{bot}/before-{game}.html",
    "/games/forfeits/newest.html",
    "/tournaments.html",
    "/tournaments/tournament-1/elo.html",
    "/tournaments/tournament-1/round-1.html",
    "/directory.js",
    "/api/leaderboard",
    "/api/games",
    "/api/games?bot={bot}",
    "/api/games/{game}",
)


def read(port: int, options: argparse.Namespace, seed: int) -> list[tuple[str, int, float]]:
    """Each request's route, status and milliseconds."""
    rng, connection, answers = random.Random(seed), HTTPConnection("127.0.0.1", port), []
    until = time.perf_counter() + options.seconds
    while (started := time.perf_counter()) < until:
        route, bot = rng.choice(ROUTES), f"bot-{rng.randrange(options.bots)}"
        connection.request("GET", route.format(bot=bot, game=1 + rng.randrange(GAMES)))
        response = connection.getresponse()
        response.read()
        answers.append((route, response.status, 1000 * (time.perf_counter() - started)))
    return answers


def load(folder: Path, options: argparse.Namespace) -> list[tuple[str, int, float]]:
    arena = [Path(sys.executable).with_name("arena"), "--results", folder]
    serve = [*arena, "serve", "--port", "0", "--ladder", "--pace", "1000000"]
    before = games_in(folder)
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = urlsplit(server.stdout.readline().split()[-1]).port
            while games_in(folder) == before and server.poll() is None:
                time.sleep(0.5)
            before = games_in(folder)
            with ThreadPoolExecutor(READERS) as readers:
                answers = list(readers.map(partial(read, port, options), range(READERS)))
            print(f"Meanwhile the ladder played {games_in(folder) - before:,} games.")
        finally:
            server.terminate()
    return [answer for reader in answers for answer in reader]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--bots", type=int, default=200)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--folder", type=Path, help="keep the games here, for the next run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.folder or Path(scratch)
        if not games_in(folder):
            fill(folder, GAMES, options.bots)
        answers = load(folder, options)
    times = defaultdict(list)
    for route, _, ms in sorted(answers):
        times[route].append(ms)
    times["all"] = [ms for _, _, ms in answers]
    rows = [
        (route, len(each), statistics.median(each), statistics.quantiles(each, n=20)[-1], max(each))
        for route, each in times.items()
    ]
    print(tabulate(rows, ("route", "requests", "median ms", "95th", "slowest"), "github", ".0f"))
    errors = sum(status != 200 for _, status, _ in answers)
    print(f"{errors} errors")
    return int(errors > 0 or rows[-1][3] >= 300)


if __name__ == "__main__":
    sys.exit(main())
