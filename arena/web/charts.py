"""The geometry of the charts, in percent of the plot, so that they fit any width."""

from collections.abc import Iterable, Sequence
from math import ceil, floor, log10
from typing import NamedTuple

from arena.reports.models import Curve

MOST_LINES = 5


class Scale(NamedTuple):
    low: float
    high: float
    step: int

    def at(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low), 2)

    @property
    def ticks(self) -> range:
        """The round values within it."""
        return range(ceil(self.low / self.step) * self.step, floor(self.high) + 1, self.step)


class Line(NamedTuple):
    bot: str
    version: int
    points: list[tuple[float, float]]
    """From the top left."""
    last: float


class Chart(NamedTuple):
    x: Scale
    y: Scale
    lines: list[Line]


def scale(values: Iterable[float], ticks: int, margin: float = 0.05) -> Scale:
    """A scale that holds all `values`, with at most about `ticks` round numbers on it."""
    ordered = sorted(values) or [0]
    span = max(ordered[-1] - ordered[0], 1)
    power = 10 ** max(floor(log10(span / ticks)), 0)
    step = next(power * factor for factor in (1, 2, 5, 10) if span / (power * factor) <= ticks)
    return Scale(ordered[0] - margin * span, ordered[0] + (1 + margin) * span, step)


def line_chart(curves: Sequence[Curve]) -> Chart | None:
    """For `reports.careers.curves`. None until there are two moments to draw a line between."""
    points = [point for curve in curves for point in curve.points]
    if len({game for game, _ in points}) < 2:
        return None
    x, y = scale((game for game, _ in points), 4, 0), scale((elo for _, elo in points), 6, 0.08)
    lines = [
        Line(
            curve.bot,
            curve.version,
            [(x.at(game), round(100 - y.at(elo), 2)) for game, elo in curve.points],
            curve.points[-1][1],
        )
        for curve in curves
    ]
    return Chart(x, y, lines)
