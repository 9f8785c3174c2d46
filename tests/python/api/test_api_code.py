"""A run knows the Python code that played it, and gives every agent its budget and options."""

import functools
import json
import random
from pathlib import Path

import numpy as np
import pytest

import pitlab
from pitlab import InputError, Option
from pitlab._digests import Digester

SOURCE = """
import numpy as np
import pitlab

PICK = 0
WEIGHTS = np.zeros(3)
TABLE = {"index": 0}

def helper(moves):
    return moves[PICK + int(WEIGHTS[1]) + TABLE["index"]]

class Base:
    def order(self, moves):
        return sorted(moves)

class Mine(Base):
    options = {"unused": pitlab.Option(1)}
    spare = (1, "a")

    def __init__(self, unused, offset=0):
        pass

    def choose(self, state):
        return helper(self.order(state.legal_moves))
"""
# Each is a change to SOURCE, and the part that a refusal must name.
EDITS = [
    ("sorted(moves)", "sorted(moves, key=int)", "order"),
    ("PICK = 0", "PICK = -1", "choose.helper.PICK"),
    ("np.zeros(3)", "np.array([9, 0.0, 0])", "choose.helper.WEIGHTS"),
    ("Option(1)", "Option(2)", "options"),
    ('(1, "a")', '(1, "b")', "spare"),
    ("offset=0", "offset=1", "__init__.offset"),
    ("    spare =", "    def new_game(self, seed): pass\n    spare =", "its Python code"),
]


def define(source):
    names = {"__name__": "notebook"}
    exec(source, names)
    return {"mine": names["Mine"]}


def stored(folder="out"):
    return Path(folder, "run.sqlite").read_bytes()


@pytest.mark.parametrize(("old", "new", "part"), EDITS)
def test_a_changed_agent_is_refused_by_name(tournament, old, new, part):
    config = tournament("mine", "random", clock={"time_ms": 1e6})  # No game can be repeated.
    pitlab.run(config, "out", agents=define(SOURCE))
    before = stored()
    with pytest.raises(InputError, match=f"agent 'mine' has changed: {part}") as refusal:
        pitlab.run(config, "out", agents=define(SOURCE.replace(old, new)))
    assert "overwrite=True" in str(refusal.value) and "--" not in str(refusal.value)
    assert stored() == before


def test_comments_and_layout_are_no_change(tournament):
    pitlab.run(tournament("mine", "random"), "out", agents=define(SOURCE))
    tidied = "# A title.\n" + SOURCE.replace(
        "moves):\n    return", 'moves):\n    """Picks."""\n\n    return'
    )
    run = pitlab.run(
        tournament("mine", "random", games_per_pairing=40), "out", agents=define(tidied)
    )
    assert (run.summary["games"], run.summary["changed_build"], run.summary["warnings"]) == (
        40,
        False,
        [],
    )


def test_a_change_that_no_digest_sees_shows_in_stored_games(tournament):
    config = tournament("random", "mine", "mcts:time_ms=0.01")
    pitlab.run(config, "out", agents=define(SOURCE))
    changed = define(SOURCE.replace('"index": 0', '"index": -1'))
    with pytest.raises(InputError, match=r"agent 'mine' has changed: at ply \d+ of game"):
        pitlab.run(config, "out", agents=changed)
    for games in (30, 40):  # Once the change is allowed, the old games are no evidence.
        longer = config | {"games_per_pairing": games}
        run = pitlab.run(longer, "out", agents=changed, allow_changed_build=games == 30)
        assert run.summary["changed_build"] and "'mine' has changed" in run.summary["warnings"][0]
    afresh = pitlab.run(config, "out", agents=changed, overwrite=True)
    assert afresh.summary["games"] == 60 and not afresh.summary["changed_build"]


calls = 0
model = None


