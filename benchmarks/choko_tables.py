"""Times Choko's endgame tables against an earlier build's. Run it with nothing else running."""

import argparse
import math
from pathlib import Path

from common import measure

GAMES = 100


def endings_up_to_symmetry(sticks: int) -> float:
    """Estimates the positions with at most `sticks` pieces, given the board's 8 symmetries."""
    return sum(
        math.comb(25, mover) * math.comb(25 - mover, opponent) / 8
        for mover in range(1, 13)
        for opponent in range(1, min(12, sticks - mover) + 1)
    )


def perfect_games_per_second(program: Path, game: str) -> float:
    config = {
        "experiment": "analysis",
        "game": game,
        "agents": ["perfect"],
        "games_per_pairing": GAMES,
    }
    arguments = ["run", "run.json", "--threads", "1"]
    return GAMES / measure(program, arguments, config, empty_cache=False).wall_seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("earlier", type=Path, help="the earlier pitlab")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument(
        "--sticks", type=int, help="also time the endings up to this number of sticks"
    )
    parser.add_argument("--perfect", metavar="GAME", help="also play this; it needs its tables")
    options = parser.parse_args()
    program = options.build / "pitlab"
    builds = [("earlier", options.earlier, 8), ("this", program, 8)]
    if options.sticks:
        builds.append(("this", program, options.sticks))
    for name, path, sticks in builds:
        wall, cpu, _ = measure(path, ["solve", "choko", "--endings", str(sticks)])
        nanoseconds = 1e9 * cpu / endings_up_to_symmetry(sticks)
        print(f"{name}, endings to {sticks}: {wall:.1f} s, {nanoseconds:.0f} core-ns a position")
    for game in ("choko", "choko:double_capture=true"):
        print(f"solve {game}, empty cache: {measure(program, ['solve', game]).wall_seconds:.2f} s")
    if options.perfect:
        rate = perfect_games_per_second(program, options.perfect)
        print(f"perfect against itself, one thread: {rate:.1f} games a second")


if __name__ == "__main__":
    main()
