"""Gymnasium environments, in which the learner plays one seat against an agent of pitlab's."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from pitlab._core import Game, InputError
from pitlab._learner import Flags, LearnerGames, Transition

try:
    import gymnasium
    from gymnasium.vector import AutoresetMode
    from gymnasium.vector.utils import batch_space
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("pitlab.gym needs Gymnasium: pip install gymnasium") from error

__all__ = ["Env", "VectorEnv"]

Observation = NDArray[np.float32]
Info = dict[str, Any]


_GYMNASIUM = tuple(map(int, gymnasium.__version__.split(".")[:2]))
_RENDERING = {"render_modes": ["ansi", "human"], "render_fps": 2}


def _spaces(
    learner: LearnerGames,
) -> tuple[gymnasium.spaces.Space[Observation], gymnasium.spaces.Space[np.int64]]:
    observations = gymnasium.spaces.Box(0, 1, learner.now.observation.shape[1:])
    return observations, gymnasium.spaces.Discrete(len(learner.games.game.actions))


class Env(gymnasium.Env[Observation, np.int64]):
    """One game. `options` are those of `pitlab.VectorEnv`.

    An illegal action raises InputError; or, for learners that know no masks, it loses the game.
    """

    metadata = _RENDERING

    def __init__(
        self,
        game: Game | str,
        opponent: str = "random",
        *,
        illegal: Literal["raises", "loses"] = "raises",
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self._learner = LearnerGames(
            game,
            1,
            opponent,
            illegal=illegal,
            render_mode=render_mode,
            max_steps=None,
            options=options,
        )
        self._ended = False
        self.render_mode = render_mode
        self.observation_space, self.action_space = _spaces(self._learner)
        super().reset(seed=options.get("seed"))

    def action_masks(self) -> Flags:
        """The legal actions, under the name that sb3-contrib looks for."""
        return self._learner.now.legal_mask.reshape(-1) & (not self._ended)

    def _info(self) -> Info:
        mask = self.action_masks().astype(np.int8)
        return {"action_mask": mask, "player": int(self._learner.now.to_move[0])}

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        _reject_reset_options(options)
        super().reset(seed=seed)
        self._learner.reset(self.np_random)
        self._ended = False
        if self.render_mode == "human":
            self.render()
        return self._learner.now.observation[0].copy(), self._info()

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, Info]:
        if self._ended:
            raise InputError("the game has ended; call reset() first")
        step = self._learner.step(np.reshape(action, 1), np.ones(1, np.bool_))
        self._ended = bool(step.terminated[0])
        if self.render_mode == "human":
            self.render()
        reward = float(step.rewards[0])
        if not self._ended:
            return self._learner.now.observation[0].copy(), reward, False, False, self._info()
        info = {"action_mask": step.last_mask[0], "player": int(step.last_player[0])}
        return step.last_observation[0], reward, True, False, info

    def render(self) -> Any:
        if self.render_mode == "human":
            print(self._learner.board(0, self._ended))
        return self._learner.board(0, self._ended) if self.render_mode == "ansi" else None


class VectorEnv(gymnasium.vector.VectorEnv[Observation, NDArray[np.int64], NDArray[Any]]):
    """`num_envs` games. By default, each starts again in the step that ends it."""

    def __init__(
        self,
        game: Game | str,
        num_envs: int,
        opponent: str = "random",
        *,
        illegal: Literal["raises", "loses"] = "raises",
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
        **options: Any,
    ) -> None:
        try:
            self.autoreset_mode = AutoresetMode(autoreset_mode)
        except ValueError:
            modes = ", ".join(repr(mode.value) for mode in AutoresetMode)
            raise InputError(f"autoreset_mode must be an AutoresetMode, or {modes}") from None
        if self.autoreset_mode == AutoresetMode.SAME_STEP and _GYMNASIUM < (1, 4):
            raise InputError(
                f"Gymnasium {gymnasium.__version__} miscounts the episodes of environments that "
                "reset in the same step; upgrade it to 1.4, or pass autoreset_mode='NextStep'"
            )
        self._learner = LearnerGames(
            game,
            num_envs,
            opponent,
            illegal=illegal,
            render_mode=render_mode,
            max_steps=max_episode_steps,
            options=options,
        )
        # The games whose last position is still on show, and the transition that led to each.
        self._ended = np.zeros(num_envs, np.bool_)
        self._last: Transition | None = None
        self.metadata = _RENDERING | {"autoreset_mode": self.autoreset_mode}
        self.render_mode = render_mode
        self.num_envs = num_envs
        self.single_observation_space, self.single_action_space = _spaces(self._learner)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        super().reset(seed=options.get("seed"))

    def action_masks(self) -> Flags:
        return self._view()[1].astype(np.bool_)

    def _view(self) -> tuple[Observation, NDArray[np.int8], NDArray[np.int8]]:
        """Copies of each game's observation, action mask and player."""
        now, ended = self._learner.now, self._ended
        observation, player = now.observation.copy(), now.to_move.copy()
        mask = now.legal_mask.astype(np.int8)
        if self._last is not None and ended.any():
            observation[ended] = self._last.last_observation[ended]
            mask[ended] = self._last.last_mask[ended]
            player[ended] = self._last.last_player[ended]
        return observation, mask, player

    def reset(
        self, *, seed: int | list[int] | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        options = dict(options or {})
        where = np.asarray(options.pop("reset_mask", np.ones(self.num_envs)), np.bool_)
        _reject_reset_options(options)
        if where.shape != (self.num_envs,):
            raise InputError(f"reset_mask must have the shape {(self.num_envs,)}")
        if seed is not None and not where.all():
            raise InputError("one seed serves all the games, so it cannot go with a reset_mask")
        if isinstance(seed, list):
            seed = int(np.random.default_rng(seed).integers(2**63))
        super().reset(seed=seed)
        if where.all():
            self._learner.reset(self.np_random)
        else:
            self._learner.restart(where)
        self._ended &= ~where
        observation, mask, player = self._view()
        return observation, _vector_info(mask, player, where)

    def step(
        self, actions: NDArray[np.int64]
    ) -> tuple[Observation, NDArray[np.float32], Flags, Flags, Info]:
        if self.autoreset_mode == AutoresetMode.DISABLED and self._ended.any():
            raise InputError("a game has ended; call reset(options={'reset_mask': ...}) first")
        step = self._last = self._learner.step(actions, ~self._ended)
        ended = step.terminated | step.truncated
        same_step = self.autoreset_mode == AutoresetMode.SAME_STEP
        self._ended = ended & (not same_step)
        observation, mask, player = self._view()
        info = _vector_info(mask, player, np.ones_like(ended))
        if same_step and ended.any():
            final = np.full(self.num_envs, None, object)
            for index in np.flatnonzero(ended):
                final[index] = step.last_observation[index]
            final_info = _vector_info(step.last_mask, step.last_player * ended, ended)
            info |= {"final_obs": final, "_final_obs": ended.copy()}
            info |= {"final_info": final_info, "_final_info": ended.copy()}
        return observation, step.rewards, step.terminated, step.truncated, info

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        boards = tuple(self._learner.board(i, bool(ended)) for i, ended in enumerate(self._ended))
        if self.render_mode == "human":
            print(*boards, sep="\n\n")
        return boards if self.render_mode == "ansi" else None


def _vector_info(mask: NDArray[np.int8], player: NDArray[np.int8], where: Flags) -> Info:
    """Beside each key is `_key`, which says for which games it has a value."""
    return {
        "action_mask": mask,
        "_action_mask": where.copy(),
        "player": player,
        "_player": where.copy(),
    }


def _reject_reset_options(options: Info | None) -> None:
    if options:
        raise InputError("reset takes no options; give `positions` when making the environment")


gymnasium.register("pitlab/Game-v0", f"{__name__}:Env", vector_entry_point=f"{__name__}:VectorEnv")
