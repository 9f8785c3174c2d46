"""The experiments that decide as they go."""

import json
import math

import pytest
from cli_harness import slow_if, sprt, tournament, tune

EVEN = [{"name": name, "type": "random"} for name in ("one", "other")]


@pytest.mark.parametrize("model", ["logistic", "normalized"])
@pytest.mark.parametrize(("order", "verdict"), [(1, "H1"), (-1, "H0")])
def test_sprt_stops_at_the_first_crossing(lab, model, order, verdict):
    run = lab.run(sprt(agents=sprt()["agents"][::order], elo_model=model, alpha=0.01, beta=0.1))
    lower, upper = math.log(0.1 / 0.99), math.log(0.9 / 0.01)
    *before, last = (float(row["llr"]) for row in run.table("sprt"))
    assert run.summary["verdict"] == verdict and verdict in run.text("summary.md")
    assert all(lower < llr < upper for llr in before)
    assert last >= upper if verdict == "H1" else last <= lower
    assert len(run.table("games")) == run.stored_games() == 2 * (len(before) + 1)


def test_a_finished_sprt_plays_no_more(lab):
    before = lab.run(sprt()).games_bytes
    assert lab.run(sprt(), threads=3).games_bytes == before


def test_a_one_sided_sprt_stops(lab):
    run = lab.run(sprt(game="choko:quiet_limit=1000", agents=["alphabeta:depth=3", "random"]))
    assert run.row("pairings", agent="random")["score"] == "0"
    assert run.summary["verdict"] == "H1"


def test_sprt_is_undecided_at_max_games(lab):
    run = lab.run(sprt(agents=EVEN, max_games=10))
    assert (run.summary["verdict"], run.summary["games"]) == ("undecided", 10)
    assert "max_games" in run.findings


def test_sprt_uses_each_opening_once(lab):
    book = lab.write("1\n2\n4\n2\n", "book.txt")
    run = lab.run(sprt(game="kalah", agents=EVEN, openings={"file": book}))
    assert [game["moves"].split()[0] for game in run.table("games")] == list("112244")
    assert run.summary["verdict"] == "undecided" and "openings ran out" in run.findings


def test_one_repeated_pair_is_no_evidence(lab):
    run = lab.run(sprt(game="kalah:holes=1,seeds=2", openings={"random_plies": 0}))
    assert run.summary["verdict"] == "undecided" and "no evidence" in run.findings


def test_a_few_replayed_openings_give_no_plain_verdict(lab):
    agents = ["alphabeta:depth=3", "alphabeta:depth=2"]
    run = lab.run(sprt(game="kalah", agents=agents, openings={"random_plies": 1}, max_games=1000))
    assert int(run.table("pairings")[0]["openings"]) <= 6
    assert run.summary["verdict"] == "undecided" or "verdict" in run.warnings


@pytest.mark.parametrize("method", ["model", "spsa", "grid"])
def test_each_method_finds_and_confirms_a_gain(lab, method):
    parameters = {"iterations": {"min": 1, "max": 30, "scale": "log"}}
    config = tune(agent="mcts:iterations=3", parameters=parameters, method=method)
    run = lab.run({**config, "max_games": 1000, "validation_games": 200})
    summary = run.summary
    assert summary["improved"] is True and summary["elo_gain_low"] > 0
    assert isinstance(summary["best"]["iterations"], int) and summary["best"]["iterations"] > 8
    assert all(1 <= int(row["iterations"]) <= 30 for row in run.table("trials"))
    for row in run.table("response", parameter="iterations"):
        assert float(row["elo_low"]) <= float(row["elo"]) <= float(row["elo_high"])

    games = run.table("games")
    tuning, validation = games[:1000], games[1000:]
    assert len(validation) == 200
    assert not any("tuned" in (game["first"], game["second"]) for game in tuning)
    score = sum(
        float(g["score"]) if g["first"] == "tuned" else 1 - float(g["score"]) for g in validation
    )
    assert summary["elo_gain"] == pytest.approx(400 * math.log10(score / (200 - score)))

    pasted = json.loads(run.text("tuned_agent.json"))
    match = lab.run(tournament(agents=[pasted, "random"], games_per_pairing=2), "pasted")
    assert float(match.row("effort", agent="tuned")["nodes_per_move"]) == pasted["iterations"]


def test_validation_has_openings_of_its_own(lab):
    lines = [f"{a} {b}" for a in (1, 2, 4) for b in (7, 8, 10)]
    games = lab.run(tune(game="kalah", openings={"list": lines})).table("games")
    assert not {g["opening"] for g in games[:400]} & {g["opening"] for g in games[400:]}


def test_an_edge_and_an_idle_parameter_are_reported(lab):
    # So small a tree never fills its memory.
    parameters = {"iterations": {"min": 1, "max": 12}, "memory_mb": {"min": 1, "max": 9}}
    run = lab.run(tune(parameters=parameters, method="grid", grid_points=2, max_games=800))
    assert run.summary["best"]["iterations"] == 12
    assert "iterations looks best at the upper edge" in run.warnings
    assert "do not show that memory_mb matters" in run.findings
    assert "do not show that iterations matters" not in run.findings
    assert [row["games"] for row in run.table("grid")] == ["200"] * 4


