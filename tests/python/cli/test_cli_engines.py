"""pitlab as a UGI engine, and as the referee of others."""

import contextlib
import os
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from cli_harness import PATIENCE, PITLAB, ROOT, is_alive, tournament, tune, wait_for

PYTHON = [sys.executable, "-S"]
EXAMPLE = [*PYTHON, str(ROOT / "examples" / "engine.py")]
GREEDY = {"name": "greedy", "type": "ugi", "command": EXAMPLE}


class Engine:
    def __init__(self, lab, *command):
        self.process = lab.spawn(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)

    def send(self, *lines):
        self.process.stdin.write("".join(line + "\n" for line in lines).encode())

    def ask(self, *lines, until):
        """Returns the lines up to the first that starts with `until`."""
        self.send(*lines)
        heard = []
        while not (heard and heard[-1].startswith(until)):
            assert select.select([self.process.stdout], [], [], PATIENCE)[0], heard
            heard.append(self.process.stdout.readline().decode())
            assert heard[-1], "the engine has ended"
        return [line.strip() for line in heard]

    def query(self, question):
        _, answer = self.ask(f"query {question}", until="response")[-1].split()
        return answer

    def go(self, limits=""):
        *info, last = self.ask(f"go {limits}", until="bestmove")
        _, move = last.split()
        return move, " ".join(info)


def mock(fault, **options):
    command = [*PYTHON, str(Path(__file__).with_name("mock_engine.py")), fault]
    engine = {"name": "mock", "type": "ugi", "command": command, **options}
    return tournament(game="kalah", agents=[engine, "random"], games_per_pairing=2)


def mock_pids(lab):
    return [int(pid) for pid in (lab.folder / "pids").read_text().split()]


def test_the_handshake_declares_options_that_can_be_set(lab):
    engine = Engine(lab, PITLAB, "ugi", "kalah", "mcts:iterations=50")
    lines = engine.ask("ugi", until="ugiok")
    assert lines[0].startswith("id name pitlab")
    assert "option name reward type combo default auto var auto var win var margin" in lines
    for line in lines[2:-1]:  # Runners send the defaults back.
        words = line.split()
        engine.send(f"setoption name {words[2]} value {words[6]}")
    assert engine.ask("isready", until="readyok") == ["readyok"]
    engine.send("setoption name Iterations value 17", "uginewgame", "position startpos")
    assert "nodes 17 " in engine.go()[1]
    assert "nodes 33 " in engine.go("nodes 33")[1]
    assert "no effect" not in engine.go()[1]
    engine.send("setoption name cutoff_plies value 3")
    assert "cutoff_plies has no effect here: it needs cutoff=true" in engine.go()[1]
    assert "nodes 17 " in engine.go()[1]
    engine.send("quit")
    assert engine.process.wait(PATIENCE) == 0


@pytest.mark.parametrize("agent", ["mcts", "alphabeta", "random"])
def test_every_kind_of_limit_brings_a_legal_move(lab, agent):
    engine = Engine(lab, PITLAB, "ugi", "kalah", agent)
    engine.send("position startpos moves 1")
    for limits in (
        "depth 3",
        "nodes 100",
        "movetime 2",
        "movetime 0",
        "p1time 100000000 p2time 60 p1inc 100000000 p2inc 0",
        "p1time 50 p2time -5",
    ):
        assert 7 <= int(engine.go(limits)[0]) <= 12


@pytest.mark.parametrize("agent", ["mcts", "alphabeta", "random"])
@pytest.mark.parametrize("limits", ["infinite", "movetime 100000000"])
def test_stop_ends_a_search(lab, agent, limits):
    engine = Engine(lab, PITLAB, "ugi", "choko", agent)
    heard = engine.ask("position startpos", f"go {limits}", "isready", until="readyok")
    assert limits != "infinite" or heard == ["readyok"]
    if heard == ["readyok"]:
        heard = engine.ask("stop", until="bestmove")
    assert any(line.startswith("bestmove") and len(line.split()[1]) == 2 for line in heard)


@pytest.mark.parametrize("limits", ["infinite", "movetime 100000000"])
def test_quit_ends_a_search(lab, limits):
    engine = Engine(lab, PITLAB, "ugi", "choko", "alphabeta")
    engine.send("position startpos", f"go {limits}", "quit")
    assert engine.process.wait(PATIENCE) == 0


