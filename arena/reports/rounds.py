"""One round of a tournament: who sat where, and how each table went."""

from collections.abc import Mapping, Sequence

from sqlmodel import Session

from arena.records import Player
from arena.reports.models import Round, RoundTable, Showing
from arena.store import runs, schema, summaries


def round_report(
    session: Session,
    paired: schema.Round,
    players: Mapping[int, Player],
    tables: Sequence[int],
    games: int,
) -> Round:
    """The tables with these numbers, each with the ids of its first `games`."""
    where = (session, paired.run_id, paired.number)
    figures = summaries.showings(*where, tables)
    by_points = runs.get(session, paired.run_id).lowest_points is not None

    def table(number: int) -> RoundTable:
        seats = [
            Showing(bot=each.name, version=each.version, **figures.get((number, each.id), {}))
            for each in (players[key] for key in paired.tables[number - 1])
        ]
        return RoundTable(
            table=number,
            seats=sorted(
                seats, key=lambda seat: (not seat.games, -seat.points if by_points else seat.place)
            ),
            games=max(seat.games for seat in seats),
            game_ids=summaries.games_at(*where, number, games),
        )

    return Round(
        round=paired.number,
        stage=paired.stage + 1,
        byes=[players[each].name for each in paired.byes],
        tables=list(map(table, tables)),
    )
