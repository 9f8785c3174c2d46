"""Times this build and an earlier one in turn. Run it with nothing else running."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path

ROUNDS = 1_000_000
CONFIG = {
    "experiment": "tournament",
    "game": "jimafesosh:max_rounds=1",
    "agents": [{"name": name, "type": "random"} for name in "ab"],
    "games_per_pairing": ROUNDS,
}
RANKS = ["mpirun", "-n", "2", "--bind-to", "none", "--allow-run-as-root"]


def play_rounds(command: list[str]) -> tuple[float, float]:
    """The processor time in all, and the wall time until the tables were begun."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "run.json").write_text(json.dumps(CONFIG))
        start = time.perf_counter()
        with subprocess.Popen(
            [*command, "run", "run.json", "--out", "run", "--threads", "1"],
            cwd=folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as process:
            while not any(Path(folder).glob("run/*games.csv*")):
                if process.poll() is not None:
                    raise RuntimeError(f"{command} failed")
                time.sleep(0.02)
            stored = time.perf_counter() - start
            _, _, usage = os.wait4(process.pid, 0)
        return usage.ru_utime + usage.ru_stime, stored


def bench(program: str) -> dict[str, float]:
    output = subprocess.check_output([program, "bench", "--json", "--seconds", "2"])
    rates: dict[str, float] = json.loads(output)["rates"]
    return rates


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("earlier", type=Path, help="the earlier pitlab, built with MPI")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    programs = [str(path.resolve()) for path in (options.build / "pitlab", options.earlier)]
    figures: dict[str, list[list[float]]] = defaultdict(lambda: [[], []])
    for _ in range(options.repeats):
        for side in (0, 1, 1, 0, 0, 1):
            for name, rate in bench(programs[side]).items():
                figures[f"{name}, millions a second"][side].append(rate / 1e6)
        for side, program in enumerate(programs):
            figures["a million rounds, processor seconds"][side].append(play_rounds([program])[0])
            rate = ROUNDS / play_rounds([*RANKS, program])[1]
            figures["stored by rank 0 of two, thousands a second"][side].append(rate / 1e3)
    playouts = [statistics.median(s) for s in figures["jimafesosh.playouts, millions a second"]]
    figures["a million rounds, in millions of playouts"] = [
        [
            seconds * playouts[side]
            for seconds in figures["a million rounds, processor seconds"][side]
        ]
        for side in (0, 1)
    ]
    print(f"{'medians':48} {'this':>8} {'earlier':>8}  ratio")
    for name, sides in figures.items():
        if all(sides):  # The earlier build may lack a game.
            ours, theirs = map(statistics.median, sides)
            print(f"{name:48} {ours:8.2f} {theirs:8.2f} {ours / theirs:6.2f}")


if __name__ == "__main__":
    main()