@pytest.mark.parametrize("line", ["debug on", "position startpos", "setoption name pvs value true"])
def test_no_line_makes_a_searching_engine_deaf(lab, line):
    engine = Engine(lab, PITLAB, "ugi", "choko", "alphabeta")
    assert engine.ask("go depth 40", line, "isready", until="readyok") == ["readyok"]
    assert len(engine.ask("stop", until="bestmove")) == 2


def test_replies_to_a_piped_script_keep_their_order(lab):
    script = "ugi\nisready\ngo depth 2\nisready\nposition startpos moves 1\nquery p1turn\n"
    lines = lab.call("ugi", "kalah", "alphabeta", input=script).stdout.splitlines()
    heard = [line.split()[0] for line in lines if not line.startswith(("id", "option", "info"))]
    assert heard[:2] == ["ugiok", "readyok"] and heard[4:] == ["response"]


def test_an_agent_that_cannot_be_made_gives_no_move(lab):
    move, info = Engine(lab, PITLAB, "ugi", "kalah", "ugi").go()
    assert move == "none" and "needs a command" in info


def test_a_solver_that_is_out_of_time_falls_back_on_a_search(lab):
    engine = Engine(lab, PITLAB, "ugi", "kalah:seeds=6", "perfect:memory_mb=16")
    move, info = engine.go("movetime 50")
    assert 1 <= int(move) <= 6 and "info string perfect had no answer in time" in info
    engine.send("position fen 0,0,1,0,0,2/1,0,0,0,1,0 30,37 1")
    assert "info string" not in engine.go("movetime 100000")[1]


def test_tables_are_built_at_isready_and_not_before(lab):
    agent = "alphabeta:endgame_tables=6"
    engine = Engine(lab, "env", "PITLAB_CACHE=cache", PITLAB, "ugi", "kalah", agent)
    engine.ask("ugi", until="ugiok")
    assert not (lab.folder / "cache").exists()
    engine.ask("isready", until="readyok")
    assert any(lab.folder.glob("cache/*.table"))


@pytest.mark.parametrize(
    "parameter",
    [
        {"min": -100, "max": 20, "integer": True},
        {"min": 0, "max": 21, "integer": True},
        {"min": 0, "max": 20},
        {"values": [1, 2, 99, 3]},
    ],
)
def test_a_tune_beyond_what_an_engine_declares_is_refused(lab, parameter):
    config = tune(
        game="kalah", agent=mock("")["agents"][0], parameters={"options.Skill": parameter}
    )
    message = lab.call("run", lab.write(config), status=2).stderr
    assert "Skill must be a whole number from 0 to 20" in message


def test_an_engine_in_a_process_group_of_its_own_ends_with_a_killed_run(lab):
    config = mock("hang", timeout_ms=1e8)
    config["agents"][0]["command"][:0] = ["timeout", "600"]
    run = lab.start(config, threads=1)
    wait_for((lab.folder / "hanging").exists)
    run.process.kill()
    wait_for(lambda: not any(map(is_alive, mock_pids(lab))))


def test_bad_commands_are_reported_and_survived(lab):
    engine = Engine(lab, PITLAB, "ugi", "kalah", "alphabeta")
    for line in ("setoption name dept value 1", "position startpos moves 99"):
        assert engine.ask(line, "isready", until="readyok")[0].startswith("info string error")
    assert engine.go()[0] == "none"
    engine.send("position fen 0,0,1,0,0,2/4,4,4,4,4,4 10,11 1 moves 3")
    assert engine.query("p1turn") == "false"


def test_the_example_engine_and_pitlab_agree_on_the_rules(lab):
    engines = [Engine(lab, PITLAB, "ugi", "kalah", "random"), Engine(lab, *EXAMPLE)]
    results = set()
    for game in range(12):
        moves = []
        for engine in engines:
            engine.send(f"setoption name seed value {game}", "uginewgame")
        while True:
            for engine in engines:
                engine.send("position startpos moves " + " ".join(moves))
            ours, theirs = ((e.query("gameover"), e.query("result")) for e in engines)
            assert ours == theirs
            if ours[0] == "true":
                break
            assert engines[0].query("p1turn") == engines[1].query("p1turn")
            moves.append(engines[(game + len(moves)) % 2].go()[0])
        results.add(ours[1])
    assert {"p1win", "p2win"} <= results


