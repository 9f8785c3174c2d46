"""Measures the kernel speeds of docs/performance.md. Run it with nothing else running."""

import argparse
import json
import os
import statistics
import subprocess
from pathlib import Path

from common import measure

GAMES = ("jimafesosh", "choko")
DEFAULT_ISA = ""  # An empty PITLAB_ISA selects the widest instruction set.
# A rate of pitlab, the rate of yardstick.cpp that it is divided by, and the instruction set.
RATES = (
    ("playouts", "playouts_per_s", DEFAULT_ISA),
    ("batch_playouts", "playouts_per_s", "avx512"),
    ("batch_playouts", "playouts_per_s", "avx2"),
    ("mcts_iterations", "playouts_per_s", DEFAULT_ISA),
    ("alphabeta_nodes", "plies_per_s", DEFAULT_ISA),
)


def bench(build: Path, isa: str) -> dict[str, float]:
    """The rates of `pitlab bench`, or none if the processor lacks the instruction set."""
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
        ours = {isa: bench(build, isa) for isa in (DEFAULT_ISA, "avx512", "avx2")}
        for name, baseline, isa in RATES:
            if not ours[isa]:
                continue
            for game in GAMES:
                rate = ours[isa][f"{game}.{name}"]
                ratio = rate / yardstick[game][baseline]
                samples.setdefault((name, isa, game), []).append((rate, ratio))
    for (name, isa, game), pairs in samples.items():
        rate, ratio = (statistics.median(column) for column in zip(*pairs, strict=True))
        print(f"{game:11} {name:16} {isa:7} {rate / 1e6:6.2f} M/s {ratio:6.2f}x the yardstick")


def print_tournament_speedup(program: Path) -> None:
    agents: list[object] = [{"name": name, "type": "mcts", "iterations": 1000} for name in "ab"]
    base = {"experiment": "tournament", "game": "jimafesosh:max_rounds=1"}
    self_play = base | {"agents": agents, "games_per_pairing": 600}

    def seconds(threads: int) -> float:
        arguments = ["run", "run.json", "--threads", str(threads)]
        return measure(program, arguments, self_play, empty_cache=False).wall_seconds

    speedup = statistics.median(seconds(1) / seconds(2) for _ in range(3))
    print(f"MCTS tournament on two threads: {speedup:.2f}x one thread")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    print_kernel_rates(options.build, options.repeats)
    print_tournament_speedup(options.build / "pitlab")


if __name__ == "__main__":
    main()
