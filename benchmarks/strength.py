"""Measures the searches' strength at equal time. Run it with nothing else running.

`release` plays this build against an earlier one, both as engines. `threads` plays a search on two
threads against the same search on one, which is given more time. That needs many slow games, so
`speedup` measures what the second thread adds to a search: its speed to a depth, or its iterations.
"""

import argparse
import random
import statistics
from pathlib import Path
from typing import Any

from common import json_output, run_experiment


def print_result(label: str, summary: Any) -> None:
    lead = summary["pairings"][0]
    print(
        f"| {label} | {lead['elo']:+.0f} ({lead['elo_low']:+.0f} to {lead['elo_high']:+.0f}) "
        f"| {lead['wins']}, {lead['draws']}, {lead['losses']} | {summary.get('verdict', '')}",
        flush=True,
    )


def against_release(options: argparse.Namespace) -> None:
    def engine(name: str, program: Path, game: str, preset: str) -> dict[str, Any]:
        command = [str(program.resolve()), "ugi", game, f"alphabeta:preset={preset}"]
        return {"name": name, "type": "ugi", "command": command, "time_ms": 1}

    for game, games in (("choko", 600), ("kalah", 2000)):
        for preset in ("strong-1b", "strong-1"):
            agents = [
                engine("this", options.pitlab, game, preset),
                engine("earlier", options.earlier, game, "strong-1"),
            ]
            config = {"game": game, "agents": agents}
            match = config | {"experiment": "tournament", "games_per_pairing": games}
            print_result(f"`{game}`, `{preset}`", run_experiment(options.pitlab, match))
            test = config | {"experiment": "sprt", "elo0": 25, "elo1": 35, "seed": 2}
            if preset == "strong-1b":
                print_result("its SPRT of 25 against 35", run_experiment(options.pitlab, test))


def two_threads(options: argparse.Namespace) -> None:
    agent = f"{options.search}:preset={options.preset}"
    config = {
        "experiment": "tournament",
        "game": options.game,
        "agents": [
            {"name": "two", "type": agent, "threads": 2, "time_ms": options.time_ms},
            {"name": "one", "type": agent, "time_ms": options.factor * options.time_ms},
        ],
        "games_per_pairing": options.games,
    }
    summary = run_experiment(options.pitlab, config, "--threads", "2")
    print_result(f"`{options.game}`, `{agent}`, against {options.factor} times the time", summary)


def random_line(program: Path, game: str, plies: int, rng: random.Random) -> str:
    moves = ""
    for _ in range(plies):
        moves += " " + rng.choice(json_output(program, "show", game, "--moves", moves)["legal"])
    return moves


def speedup(options: argparse.Namespace) -> None:
    def search(game: str, moves: str, agent: str) -> Any:
        return json_output(options.pitlab, "search", game, agent, "--moves", moves)

    rng = random.Random(1)
    for game, preset in (("choko", "strong-1b"), ("othello", "strong-1")):
        ratios: dict[str, list[float]] = {}
        for plies in [*range(4, 24)] * 2:
            moves = random_line(options.pitlab, game, plies, rng)
            agent = f"alphabeta:preset={preset}"
            depth = search(game, moves, f"{agent},time_ms=100")["depth"]
            one, two = (search(game, moves, f"{agent},depth={depth},threads={n}") for n in (1, 2))
            ratios.setdefault(agent, []).append(one["time_ms"] / two["time_ms"])
            for agent in ("mcts:preset=strong-1,time_ms=50", "mcts:time_ms=50"):
                one, two = (search(game, moves, f"{agent},threads={n}") for n in (1, 2))
                ratios.setdefault(agent, []).append(two["nodes"] / max(one["nodes"], 1))
        for agent, samples in ratios.items():
            print(f"| `{game}`, `{agent}` | {statistics.median(samples):.2f}× |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pitlab", type=Path, default=Path("build/pitlab"))
    commands = parser.add_subparsers(required=True)
    release = commands.add_parser("release")
    release.add_argument("earlier", type=Path)
    release.set_defaults(measure=against_release)
    threads = commands.add_parser("threads")
    threads.add_argument("game")
    threads.add_argument("search", choices=["alphabeta", "mcts"])
    threads.add_argument("--preset", default="strong-1")
    threads.add_argument("--time-ms", type=float, default=50)
    threads.add_argument("--factor", type=float, default=1.6)
    threads.add_argument("--games", type=int, default=100)
    threads.set_defaults(measure=two_threads)
    commands.add_parser("speedup").set_defaults(measure=speedup)
    options = parser.parse_args()
    options.measure(options)


if __name__ == "__main__":
    main()
