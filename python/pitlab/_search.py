"""Searches or solves a single position with pitlab's own agents and solvers."""

import json
from dataclasses import dataclass, field
from numbers import Real
from pathlib import Path

from pitlab import _core
from pitlab._core import Game, InputError, State
from pitlab._drawing import solution_html
from pitlab._options import Setting
from pitlab._players import Evaluator, Plugins
from pitlab._turns import Decision


def checked_seed(seed: int) -> int:
    if not hasattr(seed, "__index__") or not 0 <= seed < 2**64:
        raise InputError(f"seed must be a whole number from 0 to 2**64 - 1, not {seed!r}")
    return seed


def _checked_state(state: object, call: str) -> State:
    if isinstance(state, State):
        return state
    advice = "Game(name).start() is the start, and State(game, text) reads a position"
    if isinstance(state, Game):
        advice = f"for the start, call {call}(game.start())"
    raise TypeError(f"{call} takes a State, and not {state!r}; {advice}")


def checked_count(name: str, count: int) -> int:
    """Takes a whole float too, since people write 1e8."""
    if not isinstance(count, Real) or not 1 <= count <= 1e15 or count != int(count):
        raise InputError(f"{name} must be a whole number from 1 to 1e15, not {count!r}")
    return int(count)


class Agent:
    """One of pitlab's agents, such as `Agent("kalah", "alphabeta:depth=4")`.

    Its options may also be keywords, as in `Agent(game, "mcts", iterations=500)`. `evaluator`
    guides `mcts`: it turns a batch of observations into values and priors.
    """

    def __init__(
        self,
        game: Game | str,
        spec: str = "",
        *,
        seed: int = 1,
        evaluator: Evaluator | None = None,
        **options: Setting | Path,
    ) -> None:
        if not (isinstance(game, Game | str | Path) and spec and isinstance(spec, str)):
            raise TypeError(
                "Agent takes a game and an agent's name, as in Agent('kalah', 'mcts', "
                f"iterations=500), and not Agent({game!r}{f', {spec!r}' if spec else ''})"
            )
        if not isinstance(game, Game):
            game = Game(game)
        for key, value in options.items():
            spec += f"{',' if ':' in spec else ':'}{key}={value}"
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
        return self.search(_checked_state(state, "choose")).move

    def search(self, state: State) -> Decision:
        """The agent's move, with what it expects and what the search cost."""
        return Decision(*self._searcher.search(_checked_state(state, "search")))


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
    state: State = field(repr=False, compare=False)
    """The position that was solved."""

    def _repr_html_(self) -> str:
        return solution_html(self)


def solve(state: State, *, memory_mb: int = 1024, nodes: int | None = None) -> Solution:
    """Solves a position. A search gives up after `nodes`, whose default is `pitlab solve`'s."""
    state = _checked_state(state, "solve")
    nodes = None if nodes is None else checked_count("nodes", nodes)
    found = json.loads(_core.solve_json(state, checked_count("memory_mb", memory_mb), nodes))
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
        state=state,
    )
