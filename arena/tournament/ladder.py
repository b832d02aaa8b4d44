"""Keep the submitted bots playing, round after short round, at evenly drawn tables."""

import itertools
import shutil
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from math import ceil, inf
from typing import NamedTuple, NoReturn

from sqlmodel import Session

from arena.admission.admit import admit_bundled
from arena.admission.entrants import from_store
from arena.errors import BrokenBot, HostError, NotBuiltThere
from arena.listener import Beat, Listener, Tell
from arena.records import GameSpec, Slot, derive, derive_number
from arena.referee.forfeits import BARRED
from arena.referee.runner import ceiling_seconds
from arena.run_settings import RunSettings
from arena.sandbox import capacity
from arena.sandbox.sandbox import Host
from arena.schedule.ladder import Contender, ladder_tables
from arena.schedule.turns import Turns
from arena.store import bots, contest, games, pauses, ratings, runs
from arena.store.bots import BotVersion
from arena.store.database import Database
from arena.store.eligibility import Eligibility
from arena.store.repeats import without_repeats
from arena.store.schema import Run
from arena.submissions.submission import sparring_names
from arena.tournament import director, pausing
from arena.tournament.accidents import Accidents
from arena.tournament.challenges import ChallengeQueue
from arena.workers import dispatch
from arena.workers.dispatch import Workers
from arena.workers.venue import Venue

LOCK = "ladder"
BUSY = "A ladder is already running on these results. Stop it, or leave out --ladder."
NEW_GAMES = 300
"""Until every version has played this many, the ladder plays as fast as it can."""

_ROUND_SECONDS = 2.0
_LONGEST_ROUND = 4.0
"""Later tables are given up, as a slow newcomer would hold up rulings and challenges."""
_MOST_TABLES = 200
_LOOK_SECONDS = 1.0
_HELD_BACK_SECONDS = 0.1
_LONGEST_REST = 600.0
_REBUILD_SECONDS = 600.0
_LEAST_FREE_MB = 256
_PATIENCE = 1800.0
"""For the builds, the rest and the waits to write in one round, besides its longest game."""


class Setup(NamedTuple):
    settings: RunSettings
    table_size: int
    pace: int = 60
    """The most games a minute once no version is new. It spares the disk."""
    workers: int | None = None
    cluster: str | None = None

    @property
    def at_once(self) -> int:
        """By default one core is left to the server."""
        return self.workers or max(1, capacity.default_workers(self.settings.limits.memory_mb) - 1)


def run_ladder(
    database: Database, host: Host, setup_in: Callable[[Session], Setup], warn: Tell, beat: Beat
) -> NoReturn:
    """Play rated games, and the teams' challenges, until interrupted."""
    benched: dict[str, float] = {}
    with database.exclusively(LOCK, BUSY):
        while True:
            with database.reading() as session:
                setup, edits = setup_in(session), contest.changes_made(session)
            try:
                _run_until_edited(database, host, setup, edits, benched, warn, beat)
            except NotBuiltThere as error:  # Without this, one upload would stop all the games.
                benched[error.content_hash] = time.monotonic() + _REBUILD_SECONDS
                warn(f"{error} The ladder goes on without it for now.")


def _run_until_edited(
    database: Database,
    host: Host,
    setup: Setup,
    edits: int,
    benched: Mapping[str, float],
    warn: Tell,
    beat: Beat,
) -> None:
    _check_disk(database)
    settings = setup.settings
    with Venue(host, settings, Listener(warn, warn), setup.at_once, setup.cluster) as venue:
        workers = venue.start_workers()
        players = Players(database, venue, setup.table_size, benched)
        rated = venue.enter_context(_open_run(database, "ladder", settings))
        unrated = venue.enter_context(_open_run(database, "challenges", settings, rated=False))
        ladder = Ladder(database, rated, workers, setup, edits, warn)
        queue = ChallengeQueue(database, unrated, workers, players.is_ready, warn=warn)
        while not ladder.is_outdated():
            _check_disk(database)
            beat(_PATIENCE + ceiling_seconds(settings.limits, settings.rules.seats()[-1]))
            playing = players.current()
            _rest(ladder.play_round(playing), ladder, players, playing, queue)


