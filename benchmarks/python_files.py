"""Times a game and a search rule in Python. Run it with the package installed, and nothing else."""

import argparse
import functools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pitlab

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
GAME = EXAMPLES / "games/connect_four.py"
RULE = EXAMPLES / "search/ucb1_tuned.py"


def seconds_for(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def show(name: str, samples: list[float]) -> None:
    print(f"{name:56} {statistics.median(samples):5.2f} ({min(samples):.2f} to {max(samples):.2f})")


def compare_rules(name: str, repeats: int) -> None:
    game = pitlab.Game(name)
    agents = [
        pitlab.Agent(game, f"mcts:iterations=20000,selection={rule}")
        for rule in (RULE, "ucb1_tuned", "uct")
    ]
    times = [
        [seconds_for(functools.partial(agent.search, game.start())) for agent in agents]
        for _ in range(5 * repeats)
    ]
    show(f"{name}: Python's UCB1-Tuned to the built-in one", [t[1] / t[0] for t in times])
    show(f"{name}: the built-in UCB1-Tuned to plain UCT", [t[2] / t[1] for t in times])


def tournament(game: str, iterations: int, games: int) -> dict[str, object]:
    agents = [{"name": name, "type": "mcts", "iterations": iterations} for name in "ab"]
    return {"experiment": "tournament", "game": game, "agents": agents, "games_per_pairing": games}


def time_start(folder: Path, repeats: int) -> None:
    """Times the whole command for one pair of short games, so its report is included."""
    (folder / "start.json").write_text(json.dumps(tournament("game.py", 10, 2)))
    command = [sys.executable, "-m", "pitlab", "run", "start.json", "--overwrite"]
    environment = os.environ | {"PITLAB_CACHE": str(folder)}

    def run() -> None:
        subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)

    edited, unchanged = [], []
    for edit in range(repeats):
        text = GAME.read_text().replace("    length = 0\n", f"    length = 0 * {edit}\n")
        (folder / "game.py").write_text(text)
        edited.append(seconds_for(run))
        unchanged.append(seconds_for(run))
    show("seconds for a first run after an edit", edited)
    show("seconds for a run with nothing changed", unchanged)


def compare_threads(folder: Path, game: str, iterations: int, repeats: int) -> None:
    config = tournament(game, iterations, 400)

    def seconds_on(threads: int) -> float:
        run = functools.partial(pitlab.run, config, folder / "run", overwrite=True)
        return seconds_for(lambda: run(threads=threads))

    pitlab.Game(game)  # Compiling is not timed.
    ratios = [seconds_on(1) / seconds_on(2) for _ in range(repeats)]
    show(f"{Path(game).name}: a tournament on two threads to one", ratios)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    repeats = parser.parse_args().repeats
    for game in ("kalah", "connect_four", "hex"):
        compare_rules(game, repeats)
    with tempfile.TemporaryDirectory() as folder:
        time_start(Path(folder), repeats)
        compare_threads(Path(folder), str(GAME), 1000, repeats)
        # The built-in game, for about as long, shows what the machine allows.
        compare_threads(Path(folder), "connect_four", 4000, repeats)


if __name__ == "__main__":
    main()
