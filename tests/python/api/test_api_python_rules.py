"""Selection rules, playout policies and evaluations in Python."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import pitlab

EXAMPLES = Path(__file__).resolve().parents[3] / "examples"
UCB1_TUNED = EXAMPLES / "search/ucb1_tuned.py"


def self_play(game, spec, seed=1):
    agent, state, decisions = pitlab.Agent(game, spec, seed=seed), game.start(), []
    while not state.is_over:
        decisions.append(agent.search(state))
        state = state.play(decisions[-1].move)
    return decisions


@pytest.mark.parametrize(
    "options",
    [
        "",
        "solver=true,reuse=true,max_variance=0.1",
        "grave=true,exploration=0.3",
        "first_play_urgency=1.1,root=sequential_halving",
        "preset=strong-1,batch_leaves=1",
    ],
)
def test_ucb1_tuned_plays_the_games_of_the_built_in_rule(options):
    game = pitlab.Game("connect_four")
    ours, built_in = (
        self_play(game, f"mcts:iterations=300,selection={rule},{options}")
        for rule in (UCB1_TUNED, "ucb1_tuned")
    )
    assert ours == built_in
    assert ours != self_play(game, "mcts:iterations=300," + options.replace("max_variance=0.1", ""))


def test_an_evaluation_by_the_features_searches_as_their_weights_do():
    Path("e.py").write_text(
        "def evaluate(state, scale=2.0):\n"
        "    return scale * state.features.material + 0 * state.board.sum()\n"
    )
    game = pitlab.Game("kalah")
    for search in ("alphabeta:depth=4", "mcts:iterations=50,cutoff=true"):
        by_weight = self_play(game, f"{search},weight_material=1.5")
        assert self_play(game, f"{search},evaluation=e.py,scale=1.5") == by_weight


@pytest.mark.parametrize(
    "game", ["connect_four", "choko", "kalah", "jimafesosh:gambit=never", "games/connect_four.py"]
)
def test_a_rule_sees_the_board_as_the_position_text_has_it(game):
    Path("e.py").write_text(
        "def evaluate(state, row=0, column=0):\n"
        "    return state.board[row, column] * (1 if state.to_move == 1 else -1)\n"
    )
    rules = pitlab.Game(EXAMPLES / game if game.endswith(".py") else game)
    state = rules.start()
    for seed in range(5):
        state = state.play(state.random_move(seed))

    def board(after):
        text = after.position.split()[0].removeprefix("board=")
        rows = [row.split(",") if "," in row else map(".xo".index, row) for row in text.split("/")]
        return [[int(cell) for cell in row] for row in rows]

    for row, column in np.ndindex(np.shape(board(state))):
        agent = pitlab.Agent(rules, f"alphabeta:depth=1,evaluation=e.py,row={row},column={column}")
        found = agent.search(state)
        after = state.play(found.move)
        sign = 1 if after.to_move == state.to_move else -1
        assert found.value == sign * board(after)[row][column]


def test_a_policy_draws_moves_in_proportion_to_their_weights():
    # After the one opening move, player 2 hands the game to player 1 or keeps it.
    Path("g.py").write_text(
        "import numpy as np\n"
        "move_names = ['go', 'give', 'keep']\n"
        "def start(): return np.zeros(1, np.int8)\n"
        "def to_move(state): return 1 + state[0]\n"
        "def legal_moves(state): return [1, 2] if state[0] else [0]\n"
        "def play(state, move): state[0] = move + 1\n"
        "def winner(state): return state[0] - 1 if state[0] > 1 else None\n"
        "def weight(state, move, after, odds=1.0): return odds if after.winner == 1 else 1\n"
    )
    game = pitlab.Game("g.py")
    for odds, share in ((0, 0), (3, 0.75), (1e15, 1)):
        agent = pitlab.Agent(
            game, f"mcts:playout=g.py,odds={odds},iterations=1,batch_playouts=1000"
        )
        assert agent.search(game.start()).value == pytest.approx(share, abs=0.05)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "plain", "addition"),
    [
        ("kalah", "mcts:iterations=20", "playout={}/greedy_playout.py"),
        (
            "hex:size=7",
            "mcts:iterations=20",
            "cutoff=true,cutoff_plies=0,evaluation={}/centre_evaluation.py",
        ),
    ],
)
def test_the_examples_help(tournament, game, plain, addition):
    own = f"{plain},{addition.format(EXAMPLES / 'search')}"
    run = pitlab.run(tournament(own, plain, game=game, games_per_pairing=400), "out")
    assert run["pairings"].set_index("agent")["score_low"][own] > 0.5


def test_a_rule_that_uses_chance_is_reproducible(tournament):
    Path("r.py").write_text(
        "import random\nimport numpy as np\n"
        "def score(parent, child): return child.mean + random.random() * np.random.random()\n"
    )
    config = tournament("mcts:iterations=30,selection=r.py", "mcts:iterations=30")
    one, two = (pitlab.run(config, f"on{threads}", threads=threads) for threads in (1, 2))
    assert one["games"].equals(two["games"])


def test_a_rules_options_are_tuned_and_the_result_can_be_used_elsewhere(tournament):
    shutil.copy(UCB1_TUNED, "rule.py")
    config = {
        "experiment": "tune",
        "game": "kalah",
        "agent": "mcts:iterations=20,selection=rule.py",
        "parameters": {"max_variance": {"min": 0.01, "max": 1}},
        "max_games": 200,
        "validation_games": 20,
    }
    best = pitlab.run(config, "tune").summary["best"]["max_variance"]
    Path("rule.py").write_text(UCB1_TUNED.read_text() + "# A change.\n")
    with pytest.raises(pitlab.InputError, match=r"the file rule\.py is different"):
        pitlab.run(config, "tune")
    Path("rule.py").unlink()
    Path("tune/.tables-stamp").unlink()
    assert pitlab.open_run("tune").summary["best"]["max_variance"] == best
    assert json.loads(Path("tune/tuned_agent.json").read_text())["max_variance"] == best
    run = pitlab.run(tournament({"file": "tune/tuned_agent.json"}, "random"), "again")
    assert run.summary["complete"]


def test_a_list_may_mix_files_and_built_in_rules(tournament):
    agents = {"type": "mcts", "iterations": 10, "selection": ["uct", str(UCB1_TUNED)]}
    run = pitlab.run(tournament(agents | {"max_variance": 0.1}), "out")
    assert ["max_variance" in agent for agent in run.summary["config"]["agents"]] == [False, True]


@pytest.mark.parametrize(
    ("code", "agent", "cause"),
    [
        ("def score(p, c): return 1 / (c.visits - 1)", "mcts:selection", "(?s)search of.*ZeroDiv"),
        ("def score(p, c): return c.mean", "mcts:exploration=1,selection", "exploration has no"),
        ("def score(p, c): return c.wins", "mcts:selection", "r.py:1: a node has no wins"),
        ("def score(p, c): return c.mean", "mcts:playout", r"must define the function weight\("),
        ("def score(p, c, k): return k", "mcts:selection", "k is no option"),
        ("def score(p, c, reuse=True): return 0", "mcts:selection", "an option called reuse"),
        ("def weight(s, move): return -1", "mcts:playout", "weight returns -1"),
        ("def evaluate(s): return s.board[2, 0]", "alphabeta:evaluation", "(?s)position '.*Index"),
        ("def evaluate(s): return 0", "mcts:evaluation", "it needs cutoff=true"),
        ("def evaluate(s): return 0", "alphabeta:weight_material=2,evaluation", "no evaluation"),
        ("def other(): pass", "mcts:selection", "neither a game nor a search rule"),
    ],
)
def test_a_faulty_rule_is_named(code, agent, cause):
    Path("r.py").write_text(code)
    game = pitlab.Game("kalah")
    with pytest.raises(pitlab.InputError, match=cause):
        pitlab.Agent(game, f"{agent}=r.py").search(game.start())
