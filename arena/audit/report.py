"""Audit one tournament, or the rated games of the current season."""

from sqlmodel import Session

from arena.assets import ANY_GAME
from arena.audit import copies, pacts, pivots
from arena.ratings.standings import add_up
from arena.reports.leaderboard import latest_rated
from arena.reports.models import Report
from arena.store import bots, seasons
from arena.store.eligibility import Eligibility
from arena.store.held_game import plugin_of
from arena.store.schema import Run
from arena.store.scored import Scored, in_scope
from arena.store.tournaments import TournamentState
from arena.submissions.files import read_folder, unpack


class Audit(Report):
    tournament: str | None
    games: int
    pairs_judged: int
    similar: list[copies.Similar]
    pacts: list[pacts.Pact]
    pivotal: list[pivots.Pivot]


def audit(session: Session, run: Run | None) -> Audit:
    stored = bots.by_id(session)
    games = list(in_scope(session, run.id if run else seasons.current(session)))
    if run:
        state = TournamentState(session, run)
        field = list(state.entered.values())
        stages = [
            pivots.PlayedStage(
                [line.player for line in state.ranked(number).lines],
                [game.result for game in games if game.stage == number],
                by_points=run.lowest_points is not None,
            )
            for number in range(1, state.last_stage + 1)
        ]
    else:
        field = [each for each in stored.values() if each.latest]
        stages = [_by_score(session, games)]
    sources = {e.player.name: unpack(bots.source(session, e.player.hash)) for e in field}
    kits = [read_folder(home) for home in (ANY_GAME / "kits", plugin_of(session).game.kits) if home]

    def name(player: int) -> str:
        return stored[player].player.name

    flagged, judged = pacts.find_pacts([(game.id, game.result) for game in games], name)
    return Audit(
        tournament=run.name if run else None,
        games=len(games),
        pairs_judged=judged,
        similar=copies.similar(sources, kits),
        pacts=flagged,
        pivotal=pivots.find_pivots(stages, name),
    )


def _by_score(session: Session, games: list[Scored]) -> pivots.PlayedStage:
    """These games as one stage, among the versions that the leaderboard ranks."""
    totals = add_up((game.result, game.forfeited) for game in games)
    ask = Eligibility(session).in_general
    rated = latest_rated(session, seasons.current(session))
    ranked = (each.player.id for each in rated if ask(each.bot_id).ranked)
    shown = [player for player in ranked if player in totals]
    ranking = sorted(shown, key=lambda player: -totals[player].mean)
    return pivots.PlayedStage(ranking, [game.result for game in games])
