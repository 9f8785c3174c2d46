"""A fault in a Python game is reported with its line, whether compiling or play finds it."""

import re
from pathlib import Path

import pytest

import pitlab

GAME = """\
import copy, math, random
from dataclasses import dataclass
import numpy as np
import pitlab
move_names = range(30)
SHORT, LONG, RAGGED, NAMES = [1, 2], list(range(17)), [[1], [], [2, 3]], {1: 2}
@dataclass
class State:
    board: np.ndarray
    player: int = 1
def start(): return State(np.zeros((2, 3), np.int8))
def to_move(state): return state.player
def legal_moves(state): return range(30)
def winner(state): return 0 if state.board[1, 2] else None
"""

# Move n makes fault n, so one compilation serves them all.
FAULTS_IN_PLAY = [
    ("state.board[move + 2, 0] = 1", "IndexError"),
    ("state.player = state.board[0][move + 2]", "IndexError"),
    ("state.player = state.board[-1 - move, 0]", "IndexError"),
    ("state.player = SHORT[move]", "IndexError"),
    ("state.player = LONG[move * 5]", "IndexError"),
    ("state.player = RAGGED[1][move - 5]", "IndexError"),
    ("[1, move][move] = 0", "IndexError"),
    ("state.board.ravel()[np.array([0, move])] = 1", "IndexError"),
    ("state.player = sum(state.board[0, i] for i in range(move))", "IndexError"),
    ("state.player = 1 // (move - 9)", "ZeroDivisionError"),
    ("state.board[0, 0] = move * 20", "OverflowError: 200 does not fit"),
    ("state.player /= 2", "OverflowError: 0.5 does not fit"),
    ("state.board[0, :] = state.board[1, : move - 10]", "ValueError: could not broadcast"),
    ("raise KeyError('mine')", "KeyError: 'mine'"),
    ("state.player = spin(move)", "RuntimeError: this loop has not ended"),
    ("state.player = dive(move)", "RecursionError"),
    ("state.player = first_above(move)", "UnboundLocalError"),
    ("state.player = int(4 * 2 ** (16 - move))", "ValueError: compiled, 2 ** -1 is whole"),
    ("state.player = int(math.log(move - 18) > 0)", "ValueError: math domain error"),
    ("state.player = int(math.exp(100 * move) > 0)", "OverflowError"),
]
FAULTY = (
    GAME
    + "def play(state, move):\n"
    + "".join(f"    if move == {n}: {line}\n" for n, (line, _) in enumerate(FAULTS_IN_PLAY))
    + """\
    if move == 26: state.player = 0
    if move == 27: state.board[:, 1:] = state.board[:, :-1]
    if move == 28: state.board[0, 0] += any(x in (2, 3) for row in RAGGED for x in row)
    if move == 29 and winner(state) != 1 and winner(state) in (None, 2): state.board += 1
def first_above(n):
    for row in range(3):
        if row > n: found = row
    return found
def spin(n):
    while n > 0: n = n % 3 + 1
    return n
def dive(n): return 0 if n < 0 else dive(n + 1)
"""
)


def game_from(text):
    Path("g.py").write_text(text)
    return pitlab.Game("g.py")


def test_a_fault_in_play_has_the_position_and_a_traceback():
    start = game_from(FAULTY).start()
    for move, (line, exception) in enumerate(FAULTS_IN_PLAY):
        with pytest.raises(pitlab.InputError) as raised:
            start.play(str(move))
        message = str(raised.value)
        assert f"'board=0,0,0/0,0,0 player=1': the move {move} raises" in message
        assert f'File "g.py", line {16 + move}, in play\n    if move == {move}: {line}' in message
        assert message.splitlines()[-1].startswith(exception)
    with pytest.raises(pitlab.InputError, match="to_move returns 0, and not 1, 2"):
        start.play("26")
    # What the rewriting changes must still mean what it does in Python.
    assert start.play("28 28 27 28 27").position == "board=3,3,2/0,0,0 player=1"
    assert start.play("29").position == "board=1,1,1/1,1,1 player=1"


