"""A playout policy for any game: it takes a win, and prefers the moves that gain the most.

pitlab search kalah mcts:playout=examples/search/greedy_playout.py,greed=2
"""

import math
from typing import Any

import pitlab

options = {"greed": pitlab.Option(1.0, min=0, max=10, help="0 makes every gain alike")}


def weight(state: Any, move: int, after: Any, greed: float) -> float:
    if after.winner == state.to_move:
        return math.inf
    gain = after.margin - state.margin
    return math.exp(greed * (gain if state.to_move == 1 else -gain))