def test_the_example_engine_plays_a_repeatable_tournament(lab):
    openings = {"list": ["1", "3 4", "1,0,5,0,7,2/0,3,9,1,0,4 9,7 2"]}
    agents = [{**GREEDY, "options": {"greed": 5}}, "random"]
    config = tournament(game="kalah", agents=agents, games_per_pairing=60, openings=openings)
    run = lab.run(config)
    assert {game["end"] for game in run.table("games")} == {"row_empty"}
    assert float(run.row("pairings", agent="greedy")["score"]) > 0.6
    assert lab.run(config, "again", threads=1).games_bytes == run.games_bytes


def test_an_option_of_an_engine_is_tuned(lab):
    config = tune(game="kalah", agent=GREEDY, opponents=["random"], method="grid", max_games=80)
    config.update(parameters={"options.greed": {"values": [-5, 5]}}, validation_games=4)
    run = lab.run(config)
    assert run.summary["best"] == {"options.greed": 5}
    pasted = tournament(game="kalah", agents=[run.summary["tuned_agent"], "random"])
    assert lab.run(pasted, "pasted").summary["complete"]


def test_pitlab_referees_itself_through_lots(lab):
    game = "jimafesosh:max_rounds=5"
    engine = {"name": "self", "type": "ugi", "command": [PITLAB, "ugi", game, "mcts"], "nodes": 9}
    run = lab.run(tournament(game=game, agents=[engine, "random"], games_per_pairing=6))
    assert any("lot" in game["moves"] for game in run.table("games"))
    effort = run.row("effort", agent="self")
    assert (effort["forfeits"], effort["nodes_per_move"]) == ("0", "9")


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("crash", "crash"),
        ("leave_child", "crash"),
        ("hang", "timeout"),
        ("flood", "flood"),
        ("illegal", "illegal_move"),
    ],
)
def test_a_faulty_engine_loses_and_is_restarted(lab, fault, reason):
    run = lab.run(mock(fault, time_ms=1, timeout_ms=50 if fault == "hang" else 1e6), threads=1)
    assert [game["score"] for game in run.table("games")] == ["0", "1"]
    assert all(game["end"].endswith(reason) for game in run.table("games"))
    assert "forfeited 2 of 2" in run.warnings
    assert "Ply" in lab.call("replay", "run", 0).stdout
    wait_for(lambda: not any(map(is_alive, mock_pids(lab))))


@pytest.mark.parametrize(
    ("config", "advice"),
    [
        (mock("exit"), "did not answer"),
        (mock("silent", start_timeout_ms=100), "timeout"),
        (mock("", command=["./no-such-engine"]), "cannot be started"),
        (mock("", command=["echo ugiok > written"]), "cannot be started"),
        (mock("", command=EXAMPLE, options={"gread": 1}), "mean 'greed'"),
    ],
)
def test_an_engine_that_cannot_start_stops_the_run_before_it_begins(lab, config, advice):
    assert advice in lab.call("run", lab.write(config), status=2).stderr
    assert set(os.listdir(lab.folder)) <= {"config.json", "pids"}


def test_an_engine_that_stops_starting_fails_the_run_rather_than_losing_it(lab):
    done = lab.call("run", lab.write(mock("start_once")), status=1)
    assert "mock_engine.py" in done.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_engine_outlives_a_stopped_run(lab, number):
    run = lab.start(mock("hang", timeout_ms=1e8), threads=1)
    wait_for((lab.folder / "hanging").exists)
    run.process.send_signal(number)
    assert run.process.wait(PATIENCE) == (130 if number == signal.SIGINT else -number)
    wait_for(lambda: not any(map(is_alive, mock_pids(lab))))
    assert run.stored_games() == 0


def test_a_signal_to_the_whole_job_stores_no_forfeit(lab):
    run = lab.start(mock("hang", timeout_ms=1e8), threads=1)
    wait_for((lab.folder / "hanging").exists)
    run.process.send_signal(signal.SIGTERM)
    for pid in mock_pids(lab):
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    assert run.process.wait(PATIENCE) == 130
    assert run.stored_games() == 0
