"""A vectorized environment for reinforcement learning, which steps many games in one call."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from pitlab import _core
from pitlab._core import Game, InputError, State
from pitlab._players import Plugins
from pitlab._search import checked_seed

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

_MAX_GAMES = 10_000_000


@dataclass(frozen=True, eq=False)
class Step:
    """Arrays with a row for each game. The next step overwrites them, so copy what you keep."""

    observation: NDArray[np.float32]
    """The position as the player to move sees it."""
    legal_mask: NDArray[np.bool_]
    to_move: NDArray[np.int8]
    """The player to move: 1 or 2."""
    rewards: NDArray[np.float32]
    """One column for each player. Rewards are zero unless the game has just ended."""
    terminated: NDArray[np.bool_]
    """Where true, a game ended, and observation, legal_mask and to_move are of the next game."""
    final_observation: NDArray[np.float32]
    """Where terminated, the last position, as whoever gave the action sees it."""


class VectorEnv:
    """`count` games, each of which starts again when it ends. It plays chance moves itself.

    A game starts from one of `positions` at random, or else from the usual start. With an
    `opponent`, the actions are those of `player`, by default drawn for each game.
    """

    def __init__(
        self,
        game: Game | str,
        count: int,
        *,
        seed: int = 1,
        positions: Sequence[State | str] | None = None,
        reward: Literal["win", "margin"] = "win",
        opponent: str | None = None,
        player: Literal[1, 2] | None = None,
    ) -> None:
        import numpy as np  # Not at the top, because it would slow every `pitlab` command.

        self.game = game if isinstance(game, Game) else Game(game)
        self.count = count
        start = self.game.start()
        if not hasattr(count, "__index__") or not 1 <= count <= _MAX_GAMES:
            raise InputError(f"count must be from 1 to {_MAX_GAMES}, not {count}")
        if reward not in ("win", "margin"):
            raise InputError(f"reward must be 'win' or 'margin', not {reward!r}")
        if reward == "margin" and start.margin is None:
            raise InputError(f"{self.game.name} has no margin to reward")
        if player not in (None, 1, 2) or (player and opponent is None):
            raise InputError("player is 1 or 2, and needs an opponent")
        width = start.observation(1).size
        self._step = Step(
            np.zeros((count, width), np.float32),
            np.zeros((count, len(self.game.actions)), np.bool_),
            np.zeros(count, np.int8),
            np.zeros((count, 2), np.float32),
            np.zeros(count, np.bool_),
            np.zeros((count, width), np.float32),
        )
        self._keywords = {
            "positions": None if positions is None else self._starts(positions),
            "reward": reward,
            "opponent": opponent,
            "player": player,
        }
        self._plugins = Plugins()
        self._games = _core.VectorGames(
            self.game,
            [start] if positions is None else self._starts(positions),
            reward == "margin",
            opponent,
            player,
            self._plugins,
            tuple(vars(self._step).values()),
        )
        self._first_seed: int | None = checked_seed(seed)  # None after the first reset.
        self._sampler = np.random.default_rng(seed)

    def __getstate__(self) -> dict[str, Any]:
        return {
            "version": _core.version,
            "arguments": (self.game, self.count),
            "keywords": self._keywords,
            "games": self._games.save() if self._first_seed is None else None,
            "step": {name: array.copy() for name, array in vars(self._step).items()},
            "own": {"_first_seed": self._first_seed, "_sampler": self._sampler},
        }

    def __setstate__(self, saved: dict[str, Any]) -> None:
        if saved["version"] != _core.version:
            raise InputError(f"this environment was pickled by pitlab {saved['version']}")
        VectorEnv.__init__(self, *saved["arguments"], **saved["keywords"])
        if saved["games"] is not None:
            self._games.load(saved["games"])
        for name, array in saved["step"].items():
            getattr(self._step, name)[...] = array
        vars(self).update(saved["own"])

    def _mask(self, where: ArrayLike) -> NDArray[np.bool_]:
        import numpy as np

        mask = np.asarray(where)
        if mask.shape != (self.count,) or mask.dtype != np.bool_:
            raise InputError(f"a mask must be {self.count} bools, not {mask.dtype} {mask.shape}")
        return np.ascontiguousarray(mask)

    def _starts(self, positions: Sequence[State | str]) -> list[State]:
        if isinstance(positions, str | State) or len(positions) == 0:
            raise InputError("positions must be a list of at least one")
        states = [State(self.game, p) if isinstance(p, str) else p for p in positions]
        for state in states:
            if state.game != self.game or state.is_over:
                raise InputError(f"{state!r} is not an unfinished position of {self.game}")
        return states

    def _require_reset(self) -> None:
        if self._first_seed is not None:
            raise InputError("call reset() first")

    def reset(self, seed: int | None = None) -> Step:
        """Starts every game again. Without a seed, the random streams go on."""
        import numpy as np

        self._games.reset(self._first_seed if seed is None else checked_seed(seed))
        self._first_seed = None
        if seed is not None:
            self._sampler = np.random.default_rng(seed)
        return self._step

    def restart(self, where: ArrayLike) -> Step:
        """Starts again the games for which the mask `where` is true."""
        self._require_reset()
        self._games.restart(self._mask(where))
        return self._step

    def step(self, actions: ArrayLike, where: ArrayLike | None = None) -> Step:
        """Plays an index into `game.actions` in each game. If one is illegal, none is played.

        Games for which the mask `where` is false stay as they are.
        """
        import numpy as np

        self._require_reset()
        given = np.asarray(actions)
        if given.shape != (self.count,) or given.dtype.kind not in "iu":
            raise InputError(
                f"actions must be {self.count} integers, not {given.dtype} of shape {given.shape}"
            )
        mask = None if where is None else self._mask(where)
        self._games.step(np.ascontiguousarray(given, np.int64), mask)
        return self._step

    def sample(self) -> NDArray[np.int64]:
        """A uniformly random legal action for each game."""
        self._require_reset()
        return self._games.sample(int(self._sampler.integers(2**63)))

    def state(self, index: int) -> State:
        """The position of one game."""
        self._require_reset()
        return self._games.state(range(self.count)[index])
