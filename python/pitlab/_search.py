"""Searches or solves a single position with pitlab's own agents and solvers."""

import json
from dataclasses import dataclass

from pitlab import _core
from pitlab._core import Game, InputError, State
from pitlab._players import Evaluator, Plugins
from pitlab._turns import Decision


def checked_seed(seed: int) -> int:
    if not 0 <= seed < 2**64:
        raise InputError(f"seed must be a whole number from 0 to 2**64 - 1, not {seed}")
    return seed


class Agent:
    """One of pitlab's agents, such as `Agent(game, "alphabeta:depth=4")`.

    `evaluator` guides `mcts`: it turns a batch of observations into values and priors.
    """

    def __init__(
        self, game: Game, spec: str, *, seed: int = 1, evaluator: Evaluator | None = None
    ) -> None:
        self._plugins = Plugins(evaluators=None if evaluator is None else {"own": evaluator})
        self._searcher = _core.Searcher(game, spec, self._plugins)
        self._name = f"Agent({game!r}, {spec!r})"
        self.new_game(seed)

    def __repr__(self) -> str:
        return self._name

    def new_game(self, seed: int) -> None:
        """Forgets earlier searches, and seeds the agent's random choices."""
        self._searcher.new_game(checked_seed(seed))

    def choose(self, state: State) -> str:
        """The agent's move."""
        return self.search(state).move

    def search(self, state: State) -> Decision:
        """The agent's move, with what it expects and what the search cost."""
        return Decision(*self._searcher.search(state))


@dataclass(frozen=True)
class Value:
    """The result of perfect play. What is unknown, or does not apply to the game, is None."""

    winner: int | None
    """1, 2, or 0 for a draw."""
    margin: float | None
    """Player 1's final lead in a sowing game, or in the round of Jimafesosh."""
    distance: int | None
    """Plies to the next capture, from Choko's endgame tables."""


@dataclass(frozen=True)
class Solution(Value):
    """The value of a position, and that of each move."""

    solved: bool
    moves: dict[str, Value]
    line: tuple[str, ...]
    nodes: int
    note: str
    """A remark for people, such as why the position was not solved."""
    quiet_limit: int | None
    """The plies without progress after which the values assume that the game ends, if it does."""


def solve(state: State, *, memory_mb: int = 1024, nodes: int | None = None) -> Solution:
    """Solves a position. A search gives up after `nodes`, whose default is `pitlab solve`'s."""
    found = json.loads(_core.solve_json(state, memory_mb, nodes))
    return Solution(
        winner=found["winner"],
        margin=found.get("margin"),
        distance=found.get("distance"),
        solved=found["solved"],
        moves={
            move["move"]: Value(move["winner"], move.get("margin"), move.get("distance"))
            for move in found.get("moves", [])
        },
        line=tuple(found["line"]),
        nodes=found["nodes"],
        note=found["note"],
        quiet_limit=found["quiet_limit"],
    )
