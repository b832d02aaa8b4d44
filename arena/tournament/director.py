"""Pair, play and record a tournament, from wherever it stands.

The database is the only state: games are stored in schedule order, and a round's tables before
its first game. So starting and resuming are the same thing. Games that a bot missed under a ruling
that was later undone are made up before anything is decided from their stage.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from sqlmodel import Session

from arena.ratings.standings import Totals
from arena.records import GameSpec, Slot, derive, derive_number
from arena.schedule import schedule_of
from arena.schedule.declaration import Field, History
from arena.schedule.tables import Pairing
from arena.store import games, history, runs, stages, tournaments
from arena.store.bots import BotVersion
from arena.store.database import Database
from arena.store.eligibility import Eligibility
from arena.store.schema import Round, Run
from arena.store.tournaments import Missed, TournamentState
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

    def __init__(self, database: Database, run: Run) -> None:
        self._database, self._run = database, run
        self._settings = runs.settings_of(database.plugin(), run)
        with database.reading() as session:
            state = TournamentState(session, run, self._settings.rules.seats())
            self._plan, self._begun, self._entered = state.plan, state.rounds, state.entered
            self._teams = {each.version_id: each.team_id for each in runs.entries(session, run.id)}
            self._done = runs.last_slot(session, run.id)
        self._absent: set[int] = set()
        self._catching_up: set[int] = set()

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
                    if self._is_settled(number):
                        break
                played = wave.stop
                if first + played > self._done.round:
                    yield self._games(number, field, first, wave)
            yield from self._make_up()
            first += played

    def _is_settled(self, number: int) -> bool:
        with self._database.reading() as session:
            lines, certainty = TournamentState(session, self._run).ranked(number)
        return certainty.settled or len(lines) < self._plan[number - 1][1].seats[0]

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
                paired = stored or self._pair(session, number, field - self._absent, at, first)
            if not stored:
                with self._database.writing() as session:
                    runs.save_round(session, paired)
            for table in range(1, len(paired.tables) + 1):
                slots = (Slot(at, table, g + 1) for g in range(self._plan[number - 1][0].games))
                yield from self._specs(paired, (slot for slot in slots if slot > self._done))

    def _specs(self, paired: Round, slots: Iterable[Slot]) -> Iterator[GameSpec]:
        """A table plays on without the absent, if enough are left."""
        stage, planned = self._plan[paired.stage]
        for slot in slots:
            seated = paired.tables[slot.table - 1]
            players = [self._entered[bot].player for bot in seated if bot not in self._absent]
            if len(players) in planned.seats:
                turn = (slot.game - 1) % len(players)
                seating = players[turn:] + players[:turn]
                spec = self._settings.spec(schedule_of(stage).seed_slot(slot), seating)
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
                for table in self._add_tables(session, paired, left_out):
                    owed[table] = self._plan[paired.stage][0].games
            last = {table: runs.last_game_at(session, self._run.id, at, table) for table in owed}
        for table, count in sorted(owed.items()):
            numbers = range(last[table] + 1, last[table] + count + 1)
            yield from self._specs(paired, (Slot(at, table, game) for game in numbers))

    def _add_tables(self, session: Session, paired: Round, left_out: set[int]) -> range:
        """Give these bots the tables that they would have had in a round. Returns their numbers."""
        first = runs.rounds_by_stage(session, self._run.id)[paired.stage].start
        field, before = left_out.union(paired.byes, *paired.tables), len(paired.tables)
        again = self._pair(session, paired.stage + 1, field, paired.number, first)
        paired.tables = paired.tables + [t for t in again.tables if left_out.intersection(t)]
        paired.byes = sorted(field.difference(*paired.tables))
        return range(before + 1, len(paired.tables) + 1)

    def _pair(self, session: Session, number: int, bots: set[int], at: int, first: int) -> Round:
        """Round `at` of the tournament, in a stage that begins with round `first`."""
        stage, planned = self._plan[number - 1]
        field = [bot for bot in self._entered if bot in bots]  # In the order of the lot.

        def so_far() -> History:
            where = (session, self._run.id, number)
            totals, byes = stages.totals(*where), stages.byes(*where)
            return History(
                scores=[totals.get(bot, Totals()).mean for bot in field],
                met=(stages.meetings(*where, field) // stage.games).tolist(),
                byes=[byes[bot] for bot in field],
            )

        pairing = Pairing([], list(range(len(field))))
        if len(field) >= planned.seats[0]:
            names = [self._entered[bot].player.name for bot in field]
            teams = [self._teams[bot] for bot in field]
            now = Field(names, planned.seats, teams, at - first, so_far)
            seed = derive_number(self._settings.seed, "round", at)
            pairing = schedule_of(stage).pair(stage, now, seed)
        return Round(
            run_id=self._run.id,
            number=at,
            stage=number - 1,
            byes=[field[place] for place in pairing.byes],
            tables=[[field[place] for place in table] for table in pairing.tables],
        )