def test_working_state_and_chance_are_no_change(tournament):
    seen = []
    counts = np.zeros(1)

    class Busy:
        games = 0

        def choose(self, state):
            global calls, model
            calls += 1
            model = np.ones(3) if model is None else model
            Busy.games += 1
            counts[0] += 1
            seen.append(state.position)
            return random.choice(state.legal_moves)

    for games in (10, 20, 30, 30):
        run = pitlab.run(
            tournament("busy", "random", games_per_pairing=games), "out", agents={"busy": Busy}
        )
        assert (run.summary["games"], run.summary["changed_build"]) == (games, False)


def test_a_changed_evaluator_is_refused(tournament):
    weights = np.zeros(12)

    def evaluate(observations):
        return np.zeros(len(observations)), np.ones((len(observations), 12)) + weights

    config = tournament("mcts:evaluator=net,iterations=4", "random", games_per_pairing=2)
    pitlab.run(config, "out", evaluators={"net": evaluate})
    pitlab.run(config, "out", evaluators={"net": evaluate})
    weights[3] = 1e-9
    with pytest.raises(InputError, match="weights in the evaluator 'net' is different"):
        pitlab.run(config, "out", evaluators={"net": evaluate})


def test_a_model_is_known_by_its_arrays():
    class Model:
        def __init__(self, value):
            self.layers = [{"weight": np.full(2, value)}]

    def of(value):
        return Digester(functools.partial(dict, model=Model(value)), "it").take()

    assert of(1) == of(1) != of(2)


def test_a_class_named_in_a_config_has_one_digest_in_every_process(tournament, command):
    Path("mine.py").write_text(SOURCE + "\nMine.words = frozenset('abcdefgh')\n")
    config = tournament({"name": "me", "type": "python", "class": "mine:Mine"}, "random")
    Path("c.json").write_text(json.dumps(config))
    assert [command("run", "c.json").returncode for _ in range(2)] == [0, 0]
    Path("mine.py").write_text(SOURCE.replace("PICK = 0", "PICK = -1"))
    refused = command("run", "c.json")
    assert (
        refused.returncode == 2
        and "agent 'me'" in refused.stderr
        and "--overwrite" in refused.stderr
    )


def test_a_joint_report_does_not_pool_two_versions(tournament, command):
    pitlab.run(tournament("mine", "random"), "one", agents=define(SOURCE))
    pitlab.run(
        tournament("mine", "random"), "two", agents=define(SOURCE.replace("PICK = 0", "PICK = -1"))
    )
    assert (
        "PICK in its Python code is different"
        in command("report", "one", "two", "--out", "both").stderr
    )


def test_a_function_gets_the_budget_as_its_class_does(tournament):
    depths = set()

    class Searcher:
        def choose(self, state, turn):
            depths.add(turn.budget.depth)
            return state.legal_moves[0]

    agents = {"a": Searcher, "b": lambda: Searcher(), "c": functools.partial(lambda: Searcher())}
    pitlab.run(tournament("a", "b", "c", budget={"depth": 5}), "out", agents=agents)
    assert depths == {5}


def test_a_choose_that_hands_its_keywords_on_gets_the_budget(tournament):
    turns = {}

    def counted(method):
        def wrapper(*args, **kwargs):
            wrapper.calls += 1
            return method(*args, **kwargs)

        wrapper.calls = 0
        return wrapper

    class Searcher:
        def choose(self, state, turn=None):
            turns[type(self).__name__] = turn and turn.budget.depth
            return state.legal_moves[0]

    class Decorated:
        choose = counted(Searcher.choose)

    class Derived(Searcher):
        def choose(self, state, **kwargs):
            return super().choose(state, **kwargs)

    class Plain(Searcher):
        @counted
        def choose(self, state):
            return super().choose(state)

    agents = {"a": Decorated, "b": Derived, "c": Plain}
    pitlab.run(tournament("a", "b", "c", budget={"depth": 5}), "out", agents=agents)
    assert turns == {"Decorated": 5, "Derived": 5, "Plain": None}


