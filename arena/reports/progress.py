"""Each version's Elo, and whether it is better than the version before it."""

from itertools import pairwise
from typing import Literal

from pydantic import Field
from sqlmodel import Session

from arena.reports.leaderboard import rounded
from arena.reports.models import Report
from arena.store import bots, ratings, seasons


class Progress(Report):
    """How one version does in the current season."""

    elo: float = Field(description="As on the leaderboard of all versions.")
    elo_low: float = Field(description="The lower end of its 95% interval.")
    elo_high: float = Field(description="The upper end.")
    compared_with: int | None = Field(
        description="The bot's nearest earlier version that has rated games in this season."
    )
    verdict: Literal["better", "worse", "too early to tell"] | None = Field(
        description="Against that version, or null without one. However often it is read, the "
        "chance that it ever calls an equal version better or worse is at most 5%. Like Elo, it "
        "goes by places even in a game that is ranked by points."
    )


def progress(session: Session) -> dict[int, Progress]:
    """By version id, for each version with rated games in the current season."""
    from arena.ratings import fitted, versions  # They load numpy.

    season, stored = seasons.current(session), bots.by_id(session)
    rated = sorted(
        ratings.tallies(session, season),
        key=lambda key: (stored[key].bot_id, stored[key].player.version),
    )
    earlier = {new: old for old, new in pairwise(rated) if stored[old].bot_id == stored[new].bot_id}
    fit = fitted.fit_to(ratings.StoredEvidence(session, season, stored))
    verdicts = dict(zip(earlier, versions.changes(fit, list(earlier.items())), strict=True))
    found = {}
    for key, figures in fitted.intervals(fit, rated).items():
        elo, low, high = map(rounded, figures)
        found[key] = Progress(
            elo=elo,
            elo_low=low,
            elo_high=high,
            compared_with=stored[earlier[key]].player.version if key in earlier else None,
            verdict=verdicts.get(key),
        )
    return found
