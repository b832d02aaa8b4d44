"""Who leads, and how sure that is."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate

from sqlmodel import Session

from arena.ratings.method import Estimate, Ratings
from arena.ratings.results import PARTS
from arena.reports import company
from arena.reports.models import Leaderboard, Rating
from arena.reports.standings import Event
from arena.store import bots, ratings, runs
from arena.store.bots import Stored
from arena.store.schema import OVERALL, Tally
from arena.text import listed

ENOUGH_GAMES = 30
"""A version with fewer distinct games is provisional."""


def leaderboard(
    session: Session, scope: int = OVERALL, method: str | None = None, all_versions: bool = False
) -> Leaderboard:
    """The best first, but those with far too few games after all others."""
    from arena.ratings.methods import DEFAULT_METHOD, METHODS  # They load numpy.

    tallies, stored = ratings.tallies(session, scope), bots.by_id(session)
    rated = [version for version in stored.values() if version.player.id in tallies]
    ids = [version.player.id for version in (rated if all_versions else _latest(rated))]
    chosen = METHODS[method or DEFAULT_METHOD]
    found = chosen.rate(ratings.StoredEvidence(session, scope, stored), ids)
    fewest = min(ENOUGH_GAMES, _usual_games([tallies[each].distinct_games for each in ids]) / 2)
    ids.sort(key=lambda i: (tallies[i].distinct_games < fewest, -_tidy(found.estimates[i].elo)))
    rows = [
        _row(rank, stored[each], found.estimates[each], tallies[each])
        for rank, each in enumerate(ids, start=1)
    ]
    return Leaderboard(
        method=chosen.name, warnings=_warnings(session, scope, found, stored), rows=rows
    )


def latest_rated(session: Session, scope: int) -> list[Stored]:
    """The versions that the leaderboard shows by default, by name."""
    tallies = ratings.tallies(session, scope)
    return _latest(version for version in bots.versions(session) if version.player.id in tallies)


def _latest(rated: Iterable[Stored]) -> list[Stored]:
    """Each bot's latest version, or while that has no game, its highest that has."""
    by_name = {each.player.name: each for each in sorted(rated, key=lambda each: each.latest)}
    return [by_name[name] for name in sorted(by_name, key=str.lower)]


def _usual_games(games: Sequence[int]) -> int:
    """The median over all seats played, which a crowd of newcomers does not pull down."""
    ordered, half = sorted(games), sum(games) / 2
    passed = zip(ordered, accumulate(ordered), strict=True)
    return next((count for count, seats in passed if seats >= half), 0)


def _warnings(
    session: Session, scope: int, found: Ratings, stored: Mapping[int, Stored]
) -> list[str]:
    def sample(group: Iterable[int]) -> list[str]:
        names = sorted({stored[each].player.name for each in group})
        return names[:3] + ["others"] * (len(names) > 3)

    warnings = []
    if len(found.groups) > 1:
        groups = "; ".join(", ".join(sample(group)) for group in found.groups[:4])
        warnings.append(
            f"The bots fall into {len(found.groups)} groups that have never met ({groups}), so "
            "ratings compare only within a group. Play games between them."
        )
    if scope == OVERALL and (rule_sets := ratings.rule_sets(session)) > 1:
        warnings.append(
            f"These ratings mix games under {rule_sets} different sets of rules. "
            "The leaderboard of one tournament does not."
        )
    run = runs.most_played(session) if scope == OVERALL else runs.get(session, scope)
    causes = company.cautions(Event(session, run).plan) if run and run.stages else []
    if found.one_table:
        causes = [company.ONE_TABLE]
    elif 2 * len(found.uneven) > len(found.estimates):
        causes = causes or [company.UNEVEN]
    elif found.uneven and not causes:
        causes = [f"The company of {listed(sample(found.uneven))} was too uneven to judge by."]
    return warnings + company.warnings(causes)


def _row(rank: int, version: Stored, estimate: Estimate, tally: Tally) -> Rating:
    figures = zip(("elo", "elo_low", "elo_high", "chance_first"), estimate, strict=True)
    return Rating(
        rank=rank,
        bot=version.player.name,
        version=version.player.version,
        **{key: _tidy(figure) for key, figure in figures if figure is not None},
        games=tally.games,
        distinct_games=tally.distinct_games,
        wins=_tidy(tally.win_parts / PARTS),
        faults=tally.faults,
        provisional=tally.distinct_games < ENOUGH_GAMES,
        team=version.team,
        team_title=version.team_title,
        author=version.author,
    )


def _tidy(figure: float) -> float:
    """Without the last digits, which depend on the machine's arithmetic."""
    return round(figure, 6)
