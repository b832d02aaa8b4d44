"""Results by seat."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from arena.ratings.points import Sum
from arena.ratings.results import PARTS
from arena.reports.models import AtSeat
from arena.store.ratings import SeatTotal
from arena.text import writer_for


def at_seats(totals: Sequence[SeatTotal]) -> list[AtSeat]:
    """These totals, of one bot or of many, added up by seat."""
    by_seat: Mapping[int, list[SeatTotal]] = defaultdict(list)
    for each in totals:
        by_seat[each.seat].append(each)
    rows = []
    for seat, own in sorted(by_seat.items()):
        games, parts = sum(each.games for each in own), sum(each.score for each in own)
        points = [each.points for each in own if each.points is not None]
        mean = round(Sum(games, sum(points)).mean, 6) if points else None
        score = round(parts / (PARTS * games), 6)
        rows.append(AtSeat(seat=seat, games=games, score=score, points=mean))
    return rows


def said(seats: Sequence[AtSeat]) -> str:
    if seats[0].points is not None:
        write = writer_for(each.points for each in seats)
        means = ", ".join(f"{write(each.points)} from seat {each.seat}" for each in seats)
        return f"The mean points of all bots together were {means}."
    scores = ", ".join(f"{each.score:.3f} from seat {each.seat}" for each in seats)
    return f"All bots together scored {scores}."
