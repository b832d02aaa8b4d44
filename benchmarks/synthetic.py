"""Fill a results folder far faster than bots could play, through the ordinary coordinator.

The games are real ones between random players, refereed in this process. Each is stored many
times, at different tables, where stronger bots tend to get its better seats.
"""

import pickle
import random
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from itertools import accumulate
from math import ceil, sin
from pathlib import Path

from arena.records import GameSpec, Limits, Outcome
from arena.referee.game import referee
from arena.referee.seat import Request
from arena.rulesets import make_ruleset
from arena.run_settings import RunSettings
from arena.schedule.designs.covering import covering
from arena.schedule.stage import Stage
from arena.store import bots as stored_bots
from arena.store import games as stored_games
from arena.store import runs
from arena.store.database import Database
from arena.submissions.submission import bundled, from_upload
from arena.tournament import director
from arena.workers.dispatch import Job, JobResult

SEATS = 4
SETTINGS = RunSettings("synthetic", make_ruleset(), Limits())


class RandomSeat:
    def __init__(self, rng: random.Random) -> None:
        self._rng, self._left = rng, SETTINGS.limits.game_ms

    def time_left_ms(self) -> int:
        self._left -= self._rng.randrange(30)  # A bot that thinks, whose clock takes more space.
        return self._left

    def ask(self, request: Request) -> None:
        self._legal = request.legal

    def answer(self) -> str:
        return self._rng.choice(self._legal)

    def finish(self, ending: object) -> None:
        pass


class InstantWorkers:
    """Workers that take no time. Their outcomes arrive pickled, as those of real ones do."""

    def __init__(self) -> None:
        self._rng, self._jobs = random.Random(0), list[Job]()
        self.culprits, self.at_once = set[str](), 32

    def room(self) -> int:
        return 32

    def send(self, jobs: list[Job]) -> None:
        self._jobs += jobs

    def collect(self, seconds: float) -> list[JobResult]:
        jobs, self._jobs = self._jobs, []
        return [(number, self._play(spec)) for number, spec in jobs]

    def _play(self, spec: GameSpec) -> Outcome:
        order = _ranked([self._rng.gauss(sin(player.id), 1.5) for player in spec.players])
        return pickle.loads(self._rng.choice(_stock()[order]))


def fill(folder: Path, games: int, bots: int, stored: Callable[[int], None] = int) -> None:
    """Add a round robin of `bots` playable bots, cut off after `games` four-seat games or so.

    `stored` is told the count after each batch.
    """
    database, source = Database(folder), bundled("random", SETTINGS.rules.game).files["bot.py"]
    each = ceil(games / len(covering(bots, SEATS)))
    stages = [Stage(schedule="round-robin", rounds=1, games=each).model_dump()]
    with database.writing() as session:
        entries = [from_upload(f"bot-{n}.py", source + b"# %d\n" % n) for n in range(bots)]
        field = [stored_bots.add(session, entry).version for entry in entries]
        run = runs.new("tournament", SETTINGS, stages=stages, planned=games)
        runs.start(session, run, field)
    for count in accumulate(director.Director(database, run).play(InstantWorkers())):
        stored(count)
        if count >= games:
            break
    director.finish(database, run)
    database.close()


def games_in(folder: Path) -> int:
    with Database(folder).reading() as session:
        return stored_games.count(session)


@cache
def _stock() -> dict[tuple[int, ...], list[bytes]]:
    """Real games, by the order in which their seats finished."""
    rng, by_order = random.Random(0), defaultdict(list)
    for outcome in (_outcome(rng) for _ in range(500)):
        by_order[_ranked([seat.place for seat in outcome.seats])].append(pickle.dumps(outcome))
    return by_order


def _ranked(places: list[float]) -> tuple[int, ...]:
    return tuple(sorted(range(SEATS), key=places.__getitem__))


def _outcome(rng: random.Random) -> Outcome:
    outcome = referee([RandomSeat(rng) for _ in range(SEATS)], b"", SETTINGS.rules, SETTINGS.limits)
    seats = [seat._replace(cpu_ms=900, slowest_ms=30, peak_kib=11_000) for seat in outcome.seats]
    return outcome._replace(seats=tuple(seats), sandbox="landlock")
