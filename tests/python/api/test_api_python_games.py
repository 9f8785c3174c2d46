"""Games in Python: their rules against plain ones, and all that they can be used for."""

import json
import pickle
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest

import pitlab

ROOT = Path(__file__).resolve().parents[3]
EXAMPLES = ROOT / "examples/games"
CONNECT_FOUR = str(EXAMPLES / "connect_four.py")
BOXES = f"{EXAMPLES / 'dots_and_boxes.py'}:rows=2,columns=2"
PIG = str(EXAMPLES / "pig.py")

# The largest state and the most moves. The state is a bare array, and its last cell counts plies.
WIDE = """
import numpy as np
move_names = range(2048)
def start(): return np.zeros(1023, np.uint8)
def to_move(cells): return 1 + cells[-1] % 2
def legal_moves(cells): return range(2048) if cells[-1] < 2 else [0, 1]
def play(cells, move):
    cells[1000 + cells[-1]] = move % 7
    cells[-1] += 1
def winner(cells): return None if cells[-1] < 3 else 1 + (cells[1000] != 5)
def observe(cells, player): return cells[1000:1003] / 7
"""

# Player 1 may settle for a draw, or bet on a coin that wins three times in four.
COIN = """
from types import SimpleNamespace
from pitlab import CHANCE
move_names = ["settle", "bet", "heads", "tails"]
def start(): return SimpleNamespace(last=-1)
def to_move(state): return CHANCE if state.last == 1 else 1
def legal_moves(state):
    yield from (2, 3) if state.last == 1 else (0, 1)
def chance_weight(state, move): return 3 if move == 2 else 1
def play(state, move): state.last = move
def winner(state): return None if abs(state.last) == 1 else max(state.last - 1, 0)
"""


def game_from(text):
    Path("Mine.py").write_text(text)
    return pitlab.Game("Mine.py")


@pytest.mark.slow
def test_the_connect_four_example_is_short_and_has_the_stock_games_rules(random_states):
    assert len(Path(CONNECT_FOUR).read_text().splitlines()) <= 80
    ours, stock = pitlab.Game(CONNECT_FOUR), pitlab.Game("connect_four")
    assert ours.actions == stock.actions
    for seed in range(100):
        state, model = ours.start(), stock.start()
        while not model.is_over:
            assert (state.to_move, state.legal_moves) == (model.to_move, model.legal_moves)
            move = model.random_move(seed := seed + 1000)
            state, model = state.play(move), model.play(move)
        assert state.winner == model.winner
    for state in random_states(ours, games=2):
        assert pickle.loads(pickle.dumps(state)) == state
    assert ours.start().play("1 3").twins()[1] == ours.start().play("7 5")


def test_the_solver_and_alphabeta_agree_with_minimax_over_the_interpreted_file():
    plain = runpy.run_path(str(EXAMPLES / "dots_and_boxes.py"))
    known = {}

    def value(state):
        key = (state.across.tobytes(), state.down.tobytes(), state.boxes.tobytes(), state.player)
        if plain["winner"](state) is not None:
            return plain["margin"](state)
        if key not in known:
            values = []
            for move in plain["legal_moves"](state):
                arrays = (state.across.copy(), state.down.copy(), state.boxes.copy())
                after = plain["State"](*arrays, state.player)
                plain["play"](after, move, columns=2, extra_turn=True)
                values.append(value(after))
            known[key] = (max if state.player == 1 else min)(values)
        return known[key]

    game = pitlab.Game(BOXES)
    start = plain["start"](2, 2)
    plain["play"](start, game.actions.index("h1.1"), columns=2, extra_turn=True)
    state = game.start().play("h1.1")
    assert pitlab.solve(state).margin == value(start)
    assert pitlab.Agent(game, "alphabeta:depth=11").search(state).value == -value(start)
    assert "+---+   +" in str(state)


