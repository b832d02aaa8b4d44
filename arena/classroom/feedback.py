"""What an entrant is told about a tournament: rank, faults with advice, and games to watch."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

from sqlmodel import Session

from arena.admission.explaining import explain, last_words
from arena.records import Fault, GameRecord
from arena.reports import narration
from arena.reports.analysis import Analysis, analyse
from arena.reports.models import Standing
from arena.reports.standings import standings
from arena.reports.titles import bot_titles, retitled
from arena.store import bots, games, pseudonyms, search
from arena.store.bots import BotVersion
from arena.store.database import Database
from arena.store.schema import Run
from arena.submissions.files import unpack
from arena.submissions.languages.declaration import Mistake
from arena.text import printable

_MOST_GAMES = 2000
_MOST_FAULTS = 5


class Trouble(NamedTuple):
    """One way in which a bot forfeited, shown by its first game."""

    fault: Fault
    games: list[int]
    mistake: Mistake
    log: str


class Pick(NamedTuple):
    why: str
    record: GameRecord
    names: list[str]
    scenes: list[narration.Scene]


class BotFeedback(NamedTuple):
    version: BotVersion
    standing: Standing | None
    stages: list[Standing]
    """In each stage that it played, the first one first."""
    troubles: list[Trouble]
    picks: list[Pick]
    analysis: Analysis


class Feedback:
    def __init__(self, database: Database, session: Session, run: Run, disguised: bool) -> None:
        self._session, self._run = session, run
        self.report = standings(database, session, run)
        self.stages = [self.report]
        """The standings of each stage that has begun."""
        if self.report.stage > 1:
            numbers = range(1, self.report.stage + 1)
            self.stages = [standings(database, session, run, number) for number in numbers]
        self._rows = {row.bot: row for row in self.report.rows}
        self._strengths, self._average = {row.bot: row.score for row in self.report.rows}, 0.5
        if points := {row.bot: row.points for row in self.report.rows if row.points is not None}:
            self._strengths, self._average = points, fmean(points.values())
        self.aliases = pseudonyms.of_bots(session)
        self._disguised, self._titles = disguised, bot_titles(session)

    def titles_for(self, own: Iterable[BotVersion]) -> dict[str, str]:
        """What the owner of these bots is shown in place of each short name."""
        if not self._disguised:
            return self._titles
        names = (each.player.name for each in own)
        return self.aliases | {name: self._titles.get(name, name) for name in names}

    def on(self, version: BotVersion) -> BotFeedback:
        own = search.Filter(self._run.id, [[version.player.id]])
        found = (
            search.older(self._session, f, _MOST_GAMES)
            for f in (own, own._replace(faults_only=True))
        )
        played, forfeited = (games.results(self._session, ids)[::-1] for ids in found)
        standing = self._rows.get(version.player.name)
        troubles, picks = self._troubles(version, forfeited), self._picks(version, played)
        titles = self.titles_for([version])
        analysis = analyse(self._session, version.player, self._run.id, titles=titles)
        name = version.player.name
        stages = [row for stage in self.stages for row in stage.rows if row.bot == name]
        return BotFeedback(version, standing, stages, troubles, picks, analysis)

    def _troubles(self, version: BotVersion, forfeited: list[GameRecord]) -> list[Trouble]:
        alike = defaultdict(list)
        for record in forfeited:
            seat = record.outcome.seats[record.players.index(version.player)]
            alike[seat.fault and seat.fault.kind, seat.cause].append(record.id)
        commonest = sorted(alike.values(), key=len, reverse=True)[:_MOST_FAULTS]
        return [self._trouble(version, ids) for ids in commonest]

    def _trouble(self, version: BotVersion, ids: list[int]) -> Trouble:
        session, player = self._session, version.player
        record = games.get(session, ids[0], logs=True)
        result = record.outcome.seats[seat := record.players.index(player)]
        assert result.fault
        mistake = explain(record, seat, version.recipe, unpack(bots.source(session, player.hash)))
        return Trouble(result.fault, ids, mistake, printable(last_words(record, seat)))

    def _picks(self, version: BotVersion, played: list[GameRecord]) -> list[Pick]:
        """Of the games that it finished."""

        def rivals(record: GameRecord) -> float:
            names = [each.name for each in record.players if each != version.player]
            return sum(self._strengths.get(name, self._average) for name in names) / len(names)

        def behind(record: GameRecord) -> float:
            return max(seat.points for seat in record.outcome.seats) - own[record.id].points

        own = {r.id: r.outcome.seats[r.players.index(version.player)] for r in played}
        clean = [record for record in played if not own[record.id].fault]
        lost = [record for record in clean if own[record.id].place > 1]
        undrawn = (r for r in clean if sum(seat.place == 1 for seat in r.outcome.seats) == 1)
        won = [record for record in undrawn if own[record.id].place == 1]
        candidates = {
            "Your win against the strongest rivals": max(won, key=rivals, default=None),
            "Your narrowest defeat": min(lost, key=behind, default=None),
            "Your heaviest defeat": max(lost, key=behind, default=None),
        }
        chosen = {record.id: why for why, record in candidates.items() if record}
        return [self._pick(why, game_id, version) for game_id, why in chosen.items()]

    def _pick(self, why: str, game_id: int, version: BotVersion) -> Pick:
        record = retitled(games.get(self._session, game_id), self.titles_for([version]))
        return Pick(why, record, narration.seat_names(record.players), narration.scenes(record))
