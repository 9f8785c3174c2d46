"""What a notebook shows, functions as agents, and the messages for natural slips."""

import functools
import html
import io
import pickle
from pathlib import Path
from xml.etree import ElementTree

import pytest

import pitlab

EXAMPLES = Path(__file__).resolve().parents[3] / "examples/games"
MARKUP = "<b>bold</b> & $x$"


def svg_texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).findall(".//{*}text")]


def test_a_game_and_an_agent_take_keywords():
    assert pitlab.Game("kalah", seeds=3, empty_capture=True) == pitlab.Game(
        "kalah:empty_capture=true,seeds=3"
    )
    assert pitlab.Game(pitlab.Game("kalah:seeds=3"), komi=0.5) == pitlab.Game(
        "kalah:seeds=3,komi=0.5"
    )
    start = pitlab.Game("kalah").start()
    assert pitlab.Agent("kalah", "mcts").search(start).nodes == 1000
    assert pitlab.Agent("kalah", "mcts:reuse=true", iterations=70).search(start).nodes == 70
    assert pitlab.State("kalah", start.position).play(["3", "1"]) == start.play("3 1")


def test_the_board_is_an_array():
    assert pitlab.Game("kalah", holes=2, seeds=1).start().play("1").board.tolist() == [
        [0, 2],
        [1, 1],
    ]
    stock = pitlab.Game("connect_four").start().play("4 4 1").board
    assert stock[-2:].tolist() == [[0, 0, 0, 2, 0, 0, 0], [1, 0, 0, 1, 0, 0, 0]]


@pytest.mark.slow
def test_a_python_game_has_its_own_board():
    state = pitlab.Game(EXAMPLES / "connect_four.py").start().play("4 4 1")
    assert (state.board == pitlab.Game("connect_four").start().play("4 4 1").board).all()
    assert "Player 2 to move" in svg_texts(state._repr_svg_())
    pig = pitlab.Game(EXAMPLES / "pig.py").start()
    assert not hasattr(pig, "board") and pig._repr_svg_() is None


@pytest.mark.parametrize("name", ["choko", "connect_four", "othello", "breakthrough", "hex"])
def test_a_state_draws_each_piece(name):
    state = pitlab.Game(name).start()
    for seed in range(5):
        state = state.play(state.random_move(seed))
    pieces = ElementTree.fromstring(state._repr_svg_()).findall(".//{*}circle[@r='14']")
    assert len(pieces) == (state.board > 0).sum() > 0


def test_a_sowing_game_draws_its_counts_and_its_ending():
    state = pitlab.Game("kalah", holes=1, seeds=1).start().play("1")
    assert svg_texts(state._repr_svg_())[-1] == "It is a draw. One row is empty."
    texts = svg_texts(pitlab.Game("kalah", holes=2, seeds=5).start()._repr_svg_())
    assert texts.count("5") == 4 and texts[-1] == "Player 1 to move"


def test_a_solution_shows_each_move():
    solution = pitlab.solve(pitlab.Game("kalah", holes=3, seeds=2).start(), nodes=1e6)
    page = solution._repr_html_()
    assert "player 1 wins by 4." in page and "<td>1</td><td>player 2 wins by 8</td>" in page
    assert pickle.loads(pickle.dumps(solution)) == solution


