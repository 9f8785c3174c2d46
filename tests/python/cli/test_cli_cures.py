"""The pie rule, komi and handicaps in experiments, and what an analysis concludes about them."""

import collections
import math
import statistics

import pytest
from cli_harness import analysis, tournament, train

SMALL = "kalah:holes=3,seeds=4"  # Player 1 wins by 2.


def test_margins_include_the_komi_and_follow_the_swap(lab):
    run = lab.run(analysis(game=SMALL + ",komi=1.5,pie=true", games_per_pairing=60))
    games = run.table("games")
    swaps = statistics.mean("swap" in game["moves"] for game in games)
    assert 0 < swaps < 1
    assert float(run.row("game_stats", statistic="swaps")["value"]) == pytest.approx(swaps)
    for game in games[:8]:
        shown = lab.json("show", SMALL, "--moves", game["moves"].replace("swap", ""))
        first, second = map(int, shown["position"].split()[1].split(","))
        margin = (first - second - 1.5) * (-1 if "swap" in game["moves"] else 1)
        assert (float(game["margin"]), float(game["score"])) == (margin, margin > 0)
    counts = collections.Counter(game["margin"] for game in games)
    assert {row["margin"]: int(row["count"]) for row in run.table("margins")} == counts
    assert run.row("advantage")["exact_margin"] == "-0.5"
    lab.call("grade", "run")
    assert 0 < float(run.row("grades")["best_share"]) < 1


def test_the_fair_komi_is_the_median_margin(lab):
    game = {"type": SMALL, "komi": [-6.5, -2.5, 0, 1.5, 5.5, 9.5]}
    run = lab.run(
        analysis(game=game, agents=["random", "perfect:memory_mb=1"], games_per_pairing=400)
    )
    margins = [
        float(row["margin"])
        for row in run.table("games", game=SMALL.replace(",seeds=4", ""), first="random")
    ]
    for agent, truth in (("random", statistics.median(margins)), ("perfect:memory_mb=1", 2)):
        row = run.row("balance", agent=agent, option="komi")
        assert float(row["fair_value_low"]) - 1 <= truth <= float(row["fair_value_high"]) + 1
        assert row["exact_fair_value"] == "2"
    assert run.summary["findings"][0]["topic"] == "Where the game becomes fair"


def test_no_fair_value_is_claimed_where_the_data_show_none(lab):
    run = lab.run(analysis(game={"type": "choko", "quiet_limit": [5, 6]}, games_per_pairing=10))
    assert "cannot be told from half for quiet_limit from 5 to 6" in run.findings
    limits = analysis(game={"type": "jimafesosh", "max_rounds": [1, 2]}, games_per_pairing=4)
    assert not (lab.run(limits, "limits").folder / "balance.csv").exists()
    draws = analysis(game={"type": "choko", "komi": [-0.5, 0.5]}, games_per_pairing=4)
    assert not (lab.run(draws, "draws").folder / "balance.csv").exists()


@pytest.mark.slow
def test_the_starter_finds_a_cure(lab):
    lab.call("init", "fairness", "fair.json")
    run = lab.run_file("fair.json", "run")
    rows = run.table("cures")
    assert rows[0]["recommended"] == "true"
    assert float(rows[0]["score_low"]) < 0.5 < float(rows[0]["score_high"])
    assert float(run.row("cures", game="jimafesosh:gambit=never,max_rounds=1")["score_low"]) > 0.55
    assert "crosses half at komi=" in run.findings


@pytest.mark.parametrize("by_budget", [False, True])
def test_a_family_leads_with_its_trend(lab, by_budget):
    amounts = [2, 16, 128]
    keys = {"agents": [{"type": "mcts", "iterations": amounts}]}
    if by_budget:
        keys = {"agents": ["mcts"], "budget": {"iterations": amounts}}
    run = lab.run(analysis(game="hex:size=3", **keys))
    scores = [float(row["score"]) for row in run.table("advantage")]
    slope = statistics.linear_regression([math.log2(n) for n in amounts], scores).slope
    row = run.row("skill_trend", family="mcts")
    assert float(row["per_doubling"]) == pytest.approx(slope) and float(row["per_doubling_low"]) > 0
    assert "rises with skill" in run.summary["findings"][0]["text"]


def test_the_recommendation_is_fair_decisive_and_rewards_skill(lab):
    # Under komi 2 good players draw, and under 30 nobody's skill matters.
    games = [SMALL, {"type": SMALL, "komi": [2, 2.5, 30]}]
    agents = ["random", "perfect:memory_mb=1,error_rate=0.15"]
    run = lab.run(analysis(game=games, agents=agents, recommend=True, games_per_pairing=400))
    rows = run.table("cures")

    def worse_seat_wins(row):
        counts = run.row("advantage", game=row["game"], agent=agents[1], opponent=agents[1])
        return min(int(counts["first_wins"]), int(counts["second_wins"]))

    assert [row["recommended"] for row in rows] == ["true", "false", "false", "false"]
    assert rows[0] == max(rows, key=worse_seat_wins) and float(rows[0]["skill_score_low"]) > 0.5
    assert rows[-1]["label"] == "komi=30" and float(rows[-1]["skill_score"]) == 0.5
    assert run.summary["recommended"] == rows[0]["game"]
    assert run.summary["findings"][0]["text"].startswith("Recommended: " + rows[0]["label"])
    decided = float(rows[0]["exact_score"]) != 0.5
    assert ("With perfect play, though, player" in run.summary["findings"][0]["text"]) == decided
    assert "several agents" in lab.refuse_run(analysis(game=games, recommend=True), "other")


@pytest.mark.slow
def test_plain_jimafesosh_gets_an_answer(lab):
    config = analysis(game="jimafesosh", games_per_pairing=100)
    run = lab.run(config)
    row = run.row("advantage")
    assert run.summary["games"] == 100 and row["measure"] == "score_without_limit"
    assert float(row["score_without_limit_low"]) < 0.5 < float(row["score_without_limit_high"])
    assert row["verdict"] == "no_edge_found" and "no verdict" not in run.findings
    assert "in round one" in run.summary["findings"][0]["text"]
    assert float(run.row("markov", first_round="true")["rounds_low"]) > 1000
    chain = run.text("markov.csv")
    assert lab.run(config).text("markov.csv") == chain
    assert lab.run(config, "alone", threads=1).text("markov.csv") == chain


@pytest.mark.slow
def test_the_chain_of_short_matches_predicts_long_ones(lab):
    agents = ["alphabeta:depth=5,table_mb=0"]
    config = analysis(agents=agents, openings={"random_plies": 4}, games_per_pairing=300)
    short = lab.run({**config, "game": "jimafesosh:max_rounds=3"}, "short").row(
        "markov", first_round="true"
    )
    whole = lab.run({**config, "game": "jimafesosh:max_rounds=5000", "games_per_pairing": 100})
    played = whole.row("game_stats", statistic="rounds")
    assert float(short["rounds_low"]) < float(played["value_high"])
    assert float(played["value_low"]) < float(short["rounds_high"])


def test_what_the_three_rules_do_not_suit_is_refused(lab):
    assert "without pie and komi" in lab.refuse_run(train(game="kalah:komi=2"))
    assert "plain game" in lab.refuse("solve", "jimafesosh:pie=true", "--match")


@pytest.mark.parametrize("plies", [1, 2])
def test_random_plies_that_reach_the_swap_are_warned_of(lab, plies):
    run = lab.run(tournament(game="hex:size=4,pie=true", openings={"random_plies": plies}))
    assert ("decide whether to swap" in run.warnings) == (plies > 1)
