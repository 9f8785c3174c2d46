"""Compares the steps per second of VectorEnv with those of a Python loop over State."""

import statistics
import time

import pitlab


def loop_rate(game: pitlab.Game, steps: int = 100_000) -> float:
    state = game.start()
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


def main() -> None:
    for game in map(pitlab.Game, ("choko", "kalah", "jimafesosh:max_rounds=1")):
        samples = [(vector_rate(game), loop_rate(game)) for _ in range(5)]
        vector, loop = map(statistics.median, zip(*samples, strict=True))
        ratio = statistics.median(fast / slow for fast, slow in samples)
        print(f"| `{game}` | {vector / 1e6:.1f} million | {loop:,.0f} | {ratio:.0f}× |")


if __name__ == "__main__":
    main()
