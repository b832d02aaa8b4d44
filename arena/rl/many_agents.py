"""The PettingZoo environments."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv, ParallelEnv
from pettingzoo.utils.conversions import parallel_to_aec

from arena.batch import ACTIONS
from arena.bot import Choose
from arena.rl import episode
from arena.rl.episode import Episode, Observation
from arena.sioux import Rules
from arena.training.bundled import as_functions

_STANDARD = Rules()
_T = TypeVar("_T")
_Infos = dict[str, dict[str, Any]]


def parallel_env(
    players: int = 4,
    rivals: Sequence[Choose | str] = (),
    rules: Rules = _STANDARD,
    render_mode: str | None = None,
) -> ParallelEnv[str, Observation, Any]:
    """A table of `players`. Agents take the seats that `rivals` leave, and all act at once."""
    return _SiouxParallel(players, as_functions(rivals), rules, render_mode)


def env(
    players: int = 4,
    rivals: Sequence[Choose | str] = (),
    rules: Rules = _STANDARD,
    render_mode: str | None = None,
) -> AECEnv[str, Observation, Any]:
    """The same, with the agents acting in turn. None sees a choice before all have made theirs."""
    return parallel_to_aec(parallel_env(players, rivals, rules, render_mode))


class _SiouxParallel(ParallelEnv[str, Observation, Any]):
    metadata = {"name": "sioux_v0", "render_modes": episode.RENDER_MODES}  # noqa: RUF012

    def __init__(
        self, players: int, rivals: list[Choose], rules: Rules, render_mode: str | None
    ) -> None:
        rules.check(players)
        if len(rivals) >= players:
            raise ValueError(
                f"{len(rivals)} rivals leave no seat for an agent among {players} players. "
                "Name fewer rivals, or raise players"
            )
        self._rivals, self._rules = rivals, rules
        self._rng = np.random.default_rng()
        self._episode: Episode | None = None
        self.render_mode = episode.checked_render_mode(render_mode)
        self.possible_agents = names = [f"player_{n}" for n in range(players - len(rivals))]
        self.agents = []
        self.observation_spaces = {n: episode.observation_space(players, rules) for n in names}
        self.action_spaces = {name: spaces.Discrete(len(ACTIONS)) for name in names}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], _Infos]:
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self.agents = list(self.possible_agents)
        self._episode = game = Episode(len(self.agents), self._rivals, self._rules, self._rng)
        return self._by_agent(game.observations()), self._by_agent(game.infos())

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], _Infos]:
        game = episode.in_play(self._episode)
        game.step([actions.get(agent) for agent in self.agents])
        if game.over:
            self.agents = []
        return (
            self._by_agent(game.observations()),
            self._by_agent(game.rewards()),
            dict.fromkeys(self.possible_agents, game.over),
            dict.fromkeys(self.possible_agents, False),
            self._by_agent(game.infos()),
        )

    def render(self) -> Any:
        return self._episode.render(self.render_mode) if self._episode else None

    def _by_agent(self, values: list[_T]) -> dict[str, _T]:
        return dict(zip(self.possible_agents, values, strict=True))
