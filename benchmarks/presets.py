"""Tests each feature of the presets by SPRT, at equal time. Run it with nothing else running.

Each configs/strong/parts_*.json is a gauntlet of a preset against itself less one feature.
This script plays each pairing as an SPRT instead, and fails unless the preset passes them all.
"""

import argparse
from pathlib import Path
from typing import Any

from common import json_output, scratch_folder

CONFIGS = Path(__file__).parent.parent / "configs" / "strong"
# The Elo that a feature must gain. Near-perfect players of Jimafesosh differ by little.
ELO1 = {"jimafesosh": 1, "kalah": 5, "choko": 3}
MAX_GAMES = {"jimafesosh": 200_000, "kalah": 30_000, "choko": 12_000}


def sequential_test(pitlab: Path, gauntlet: dict[str, Any], opponent: dict[str, Any]) -> Any:
    game = gauntlet["game"][0]
    name = game.partition(":")[0]
    config = {
        "experiment": "sprt",
        "game": game,
        "agents": [gauntlet["agents"][0], opponent],
        "openings": gauntlet["openings"],
        "seed": gauntlet["seed"],
        "elo0": 0,
        "elo1": ELO1[name],
        "max_games": MAX_GAMES[name],
    }
    with scratch_folder(config) as folder:
        return json_output(pitlab, "run", folder / "run.json", "--out", folder / "run")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("configs", type=Path, nargs="*", default=sorted(CONFIGS.glob("parts_*")))
    parser.add_argument("--pitlab", type=Path, default=Path("build/pitlab"))
    options = parser.parse_args()
    failures = 0
    for path in options.configs:
        gauntlet = json_output(options.pitlab, "check", str(path))["config"]
        for opponent in gauntlet["agents"][1:]:
            summary = sequential_test(options.pitlab, gauntlet, opponent)
            lead = summary["pairings"][0]
            failures += summary["verdict"] != "H1"
            print(
                f"{path.stem:27} {opponent['name']:18} {summary['verdict']:9} {lead['elo']:+6.1f}"
                f" ({lead['elo_low']:+.1f} to {lead['elo_high']:+.1f}) {lead['games']:7} games",
                flush=True,
            )
    if failures:
        raise SystemExit(f"{failures} did not pass")


if __name__ == "__main__":
    main()
