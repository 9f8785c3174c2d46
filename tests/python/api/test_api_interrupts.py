"""Each case has its own interpreter, so that a lost signal cannot hang or stop pytest."""

import pytest

import pitlab

PRELUDE = """
import os, signal, sys, threading
import pitlab

signal.signal(signal.SIGINT, signal.default_int_handler)

def ctrl_c():
    os.kill(os.getpid(), signal.SIGINT)

def tournament(*agents, games=1000):
    return {"experiment": "tournament", "game": "choko", "agents": agents,
            "games_per_pairing": games}

choko = pitlab.Game("choko")
"""

# The timer's thread can send the signal only if the call has released the GIL.
INTERRUPTED_CALL = """
threading.Timer(0.2, ctrl_c).start()
try:
    {call}
except KeyboardInterrupt:
    print("stopped, then", pitlab.Agent(choko, "mcts:iterations=500").search(choko.start()).nodes)
"""


@pytest.mark.parametrize(
    "call",
    [
        "pitlab.Agent(choko, 'mcts:time_ms=1e8').choose(choko.start())",
        "pitlab.Agent(choko, 'alphabeta:time_ms=1e8').choose(choko.start())",
        "pitlab.solve(pitlab.Game('choko:quiet_limit=50').start(), memory_mb=1, nodes=10**14)",
        "pitlab.run(tournament('random', 'mcts:time_ms=1e8'), 'out')",
    ],
)
def test_ctrl_c_stops_a_long_call_and_the_next_one_works(call, python):
    done = python("-c", PRELUDE + INTERRUPTED_CALL.format(call=call))
    assert (done.returncode, done.stdout) == (0, "stopped, then 500\n"), done.stderr


@pytest.mark.parametrize(
    "endless", ["while True: pass", "pitlab.Agent(choko, 'mcts:time_ms=1e8').choose(state)"]
)
def test_ctrl_c_stops_a_python_agent_and_keeps_finished_games(endless, python):
    script = f"""
class Stuck:
    games = 0
    def __init__(self):
        Stuck.games += 1
    def choose(self, state):
        if Stuck.games > 6:
            ctrl_c()
            {endless}
        return state.legal_moves[0]

pitlab.run(tournament("stuck", "random"), "out", agents={{"stuck": Stuck}}, threads=1)
"""
    assert python("-c", PRELUDE + script).stderr.endswith("KeyboardInterrupt\n")
    assert pitlab.open_run("out").summary["games"] == 6


def test_an_exception_stops_the_agents_on_other_threads(python):
    script = """
both_playing = threading.Barrier(2)

class Pair:
    def choose(self, state):
        if both_playing.wait() == 0:
            raise LookupError("the cause")
        while True: pass

pitlab.run(tournament("pair", "random"), "out", agents={"pair": Pair}, threads=2)
"""
    done = python("-c", PRELUDE + script)
    assert done.returncode == 1
    assert "LookupError: the cause" in done.stderr
    assert "KeyboardInterrupt" not in done.stderr
