"""Compares VectorEnv with OpenSpiel's. Needs the pitlab package, and `pip install open_spiel`.

Both sides play random legal actions, and give observations and the legal actions.
"""

import argparse
import importlib
import random
import time
from types import SimpleNamespace


def our_rate() -> float:
    import pitlab

    env = pitlab.VectorEnv("kalah", 4096)
    env.reset()
    start = time.perf_counter()
    for _ in range(2000):
        env.step(env.sample())
    return 2000 * env.count / (time.perf_counter() - start)


def their_rate() -> float:
    single = importlib.import_module("open_spiel.python.rl_environment")
    vector = importlib.import_module("open_spiel.python.vector_env")
    games = [single.Environment("mancala") for _ in range(256)]
    env = vector.SyncVectorEnv(games)
    steps = env.reset()
    start = time.perf_counter()
    for _ in range(200):
        legal = (step.observations["legal_actions"][step.current_player()] for step in steps)
        actions = [SimpleNamespace(action=random.choice(choices)) for choices in legal]
        steps = env.step(actions, reset_if_done=True)[0]
    return 200 * len(games) / (time.perf_counter() - start)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    samples = sorted(((our_rate(), their_rate()) for _ in range(5)), key=lambda t: t[0] / t[1])
    ours, theirs = samples[len(samples) // 2]
    print(f"Steps a second: pitlab {ours:,.0f}, OpenSpiel {theirs:,.0f}: {ours / theirs:.0f} times")


if __name__ == "__main__":
    main()
