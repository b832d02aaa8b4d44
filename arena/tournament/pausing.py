"""Take a version off the ladder when it forfeits every game, and try it again now and then."""

from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from sqlmodel import Session

from arena.listener import Tell
from arena.records import Fault, Played, Player
from arena.store import pauses
from arena.store.schema import as_stored

IN_A_ROW = 20
"""A bot that forfeits half its games does so this often in a row once in two million."""
_RETRY = timedelta(hours=1)


def resting(session: Session) -> set[int]:
    """The ids of the paused versions that are not due for another try."""
    return pauses.since(session, as_stored(datetime.now(UTC) - _RETRY))


class Streaks:
    """Counted as games are played, since the ladder does not store those that repeat."""

    def __init__(self, warn: Tell) -> None:
        self._warn, self._forfeits = warn, Counter[int]()

    def follow(self, session: Session, games: Iterable[Played]) -> list[Played]:
        """Pause and resume versions. Returns the games but those of a version already paused."""
        paused, out, kept = set(pauses.reasons(session)), resting(session), []
        for spec, outcome in games:
            if any(player.id in out for player in spec.players):
                continue
            kept.append((spec, outcome))
            for player, seat in zip(spec.players, outcome.seats, strict=True):
                self._forfeits[player.id] = self._forfeits[player.id] + 1 if seat.fault else 0
                if seat.fault and (player.id in paused or self._forfeits[player.id] >= IN_A_ROW):
                    self._pause(session, player, seat.fault, is_news=player.id not in paused)
                    out.add(player.id)
                elif player.id in paused:
                    pauses.end(session, player.id)
                    paused.remove(player.id)
        return kept

    def _pause(self, session: Session, player: Player, fault: Fault, is_news: bool) -> None:
        reason = (
            f"It forfeited at least {IN_A_ROW} games in a row. In the last, {fault.detail} "
            f"({fault.kind})."
        )
        pauses.pause(session, player.id, reason)
        self._forfeits[player.id] = 0
        if is_news:
            self._warn(f"The ladder has paused {player.label}. {reason}")
