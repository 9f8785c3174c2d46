"""Times whole commands, each from an empty cache. Run it with nothing else running."""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

ROUND = "jimafesosh:max_rounds=1"
KALAH = "kalah:empty_capture=true"
SOLVES = {
    "Round one of Jimafesosh, with every move's value": ["solve", ROUND, "--moves", "gambit"],
    "`solve jimafesosh --match`": ["solve", "jimafesosh", "--match"],
    f"`{KALAH}`: the value and a best move": ["search", KALAH, "perfect"],
    "The same with every move's value and a best line": ["solve", KALAH],
    "`solve choko`, from the book": ["solve", "choko"],
    "Choko's endings to 8 sticks": ["solve", "choko", "--endings", "8"],
    "Choko's endings to 12 sticks": ["solve", "choko", "--endings", "12"],
}


def tournament(agents: int, games: int, rule_sets: int = 1) -> dict[str, Any]:
    limits = list(range(100, 100 + rule_sets))
    return {
        "experiment": "tournament",
        "game": {"type": "jimafesosh", "max_rounds": 1, "quiet_limit": limits},
        "agents": [{"name": f"a{i}", "type": "random"} for i in range(agents)],
        "games_per_pairing": games,
    }


RUNS = {
    "A million random rounds, played, stored and tabled": tournament(2, 1_000_000),
    "20 agents under 200 rule sets, a pair of games each": tournament(20, 2, 200),
    "200 agents, a pair of games each": tournament(200, 2),
}


def measure(command: list[str], config: dict[str, Any] | None) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "run.json").write_text(json.dumps(config))
        environment = os.environ | {"PITLAB_CACHE": folder}
        quiet = subprocess.DEVNULL
        start = time.perf_counter()
        with subprocess.Popen(
            command, cwd=folder, env=environment, stdout=quiet, stderr=quiet
        ) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            raise RuntimeError(f"{command} failed")
        return time.perf_counter() - start, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pitlab", type=Path, default=Path("build/pitlab"))
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    for name, arguments, config in itertools.chain(
        ((name, arguments, None) for name, arguments in SOLVES.items()),
        ((name, ["run", "run.json"], config) for name, config in RUNS.items()),
    ):
        command = [str(options.pitlab.resolve()), *arguments]
        samples = [measure(command, config) for _ in range(options.repeats)]
        seconds, megabytes = map(statistics.median, zip(*samples, strict=True))
        print(f"| {name} | {seconds:.2f} s | {megabytes:.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
