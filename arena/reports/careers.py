"""How a bot has done, version by version and over time."""

from collections.abc import Mapping, Sequence

from sqlmodel import Session

from arena.ratings.results import PARTS
from arena.records import Player, megabytes
from arena.reports.listings import rows_of
from arena.reports.models import Bot, Curve, Version
from arena.store import history, ratings, seasons, summaries
from arena.store.bots import BotVersion

_POINTS = 48


def version_rows(session: Session, versions: Sequence[BotVersion], most: int) -> list[Version]:
    """A bot's latest version, then its others from the highest down."""
    versions = sorted(versions, key=lambda each: each.latest)[::-1]
    rows = rows_of(session, versions[:most])
    return [
        _version_row(session, each.player.id, row)
        for each, row in zip(versions, rows, strict=False)
    ]


def _version_row(session: Session, version_id: int, row: Bot) -> Version:
    tally = ratings.tallies(session, seasons.current(session), [version_id]).get(version_id)
    return Version(
        **dict(row),
        wins=round(tally.win_parts / PARTS, 6) if tally else 0,
        faults=summaries.fault_counts(session, version_id),
        mean_cpu_ms=round(tally.cpu_ms / tally.games, 1) if tally else None,
        slowest_ms=tally.slowest_ms if tally else None,
        peak_mb=megabytes(tally.peak_kib) if tally else None,
    )


def classic_elo(session: Session, season: int) -> dict[int, float]:
    """By version id. It is costly while an earlier run plays on beside a later one."""
    return history.classic_elo(session, season, ratings.tallies(session, season))


def curves(
    session: Session, season: int, players: Sequence[Player], today: Mapping[int, float]
) -> list[Curve]:
    """The classic Elo of each that has one `today`, by version id.

    Each point but the last is the mean over a stretch of games, as single games make a line jump.
    """
    rated = (each for each in players if each.id in today)
    spans = {
        each: span for each in rated if (span := summaries.game_span(session, season, each.id))
    }
    if not spans:
        return []
    firsts, lasts = zip(*spans.values(), strict=True)
    step = (max(lasts) - min(firsts)) // _POINTS + 1
    return [
        Curve(
            bot=player.name,
            version=player.version,
            points=[
                *summaries.elo_curve(session, season, player.id, step)[:-1],
                (last, today[player.id]),
            ],
        )
        for player, (_, last) in spans.items()
    ]
