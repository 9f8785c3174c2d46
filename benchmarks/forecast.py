"""Sets the time that `pitlab check` predicts beside the time that `pitlab run` then takes.
$PITLAB names the program."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

PITLAB = os.environ.get("PITLAB", "build/pitlab")
ROOT = Path(__file__).resolve().parents[1]
ROUND = "jimafesosh:max_rounds=1"
STARTERS = ("tournament", "sprt", "tune", "analysis", "fairness", "train")
# Runs whose time is not just a number of like games.
AWKWARD: dict[str, dict[str, Any]] = {
    "slow games": {
        "experiment": "tournament",
        "game": "othello",
        "agents": ["alphabeta", "mcts"],
        "budget": {"time_ms": 60},
        "games_per_pairing": 4,
    },
    "a long SPRT": {
        "experiment": "sprt",
        "game": "kalah",
        "agents": ["mcts:iterations=1000", "mcts:iterations=900"],
    },
    "a solver that fills its table": {
        "experiment": "analysis",
        "game": ROUND,
        "agents": ["perfect:error_rate=0.1"],
        "games_per_pairing": 4000,
    },
    "a tune that is mostly its model": {
        "experiment": "tune",
        "game": "kalah",
        "agent": "mcts:iterations=4",
        "parameters": "all",
    },
    "a training that is mostly fitting": {
        "experiment": "train",
        "game": "connect_four",
        "agent": "alphabeta:depth=1",
        "hidden": 512,
    },
}


def pitlab(*arguments: str | Path) -> str:
    return subprocess.run([PITLAB, *arguments], check=True, capture_output=True, text=True).stdout


def main() -> None:
    texts = {f"init {kind}": pitlab("init", kind, "-") for kind in STARTERS}
    texts |= {path.name: path.read_text() for path in sorted(ROOT.glob("configs/questions/*"))}
    texts |= {name: json.dumps(config) for name, config in AWKWARD.items()}
    for name, text in texts.items():
        with tempfile.TemporaryDirectory() as folder:
            config = Path(folder, "config.json")
            config.write_text(text)
            predicted = json.loads(pitlab("check", config, "--json"))["seconds"]
            start = time.perf_counter()
            pitlab("run", config, "--out", Path(folder, "run"))
            taken = time.perf_counter() - start
        print(f"{name:35} {predicted:6.1f} s {taken:6.1f} s {predicted / taken:5.2f}", flush=True)


if __name__ == "__main__":
    main()
