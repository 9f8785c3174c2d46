"""A run knows the engines that played it."""

import os

import pytest
from cli_harness import tournament

# It plays Kalah's first or last legal move, as the file in its first argument, or $PICK, says.
ENGINE = """import os, sys
pick = int(os.environ.get("PICK") or open(sys.argv[1].partition("=")[2]).read())
for line in sys.stdin:
    words = line.split()
    print(line, file=open(sys.argv[2], "a"))
    if words[0] == "ugi":
        print("ugiok", flush=True)
    elif words[0] == "isready":
        print("readyok", flush=True)
    elif words[0] == "go":
        print("bestmove", (1, 2)[pick], flush=True)
"""


def config(games=2, budget=None):
    command = ["python3", "engine.py", "--pick=pick.txt", "log.txt"]
    engine = {"name": "mine", "type": "ugi", "command": command, **(budget or {"depth": 1})}
    agents = [engine, "random"]
    return tournament(
        game="kalah:holes=2,seeds=1",
        agents=agents,
        games_per_pairing=games,
        openings={"random_plies": 0},
    )


def start(lab, **keys):
    lab.write(ENGINE, "engine.py")
    lab.write("0", "pick.txt")
    lab.write("from an earlier day", "log.txt")
    return lab.run(config(**keys))


def refusal(lab, wanted, **options):
    return lab.call("run", lab.write(wanted), "--out", "run", status=2, **options).stderr


@pytest.mark.slow
def test_an_engine_that_writes_its_own_log_has_not_changed(lab):
    start(lab)
    for games in (4, 4, 6):
        assert lab.run(config(games)).summary["changed_build"] is False


def test_an_edited_script_or_data_file_is_refused_even_on_a_time_budget(lab):
    timed = {"budget": {"time_ms": 1000}}
    run = start(lab, **timed)
    lab.write("1", "pick.txt")
    assert "agent 'mine' has changed: the file pick.txt is different" in refusal(
        lab, config(4, **timed)
    )
    lab.write("0", "pick.txt")
    lab.write(ENGINE + "# edited\n", "engine.py")
    assert "the file engine.py" in refusal(lab, config(4, **timed))
    assert len(run.table("games")) == 2
    lab.run(config(4, **timed), "run", "--allow-changed-build")
    lab.run(
        tournament(
            game="kalah:holes=2,seeds=1", agents=["random", "mcts"], openings={"random_plies": 0}
        ),
        "other",
    )
    for report in (["run"], ["run", "other", "--out", "both"]):
        summary = lab.json("report", *report)
        assert summary["changed_build"] and "engine.py" in " ".join(summary["warnings"])


def test_a_change_outside_its_files_shows_in_its_stored_games(lab):
    run = start(lab)
    changed = {"env": os.environ | {"PICK": "1"}}
    assert "at ply 1 of game 0 it played 1, and now it plays 2" in refusal(
        lab, config(4), **changed
    )
    lab.run(config(4), "run", "--overwrite", **changed)
    assert {game["moves"][0] for game in run.table("games", first="mine")} == {"2"}


def test_an_engine_that_ignores_its_time_is_asked_again(lab):
    timed = {"budget": {"time_ms": 5000}}
    start(lab, **timed)
    assert "at ply 1 of game 0" in refusal(lab, config(4, **timed), env=os.environ | {"PICK": "1"})


@pytest.mark.parametrize(
    "program", [["python3", "-m", "engine"], ["python3", "main.py"], ["sh", "start.sh"]]
)
def test_a_script_is_followed_to_the_files_that_it_runs(lab, program):
    wanted = config() | {"clock": {"time_ms": 1e6}}  # No game can be repeated.
    wanted["agents"][0]["command"][:2] = program
    lab.write('python3 main.py "$@"', "start.sh")
    lab.write("import engine", "main.py")
    lab.write(ENGINE, "engine.py")
    lab.write("0", "pick.txt")
    lab.run(wanted)
    lab.run(wanted | {"games_per_pairing": 4})
    lab.write(ENGINE + "# edited\n", "engine.py")
    assert "the file engine.py is different" in refusal(lab, wanted | {"games_per_pairing": 6})
