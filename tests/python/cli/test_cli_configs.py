"""The shipped configs, the starters and the schema."""

import json
import shutil

import jsonschema
import pytest
from cli_harness import ROOT, slow_if, sprt, tournament, tune
from cli_scaling import smallest, without_comments

SHIPPED = sorted(path.relative_to(ROOT).as_posix() for path in ROOT.glob("configs/**/*.json"))
KINDS = ["tournament", "sprt", "tune", "analysis", "train"]


@pytest.fixture(scope="module")
def validator(module_lab):
    schema = json.loads(module_lab.call("schema").stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


def check_and_run(lab, validator, name):
    config = without_comments((lab.folder / name).read_text(encoding="utf-8"))
    assert [error.message for error in validator.iter_errors(config)] == []
    small = smallest(lab, config, name)
    summary = lab.json("run", lab.write(small, name), "--out", "run", "--threads", 2)
    assert summary["complete"] and summary["games"] >= 2
    assert [error.message for error in validator.iter_errors(summary["config"])] == []


def test_configs_are_shipped():
    assert "configs/quickstart_choko.json" in SHIPPED


@pytest.mark.parametrize("name", [slow_if("/train/" not in name, name) for name in SHIPPED])
def test_a_shipped_config_fits_the_schema_and_runs(lab, validator, name):
    shutil.copytree(ROOT / "configs", lab.folder / "configs")
    shutil.copytree(ROOT / "examples", lab.folder / "examples")
    check_and_run(lab, validator, name)


@pytest.mark.parametrize("kind", KINDS)
def test_a_starter_fits_the_schema_and_runs(lab, validator, kind):
    lab.call("init", kind)
    assert "//" in (lab.folder / f"{kind}.json").read_text()
    assert "exists already" in lab.refuse("init", kind)
    check_and_run(lab, validator, f"{kind}.json")


@pytest.mark.slow
@pytest.mark.parametrize("kind", [*KINDS, "fairness"])
@pytest.mark.parametrize(
    "game",
    ["jimafesosh", "oware", "hex:size=5", "connect_four", "kalah:holes=2,start=3,5/4,4 0,0 1"],
)
def test_a_starter_suits_any_game(lab, validator, kind, game):
    config = without_comments(lab.call("init", kind, "-", "--game", game).stdout)
    assert validator.is_valid(config)
    assert (config["game"][0] if kind == "fairness" else config["game"]) == game


def test_a_kind_that_refuses_the_rules_writes_no_starter(lab):
    assert "without pie" in lab.refuse("init", "train", "--game", "kalah:pie=true")
    assert "unknown game" in lab.refuse("init", "tune", "--game", "chess")


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["tournament", "sprt", "quickstart_choko", "quickstart_jimafesosh"]
)
def test_a_first_experiment_has_equal_budgets_presets_and_close_agents(lab, name):
    path = ROOT / f"configs/{name}.json"
    text = path.read_text() if path.exists() else lab.call("init", name, "-").stdout
    config = without_comments(text)
    assert "preset" in json.dumps(config["agents"])
    if "cpu_ms" in config["budget"]:
        # These take about as long as the config's time does, and play the same on every machine.
        config |= {"budget": {"nodes": 1000, "iterations": 150}, "games_per_pairing": 30}
    run = lab.run(config)
    assert {row["bounded"] for row in run.table("rating_differences")} == {"true"}
    assert run.warnings == ""


@pytest.mark.parametrize(
    "config",
    [
        tournament(games_per_pairing=3),
        tournament(game="chess"),
        tournament(elo0=0),
        tournament(agents=["random", {"type": "mcts", "exploration": -1}]),
        tournament(agents=["random", {"type": "mcts", "depth": 1}]),
        sprt(elo_model="bayes"),
        tune(parameters={"exploration": {"min": 1}}),
    ],
)
def test_the_schema_and_the_program_refuse_alike(lab, validator, config):
    assert not validator.is_valid(config)
    lab.refuse_run(config)


def test_check_foresees_where_a_sequential_test_stops(lab):
    checked = lab.json("check", lab.write(sprt()))
    played = lab.run(sprt()).summary["games"]
    assert played <= checked["likely_games"] < 2 * played < checked["games"] == 100_000
    assert checked["seconds"] < checked["max_seconds"]
    assert "probably stop" in lab.call("check", "config.json").stdout


def test_check_counts_games_and_writes_nothing(lab):
    name = lab.write(tournament(game=["choko", "kalah"], games_per_pairing=1000))
    checked = lab.json("check", name)
    assert checked["games"] == 6000 and checked["seconds"] > 0
    assert [path.name for path in lab.folder.iterdir()] == [name]
