"""How a bot has done, version by version and over time."""

from collections.abc import Sequence
from typing import Any

from sqlmodel import Session

from arena.ratings.results import PARTS
from arena.records import Player
from arena.reports.listings import bot_row
from arena.store import bots, games, ratings, summaries
from arena.store.bots import Stored

Row = dict[str, Any]

_POINTS = 48


def version_rows(session: Session, name: str, most: int) -> list[Row]:
    """A bot's latest version, then its others from the highest down."""
    versions = sorted(bots.versions_of(session, name), key=lambda each: each.latest)[::-1]
    return [_version_row(session, each) for each in versions[:most]]


def _version_row(session: Session, version: Stored) -> Row:
    tally = ratings.tally(session, version.player.id)
    return bot_row(version, tally.games if tally else 0) | {
        "wins": round(tally.win_parts / PARTS, 6) if tally else 0,
        "faults": games.fault_counts(session, version.player.id),
        "mean_cpu_ms": round(tally.cpu_ms / tally.games, 1) if tally else None,
        "slowest_ms": tally.slowest_ms if tally else None,
        "peak_mb": round(tally.peak_kib / 1024, 1) if tally else None,
    }


def curves(session: Session, players: Sequence[Player]) -> list[Row]:
    """For each that has rated games, its classic Elo as `points` of (game id, Elo).

    A point is the mean over a stretch of games, as single games make the line jump.
    """
    spans = [span for each in players if (span := summaries.game_span(session, each.id))]
    if not spans:
        return []
    step = (max(last for _, last in spans) - min(first for first, _ in spans)) // _POINTS + 1
    return [
        {"bot": player.name, "version": player.version, "points": points}
        for player in players
        if (points := summaries.elo_curve(session, player.id, step))
    ]