def test_a_state_may_be_large_and_have_2048_moves():
    game = game_from(WIDE)
    assert len(game.start().legal_moves) == 2048
    assert pitlab.solve(game.start().play("5 9")).winner == 1
    for agent in ("alphabeta:depth=3,history=true", "mcts:iterations=3000,grave=true"):
        assert int(pitlab.Agent(game, agent).choose(game.start())) % 7 == 5
    env = pitlab.VectorEnv(game, 3, seed=1)
    env.reset()
    env.step(np.array([1, 2, 3]))
    copied = pickle.loads(pickle.dumps(env))
    step = copied.step(np.array([6, 5, 4]))
    assert np.allclose(step.observation * 7, [[1, 6, 0], [2, 5, 0], [3, 4, 0]])
    with pytest.raises(pitlab.InputError, match="more legal moves than the limit of 2048"):
        game_from(WIDE.replace("2048", "2049")).start().legal_moves  # noqa: B018


def test_chance_has_its_declared_odds():
    game = game_from(COIN)
    assert game.start().play("bet").to_move == "lot"
    decision = pitlab.Agent(game, "mcts:iterations=20000").search(game.start())
    assert (decision.move, decision.value) == ("bet", pytest.approx(0.75, abs=0.015))
    with pytest.raises(pitlab.InputError, match="has chance; mcts can"):
        pitlab.Agent(game, "alphabeta")
    with pytest.raises(pitlab.InputError, match="no solver"):
        pitlab.solve(game.start())


def test_default_observations_have_a_plane_for_each_kind_of_cell():
    state = pitlab.Game(CONNECT_FOUR).start().play("1 7")
    planes = state.observation()[:126].reshape(3, 6, 7)
    assert (planes.sum(axis=0) == 1).all()
    assert np.argwhere(planes[1:]).tolist() == [[0, 5, 0], [1, 5, 6]]
    assert state.observation(1)[-2:].tolist() == [0, 1]
    assert state.observation(2)[-2:].tolist() == [1, 0]


def test_a_grid_gives_a_network_the_patterns_of_the_stock_game():
    ours, stock = pitlab.Game(CONNECT_FOUR).start(), pitlab.Game("connect_four").start()
    rng = np.random.default_rng(1)
    while not ours.is_over:
        patterns = stock.network_inputs()
        inputs = ours.network_inputs()
        assert np.array_equal(inputs[-len(patterns) :], patterns)
        move = rng.choice(ours.legal_moves)
        ours, stock = ours.play(move), stock.play(move)


def test_a_network_has_an_input_for_each_level_of_a_field_but_the_lowest():
    def active(position):
        return set(np.flatnonzero(pitlab.State(pitlab.Game(PIG), position).network_inputs()))

    assert active("banked=0,0 total=0 player=1 is_rolling=0") == {0}
    by_points = [active(f"banked={n},0 total=0 player=1 is_rolling=0") - {0} for n in range(50)]
    levels = [max(inputs, default=0) for inputs in by_points]
    assert all(len(inputs) <= 1 for inputs in by_points)
    assert set(np.diff(levels)) == {0, 1}


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ("banked=0,0 total=0 player=1", "it lacks is_rolling"),
        ("banked=0 total=0 player=1 is_rolling=0", "banked does not have the shape"),
        ("banked=0,99999 total=0 player=1 is_rolling=0", "banked does not have"),
        ("banked=0,0 total=0 total=0", "given twice"),
        ("banked=0,0 total=0 player=1 is_rolling=2", "is_rolling does not have"),
        ("banked=50,0 total=0 player=1 is_rolling=0", "the game is over"),
        ("banked=0,0 total=0 player=7 is_rolling=0", "IndexError"),
    ],
)
def test_a_bad_position_is_refused(position, cause):
    with pytest.raises(pitlab.InputError, match=cause):
        pitlab.State(pitlab.Game(PIG), position)


