"""Prints the table of docs/methods.md on balanced openings. $PITLAB names the program."""

import os
import statistics
from typing import Any

from common import run_experiment

PROGRAM = os.environ.get("PITLAB", "build/pitlab")
ROUND = "jimafesosh:max_rounds=1"
# The game, the random plies of an opening, the stronger agent and the weaker one.
CASES = [
    (ROUND, 6, "alphabeta:nodes=2000", "alphabeta:nodes=1000"),
    (ROUND, 6, "mcts:iterations=300", "mcts:iterations=150"),
    ("choko", 6, "alphabeta:nodes=1000", "alphabeta:nodes=700"),
    ("choko", 12, "alphabeta:nodes=1000", "alphabeta:nodes=700"),
]
GAMES = 6000
SPRT_REPEATS = 12


def measure(config: dict[str, Any]) -> tuple[float, float]:
    """The lead in normalized Elo, and the mean games of an SPRT whose H1 is that lead."""
    match = run_experiment(
        PROGRAM, {**config, "experiment": "tournament", "games_per_pairing": GAMES}
    )
    lead: float = match["pairings"][0]["nelo"]
    test = {**config, "experiment": "sprt", "elo_model": "normalized", "elo1": lead}
    tests = [run_experiment(PROGRAM, {**test, "seed": 2 + i}) for i in range(SPRT_REPEATS)]
    return lead, statistics.mean(summary["games"] for summary in tests)


def main() -> None:
    for game, plies, *agents in CASES:
        openings = [{"random_plies": plies, "balanced": balanced} for balanced in (False, True)]
        configs = [{"game": game, "agents": agents, "openings": each} for each in openings]
        (plain, plain_games), (balanced, balanced_games) = map(measure, configs)
        print(
            f"| `{game}` | {plies} | `{'`, `'.join(agents)}` | {plain:.0f} | {balanced:.0f} "
            f"| {plain_games:.0f} | {balanced_games:.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
