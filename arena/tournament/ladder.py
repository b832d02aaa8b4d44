"""Keep the submitted bots playing, round after short round, at evenly drawn tables."""

import itertools
import shutil
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from math import ceil, inf
from typing import NamedTuple, NoReturn

from sqlmodel import Session

from arena.errors import BrokenBot, HostError
from arena.records import GameSpec, Slot, derive, derive_number
from arena.referee.verdicts import BARRED
from arena.sandbox.command import Command
from arena.sandbox.sandbox import Host, Sandbox
from arena.schedule.ladder import Contender, ladder_tables
from arena.store import bots, games, ratings, runs
from arena.store.bots import Stored
from arena.store.database import Database
from arena.store.repeats import without_repeats
from arena.store.schema import OVERALL, Run
from arena.submissions.builder import Builder
from arena.submissions.submission import bundled
from arena.tournament import director, dispatch, field
from arena.tournament.challenges import ChallengeQueue
from arena.tournament.dispatch import Workers
from arena.tournament.pool import Pool
from arena.tournament.run_settings import RunSettings

LOCK = "ladder"
BUSY = "A ladder is already running on these results. Stop it, or leave out --ladder."
NEW_GAMES = 300
"""Until every version has played this many, the ladder plays as fast as it can."""

_ROUND_SECONDS = 2.0
_MOST_TABLES = 200
_LOOK_SECONDS = 1.0
_LONGEST_REST = 600.0
_REBUILD_SECONDS = 600.0
_LEAST_FREE_MB = 256

Warn = Callable[[str], None]


class Setup(NamedTuple):
    settings: RunSettings
    workers: int
    table_size: int
    pace: int = 60
    """The most games a minute once no version is new. It spares the disk."""


def run_ladder(database: Database, host: Host, setup: Setup, warn: Warn) -> NoReturn:
    """Play rated games, and the teams' challenges, until interrupted."""
    with runs.exclusively(database, LOCK, BUSY), Sandbox(host) as sandbox:
        roster = Roster(database, Builder(sandbox), setup, warn)
        with (
            _open_run(database, "ladder", setup.settings) as rated,
            _open_run(database, "challenges", setup.settings, rated=False) as unrated,
            Pool(host, roster.commands, setup.workers) as workers,
        ):
            ladder = Ladder(database, rated, workers, setup)
            queue = ChallengeQueue(database, unrated, workers, setup.workers, roster.can_play)
            while True:
                _check_disk(database)
                roster.drop(workers.culprits)
                playing = roster.current()
                _rest(ladder.play_round(playing), roster, playing, queue)


@contextmanager
def _open_run(
    database: Database, kind: str, settings: RunSettings, rated: bool = True
) -> Iterator[Run]:
    """A new run. The caller holds the ladder's lock, so any open one of its kind was killed."""
    with database.reading() as session:
        earlier = runs.of_kind(session, kind)
    for killed in (run for run in earlier if not run.finished_at):
        director.finish(database, killed)
    # With one --seed for every spell, each would deal the same games again.
    settings = settings._replace(seed=derive(settings.seed, kind, len(earlier)).hex())
    with database.writing() as session:
        run = runs.start(session, director.new_run(kind, settings, rated=rated))
    try:
        yield run
    finally:
        director.finish(database, run)


class Roster:
    """Who can play now, and the commands that start them."""

    def __init__(self, database: Database, builder: Builder, setup: Setup, warn: Warn) -> None:
        self._database, self._builder, self._warn = database, builder, warn
        self._seats, self._memory_mb = setup.table_size, setup.settings.limits.memory_mb
        self._rules = setup.settings.rules
        self._benched_until: dict[str, float] = {}
        self._fillers: set[str] = set()
        self._culprits: set[str] = set()
        self.commands: dict[str, Command] = {}

    def current(self) -> list[Stored]:
        """The latest version of each entry, and bundled bots for the seats that they leave."""
        with self._database.reading() as session:
            latest = [each for each in bots.versions(session) if each.latest and not each.retired]
        playing = [each for each in latest if not each.bundled and self.can_play(each)]
        by_name = {each.player.name: each for each in latest}
        for name in self._rules.game.sparring:
            if len(playing) >= self._seats:
                break
            filler = by_name[name] if name in self._fillers else self._enrol(name)
            playing += [filler] * self.can_play(filler)
        # If the game needs still more, the last one sits several times.
        return playing + playing[-1:] * (self._rules.seats()[0] - len(playing)) * (len(playing) > 1)

    def drop(self, culprits: set[str]) -> None:
        """Leave out, for the rest of the spell, the bots with these hashes."""
        self._culprits |= culprits

    def _enrol(self, name: str) -> Stored:
        """Handed in afresh once, since a new release may have changed it."""
        self._fillers.add(name)
        with self._database.writing() as session:
            return bots.add(session, bundled(name, self._rules.game))

    def can_play(self, bot: Stored) -> bool:
        content = bot.player.hash
        if bot.disqualified or time.monotonic() < self._benched_until.get(content, 0):
            return False
        if content in self._culprits:
            self._benched_until[content] = inf
            self._warn(f"The ladder goes on without {bot.player.label}: {BARRED.detail}.")
            return False
        if content not in self.commands:
            try:
                entrant = field.from_store(self._database, bot)
                self.commands[content] = entrant.build(self._builder, self._memory_mb)
            except BrokenBot as error:  # To try again would hold up the others each time.
                self._benched_until[content] = inf
                self._warn(f"The ladder goes on without {bot.player.label}. {error}")
            except HostError as error:
                self._benched_until[content] = time.monotonic() + _REBUILD_SECONDS
                self._warn(f"The ladder goes on without {bot.player.label} for now. {error}")
        return content in self.commands