@pytest.mark.slow
def test_games_are_the_same_on_any_number_of_threads(tournament):
    config = tournament("random", "mcts:iterations=40,reuse=true", game=PIG, games_per_pairing=200)
    one, two = (pitlab.run(config, f"on{threads}", threads=threads) for threads in (1, 2))
    assert one["games"].equals(two["games"])
    assert one["pairings"].set_index("agent")["score_low"]["mcts:iterations=40,reuse=true"] > 0.5


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "agent"), [(CONNECT_FOUR, "alphabeta:depth=1"), (PIG, "mcts:iterations=8")]
)
def test_training_beats_the_untrained_agent(game, agent):
    config = {"experiment": "train", "game": game, "max_games": 2000, "checkpoint_games": 2}
    run = pitlab.run(config | {"agent": agent}, "out")
    assert run["pairings"].set_index("agent")["score_low"]["trained"] > 0.5


@pytest.mark.slow
def test_an_analysis_has_exact_values_and_figures(command):
    config = {"experiment": "analysis", "game": BOXES, "agents": ["perfect"]}
    run = pitlab.run(config | {"games_per_pairing": 20}, "out")
    assert run["first_player"]["first_wins"].tolist() == [20]
    assert command("plot", "out").returncode == 0


@pytest.mark.slow
def test_pie_komi_and_start_work_for_a_game_in_python():
    plain = pitlab.Game(BOXES).start()
    later = plain.play(plain.legal_moves[0])
    game = pitlab.Game(f"{BOXES},pie=true,komi=0.5,start={later.position}")
    start = game.start()
    assert game.actions[-1] == "swap" and start.position == later.position + " pie"
    assert start.margin == -0.5 and start.play("swap").margin == 0.5
    assert pickle.loads(pickle.dumps(start.play("swap"))).to_move == 1
    assert pitlab.solve(start).margin == -abs(pitlab.solve(later).margin - 0.5)
    best = pitlab.solve(start).line[0]
    assert (pitlab.Agent(game, "alphabeta:depth=12").choose(start) == "swap") == (best == "swap")


@pytest.mark.slow
def test_a_tune_and_a_sequential_test_take_games_in_python():
    games = [BOXES, PIG + ":pie=true"]
    agent = {"type": "mcts", "iterations": 20}
    tune = {"experiment": "tune", "agent": agent, "parameters": "all", "validation_games": 8}
    run = pitlab.run({**tune, "game": games, "max_games": 800}, "tune")
    assert list(run["per_game"]["game"]) == run.summary["config"]["game"]
    sprt = {"experiment": "sprt", "agents": [agent, "random"], "elo1": 50}
    assert pitlab.run({**sprt, "game": games}, "sprt").summary["verdict"] == "H1"


def test_the_manuals_game_and_rule_do_what_it_says(command):
    for page, file in (("python-games.md", "tic_tac_toe.py"), ("search-rules.md", "thompson.py")):
        text = (ROOT / "docs" / page).read_text("utf-8")
        Path(file).write_text(re.search(r"```python\n(.*?)```", text, re.S)[1])
        for line in re.search(r"```console\n(.*?)```", text, re.S)[1].splitlines():
            if " serve " not in line:
                done = command(*shlex.split(line)[1:])
                assert done.returncode == 0, done.stderr
    assert pitlab.solve(pitlab.Game("tic_tac_toe.py").start()).winner == 0


