"""Prints the tables of docs/strength.md for the preset strong-3. Run it with nothing else running.

It fails unless strong-3 beats the preset before it by SPRT, for each search in each rule set.
"""

import argparse
from typing import Any

from common import json_output, run_experiment

# For each rule set: the preset before strong-3, and the milliseconds a move and the games of the
# match against strong-1.
RULE_SETS = {
    "choko": ("strong-2", 1, 600),
    "choko:double_capture=true": ("strong-2", 1, 600),
    "kalah": ("strong-2", 1, 2000),
    "connect_four": ("strong-1", 5, 400),
    "othello": ("strong-1", 5, 200),
    "breakthrough": ("strong-1", 5, 200),
    "hex": ("strong-1", 5, 200),
}

NO_LIMIT = 2400  # The end of an Elo interval that the games do not limit.


def play(program: str, config: dict[str, Any], search: str, opponent: str, ms: float) -> Any:
    agents = [f"{search}:preset={preset},cpu_ms={ms}" for preset in ("strong-3", opponent)]
    return run_experiment(program, config | {"agents": agents})


def elo_text(summary: Any) -> str:
    lead = summary["pairings"][0]
    if lead["elo_high"] is None or lead["elo_high"] >= NO_LIMIT:
        return f"over {lead['elo_low']:+.0f}"
    return "{elo:+.0f} ({elo_low:+.0f} to {elo_high:+.0f})".format(**lead)


def mistakes(program: str, game: str, agent: str) -> int:
    phases = json_output(program, "suite", game, f"{agent},cpu_ms=1")["phases"]
    return sum(phase["draws_thrown"] + phase["wins_thrown"] for phase in phases)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(RULE_SETS), metavar="game")
    parser.add_argument("--pitlab", default="build/pitlab")
    options = parser.parse_args()
    failures = 0
    for game in options.games:
        before, ms, games = RULE_SETS[game]
        sprt = {"experiment": "sprt", "game": game, "elo0": 0, "elo1": 10, "max_games": 20_000}
        match = {"experiment": "tournament", "game": game, "games_per_pairing": games}
        for search in ("alphabeta", "mcts"):
            test = play(options.pitlab, sprt, search, before, 1)
            failures += test["verdict"] != "H1"
            lead = elo_text(play(options.pitlab, match, search, "strong-1", ms))
            line = f"{game} {search}: {lead} at {ms} ms; {test['verdict']} against {before}"
            line += f", {elo_text(test)} in {test['games']} games"
            if game.startswith("choko"):
                new, old = (
                    mistakes(options.pitlab, game, f"{search}:preset=strong-{n}") for n in (3, 1)
                )
                line += f"; {new} mistakes against {old}"
            print(line, flush=True)
    if failures:
        raise SystemExit(f"{failures} did not pass")


if __name__ == "__main__":
    main()
