"""A stored tournament as it stands: its field, its stages, and the games that bots have missed."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from sqlmodel import Session, col, select

from arena.game import SEATS
from arena.ratings import standings as ranking
from arena.records import Slot
from arena.schedule import is_race, schedule_of
from arena.schedule.fields import references, with_fields
from arena.schedule.stage import MARGIN, Stage
from arena.store import bots, point_sums, ratings, runs, stages
from arena.store.eligibility import Eligibility
from arena.store.held_game import plugin_of
from arena.store.schema import Entry, Run

if TYPE_CHECKING:
    from arena.ratings.certainty import Certainty, Points


class Ranked(NamedTuple):
    lines: list[ranking.Standing]
    certainty: "Certainty"


class Obstacle(Enum):
    TOO_FEW = auto()
    MOST_GAMES = auto()


class Missed(NamedTuple):
    """Games that a version did not play while a ruling kept it out."""

    stage: int
    round: int
    table: int | None
    """None if the round was paired without it. `games` is then an estimate."""
    games: int


class TournamentState:
    """It holds for one session. Stages count from 1, and bots are known by their version ids."""

    def __init__(self, session: Session, run: Run, seats: range = SEATS) -> None:
        """`seats` are those that its game allows. Only pairing needs to know."""
        self._session, self._run = session, run
        versions, entries = bots.by_id(session), runs.entries(session, run.id)
        self.entered = {entry.version_id: versions[entry.version_id] for entry in entries}
        """In the order of the lot."""
        self.were_absent = {entry.version_id for entry in entries if entry.was_absent}
        eligibility = Eligibility(session)
        self.answers = {
            key: eligibility.in_tournament(each.bot_id, run.id)
            for key, each in self.entered.items()
        }
        self.absent = {key for key, answer in self.answers.items() if not answer.plays}
        names = [each.player.name for each in self.entered.values()]
        settings = [Stage.model_validate(stage) for stage in run.stages]
        self.plan = with_fields(settings, names, seats)
        self.references = references(settings)
        self.rounds = runs.rounds_by_stage(session, run.id)
        self._ranked: dict[int, Ranked] = {}

    @property
    def last_stage(self) -> int:
        """The last that has begun."""
        return len(self.rounds) or 1

    def members(self, number: int) -> list[int]:
        """The entries of a stage that has begun, whatever the rulings, in the order of the lot."""
        entries = [k for k, each in self.entered.items() if each.player.name not in self.references]
        if number == 1:
            return entries
        present = stages.members(self._session, self._run.id, self.rounds[number - 1][0])
        return [key for key in entries if key in present]

    def rivals(self, number: int) -> list[int]:
        """A stage's references."""
        wanted = self.plan[number - 1][0].reference
        return [key for key, each in self.entered.items() if each.player.name in wanted]

    def ranked(self, number: int) -> Ranked:
        """Those who have games to make up come after all others."""
        from arena.ratings.certainty import judge, judge_points  # It loads numpy.
        from arena.ratings.racing import Rivals

        if number in self._ranked:
            return self._ranked[number]
        (stage, planned), members = self.plan[number - 1], self.members(number)
        field = [key for key in members if key not in self.absent]
        # A bot without a rank may still count as an opponent.
        gone = [key for key in members if key in self.absent and self.answers[key].counts]
        everyone, where = field + self.rivals(number) + gone, (self._session, self._run.id, number)
        schedule, met = schedule_of(stage), stages.meetings(*where, everyone)
        rivals = Rivals(*stages.rivals(*where, everyone)) if schedule.has_contenders else None
        faced = (rivals.games if rivals else met).tolist()
        behind = [key for key in self.missed if self.missed_rounds(key, number)]
        floor = self._run.lowest_points
        points = None if floor is None else point_sums.totals(*where)
        lines = ranking.rank(everyone, stages.totals(*where), faced, len(field), behind, points)
        moments = {row[0]: row[1:] for row in ratings.moments(*where).tolist()}
        lineups = schedule.possible_lineups(stage, planned) if stage.reference else None
        evidence = lines, moments, met, lineups, stage.settle
        if floor is None:
            certainty = judge(*evidence, stage.margin or MARGIN, rivals)
        else:
            more = self._points(number, everyone, floor)
            certainty = judge_points(*evidence, stage.margin, rivals, more)
        return self._ranked.setdefault(number, Ranked(lines, certainty))

    def _points(self, number: int, everyone: list[int], floor: float) -> "Points":
        from arena.ratings.certainty import Points

        where, row = (self._session, self._run.id, number), {k: n for n, k in enumerate(everyone)}
        by_rival = {
            (row[player], row[rival]): own
            for (player, rival), own in point_sums.by_number(*where, "rival").items()
            if player in row and rival in row
        }
        return Points(floor, point_sums.spreads(*where), by_rival)

    def contenders(self, number: int) -> set[int]:
        """Who has a part in the places of a stage that need more games."""
        lines, certainty = self.ranked(number)
        return {lines[place].player for place in certainty.contenders}

    def room(self, number: int) -> int:
        """How many more tables a race may have."""
        stage = self.plan[number - 1][0]
        paired = stages.tables_paired(self._session, self._run.id, number)
        return max((stage.max_games or 0) // stage.games - paired, 0)

    def plays_on(self, number: int) -> bool:
        """Whether a stage that has begun is to be settled, is not yet, and may have more games."""
        is_open = self.plan[number - 1][0].settle and self.contenders(number)
        return bool(is_open) and not self.obstacle(number)

    def obstacle(self, number: int) -> Obstacle | None:
        """Why a stage that is to be settled can have no further round."""
        stage, field = self.plan[number - 1]
        schedule = schedule_of(stage)
        if len(self.ranked(number).lines) < field.seats[0]:
            return Obstacle.TOO_FEW
        is_full = schedule.has_contenders and not self.room(number)
        if is_full or len(self.rounds[number - 1]) >= schedule.most_rounds(stage, field):
            return Obstacle.MOST_GAMES
        return None

    def qualified(self, number: int) -> list[int]:
        """Who makes the cut for a later stage, as the one before it stands now."""
        lines = self.ranked(number - 1).lines
        return [line.player for line in lines[: self.plan[number - 1][0].top]]

    @cached_property
    def missed(self) -> dict[int, list[Missed]]:
        """For each that has its rank back, what it missed of the games that are due by now."""
        back, finished = self.were_absent - self.absent, bool(self._run.finished_at)
        return {key: found for key in back if (found := list(self.missed_by(key, finished)))}

    def missed_rounds(self, key: int, stage: int | None = None) -> int:
        return len({each.round for each in self.missed.get(key, ()) if stage in (each.stage, None)})

    def missed_by(self, key: int, all_due: bool) -> Iterator[Missed]:
        """A bot is owed a table or a bye in each round, and all the games of each of its tables.

        It is owed nothing while it has nobody to play. Unless they are `all_due`, only the games
        up to the last that was played count.
        """
        session, run_id = self._session, self._run.id
        played = runs.games_by_table(session, run_id, key)
        last = runs.last_slot(session, run_id)
        for number in range(1, len(self.rounds) + 1):
            everyone = {*self.members(number), *self.rivals(number)}
            if key not in everyone or not everyone - self.absent - {key}:
                continue
            stage, field = self.plan[number - 1]
            is_over = all_due or number < self.last_stage
            for paired in runs.rounds(session, run_id, number):
                at = paired.number
                tables = {n: each for n, each in enumerate(paired.tables, start=1) if key in each}
                if not tables and key not in paired.byes:
                    usual = schedule_of(stage).seated(stage, field)
                    yield Missed(number, at, None, stage.games * usual)
                for table, seated in tables.items():
                    games = stage.games_at(len(seated))
                    slots = (Slot(at, table, game) for game in range(1, games + 1))
                    due = games if is_over else sum(slot <= last for slot in slots)
                    if due > played[at, table] and set(seated) - self.absent - {key}:
                        yield Missed(number, at, table, due - played[at, table])


def with_seats(session: Session, run: Run) -> TournamentState:
    """This loads its game, to learn how few bots can still play."""
    rules = runs.settings_of(plugin_of(session, run), run).rules
    return TournamentState(session, run, rules.seats())


def can_race_on(session: Session, run: Run) -> bool:
    """Whether a ruling has unsettled a race that had finished."""
    is_over = bool(run.finished_at) and is_race(run.stages[-1])
    return is_over and with_seats(session, run).plays_on(len(run.stages))


def reopen(session: Session) -> list[str]:
    """Open again the tournaments in which a bot that may play has games to make up. Names them."""
    with_absences = select(Entry.run_id).where(col(Entry.was_absent))
    query = select(Run).where(col(Run.finished_at).is_not(None), col(Run.id).in_(with_absences))
    reopened = []
    for run in session.exec(query).all():
        state = TournamentState(session, run)
        if state.missed:
            run.finished_at = None
            owed = sum(each.games for missed in state.missed.values() for each in missed)
            run.planned = max(run.planned, run.played + owed)
            reopened.append(str(run.name))
    return reopened
