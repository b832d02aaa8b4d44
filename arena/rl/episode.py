"""One game between agents and rivals, in the terms that both kinds of environment share."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from arena.batch import ACTIONS, Batch
from arena.batch.actions import Array
from arena.bot import Choose
from arena.rl.picture import picture
from arena.sioux import Position, Rules
from arena.text import counted
from arena.training.games import share_beaten
from arena.training.seat import SEED_BITS, Seat

Observation = dict[str, Array]

RENDER_MODES = ["ansi", "rgb_array"]
# An empty mask would make a learner divide by zero, so a seat that is not asked has this one.
_WAITING = ACTIONS.index("decline")


def observation_space(players: int, rules: Rules) -> spaces.Space[Any]:
    """Raises ValueError if the rules do not suit the players."""
    features = Batch(1, players, rules).observe().shape[-1]
    return spaces.Dict(
        observation=spaces.Box(0, 1, (features,), np.float32),
        action_mask=spaces.Box(0, 1, (len(ACTIONS),), np.int8),
    )


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise ValueError(f"render_mode must be 'ansi', 'rgb_array' or None, not {mode!r}")
    return mode


class Episode:
    """It rests where an agent has a choice, or at the end. Lists are by agent."""

    def __init__(
        self, agents: int, rivals: Sequence[Choose], rules: Rules, rng: np.random.Generator
    ) -> None:
        players = agents + len(rivals)
        first = int(rng.integers(players)) if rivals else 0
        seats = [(first + number) % players for number in range(players)]
        self._seats = seats[:agents]
        self._rivals = [
            Seat(choose, seat, int(rng.integers(2**SEED_BITS)))
            for seat, choose in zip(seats[agents:], rivals, strict=True)
        ]
        self._position = Position(players, rules)
        self._history = list(self._position.events)
        self._mistakes: dict[int, str] = {}

    @property
    def over(self) -> bool:
        return self._position.over or bool(self._mistakes)

    def step(self, actions: Sequence[Any]) -> None:
        """An agent that is not asked may give anything. A masked action ends the episode."""
        position = self._position
        chosen = {
            seat: _named(a)
            for seat, a in zip(self._seats, actions, strict=True)
            if position.legal(seat)
        }
        self._mistakes = {
            seat: f"{action!r} is not one of {list(position.legal(seat))}"
            for seat, action in chosen.items()
            if action not in position.legal(seat)
        }
        if not self._mistakes:
            self._play(chosen)
            while not position.over and not any(map(position.legal, self._seats)):
                self._play({})

    def observations(self) -> list[Observation]:
        batch = Batch.from_position(self._position, 1)
        seen, masks = batch.observe()[0], batch.legal[0].astype(np.int8)
        masks[~masks.any(axis=1), _WAITING] = 1
        return [
            {"observation": seen[seat].copy(), "action_mask": masks[seat].copy()}
            for seat in self._seats
        ]

    def rewards(self) -> list[float]:
        """Nothing until the end. Then from -1, for last alone, to 1, for first alone."""
        if not self._position.over:
            return [-1.0 if seat in self._mistakes else 0.0 for seat in self._seats]
        places = self._position.places()
        return [2 * share_beaten(places[seat], places) - 1 for seat in self._seats]

    def infos(self) -> list[dict[str, Any]]:
        position = self._position
        return [
            {"seat": seat, "total": position.totals[seat], "points": position.points[seat]}
            | ({"illegal": self._mistakes[seat]} if seat in self._mistakes else {})
            for seat in self._seats
        ]

    def render(self, mode: str | None) -> str | Array | None:
        if mode is None:
            return None
        return self._text() if mode == "ansi" else picture(self._position)

    def _text(self) -> str:
        position = self._position
        lines = [f"winter {position.winter}, hunt {position.hunt}: {position.phase}"]
        for seat, hand in enumerate(position.hands):
            played = f", played {position.table[seat]}" if position.table else ""
            score = f"{counted(position.points[seat], 'point')}, {position.totals[seat]} prey"
            lines.append(f"seat {seat}: {score}{played}, holds {' '.join(hand) or 'nothing'}")
        return "\n".join(lines)

    def _play(self, chosen: dict[int, str]) -> None:
        position, state = self._position, self._position.to_state()
        for rival in self._rivals:
            if legal := position.legal(rival.number):
                chosen[rival.number] = rival.ask(legal, state, self._history)
        self._history += position.step([chosen.get(seat) for seat in range(position.players)])


def in_play(episode: Episode | None) -> Episode:
    if episode is None or episode.over:
        raise RuntimeError("no game is in play. Call reset() to start one")
    return episode


def _named(action: Any) -> str:
    try:
        index = operator.index(action)
    except TypeError:
        index = -1
    if index not in range(len(ACTIONS)):
        raise ValueError(
            f"an action is an index into arena.batch.ACTIONS, from 0 to {len(ACTIONS) - 1}, "
            f"not {action!r}"
        )
    return ACTIONS[index]
