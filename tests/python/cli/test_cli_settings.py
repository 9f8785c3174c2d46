"""Settings that would not do what they say: inactive options, stale budgets, unfit networks."""

import json
import shutil

import pytest
from cli_harness import ROOT, Run, tournament, tune

INACTIVE = [
    ("mcts:cutoff_plies=4", "cutoff=true"),
    ("mcts:cutoff_plies=10", "cutoff=true"),
    ("mcts:grave_bias=1", "grave=true"),
    ("mcts:mast_epsilon=0.5", "mast=true"),
    ("mcts:weight_mobility=1", "cutoff=true or minimax_weight other than 0"),
    ("mcts:cutoff=true,reward=margin,eval_scale=3", "reward other than margin"),
    ("mcts:mast=true,batch_leaves=8", "mast=false"),
    ("mcts:network=kalah,batch_playouts=8", "cutoff_plies other than 0"),
    ("mcts:network=kalah,cutoff=false", "cutoff=true"),
    ("mcts:preset=strong-2,mast=true", "cutoff_plies other than 0"),
    ("alphabeta:preset=strong-2,weight_mobility=1", "no network"),
    ("alphabeta:transfer=true", "some network"),
]


@pytest.mark.parametrize(("agent", "needs"), INACTIVE)
def test_an_inactive_option_is_refused_naming_its_switch(lab, agent, needs):
    assert needs in lab.refuse("search", "kalah", agent)
    assert needs in lab.refuse_run(tournament(game="kalah", agents=[agent, "random"]))


def test_list_and_the_schema_say_what_an_option_needs(lab):
    needs = {option["name"]: option["needs"] for option in lab.json("list", "mcts")["options"]}
    assert (needs["cutoff_plies"], needs["cutoff"]) == ("cutoff=true", None)
    assert "cut short. Needs cutoff=true." in lab.call("schema").stdout


def test_an_option_need_act_in_only_one_agent_of_its_entry(lab):
    entry = {
        "type": "mcts",
        "iterations": 5,
        "cutoff": [False, True],
        "cutoff_plies": 2,
        "mast": False,
    }
    run = lab.run(tournament(agents=[entry], games_per_pairing=2))
    resolved = run.summary["config"]
    assert ["cutoff_plies" in agent for agent in resolved["agents"]] == [False, True]
    assert lab.run(resolved, "again").games_bytes == run.games_bytes


def test_a_tune_knows_which_parameters_are_switched_on(lab):
    plies = {"cutoff_plies": {"min": 0, "max": 9}}
    assert "it needs cutoff=true" in lab.refuse_run(tune(parameters=plies))
    # An evaluation that prefers to lose counters makes `cutoff` sure to be switched off.
    agent = "mcts:iterations=30,weight_material=-5"
    run = lab.run(
        tune(
            agent=agent,
            parameters={"cutoff": {"values": [False, True]}, **plies},
            method="grid",
            grid_points=2,
        )
    )
    assert [row["active"] for row in run.table("parameters")] == ["true", "false"]
    assert "cutoff_plies has no effect in the tuned agent: it needs cutoff=true" in run.findings
    assert "cutoff_plies" not in json.loads(run.text("tuned_agent.json"))
    assert lab.run(run.summary["config"], "again").games_bytes == run.games_bytes
    agents = [{"file": "run/tuned_agent.json"}, "random"]
    assert lab.run(tournament(agents=agents, games_per_pairing=2), "match").warnings == ""


def test_a_file_that_a_user_wrote_is_checked_like_a_config(lab):
    lab.write({"type": "mcts", "cutoff_plies": 4}, "mine.json")
    assert "cutoff=true" in lab.refuse_run(tournament(agents=[{"file": "mine.json"}, "random"]))


def test_a_tournament_of_the_last_release_resumes_with_what_it_allowed(lab):
    old = Run(ROOT / "tests/runs/lenient-format-2/tournament")
    shutil.copytree(old.folder, lab.folder / "run")
    config = lab.json("report", "run")["config"] | {"games_per_pairing": 6}
    run = lab.run(config, "run", "--allow-changed-build")  # Its alpha-beta has changed since.
    assert run.games_as_in(old)[: len(old.table("games"))] == old.table("games")
    assert "cutoff_plies has no effect" in run.warnings and "by transfer" in run.warnings
    assert len(lab.run(config | {"games_per_pairing": 8}).table("games")) == 8
    config["games_per_pairing"] = 8
    assert "has no effect" in lab.refuse_run(config, "fresh")
    assert "transfer=true" in lab.refuse_run(config | {"game": [*config["game"], "kalah:seeds=2"]})


