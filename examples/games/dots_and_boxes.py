"""Dots and Boxes: join two dots, and take each box that you close.

A player who closes a box moves again. When all lines are drawn, the player with more boxes wins.
The move h2.3 draws the top of the box in row 2 and column 3, and v2.3 draws its left side.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import pitlab

options = {
    "rows": pitlab.Option(3, min=1, max=9, help="rows of boxes"),
    "columns": pitlab.Option(3, min=1, max=9, help="columns of boxes"),
    "extra_turn": pitlab.Option(True, help="closing a box gives another turn"),
}


@dataclass
class State:
    across: NDArray[np.bool_]  # The horizontal lines that are drawn.
    down: NDArray[np.bool_]
    boxes: NDArray[np.int8]  # Each holds its owner, or 0.
    player: int = 1


def start(rows: int, columns: int) -> State:
    across, down = np.zeros((rows + 1, columns), bool), np.zeros((rows, columns + 1), bool)
    return State(across, down, np.zeros((rows, columns), np.int8))


def move_names(rows: int, columns: int) -> list[str]:
    across = [f"h{r + 1}.{c + 1}" for r in range(rows + 1) for c in range(columns)]
    return across + [f"v{r + 1}.{c + 1}" for r in range(rows) for c in range(columns + 1)]


def to_move(state: State) -> int:
    return state.player


def legal_moves(state: State) -> list[int]:
    across, down = state.across.ravel(), state.down.ravel()
    moves = [line for line in range(across.size) if not across[line]]
    return moves + [across.size + line for line in range(down.size) if not down[line]]


def take_box(state: State, row: int, column: int) -> bool:
    """Gives the box to the player, if there is such a box and its four sides are drawn."""
    rows, columns = state.boxes.shape
    if not (0 <= row < rows and 0 <= column < columns):
        return False
    top, bottom = state.across[row, column], state.across[row + 1, column]
    if top and bottom and state.down[row, column] and state.down[row, column + 1]:
        state.boxes[row, column] = state.player
        return True
    return False


def play(state: State, move: int, columns: int, extra_turn: bool) -> None:
    if move < state.across.size:
        row, column = divmod(move, columns)
        state.across[row, column] = True
        closed = take_box(state, row - 1, column) + take_box(state, row, column)
    else:
        row, column = divmod(move - state.across.size, columns + 1)
        state.down[row, column] = True
        closed = take_box(state, row, column - 1) + take_box(state, row, column)
    if not (closed and extra_turn):
        state.player = 3 - state.player


def margin(state: State) -> int:
    """player 1's lead in boxes"""
    return sum(1 if owner == 1 else -1 for owner in state.boxes.ravel() if owner != 0)


def max_margin(rows: int, columns: int) -> int:
    return rows * columns


def winner(state: State) -> int | None:
    if not state.boxes.all():
        return None
    lead = margin(state)
    return 0 if lead == 0 else 1 if lead > 0 else 2


def draw(state: State) -> str:
    lines = []
    for row, across in enumerate(state.across):
        lines.append("+" + "".join("---+" if drawn else "   +" for drawn in across))
        if row < len(state.down):
            owners = [f" {owner or ' '} " for owner in state.boxes[row]] + [""]
            sides = ["|" if drawn else " " for drawn in state.down[row]]
            lines.append("".join(map(str.__add__, sides, owners)))
    return "\n".join(lines)
