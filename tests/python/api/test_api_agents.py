"""Python agents with options and turns, and Python evaluators."""

import functools
import json
import shutil
from pathlib import Path
from typing import ClassVar

import numpy as np
import pytest

import pitlab
from pitlab import Agent, Decision, Game, InputError, Option

MODULE = """
import pitlab

class Nth:
    options = {"place": pitlab.Option(0, min=0, max=5), "fail": pitlab.Option(False)}

    def __init__(self, place, fail):
        self.place, self.fail = place, fail

    def choose(self, state):
        if self.fail:
            raise ZeroDivisionError("planted")
        return state.legal_moves[min(self.place, len(state.legal_moves) - 1)]
"""


class Typed:
    options: ClassVar = {
        "rate": Option(0, min=0.0, max=1),
        "depth": Option(2, min=1),
        "bold": Option(False),
        "style": Option("Calm", choices=["Calm", "Wild"]),
        "note": Option(""),
    }
    made: ClassVar = []

    def __init__(self, **values):
        self.made.append(values)

    def choose(self, state):
        return state.legal_moves[0]


def test_options_come_typed_from_texts_and_lists(tournament):
    Typed.made.clear()
    family = {"type": "own", "depth": [3, 4], "bold": True, "style": "wild", "note": "A b"}
    run = pitlab.run(tournament("own:rate=0.5", family), "out", agents={"own": Typed})
    assert {repr(list(values.values())) for values in Typed.made} == {
        "[0.5, 2, False, 'Calm', '']",
        "[0.0, 3, True, 'Wild', 'A b']",
        "[0.0, 4, True, 'Wild', 'A b']",
    }
    assert list(run["scaling"]["amount"]) == [3, 4]
    with pytest.raises(InputError, match="rate must be a number from 0 to 1"):
        pitlab.run(tournament("own:rate=2", "random"), "bad", agents={"own": Typed})
    with pytest.raises(InputError, match=r"unknown own option 'rate'"):
        fixed = functools.partial(Typed, rate=1)
        pitlab.run(tournament("own:rate=1", "random"), "bad", agents={"own": fixed})


@pytest.mark.parametrize(
    "make",
    [
        lambda: Option(2, max=1),
        lambda: Option(None),
        lambda: Option("a", min=0),
        lambda: Option("a", choices=["b"]),
    ],
)
def test_a_wrong_declaration_is_refused(make):
    with pytest.raises(InputError):
        make()


def test_an_agent_keeps_its_own_attributes_and_optional_arguments(tournament):
    class Own:
        options: ClassVar = {"speed": 3}

        def choose(self, state, extra="unset"):
            assert extra == "unset"
            return state.legal_moves[0]

    config = tournament("own", "mcts", budget={"iterations": 5})
    run = pitlab.run(config, "out", agents={"own": Own})
    assert run.summary["config"]["agents"][0] == {"name": "own", "type": "own"}


def test_an_agent_sees_its_turn_and_its_value_is_stored(tournament):
    turns = []

    class Aware:
        def choose(self, state, turn):
            assert turn.start.play(" ".join(turn.moves)) == state
            turns.append(turn)
            return Decision(state.legal_moves[0], value=len(turn.moves), nodes=7)

    clock = {"time_ms": 1e9, "increment_ms": 2}
    config = tournament("aware", "random", budget={"nodes": 9}, clock=clock)
    arrays = pitlab.export_arrays(pitlab.run(config, "out", agents={"aware": Aware}))
    assert {(t.budget.nodes, t.budget.depth, t.clock.increment_ms) for t in turns} == {
        (9, None, (2, 2))
    }
    assert all(0 < t.budget.time_ms < min(t.clock.left_ms) for t in turns)
    given = ~np.isnan(arrays["value"])
    assert given.sum() == len(turns) and (arrays["value"] == arrays["ply"] - 1)[given].all()


class Favouring:
    options: ClassVar = {"weight": Option(3.0)}

    def __init__(self, weight):
        self.weight = weight

    def choose(self, _state):
        return Decision("2", 0.5, policy={"1": 1, "2": self.weight})


def test_a_policy_is_checked_and_rescaled():
    game = Game("kalah")
    decision = Agent(game, f"python:class={__name__}:Favouring").search(game.start())
    assert (decision.value, decision.policy) == (0.5, {"1": 0.25, "2": 0.75})
    with pytest.raises(InputError, match="gave the policy"):
        Agent(game, f"python:class={__name__}:Favouring,weight=-2").search(game.start())


