import json
import os
import random
import traceback
from pathlib import Path

import numpy as np
import pytest

import pitlab
from pitlab import InputError


class Dice:
    def new_game(self, seed):
        self.rng = random.Random(seed)

    def choose(self, state):
        return self.rng.choice(state.legal_moves)


def games_of(folder):
    return Path(folder, "games.csv").read_bytes()


def test_a_dict_a_file_and_the_command_play_the_same_games(tournament, command):
    config = tournament("random", "mcts:iterations=10")
    Path("mine.json").write_text(json.dumps(config))
    from_dict = pitlab.run(config, "dict")
    assert pitlab.run(Path("mine.json")).folder == Path("runs/mine").absolute()
    done = command("run", "mine.json", "--out", "command")
    assert games_of("dict") == games_of("runs/mine") == games_of("command")
    assert str(pitlab.open_run("command")) == done.stdout
    assert from_dict.summary == pitlab.open_run("command").summary
    assert len(from_dict["games"]) == from_dict.summary["games"] == 20


@pytest.mark.parametrize("names", [("NA", "null"), ("1", "02"), ("true", "false"), ('é,"', "nan")])
def test_names_stay_text(names, tournament):
    agents = ({"name": name, "type": "random"} for name in names)
    run = pitlab.run(tournament(*agents, openings={"random_plies": 0}), "out")
    for table in run:
        for column in {"agent", "opponent", "first", "second"} & set(run[table]):
            assert set(run[table][column]) <= set(names)
    assert set(run["ratings"]["agent"]) == set(names)
    assert set(run["first_moves"]["move"]) <= set("123456")
    assert set(run["games"]["start"]) == {""}
    assert run["effort"]["moves"].dtype == np.int64
    assert run["advantage"]["round_one_score"].isna().all()


def test_a_config_takes_numpy_values_games_and_paths(tournament):
    Path("openings.txt").write_text("c3 b2\n")
    config = tournament(
        "random",
        {"type": "alphabeta", "depth": np.int64(1)},
        game=pitlab.Game("choko"),
        openings={"file": Path("openings.txt")},
    )
    assert pitlab.run(config, "out")["games"]["moves"].str.startswith("c3 b2").all()


def test_a_tune_reports_its_best_values():
    config = {
        "experiment": "tune",
        "game": "kalah",
        "agent": "alphabeta:depth=1",
        "opponents": ["dice"],
        "parameters": {"depth": {"values": range(1, 3)}},
        "method": "grid",
        "max_games": 40,
        "validation_games": 20,
    }
    run = pitlab.run(config, "out", agents={"dice": Dice})
    assert set(run["trials"]["depth"]) == {1, 2}
    assert run.summary["best"]["depth"] in (1, 2)


def test_a_missing_table_names_the_others(tournament):
    run = pitlab.run(tournament("random", "alphabeta:depth=1"), "out")
    assert "games" in run
    assert "trials" not in run
    with pytest.raises(KeyError, match="pairings"):
        run["trials"]


def test_a_read_only_run_opens_as_it_is(tournament, monkeypatch):
    pitlab.run(tournament("random", "alphabeta:depth=1"), "out")
    Path("out/effort.csv").unlink()
    # Permissions would not stop root.
    monkeypatch.setattr(os, "access", lambda *_: False)
    run = pitlab.open_run("out")
    assert len(run["games"]) == 20
    assert "effort" not in run


@pytest.mark.parametrize(
    ("keys", "options", "message"),
    [
        ({"games_per_pairing": 3}, {}, "^<config>: games_per_pairing: 3 is odd"),
        ({"agents": ["random", lambda state: "1"]}, {}, "no name of its own"),
        ({"agents": ["random", Dice()]}, {}, "give its class"),
        ({}, {"agents": [Dice]}, "takes a dict"),
        ({}, {"out": None}, "needs a folder"),
        ({}, {"threads": 0}, "threads"),
        ({}, {"agents": {"mcts": Dice}}, "already"),
        ({}, {"agents": {"My agent": Dice}}, "lower-case"),
        ({}, {"agents": {"dice": Dice()}}, "give a class"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(keys, options, message, tournament):
    with pytest.raises(InputError, match=message):
        pitlab.run(tournament("random", "mcts") | keys, **{"out": "out"} | options)
    assert not os.listdir()


def test_one_method_is_enough_and_each_game_has_a_new_instance(tournament):
    made = []

    class First:
        def __init__(self):
            self.seen = []
            made.append(self)

        def choose(self, state):
            self.seen.append(state)
            return state.legal_moves[0]

    config = tournament("first", "random", openings={"random_plies": 0})
    games = pitlab.run(config, "out", agents={"first": First})["games"]
    assert len(made) == len(games) == 20
    assert all(len({state.to_move for state in player.seen}) == 1 for player in made)
    assert games[games["first"] == "first"]["moves"].str.startswith("1 ").all()


def test_seeded_agents_play_the_same_games_on_any_number_of_threads(game, tournament):
    config = tournament("dice", "random", game=game)
    for threads in (1, 4):
        run = pitlab.run(config, f"on{threads}", agents={"dice": Dice}, threads=threads)
    assert games_of("on1") == games_of("on4")
    assert run["games"]["moves"].nunique() == 20


def test_a_stock_agent_plays_the_same_from_python(tournament):
    game, spec = pitlab.Game("kalah"), "mcts:iterations=20"
    pitlab.run(tournament({"name": "a", "type": spec}, "random"), "direct")
    pitlab.run(tournament("a", "random"), "python", agents={"a": lambda: pitlab.Agent(game, spec)})
    assert games_of("direct") == games_of("python")


@pytest.mark.parametrize("threads", [1, 3])
def test_an_exception_keeps_its_traceback_and_the_run_resumes(threads, tournament):
    games = iter(range(1000))

    class Faulty(Dice):
        def __init__(self):
            self.number = next(games)

        def choose(self, state):
            if self.number == 10:
                raise ZeroDivisionError("my mistake")
            return super().choose(state)

    config = tournament("dice", "random")
    with pytest.raises(ZeroDivisionError, match="my mistake") as raised:
        pitlab.run(config, "out", agents={"dice": Faulty}, threads=threads)
    shown = "".join(traceback.format_exception(raised.value))
    assert 'raise ZeroDivisionError("my mistake")' in shown
    assert "'dice' was choosing a move in State(Game('kalah')" in shown
    stopped = pitlab.open_run("out").summary
    assert not stopped["complete"]
    assert threads > 1 or stopped["games"] == 10

    pitlab.run(config, "out", agents={"dice": Dice}, allow_changed_build=True)
    pitlab.run(config, "unbroken", agents={"dice": Dice})
    assert games_of("out") == games_of("unbroken")


@pytest.mark.parametrize("move", ["13", 1, None])
def test_an_illegal_move_stops_the_run(move, tournament):
    class Wrong:
        def choose(self, state):
            return move

    with pytest.raises(InputError, match=f"'wrong' chose .*{move!r} in .*(legal moves are|apply)"):
        pitlab.run(tournament("wrong", "random"), "out", agents={"wrong": Wrong})


def test_a_class_without_choose_is_refused(tournament):
    with pytest.raises(InputError, match="no choose"):
        pitlab.run(tournament("idle", "random"), "out", agents={"idle": object})
