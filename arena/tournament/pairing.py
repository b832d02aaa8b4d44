"""Draw up the rounds of a stored tournament: who sits at which table, and in which seat."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from sqlmodel import Session

from arena.ratings.standings import Totals
from arena.records import derive_number
from arena.schedule import schedule_of
from arena.schedule.declaration import AtStake, Field, History
from arena.schedule.tables import Pairing, rotated
from arena.schedule.turns import Turns
from arena.store import point_sums, runs, stages
from arena.store.schema import Round, Run
from arena.store.tournaments import TournamentState


class Pairer:
    """Pairs one stage, which counts from 1 and begins with round `first` of the tournament."""

    def __init__(self, session: Session, run: Run, seats: range, number: int, first: int) -> None:
        state = TournamentState(session, run, seats)
        self._run, self._number, self._first, self._seats = run, number, first, seats
        self._stage, self._entered = state.plan[number - 1][0], state.entered
        self._schedule = schedule_of(self._stage)
        self._teams = {each.version_id: each.team_id for each in runs.entries(session, run.id)}
        self._turns = Turns() if run.seats_differ and self._schedule.seatings else None
        if self._turns:
            for paired in runs.rounds(session, run.id, number):
                self._turns.add(_odd_games(paired.tables, paired.seatings or ()))

    def pair(self, session: Session, bots: set[int], at: int) -> Round:
        """Round `at`. It must then be stored."""
        paired = Round(run_id=self._run.id, number=at, stage=self._number - 1, byes=[], tables=[])
        room = None
        if self._schedule.has_contenders:
            state = TournamentState(session, self._run)
            contenders = state.contenders(self._number) if at > self._first else bots
            paired.contenders, room = sorted(contenders), state.room(self._number)
        if not (turns := self._turns):
            paired.tables, paired.byes = self._draw(session, paired, bots, room, 0)
            return paired
        for attempt in range(self._schedule.seatings if turns.are_even() else 1):
            paired.tables, paired.byes = self._draw(session, paired, bots, room, attempt)
            paired.seatings = self._seat(turns, paired.tables, at, attempt)
            seated = list(_odd_games(paired.tables, paired.seatings))
            if turns.are_even(after=seated):
                break
        turns.add(seated)
        return paired

    def add_tables(self, session: Session, paired: Round, left_out: set[int]) -> range:
        """Give these bots the tables that they would have had in a round. Returns their numbers."""
        field, before = left_out.union(paired.byes, *paired.tables), len(paired.tables)
        if paired.contenders is not None and paired.number == self._first:
            paired.contenders = sorted(field)  # Everybody begins a race as one.
        tables, _ = self._draw(session, paired, field, None, 0)
        added = [table for table in tables if left_out.intersection(table)]
        if self._turns:
            seatings = self._seat(self._turns, added, paired.number)
            self._turns.add(_odd_games(added, seatings))
            paired.seatings = [*(paired.seatings or ()), *seatings]
        paired.tables = paired.tables + added
        paired.byes = sorted(field.difference(*paired.tables))
        return range(before + 1, len(paired.tables) + 1)

    def _draw(
        self, session: Session, paired: Round, bots: set[int], room: int | None, attempt: int
    ) -> tuple[list[list[int]], list[int]]:
        """The tables and the byes."""
        field = [bot for bot in self._entered if bot in bots]  # In the order of the lot.

        def so_far() -> History:
            where = (session, self._run.id, self._number)
            byes = stages.byes(*where)
            return History(
                scores=self._means(session, field),
                met=(stages.meetings(*where, field) // self._stage.deals).tolist(),
                byes=[byes[bot] for bot in field],
            )

        def at_stake() -> AtStake:
            contenders = set(paired.contenders or ())
            return AtStake(frozenset(at for at, bot in enumerate(field) if bot in contenders), room)

        pairing = Pairing([], list(range(len(field))))
        if len(field) >= self._seats[0]:
            names = [self._entered[bot].player.name for bot in field]
            teams = [self._teams[bot] for bot in field]
            now = Field(names, self._seats, teams, paired.number - self._first, so_far, at_stake)
            labels = (paired.number, attempt) if attempt else (paired.number,)
            seed = derive_number(self._run.seed, "round", *labels)
            pairing = self._schedule.pair(self._stage, now, seed)
        tables = [[field[place] for place in table] for table in pairing.tables]
        return tables, [field[place] for place in pairing.byes]

    def _means(self, session: Session, field: list[int]) -> list[float]:
        """What ranks each so far. One without a game counts as average."""
        where = (session, self._run.id, self._number)
        if self._run.lowest_points is None:
            totals = stages.totals(*where)
            return [totals.get(bot, Totals()).mean for bot in field]
        means = {bot: own.mean for bot, own in point_sums.totals(*where).items()}
        average = fmean(means.values() or [0])
        return [means.get(bot, average) for bot in field]

    def _seat(self, turns: Turns, tables: list[list[int]], *labels: int) -> list[list[list[int]]]:
        """`Round.seatings`. Whole rotations are even as they are."""
        odd = [range(self._stage.games_at(len(table)) % len(table)) for table in tables]
        games = [table for table, own in zip(tables, odd, strict=True) for _ in own]
        seated = iter(turns.seat(games, derive_number(self._run.seed, "seats", *labels)))
        return [
            [list(map(table.index, next(seated))) for _ in own]
            for table, own in zip(tables, odd, strict=True)
        ]


def seating(paired: Round, table: int, game: int, absent: set[int]) -> list[int]:
    """The version ids by seat. A table plays on without the absent."""
    bots, odd = paired.tables[table - 1], paired.seatings[table - 1] if paired.seatings else ()
    if game <= len(odd):
        return [bots[place] for place in odd[game - 1] if bots[place] not in absent]
    return rotated([bot for bot in bots if bot not in absent], game)


def _odd_games(
    tables: list[list[int]], seatings: Sequence[Sequence[Sequence[int]]]
) -> Iterator[list[int]]:
    for table, own in zip(tables, seatings, strict=False):
        yield from ([table[place] for place in places] for places in own)
