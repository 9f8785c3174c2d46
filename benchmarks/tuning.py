"""Prints the synthetic benchmarks of docs/strength.md. Needs `pip install optuna`."""

import argparse
import math
import random
import statistics
import subprocess
from collections.abc import Sequence
from pathlib import Path

import optuna
from common import run_experiment

SHAPES = ("smooth", "skewed", "idle", "conditional")
OPTIMUM = (0.3, -0.45, 0.1, 0.55, -0.2, -0.35)
GAMES = 10_000
TPE_BATCHES = (50, 100, 200, 400)  # The numbers of games per trial that Optuna is tried with.


CASES = [(d, shape) for d in (1, 2, 6) for shape in SHAPES[: 2 if d == 1 else 3]]
CASES.append((20, "conditional"))


def skewed(off: float) -> float:
    return (math.exp(2.5 * off) - 2.5 * off - 1) / 3.125


def conditional_loss(point: Sequence[float]) -> float:
    total = 160.0
    for i, gain in enumerate((80, 50, 30, -30)):
        if point[i] >= 0:
            total += 60 * (point[12 + 2 * i] - OPTIMUM[i]) ** 2 - gain
            total += 40 * skewed(point[13 + 2 * i] - OPTIMUM[5 - i])
    for i, losses in enumerate(((40, 0, 20), (0, 15, 60))):
        total += losses[min(int(1.5 * (point[4 + i] + 1)), 2)]
    for i, size in enumerate((150, 100, 60, 30, 10, 0)):
        off = point[6 + i] - OPTIMUM[i] + (0.5 if i == 0 and point[0] >= 0 else 0)
        total += size * (skewed(off) if i % 2 else off**2)
    return total


def loss(point: Sequence[float], shape: str) -> float:
    """The Elo lost at `point`, as in synthetic_tuning.hpp. `our_losses` checks that both agree."""
    if shape == "conditional":
        return conditional_loss(point)
    total = 0.0
    for i in range(len(point) - (shape == "idle")):
        off = point[i] - OPTIMUM[i] + (0.3 * (point[i - 1] - OPTIMUM[i - 1]) if i else 0)
        total += skewed(off) if shape == "skewed" else off**2
    return 300 * total / math.sqrt(len(point))


def our_losses(build: Path, method: str, dimensions: int, shape: str, seeds: int) -> list[float]:
    arguments = (method, dimensions, SHAPES.index(shape), GAMES, seeds)
    output = subprocess.check_output([build / "tuning_benchmark", *map(str, arguments)], text=True)
    rows = [[float(word) for word in line.split()] for line in output.splitlines()]
    if any(abs(loss(row[:-1], shape) - row[-1]) > 1e-6 for row in rows):
        raise SystemExit("the Python and C++ problems differ")
    return [row[-1] for row in rows]


def suggest(
    trial: optuna.Trial | optuna.trial.FrozenTrial, dimensions: int, shape: str
) -> list[float]:
    """Optuna is told which parameters are lists, and is asked only for those that are active."""
    if shape != "conditional":
        return [trial.suggest_float(f"x{i}", -1, 1) for i in range(dimensions)]
    point: list[float] = []
    for i in range(dimensions):
        if i < 6:
            point.append(
                trial.suggest_categorical(f"x{i}", (-0.5, 0.5) if i < 4 else (-1.0, 0.0, 1.0))
            )
        else:
            active = i < 12 or point[(i - 12) // 2] > 0
            point.append(trial.suggest_float(f"x{i}", -1, 1) if active else 0)
    return point


def tpe_loss(dimensions: int, shape: str, batch: int, seed: int) -> float:
    """The loss of the best trial of Optuna's TPE sampler, where a trial plays `batch` games."""
    rng = random.Random(seed)

    def objective(trial: optuna.Trial) -> float:
        score = 1 / (1 + 10 ** ((loss(suggest(trial, dimensions, shape), shape) - 50) / 400))
        return sum(rng.random() < score for _ in range(batch)) / batch

    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seed))
    study.optimize(objective, n_trials=GAMES // batch)
    return loss(suggest(study.best_trial, dimensions, shape), shape)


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
    for dimensions, shape in CASES:
        model, spsa = (
            statistics.median(our_losses(build, method, dimensions, shape, 3 * seeds))
            for method in ("model", "spsa")
        )
        tpe, batch = min(
            (statistics.median(tpe_loss(dimensions, shape, b, s) for s in range(seeds)), b)
            for b in TPE_BATCHES
        )
        print(
            f"| {dimensions} | {shape} | {model:.1f} | {spsa:.1f} | {tpe:.1f} ({batch}) |",
            flush=True,
        )


def print_coverage(build: Path, seeds: int) -> None:
    for dimensions, shape in ((2, "smooth"), (6, "skewed"), (6, "idle"), (20, "conditional")):
        arguments = ("coverage", dimensions, SHAPES.index(shape), GAMES, seeds)
        shares = subprocess.check_output([build / "tuning_benchmark", *map(str, arguments)])
        cells = " | ".join(f"{100 * float(share):.1f}" for share in shares.split())
        print(f"| {dimensions} | {shape} | {cells} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--seeds", type=int, default=50)
    parser.add_argument("--part", choices=("synthetic", "coverage", "real", "all"), default="all")
    options = parser.parse_args()
    build, seeds = options.build, options.seeds
    if options.part in ("synthetic", "all"):
        print_synthetic(build, seeds)
    if options.part in ("coverage", "all"):
        print_coverage(build, 2 * seeds)
    if options.part in ("real", "all"):
        # Two iterations only try two moves, so they never come to weigh exploration.
        idle = improved_runs(build, "mcts:iterations=2", "exploration", 800, 4 * seeds)
        print(f"A parameter that does nothing: improved in {idle} of {4 * seeds} runs", flush=True)
        real = improved_runs(
            build, "mcts:iterations=200,exploration=30", "exploration", 4000, seeds
        )
        print(f"exploration=30: improved in {real} of {seeds} runs")


if __name__ == "__main__":
    main()
