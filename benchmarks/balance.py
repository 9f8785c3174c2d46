"""Prints the table of docs/questions.md on balanced openings. $PITLAB names the program."""

import json
import os
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

PROGRAM = os.environ.get("PITLAB", "build/pitlab")
ROUND = "jimafesosh:max_rounds=1"
CASES = [
    (ROUND, 6, "alphabeta:nodes=2000", "alphabeta:nodes=1000"),
    (ROUND, 6, "mcts:iterations=300", "mcts:iterations=150"),
    ("choko", 6, "alphabeta:nodes=1000", "alphabeta:nodes=700"),
    ("choko", 12, "alphabeta:nodes=1000", "alphabeta:nodes=700"),
]
GAMES = 6000
TESTS = 12


def summary(config: dict[str, Any]) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "config.json")
        path.write_text(json.dumps(config))
        command = [PROGRAM, "run", str(path), "--out", f"{folder}/run", "--json"]
        result: dict[str, Any] = json.loads(
            subprocess.run(command, check=True, capture_output=True).stdout
        )
    return result


def measure(config: dict[str, Any]) -> tuple[float, float]:
    """The lead in normalized Elo, and the mean games of an SPRT whose H1 is that lead."""
    match = summary({**config, "experiment": "tournament", "games_per_pairing": GAMES})
    lead: float = match["pairings"][0]["nelo"]
    test = {**config, "experiment": "sprt", "elo_model": "normalized", "elo1": lead}
    return lead, statistics.mean(summary({**test, "seed": 2 + i})["games"] for i in range(TESTS))


def main() -> None:
    for game, plies, *agents in CASES:
        (plain, plain_games), (kept, kept_games) = (
            measure(
                {
                    "game": game,
                    "agents": agents,
                    "openings": {"random_plies": plies, "balanced": balanced},
                }
            )
            for balanced in (False, True)
        )
        print(
            f"| `{game}`, {plies} plies | `{'`, `'.join(agents)}` | {plain:.0f} | {kept:.0f} "
            f"| {(plain / kept) ** 2:.2f} | {kept_games:.0f} of {plain_games:.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