def test_an_idle_parameter_is_no_improvement(lab):
    run = lab.run(tune(parameters={"memory_mb": {"min": 1, "max": 9}}, validation_games=200))
    assert run.summary["improved"] is False and "not shown to be stronger" in run.findings


@pytest.mark.parametrize("method", ["model", "spsa", "grid"])
def test_lists_of_values_are_tuned_against_named_opponents(lab, method):
    opponents = ["random", {"name": "weak, too", "type": "mcts", "iterations": 4}]
    parameters = {"iterations": {"values": [1, 30, 2]}, "solver": {"values": [False, True]}}
    config = tune(agent="mcts:iterations=1", parameters=parameters, opponents=opponents)
    run = lab.run({**config, "method": method, "max_games": 1200, "validation_games": 400})
    assert run.summary["best"]["iterations"] == 30 and run.summary["improved"] is True
    assert isinstance(run.summary["best"]["solver"], bool)
    assert {row["opponent"] for row in run.table("trials")} == {"random", "weak, too"}
    assert {row["iterations"] for row in run.table("trials")} == {"1", "2", "30"}


@pytest.mark.parametrize(
    ("parameters", "advice"),
    [
        ({"explortion": {"min": 0, "max": 1}}, "mean 'exploration'"),
        ({"exploration": {"min": 2, "max": 1}}, "less than max"),
        ({"exploration": {"min": -1, "max": 1}}, "from 0 to"),
        ({"exploration": {"min": 0, "max": 1, "scale": "log"}}, "above 0"),
        ({"exploration": {"values": [1]}}, "two values"),
        ({"exploration": {"values": [1, 1.0]}}, "twice"),
        ({"iterations": {"min": 1.5, "max": 9}}, "whole number"),
        ({"reward": {"min": 0, "max": 1}}, "values"),
        ({"reward": {"values": ["win", "margn"]}}, "margin"),
        ({}, "parameters"),
    ],
)
def test_a_bad_parameter_is_refused(lab, parameters, advice):
    assert advice in lab.refuse_run(tune(parameters=parameters))


@pytest.mark.parametrize("method", ["model", "spsa", "grid"])
def test_too_small_a_budget_is_refused(lab, method):
    assert "needs at least" in lab.refuse_run(tune(method=method, max_games=6))


@pytest.mark.parametrize("method", ["model", slow_if(True, "spsa"), slow_if(True, "grid")])
def test_raising_max_games_extends_a_tune_and_validates_it_afresh(lab, method):
    first = lab.run(tune(method=method, max_games=200))
    games, trials = first.table("games"), first.table("trials")
    run = lab.run(tune(method=method, max_games=400))
    assert run.table("games")[:240] == games and run.table("trials")[:100] == trials
    assert [int(row["trial"]) for row in run.table("trials")] == list(range(200))
    assert run.row("pairings", agent="tuned")["games"] == "40" and run.summary["complete"]
    before, validation = run.table("games")[:440], run.table("games")[440:]
    assert len(validation) == 40
    assert len({g["opening"] for g in before} & {g["opening"] for g in validation}) < 4
    assert "holds a different run" in lab.refuse_run(tune(method=method, max_games=300))


def test_parameters_that_hardly_vary_are_not_singled_out(lab):
    narrow = {"exploration": {"min": 1, "max": 1.001}, "first_play_urgency": {"min": 5, "max": 6}}
    findings = lab.run(tune(parameters=narrow)).findings
    assert "do not single out a parameter" in findings and "matter most" not in findings


@pytest.mark.slow
def test_all_tunes_what_bears_on_strength(lab):
    config = tune(game="kalah:holes=4", agent="mcts:iterations=12", parameters="all")
    run = lab.run({**config, "max_games": 1600, "validation_games": 200})
    rows = {row["parameter"]: row for row in run.table("parameters")}
    assert {"exploration", "playout", "grave_bias", "weight_tempo", "reuse"} < set(rows)
    assert not {"iterations", "memory_mb", "endgame_tables", "preset", "mast"} & set(rows)
    order = [(row["active"] == "true", float(row["importance"])) for row in rows.values()]
    assert order == sorted(order, reverse=True) and run.summary["improved"]
    assert "stronger only by being slower" in run.warnings
    off = {name for name, row in rows.items() if row["active"] == "false"}
    assert off and not off & {*run.summary["best"], *run.summary["tuned_agent"]}
    assert all(rows[name]["best"] == "" for name in off)
    assert "strongest interaction" in run.findings
    lab.run(tournament(game="kalah", agents=[run.summary["tuned_agent"], "random"]), "used")
    assert lab.json("check", lab.write(run.summary["config"]))["config"] == run.summary["config"]
