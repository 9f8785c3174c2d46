"""Times this build and an earlier one in turn. Run it with nothing else running."""

import argparse
import math
import os
import statistics
import subprocess
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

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


class Timing(NamedTuple):
    cpu_seconds: float
    seconds_to_store: float  # The wall time until the report begins.
    writer_seconds: float  # The processor time, until then, of the thread that stores the games.


def rank_0_seconds(launched: int) -> float:
    """The processor time so far of rank 0's main thread, or NaN if there are no ranks."""
    children = Path(f"/proc/{launched}/task/{launched}/children").read_text().split()
    for pid in children:
        if b"OMPI_COMM_WORLD_RANK=0\0" in Path(f"/proc/{pid}/environ").read_bytes():
            return int(Path(f"/proc/{pid}/task/{pid}/schedstat").read_text().split()[0]) / 1e9
    return math.nan


def playout_rate(program: str) -> float:
    rates = json_output(program, "bench", "jimafesosh", "--seconds", "1.6")["rates"]
    return float(rates["jimafesosh.playouts"])


def play_rounds(command: list[str]) -> Timing:
    with scratch_folder(CONFIG) as folder:
        start = time.perf_counter()
        with subprocess.Popen(
            [*command, "run", "run.json", "--out", "run", "--threads", "1"],
            cwd=folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as process:
            while not Path(folder, "run/.tables.lock").exists():
                if process.poll() is not None:
                    raise RuntimeError(f"{command} failed")
                time.sleep(0.01)
            stored = time.perf_counter() - start
            writing = rank_0_seconds(process.pid)
            _, _, usage = os.wait4(process.pid, 0)
        return Timing(usage.ru_utime + usage.ru_stime, stored, writing)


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
            # The playouts are timed just before and after, since the machine's speed drifts.
            before = playout_rate(program)
            seconds = play_rounds([program]).cpu_seconds
            cost = seconds * (before + playout_rate(program)) / 2 / ROUNDS
            results["a million rounds, processor seconds"][side].append(seconds)
            results["a round, in single playouts"][side].append(cost)
            for name, config in {"random rounds": CONFIG, "searched games": SEARCHES}.items():
                usage = measure(Path(program), ["run", "run.json", "--threads", "2"], config)
                results[f"{name} on two threads, seconds"][side].append(usage.wall_seconds)
            timing = play_rounds([*MPIRUN, program])
            for name, seconds in (
                ("played and stored by two ranks", timing.seconds_to_store),
                ("stored by rank 0, in its own time", timing.writer_seconds),
            ):
                results[f"{name}, thousands a second"][side].append(ROUNDS / seconds / 1e3)
    print(f"{'medians':54} {'this':>8} {'earlier':>8}  ratio")
    for name, sides in results.items():
        if all(sides):  # The earlier build may lack a game.
            ours, theirs = map(statistics.median, sides)
            print(f"{name:54} {ours:8.2f} {theirs:8.2f} {ours / theirs:6.2f}")


if __name__ == "__main__":
    main()
