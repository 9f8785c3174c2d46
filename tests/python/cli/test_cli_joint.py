"""Joint reports, anchors, and the differences between ratings."""

import pytest
from cli_harness import Run, analysis, sprt, tournament, tune


def joint(lab, *arguments):
    lab.call("report", *arguments, "--out", "joint")
    return Run(lab.folder / "joint")


def test_runs_that_overlap_give_the_tables_of_one_whole_run(lab):
    a, b, c = tournament()["agents"]
    lab.run(tournament(agents=[a, b]), "one")
    lab.run(tournament(agents=[c, b, a], games_per_pairing=10), "two")
    lab.run(tournament(agents=[c, a, b], format="gauntlet"), "three")
    whole = lab.run(tournament(anchor=b), "whole")
    joined = joint(lab, "one", "two", "three", "one", "--anchor", b)
    assert joined.summary["games"] == whole.summary["games"] == 60
    assert joined.table("pairings") == whole.table("pairings")
    for ours, theirs in zip(joined.table("ratings"), whole.table("ratings"), strict=True):
        assert float(ours["elo_low"]) == pytest.approx(float(theirs["elo_low"]), abs=1e-3)
    assert lab.json("replay", "joint", 59)["moves"]
    assert "joint report" in lab.refuse_run(tournament(), "joint")


def test_another_seed_gives_other_games_and_every_kind_joins(lab):
    runs = [
        lab.run(config, f"run{i}")
        for i, config in enumerate([tournament(), tournament(seed=2), sprt(seed=3), analysis()])
    ]
    lab.run(tune(), "tune")
    joined = joint(lab, "tune", *(run.folder for run in runs))
    assert joined.summary["games"] == sum(run.summary["games"] for run in runs) + 40
    assert "groups that never met" in joined.warnings and "lean towards" in joined.warnings
    assert {row["group"] for row in joined.table("ratings")} == {"1", "2"}
    assert not joined.table("rating_differences", agent="tuned", opponent="random")


def test_one_name_for_two_agents_is_refused(lab):
    def run(out, **options):
        lab.run(tournament(agents=["random", {"name": "x", "type": "mcts", **options}]), out)

    run("one", iterations=5)
    run("same", iterations=5, solver=False)
    run("other", iterations=6)
    message = lab.refuse("report", "one", "other", "--out", "joint")
    assert "'x'" in message and "iterations=5" in message and "iterations=6" in message
    assert "--out" in lab.refuse("report", "one", "same")
    assert "never overwritten" in lab.refuse("report", "one", "same", "--out", "other")
    assert joint(lab, "one", "same").summary["games"] == 20


def test_a_difference_does_not_depend_on_the_anchor(lab):
    agents = ["random", "alphabeta:depth=3", "alphabeta:depth=4"]
    run = lab.run(tournament(agents=agents, anchor="random", games_per_pairing=100))
    gap = run.row("rating_differences", agent=agents[2], opponent=agents[1])
    far = run.row("ratings", agent=agents[2])
    assert lab.json("report", "run", "--anchor", agents[1].upper())["anchor"] == agents[1]
    near = run.row("ratings", agent=agents[2])
    assert float(near["elo_low"]) == pytest.approx(float(gap["difference_low"]))
    assert float(near["elo_high"]) - float(near["elo"]) < float(far["elo_high"]) - float(far["elo"])
    assert "did you mean 'random'" in lab.refuse("report", "run", "--anchor", "randon")


def test_more_validation_keeps_the_split_of_the_openings(lab):
    config = tune(game="kalah", openings={"first_moves": 2}, validation_games=4)
    lines = lab.json("check", lab.write(config))["config"]["openings"]["list"]
    before = lab.run(config).table("games")
    run = lab.run({**config, "validation_games": 40})
    games = run.table("games")
    assert games[: len(before)] == before and len(games) == 440 and len(lines) > 20
    assert not {game["opening"] for game in games[:400]} & {game["opening"] for game in games[400:]}
    assert "was extended" in run.findings
    assert lab.run(run.summary["config"], "again").games_bytes == run.games_bytes
