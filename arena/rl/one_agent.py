"""The Gymnasium environment."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np

from arena.batch import ACTIONS
from arena.batch.actions import Array
from arena.bot import Choose
from arena.rl import episode
from arena.rl.episode import Episode, Observation
from arena.sioux import Rules
from arena.training.bundled import as_functions

_STANDARD = Rules()


class SiouxEnv(gymnasium.Env[Observation, Any]):
    """One agent against 1 to 4 `rivals`: functions, or the names of bundled bots.

    The agent's seat is drawn for each game, and it is asked only when it has a choice.
    """

    metadata = {"render_modes": episode.RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        rivals: Sequence[Choose | str] = ("random", "random", "random"),
        rules: Rules = _STANDARD,
        render_mode: str | None = None,
    ) -> None:
        self._rivals, self._rules = as_functions(rivals), rules
        self._episode: Episode | None = None
        self._mask = np.ones(len(ACTIONS), bool)
        self.render_mode = episode.checked_render_mode(render_mode)
        self.observation_space = episode.observation_space(1 + len(self._rivals), rules)
        self.action_space = gymnasium.spaces.Discrete(len(ACTIONS))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._episode = game = Episode(1, self._rivals, self._rules, self.np_random)
        return self._observe(game), game.infos()[0]

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        game = episode.in_play(self._episode)
        game.step([action])
        return self._observe(game), game.rewards()[0], game.over, False, game.infos()[0]

    def action_masks(self) -> Array:
        """The last observation's mask, under the name that maskable learners look for."""
        return self._mask.copy()

    def render(self) -> Any:
        return self._episode.render(self.render_mode) if self._episode else None

    def _observe(self, game: Episode) -> Observation:
        (observation,) = game.observations()
        self._mask = observation["action_mask"].astype(bool)
        return observation
