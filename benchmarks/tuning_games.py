"""Prints the benchmarks of docs/strength.md that tune on games. Needs `pip install optuna`."""

import argparse
from pathlib import Path
from typing import Any

import optuna
from common import json_output, measure, run_experiment, scratch_folder

Config = dict[str, Any]

OPTUNA_GAMES = ("kalah", "connect_four", "othello:size=6")
AGENT = {"type": "mcts", "iterations": 50}
GAMES = 10_000
GAMES_A_TRIAL = 100
MATCH_GAMES = 2000
# For each game, the budget of a move and games that take under 20 minutes on one core.
AGAINST_PRESET = {"kalah": (0.5, 70_000), "choko": (0.25, 18_000)}


def match(program: Path, game: str, agents: list[Any], games: int, **keys: Any) -> Config:
    """The first agent's row of the pairings."""
    config = {
        "experiment": "tournament",
        "game": game,
        "agents": agents,
        "games_per_pairing": games,
    }
    row: Config = run_experiment(program, config | keys)["pairings"][0]
    return row


def score_text(row: Config) -> str:
    return "{:.1%} ({:.1%} to {:.1%})".format(
        *(row["score" + end] for end in ("", "_low", "_high"))
    )


def suggest(trial: optuna.Trial | optuna.trial.FrozenTrial, config: Config) -> Config:
    """Asks Optuna for the agent, and so for only those parameters that are active in it."""
    values: Config = {}

    def holds(test: Config) -> bool:
        if not is_active(test["option"]):
            return bool(test["by_default"])
        value = values[test["option"]]
        text = f"{value:g}" if isinstance(value, float) else str(value).lower()
        return bool((text == test["value"]) == test["equal"])

    def is_active(name: str) -> bool:
        needs = config["parameter_needs"].get(name, [])
        if name not in values and all(any(map(holds, need["any_of"])) for need in needs):
            parameter = config["parameters"][name]
            if "values" in parameter:
                values[name] = trial.suggest_categorical(name, parameter["values"])
            else:
                low, high, log = parameter["min"], parameter["max"], parameter["scale"] == "log"
                values[name] = (
                    trial.suggest_int(name, int(low), int(high), log=log)
                    if parameter["integer"]
                    else trial.suggest_float(name, low, high, log=log)
                )
        return name in values

    active = [name for name in config["parameters"] if is_active(name)]
    return AGENT | {"name": "tpe"} | {k: values[k] for k in active if values[k] is not None}


def tpe_agent(program: Path, config: Config, seed: int) -> Config:
    def objective(trial: optuna.Trial) -> float:
        agents = [suggest(trial, config), AGENT]
        row = match(program, config["game"], agents, GAMES_A_TRIAL, seed=1000 * seed + trial.number)
        return float(row["score"])

    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seed))
    study.optimize(objective, n_trials=GAMES // GAMES_A_TRIAL)
    return suggest(study.best_trial, config)


def print_against_optuna(program: Path) -> None:
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    for game in OPTUNA_GAMES:
        config: Config = {"experiment": "tune", "game": game, "agent": AGENT, "parameters": "all"}
        with scratch_folder(config) as folder:
            config = json_output(program, "check", folder / "run.json")["config"]
        # At equal iterations, more playouts from a leaf would be strength for nothing.
        del config["parameters"]["batch_playouts"]
        config |= {"max_games": GAMES, "validation_games": 4}
        for seed in (1, 2, 3):
            ours = run_experiment(program, config | {"seed": seed})["tuned_agent"]
            theirs = tpe_agent(program, config, seed)
            rows = [
                match(program, game, agents, MATCH_GAMES, seed=seed)
                for agents in ([ours, theirs], [ours, AGENT], [theirs, AGENT])
            ]
            cells = " | ".join(map(score_text, rows))
            print(f"| {game} | {len(config['parameters'])} | {seed} | {cells} |", flush=True)


def print_against_preset(program: Path, games: list[str]) -> None:
    for game in games:
        cpu_ms, max_games = AGAINST_PRESET[game]
        keys = {"game": game, "budget": {"cpu_ms": cpu_ms}}
        config: Config = {"experiment": "tune", "agent": "mcts", "parameters": "all", **keys}
        config |= {"max_games": max_games, "validation_games": 4}
        with scratch_folder(config) as folder:
            arguments = ["run", f"{folder}/run.json", "--out", f"{folder}/run"]
            minutes = measure(program, arguments).cpu_seconds / 60
            agents = [{"file": f"{folder}/run/tuned_agent.json"}]
            agents.append({"type": "mcts:preset=strong-1,endgame_tables=0"})
            row = match(program, game, agents, MATCH_GAMES, budget=keys["budget"])
        print(
            f"| {game} | {cpu_ms} | {max_games} | {minutes:.1f} | {score_text(row)} |", flush=True
        )


def print_growth(program: Path) -> None:
    config = {"experiment": "tune", "game": "kalah", "agent": "mcts:iterations=4"}
    for games in (10_000, 100_000):
        tune = config | {"parameters": "all", "max_games": games, "validation_games": 4}
        usage = measure(program, ["run", "run.json", "--threads", "1"], tune)
        print(
            f"{games} games: {usage.cpu_seconds:.1f} s, {usage.peak_megabytes:.0f} MB", flush=True
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parts = ["optuna", "growth", *AGAINST_PRESET]
    parser.add_argument("--part", choices=parts, action="append")
    options = parser.parse_args()
    program, parts = options.build / "pitlab", options.part or parts
    if "optuna" in parts:
        print_against_optuna(program)
    if "growth" in parts:
        print_growth(program)
    print_against_preset(program, [game for game in AGAINST_PRESET if game in parts])


if __name__ == "__main__":
    main()