def test_a_run_shows_its_standings_and_plots_and_grades_itself(tournament):
    agents = {"name": MARKUP, "type": "random"}, "alphabeta:depth=2"
    run = pitlab.run(tournament(*agents, game="kalah:holes=3,seeds=3"), "out")
    page = run._repr_html_()
    assert html.escape(run.summary["findings"][0]["text"]) in page
    assert f">{html.escape(MARKUP)}</td>" in page and "<b>" not in page

    figure = run.plot("ratings", names={"alphabeta:depth=2": "$AB$"}, title="Mine", width=3.3)
    assert figure.get_figwidth() == 3.3
    texts = svg_texts(figure._repr_svg_())
    assert {"$AB$", MARKUP, "Mine"} <= set(texts) and not any("kalah" in text for text in texts)
    pdf = io.BytesIO()
    figure.savefig(pdf, format="pdf")
    assert b"/Type3" not in pdf.getvalue()
    for keywords, message in [
        ({"name": "rating"}, "it has ratings, cross_table"),
        ({"names": {"alphabeta": "AB"}}, "nothing called 'alphabeta'"),
        ({"width": 600}, "inches"),
    ]:
        with pytest.raises(pitlab.InputError, match=message):
            run.plot(**keywords)

    grades = run.grade().set_index("agent")
    assert grades["best_share"]["alphabeta:depth=2"] > grades["best_share"][MARKUP]
    assert len(run["blunders"]) == (grades["moves"] - grades["best_moves"]).sum()
    assert run.plot("grades").axes


def first_move(state):
    return state.legal_moves[0]


def sloppy(state, rng, turn, error_rate=0.5):
    assert turn.start.play(turn.moves) == state and turn.budget.nodes == 7
    return rng.choice(state.legal_moves) if rng.random() < error_rate else state.legal_moves[0]


def test_a_function_is_an_agent_with_options_a_budget_and_seeded_chance(tournament):
    config = tournament(first_move, {"type": sloppy, "error_rate": [0, 1]}, budget={"nodes": 7})
    run = pitlab.run(config, "one", threads=1)
    scores = run["pairings"].set_index(["agent", "opponent"])
    assert scores["pairs_1"]["first_move", "sloppy:error_rate=0"] == 10
    assert scores["pairs_1"]["first_move", "sloppy:error_rate=1"] < 10
    assert pitlab.run(config, "two", threads=2)["games"].equals(run["games"])

    named = {
        "last": lambda state: state.legal_moves[-1],
        "calm": functools.partial(sloppy, error_rate=0),
    }
    config = tournament("last", "calm", budget={"nodes": 7})
    assert pitlab.run(config, "named", agents=named).summary["complete"]


START = pitlab.Game("kalah").start()


@pytest.mark.parametrize(
    ("slip", "advice"),
    [
        (lambda: pitlab.solve(START.game), r"solve\(game.start\(\)\)"),
        (lambda: pitlab.solve("kalah"), "solve takes a State"),
        (lambda: pitlab.solve(START, nodes="many"), "nodes must be a whole number"),
        (lambda: pitlab.Agent("mcts"), "a game and an agent's name"),
        (lambda: pitlab.Agent(START, "mcts"), "a game and an agent's name"),
        (lambda: pitlab.Agent("mcts", "kalah"), "unknown game 'mcts'"),
        (lambda: pitlab.Agent("kalah", "mcts", iteration=5), "did you mean 'iterations'"),
        (lambda: pitlab.Agent("kalah", "mcts", seed=0.5), "seed must be a whole number"),
        (lambda: pitlab.Agent("kalah", "mcts").choose(START.game), r"choose\(game.start"),
        (lambda: pitlab.Agent("kalah", "mcts").search(START.position), "search takes a State"),
        (lambda: pitlab.Game(), "Game takes a game's name"),
        (lambda: pitlab.Game("kalah", seed=3), "did you mean 'seeds'"),
        (lambda: pitlab.State(START.game), r"game.start\(\)"),
        (lambda: START.play(pitlab.Decision("1")), r"pass its \.move"),
        (lambda: START.play(None), "play takes a move's text"),
        (lambda: pitlab.run(["random", "mcts"], "out"), "run takes a config"),
        (lambda: pitlab.run({}, "out", agents={"f": lambda state, depth: "1"}), "needs a default"),
    ],
)
def test_a_slip_gets_a_message_about_the_users_call(slip, advice):
    with pytest.raises((TypeError, pitlab.InputError), match=advice) as raised:
        slip()
    assert not any(word in str(raised.value) for word in ("Searcher", "_json", "incompatible"))
