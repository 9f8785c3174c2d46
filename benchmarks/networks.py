"""Prints the strength table of docs/learning.md. Run it with nothing else running."""

import argparse
import csv
from pathlib import Path

from common import json_output, scratch_folder

RULE_SETS = ("choko", "choko:double_capture=true", "kalah")
# The search, its milliseconds per move, and the number of games, which is multiplied by 4 in Kalah.
MATCHES = (("alphabeta", 1, 600), ("alphabeta", 20, 60), ("mcts", 1, 200))


def match(program: str, game: str, search: str, time_ms: float, games: int) -> tuple[str, float]:
    """Returns strong-2's Elo lead over strong-1, and the ratio of their nodes per second."""
    config = {
        "experiment": "tournament",
        "game": game,
        "agents": [f"{search}:preset=strong-{n},cpu_ms={time_ms}" for n in (2, 1)],
        "games_per_pairing": games * (4 if game == "kalah" else 1),
    }
    with scratch_folder(config) as folder:
        summary = json_output(program, "run", folder / "run.json", "--out", folder / "run")
        effort = csv.DictReader(Path(folder, "run/effort.csv").read_text().splitlines())
        new, old = (float(row["nodes_per_move"]) / float(row["ms_per_move"]) for row in effort)
    lead = "{elo:+.0f} ({elo_low:+.0f} to {elo_high:+.0f})".format(**summary["pairings"][0])
    return lead, new / old


def mistakes(program: str, game: str, preset: str) -> int:
    phases = json_output(program, "suite", game, f"alphabeta:preset={preset},cpu_ms=1")["phases"]
    return sum(phase["draws_thrown"] + phase["wins_thrown"] for phase in phases)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=RULE_SETS)
    parser.add_argument("--pitlab", default="build/pitlab")
    options = parser.parse_args()
    for game in options.games:
        leads, speeds = zip(*(match(options.pitlab, game, *one) for one in MATCHES), strict=True)
        presets = () if game == "kalah" else ("strong-2", "strong-1")
        thrown = " against ".join(str(mistakes(options.pitlab, game, p)) for p in presets)
        print(f"| `{game}` | {' | '.join(leads)} | {speeds[0]:.0%} | {thrown} |", flush=True)


if __name__ == "__main__":
    main()
