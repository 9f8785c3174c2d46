"""Times this build and an earlier one in turn. Run it with nothing else running."""

import argparse
import os
import statistics
import subprocess
import time
from collections import defaultdict
from pathlib import Path

from common import json_output, measure, scratch_folder

ROUNDS = 1_000_000
CONFIG = {
    "experiment": "tournament",
    "game": "jimafesosh:max_rounds=1",
    "agents": [{"name": name, "type": "random"} for name in "ab"],
    "games_per_pairing": ROUNDS,
}
SEARCHES = {
    "experiment": "tournament",
    "game": ["jimafesosh:max_rounds=1", "choko"],
    "agents": ["alphabeta:depth=5", "mcts:iterations=1000"],
    "games_per_pairing": 600,
}
MPIRUN = ["mpirun", "-n", "2", "--bind-to", "none", "--allow-run-as-root"]


def play_rounds(command: list[str]) -> tuple[float, float]:
    """Runs CONFIG. Returns the total CPU seconds, and the wall seconds until games.csv appears."""
    with scratch_folder(CONFIG) as folder:
        start = time.perf_counter()
        with subprocess.Popen(
            [*command, "run", "run.json", "--out", "run", "--threads", "1"],
            cwd=folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as process:
            while not any(folder.glob("run/*games.csv*")):
                if process.poll() is not None:
                    raise RuntimeError(f"{command} failed")
                time.sleep(0.02)
            stored = time.perf_counter() - start
            _, _, usage = os.wait4(process.pid, 0)
        return usage.ru_utime + usage.ru_stime, stored


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("earlier", type=Path, help="the earlier pitlab, built with MPI")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    programs = [str(path.resolve()) for path in (options.build / "pitlab", options.earlier)]
    # The samples of each measurement: side 0 is this build, and side 1 is the earlier one.
    results: dict[str, list[list[float]]] = defaultdict(lambda: [[], []])
    for _ in range(options.repeats):
        for side in (0, 1, 1, 0, 0, 1):
            rates = json_output(programs[side], "bench", "--seconds", "2")["rates"]
            for name, rate in rates.items():
                results[f"{name}, millions a second"][side].append(rate / 1e6)
        for side, program in enumerate(programs):
            results["a million rounds, processor seconds"][side].append(play_rounds([program])[0])
            for name, config in {"random rounds": CONFIG, "searched games": SEARCHES}.items():
                usage = measure(Path(program), ["run", "run.json", "--threads", "2"], config)
                results[f"{name} on two threads, seconds"][side].append(usage.wall_seconds)
            rate = ROUNDS / play_rounds([*MPIRUN, program])[1]
            results["stored by rank 0 of two, thousands a second"][side].append(rate / 1e3)
    playouts = [statistics.median(s) for s in results["jimafesosh.playouts, millions a second"]]
    for side, samples in enumerate(results["a million rounds, processor seconds"]):
        costs = [seconds * playouts[side] for seconds in samples]
        results["a million rounds, in millions of playouts"][side] = costs
    print(f"{'medians':48} {'this':>8} {'earlier':>8}  ratio")
    for name, sides in results.items():
        if all(sides):  # The earlier build may lack a game.
            ours, theirs = map(statistics.median, sides)
            print(f"{name:48} {ours:8.2f} {theirs:8.2f} {ours / theirs:6.2f}")


if __name__ == "__main__":
    main()
