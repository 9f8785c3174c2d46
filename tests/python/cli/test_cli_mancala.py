"""Every kind of work on the variants of `mancala`."""

import pytest
from cli_harness import tournament, train

SMALL = "mancala:like=gabata,holes=3,counters=2,quiet_limit=20"


def test_every_member_plays_a_tournament(lab):
    members = lab.json("list", "mancala")["options"][0]["range"].split(", ")[1:]
    assert len(members) >= 10
    game = {"type": "mancala", "like": members}
    agents = ["alphabeta:depth=3,quiescence=true", "mcts:iterations=20", "random"]
    run = lab.run(tournament(game=game, agents=agents, games_per_pairing=4))
    assert {row["game"] for row in run.table("games")} == {f"mancala:like={m}" for m in members}


def test_a_grid_of_variants_has_exact_values_that_perfect_play_reaches(lab):
    game = {
        "type": "mancala:like=gabata,holes=3",
        "counters": [1, 2],
        "remainder": ["rows", "nobody"],
    }
    config = {"experiment": "analysis", "game": game, "agents": ["perfect"], "games_per_pairing": 4}
    rows = lab.run(config).table("fairness")
    assert len(rows) == 4 and all(row["score"] == row["exact_score"] != "" for row in rows)


@pytest.mark.slow
def test_a_large_game_is_graded_where_it_can_be_and_refused_elsewhere(lab):
    run = lab.run(tournament(game="oware:quiet_limit=20", games_per_pairing=10))
    graded = sum(row["moves"] for row in lab.json("grade", run.folder)["grades"])
    assert 0 < graded < sum(int(row["plies"]) for row in run.table("games")) / 2
    solved = lab.json("solve", "oware:quiet_limit=20", "--nodes", 1000)
    assert not solved["solved"] and "too large" in solved["note"]
    assert "too large" in lab.refuse("search", "mancala:like=sungka", "perfect")


@pytest.mark.slow
def test_a_variant_is_trained_and_tuned(lab):
    rows = lab.run(train(game=SMALL, max_games=600, learning_rate=0.01)).table("learning")
    assert float(rows[-1]["mistake_rate"]) < float(rows[0]["mistake_rate"])
    config = {
        "experiment": "tune",
        "game": "oware:counters=2",
        "agent": "alphabeta:depth=2",
        "parameters": {"weight_holdings": {"min": -1, "max": 1}},
        "max_games": 100,
        "validation_games": 8,
    }
    assert "weight_holdings" in (lab.run(config, "tuned").folder / "tuned_agent.json").read_text()


def test_runs_of_different_games_join(lab):
    runs = [lab.run(tournament(game=game), name) for game, name in (("kalah", "a"), (SMALL, "b"))]
    joint = lab.json("report", *(run.folder for run in runs), "--out", lab.folder / "joint")
    assert joint["added_games"] == [] and not any("lacks" in text for text in joint["warnings"])
