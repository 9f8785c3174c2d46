"""Solves the small boards whose values are published, and times each. It takes 20 minutes.

docs/findings.md gives the sources.
"""

import argparse
import json
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

Solution = dict[str, Any]
Published = tuple[str, Callable[[Solution], object], object]  # The rules, a reader, its answer.


def winner(solution: Solution) -> object:
    return solution["winner"]


def margin(solution: Solution) -> object:
    return solution["margin"]


def winning_moves(solution: Solution) -> object:
    return sum(move["winner"] == 1 for move in solution["moves"])


def winner_by_column(solution: Solution) -> object:
    return [move["winner"] for move in sorted(solution["moves"], key=lambda move: move["move"])]


def boards(game: str, sizes: str, won_by: int) -> list[Published]:
    """`sizes` are written as columns x rows, and `won_by` is 0 for a draw."""
    pairs = (size.split("x") for size in sizes.split())
    return [(f"{game}:columns={columns},rows={rows}", winner, won_by) for columns, rows in pairs]


VALUES: list[Published] = [
    *boards("connect_four", "4x4 5x4 4x5 5x5 7x5", won_by=0),
    *boards("connect_four", "6x4 6x6", won_by=2),
    ("connect_four", winner, 1),
    ("connect_four", winner_by_column, [2, 2, 0, 1, 0, 2, 2]),
    ("othello:size=4", margin, -10),
    ("othello:size=6", margin, -4),
    *boards("breakthrough", "2x6 3x6", won_by=1),
    *boards("breakthrough", "2x5 3x5 4x5 3x7 5x5", won_by=2),
    *((f"hex:size={size}", winning_moves, n) for size, n in [(3, 5), (4, 4), (5, 13), (6, 24)]),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefixes", nargs="*", default=[""], help="of the rule sets to solve")
    parser.add_argument("--pitlab", type=Path, default=Path("build/pitlab"))
    parser.add_argument("--seconds", type=float, default=600, help="for each (%(default)s)")
    options = parser.parse_args()
    for rules, read, published in VALUES:
        if not rules.startswith(tuple(options.prefixes)):
            continue
        command = [options.pitlab, "solve", rules, "--nodes", "1e15", "--json"]
        if read in (winner, margin):
            command.append("--value-only")
        start = time.perf_counter()
        try:
            done = subprocess.run(command, capture_output=True, check=True, timeout=options.seconds)
        except subprocess.TimeoutExpired:
            print(f"{rules:32} {read.__name__} not reached in {options.seconds:.0f} s", flush=True)
            continue
        seconds = time.perf_counter() - start
        found = read(json.loads(done.stdout))
        if found != published:
            raise SystemExit(f"{rules}: {read.__name__} is {found}, but {published} is published")
        print(f"{rules:32} {read.__name__} {found}, in {seconds:.2f} s", flush=True)


if __name__ == "__main__":
    main()
