"""Compares the playout rate of the general mancala code with that of each game's own code."""

import statistics
import sys

from common import json_output

PAIRS = (
    ("mancala:like=kalah", "kalah"),
    ("mancala:like=jimafesosh", "jimafesosh:gambit=never,max_rounds=1"),
)


def main() -> None:
    program = sys.argv[1] if len(sys.argv) > 1 else "build/pitlab"
    for pair in PAIRS:
        runs = [json_output(program, "bench", *pair, "--seconds", "2")["rates"] for _ in range(5)]
        rates = [[run[f"{rules}.playouts"] for rules in pair] for run in runs]
        share = statistics.median(general / tuned for general, tuned in rates)
        rate = statistics.median(general for general, _ in rates)
        print(f"{pair[0]}: {rate:,.0f} a second, {share:.0%} of {pair[1]}")


if __name__ == "__main__":
    main()
