"""Times Choko's tables against an earlier build's. Run it with nothing else running."""

import argparse
import json
import math
import os
import resource
import subprocess
import tempfile
import time
from pathlib import Path

GAMES = 100


def timed(command: list[str], cache: str | None) -> tuple[float, float]:
    """The wall time and the processor time."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    start = time.perf_counter()
    environment = {**os.environ, "PITLAB_CACHE": cache} if cache else None
    subprocess.run(command, env=environment, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    processor = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return time.perf_counter() - start, processor


def from_nothing(program: Path, *arguments: str) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as cache:
        return timed([str(program), "solve", *arguments], cache)


def endings_up_to_symmetry(sticks: int) -> float:
    return sum(
        math.comb(25, mover) * math.comb(25 - mover, opponent) / 8
        for mover in range(1, 13)
        for opponent in range(1, min(12, sticks - mover) + 1)
    )


def perfect_games_a_second(program: Path, game: str) -> float:
    config = {
        "experiment": "analysis",
        "game": game,
        "agents": ["perfect"],
        "games_per_pairing": GAMES,
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "perfect.json")
        path.write_text(json.dumps(config))
        command = [str(program), "run", str(path), "--out", f"{folder}/run", "--threads", "1"]
        return GAMES / timed(command, None)[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("earlier", type=Path, help="the earlier pitlab")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--sticks", type=int, help="also time the endings up to so many sticks")
    parser.add_argument("--perfect", metavar="GAME", help="also play this; it needs its tables")
    options = parser.parse_args()
    program = options.build / "pitlab"
    builds = [("earlier", options.earlier, 8), ("this", program, 8)]
    if options.sticks:
        builds.append(("this", program, options.sticks))
    for name, path, sticks in builds:
        wall, processor = from_nothing(path, "choko", "--endings", str(sticks))
        nanoseconds = 1e9 * processor / endings_up_to_symmetry(sticks)
        print(f"{name}, endings to {sticks}: {wall:.1f} s, {nanoseconds:.0f} core-ns a position")
    for game in ("choko", "choko:double_capture=true"):
        print(f"solve {game}, empty cache: {from_nothing(program, game)[0]:.2f} s")
    if options.perfect:
        rate = perfect_games_a_second(program, options.perfect)
        print(f"perfect against itself, one thread: {rate:.1f} games a second")


if __name__ == "__main__":
    main()
