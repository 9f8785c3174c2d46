"""Lists of games and of budgets: the table across games, per_game, and SPRTs and tunes."""

import json
import math
import statistics

import pytest
from cli_harness import sprt, tournament, train, tune

GAMES = ["kalah:holes=4", "connect_four:columns=5,rows=4"]
# Each is strong in one game, and weak in the other.
SPECIALISTS = [
    {"name": name, "type": "mcts", "iterations": 2, "per_game": {game: {"iterations": 60}}}
    for name, game in (("sower", "kalah"), ("dropper", "connect_four"))
]


def score_in(games, agent):
    own = [g for g in games if agent in (g["first"], g["second"])]
    return statistics.mean(
        float(g["score"]) if g["first"] == agent else 1 - float(g["score"]) for g in own
    )


def test_the_table_joins_the_games_and_shows_a_change_of_order(lab):
    run = lab.run(tournament(game=GAMES, agents=[*SPECIALISTS, "random"], games_per_pairing=60))
    assert run.summary["findings"][0]["topic"] == "Across games"
    for row in run.table("across_games"):
        scores = [score_in(run.table("games", game=game), row["agent"]) for game in GAMES]
        assert [float(row[f"score.{game}"]) for game in GAMES] == pytest.approx(scores)
        assert float(row["score"]) == pytest.approx(statistics.mean(scores))
        assert float(row["score_low"]) < float(row["score"]) < float(row["score_high"])
        ranks = [float(row[f"rank.{game}"]) for game in GAMES]
        assert float(row["mean_rank"]) == statistics.mean(ranks)
    assert run.row("across_games", agent="sower")[f"rank.{GAMES[0]}"] == "1"
    assert f"is rated above dropper in {GAMES[0]}, but below it in {GAMES[1]}" in run.findings
    assert run.text("across_games.tex").count("\\textbf") == 3


def test_five_games_fit_across_a_page(lab):
    games = ["kalah", "choko", "hex", "othello", "mancala"]
    run = lab.run(tournament(game=games, agents=["random", "mcts:iterations=2"]))
    assert run.text("across_games.tex").count("\\begin{tabular}") == 1


def test_a_list_of_budgets_repeats_the_experiment(lab):
    agents = ["mcts", "mcts:exploration=0.5", "mcts:iterations=3"]
    config = tournament(game=GAMES, agents=agents, budget={"iterations": [4, 16]})
    run = lab.run(config)
    budgets = ["iterations=4", "iterations=16"]
    for table in ("games", "pairings", "ratings", "advantage", "across_games"):
        assert {row["budget"] for row in run.table(table)} == set(budgets)
    for budget, nodes in zip(budgets, (4, 16), strict=True):
        effort = run.table("effort", game=GAMES[0], budget=budget)
        assert [float(row["nodes_per_move"]) for row in effort] == [nodes, nodes, 3]

    def moves(played, **where):
        return sorted(game["moves"] for game in played.table("games", **where))

    alone = lab.run({**config, "budget": {"iterations": 16}}, "alone")
    assert moves(run, budget=budgets[1]) == moves(alone)
    stored = run.summary["config"]
    assert lab.run(stored, "again").games_bytes == run.games_bytes
    extended = lab.run({**config, "budget": [{"iterations": n} for n in (2, 4, 16)]})
    assert moves(extended, budget=budgets[1]) == moves(alone)
    assert extended.summary["games"] == 3 * alone.summary["games"]


def test_per_game_goes_by_type_and_then_by_name(lab):
    games = [{"name": "small", "type": "kalah", "holes": 3}, "kalah:holes=4", GAMES[1]]
    per_game = {"small": {"iterations": 5}, "kalah": {"iterations": 7, "cutoff": True}}
    agent = {"name": "a", "type": "mcts", "iterations": 3, "cutoff_plies": 2, "per_game": per_game}
    config = tournament(game=games, agents=[agent, "random"], games_per_pairing=2)
    run = lab.run(config)
    assert [float(row["nodes_per_move"]) for row in run.table("effort", agent="a")] == [5, 7, 3]
    per_game["hex"] = {"iterations": 9}
    games.append("hex:size=4")
    assert len(lab.run(config).table("effort", agent="a")) == 4
    per_game["small"]["iterations"] = 6
    assert "holds a different run" in lab.refuse_run(config)


