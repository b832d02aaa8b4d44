"""Pair, play and record a tournament, from wherever it stands.

The database is the only state: games are stored in schedule order, and a round's tables before
its first game. So starting and resuming are the same thing. Games that a bot missed under a ruling
that was later undone are made up before anything is decided from their stage.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator

from sqlmodel import Session

from arena.records import GameSpec, Slot, derive
from arena.schedule import schedule_of
from arena.store import games, history, runs, tournaments
from arena.store.bots import BotVersion
from arena.store.database import Database
from arena.store.eligibility import Eligibility
from arena.store.schema import Round, Run
from arena.store.tournaments import Missed, Ranked, TournamentState
from arena.tournament.pairing import Pairer, seating
from arena.workers import dispatch
from arena.workers.dispatch import Workers


def by_lot(seed: str, field: Iterable[BotVersion]) -> list[BotVersion]:
    """In an order drawn from seed and code. Names only break ties between identical bots."""
    return sorted(
        field, key=lambda bot: (derive(seed, "lot", bot.code), derive(seed, "lot", bot.player.name))
    )


def finish(database: Database, run: Run) -> None:
    with database.writing() as session:
        runs.finish(session, run.id)
        tournaments.reopen(session)  # A ruling may have been undone in the last moment.
        history.refresh(session)


class Director:
    """Runs one tournament. The caller holds its lock. Stages count from 1."""

    def __init__(
        self, database: Database, run: Run, on_look: Callable[[Ranked], object] = lambda _: None
    ) -> None:
        """`on_look` is given the ranking whenever a stage plays on as it is not yet settled."""
        self._database, self._run, self._on_look = database, run, on_look
        self._settings = runs.settings_of(database.plugin(run), run)
        with database.reading() as session:
            state = TournamentState(session, run, self._settings.rules.seats())
            self._plan, self._begun, self._entered = state.plan, state.rounds, state.entered
            self._done = runs.last_slot(session, run.id)
        self._absent: set[int] = set()
        self._catching_up: set[int] = set()
        self._pairers: dict[int, Pairer] = {}

    def play(self, workers: Workers) -> Iterator[int]:
        """Play to the end. Yields the size of each batch of games stored."""
        for wave in self._waves():
            self._follow_rulings()
            for batch in dispatch.play(workers, wave):
                with self._database.writing() as session:
                    games.record(session, self._run.id, batch)
                self._follow_rulings()
                yield len(batch)
        finish(self._database, self._run)

    def _follow_rulings(self) -> None:
        with self._database.reading() as session:
            ask, run_id = Eligibility(session).in_tournament, self._run.id
        absent = {key for key, each in self._entered.items() if not ask(each.bot_id, run_id).plays}
        if absent - self._absent:
            with self._database.writing() as session:
                runs.set_absent(session, run_id, absent, True)
        self._absent = absent
        self._catching_up -= absent

    def _waves(self) -> Iterator[Iterator[GameSpec]]:
        """The games in groups, each of which can be paired only when all before it are stored."""
        first = 1
        for number, (stage, planned) in enumerate(self._plan, start=1):
            if number < len(self._begun):
                first = self._begun[number].start
                continue
            field, played = self._field(number), 0
            paired = len(self._begun[-1]) if number == len(self._begun) else 0
            for wave in schedule_of(stage).waves(stage, planned):
                if stage.settle and wave.start >= max(paired, 1):
                    yield from self._make_up()
                    if not self._plays_on(number):
                        break
                played = wave.stop
                if first + played > self._done.round:
                    yield self._games(number, field, first, wave)
            yield from self._make_up()
            first += played

    def _plays_on(self, number: int) -> bool:
        with self._database.reading() as session:
            state = TournamentState(session, self._run, self._settings.rules.seats())
            if plays_on := state.plays_on(number):
                self._on_look(state.ranked(number))
        return plays_on

    def _pairer(self, session: Session, number: int, first: int) -> Pairer:
        if number not in self._pairers:
            seats = self._settings.rules.seats()
            self._pairers[number] = Pairer(session, self._run, seats, number, first)
        return self._pairers[number]

    def _field(self, number: int) -> set[int]:
        """Who belongs to a stage. That includes the absent, whose ruling may yet be undone."""
        with self._database.reading() as session:
            state = TournamentState(session, self._run)
            entries = state.members if number <= state.last_stage else state.qualified
            return {*entries(number), *state.rivals(number)}

    def _games(self, number: int, field: set[int], first: int, wave: range) -> Iterator[GameSpec]:
        """Those of `wave`, rounds of a stage that begins with round `first`, yet to be played."""
        for at in range(max(first + wave.start, self._done.round), first + wave.stop):
            with self._database.reading() as session:
                stored = runs.paired(session, self._run.id, at)
                pairer = self._pairer(session, number, first)
                paired = stored or pairer.pair(session, field - self._absent, at)
            if not stored:
                with self._database.writing() as session:
                    runs.save_round(session, paired)
            for table, seated in enumerate(paired.tables, start=1):
                count = self._plan[number - 1][0].games_at(len(seated))
                slots = (Slot(at, table, game + 1) for game in range(count))
                yield from self._specs(paired, (slot for slot in slots if slot > self._done))

    def _specs(self, paired: Round, slots: Iterable[Slot]) -> Iterator[GameSpec]:
        """A table plays on without the absent, if enough are left. A deal keeps its players."""
        (stage, planned), absent = self._plan[paired.stage], self._absent
        for slot in slots:
            rotations = stage.rotations(len(paired.tables[slot.table - 1]))
            if (slot.game - 1) % rotations == 0:
                absent = self._absent
            seated = seating(paired, slot.table, slot.game, absent)
            if len(seated) in planned.seats:
                players = [self._entered[bot].player for bot in seated]
                spec = self._settings.spec(schedule_of(stage).seed_slot(slot), players, rotations)
                yield spec._replace(slot=slot)

    def _make_up(self) -> Iterator[Iterator[GameSpec]]:
        """A wave for each round in which bots that are back have missed games."""
        self._follow_rulings()
        by_round: defaultdict[int, list[tuple[int, Missed]]] = defaultdict(list)
        with self._database.reading() as session:
            state = TournamentState(session, self._run)
            self._catching_up = state.were_absent - self._absent
            for bot in self._catching_up:
                for missed in state.missed_by(bot, all_due=True):
                    by_round[missed.round].append((bot, missed))
        for at in sorted(by_round):
            yield self._missed_games(at, by_round[at])
        if self._catching_up:
            with self._database.writing() as session:
                runs.set_absent(session, self._run.id, self._catching_up, False)

    def _missed_games(self, at: int, missed: list[tuple[int, Missed]]) -> Iterator[GameSpec]:
        """They follow whatever games their tables have played."""
        owed: Counter[int] = Counter()
        for _, each in missed:
            if each.table:
                owed[each.table] = max(owed[each.table], each.games)
        with self._database.writing() as session:
            paired = runs.paired(session, self._run.id, at)
            assert paired
            if left_out := {bot for bot, each in missed if each.table is None}:
                first = runs.rounds_by_stage(session, self._run.id)[paired.stage].start
                pairer = self._pairer(session, paired.stage + 1, first)
                for table in pairer.add_tables(session, paired, left_out):
                    owed[table] = self._plan[paired.stage][0].games_at(
                        len(paired.tables[table - 1])
                    )
            last = {table: runs.last_game_at(session, self._run.id, at, table) for table in owed}
        for table, count in sorted(owed.items()):
            numbers = range(last[table] + 1, last[table] + count + 1)
            yield from self._specs(paired, (Slot(at, table, game) for game in numbers))
