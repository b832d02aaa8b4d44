"""One round of a tournament: who sat where, and how each table went."""

from collections.abc import Mapping
from typing import Any

from sqlmodel import Session

from arena.records import Player
from arena.store import summaries
from arena.store.schema import Round
from arena.store.summaries import Showing

Row = dict[str, Any]


def round_report(
    session: Session, paired: Round, players: Mapping[int, Player], tables: int, games: int
) -> Row:
    """The first `tables` tables, each with its best bot first and the ids of its first `games`."""
    showings = summaries.showings(session, paired.run_id, paired.number, tables)
    rows = []
    for number, seated in enumerate(paired.tables[:tables], start=1):
        seats = [_seat(players[each], showings.get((number, each))) for each in seated]
        rows.append(
            {
                "table": number,
                "seats": sorted(seats, key=lambda seat: (not seat["games"], seat["place"])),
                "games": max(seat["games"] for seat in seats),
                "game_ids": summaries.games_at(
                    session, paired.run_id, paired.number, number, games
                ),
            }
        )
    return {
        "round": paired.number,
        "stage": paired.stage + 1,
        "byes": [players[each].name for each in paired.byes],
        "table_count": len(paired.tables),
        "tables": rows,
    }


def _seat(player: Player, showing: Showing | None) -> Row:
    figures = showing or Showing(0, 0, 0, 0)
    return {"bot": player.name, "version": player.version, **figures._asdict()}
