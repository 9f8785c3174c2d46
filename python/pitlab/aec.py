"""PettingZoo environments in which two agents take turns (the AEC interface)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pitlab._core import Game, InputError, State

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("pitlab.aec needs PettingZoo: pip install pettingzoo") from error

__all__ = ["GameEnv", "env"]

_PLAYERS = {"player_1": 1, "player_2": 2}


def env(game: Game | str, render_mode: str | None = None) -> AECEnv:
    """A game's environment, in PettingZoo's wrapper that refuses calls before `reset`."""
    return OrderEnforcingWrapper(GameEnv(game, render_mode))


class GameEnv(AECEnv):  # type: ignore[misc]  # PettingZoo is untyped.
    """An action is an index into `game.actions`. The environment plays chance moves itself."""

    def __init__(self, game: Game | str, render_mode: str | None = None) -> None:
        super().__init__()
        self.game = Game(game) if isinstance(game, str) else game
        self.game_state: State = self.game.start()
        modes = ["ansi", "human"]
        if render_mode is not None and render_mode not in modes:
            raise InputError(f"render_mode must be 'ansi', 'human' or None, not {render_mode!r}")
        self.render_mode = render_mode
        self.metadata = {
            "name": f"{self.game.name}_v0",
            "render_modes": modes,
            "is_parallelizable": False,
        }
        self.possible_agents = list(_PLAYERS)
        self._actions = self.game.actions
        self._rng = np.random.default_rng()
        shape = self.game_state.observation(1).shape
        self.action_spaces = {agent: spaces.Discrete(len(self._actions)) for agent in _PLAYERS}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, shape, np.float32),
                action_mask=spaces.Box(0, 1, (len(self._actions),), np.int8),
            )
            for agent in _PLAYERS
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """With `options={"position": TEXT}`, the game starts there."""
        position = (options or {}).get("position")
        start = self.game.start() if position is None else State(self.game, position)
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self.agents = list(_PLAYERS)
        self.rewards = dict.fromkeys(_PLAYERS, 0.0)
        self._cumulative_rewards = dict.fromkeys(_PLAYERS, 0.0)
        self.terminations = dict.fromkeys(_PLAYERS, False)
        self.truncations = dict.fromkeys(_PLAYERS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in _PLAYERS}
        self._set_state(start)

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        state, player = self.game_state, _PLAYERS[agent]
        mask = state.legal_mask() & (state.to_move == player)
        return {"observation": state.observation(player), "action_mask": mask.astype(np.int8)}

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
        elif action is None or not 0 <= action < len(self._actions):
            raise InputError(f"an action is from 0 to {len(self._actions) - 1}, not {action}")
        else:
            self._set_state(self.game_state.apply(action))

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.game_state)
        return str(self.game_state) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release, but PettingZoo expects this beside `render`."""

    def _set_state(self, state: State) -> None:
        """Plays any chance moves, then selects the agent to move or gives the final rewards."""
        while state.to_move == "lot":
            state = state.play(state.random_move(int(self._rng.integers(2**63))))
        self.game_state = state
        if state.is_over:
            for agent, player in _PLAYERS.items():
                self.rewards[agent] = {0: 0.0, player: 1.0}.get(state.winner or 0, -1.0)
                self.terminations[agent] = True
                self.infos[agent] = {"end": state.end}
            self._accumulate_rewards()
        else:
            self.agent_selection = f"player_{state.to_move}"
        if self.render_mode == "human":
            self.render()
