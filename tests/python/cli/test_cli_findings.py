"""A finding says no more than its games show, and a number has one value."""

import re

import pytest
from cli_harness import ROUND, analysis, sprt, tournament, train, tune

HANDICAPS = ["4,4,4/4,4,4 0,0 1", "4,4,4/1,1,1 9,0 1", "1,1,1/4,4,4 0,9 1"]


@pytest.mark.parametrize("config", [tournament, sprt, tune, analysis])
def test_games_from_openings_say_nothing_of_the_first_players_advantage(lab, config):
    run = lab.run(config(openings={"random_plies": 6}))
    assert not re.search("advantage|moving first", run.findings)
    assert "after 6 random plies" in run.findings
    for finding in run.summary["findings"]:
        of_the_start = "perfect play" in finding["text"]
        assert finding["conditions"] == (
            "from the true start" if of_the_start else "after 6 random plies"
        )


def test_moving_first_is_valued_from_the_true_start_unless_the_round_limit_decides(lab):
    config = tournament(
        agents=["random", "mcts:iterations=3"], openings={"random_plies": 0}, games_per_pairing=200
    )
    assert "moving first from the true start is worth" in lab.run(config).findings
    assert (
        "moving first"
        not in lab.run(config | {"game": "jimafesosh:max_rounds=2"}, "limit").findings
    )


def test_starts_that_differ_are_reported_apart(lab):
    games = ["kalah:holes=3", "kalah:holes=3,empty_capture=true"]
    run = lab.run(analysis(game=games, openings={"list": HANDICAPS}, games_per_pairing=600))
    assert {row["verdict"] for row in run.table("advantage")} == {"openings_differ"}
    assert {row["rank"] for row in run.table("fairness")} == {""}
    assert f"nearest to half after the opening '{HANDICAPS[0]}'" in run.findings
    assert "differ too much for one score" in run.findings and "advantage" not in run.findings


@pytest.mark.slow
def test_a_score_is_rounded_one_way(lab):
    halves = 0
    for seed in range(8):
        config = tournament(
            game=ROUND, agents=["mcts:iterations=4", "random"], games_per_pairing=200, seed=seed
        )
        run = lab.run(config, f"run{seed}")
        halves += int(run.table("pairings")[0]["draws"]) % 2
        page = run.text("summary.md")
        said = re.search(r"It scores (\S+)%", page)[1]
        shown = re.findall(r"\| (\S+)% \|", page)
        assert said == shown[0] and float(shown[0]) + float(shown[1]) == pytest.approx(100)
    assert halves > 0


@pytest.mark.slow
@pytest.mark.parametrize(
    "config", [tune(), tune(opponents=["random", "mcts:iterations=9"]), train()]
)
def test_the_results_rating_is_its_gain(lab, config):
    run = lab.run(config)
    result = "tuned" if config["experiment"] == "tune" else "trained"
    rating = run.row("ratings", agent=result)
    gap = run.row("rating_differences", agent=result, opponent=f"un{result}")
    for end in ("", "_low", "_high"):
        gain = pytest.approx(run.summary[f"elo_gain{end}"])
        assert float(rating[f"elo{end}"]) == gain and float(gap[f"difference{end}"]) == gain


def test_a_warning_about_the_config_reaches_every_report(lab):
    lab.run(sprt(game="kalah", openings={"list": ["1", "2", "1"]}))
    assert "1 of the openings repeat" in " ".join(lab.json("report", "run")["warnings"])
