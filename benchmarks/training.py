"""Measures a training with the default settings. Run it with nothing else running.

`strength` trains, and then plays the trained agent against another at equal processor time.
`threads` times the same training on one thread and on two, from start to end.
"""

import argparse
import statistics
from pathlib import Path

from common import json_output, measure, run_experiment, scratch_folder


def strength(options: argparse.Namespace, config: dict[str, object]) -> None:
    with scratch_folder(config) as folder:
        trained = json_output(options.pitlab, "run", folder / "run.json", "--out", folder / "run")
        match = {
            "experiment": "tournament",
            "game": options.game,
            "agents": [{"file": str(folder / "run" / "trained_agent.json")}, options.opponent],
            "budget": {"cpu_ms": options.ms},
            "games_per_pairing": options.match_games,
        }
        lead = run_experiment(options.pitlab, match)["pairings"][0]
    print(
        f"After {trained['learning'][-1]['cpu_s']:.0f} s of processor time, it scores "
        f"{lead['score']:.1%} ({lead['score_low']:.1%} to {lead['score_high']:.1%})."
    )


def threads(options: argparse.Namespace, config: dict[str, object]) -> None:
    def seconds(count: int) -> float:
        arguments = ["run", "run.json", "--threads", str(count)]
        return measure(options.pitlab, arguments, config, empty_cache=False).wall_seconds

    times = [(seconds(1), seconds(2)) for _ in range(options.repeats)]
    print(", ".join(f"{one:.1f} s against {two:.1f} s" for one, two in times))
    print(
        f"Two threads are {statistics.median(one / two for one, two in times):.2f} times as fast."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["strength", "threads"])
    parser.add_argument("game")
    parser.add_argument("max_games", type=int)
    parser.add_argument("--opponent", default="alphabeta:preset=strong-1")
    parser.add_argument("--ms", type=float, default=5, help="processor time a move")
    parser.add_argument("--match-games", type=int, default=200)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--pitlab", type=Path, default=Path("build/pitlab"))
    options = parser.parse_args()
    if options.game.endswith(".py"):
        options.game = str(Path(options.game).resolve())
    config = {"experiment": "train", "game": options.game, "max_games": options.max_games}
    (strength if options.what == "strength" else threads)(options, config)


if __name__ == "__main__":
    main()
