"""Grids of rule sets, first moves, and balanced openings."""

import statistics

import pytest
from cli_harness import ROUND, analysis, tournament

PLAIN_ROUND = "jimafesosh:gambit=never,max_rounds=1"


def width(row, column="score"):
    return float(row[f"{column}_high"]) - float(row[f"{column}_low"])


def test_a_grid_is_ranked_with_exact_values_and_each_options_effect(lab):
    grid = {"type": "kalah", "holes": [2, 3], "seeds": [1, 2, 3]}
    run = lab.run(analysis(game=grid, games_per_pairing=600))
    rows = run.table("fairness")
    distances = [abs(float(row["score"]) - 0.5) for row in rows]
    assert len(rows) == 6 and distances == sorted(distances)
    assert [row["rank"] for row in rows] == list("123456")
    for row in rows:
        advantage = run.row("advantage", game=row["game"])
        assert (row["score"], row["exact_score"]) == (advantage["score"], advantage["exact_score"])
        assert float(row["draws"]) == pytest.approx(int(advantage["draws"]) / 600)
        assert int(row["rank_low"]) <= int(row["rank"]) <= int(row["rank_high"])
    means = [
        statistics.mean(float(row["score"]) for row in rows if f"holes={holes}" in row["label"])
        for holes in (2, 3)
    ]
    effect = run.row("option_effects", option="holes", value=3, baseline=2, pairs=3)
    assert float(effect["effect"]) == pytest.approx(means[1] - means[0])
    assert rows[0]["label"] in run.summary["findings"][0]["text"]


def test_rule_sets_that_each_change_one_option_are_shown_by_that_change(lab):
    changes = ["holes=3", "seeds=2", "empty_capture=true"]
    run = lab.run(analysis(game=["kalah", *(f"kalah:{change}" for change in changes)]))
    assert all(f"| {cell} |" in run.text("summary.md") for cell in ["none", *changes])


@pytest.mark.slow
def test_a_rule_sets_name_labels_it_and_changes_no_game(lab):
    games = [{"name": "Traditional", "type": ROUND}, PLAIN_ROUND]
    named = lab.run(analysis(game=games))
    assert named.games_bytes == lab.run(analysis(game=[ROUND, PLAIN_ROUND]), "plain").games_bytes
    assert named.row("fairness", game=ROUND)["label"] == "Traditional"
    assert "## Traditional" in named.text("summary.md")


@pytest.mark.slow
def test_a_rule_of_later_rounds_is_never_judged_by_round_one(lab):
    grid = {"type": "jimafesosh:gambit=never", "next_starter": ["alternate", "winner", "loser"]}
    # This agent's matches must end unless the loser starts. Some budgets repeat a cycle of rounds.
    run = lab.run(analysis(game={**grid, "max_rounds": 20}, agents=["alphabeta:nodes=250"]))
    for row in run.table("rule_differences"):
        if "loser" not in row["game"]:
            assert row["measure"] == "score_without_limit" and row["significant"]
        elif row["significant"] != "true":
            assert (row["significant"], row["measure"]) == ("", "round_one_score")
            assert "round one" in row["note"]
    ranked = {row["measure"] for row in run.table("fairness") if row["rank"]}
    assert ranked == {"score_without_limit"}
    assert "loser" in run.row("fairness", rank="")["game"]
    # Perfect play wins round one under every rule, but cannot end a match that the loser starts.
    unranked = next(line for line in run.text("summary.md").splitlines() if "| - | loser" in line)
    assert unranked.endswith("| 50% |")


@pytest.mark.slow
def test_the_mean_holes_keep_the_matches_that_ended(lab):
    run = lab.run(
        analysis(game="jimafesosh:max_rounds=8,next_starter=winner", agents=["alphabeta"])
    )
    last = run.row("holes_by_round", round=8)
    owned = {row["id"]: 12 * float(row["score"]) for row in run.table("games")}
    owned.update({row["id"]: int(row["owned"]) for row in run.table("rounds", round=8)})
    assert int(last["matches"]) < int(last["all_matches"]) == 200
    assert float(last["owned_all"]) == pytest.approx(statistics.mean(owned.values()))


def test_first_moves_share_the_games_and_have_exact_values(lab):
    run = lab.run(analysis(game=PLAIN_ROUND, openings={"first_moves": 1}, games_per_pairing=600))
    solved = {move["move"]: move["margin"] for move in lab.json("solve", PLAIN_ROUND)["moves"]}
    for table, column in (("first_moves", "move"), ("opening_scores", "opening")):
        rows = run.table(table)
        assert {row[column]: int(row["exact_margin"]) for row in rows} == solved
        assert all(row["games"] == "100" and width(row) < 0.25 for row in rows)


def test_first_moves_are_tried_once_for_each_symmetric_set(lab):
    config = analysis(game="choko:quiet_limit=4", openings={"first_moves": 2})
    assert "at least 170" in lab.refuse_run({**config, "games_per_pairing": 100})
    del config["games_per_pairing"]
    rows = lab.run(config).table("opening_scores")
    assert len(rows) == 85 and len({row["games"] for row in rows}) == 1


def test_a_row_about_one_opening_counts_that_openings_games(lab):
    def centre(lines, games):
        config = analysis(game="choko", openings={"list": lines}, games_per_pairing=games)
        return lab.run(config, f"run{games}").row("first_moves", move="c3")

    assert width(centre(["a1", "b1", "c3"], 600)) == pytest.approx(width(centre(["c3"], 200)), 0.1)


def test_repeats_of_one_game_are_no_evidence_about_its_opening(lab):
    config = analysis(game="kalah:holes=2,seeds=1", openings={"first_moves": 1})
    run = lab.run(config)
    rows = run.table("opening_scores", distinct_games=1)
    assert rows and all(width(row) > 0.5 for row in rows)
    assert all(width(run.row("first_moves", move=row["opening"])) > 0.5 for row in rows)


def test_exact_values_are_those_of_the_games_start(lab):
    position = "3,3,3,3,3,3/3,3,3,3,3,3 6,6 1"
    run = lab.run(analysis(game=PLAIN_ROUND, openings={"list": [position]}))
    assert run.row("advantage")["exact_margin"] == "4"
    assert run.row("starter_advantage")["exact_margin"] == "4"
    several = lab.run(analysis(game=PLAIN_ROUND, openings={"list": [position, "1"]}), "several")
    assert several.row("advantage")["exact_margin"] == several.row("fairness")["exact_score"] == ""


def test_balanced_openings_are_level_and_ignore_the_agents(lab):
    def openings(agents, balanced, out):
        config = tournament(agents=agents, openings={"random_plies": 6, "balanced": balanced})
        games = lab.run({**config, "games_per_pairing": 24}, out).table("games")[::2]
        return [" ".join(game["moves"].split()[: int(game["opening_plies"])]) for game in games]

    def mean_margin(lines):
        return statistics.mean(abs(lab.json("solve", ROUND, "--moves", x)["margin"]) for x in lines)

    balanced = openings(["random", "alphabeta:depth=1"], True, "one")
    assert balanced == openings(["mcts:iterations=5", "alphabeta:depth=2"], True, "other")
    assert 2 * mean_margin(balanced) < mean_margin(openings(["random", "mcts"], False, "plain"))