def test_an_option_may_need_another(tournament):
    class Pruner:
        options = {"prune": Option(False), "width": Option(2, needs={"prune": True})}  # noqa: RUF012

        def __init__(self, prune, width):
            pass

        def choose(self, state):
            return state.legal_moves[0]

    with pytest.raises(InputError, match="width has no effect here: it needs prune=true"):
        pitlab.run(tournament("p:width=3", "random"), "out", agents={"p": Pruner})
    assert pitlab.run(tournament("p:width=3,prune=true", "random"), "out", agents={"p": Pruner})


def test_a_number_is_never_taken_for_a_hole():
    state = pitlab.Game("kalah").start()
    assert state.apply(np.int64(2)) == state.play("3")
    with pytest.raises(InputError, match=r"apply\(3\)"):
        state.play(3)
    with pytest.raises(InputError, match=r"play\('3'\)"):
        state.apply("3")


# Each defines `pick`, with @ for a value that is then changed, and has the part to be named.
INDIRECT = [
    ("D = {'i': @}; pick = lambda: D['i']", "the content of choose.pick.D"),
    ("S = {@}; pick = lambda: min(S)", "the content of choose.pick.S"),
    ("pick = functools.partial(lambda w: w[0], w=[@])", "the content of choose.pick.w"),
    ("args = argparse.Namespace(i=@); pick = lambda: args.i", "choose.pick.args.i"),
    ("E = enum.Enum('E', {'X': @}); pick = lambda: E.X.value", "choose.pick.E"),
    ("i = @\ndef pick():\n    global i\n    i = i\n    return i", "choose.pick.i"),
    ("np.savez('z', w=@); Z = np.load('z.npz'); pick = lambda: int(Z['w'])", r"choose.pick.Z\S+"),
    ("np.save('w.npy', @); pick = lambda: int(np.load('w.npy'))", "the file w.npy"),
    (
        "Path('late.py').write_text('i = @')\ndef pick():\n    if 0 > random.random():\n"
        "        import late\n    return 0",
        "the file late.py",
    ),
]
EXPLORER = """
import argparse, enum, functools, random, numpy as np
from pathlib import Path
{}
class Mine:
    def choose(self, state):
        moves = state.legal_moves
        return random.choice(moves) if random.random() < {} else moves[pick()]
"""


@pytest.mark.parametrize(("source", "part"), INDIRECT)
def test_an_agent_with_chance_of_its_own_is_known_by_its_data(tournament, source, part):
    def run(value, games):
        agents = define(EXPLORER.format(source.replace("@", value), 0.5))
        pitlab.run(tournament("mine", "random", games_per_pairing=games), "out", agents=agents)

    run("0", 10)
    run("0", 20)
    with pytest.raises(InputError, match=f"'mine' has changed: {part} "):
        run("-1", 30)


def test_data_with_no_bearing_on_repeatable_games_may_change(tournament):
    for games, verbose in ((10, True), (20, False)):
        source = f"D = {{'verbose': {verbose}}}; pick = lambda: len(D) - 1"
        config = tournament("mine", "random", games_per_pairing=games)
        run = pitlab.run(config, "out", agents=define(EXPLORER.format(source, 0)))
    assert (run.summary["games"], run.summary["changed_build"]) == (20, False)


def test_a_file_that_an_option_names_is_part_of_the_agent(tournament):
    class Loader:
        options = {"weights": Option("none")}  # noqa: RUF012

        def __init__(self, weights):
            pass

        def choose(self, state):
            return state.legal_moves[0]

    config = tournament("loader:weights=w.bin", "random")
    Path("w.bin").write_text("one")
    pitlab.run(config, "out", agents={"loader": Loader})
    Path("w.bin").write_text("two")
    with pytest.raises(InputError, match=r"the file w\.bin is different"):
        pitlab.run(config, "out", agents={"loader": Loader})
