"""Prints the exact numbers on Choko in docs/findings.md. Its argument is the pitlab program."""

import csv
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

DATA = Path(__file__).resolve().parents[1] / "data" / "choko"
GAMES = {"single": "choko", "double": "choko:double_capture=true"}
MATERIAL = [(8, 4), (4, 8), (0, 12), (0, 8), (0, 4)]  # Sticks in hand, and on the board.
SEARCHES = [(preset, nodes) for nodes in (100, 1000, 10000) for preset in ("strong-1", "strong-2")]
RESULTS = ("wins", "draws", "losses")


def json_output(*arguments: str) -> Any:
    return json.loads(subprocess.check_output([sys.argv[1], *arguments, "--json"]))


def print_counts(name: str) -> None:
    with (DATA / f"{name}_counts.csv").open(newline="") as file:
        rows = {
            (int(row["hand"]), int(row["mover"]), int(row["opponent"])): row
            for row in csv.DictReader(file)
        }

    def shares(*key: int) -> str:
        wins, draws, losses = (int(rows[key[0], key[1], key[2]][result]) for result in RESULTS)
        return ", ".join(f"{100 * part / (wins + draws + losses):.1f}" for part in (wins, losses))

    for result in RESULTS:
        print(f"Player 1 {result} with", [n for n in range(1, 13) if rows[n, 0, 0][result] == "1"])
    print("In hand, on the board; % that the mover wins and loses when level, one up, one down")
    for hand, n in MATERIAL:
        level, ahead, behind = shares(hand, n, n), shares(hand, n, n - 1), shares(hand, n - 1, n)
        print(hand, n, level, ahead, behind, sep=" | ")
    print("Hand, sticks, wins that come too late, the longest of them, and its position")
    for key, row in rows.items():
        if row["late_wins"] != "0":
            print(key, row["late_wins"], row["longest_late_win"], row["longest_position"])
    longest = max(int(row["longest_win"]) for (hand, _, _), row in rows.items() if hand)
    print("Longest with sticks in hand:", longest)


def print_suite(game: str) -> None:
    print("The preset, and its nodes a move; for each phase, the results thrown away")
    for preset, nodes in SEARCHES:
        phases = json_output("suite", game, f"alphabeta:preset={preset},table_mb=1,nodes={nodes}")[
            "phases"
        ]
        cells = [f"{p['phase']} {p['draws_thrown'] + p['wins_thrown']}" for p in phases]
        print(preset, nodes, *cells, sep=" | ")


def main() -> None:
    for name, game in GAMES.items():
        print(f"\n{game}")
        print_counts(name)
        print_suite(game)


if __name__ == "__main__":
    main()
