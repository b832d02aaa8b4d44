"""Who leads, and how sure that is."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

from sqlmodel import Session

from arena.ratings.classic import START
from arena.store import bots, ledger, ratings
from arena.store.bots import Stored
from arena.store.tables import OVERALL, Tally

Method = Literal["fitted", "classic"]
Row = dict[str, Any]

SETTLED_GAMES = 30
"""A version with fewer distinct games is provisional."""


def leaderboard(
    session: Session, scope: int = OVERALL, method: Method = "fitted", all_versions: bool = False
) -> dict[str, Any]:
    """`method`, `warnings` and `rows`, best first."""
    tallies, stored = ratings.tallies(session, scope), bots.by_id(session)
    rated = [version for version in stored.values() if version.player.id in tallies]
    shown = rated if all_versions else _latest(rated)
    ids = [version.player.id for version in shown]
    warnings = []
    if method == "classic":
        elo = ledger.classic_elo(session, scope, list(tallies))
        figures = [{"elo": _tidy(elo[each])} for each in ids]
    else:
        figures, groups = _fitted(session, scope, ids)
        if len(groups) > 1:
            warnings.append(_never_met([[stored[each].player.name for each in g] for g in groups]))
    if scope == OVERALL and (rule_sets := ratings.rule_sets(session)) > 1:
        warnings.append(
            f"These ratings mix games under {rule_sets} different sets of rules. "
            "The leaderboard of one tournament does not."
        )
    rows = [
        _row(version, rating, tallies[version.player.id])
        for version, rating in zip(shown, figures, strict=True)
    ]
    rows.sort(key=lambda row: -row["elo"])
    ranked = [{"rank": rank, **row} for rank, row in enumerate(rows, start=1)]
    return {"method": method, "warnings": warnings, "rows": ranked}


def latest_rated(session: Session, scope: int) -> list[Stored]:
    """The versions that the leaderboard shows by default, by name."""
    tallies = ratings.tallies(session, scope)
    return _latest(version for version in bots.versions(session) if version.player.id in tallies)


def _latest(rated: Iterable[Stored]) -> list[Stored]:
    """Each bot's latest version, or while that has no game, its highest that has."""
    by_name = {each.player.name: each for each in sorted(rated, key=lambda each: each.latest)}
    return [by_name[name] for name in sorted(by_name, key=str.lower)]


def _fitted(session: Session, scope: int, ids: Sequence[int]) -> tuple[list[Row], list[list[int]]]:
    """The figures of each of `ids`, and those ids in groups that have never met."""
    from arena.ratings.fitted import PRIOR_ELO, chance_first

    fit = ratings.fitted_elo(session, scope)
    known = dict(zip(fit.players, zip(fit.elo, fit.low, fit.high, strict=True), strict=True))
    among = [each for each in ids if each in known]
    chances = dict(zip(among, chance_first(fit, among), strict=True))
    # One that has met only itself has nothing but the prior.
    unknown = (START, START - 1.96 * PRIOR_ELO, START + 1.96 * PRIOR_ELO)
    figures = [
        dict(zip(("elo", "elo_low", "elo_high"), map(_tidy, known.get(each, unknown)), strict=True))
        | {"chance_first": round(chances.get(each, 0.0), 4)}
        for each in ids
    ]
    groups = [[each for each in group if each in chances] for group in fit.groups]
    groups += [[each] for each in ids if each not in known]
    return figures, [group for group in groups if group]


def _never_met(groups: list[list[str]]) -> str:
    samples = [", ".join(sorted(names)[:3] + ["…"] * (len(names) > 3)) for names in groups[:4]]
    return (
        f"The bots fall into {len(groups)} groups that have never met ({'; '.join(samples)}), so "
        "ratings compare only within a group. Play games between them."
    )


def _row(version: Stored, rating: Row, tally: Tally) -> Row:
    return {
        "bot": version.player.name,
        "version": version.player.version,
        **rating,
        "games": tally.games,
        "distinct_games": tally.distinct_games,
        "wins": _tidy(tally.win_sixtieths / 60),
        "faults": tally.faults,
        "provisional": tally.distinct_games < SETTLED_GAMES,
        "team": version.team,
        "author": version.author,
    }


def _tidy(figure: float) -> float:
    """Without the last digits, which depend on the machine's arithmetic."""
    return round(figure, 6)
