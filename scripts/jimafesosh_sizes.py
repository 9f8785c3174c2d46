"""Prints the table in docs/findings.md of Jimafesosh's exact margin, by holes and counters."""

import argparse
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

HOLES = range(2, 10)
COUNTERS = range(1, 13)


def margin(program: str, nodes: int, holes: int, counters: int) -> int | None:
    rules = f"mancala:like=jimafesosh,holes={holes},counters={counters}"
    command = [program, "search", rules, f"perfect:solver_nodes={nodes},memory_mb=2048", "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if "too large" in done.stderr:
        return None
    done.check_returncode()
    return round(float(json.loads(done.stdout)["value"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pitlab")
    parser.add_argument("--nodes", type=int, default=100_000_000, help="for each board")
    options = parser.parse_args()

    def row(holes: int) -> str:
        """One row of the table, which ends at the first board that is too large to solve."""
        cells = []
        for counters in COUNTERS:
            if (found := margin(options.pitlab, options.nodes, holes, counters)) is None:
                break
            cells.append(f"{found:+}".replace("-", "−") if found else "0")
        return f"| {holes} | {' | '.join(cells + [''] * (len(COUNTERS) - len(cells)))} |"

    print(f"| Holes | {' | '.join(map(str, COUNTERS))} |\n{'|--:' * (len(COUNTERS) + 1)}|")
    with ThreadPoolExecutor(2) as pool:
        for line in pool.map(row, HOLES):
            print(line, flush=True)


if __name__ == "__main__":
    main()
