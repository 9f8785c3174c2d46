"""What an agent is given when it must move and what it returns, and what a search rule is given."""

from dataclasses import dataclass, field
from typing import NamedTuple

from pitlab._core import State


@dataclass(frozen=True)
class Budget:
    """Limits on one search, or None where there is none. `iterations` come as `nodes`."""

    depth: int | None
    nodes: int | None
    time_ms: float | None
    cpu_ms: float | None


@dataclass(frozen=True)
class Clock:
    """The game clock. Each tuple has player 1's time, then player 2's."""

    left_ms: tuple[float, float]
    increment_ms: tuple[float, float]


@dataclass(frozen=True)
class Turn:
    """`moves` lead from `start` to the position. On a clock, `budget` has this move's share."""

    start: State
    moves: tuple[str, ...]
    budget: Budget
    clock: Clock | None


@dataclass(frozen=True)
class Decision:
    """The result of one search. `value` is for the mover, on the agent's own scale."""

    move: str
    value: float | None = None
    line: tuple[str, ...] = ()
    nodes: int = 0
    depth: int = 0
    policy: dict[str, float] = field(default_factory=dict, compare=False)
    """How much the agent favours each move. The shares sum to 1."""
    visits: dict[str, int] = field(default_factory=dict, compare=False)
    """From `mcts`: the visits of each move at the root."""
    network_evaluations: int = 0
    """How many positions the agent's `network` was applied to."""


class Node(NamedTuple):
    """What a selection rule is told of a node. Rewards are the choosing player's, from 0 to 1."""

    mean: float
    variance: float
    visits: float
    prior: float
