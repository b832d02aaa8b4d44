"""Who leads, and how sure that is."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import Any

from sqlmodel import Session

from arena.ratings.method import Estimate, Ratings
from arena.ratings.results import PARTS, Tally
from arena.reports import opponents
from arena.reports.listings import absence
from arena.reports.models import Leaderboard, Rating
from arena.reports.seats import at_seats
from arena.reports.titles import bot_titles, unmarked
from arena.store import bots, ratings, runs, seasons
from arena.store.bots import BotVersion
from arena.store.eligibility import Answer, Eligibility
from arena.store.tournaments import TournamentState
from arena.text import listed

ENOUGH_GAMES = 30
"""A version with fewer distinct games is provisional."""
_BY_PLACES = (
    "Elo counts only who finished ahead of whom. Tournaments of this game are ranked by mean "
    "points, so their order may be quite different."
)


def leaderboard(
    session: Session,
    scope: int | None = None,
    method: str | None = None,
    all_versions: bool = False,
) -> Leaderboard:
    """The best first. Those with far too few games follow, and then those without a rank.

    By default it is of the current season.
    """
    from arena.ratings.methods import DEFAULT_METHOD, METHODS  # They load numpy.

    scope = seasons.current(session) if scope is None else scope
    tallies, stored = ratings.tallies(session, scope), bots.by_id(session)
    rated = [version for version in stored.values() if version.player.id in tallies]
    eligibility = Eligibility(session)
    shown = rated if all_versions else _latest(rated, eligibility.ending_of(scope))
    answers = {each.player.id: eligibility.on_leaderboard(each.bot_id, scope) for each in shown}
    ids, chosen = list(answers), METHODS[method or DEFAULT_METHOD]
    ranked = {key for key in ids if answers[key].ranked}
    found = chosen.rate(ratings.StoredEvidence(session, scope, stored), ids, ranked)
    fewest = min(ENOUGH_GAMES, _usual_games([tallies[each].distinct_games for each in ids]) / 2)
    ids.sort(key=lambda i: (tallies[i].distinct_games < fewest, -rounded(found.estimates[i].elo)))
    ids.sort(key=lambda i: i not in ranked)
    rows = [
        _row(rank, stored[each], found.estimates[each], tallies[each], answers[each])
        for rank, each in enumerate(ids, start=1)
    ]
    return Leaderboard(
        method=chosen.name,
        warnings=_warnings(session, scope, found, stored),
        rows=rows,
        seats=at_seats(ratings.seat_totals(session, scope)),
        seats_differ=runs.seats_differ(session, scope),
    )


def latest_rated(session: Session, scope: int) -> list[BotVersion]:
    """The versions that the leaderboard shows by default, by name."""
    tallies = ratings.tallies(session, scope)
    rated = (version for version in bots.versions(session) if version.player.id in tallies)
    return _latest(rated, Eligibility(session).ending_of(scope))


def _latest(rated: Iterable[BotVersion], ending: Mapping[str, Any]) -> list[BotVersion]:
    """Each bot's latest version, or while that has no game, its highest that has.

    In a season with an `ending`, the latest is the one that played at its end.
    """
    then = dict(ending.get("latest", ()))

    def is_latest(version: BotVersion) -> bool:
        return then.get(version.bot_id) == version.player.version if ending else version.latest

    by_name = {each.player.name: each for each in sorted(rated, key=is_latest)}
    return [by_name[name] for name in sorted(by_name, key=str.lower)]


def _usual_games(games: Sequence[int]) -> int:
    """The median over all seats played, which a crowd of newcomers does not pull down."""
    ordered, half = sorted(games), sum(games) / 2
    passed = zip(ordered, accumulate(ordered), strict=True)
    return next((count for count, seats in passed if seats >= half), 0)


def _warnings(
    session: Session, scope: int, found: Ratings, stored: Mapping[int, BotVersion]
) -> list[str]:
    titles = bot_titles(session) if found.groups[1:] or found.uneven else {}

    def sample(group: Iterable[int]) -> list[str]:
        short = {stored[each].player.name for each in group}
        names = [unmarked(titles.get(name, name)) for name in sorted(short)]
        return [*names[:3], "others"] if len(names) > 3 else names

    warnings = [_BY_PLACES] if ratings.has_points(session, scope) else []
    if len(found.groups) > 1:
        groups = "; ".join(", ".join(sample(group)) for group in found.groups[:4])
        warnings.append(
            f"The bots fall into {len(found.groups)} groups that have never met ({groups}). "
            + opponents.APART
        )
    is_season = seasons.is_season(scope)
    if is_season and (rule_sets := ratings.rule_sets(session, scope)) > 1:
        warnings.append(
            f"These ratings mix games under {rule_sets} different sets of rules. "
            "The leaderboard of one tournament does not."
        )
    run = runs.most_played(session, scope) if is_season else runs.get(session, scope)
    causes = opponents.cautions(TournamentState(session, run).plan) if run and run.stages else []
    if found.one_table:
        causes = [opponents.ONE_TABLE]
    elif 2 * len(found.uneven) > len(found.estimates):
        causes = causes or [opponents.UNEVEN]
    elif found.uneven and not causes:
        causes = [
            f"{listed(sample(found.uneven))} met too few different opponents for a reliable rating."
        ]
    return warnings + opponents.warnings(causes)


def _row(
    rank: int, version: BotVersion, estimate: Estimate, tally: Tally, answer: Answer
) -> Rating:
    named = zip(("elo", "elo_low", "elo_high", "chance_first"), estimate, strict=True)
    figures: dict[str, Any] = {key: rounded(value) for key, value in named if value is not None}
    return Rating(
        rank=rank,
        bot=version.player.name,
        version=version.player.version,
        **figures,
        games=tally.games,
        distinct_games=tally.distinct_games,
        wins=rounded(tally.win_parts / PARTS),
        faults=tally.faults,
        provisional=tally.distinct_games < ENOUGH_GAMES,
        team=version.team,
        team_title=version.team_title,
        author=version.author,
        ranked=answer.ranked,
        **absence(answer),
    )


def rounded(figure: float) -> float:
    """Without the last digits, which depend on the machine's arithmetic."""
    return round(figure, 6)