def test_a_module_never_plays_for_its_namesake(tmp_path):
    def run(folder):
        folder.mkdir()
        (folder / "namesake.py").write_text(MODULE)
        agents = ["python:class=namesake:Nth", "random"]
        config = {"experiment": "tournament", "game": "kalah", "agents": agents}
        (folder / "c.json").write_text(json.dumps(config | {"games_per_pairing": 2}))
        return pitlab.run(folder / "c.json", folder / "run")

    assert run(tmp_path / "a").summary["complete"]
    with pytest.raises(InputError, match="'namesake' is already"):
        run(tmp_path / "b")


@pytest.mark.slow
def test_the_command_tunes_a_class_beside_its_config_and_reports_without_it(command):
    Path("lab").mkdir()
    Path("lab/nth.py").write_text(MODULE)
    config = {
        "experiment": "tune",
        "game": "kalah",
        "agent": {"type": "python", "class": "nth:Nth"},
        "parameters": {"place": {"min": 0, "max": 5}},
        "max_games": 400,
        "validation_games": 100,
    }
    Path("lab/tune.json").write_text(json.dumps(config))
    summary = json.loads(command("run", "lab/tune.json", "--json").stdout)
    assert summary["improved"] and summary["best"]["place"] > 0
    Path("lab/again.json").write_text(json.dumps(summary["config"]))
    assert command("run", "lab/again.json").returncode == 0
    assert Path("runs/again/games.csv").read_bytes() == Path("runs/tune/games.csv").read_bytes()
    shutil.rmtree("lab")
    assert command("report", "runs/tune", "runs/again", "--out", "both").returncode == 0
    assert command("plot", "runs/tune").returncode == 0
    assert "the module of <code>nth:Nth</code>" in Path("runs/tune/report.html").read_text()


@pytest.mark.parametrize(
    ("agent", "status", "complaint"),
    [
        ("python", 2, "needs a class"),
        ("python:class=nth", 2, "module:Name"),
        ("python:class=nowhere:Nth", 2, "c.json:1: agents[0]: cannot load 'nowhere:Nth'"),
        ("python:class=nth:Nth,plaice=1", 2, "did you mean 'place'"),
        ("python:class=nth:Nth,fail=true", 1, "ZeroDivisionError: planted"),
    ],
)
def test_the_command_says_what_is_wrong_with_a_class(command, tournament, agent, status, complaint):
    Path("nth.py").write_text(MODULE)
    Path("c.json").write_text(json.dumps(tournament(agent, "random")))
    done = command("run", "c.json")
    assert done.returncode == status and complaint in done.stderr


def by_stores(observations):
    lead = (observations[:, 6] - observations[:, 13]) * (1 - 2 * observations[:, 14])
    return lead, np.ones((len(observations), 12))


def test_priors_steer_the_visits():
    sizes = []

    def prefer_hole_4(observations):
        sizes.append(len(observations))
        return np.zeros((len(observations), 1)), np.tile(1 + 99 * np.eye(12)[3], (sizes[-1], 1))

    game = Game("kalah")
    agent = Agent(game, "mcts:iterations=200,batch_leaves=8", evaluator=prefer_hole_4)
    decision = agent.search(game.start())
    assert decision.move == "4" and decision.policy["4"] > 0.8 and max(sizes) == 8
    assert sum(decision.visits.values()) == 200 and sorted(decision.visits) == list("123456")


def test_an_evaluator_plays_in_a_run(tournament):
    config = tournament("mcts:iterations=50,exploration=0.1,evaluator=stores", "random")
    run = pitlab.run(config, "out", evaluators={"stores": by_stores}, threads=2)
    assert run.summary["pairings"][0]["score"] > 0.8


def test_a_failing_evaluator_raises_and_the_agent_recovers():
    calls = iter([by_stores, by_stores, lambda _: 1 / 0, lambda o: (o, o)])
    game = Game("kalah")
    spec = "mcts:iterations=30,reuse=true"
    agent = Agent(game, spec, evaluator=lambda batch: next(calls, by_stores)(batch))
    with pytest.raises(ZeroDivisionError):
        agent.search(game.start())
    with pytest.raises(InputError, match=r"priors of shape \(1, 12\)"):
        agent.search(game.start())
    assert agent.search(game.start()) == Agent(game, spec, evaluator=by_stores).search(game.start())
