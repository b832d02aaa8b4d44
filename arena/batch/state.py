"""Many positions as arrays."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.batch.actions import Array, actions_in, mask_of
from arena.sioux import ANIMALS, Position, Rules

PHASES = ("hunt", "shaman", "challenge", "duel", "gift", "over")
HUNT, SHAMAN, CHALLENGE, DUEL, GIFT, OVER = range(len(PHASES))


@dataclass
class State:
    """The fields of `Position`, for many games.

    The game is the last axis, so that numpy's inner loops are long. The seat comes before it.
    """

    phase: Array
    """An index into `PHASES`."""
    winter: Array
    hunt: Array
    hands: Array
    """A bit mask a seat."""
    table: Array
    """The same, of one card. It is empty before the reveal."""
    prey: Array
    """By worth, seat and game: how many such cards the seat has."""
    supply: Array
    """By worth and game: how many such cards are left. All 0 if the supply is unlimited."""
    totals: Array
    points: Array
    hunter: Array
    """A flag a seat, as are `tied` and `claimant`."""
    tied: Array
    claimant: Array

    @classmethod
    def of(cls, position: Position) -> "State":
        """The state of one game."""
        seats = range(position.players)

        def column(values: Any, kind: type = np.int16) -> Array:
            return np.array(values, kind)[..., None]

        table = position.table
        return cls(
            phase=column(PHASES.index(position.phase), np.int8),
            winter=column(position.winter),
            hunt=column(position.hunt),
            hands=column([mask_of(hand) for hand in position.hands], np.int32),
            table=column([mask_of([table[seat]]) if table else 0 for seat in seats], np.int32),
            prey=column([[pile.count(worth) for pile in position.prey] for worth in ANIMALS]),
            supply=column(position.supply or [0] * len(ANIMALS)),
            totals=column(position.totals),
            points=column(position.points),
            hunter=column([seat == position.hunter for seat in seats], bool),
            tied=column([seat in (position.tied or ()) for seat in seats], bool),
            claimant=column([seat == position.claimant for seat in seats], bool),
        )

    def position(self, game: int, rules: Rules) -> Position:
        def seats_in(flags: Array) -> list[int]:
            return [int(seat) for seat in np.flatnonzero(flags[:, game])]

        worths = list(ANIMALS)
        return Position.from_state(
            {
                "rules": rules.to_json(),
                "phase": PHASES[self.phase[game]],
                "winter": int(self.winter[game]),
                "hunt": int(self.hunt[game]),
                "hands": [actions_in(hand) for hand in self.hands[:, game]],
                "table": [card for bit in self.table[:, game] for card in actions_in(bit)] or None,
                "prey": [np.repeat(worths, pile)[::-1].tolist() for pile in self.prey[..., game].T],
                "supply": None if rules.prey_supply is None else self.supply[:, game].tolist(),
                "points": self.points[:, game].tolist(),
                "hunter": next(iter(seats_in(self.hunter)), None),
                "tied": seats_in(self.tied) or None,
                "claimant": next(iter(seats_in(self.claimant)), None),
            }
        )

    def take(self, games: Array) -> "State":
        """A copy of the games with these indices, which may repeat."""
        return State(*(field.take(games, axis=-1) for field in vars(self).values()))

    def put(self, games: Array, new: "State") -> None:
        """Overwrite the games with these indices. A single new game is copied to them all."""
        for field, values in zip(vars(self).values(), vars(new).values(), strict=True):
            field[..., games] = values
