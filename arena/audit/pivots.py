"""Find the bots whose games decide the first places among the others."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from arena.ratings.points import PointSums
from arena.ratings.results import Result
from arena.ratings.standings import Totals, add_up
from arena.reports.models import Report

PLACES = 3


class PlayedStage(NamedTuple):
    ranking: Sequence[int]
    """Its field, the best first."""
    results: Sequence[Result]
    by_points: bool = False


class Pivot(Report):
    bot: str
    leaders: list[str]
    leaders_without: list[str]
    """The first of the other bots, with its games and without them."""


def find_pivots(stages: Sequence[PlayedStage], name: Callable[[int], str]) -> list[Pivot]:
    """Every game that a bot sat in is left out. Later pairings stay as they were."""
    whole = [_totals(stage.results, stage.by_points) for stage in stages]
    with_each = [_totals_by_companion(stage) for stage in stages]
    final = list(dict.fromkeys(player for stage in stages[::-1] for player in stage.ranking))
    pivots = []
    for absent in final:
        order = [player for player in stages[0].ranking if player != absent]
        for number, stage in enumerate(stages):
            field = [player for player in stage.ranking if player != absent]
            cut = order[: len(field)] if number else field
            left = _means_without(whole[number], with_each[number].get(absent, {}))
            # Who has no game left keeps its place, and who would have made the cut joins last.
            kept = [player for player in field if player in cut]
            movable = iter(sorted(filter(left.__contains__, kept), key=lambda bot: -left[bot]))
            ranked = [next(movable) if player in left else player for player in kept]
            order = list(dict.fromkeys(ranked + order))
        before = [player for player in final[:PLACES] if player != absent]
        if order[: len(before)] != before:
            leaders, without = list(map(name, before)), list(map(name, order[: len(before)]))
            pivots.append(Pivot(bot=name(absent), leaders=leaders, leaders_without=without))
    return pivots


def _totals(results: Iterable[Result], by_points: bool) -> dict[int, Totals]:
    if by_points:  # They stand in for the scores, as only the order of the means matters.
        parts = PointSums().add(results).parts
        return {part.player: Totals(*own) for part, own in parts.items() if part.kind == "all"}
    return add_up((result, [False] * len(result.players)) for result in results)


def _totals_by_companion(stage: PlayedStage) -> dict[int, dict[int, Totals]]:
    """For each player, everybody's totals over the games that it sat in."""
    sat_in = defaultdict(list)
    for result in stage.results:
        for player in set(result.players):
            sat_in[player].append(result)
    return {player: _totals(games, stage.by_points) for player, games in sat_in.items()}


def _means_without(whole: dict[int, Totals], part: dict[int, Totals]) -> dict[int, float]:
    left = {
        player: Totals(*(a - b for a, b in zip(totals, part.get(player, Totals()), strict=True)))
        for player, totals in whole.items()
    }
    return {player: totals.mean for player, totals in left.items() if totals.games}
