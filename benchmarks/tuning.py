"""Prints the benchmark table of docs/tuning.md. Needs `pip install optuna`."""

import argparse
import math
import random
import statistics
import subprocess
from collections.abc import Sequence
from pathlib import Path

import optuna
from common import run_experiment

SHAPES = ("smooth", "skewed", "idle")
OPTIMUM = (0.3, -0.45, 0.1, 0.55, -0.2, -0.35)
GAMES = 10_000
TPE_BATCHES = (50, 100, 200, 400)  # The numbers of games per trial that Optuna is tried with.


def loss(point: Sequence[float], shape: str) -> float:
    """The Elo lost at `point`, as in synthetic_tuning.hpp. `our_losses` checks that both agree."""
    total = 0.0
    for i in range(len(point) - (shape == "idle")):
        off = point[i] - OPTIMUM[i] + (0.3 * (point[i - 1] - OPTIMUM[i - 1]) if i else 0)
        total += (math.exp(2.5 * off) - 2.5 * off - 1) / 3.125 if shape == "skewed" else off**2
    return 300 * total / math.sqrt(len(point))


def our_losses(build: Path, method: str, dimensions: int, shape: str, seeds: int) -> list[float]:
    arguments = (method, dimensions, SHAPES.index(shape), GAMES, seeds)
    output = subprocess.check_output([build / "tuning_benchmark", *map(str, arguments)], text=True)
    rows = [[float(word) for word in line.split()] for line in output.splitlines()]
    if any(abs(loss(row[:-1], shape) - row[-1]) > 1e-6 for row in rows):
        raise SystemExit("the Python and C++ problems differ")
    return [row[-1] for row in rows]


def tpe_loss(dimensions: int, shape: str, batch: int, seed: int) -> float:
    """The loss of the best trial of Optuna's TPE sampler, where a trial plays `batch` games."""
    rng = random.Random(seed)

    def objective(trial: optuna.Trial) -> float:
        point = [trial.suggest_float(f"x{i}", -1, 1) for i in range(dimensions)]
        score = 1 / (1 + 10 ** ((loss(point, shape) - 50) / 400))
        return sum(rng.random() < score for _ in range(batch)) / batch

    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seed))
    study.optimize(objective, n_trials=GAMES // batch)
    return loss([study.best_params[f"x{i}"] for i in range(dimensions)], shape)


def improved_runs(build: Path, agent: str, parameter: str, games: int, seeds: int) -> int:
    """Tunes an agent on one round of Jimafesosh with each seed, and counts the improvements."""
    improved = 0
    for seed in range(seeds):
        config = {
            "experiment": "tune",
            "game": "jimafesosh:max_rounds=1",
            "agent": agent,
            "parameters": {parameter: {"min": 0.05, "max": 50, "scale": "log"}},
            "max_games": games,
            "validation_games": games // 4,
            "seed": seed,
        }
        improved += run_experiment(build / "pitlab", config)["improved"]
    return improved


def print_synthetic(build: Path, seeds: int) -> None:
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    for dimensions in (1, 2, 6):
        for shape in SHAPES[: 2 if dimensions == 1 else 3]:
            model, spsa = (
                statistics.median(our_losses(build, method, dimensions, shape, seeds))
                for method in ("model", "spsa")
            )
            tpe, batch = min(
                (statistics.median(tpe_loss(dimensions, shape, b, s) for s in range(seeds)), b)
                for b in TPE_BATCHES
            )
            row = f"| {dimensions} | {shape} | {model:.1f} | {spsa:.1f} | {tpe:.1f} ({batch}) |"
            print(row, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--seeds", type=int, default=50)
    parser.add_argument("--part", choices=("synthetic", "real", "all"), default="all")
    options = parser.parse_args()
    build, seeds = options.build, options.seeds
    if options.part != "real":
        print_synthetic(build, seeds)
    if options.part != "synthetic":
        # Two iterations only try two moves, so they never come to weigh exploration.
        idle = improved_runs(build, "mcts:iterations=2", "exploration", 800, 4 * seeds)
        print(f"A parameter that does nothing: improved in {idle} of {4 * seeds} runs", flush=True)
        real = improved_runs(
            build, "mcts:iterations=200,exploration=30", "exploration", 4000, seeds
        )
        print(f"exploration=30: improved in {real} of {seeds} runs")


if __name__ == "__main__":
    main()
