"""Pair, play and record a tournament, from wherever it stands.

The database is the only state: games are stored in schedule order, and a round's tables before
its first game. So starting and resuming are the same thing.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from sqlmodel import Session

from arena.ratings.standings import Totals
from arena.records import GameSpec, Limits, Played, Slot, derive, derive_number
from arena.reports.standings import Event
from arena.rulesets import Ruleset
from arena.schedule import schedule_of
from arena.schedule.declaration import Field, History
from arena.schedule.stage import Stage
from arena.schedule.tables import Pairing
from arena.store import bots, games, history, rulings, runs, stages
from arena.store.bots import Stored
from arena.store.database import Database
from arena.store.schema import Round, Run
from arena.tournament import dispatch
from arena.tournament.dispatch import Workers
from arena.tournament.run_settings import RunSettings, game_seed


def new_run(kind: str, settings: RunSettings, **fields: Any) -> Run:
    rules, limits = settings.rules.options, settings.limits._asdict()
    return Run(
        kind=kind,
        seed=settings.seed,
        rules=rules,
        limits=limits,
        keep_alive=settings.keep_alive,
        **fields,
    )


def settings_of(database: Database, run: Run) -> RunSettings:
    rules = Ruleset(database.plugin(), run.rules)
    return RunSettings(run.seed, rules, Limits(**run.limits), run.keep_alive)


def by_lot(seed: str, field: Iterable[Stored]) -> list[Stored]:
    """The field in an order drawn from the seed and the bots' code. Names part only copies."""
    return sorted(
        field, key=lambda bot: (derive(seed, "lot", bot.code), derive(seed, "lot", bot.player.name))
    )


def play_and_record(
    database: Database, run: Run, workers: Workers, specs: Iterable[GameSpec]
) -> Iterator[list[tuple[int, Played]]]:
    """Batches of games with their ids, each once it is safely stored."""
    for batch in dispatch.play(workers, specs):
        with database.writing() as session:
            ids = games.record(session, run.id, batch)
        yield list(zip(ids, batch, strict=True))


def finish(database: Database, run: Run) -> None:
    with database.writing() as session:
        runs.finish(session, run.id)
        history.refresh(session)


def seed_of(session: Session, game_id: int, slot: Slot) -> bytes:
    """The seed that a stored game was played with."""
    if (place := rulings.place_of(session, game_id)) != game_id:
        slot = games.results(session, [place])[0].slot
    run = games.run_of(session, place)
    if paired := runs.paired(session, run.id, slot.round):
        slot = schedule_of(Stage.model_validate(run.stages[paired.stage])).seed_slot(slot)
    return game_seed(run.seed, slot)


class Director:
    """Runs one tournament. The caller holds its lock. Stages count from 1."""

    def __init__(self, database: Database, run: Run) -> None:
        self._database, self._run, self._settings = database, run, settings_of(database, run)
        with database.reading() as session:
            event = Event(session, run, self._settings.rules.seats())
            self._plan, self._begun = event.plan, event.rounds
            self._players = {key: each.player for key, each in event.entered.items()}
            self._teams = {each.version_id: each.team_id for each in runs.entries(session, run.id)}
            self._done = runs.last_slot(session, run.id)
            self._out = self._absent(session)

    def _absent(self, session: Session) -> set[int]:
        return bots.disqualified(session) | runs.withdrawn(session, self._run.id)

    def play(self, workers: Workers) -> Iterator[int]:
        """Play to the end. Yields the size of each batch of games stored."""
        for wave in self._waves():
            for batch in play_and_record(self._database, self._run, workers, wave):
                with self._database.reading() as session:
                    self._out = self._absent(session)
                yield len(batch)
        finish(self._database, self._run)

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
                if stage.settle and wave.start >= max(paired, 1) and self._is_settled(number):
                    break
                played = wave.stop
                if first + played > self._done.round:
                    yield self._games(number, field, first, wave)
            first += played

    def _is_settled(self, number: int) -> bool:
        with self._database.reading() as session:
            lines, certainty = Event(session, self._run).ranked(number)
        return certainty.settled or len(lines) < self._plan[number - 1][1].seats[0]

    def _field(self, number: int) -> list[int]:
        """Who plays in a stage, in the order of the lot."""
        with self._database.reading() as session:
            event = Event(session, self._run)
            if number == 1:  # The disqualified too, who may yet be reinstated.
                names = {key: player.name for key, player in self._players.items()}
                playing = [key for key in names if names[key] not in event.references]
            elif number <= event.last_stage:
                playing = event.field(number)
            else:
                best = event.ranked(number - 1).lines[: self._plan[number - 1][0].top]
                playing = [line.player for line in best]
        present = {*playing, *event.rivals(number)}
        return [bot for bot in self._players if bot in present]

    def _games(self, number: int, field: list[int], first: int, wave: range) -> Iterator[GameSpec]:
        """Those of `wave`, rounds of a stage that begins with round `first`, yet to be played."""
        stage, planned = self._plan[number - 1]
        for at in range(max(first + wave.start, self._done.round), first + wave.stop):
            with self._database.reading() as session:
                stored = runs.paired(session, self._run.id, at)
                paired = stored or self._pair(session, number, field, at, at - first)
            if not stored:
                with self._database.writing() as session:
                    runs.save_round(session, paired)
            for table, seated in enumerate(paired.tables, start=1):
                for game in range(1, stage.games + 1):
                    slot = Slot(at, table, game)
                    players = [self._players[bot] for bot in seated if bot not in self._out]
                    if slot > self._done and len(players) in planned.seats:
                        turn = (game - 1) % len(players)
                        seating = players[turn:] + players[:turn]
                        spec = self._settings.spec(schedule_of(stage).seed_slot(slot), seating)
                        yield spec._replace(slot=slot)

    def _pair(
        self, session: Session, number: int, field: list[int], at: int, earlier: int
    ) -> Round:
        """Round `at` of the tournament, after `earlier` ones of its stage."""
        (stage, planned), out = self._plan[number - 1], self._absent(session)
        field = [bot for bot in field if bot not in out]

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
            names = [self._players[bot].name for bot in field]
            now = Field(names, planned.seats, [self._teams[bot] for bot in field], earlier, so_far)
            seed = derive_number(self._settings.seed, "round", at)
            pairing = schedule_of(stage).pair(stage, now, seed)
        return Round(
            run_id=self._run.id,
            number=at,
            stage=number - 1,
            byes=[field[place] for place in pairing.byes],
            tables=[[field[place] for place in table] for table in pairing.tables],
        )
