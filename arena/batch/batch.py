"""Many games that are stepped together."""

import numpy as np
from numpy.typing import ArrayLike

from arena.batch import observation, steps
from arena.batch.actions import (
    ACTIONS,
    HAND,
    Array,
    actions_in,
    as_flags,
    bits_of,
    draw,
    has_several,
)
from arena.batch.state import OVER, PHASES, State
from arena.sioux import IllegalAction, Position, Rules

_STANDARD = Rules()
_PHASES = np.array(PHASES)


class Batch:
    """Games under one set of rules, each at a position of its own.

    Like a `Position`, each rests where somebody has a choice, or at its end. Arrays are by game
    and then by seat. Each is the caller's own, and later steps do not change it.
    """

    __slots__ = ("_options", "_state", "players", "rules")

    players: int
    rules: Rules

    def __init__(self, games: int, players: int = 4, rules: Rules = _STANDARD) -> None:
        """Deal `games` new games. Raises ValueError if the rules do not suit the players."""
        self._hold(_copies(Position(players, rules), games), rules)

    @classmethod
    def from_position(cls, position: Position, games: int) -> "Batch":
        """`games` copies of `position`, to try actions on."""
        return cls.__new__(cls)._hold(_copies(position, games), position.rules)

    def select(self, games: ArrayLike) -> "Batch":
        """A new batch with copies of some games: indices, which may repeat, or a flag a game."""
        return self.__new__(type(self))._hold(self._state.take(self._indices(games)), self.rules)

    def position(self, game: int) -> Position:
        """A copy of one game."""
        return self._state.position(game, self.rules)

    def __len__(self) -> int:
        return len(self._state.phase)

    def __repr__(self) -> str:
        return f"<Batch of {len(self)} games for {self.players} players, {self.over.sum()} over>"

    @property
    def legal(self) -> Array:
        """By game, seat and action: whether it may be chosen. None may, for a seat not asked."""
        return as_flags((self._options * has_several(self._options)).T, len(ACTIONS))

    @property
    def over(self) -> Array:
        """By game: whether its third winter has ended."""
        over: Array = self._state.phase == OVER
        return over

    @property
    def phase(self) -> Array:
        """By game: the name of its phase, as in a `Position`."""
        return _PHASES.take(self._state.phase)

    @property
    def winter(self) -> Array:
        """By game, from 1."""
        return self._state.winter.astype(int)

    @property
    def hands(self) -> Array:
        """By game, seat and card, in the order of `ACTIONS`: whether it is in hand."""
        return as_flags(self._state.hands.T, len(HAND))

    @property
    def totals(self) -> Array:
        """By game and seat: this winter's prey."""
        return self._state.totals.T.astype(int)

    @property
    def points(self) -> Array:
        """By game and seat: victory points from the winters that have ended."""
        return self._state.points.T.astype(int)

    @property
    def tied(self) -> Array:
        """By game and seat: whether it is about to swap, in the phases `challenge` and `duel`."""
        return self._state.tied.T.copy()

    def observe(self, seat: int | None = None) -> Array:
        """By game, seat and feature: the position as that seat sees it, in numbers from 0 to 1.

        Given a `seat`, only its own: by game and feature.
        """
        if seat is None:
            return observation.observe(self._state, self.rules, np.arange(self.players))
        if seat not in range(self.players):
            raise ValueError(f"seat must be from 0 to {self.players - 1}, not {seat!r}")
        return observation.observe(self._state, self.rules, np.array([int(seat)]))[:, 0]

    def random_actions(self, rng: np.random.Generator) -> Array:
        """Actions for `step`, in which every legal one is equally likely."""
        if not isinstance(rng, np.random.Generator):
            raise TypeError(
                "rng must be a numpy Generator. In a bot, make one with "
                "numpy.random.default_rng(turn.rng.getrandbits(64))"
            )
        actions: Array = (draw(self._options, rng) + 1) * has_several(self._options) - 1
        return actions.T.astype(int)

    def step(self, actions: ArrayLike) -> None:
        """Apply indices into `ACTIONS`, by game and seat, in place. A seat not asked gives -1.

        IllegalAction leaves every game unchanged.
        """
        self._options = steps.advance(self._state, self.rules, self._checked(np.asarray(actions)))

    def restart(self, games: ArrayLike | None = None) -> None:
        """Deal the finished games afresh, or else `games`: indices, or a flag a game."""
        indices = self._indices(self.over if games is None else games)
        if indices.size:
            self._state.put(indices, State.of(Position(self.players, self.rules)))
            self._options[:, indices] = self._state.hands[:, indices]

    def _hold(self, state: State, rules: Rules) -> "Batch":
        self.players, self.rules = len(state.hands), rules
        self._state, self._options = state, steps.find_options(state)
        return self

    def _indices(self, games: ArrayLike) -> Array:
        wanted = np.asarray(games)
        if wanted.ndim != 1:
            raise ValueError("games must be a list of indices, or of one flag a game")
        return np.arange(len(self))[wanted] if wanted.size else np.arange(0)

    def _checked(self, actions: Array) -> Array:
        """The bit that each seat plays, forced ones included."""
        if actions.shape != (len(self), self.players) or actions.dtype.kind not in "iu":
            raise IllegalAction(
                f"give whole numbers in the shape {len(self), self.players}, by game and seat, "
                f"not {actions.dtype} in the shape {actions.shape}"
            )
        by_seat, options = actions.T, self._options
        wrong = (by_seat < -1) | (by_seat >= len(ACTIONS))
        if not wrong.any():
            chosen, asked = bits_of(by_seat), has_several(options)
            wrong = (chosen & options != chosen) | ((chosen != 0) != asked)
        if wrong.any():
            game, seat = np.argwhere(wrong.T)[0]
            raise IllegalAction(self._complaint(game, seat, actions[game, seat]))
        played: Array = chosen | options * ~asked
        return played

    def _complaint(self, game: int, seat: int, action: int) -> str:
        legal = {ACTIONS.index(name): name for name in actions_in(self._options[seat, game])}
        if len(legal) < 2:
            return f"game {game}: seat {seat} has no choice, so its action must be -1, not {action}"
        return f"game {game}: seat {seat} chose {action}, not one of {legal}"


def _copies(position: Position, games: int) -> State:
    if not isinstance(games, int | np.integer) or games < 1:
        raise ValueError(f"games must be a whole number, 1 or more, not {games!r}")
    return State.of(position).take(np.zeros(games, int))
