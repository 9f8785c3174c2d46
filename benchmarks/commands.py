"""Times whole commands, each from an empty cache. Run it with nothing else running."""

import argparse
import statistics
from pathlib import Path
from typing import Any

from common import measure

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pitlab", type=Path, default=Path("build/pitlab"))
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    solves = [(name, arguments, None) for name, arguments in SOLVES.items()]
    runs = [(name, ["run", "run.json"], config) for name, config in RUNS.items()]
    for name, arguments, config in solves + runs:
        samples = [measure(options.pitlab, arguments, config) for _ in range(options.repeats)]
        seconds, _, megabytes = map(statistics.median, zip(*samples, strict=True))
        print(f"| {name} | {seconds:.2f} s | {megabytes:.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
