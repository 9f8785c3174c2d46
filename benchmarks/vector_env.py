"""Compares the steps per second of VectorEnv with those of a Python loop over State."""

import argparse
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import pitlab


def loop_rate(game: pitlab.Game, steps: int = 100_000) -> float:
    state = game.start()
    state.observation()  # The first call imports NumPy.
    start = time.perf_counter()
    for seed in range(steps):
        state = state.play(state.random_move(seed))
        if state.is_over:
            state = game.start()
        state.observation()
        state.legal_mask()
    return steps / (time.perf_counter() - start)


def vector_rate(game: pitlab.Game, steps: int = 1000) -> float:
    env = pitlab.VectorEnv(game, 4096)
    env.reset()
    start = time.perf_counter()
    for _ in range(steps):
        env.step(env.sample())
    return steps * env.count / (time.perf_counter() - start)


def earlier_loop_rate(package_folder: Path, game: pitlab.Game) -> float:
    code = "import sys, pitlab, vector_env; print(vector_env.loop_rate(pitlab.Game(sys.argv[1])))"
    path = os.pathsep.join(map(str, (package_folder, Path(__file__).parent)))
    command = [sys.executable, "-c", code, str(game)]
    return float(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": path}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--earlier", type=Path, help="has another release's package, for the loop")
    earlier = parser.parse_args().earlier
    for game in map(pitlab.Game, ("choko", "kalah", "jimafesosh:max_rounds=1", "oware", "mancala")):
        samples = [
            (vector_rate(game), earlier_loop_rate(earlier, game) if earlier else loop_rate(game))
            for _ in range(5)
        ]
        vector, loop = map(statistics.median, zip(*samples, strict=True))
        ratio = statistics.median(fast / slow for fast, slow in samples)
        print(f"| `{game}` | {vector / 1e6:.1f} million | {loop:,.0f} | {ratio:.0f}× |")


if __name__ == "__main__":
    main()
