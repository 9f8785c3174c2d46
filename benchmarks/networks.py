"""Prints the strength table of docs/learning.md. Run it with nothing else running."""

import argparse
import csv
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

RULE_SETS = ("choko", "choko:double_capture=true", "kalah")
# The search, its time a move, and its games. Kalah gets four times as many.
MATCHES = (("alphabeta", 1, 600), ("alphabeta", 20, 60), ("mcts", 1, 200))


def ask(program: str, *arguments: str) -> Any:
    return json.loads(subprocess.check_output([program, *arguments, "--json"]))


def match(program: str, game: str, search: str, time_ms: float, games: int) -> tuple[str, float]:
    """The lead of strong-2, and its share of strong-1's nodes a second."""
    config = {
        "experiment": "tournament",
        "game": game,
        "agents": [f"{search}:preset=strong-{n},cpu_ms={time_ms}" for n in (2, 1)],
        "games_per_pairing": games * (4 if game == "kalah" else 1),
    }
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "match.json").write_text(json.dumps(config))
        lead = ask(program, "run", f"{folder}/match.json", "--out", f"{folder}/run")["pairings"][0]
        effort = csv.DictReader(Path(folder, "run/effort.csv").read_text().splitlines())
        new, old = (float(row["nodes_per_move"]) / float(row["ms_per_move"]) for row in effort)
    return "{elo:+.0f} ({elo_low:+.0f} to {elo_high:+.0f})".format(**lead), new / old


def mistakes(program: str, game: str, preset: str) -> int:
    phases = ask(program, "suite", game, f"alphabeta:preset={preset},cpu_ms=1")["phases"]
    return sum(phase["draws_thrown"] + phase["wins_thrown"] for phase in phases)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=RULE_SETS)
    parser.add_argument("--pitlab", default="build/pitlab")
    options = parser.parse_args()
    for game in options.games:
        leads, speeds = zip(*(match(options.pitlab, game, *one) for one in MATCHES), strict=True)
        counts = [
            mistakes(options.pitlab, game, p) for p in ("strong-2", "strong-1") if game != "kalah"
        ]
        thrown = " against ".join(map(str, counts))
        print(f"| `{game}` | {' | '.join(leads)} | {speeds[0]:.0%} | {thrown} |", flush=True)


if __name__ == "__main__":
    main()
