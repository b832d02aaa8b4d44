"""How well a seat stands: the share of its rivals that it can expect to beat in the game."""

from collections.abc import Sequence
from math import sqrt, tanh

from arena.sioux import Position

LUCK = 2.6
"""The lead that is fairly safe, in prey, over the root of the prey still to be hunted."""
LAST_HUNT = 1.0
"""What is added to the prey still to be hunted, since even the last hunt can turn the scores."""
SKILL = 0.25
"""The prey that the boss expects to gain on a rival, for each prey still to be hunted."""
SPREAD = 0.8
"""The lead in victory points that is fairly safe, as a share of those still in doubt."""


class Outlook:
    """Judges the positions of one seat, from -1 (last for certain) to 1 (first for certain)."""

    def __init__(self, position: Position, seat: int) -> None:
        self._seat = seat
        self._rules = rules = position.rules
        players = position.players
        # What first place earns more than last, in each winter.
        self._prizes = [
            rules.points_for(winter, 1, players) - rules.points_for(winter, players, players)
            for winter in (1, 2, 3)
        ]

    def of(self, position: Position) -> float:
        if position.over:
            mine = position.points[self._seat]
            beaten = sum((mine > points) - (mine < points) for points in position.points)
            return beaten / (position.players - 1)
        return self._given(position, position.totals)

    def of_one_prey(self, position: Position) -> float:
        """What one prey is worth here: the rate at which prices in prey are converted."""
        poorer = position.totals.copy()
        poorer[self._seat] -= 2
        return abs(self.of(position) - self._given(position, poorer)) / 2

    def _given(self, position: Position, totals: Sequence[int]) -> float:
        """The outlook in a game that is not over, if these were the totals."""
        me, rivals = self._seat, position.players - 1
        to_go = self.to_go(position, totals)
        safe_lead = LUCK * sqrt(to_go + LAST_HUNT)
        prey: list[float] = [*totals]
        prey[me] += SKILL * to_go

        prize, *later = self._prizes[position.winter - 1 :]
        points: list[float] = [*position.points]
        for one in range(1, position.players):
            for other in range(one):
                edge = tanh((prey[one] - prey[other]) / safe_lead) * prize / (2 * rivals)
                points[one] += edge
                points[other] -= edge

        doubt = 1 + prize**2 * (to_go + 5) / (self._rules.target + 5)
        mine = points.pop(me)
        for prize in later:
            doubt += prize**2
            mine += SKILL * prize
        safe_lead = SPREAD * sqrt(doubt)
        outlook = 0.0
        for theirs in points:
            outlook += tanh((mine - theirs) / safe_lead)
        return outlook / rivals

    def to_go(self, position: Position, totals: Sequence[int]) -> int:
        """The prey that the leader can still take in this winter, at about one a hunt."""
        rules = self._rules
        return max(0, min(rules.target - max(totals), rules.max_hunts + 1 - position.hunt))