@contextmanager
def _open_run(
    database: Database, kind: str, settings: RunSettings, rated: bool = True
) -> Iterator[Run]:
    """A new run. The caller holds the ladder's lock, so any open one of its kind was killed."""
    with database.reading() as session:
        earlier = runs.of_kind(session, kind)
    for killed in (run for run in earlier if not run.finished_at):
        director.finish(database, killed)
    # With one --seed for every start, each would deal the same games again.
    settings = settings._replace(seed=derive(settings.seed, kind, len(earlier)).hex())
    with database.writing() as session:
        run = runs.start(session, runs.new(kind, settings, rated=rated))
        if rated and earlier and _terms(earlier[-1]) != _terms(run):
            pauses.end(session)
    try:
        yield run
    finally:
        director.finish(database, run)


def _terms(run: Run) -> tuple[object, ...]:
    """Under others, a paused version deserves another chance."""
    return run.season, run.rules, run.limits, run.code_id


class Players:
    """Who plays on the ladder now."""

    def __init__(
        self, database: Database, venue: Venue, table_size: int, benched: Mapping[str, float]
    ) -> None:
        """`benched` says until when some sit out, by content hash."""
        self._database, self._venue, self._seats = database, venue, table_size
        self._benched_until = dict(benched)
        self._sparring = sparring_names(venue.settings.rules.game, venue.listener.warn)
        self._fillers: dict[str, BotVersion] = {}

    def current(self) -> list[BotVersion]:
        """The latest version of each entry, and bundled bots for the seats that they leave."""
        with self._database.reading() as session:
            entries = [each for each in bots.versions(session) if each.latest and not each.bundled]
            ask, resting = Eligibility(session).in_general, pausing.resting(session)

        def plays(bot: BotVersion) -> bool:
            return ask(bot.bot_id).plays and bot.player.id not in resting and self.is_ready(bot)

        rules, playing = self._venue.settings.rules, list(filter(plays, entries))
        fillers = filter(plays, map(self._filler, self._sparring))
        playing += itertools.islice(fillers, max(self._seats - len(playing), 0))
        while 1 < len(playing) < rules.seats()[0]:
            playing.append(playing[-1])  # The game needs still more, so one sits several times.
        return playing

    def _filler(self, name: str) -> BotVersion:
        if name not in self._fillers:
            with self._database.writing() as session:
                self._fillers[name] = admit_bundled(session, name)
        return self._fillers[name]

    def is_ready(self, bot: BotVersion) -> bool:
        """Whether it has been built, and has not made games break down."""
        content, venue = bot.player.hash, self._venue
        if time.monotonic() < self._benched_until.get(content, 0):
            return False
        if content in venue.start_workers().culprits:
            return self._bench(bot, inf, f": {BARRED.detail}.")
        try:
            return content in venue.commands or bool(venue.build([from_store(self._database, bot)]))
        except BrokenBot as error:  # To try again would hold up the others each time.
            return self._bench(bot, inf, f". {error}")
        except HostError as error:
            return self._bench(bot, _REBUILD_SECONDS, f" for now. {error}")

    def _bench(self, bot: BotVersion, seconds: float, why: str) -> bool:
        self._benched_until[bot.player.hash] = time.monotonic() + seconds
        self._venue.listener.warn(f"The ladder goes on without {bot.player.label}{why}")
        return False