def with_per_game(per_game):
    return tournament(game=GAMES, agents=[{"type": "mcts", "per_game": per_game}, "random"])


@pytest.mark.parametrize(
    ("config", "advice"),
    [
        (with_per_game({"kalha": {"solver": True}}), "mean 'kalah'"),
        (with_per_game({"kalah": {"grave_bias": 1}}), "needs grave=true"),
        (with_per_game({"connect_four": {"endgame_tables": 4}}), "only in"),
        (with_per_game({"kalah": {"iterations": [1, 2]}}), "may not be a list"),
        (tournament(budget={"nodes": [1, 2], "iterations": [1, 2, 3]}), "go in step"),
        (tournament(budget={"nodes": [5, 5]}), "twice"),
        (tournament(agents=SPECIALISTS, game=GAMES, budget={"iterations": [5, 6]}), "no agent"),
        (train(budget={"nodes": [5, 6]}), "one budget"),
        (tune(game=GAMES, parameters={"endgame_tables": {"values": [0, 4]}}), "only in"),
        (tune(agent="random", parameters="all"), "no option"),
    ],
)
def test_what_cannot_be_played_is_refused(lab, config, advice):
    assert advice in lab.refuse_run(config)


def test_a_sequential_test_shares_its_pairs_between_the_games(lab):
    run = lab.run(sprt(game=GAMES, agents=["mcts:iterations=30", "mcts:iterations=8"]))
    assert run.summary["verdict"] == "H1"
    assert len(run.table("games", game=GAMES[0])) == len(run.table("games", game=GAMES[1])) > 0
    assert "in the mean score over the 2 rule sets" in run.findings
    repeats = sprt(game=GAMES, agents=["alphabeta:depth=3", "alphabeta:depth=1"])
    assert "different first moves" in lab.refuse_run(
        {**repeats, "openings": {"first_moves": 1}}, "x"
    )


@pytest.mark.slow
def test_a_tune_of_several_games_gives_each_its_own_best(lab):
    # Rewarding the margin helps in Kalah, and can do nothing in Connect Four.
    agent = {"type": "mcts", "per_game": {"kalah": {"reward": "margin"}}}
    parameters = {
        "iterations": {"values": [2, 25]},
        "exploration": {"min": 0.01, "max": 5, "scale": "log"},
    }
    config = tune(game=GAMES, agent={**agent, "iterations": 4}, parameters=parameters)
    run = lab.run({**config, "max_games": 2000, "validation_games": 400})
    assert [len(run.table("games", game=game)) for game in GAMES] == [1200, 1200]
    assert run.summary["best"]["iterations"] == 25 and run.summary["improved"]
    validation = run.table("games")[2000:]
    scores = [score_in([g for g in validation if g["game"] == game], "tuned") for game in GAMES]

    def elo(score):
        return 400 * math.log10(score / (1 - score))

    assert run.summary["elo_gain"] == pytest.approx(elo(statistics.mean(scores)))
    rows = run.table("per_game")
    assert [float(row["elo_gain"]) for row in rows] == pytest.approx([elo(s) for s in scores])
    assert all(row["iterations"] == "25" and float(row["cost"]) >= 0 for row in rows)
    assert all((float(row["cost"]) > 0) == (row["cost_high"] != "") for row in rows)
    assert [row["parameter"] for row in run.table("parameters")] == ["iterations", "exploration"]
    assert json.loads(run.text("tuned_agent.json"))["per_game"] == agent["per_game"]
    lab.run(tournament(game=GAMES[1], agents=[{"file": "run/tuned_agent.json"}, "random"]), "used")
