"""Compares learning with OpenSpiel's. Needs the pitlab package, and
`pip install open_spiel jax flax optax chex`."""

import argparse
import contextlib
import importlib
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from harness import positive_integer, positive_number
from openspiel import PIT_OF_HOLE

if TYPE_CHECKING:
    import pitlab

# Other settings are OpenSpiel's defaults. Its default network would see far fewer games on a CPU.
ALPHA_ZERO_FLAGS = (
    "--game=mancala --nn_model=mlp --nn_width=128 --nn_depth=2 --actors=1 --evaluators=0 "
    "--checkpoint_freq=1 --max_steps=0"
)
HOLE_OF_PIT = {pit: hole for hole, pit in PIT_OF_HOLE.items()}


def import_openspiel(module: str) -> Any:
    return importlib.import_module(module if module == "pyspiel" else f"open_spiel.python.{module}")


def processor_seconds(session: int) -> float:
    """The CPU time that the live processes of a Unix session have used."""
    ticks = 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            fields = path.read_text().rpartition(")")[2].split()
            if int(fields[3]) == session:
                ticks += int(fields[11]) + int(fields[12])  # User time and system time.
    return ticks / os.sysconf("SC_CLK_TCK")


def train(options: argparse.Namespace) -> None:
    command = [sys.executable, "-m", "open_spiel.python.examples.alpha_zero"]
    command += [*ALPHA_ZERO_FLAGS.split(), f"--path={options.folder.absolute()}"]
    with subprocess.Popen(command, start_new_session=True) as process:
        try:
            while process.poll() is None and processor_seconds(process.pid) < 60 * options.minutes:
                time.sleep(1)
        finally:
            os.killpg(process.pid, signal.SIGKILL)


class AlphaZero:
    """A pitlab agent that plays by OpenSpiel's AlphaZero search, with its last checkpoint."""

    def __init__(self, folder: Path) -> None:
        trainer = import_openspiel("algorithms.alpha_zero.alpha_zero")
        config = trainer.Config(**json.loads((folder / "config.json").read_text()))
        steps = (path.name.removeprefix("checkpoint-") for path in folder.glob("checkpoint-*"))
        model = trainer._init_model_from_config(config)
        model.load_checkpoint(max(int(step) for step in steps if step.isdigit()))
        self.game = import_openspiel("pyspiel").load_game("mancala")
        evaluator = trainer.evaluator_lib.AlphaZeroEvaluator(self.game, model)
        self.bot = trainer._init_bot(config, self.game, evaluator, True)
        self.bot.step(self.game.new_initial_state())  # JAX compiles the model on first use.

    def choose(self, _state: "pitlab.State", turn: "pitlab.Turn") -> str:
        state = self.game.new_initial_state()
        for move in turn.moves:
            state.apply_action(PIT_OF_HOLE[move])
        return HOLE_OF_PIT[self.bot.step(state)]


def match(options: argparse.Namespace) -> None:
    """OpenSpiel's search has no time limit, so pitlab is given its mean time per move."""
    import pitlab

    theirs = AlphaZero(options.folder)

    def play(ours: str, games: int) -> pitlab.Run:
        config = {
            "experiment": "tournament",
            "game": "kalah",
            "agents": [ours, "alphazero"],
            "games_per_pairing": games,
        }
        out = tempfile.mkdtemp(dir=scratch)
        return pitlab.run(config, out, agents={"alphazero": lambda: theirs}, threads=1)

    with tempfile.TemporaryDirectory() as scratch:
        effort = play("random", 2)["effort"].set_index("agent")
        time_ms = effort["ms_per_move"]["alphazero"]
        run = play(
            f"alphabeta:preset=strong-2,endgame_tables=0,time_ms={time_ms:.1f}", options.games
        )
        print(run, run["effort"], sep="\n")


def vector_rates(_options: argparse.Namespace) -> None:
    """Both sides play random legal actions, and give observations and the legal actions."""
    import pitlab

    def our_rate() -> float:
        env = pitlab.VectorEnv("kalah", 4096)
        env.reset()
        start = time.perf_counter()
        for _ in range(2000):
            env.step(env.sample())
        return 2000 * env.count / (time.perf_counter() - start)

    def their_rate() -> float:
        games = [import_openspiel("rl_environment").Environment("mancala") for _ in range(256)]
        env = import_openspiel("vector_env").SyncVectorEnv(games)
        steps = env.reset()
        start = time.perf_counter()
        for _ in range(200):
            legal = (step.observations["legal_actions"][step.current_player()] for step in steps)
            actions = [SimpleNamespace(action=random.choice(choices)) for choices in legal]
            steps = env.step(actions, reset_if_done=True)[0]
        return 200 * len(games) / (time.perf_counter() - start)

    samples = sorted(((our_rate(), their_rate()) for _ in range(5)), key=lambda t: t[0] / t[1])
    ours, theirs = samples[len(samples) // 2]
    print(f"Steps a second: pitlab {ours:,.0f}, OpenSpiel {theirs:,.0f}: {ours / theirs:.0f} times")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    training = commands.add_parser("train", help="trains their AlphaZero into a folder")
    training.add_argument("--minutes", type=positive_number, default=20, help="of processor time")
    playing = commands.add_parser("match", help="plays it against the shipped network")
    playing.add_argument("--games", type=positive_integer, default=20)
    for command, work in ((training, train), (playing, match)):
        command.add_argument("folder", type=Path)
        command.set_defaults(work=work)
    commands.add_parser("vector", help="the vector environments").set_defaults(work=vector_rates)
    options = parser.parse_args()
    options.work(options)


if __name__ == "__main__":
    main()
