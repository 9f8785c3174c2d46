"""An evaluation for games on a grid: a piece is worth more the nearer it is to the centre.

pitlab search connect_four alphabeta:evaluation=examples/search/centre_evaluation.py,depth=6
"""

from typing import Any

import pitlab

options = {"slope": pitlab.Option(0.2, min=-1, max=1, help="what a step from the centre costs")}


def evaluate(state: Any, slope: float) -> float:
    rows, columns = state.board.shape
    lead = 0.0
    for row in range(rows):
        for column in range(columns):
            steps = abs(row - (rows - 1) / 2) + abs(column - (columns - 1) / 2)
            if state.board[row, column] != 0:
                lead += (1 - slope * steps) * (1 if state.board[row, column] == 1 else -1)
    return lead
