"""Any mission as a PettingZoo parallel environment."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from democho.controller.percepts import REPERTOIRE
from democho.core.arguments import checked
from democho.core.errors import InputError
from democho.mission import Mission
from democho.reinforcement.environment import Environments
from democho_sim import Array

try:
    from gymnasium import spaces
    from pettingzoo import ParallelEnv
except ImportError:
    raise ImportError("This needs PettingZoo. In a clone of democho, run `pip install '.[pettingzoo]'`.") from None

LOW = np.array([0] * 20 + [-np.inf] * 2, np.float32)
HIGH = np.array([1] * 19 + [np.inf] * 3, np.float32)


@checked
class MissionEnv(ParallelEnv):
    """One episode of `Environments`, whose options it takes."""

    metadata: ClassVar[dict[str, Any]] = {"name": "democho_v0", "render_modes": []}
    render_mode = None

    def __init__(self, mission: Mission | str | Path, **options: Any) -> None:
        self._batch, self._random = Environments(mission, **options), np.random.default_rng()
        self.possible_agents = [f"epuck{k}" for k in range(self._batch.mission.robots)]
        self.agents: list[str] = []
        self.observation_spaces = {agent: spaces.Box(LOW, HIGH) for agent in self.possible_agents}
        self.action_spaces = {
            agent: spaces.Box(-1, 1, (2,)) if self._batch.by_wheels else spaces.Discrete(len(REPERTOIRE))
            for agent in self.possible_agents
        }
        self.state_space = spaces.Box(-np.inf, np.inf, (len(self.possible_agents), 2))

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict | None = None) -> tuple[dict, dict]:
        if seed is not None:
            self._random = np.random.default_rng(seed)
        observations = self._batch.reset(self._random.integers(2**32, size=1))
        self.agents = [] if self._batch.done else self.possible_agents[:]
        return self._by_agent(observations[0]), {agent: {} for agent in self.possible_agents}

    def step(self, actions: Mapping[str, Any]) -> tuple[dict, dict, dict, dict, dict]:
        """The end of the mission's time is a truncation, as robots have no clock."""
        if missing := [agent for agent in self.agents if agent not in actions]:
            raise InputError(f"there is no action for {missing[0]}. Give one for every agent.")
        observations, rewards, done = self._batch.step(np.array([[actions[agent] for agent in self.agents]]))
        agents, self.agents = self.agents, [] if done else self.agents
        ended = dict.fromkeys(agents, False), dict.fromkeys(agents, bool(done))
        return self._by_agent(observations[0]), self._by_agent(rewards[0].tolist()), *ended, {a: {} for a in agents}

    def state(self) -> Array:
        """Every robot's position."""
        return self._batch.positions[0]

    def _by_agent(self, values: Any) -> dict:
        return dict(zip(self.possible_agents, values, strict=True))