def test_a_fault_stops_a_check_and_a_run(command, tournament):
    Path("g.py").write_text(FAULTY)
    done = command("check", "g.py")
    assert (done.returncode, "Traceback (most recent call last)" in done.stderr) == (2, True)
    with pytest.raises(pitlab.InputError, match="Traceback"):
        pitlab.run(tournament("random", "mcts", game="g.py"), "out")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "problem", "advice"),
    [
        ("state.playr = 1", "the state has no field playr", "It has board, player"),
        ("x = sise", "sise is not defined", "spelling"),
        ("x = NAMES[move]", "NAMES cannot be used", "Use a list or an array"),
        ("x = copy.deepcopy(state)", "copy cannot be used", "undo your changes"),
        ("x = State(state.board)", "State cannot be used", "in place"),
        ("x = random.random()", "cannot draw random numbers", "pitlab.CHANCE"),
        ("x = np.random.randint(3)", "cannot draw random numbers", "pitlab.CHANCE"),
        ("global LONG", "a global variable cannot be changed", "in the state"),
        ("SHORT.append(1)", "cannot be changed", "in the state"),
        ("x = np.pad(state.board, 1)", "numpy.pad cannot be compiled", "a loop"),
        ("x = state.board[move / 3, 0]", "an index must be a whole number", "//"),
        ("x = state.board.flat[move]", "would not check its indices", "ravel"),
        ("state.board = state.board * 2", "cannot be replaced", "state.board[:]"),
        ("return state.board.copy()", "play cannot make a new state", "Change the state"),
        ("x = state.board[0] @ state.board[1]", "cannot be compiled", "loop"),
        ("import os", "cannot be compiled", "Compiled code can use"),
    ],
)
def test_code_that_cannot_be_compiled_gets_its_line_and_advice(line, problem, advice):
    with pytest.raises(pitlab.InputError) as raised:
        game_from(f"{GAME}def play(state, move):\n    state.player = 2\n    {line}\n")
    where, shown, what_to_write = str(raised.value).splitlines()
    assert re.fullmatch(f"g.py:17: .*{re.escape(problem)}.*", where)
    assert shown.strip() == line
    assert advice in what_to_write


@pytest.mark.parametrize(
    ("addition", "cause"),
    [
        ("def broken(:", "SyntaxError"),
        ("1 / 0", "line 16, in <module>"),
        ("del move_names", "lacks the list move_names"),
        ("move_names = ['a b']", "cannot be called 'a b'"),
        ("move_names = [1, '1']", "two moves are called '1'"),
        ("def margin(state): return 0", "lacks max_margin"),
        ("def start(): return State([0, 0])", "make it a NumPy array"),
        ("def start(): return State(np.zeros(3), None)", "player is None"),
        ("def start(): return np.zeros(128)", "takes 1024 bytes, and the limit is 1023"),
        ("def start(): return {}", "must return a NumPy array, or a dataclass"),
        ("def start(size): return 0", "size is no option"),
        ("def play(state): pass", r"pitlab calls this as play\(state, move\)"),
        ("options = {'size': 3}", "options are declared as in"),
        ("options = {'size': pitlab.Option(3)}", "the option size has no effect"),
        ("options = {'n': pitlab.Option(3)}\ndef start(n=4): pass", "the option n has a default"),
        ("features = [lambda state: 1]", "must list functions of this file"),
        ("grid = 'round'", "grid must be one of"),
        ("symmetries = [(lambda s: State(-s.board), abs)]", "only move a state's numbers"),
        ("symmetries = [(lambda s: s, lambda move: 0)]", "each move into a different one"),
    ],
)
def test_a_wrong_declaration_is_named(addition, cause):
    with pytest.raises(pitlab.InputError, match=cause):
        game_from(f"{GAME}def play(state, move): pass\n{addition}\n")


def test_a_file_as_windows_saves_it_is_the_same_game():
    Path("w.py").write_bytes(FAULTY.replace("\n", "\r\n").encode("utf-8-sig"))
    assert pitlab.Game("w.py").start().play("28").position == "board=1,0,0/0,0,0 player=1"
