"""Gymnasium environments, in which the learner plays one seat against an agent of pitlab's."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from pitlab import _vector
from pitlab._core import Game, InputError

try:
    import gymnasium
    from gymnasium.vector.utils import batch_space
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("pitlab.gym needs Gymnasium: pip install gymnasium") from error

__all__ = ["Env", "VectorEnv"]

Observation = NDArray[np.float32]
Flags = NDArray[np.bool_]
Info = dict[str, Any]


class _LearnerGames:
    """Games against an opponent, with each reward taken from the learner's column."""

    def __init__(self, game: Game | str, count: int, opponent: str, options: Info) -> None:
        self.games = _vector.VectorEnv(game, count, opponent=opponent, **options)
        self.arrays = self.games.reset()  # Every reset and step overwrites these.
        self.observation_space = gymnasium.spaces.Box(0, 1, self.arrays.observation.shape[1:])
        self.action_space = gymnasium.spaces.Discrete(len(self.games.game.actions))

    def reset(self, random: np.random.Generator) -> None:
        self.games.reset(int(random.integers(2**63)))

    def play(self, actions: Any) -> NDArray[np.float32]:
        seats = self.arrays.to_move - 1  # Read first: the next game may change the learner's seat.
        self.games.step(actions)
        return self.arrays.rewards[np.arange(self.games.count), seats]


class Env(gymnasium.Env[Observation, np.int64]):
    """One game. `options` are those of `pitlab.VectorEnv`.

    An illegal action raises InputError; or, for learners that know no masks, it loses the game.
    """

    def __init__(
        self,
        game: Game | str,
        opponent: str = "random",
        *,
        illegal: Literal["raises", "loses"] = "raises",
        **options: Any,
    ) -> None:
        if illegal not in ("raises", "loses"):
            raise InputError(f"illegal must be 'raises' or 'loses', not {illegal!r}")
        if illegal == "loses" and options.get("reward") == "margin":
            raise InputError("an illegal action has no margin, so it can only raise")
        self._illegal_loses = illegal == "loses"
        self._learner = _LearnerGames(game, 1, opponent, options)
        self.observation_space = self._learner.observation_space
        self.action_space = self._learner.action_space
        super().reset(seed=options.get("seed"))

    def action_masks(self) -> Flags:
        """The legal actions, under the name that sb3-contrib looks for."""
        return self._learner.arrays.legal_mask.reshape(-1).copy()

    def _info(self) -> Info:
        mask = self.action_masks().astype(np.int8)
        return {"action_mask": mask, "player": int(self._learner.arrays.to_move[0])}

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        _reject_reset_options(options)
        super().reset(seed=seed)
        self._learner.reset(self.np_random)
        return self._learner.arrays.observation[0].copy(), self._info()

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, Info]:
        arrays = self._learner.arrays
        player = int(arrays.to_move[0])
        if self._illegal_loses and action not in np.flatnonzero(arrays.legal_mask[0]):
            reward, last = -1.0, arrays.observation
        else:
            reward = float(self._learner.play(np.reshape(action, 1))[0])
            if not arrays.terminated[0]:
                return arrays.observation[0].copy(), reward, False, False, self._info()
            last = arrays.final_observation
        no_actions = np.zeros_like(arrays.legal_mask[0], np.int8)
        return last[0].copy(), reward, True, False, {"action_mask": no_actions, "player": player}


class VectorEnv(gymnasium.vector.VectorEnv[Observation, NDArray[np.int64], NDArray[Any]]):
    """`num_envs` games, each of which starts again in the step that ends it."""

    def __init__(
        self, game: Game | str, num_envs: int, opponent: str = "random", **options: Any
    ) -> None:
        self._learner = _LearnerGames(game, num_envs, opponent, options)
        self.metadata = {"autoreset_mode": gymnasium.vector.AutoresetMode.SAME_STEP}
        self.num_envs = num_envs
        self.single_observation_space = self._learner.observation_space
        self.single_action_space = self._learner.action_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        super().reset(seed=options.get("seed"))

    def action_masks(self) -> Flags:
        return self._learner.arrays.legal_mask.copy()

    def _info(self) -> Info:
        return {
            "action_mask": self.action_masks().view(np.int8),
            "player": self._learner.arrays.to_move.copy(),
        }

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        _reject_reset_options(options)
        super().reset(seed=seed)
        self._learner.reset(self.np_random)
        return self._learner.arrays.observation.copy(), self._info()

    def step(
        self, actions: NDArray[np.int64]
    ) -> tuple[Observation, NDArray[np.float32], Flags, Flags, Info]:
        rewards = self._learner.play(actions)
        arrays = self._learner.arrays
        ended = arrays.terminated.copy()
        info = self._info()
        if ended.any():
            info |= {"final_obs": arrays.final_observation.copy(), "_final_obs": ended.copy()}
        return arrays.observation.copy(), rewards, ended, np.zeros_like(ended), info


def _reject_reset_options(options: Info | None) -> None:
    if options:
        raise InputError("reset takes no options; give `positions` when making the environment")


gymnasium.register("pitlab/Game-v0", f"{__name__}:Env", vector_entry_point=f"{__name__}:VectorEnv")
