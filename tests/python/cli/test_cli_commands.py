"""The small commands, their JSON keys and their exit statuses."""

import re
import subprocess

import pytest
from cli_harness import PATIENCE, PITLAB, ROUND


def test_every_command_has_help_with_an_example(lab):
    commands = re.findall(r"^  ([a-z]+)  ", lab.call("--help").stdout, re.MULTILINE)
    promised = "run check report plot list show perft search solve play replay bench ugi grade fit"
    assert set(promised.split()) <= set(commands)
    for command in commands:
        assert f"Example:\n  pitlab {command}" in lab.call(command, "--help").stdout
    assert re.fullmatch(r"pitlab \d+\.\d+\.\d+\n", lab.call("--version").stdout)


def test_list_gives_defaults_ranges_and_meaning(lab):
    listed = lab.call("list").stdout
    assert all(name in listed for name in ("choko", "jimafesosh", "kalah", "mcts", "perfect"))
    assert re.search(r"holes = 6.*1 to 6\n +the holes in each", lab.call("list", "Kalah").stdout)


def test_list_gives_the_options_of_one_game_when_asked(lab):
    common = lab.call("list", "mcts").stdout
    assert "exploration" in common and "weight_*" in common and "weight_corners" not in common
    othello = lab.call("list", "mcts", "--game", "Othello:size=6").stdout
    assert "weight_corners" in othello and "strong-3" in othello and "weight_hand" not in othello


def test_show_says_who_moves(lab):
    keys = ("position", "to_move", "legal", "winner", "end")
    shown = lab.json("show", "jimafesosh")
    start = "4,4,4,4,4,4/4,4,4,4,4,4 0,0 1 gambit"
    assert [shown[key] for key in keys] == [start, 1, ["gambit"], None, None]
    over = lab.json("show", "kalah:holes=1,seeds=1", "--moves", "1")
    assert [over[key] for key in keys[1:]] == [None, [], 0, "row_empty"]
    lot = lab.json("show", "jimafesosh", "--position", "0,0,0,0,0,0/0,0,0,0,0,0 26,22 lot")
    assert lot["to_move"] == "lot" and len(lot["legal"]) == 2


def test_games_have_one_canonical_text(lab):
    shown = lab.json("show", "Jimafesosh:max_rounds=1e0,quiet_limit=100,GAMBIT=Never")
    assert shown["game"] == "jimafesosh:gambit=never,max_rounds=1"


def test_perft_and_search(lab):
    assert lab.json("perft", "choko", 3)["nodes"] == 15700
    position = "...../...../xo.../...../x.... 0,0 1"
    for agent in ("alphabeta:depth=2", "mcts:iterations=500,solver=true"):
        found = lab.json("search", "choko", agent, "--position", position)
        assert found["nodes"] > 0
        after = lab.json("show", "choko", "--position", position, "--moves", found["move"])
        assert after["winner"] == 1


@pytest.mark.slow
def test_bench_has_the_promised_keys(lab):
    one, other = (lab.json("bench", "--seconds", 0.01) for _ in range(2))
    assert one["signature"] == other["signature"] > 0 and one["isa"].isalnum()
    for game in ("jimafesosh", "choko"):
        for rate in ("playouts", "batch_playouts", "mcts_iterations", "alphabeta_nodes"):
            assert one["rates"][f"{game}.{rate}"] > 0


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ([], "name a command"),
        (["rnu"], "mean 'run'"),
        (["run", "absent.json"], "absent.json"),
        (["run", "."], "cannot read"),
        (["run", "x.json", "--threads", 0], "from 1 to"),
        (["report", "absent"], "run.sqlite"),
        (["list", "mtcs"], "mean 'mcts'"),
        (["list", "mcts", "--game", "kallah"], "mean 'kalah'"),
        (["list", "kalah", "--game", "hex"], "not an agent"),
        (["list", "--game", "hex"], "name an agent"),
        (["init", "tuen"], "mean 'tune'"),
        (["show", "kalah", "--moves", "1 1"], "legal moves are"),
        (["show", ROUND, "--position", "4,4,4,4,4,4/4,4,4,4,4,5 0,0 1"], "48"),
        (["perft", "choko", "deep"], "whole number"),
        (["search", "choko", "perfect"], "choko"),
        (["search", "kalah:holes=1,seeds=1", "random", "--moves", "1"], "over"),
        (["solve", "kalah", "--match"], "jimafesosh"),
        (["ugi", "choko", "mcts:depth=3"], "iterations"),
    ],
)
def test_bad_input_exits_2_and_says_what_would_be_right(lab, arguments, advice):
    assert advice in lab.refuse(*arguments).lower()


def test_output_that_cannot_be_written_is_a_failure():
    with open("/dev/full", "w") as full:
        done = subprocess.run([PITLAB, "schema"], stdout=full, timeout=PATIENCE, check=False)
    assert done.returncode == 1
