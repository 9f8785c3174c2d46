"""Lists of values, ladders, and how strength grows with budget."""

import json
import math
import statistics

import pytest
from cli_harness import ROUND, tournament, tune

UCT = {"name": "uct", "type": "mcts", "iterations": [4, 8, 16, 32]}
ERRING = {"name": "ab", "type": "alphabeta", "depth": [1, 2, 4]}


def ladder(**changes):
    return tournament(**{"format": "ladder", "agents": ["random", UCT, ERRING], **changes})


def test_lists_make_every_combination_and_the_resolved_config_plays_alike(lab):
    family = {**UCT, "iterations": [4, 8], "solver": [False, True]}
    run = lab.run(tournament(agents=[family], games_per_pairing=4))
    assert {row["agent"] for row in run.table("ratings")} == {
        f"uct:iterations={n},solver={s}" for n in (4, 8) for s in ("false", "true")
    }
    assert {row["family"] for row in run.table("scaling")} == {
        "uct:solver=false",
        "uct:solver=true",
    }
    again = lab.run(run.summary["config"], "again")
    assert again.games_bytes == run.games_bytes
    assert len(again.table("scaling")) == 4


def test_the_elo_per_doubling_is_the_slope_through_the_ratings(lab):
    run = lab.run(ladder(games_per_pairing=100))
    rows = run.table("scaling", family="uct", budget="iterations")
    assert [row["amount"] for row in rows] == ["4", "8", "16", "32"]
    for row in rows:
        assert row["elo_low"] == run.row("ratings", agent=row["agent"])["elo_low"]
    slope = statistics.linear_regression(
        [math.log2(float(row["amount"])) for row in rows], [float(row["elo"]) for row in rows]
    ).slope
    assert float(rows[0]["elo_per_doubling"]) == pytest.approx(slope)
    assert 0 < float(rows[0]["elo_per_doubling_low"]) < slope
    assert "uct gains" in run.summary["findings"][0]["text"]
    assert "a doubling" in run.text("scaling.tex")


def test_a_ladder_plays_at_length_only_between_neighbours(lab):
    agents = [{"name": "ab", "type": "alphabeta", "nodes": [2**n for n in range(1, 11)]}, "random"]
    run = lab.run(ladder(agents=agents, games_per_pairing=60))
    assert {row["group"] for row in run.table("ratings")} == {"1"}
    elo = {row["agent"]: float(row["elo"]) for row in run.table("ratings")}
    gaps = [
        abs(elo[row["agent"]] - elo[row["opponent"]])
        for row in run.table("pairings")
        if int(row["games"]) >= 60
    ]
    assert len(gaps) == 2 * (2 * 11 - 3)
    everyone = [abs(a - b) for a in elo.values() for b in elo.values() if a != b]
    assert statistics.mean(gaps) < 0.75 * statistics.mean(everyone)


@pytest.mark.slow
def test_a_ladder_is_the_same_at_any_threads_and_after_a_kill(lab):
    config = ladder(agents=["random", {**UCT, "iterations": [100, 200, 400, 800]}])
    whole = lab.run(config, "whole", threads=1)
    killed = lab.start(config, threads=1)
    killed.pause_beyond(20)
    killed.kill_all()
    assert lab.run(config).games_bytes == whole.games_bytes


@pytest.mark.parametrize("form", ["ladder", "round_robin"])
def test_a_run_takes_more_games_agents_and_rule_sets_and_another_anchor(lab, form):
    config = ladder(format=form, agents=["random", UCT], games_per_pairing=4)
    before = lab.run(config).table("games")
    config.update(
        game=["kalah:holes=3", ROUND], agents=[ERRING, "random", UCT], anchor="ab:depth=2"
    )
    run = lab.run({**config, "games_per_pairing": 8})
    assert run.table("games")[: len(before)] == before
    assert len(run.table("ratings", group=1)) == 2 * 8
    assert {row["elo"] for row in run.table("ratings", agent="ab:depth=2")} == {"0"}
    assert "different run" in lab.refuse_run({**config, "game": ROUND, "games_per_pairing": 8})


def test_a_config_can_name_the_agent_that_a_tune_wrote(lab):
    tuned = json.loads(lab.run(tune(), "runs/tuned").text("tuned_agent.json"))
    agents = ["random", {"file": "runs/tuned/tuned_agent.json", "iterations": [5, 10]}]
    config = lab.run(tournament(agents=agents)).summary["config"]
    assert config["agents"][2] == {**tuned, "name": "tuned:iterations=10"}
    assert "missing.json" in lab.refuse_run(
        tournament(agents=["random", {"file": "missing.json"}]), "other"
    )


@pytest.mark.parametrize(
    ("values", "message"),
    [([], "empty"), ([4, 4], "twice"), ([4, -1], "iterations"), (list(range(1, 300)), "200")],
)
def test_a_bad_list_is_refused(lab, values, message):
    assert message in lab.refuse_run(tournament(agents=["random", {**UCT, "iterations": values}]))
