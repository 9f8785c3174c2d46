"""The games behind the Gymnasium environments, as the learner sees them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pitlab import _vector
from pitlab._core import Game, InputError

Flags = NDArray[np.bool_]


class Transition(NamedTuple):
    """One step of each game. Where it ended an episode, the game has already started again."""

    rewards: NDArray[np.float32]
    terminated: Flags
    truncated: Flags
    last_observation: NDArray[np.float32]  # These three are meaningful where an episode ended.
    last_mask: NDArray[np.int8]
    last_player: NDArray[np.int8]


class LearnerGames:
    """Games against an opponent. `options` are those of `pitlab.VectorEnv`."""

    def __init__(
        self,
        game: Game | str,
        count: int,
        opponent: str,
        *,
        illegal: str,
        render_mode: str | None,
        max_steps: int | None,
        options: dict[str, Any],
    ) -> None:
        if illegal not in ("raises", "loses"):
            raise InputError(f"illegal must be 'raises' or 'loses', not {illegal!r}")
        if illegal == "loses" and options.get("reward") == "margin":
            raise InputError("an illegal action has no margin, so it can only raise")
        if render_mode not in (None, "ansi", "human"):
            raise InputError(f"render_mode must be 'ansi', 'human' or None, not {render_mode!r}")
        if max_steps is not None and max_steps < 1:
            raise InputError(f"max_episode_steps must be at least 1, not {max_steps}")
        self._illegal_loses = illegal == "loses"
        self._renders = render_mode is not None
        self._max_steps = max_steps
        self._steps = np.zeros(count, np.int64)
        self._last_boards: dict[int, str] = {}
        if options.get("seed", 0) is None:  # That is Gymnasium's way to give no seed.
            del options["seed"]
        self.games = _vector.VectorEnv(game, count, opponent=opponent, **options)
        self.games.reset()

    @property
    def now(self) -> _vector.Step:
        """The current positions. Every reset and step overwrites these arrays."""
        return self.games._step

    def reset(self, random: np.random.Generator) -> None:
        self.games.reset(int(random.integers(2**63)))
        self._steps[:] = 0

    def restart(self, where: Flags) -> None:
        self.games.restart(where)
        self._steps[where] = 0

    def board(self, index: int, ended: bool) -> str:
        """A game as text or, if its episode has `ended`, that episode's last position."""
        return self._last_boards[index] if ended else str(self.games.state(index))

    def step(self, actions: Any, where: Flags) -> Transition:
        now, rows = self.now, np.arange(self.games.count)
        player = now.to_move.copy()  # The next game may change the learner's seat.
        lost = where & self._are_illegal(np.asarray(actions))
        self.games.step(actions, where & ~lost)
        self._steps += where
        rewards = np.where(lost, np.float32(-1), now.rewards[rows, player - 1])
        finished = now.terminated.copy()
        truncated = self._steps >= (self._max_steps or np.inf)
        cut_short = (lost | truncated) & ~finished
        ended = np.flatnonzero(finished | cut_short)
        last_observation = np.zeros_like(now.observation)
        last_observation[finished] = now.final_observation[finished]
        last_observation[cut_short] = now.observation[cut_short]
        last_mask = np.zeros(now.legal_mask.shape, np.int8)
        last_mask[cut_short & ~lost] = now.legal_mask[cut_short & ~lost]
        for index in map(int, ended) if self._renders else ():
            over = finished[index] and self.games._games.final_board(index).rstrip("\n")
            self._last_boards[index] = over or str(self.games.state(index))
        if cut_short.any():
            self.games.restart(cut_short)
        self._steps[ended] = 0
        return Transition(rewards, finished | lost, truncated, last_observation, last_mask, player)

    def _are_illegal(self, actions: NDArray[Any]) -> Flags:
        """All false unless an illegal action loses, since `games.step` then raises for one."""
        count, width = self.now.legal_mask.shape
        if not self._illegal_loses or actions.shape != (count,) or actions.dtype.kind not in "iu":
            return np.zeros(count, np.bool_)
        exists = (actions >= 0) & (actions < width)
        legal: Flags = exists & self.now.legal_mask[np.arange(count), np.where(exists, actions, 0)]
        return ~legal
