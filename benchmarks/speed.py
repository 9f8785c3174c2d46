"""Measures the speed targets of docs/performance.md. Run it with nothing else running."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

GAMES = ("jimafesosh", "choko")
# Each rate, the yardstick's rate that it is divided by, and the instruction set.
RATES = (
    ("playouts", "playouts_per_s", ""),
    ("batch_playouts", "playouts_per_s", "avx512"),
    ("batch_playouts", "playouts_per_s", "avx2"),
    ("mcts_iterations", "playouts_per_s", ""),
    ("alphabeta_nodes", "plies_per_s", ""),
)


def bench(build: Path, isa: str) -> dict[str, float]:
    """Empty if the processor lacks the instruction set."""
    command = [str(build / "pitlab"), "bench", "--json", "--seconds", "4"]
    done = subprocess.run(command, env=os.environ | {"PITLAB_ISA": isa}, capture_output=True)
    if done.returncode == 2:
        return {}
    done.check_returncode()
    rates: dict[str, float] = json.loads(done.stdout)["rates"]
    return rates


def print_kernel_rates(build: Path, repeats: int) -> None:
    samples: dict[tuple[str, str, str], list[tuple[float, float]]] = {}
    for _ in range(repeats):
        lines = subprocess.check_output([build / "yardstick", "0.5"], text=True).splitlines()
        yardstick = {row["game"]: row for row in map(json.loads, lines)}
        ours = {isa: bench(build, isa) for isa in ("", "avx512", "avx2")}
        for name, baseline, isa in RATES:
            for game in GAMES if ours[isa] else ():
                rate = ours[isa][f"{game}.{name}"]
                ratio = rate / yardstick[game][baseline]
                samples.setdefault((name, isa, game), []).append((rate, ratio))
    for (name, isa, game), pairs in samples.items():
        rate, ratio = (statistics.median(column) for column in zip(*pairs, strict=True))
        print(f"{game:11} {name:16} {isa:7} {rate / 1e6:6.2f} M/s {ratio:6.2f}x the yardstick")


def timed_run(build: Path, config: dict[str, Any], threads: int) -> tuple[float, Any]:
    """Seconds, and the summary."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "run.json").write_text(json.dumps({"experiment": "tournament"} | config))
        command = [str(build.resolve() / "pitlab"), "run", "run.json", "--threads", str(threads)]
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, capture_output=True, check=True)
        seconds = time.perf_counter() - start
        summary = json.loads(Path(folder, "runs/run/summary.json").read_text())
        return seconds, summary


def print_runner_figures(build: Path) -> None:
    twins = [{"name": name, "type": "mcts", "iterations": 1000} for name in "ab"]
    config = {"game": "jimafesosh:max_rounds=1", "agents": twins, "games_per_pairing": 600}
    gains = (timed_run(build, config, 1)[0] / timed_run(build, config, 2)[0] for _ in range(3))
    print(f"MCTS tournament on two threads: {statistics.median(gains):.2f}x one thread")
    for game in (*GAMES, "jimafesosh:max_rounds=1"):
        agents = ["random", "alphabeta:depth=4", "mcts:iterations=1000"]
        config = {"game": game, "agents": agents, "format": "gauntlet", "games_per_pairing": 60}
        for row in timed_run(build, config, 2)[1]["pairings"]:
            if row["opponent"] == "random":
                print(f"{game}: {row['agent']} scores {row['score']:.1%} against random")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    print_kernel_rates(options.build, options.repeats)
    print_runner_figures(options.build)


if __name__ == "__main__":
    main()
