"""The options that a game is played under."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from arena.sioux.cards import ANIMALS

WINTERS = 3
MIN_PLAYERS = 2
MAX_PLAYERS = 5
_MOST = 1000


class Rules(NamedTuple):
    """The options of docs/rules.md. The defaults are the standard game."""

    target: int = 20
    max_hunts: int = 100
    victory_points: tuple[tuple[int, ...], ...] | None = None
    raven_wins_prey: bool = False
    prey_supply: tuple[int, ...] | None = None

    @classmethod
    def from_json(cls, options: Mapping[str, Any]) -> "Rules":
        """Read the `rules` of a message or a record. Unknown keys are ignored."""
        known = {key: _frozen(options[key]) for key in cls._fields if key in options}
        return cls(**known)

    def to_json(self) -> dict[str, Any]:
        """Every option, as it appears in messages and records."""
        return {key: _thawed(value) for key, value in self._asdict().items()}

    def check(self, players: int) -> None:
        """Raise ValueError, naming the option, unless `players` can play by these rules."""
        if not MIN_PLAYERS <= players <= MAX_PLAYERS:
            raise ValueError(f"Sioux is for {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players}")
        for key in ("target", "max_hunts"):
            if not _is_count(getattr(self, key), least=1):
                raise ValueError(f"{key} must be a whole number from 1 to {_MOST}")
        if not isinstance(self.raven_wins_prey, bool):
            raise ValueError("raven_wins_prey must be true or false")
        supply, points = self.prey_supply, self.victory_points
        if supply is not None and not (_are_counts(supply) and len(supply) == len(ANIMALS)):
            raise ValueError(
                f"prey_supply must be five counts from 0 to {_MOST}, such as [12,12,12,10,10]"
            )
        if points is not None and not (
            isinstance(points, tuple | list)
            and len(points) == WINTERS
            and all(_are_counts(winter) and len(winter) >= players for winter in points)
        ):
            raise ValueError(
                f"victory_points must be three lists, one a winter, each of at least {players} "
                f"whole numbers from 0 to {_MOST}, best place first"
            )

    def points_for(self, winter: int, place: int, players: int) -> int:
        """The victory points that `place` earns in `winter`. Both count from 1."""
        if self.victory_points is None:
            return (players - place + 1) * winter
        return self.victory_points[winter - 1][place - 1]


def _is_count(value: object, least: int = 0) -> bool:
    return type(value) is int and least <= value <= _MOST


def _are_counts(values: object) -> bool:
    return isinstance(values, tuple | list) and all(map(_is_count, values))


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _thawed(value: Any) -> Any:
    return list(map(_thawed, value)) if isinstance(value, tuple) else value
