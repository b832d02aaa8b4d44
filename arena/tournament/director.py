"""Pair, play and record a tournament, from wherever it stands.

The database is the only state: games are stored in schedule order, and a round's tables before
its first game. So starting and resuming are the same thing.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sqlmodel import Session

from arena import schedule
from arena.records import GameSpec, Limits, Played, Slot, derive, derive_number
from arena.sioux import Rules
from arena.store import bots, games, ledger, runs
from arena.store.bots import Stored
from arena.store.database import Database
from arena.store.standings import by_stage
from arena.store.tables import Round, Run, now
from arena.tournament import dispatch
from arena.tournament.dispatch import Crew
from arena.tournament.stages import Stage
from arena.tournament.terms import Terms


def new_run(kind: str, terms: Terms, **fields: Any) -> Run:
    rules, limits = terms.rules.to_json(), terms.limits._asdict()
    return Run(
        kind=kind,
        seed=terms.seed,
        rules=rules,
        limits=limits,
        keep_alive=terms.keep_alive,
        **fields,
    )


def terms_of(run: Run) -> Terms:
    return Terms(run.seed, Rules.from_json(run.rules), Limits(**run.limits), run.keep_alive)


def by_lot(seed: str, field: Iterable[Stored]) -> list[Stored]:
    """The field in an order drawn from the seed and the bots' code. Names part only copies."""
    return sorted(
        field, key=lambda bot: (derive(seed, "lot", bot.code), derive(seed, "lot", bot.player.name))
    )


def play_and_record(
    database: Database, run: Run, crew: Crew, specs: Iterable[GameSpec]
) -> Iterator[list[tuple[int, Played]]]:
    """Batches of games with their ids, each once it is safely stored."""
    for batch in dispatch.play(crew, specs):
        with database.writing() as session:
            ids = games.record(session, run.id, batch)
        yield list(zip(ids, batch, strict=True))


def finish(database: Database, run: Run) -> None:
    with database.writing() as session:
        session.get_one(Run, run.id).finished_at = now()
        ledger.refresh(session)


class Director:
    """Runs one tournament. The caller holds its lock."""

    def __init__(self, database: Database, run: Run) -> None:
        self._database, self._run, self._terms = database, run, terms_of(run)
        self._stages = [Stage.model_validate(stage) for stage in run.stages]
        with database.reading() as session:
            stored, entries = bots.by_id(session), runs.entries(session, run.id)
            self._players = {each.version_id: stored[each.version_id].player for each in entries}
            self._teams = {each.version_id: each.team_id for each in entries}
            self._done = runs.last_slot(session, run.id)
            self._out = bots.disqualified(session)

    def play(self, crew: Crew) -> Iterator[int]:
        """Play to the end. Yields the size of each batch of games stored."""
        for wave in self._waves():
            for batch in play_and_record(self._database, self._run, crew, wave):
                with self._database.reading() as session:
                    self._out = bots.disqualified(session)
                yield len(batch)
        finish(self._database, self._run)

    def _waves(self) -> Iterator[Iterator[GameSpec]]:
        """The games in groups, each of which can be paired only when all before it are stored."""
        first = 1
        for index, stage in enumerate(self._stages):
            numbers = range(first, first := first + (stage.rounds or 1))
            to_play = [number for number in numbers if number >= self._done.round]
            for wave in [[n] for n in to_play] if stage.schedule == "swiss" else [to_play]:
                yield self._games(index, wave)

    def _games(self, index: int, numbers: Sequence[int]) -> Iterator[GameSpec]:
        field: list[int] | None = None
        for number in numbers:
            with self._database.reading() as session:
                paired = session.get(Round, (self._run.id, number))
                if paired is None:
                    field = field or self._field(session, index)
                    paired = self._pair(session, index, number, field)
            with self._database.writing() as session:
                session.merge(paired)
            for table, seated in enumerate(paired.tables, start=1):
                for game in range(1, self._stages[index].games + 1):
                    slot = Slot(number, table, game)
                    players = [self._players[bot] for bot in seated if bot not in self._out]
                    if slot > self._done and len(players) > 1:
                        turn = (game - 1) % len(players)
                        yield self._terms.spec(slot, players[turn:] + players[:turn])

    def _field(self, session: Session, index: int) -> list[int]:
        """Who plays in a stage, in the order of the lot."""
        if index == 0:
            return list(self._players)
        stages = by_stage(session, self._run.id)
        if index < len(stages):
            return stages[index].field
        best = {line.player for line in stages[-1].tally.standings()[: self._stages[index].top]}
        return [bot for bot in self._players if bot in best]

    def _pair(self, session: Session, index: int, number: int, field: list[int]) -> Round:
        stage, seed = self._stages[index], derive_number(self._terms.seed, "round", number)
        out = bots.disqualified(session)
        field = [bot for bot in field if bot not in out]
        names, size = [self._players[bot].name for bot in field], min(stage.table_size, len(field))
        tables: list[schedule.Table]
        byes: Iterable[int] = ()
        if len(field) < 2 or (stage.challenger and stage.challenger not in names):
            tables, byes = [], range(len(field))
        elif stage.schedule == "swiss":
            tables, byes = self._swiss(session, index, field, seed)
        elif stage.challenger:
            tables = schedule.gauntlet(len(field), names.index(stage.challenger), size, seed)
        elif stage.exhaustive:
            tables = schedule.exhaustive(len(field), size)
        else:
            tables = schedule.round_robin(len(field), size, seed)
        return Round(
            run_id=self._run.id,
            number=number,
            stage=index,
            byes=[field[place] for place in byes],
            tables=[[field[place] for place in table] for table in tables],
        )

    def _swiss(self, session: Session, index: int, field: list[int], seed: int) -> schedule.Round:
        place = {bot: number for number, bot in enumerate(field)}

        def places(group: Iterable[int]) -> list[int]:
            return [place[bot] for bot in group if bot in place]

        earlier = [
            schedule.Round([tuple(places(table)) for table in each.tables], places(each.byes))
            for each in runs.rounds(session, self._run.id)
            if each.stage == index
        ]
        scores = [0.5] * len(field)
        if earlier:
            scores = list(map(by_stage(session, self._run.id)[index].tally.score, field))
        teams, size = [self._teams[bot] for bot in field], self._stages[index].table_size
        # A disqualification can call for a larger table than the rules have points for.
        points = self._terms.rules.victory_points
        while points and max(schedule.swiss_sizes(len(field), size)) > min(map(len, points)):
            size -= 1
        return schedule.swiss_round(scores, earlier, size, teams, seed)