@pytest.mark.parametrize(
    ("beside", "budget", "expected"),
    [
        ({}, None, {"iterations": 7}),
        ({}, {"cpu_ms": 0.01}, {"cpu_ms": 0.01}),
        ({"time_ms": 0.02}, {"cpu_ms": 0.01}, {"time_ms": 0.02}),
    ],
)
def test_a_files_budget_gives_way(lab, beside, budget, expected):
    lab.write({"name": "tuned", "type": "mcts", "iterations": 7, "cutoff_plies": 3}, "tuned.json")
    config = tournament(agents=[{"file": "tuned.json", **beside}, "random"], games_per_pairing=2)
    run = lab.run(config | ({"budget": budget} if budget else {}))
    assert run.summary["config"]["agents"][0] == {"name": "tuned", "type": "mcts", **expected}
    assert "| ms/move |" in run.text("summary.md")


def test_a_clock_replaces_a_files_budget(lab):
    lab.write({"name": "tuned", "type": "mcts", "iterations": 7}, "tuned.json")
    agents = [{"file": "tuned.json"}, "random"]
    run = lab.run(tournament(agents=agents, games_per_pairing=2, clock={"time_ms": 100}))
    assert run.summary["config"]["agents"][0] == {"name": "tuned", "type": "mcts"}


def test_an_engine_is_not_spared_the_others_limit_of_time(lab):
    agents = [{"type": "ugi", "command": "false"}, "alphabeta"]
    refusal = lab.refuse_run(tournament(agents=agents, budget={"cpu_ms": 1, "depth": 4}))
    assert "ugi cannot use cpu_ms" in refusal


def test_a_game_without_margins_has_no_reward_by_margin(lab):
    assert "no effect in choko" in lab.refuse("search", "choko", "mcts:reward=margin")
    agents = ["mcts:reward=margin,iterations=2", "random"]
    assert lab.run(tournament(game=["choko", "kalah"], agents=agents, games_per_pairing=2))


def test_a_recommended_agent_has_no_option_that_the_tune_switched_off(lab):
    agent = "mcts:iterations=30,cutoff_plies=0,weight_material=-5"
    run = lab.run(
        tune(agent=agent, parameters={"cutoff": {"values": [False, True]}}, method="grid")
    )
    assert "agent found is mcts:iterations=30,cutoff=false (" in run.findings


@pytest.mark.slow
def test_only_the_agent_that_played_by_transfer_is_said_to(lab):
    train = {"experiment": "train", "game": "kalah:seeds=3", "max_games": 40, "validation_games": 4}
    run = lab.run(train | {"agent": "alphabeta:nodes=20,network=kalah"})
    assert run.warnings.count("by transfer") == 1
    assert "starting network played kalah:seeds=3 by transfer" in run.warnings
    agents = ["alphabeta:depth=1,network=kalah", "random"]
    lab.run(tournament(game="kalah", agents=agents, games_per_pairing=2), "a")
    lab.run(tournament(game="kalah:seeds=3", agents=["mcts", "random"], games_per_pairing=2), "b")
    assert "by transfer" not in str(lab.json("report", "a", "b", "--out", "both")["warnings"])


def test_a_network_of_other_rules_needs_transfer(lab):
    game, agent = "choko:double_capture=true", "alphabeta:depth=1,network=choko"
    for command in ("search", "ugi", "play", "suite"):
        assert "transfer=true" in lab.refuse(command, game, agent)
    assert "transfer=true" in lab.refuse("search", game, "alphabeta:preset=strong-2,network=choko")
    config = tournament(game=["choko", game], agents=[agent, "random"], games_per_pairing=2)
    assert game in lab.refuse_run(config)
    run = lab.run(config | {"agents": [agent + ",transfer=true", "random"]})
    assert run.warnings.endswith(f"{game} by transfer, with a network that was trained on choko.")
    preset = "alphabeta:depth=1,preset=strong-2,endgame_tables=0"
    assert (
        "by transfer"
        in lab.run(
            config | {"game": "kalah:seeds=3", "agents": [preset, "random"]}, "preset"
        ).warnings
    )


def test_a_missing_option_is_traced_to_its_game(lab):
    config = tournament(game=["kalah", "oware"], agents=["mcts:preset=strong-1", "random"])
    assert "oware has no preset" in lab.refuse_run(config)
    assert "oware has no endgame_tables" in lab.refuse("search", "oware", "mcts:endgame_tables=4")


def test_a_preset_in_two_games_is_one_agent_of_a_joint_report(lab):
    agents = ["alphabeta:preset=strong-1,depth=1,endgame_tables=0", "random"]
    for game in ("kalah", "choko"):
        lab.run(tournament(game=game, agents=agents, games_per_pairing=2), game)
    lab.call("report", "kalah", "choko", "--out", "both")
    assert len(Run(lab.folder / "both").table("ratings")) == 4
