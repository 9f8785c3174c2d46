"""Connect Four: drop a disc into a column, and win with four in a line."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

ROWS, COLUMNS = 6, 7

move_names = range(1, COLUMNS + 1)  # Move 0 is written 1.
grid = "dropped_discs"


@dataclass
class State:
    board: NDArray[np.int8]  # Row 0 is the top. A cell holds 0, or the player's number.
    player: int = 1
    discs: int = 0
    has_line: bool = False


def start() -> State:
    return State(np.zeros((ROWS, COLUMNS), np.int8))


def to_move(state: State) -> int:
    return state.player


def legal_moves(state: State) -> list[int]:
    return [column for column in range(COLUMNS) if state.board[0, column] == 0]


def run_length(state: State, row: int, column: int, down: int, right: int) -> int:
    """How many of the player's discs lie next to the cell, in one direction."""
    length = 0
    row, column = row + down, column + right
    while 0 <= row < ROWS and 0 <= column < COLUMNS and state.board[row, column] == state.player:
        length += 1
        row, column = row + down, column + right
    return length


def play(state: State, column: int) -> None:
    row = ROWS - 1
    while state.board[row, column] != 0:
        row -= 1
    state.board[row, column] = state.player
    for down, right in [(0, 1), (1, 0), (1, 1), (1, -1)]:
        ahead = run_length(state, row, column, down, right)
        if ahead + run_length(state, row, column, -down, -right) >= 3:
            state.has_line = True
    state.discs += 1
    state.player = 3 - state.player


def winner(state: State) -> int | None:
    if state.has_line:
        return 3 - state.player
    return 0 if state.discs == ROWS * COLUMNS else None


def centre(state: State) -> int:
    """player 1's lead in discs in the middle column"""
    middle = state.board[:, COLUMNS // 2]
    return sum(1 if disc == 1 else -1 for disc in middle if disc != 0)


def mirror(state: State) -> None:
    state.board = np.fliplr(state.board)


features = [centre]
symmetries = [(mirror, lambda column: COLUMNS - 1 - column)]