class Ladder:
    """One spell. A game that repeats an earlier one teaches nothing, and is not stored."""

    def __init__(self, database: Database, run: Run, workers: Workers, setup: Setup) -> None:
        self._database, self._run, self._workers, self._setup = database, run, workers, setup
        self._settings, self._rounds = director.settings_of(database, run), itertools.count(1)
        self._fewest = self._tables = setup.workers
        self._played: Counter[int] = Counter()
        self._dropped: Counter[int] = Counter()
        self._idle = 0.0

    def play_round(self, playing: Sequence[Stored]) -> float:
        """Returns the seconds to rest afterwards, unless the field changes."""
        if len(playing) < 2:
            return _LONGEST_REST
        started, pace = time.monotonic(), self._setup.pace
        with self._database.reading() as session:
            contenders = self._contenders(session, playing)
        hurry = any(each.games < NEW_GAMES for each in contenders)
        count = self._tables if hurry else min(self._tables, ceil(pace * _ROUND_SECONDS / 60))
        specs = self._pair(playing, contenders, count)
        paired = time.monotonic()
        stored = self._play(specs)
        # Short rounds, so that a new version never waits long for the next.
        fitting = int(count * _ROUND_SECONDS / (time.monotonic() - paired))
        self._tables = max(self._fewest, min(fitting, 2 * self._tables, _MOST_TABLES))
        self._idle = 0 if stored else min(2 * self._idle or 1, _LONGEST_REST)
        return max(self._idle, 0 if hurry else started + count * 60 / pace - time.monotonic())

    def _contenders(self, session: Session, playing: Sequence[Stored]) -> list[Contender]:
        tallies = ratings.tallies(session, OVERALL)
        teams: dict[str, int] = {}
        contenders = []
        for bot in playing:
            key = bot.player.id
            total = self._dropped[key] + (tallies[key].games if key in tallies else 0)
            team = teams.setdefault(bot.team, len(teams)) if bot.team else None
            contenders.append(Contender(total, self._played[key], team))
        return contenders

    def _pair(
        self, playing: Sequence[Stored], contenders: Sequence[Contender], count: int
    ) -> list[GameSpec]:
        number = next(self._rounds)
        seed = derive_number(self._settings.seed, "round", number)
        tables = ladder_tables(contenders, self._setup.table_size, count, seed)
        return [
            self._settings.spec(Slot(number, table, 1), [playing[bot].player for bot in seated])
            for table, seated in enumerate(tables, start=1)
        ]

    def _play(self, specs: Sequence[GameSpec]) -> int:
        """Returns how many of the games were new."""
        stored = 0
        for batch in dispatch.play(self._workers, specs):
            with self._database.writing() as session:
                if fresh := without_repeats(session, batch):
                    games.record(session, self._run.id, fresh)
            seated = Counter(player.id for spec, _ in batch for player in spec.players)
            self._played += seated
            self._dropped += seated - Counter(p.id for spec, _ in fresh for p in spec.players)
            stored += len(fresh)
        return stored


def _rest(seconds: float, roster: Roster, playing: list[Stored], queue: ChallengeQueue) -> None:
    """Challenges have their turn after each round, and during the rest."""
    until = time.monotonic() + seconds
    queue.take_turn()
    while (left := until - time.monotonic()) > 0:
        time.sleep(min(left, _LOOK_SECONDS))
        if left > _LOOK_SECONDS and roster.current() != playing:
            return
        queue.take_turn()


def _check_disk(database: Database) -> None:
    """The last of the disk is kept for uploads."""
    if shutil.disk_usage(database.folder).free < _LEAST_FREE_MB << 20:
        raise HostError(
            f"The disk with {database.folder} has under {_LEAST_FREE_MB} MB left. Free some space."
        )
