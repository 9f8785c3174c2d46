"""Pig: roll a die as often as you dare, and be the first to bank the goal.

Each roll adds to the turn's total, but a 1 loses that total and ends the turn. A player who holds
banks the total, and passes the die. John Scarne described the game in 1945.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import pitlab

options = {"goal": pitlab.Option(50, min=2, max=1000, help="the points that win")}

move_names = ["hold", "1", "2", "3", "4", "5", "6", "roll"]  # So a face is its own move.
HOLD, ROLL = 0, 7


@dataclass
class State:
    banked: NDArray[np.int16]
    total: int = 0
    player: int = 1
    is_rolling: bool = False


def start() -> State:
    return State(np.zeros(2, np.int16))


def to_move(state: State) -> int:
    return pitlab.CHANCE if state.is_rolling else state.player


def legal_moves(state: State) -> list[int]:
    if state.is_rolling:
        return [1, 2, 3, 4, 5, 6]  # They are equally likely, as the file has no chance_weight.
    return [HOLD, ROLL] if state.total > 0 else [ROLL]


def play(state: State, move: int) -> None:
    state.is_rolling = move == ROLL
    if move == HOLD:
        state.banked[state.player - 1] += state.total
    if move in (HOLD, 1):
        state.total = 0
        state.player = 3 - state.player
    elif move != ROLL:
        state.total += move


def winner(state: State, goal: int) -> int | None:
    return state.player if state.banked[state.player - 1] + state.total >= goal else None


def lead(state: State) -> int:
    """player 1's lead in banked points"""
    return int(state.banked[0] - state.banked[1])


features = [lead]
