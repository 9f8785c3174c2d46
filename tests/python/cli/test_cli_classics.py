"""Connect Four, Othello, Breakthrough and Hex in the commands, with the solver and the check."""

import os
import signal
import subprocess

import pytest
from cli_harness import PATIENCE, PITLAB, SANITIZED, analysis, tournament

GAMES = ["connect_four", "othello", "breakthrough", "hex"]


@pytest.mark.slow
@pytest.mark.parametrize("game", ["connect_four:columns=5,rows=4", "hex:size=3"])
def test_check_takes_a_game_even_beside_a_folder_of_its_name(lab, game):
    (lab.folder / game).mkdir()
    assert lab.json("check", game)["positions"] > 1000


def test_check_tells_a_missing_config_from_an_unknown_game(lab):
    assert "did you mean 'hex'" in lab.refuse("check", "hexx")
    assert "hex.json" in lab.refuse("check", "hex.json")


def test_solve_gives_each_move_or_the_value_alone(lab):
    whole = lab.json("solve", "connect_four", "--moves", "243335424257")
    assert {move["move"] for move in whole["moves"] if move["winner"] == 1} == {"6"}
    alone = lab.json("solve", "connect_four", "--moves", "243335424257", "--value-only")
    assert (alone["winner"], alone["moves"]) == (1, [])
    assert alone["nodes"] < whole["nodes"]


@pytest.mark.parametrize("game", [*GAMES, "kalah:holes=4", "jimafesosh"])
def test_out_of_budget_solve_says_so_and_claims_nothing(lab, game):
    found = lab.json("solve", game, "--nodes", 100)
    assert (found["solved"], found["winner"], found["line"]) == (False, None, [])
    assert "--nodes" in found["note"]


@pytest.mark.slow
@pytest.mark.skipif(SANITIZED, reason="the sanitizer takes memory of its own")
def test_a_long_solve_shows_progress_keeps_to_its_memory_and_stops(lab):
    command = [PITLAB, "solve", "connect_four:columns=8,rows=7", "--memory-mb", "48"]
    process = lab.spawn(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    assert "nodes" in process.stderr.readline()
    with open(f"/proc/{process.pid}/status") as status:
        peak_kb = next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))
    os.kill(process.pid, signal.SIGINT)
    assert process.wait(PATIENCE) == 130
    assert process.stdout.read() == ""
    assert peak_kb <= 48 * 1024


def test_an_analysis_of_a_small_board_has_exact_values(lab):
    config = analysis(game="hex:size=3", agents=["random"], openings={"first_moves": 1})
    rows = lab.run(config | {"games_per_pairing": 100}).table("first_moves")
    winning = {
        move for row in rows if row["exact_margin"] == "1" for move in row["same_as"].split()
    }
    assert winning == {"c1", "a2", "b2", "c2", "a3"}


@pytest.mark.slow
def test_grades_do_not_depend_on_threads_and_a_smaller_budget_loses_nothing(lab):
    agents = ["alphabeta:depth=2", "mcts:iterations=30"]
    run = lab.run(tournament(game="othello:size=6", agents=agents, games_per_pairing=8))

    def grades(nodes, threads):
        lab.call("grade", run.folder, "--nodes", nodes, "--threads", threads)
        return run.table("grades")

    few = grades(300, threads=1)
    assert all(int(row["moves"]) > 0 and int(row["ungraded_moves"]) > 0 for row in few)
    lab.call("report", run.folder, "--overwrite")
    (run.folder / "exact_values.bin").unlink(missing_ok=True)
    assert grades(300, threads=2) == few
    more = grades(20_000, threads=2)
    assert int(more[0]["moves"]) > int(few[0]["moves"])
    assert grades(300, threads=2) == more
    assert all(row["best"] for row in run.table("blunders"))


def test_openings_may_be_written_without_spaces(lab):
    openings = {"file": lab.write("4453\n1122\n", "lines.txt")}
    run = lab.run(tournament(game="connect_four", openings=openings, games_per_pairing=4))
    assert {row["moves"][:7] for row in run.table("games")} == {"4 4 5 3", "1 1 2 2"}


@pytest.mark.slow
@pytest.mark.parametrize("search", ["alphabeta:nodes=500", "mcts:iterations=100"])
def test_each_preset_beats_random_play(lab, search):
    agents = [f"{search},preset=strong-1", "random"]
    run = lab.run(tournament(game=GAMES, agents=agents, games_per_pairing=10))
    assert [float(row["score"]) >= 0.9 for row in run.table("pairings", opponent="random")] == [
        True
    ] * 4
