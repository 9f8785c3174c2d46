"""Times pitlab's solver beside Pascal Pons's, on his test positions and on the empty board.

Both find only whether a position is won, drawn or lost, on one thread and without a book. Each set
is one run of each program. A line of the suite is JSON: the `set`, the `moves`, and `results`,
which has W, D or L for each column, or - for a full one.
"""

import argparse
import json
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from harness import positive_integer, print_table, verdict

TARGET_RATIO = 1.5


def solve(command: list[str], move_lists: list[str]) -> tuple[list[int], float]:
    """Returns the sign of each value, and the seconds taken."""
    # Pons's solver would load a book from its working folder.
    with tempfile.TemporaryDirectory() as empty:
        start = time.perf_counter()
        lines = "".join(f"{moves}\n" for moves in move_lists)
        done = subprocess.run(
            command, input=lines, cwd=empty, capture_output=True, text=True, check=True
        )
        seconds = time.perf_counter() - start
    values = [int(line.split()[-1]) for line in done.stdout.splitlines()]
    return [(value > 0) - (value < 0) for value in values], seconds


def read_sets(suite: Path) -> dict[str, list[tuple[str, int]]]:
    sets = defaultdict(list)
    for line in suite.read_text().splitlines():
        row = json.loads(line)
        value = max("LDW".index(result) for result in row["results"].replace("-", "")) - 1
        sets[row["set"]].append((row["moves"], value))
    return {**sets, "the empty board": [("", 1)]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pons", type=Path, help="his program, c4solver")
    parser.add_argument("suite", type=Path)
    parser.add_argument("--ours", type=Path, default=Path("build/solver_benchmark"))
    parser.add_argument("--positions", type=positive_integer, default=100, help="of each set")
    options = parser.parse_args()
    rows = []
    for name, positions in read_sets(options.suite).items():
        move_lists = [moves for moves, _ in positions[: options.positions]]
        expected = [value for _, value in positions[: options.positions]]
        ours, our_seconds = solve([str(options.ours.resolve()), "connect_four"], move_lists)
        theirs, their_seconds = solve([str(options.pons.resolve()), "-w"], move_lists)
        if not ours == theirs == expected:
            raise SystemExit(f"{name}: pitlab has {ours}, Pons {theirs} and the suite {expected}")
        ratio = our_seconds / their_seconds
        seconds = [f"{our_seconds:.3f}", f"{their_seconds:.3f}"]
        rows.append([name, *seconds, f"{ratio:.2f}", verdict(ratio <= TARGET_RATIO)])
    print_table(["seconds; all values agree", "pitlab", "Pons", "ratio", "target"], rows)


if __name__ == "__main__":
    main()
