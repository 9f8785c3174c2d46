"""pitlab as a guest: forks, threads and exits. What might hang has its own interpreter."""

import os
import sqlite3
import threading
from pathlib import Path

import pytest

import pitlab
import pitlab.aec

PRELUDE = """
import multiprocessing, os, sys, threading, time
import pitlab

def tournament(*agents, games=20):
    return {"experiment": "tournament", "game": "kalah", "agents": agents,
            "games_per_pairing": games}

def play(out):
    return pitlab.run(tournament("random", "mcts:iterations=9"), out, threads=2).summary["games"]

kalah = pitlab.Game("kalah")
fork = multiprocessing.get_context("fork")
"""


def output_of(python, script):
    done = python("-c", PRELUDE + script)
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    return done.stdout


def test_forked_workers_run_after_their_parent_has(python):
    script = """
play("a")
with fork.Pool(2) as pool:
    print(pool.map(play, "bc"), play("d"))
"""
    assert output_of(python, script) == "[20, 20] 20\n"


def test_a_child_can_use_an_agent_that_was_searching_at_the_fork(python):
    script = """
agent = pitlab.Agent(kalah, "mcts:time_ms=400")
searching = threading.Thread(target=agent.choose, args=(kalah.start(),))
searching.start()
time.sleep(0.1)
if os.fork() == 0:
    print(agent.choose(kalah.start()) in kalah.actions)
    sys.exit()
print(os.wait()[1])
"""
    assert output_of(python, script) == "True\n0\n"


def test_a_pool_that_an_agent_starts_holds_no_lock(python):
    script = """
pools = []

class Parallel:
    def choose(self, state):
        pools[:] = pools or [fork.Pool(1)]
        return pools[0].apply(min, [state.legal_moves])

for games in (2, 4):
    config = tournament("parallel", "random", games=games)
    print(pitlab.run(config, "a", agents={"parallel": Parallel}, threads=1).summary["games"])
"""
    assert output_of(python, script) == "2\n4\n"


@pytest.mark.parametrize(
    "call",
    [
        "pitlab.Agent(kalah, 'mcts:time_ms=1e8').choose(kalah.start())",
        "[pitlab.Agent(kalah, 'random').choose(kalah.start()) for _ in iter(int, 1)]",
        "pitlab.run(tournament('random', 'mcts:time_ms=1e8'), 'a')",
        "pitlab.run(tournament('random', 'own', games=10**9), 'a', agents={'own': Quick})",
        "pitlab.run(tournament('random', 'own'), 'a', agents={'own': Deaf})",
    ],
)
def test_python_exits_while_a_daemon_thread_is_in_pitlab(python, call):
    script = f"""
class Quick:
    def choose(self, state):
        return state.legal_moves[0]

class Deaf:
    def choose(self, state):
        while True:
            try:
                while True: time.sleep(0.001)
            except BaseException:
                pass

threading.Thread(target=lambda: {call}, daemon=True).start()
time.sleep(0.5)
print("leaving")
"""
    assert output_of(python, script) == "leaving\n"


def test_a_threads_locals_last_from_move_to_move(tournament):
    local, made = threading.local(), []

    class Keeper:
        def choose(self, state):
            if not hasattr(local, "model"):
                local.model = made.append(threading.get_ident())
            return state.legal_moves[0]

    pitlab.run(tournament("keeper", "random"), "a", agents={"keeper": Keeper}, threads=2)
    assert 1 <= len(made) <= 2


def test_one_thread_is_the_callers(tournament):
    connection = sqlite3.connect(":memory:")  # Only the thread that made it may use it.

    class Asker:
        def choose(self, state):
            return connection.execute("SELECT ?", state.legal_moves[:1]).fetchone()[0]

    run = pitlab.run(tournament("asker", "random"), "a", agents={"asker": Asker}, threads=1)
    assert run.summary["games"] == 20


def test_runs_reuse_their_threads_and_leave_no_lock(tournament):
    def threads_after_run(out):
        pitlab.run(tournament("mcts:iterations=9", "random"), out, threads=4)
        return len(os.listdir("/proc/self/task"))

    first = threads_after_run("a")
    assert max(map(threads_after_run, "bcd")) <= first
    assert not list(Path().glob("*/.*lock"))


def test_a_run_is_the_same_when_openmp_grants_one_thread(python):
    script = PRELUDE + "print(play(sys.argv[1]))"
    assert python("-c", script, "a").stdout == "20\n"
    assert python("-c", script, "b", OMP_THREAD_LIMIT="1").stdout == "20\n"
    assert Path("a/games.csv").read_bytes() == Path("b/games.csv").read_bytes()


def test_open_run_rewrites_tables_only_when_they_are_stale(tournament):
    text = str(pitlab.run(tournament("mcts:iterations=9", "random"), "a"))
    games = Path("a/games.csv")
    written = games.stat().st_mtime_ns
    assert str(pitlab.open_run("a")) == text
    assert games.stat().st_mtime_ns == written
    games.write_text("edited\n")
    assert len(pitlab.open_run("a")["games"]) == 20


def test_a_run_that_lost_games_opens_and_keeps_its_fuller_tables(tournament):
    pitlab.run(tournament("mcts:iterations=9", "random"), "a")
    whole = Path("a/games.csv").read_bytes()
    with sqlite3.connect("a/run.sqlite") as store:
        store.execute("DELETE FROM games WHERE last_id = 3")
    run = pitlab.open_run("a")
    assert len(run["games"]) == 2 and "game 3 has been removed" in str(run)
    assert Path("a/games.csv").read_bytes() == whole


def test_an_environment_starts_from_a_position():
    env, position = pitlab.aec.env("kalah:holes=3,seeds=2"), "2,0,3/1,2,2 1,1 2"
    env.reset(options={"position": position})
    assert (env.unwrapped.game_state.position, env.agent_selection) == (position, "player_2")


def test_the_report_says_that_a_python_agent_is_needed(tournament, command):
    class First:
        def choose(self, state):
            return state.legal_moves[0]

    pitlab.run(tournament("first", "random", games_per_pairing=2), "a", agents={"first": First})
    assert command("plot", "a").returncode == 0
    assert "agents={&quot;first&quot;" in Path("a/report.html").read_text()