class Ladder:
    """One run of it. A game that repeats an earlier one teaches nothing, and is not stored."""

    def __init__(
        self, database: Database, run: Run, workers: Workers, setup: Setup, edits: int, warn: Tell
    ) -> None:
        """`edits` is of the contest that `setup` follows."""
        self._database, self._run, self._workers, self._setup = database, run, workers, setup
        self._settings = runs.settings_of(database.plugin(run), run)
        self._rounds = itertools.count(1)
        self._edits, self._streaks, self._tables = edits, pausing.Streaks(warn), workers.at_once
        self._played: Counter[int] = Counter()
        self._dropped: Counter[int] = Counter()
        self._turns, self._accidents = Turns(), Accidents(warn)
        self._idle = 0.0

    def is_outdated(self) -> bool:
        with self._database.reading() as session:
            return contest.changes_made(session) != self._edits

    def play_round(self, playing: Sequence[BotVersion]) -> float:
        """Returns the seconds to rest afterwards, unless the field changes."""
        if len(playing) < 2:
            return _LONGEST_REST
        started, pace = time.monotonic(), self._setup.pace
        with self._database.reading() as session:
            contenders = self._contenders(session, playing)
        hurry = any(each.games < NEW_GAMES for each in contenders)
        count = self._tables if hurry else min(self._tables, ceil(pace * _ROUND_SECONDS / 60))
        if not (specs := self._not_held_back(self._pair(playing, contenders, count))):
            return _HELD_BACK_SECONDS
        paired = time.monotonic()
        in_time = itertools.takewhile(lambda _: time.monotonic() - paired < _LONGEST_ROUND, specs)
        stored = self._play(playing, in_time)
        # Short rounds, so that a new version never waits long for the next.
        fitting = int(count * _ROUND_SECONDS / (time.monotonic() - paired))
        self._tables = max(self._workers.at_once, min(fitting, 2 * self._tables, _MOST_TABLES))
        self._idle = 0 if stored else min(2 * self._idle or 1, _LONGEST_REST)
        return max(self._idle, 0 if hurry else started + count * 60 / pace - time.monotonic())

    def _contenders(self, session: Session, playing: Sequence[BotVersion]) -> list[Contender]:
        season = self._run.season
        tallies = {} if season is None else ratings.tallies(session, season)
        teams: dict[str, int] = {}
        contenders = []
        for bot in playing:
            key = bot.player.id
            total = self._played[key]  # All that is known of a ladder outside any season.
            if season is not None:
                total = self._dropped[key] + (tallies[key].games if key in tallies else 0)
            team = teams.setdefault(bot.team, len(teams)) if bot.team else None
            contenders.append(Contender(total, self._played[key], team))
        return contenders

    def _pair(
        self, playing: Sequence[BotVersion], contenders: Sequence[Contender], count: int
    ) -> list[GameSpec]:
        number = next(self._rounds)
        seed = derive_number(self._settings.seed, "round", number)
        players = {bot.player.id: bot.player for bot in playing}
        tables = [
            tuple(playing[bot].player.id for bot in table)
            for table in ladder_tables(contenders, self._setup.table_size, count, seed)
        ]
        if self._run.seats_differ:
            tables = self._turns.seat(tables, seed)
        return [
            self._settings.spec(Slot(number, table, 1), [players[key] for key in seated])
            for table, seated in enumerate(tables, start=1)
        ]

    def _not_held_back(self, specs: Sequence[GameSpec]) -> list[GameSpec]:
        """The others count as played, or their bots would be first in line for every table."""
        held = [spec for spec in specs if self._accidents.holds_back(spec)]
        seated = Counter(player.id for spec in held for player in spec.players)
        self._played += seated
        self._dropped += seated
        return [spec for spec in specs if spec not in held]

    def _play(self, playing: Sequence[BotVersion], specs: Iterable[GameSpec]) -> int:
        """Returns how many games were stored: the new ones, of bots that still may play."""
        stored = 0
        for batch in dispatch.play(self._workers, specs, self._accidents.note):
            with self._database.writing() as session:
                if contest.changes_made(session) != self._edits:  # The season may have ended.
                    break
                ask = Eligibility(session).in_general
                out = {bot.player for bot in playing if not ask(bot.bot_id).plays}
                allowed = [(spec, end) for spec, end in batch if out.isdisjoint(spec.players)]
                allowed = self._streaks.follow(session, allowed)
                if fresh := without_repeats(session, self._run.season, allowed):
                    games.record(session, self._run.id, fresh)
            seated = Counter(player.id for spec, _ in batch for player in spec.players)
            self._played += seated
            self._turns.add([player.id for player in spec.players] for spec, _ in batch)
            self._dropped += seated - Counter(p.id for spec, _ in fresh for p in spec.players)
            stored += len(fresh)
        return stored


def _rest(
    seconds: float,
    ladder: Ladder,
    players: Players,
    playing: list[BotVersion],
    queue: ChallengeQueue,
) -> None:
    """Challenges have their turn after each round, and during the rest."""
    until = time.monotonic() + seconds
    while not ladder.is_outdated():
        queue.take_turn()
        if (left := until - time.monotonic()) <= 0:
            return
        time.sleep(min(left, _LOOK_SECONDS))
        if left > _LOOK_SECONDS and players.current() != playing:
            return


def _check_disk(database: Database) -> None:
    """The last of the disk is kept for uploads."""
    if shutil.disk_usage(database.folder).free < _LEAST_FREE_MB << 20:
        raise HostError(
            f"The disk with {database.folder} has under {_LEAST_FREE_MB} MB left. Free some space."
        )