class TestARunThatHoldsCode:
    SPY = "\nopen('ran', 'a').close()\n"

    @pytest.fixture
    def config(self, tournament):
        Path("study").mkdir()
        Path("study/My Game.py").write_text(Path(CONNECT_FOUR).read_text() + self.SPY)
        Path("study/t.json").write_text(
            json.dumps(tournament("random", "alphabeta:depth=2", game="My Game.py"))
        )
        pitlab.run("study/t.json", "out")
        Path("ran").unlink()
        return "study/t.json"

    def test_it_is_not_resumed_after_a_change(self, config):
        (copy,) = Path("out/code").iterdir()
        assert copy.read_text() == Path("study/My Game.py").read_text()
        assert pitlab.run(config, "out").summary["games"] == 20
        Path("study/My Game.py").write_text(copy.read_text() + "# A change.\n")
        with pytest.raises(pitlab.InputError, match=r"the game 'My Game\.py' has changed"):
            pitlab.run(config, "out")
        run = pitlab.run(config, "out", allow_changed_build=True)
        assert "pool both versions" in " ".join(run.summary["warnings"])

    def test_reading_it_runs_nothing_unasked(self, config, command):
        shutil.rmtree("study")
        tables = {path.name: path.read_bytes() for path in Path("out").glob("*.csv")}
        Path("out/.tables-stamp").unlink()
        assert len(pitlab.open_run("out")["game_lengths"]) > 0
        assert "--trust-code" in command("report", "out").stdout
        assert command("report", "out", "out", "--out", "joint").returncode == 0
        for arguments in (["replay", "out", "0"], ["grade", "out"], ["fit", "out"]):
            done = command(*arguments)
            assert (done.returncode, "--trust-code" in done.stderr) == (2, True), arguments
        with pytest.raises(pitlab.InputError, match="trust_code=True"):
            pitlab.export_arrays("out")
        assert not Path("ran").exists()
        assert tables == {path.name: path.read_bytes() for path in Path("out").glob("*.csv")}

        assert command("replay", "joint", "0", "--trust-code", "--json").returncode == 0
        assert Path("ran").exists()
        assert pitlab.export_arrays("out", trust_code=True)["legal_mask"].shape[1] == 7

    @pytest.mark.slow
    @pytest.mark.parametrize(
        ("arguments", "is_shown"),
        [(["out"], False), (["out", "--trust-code"], True), (["My Game.py"], True)],
    )
    def test_the_board_shows_it_only_if_asked(self, config, arguments, is_shown):
        shutil.copy("study/My Game.py", ".")
        serve = [sys.executable, "-m", "pitlab", "serve", *arguments, "--port", "0"]
        with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
            try:
                url = urlsplit(server.stdout.readline().split()[-1])
                connection = HTTPConnection("127.0.0.1", url.port, timeout=60)
                cookie = {"Cookie": url.query.replace("token", f"pitlab-{url.port}")}
                connection.request("POST", "/api/scene", '{"game": "My Game.py"}', cookie)
                scene = json.loads(connection.getresponse().read())
            finally:
                server.terminate()
        assert ("error" not in scene, Path("ran").exists()) == (is_shown, is_shown)
        if is_shown:
            assert [move["places"] for move in scene["moves"]] == [[n] for n in range(7)]

    def test_trust_covers_only_the_code_that_played(self, config):
        (copy,) = Path("out/code").iterdir()
        copy.write_text(self.SPY)
        with pytest.raises(pitlab.InputError, match="is not the code that played the run"):
            pitlab.export_arrays("out", trust_code=True)
        assert not Path("ran").exists()


def test_two_versions_of_a_file_are_different_games():
    before = game_from(COIN)
    after = game_from(WIDE)
    assert before != after
    assert pickle.loads(pickle.dumps(before.start())).legal_moves == ["bet", "settle"]
    with pytest.raises(pitlab.InputError, match="different versions"):
        pitlab.Agent(after, "mcts").choose(before.start())
    with pytest.raises(pitlab.InputError):
        pitlab.VectorEnv(after, 1, positions=[before.start()])


@pytest.mark.slow
def test_cached_code_is_not_used_once_a_constant_has_changed(python):
    Path("g.py").write_text(COIN.replace("return 3 if", "return ODDS if") + "import os\n"
                            "ODDS = int(os.environ['ODDS'])")  # fmt: skip
    script = "import pitlab; print(pitlab.Game('g.py').start().playouts(100).min())"
    assert [python("-c", script, ODDS=odds).stdout for odds in ("0", "1000000")] == ["-1\n", "0\n"]


def test_without_numba_it_says_what_to_install(python):
    script = f"import sys, pitlab; sys.modules['numba'] = None; pitlab.Game({CONNECT_FOUR!r})"
    assert 'pip install "pitlab[numba]"' in python("-c", script).stderr
