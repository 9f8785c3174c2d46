"""Compares Connect Four, Othello, Breakthrough and Hex with other programs' versions of them."""

import argparse
import importlib
import os
import re
from pathlib import Path
from typing import Any

import harness
import openspiel
from harness import Comparison, Rates, positive_integer, positive_number

# The least ratios to OpenSpiel's rates that are aimed for.
PLAYOUT_TARGETS = {"connect_four": 50, "othello": 150, "breakthrough": 60, "hex": 150}
UCT_TARGET = 20
REASONERS = {"connect_four": "connect4", "othello": "reversi", "breakthrough": "breakthrough"}


def compare_with_openspiel(options: argparse.Namespace) -> None:
    pyspiel = importlib.import_module("pyspiel")

    def measure() -> Rates:
        return {
            f"{game}.{name}": rate
            for game in PLAYOUT_TARGETS
            for name, rate in openspiel.measure(pyspiel, game, options.seconds, 1000).items()
        }

    comparisons = [
        Comparison(f"{game}.{name}", f"{game}.{name}", target)
        for game, playout_target in PLAYOUT_TARGETS.items()
        for name, target in (("playouts", playout_target), ("mcts_iterations", UCT_TARGET))
    ]
    harness.compare_rates(options, "OpenSpiel", measure, comparisons)


def compare_python_game(options: argparse.Namespace) -> None:
    pyspiel = importlib.import_module("pyspiel")
    example = os.path.relpath(Path(__file__).parents[2] / "examples/games/connect_four.py")
    harness.compare_rates(
        options,
        "OpenSpiel",
        lambda: openspiel.measure(pyspiel, "connect_four", options.seconds, 1000),
        [
            Comparison(f"{example}.playouts", "playouts", 4),
            Comparison(f"{example}.mcts_iterations", "mcts_iterations"),
        ],
    )


def compare_with_reasoners(options: argparse.Namespace) -> None:
    def rate_of(program: str) -> float:
        milliseconds = str(round(1000 * options.seconds))
        output = harness.output_of([str(options.folder.resolve() / program), milliseconds])
        return float(re.findall(r"\(([\d.]+) plays/sec\)", output)[0])

    harness.compare_rates(
        options,
        "Regular Boardgames",
        lambda: {game: rate_of(program) for game, program in REASONERS.items()},
        [Comparison(f"{game}.playouts", game, 1) for game in REASONERS],
    )


def compare_batches(options: argparse.Namespace) -> None:
    os.environ["PITLAB_ISA"] = options.isa
    games = ["connect_four", "othello"]
    harness.compare_rates(
        options,
        "single playouts",
        lambda: options.pitlab.rates(options.pitlab_seconds, games),
        [Comparison(f"{game}.batch_playouts", f"{game}.playouts", 2) for game in games],
    )


def our_move_text(game: str, text: str) -> str:
    """Translates one of OpenSpiel's moves."""
    if game == "connect_four":
        return str(int(text[1:]) + 1)
    if game == "breakthrough":  # Its first player starts at the top.
        origin, target = (f"{text[i]}{9 - int(text[i + 1])}" for i in (0, 2))
        return origin + ("x" if text.endswith("*") else "-") + target
    return text


def play_game(name: str, agent: str, seed: int, milliseconds: float) -> float:
    """Plays from the start, in the seat that the seed's parity gives. Returns pitlab's score."""
    pyspiel, pitlab = map(importlib.import_module, ("pyspiel", "pitlab"))
    their_game, game = pyspiel.load_game(name), pitlab.Game(name)
    bot: Any = pyspiel.MCTSBot(
        their_game,
        pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=seed),
        uct_c=2,
        max_simulations=10**9,
        max_memory_mb=openspiel.TREE_LIMIT_MB,
        solve=True,
        seed=seed,
        verbose=False,
        max_wall_clock_time=milliseconds / 1000,
    )
    ours = pitlab.Agent(game, f"{agent},time_ms={milliseconds}", seed=seed)
    their_state, state = their_game.new_initial_state(), game.start()
    while not their_state.is_terminal():
        texts = {
            action: our_move_text(name, their_state.action_to_string(action))
            for action in their_state.legal_actions()
        }
        openspiel.require_equal("Legal moves", sorted(state.legal_moves), sorted(texts.values()))
        if their_state.current_player() == seed % 2:
            move = ours.search(state).move
            action = next(action for action, text in texts.items() if text == move)
        else:
            action = bot.step(their_state)
        their_state.apply_action(action)
        state = state.play(texts[action])
    return float(their_state.returns()[seed % 2] + 1) / 2


def play_matches(options: argparse.Namespace) -> None:
    rows = []
    for game in options.game or PLAYOUT_TARGETS:
        agent = f"{options.agent}:preset=strong-1"
        scores = [play_game(game, agent, seed, options.time_ms) for seed in range(options.games)]
        share = sum(scores) / len(scores)
        counts = [str(scores.count(score)) for score in (1, 0.5, 0)]
        rows.append([game, *counts, f"{share:.1%}", f"90% {harness.verdict(share >= 0.9)}"])
    harness.print_table([options.agent, "won", "drawn", "lost", "score", "target"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)

    def add_rates(name: str, text: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, parents=[harness.common_options()], help=text)
        harness.add_rate_options(command, peer_seconds=1)
        return command

    add_rates("openspiel", "playouts and UCT").set_defaults(compare=compare_with_openspiel)
    python = add_rates("python", "the Connect Four in Python; --pitlab is the package's command")
    python.set_defaults(compare=compare_python_game)
    reasoners = add_rates("reasoners", "playouts, to those of Regular Boardgames")
    reasoners.add_argument("folder", type=Path, help="has its built game-specific reasoners")
    reasoners.set_defaults(compare=compare_with_reasoners)
    batches = add_rates("batches", "batch playouts, to our single ones")
    batches.add_argument("--isa", default="avx2", help="(%(default)s)")
    batches.set_defaults(compare=compare_batches)
    match = commands.add_parser("match", help="a preset against OpenSpiel's MCTS; needs pitlab too")
    match.add_argument("--game", action="append", choices=PLAYOUT_TARGETS, help="(all four)")
    match.add_argument("--agent", choices=["alphabeta", "mcts"], default="alphabeta")
    match.add_argument("--games", type=positive_integer, default=100, help="(%(default)s)")
    match.add_argument("--time-ms", type=positive_number, default=20, help="(%(default)s)")
    match.set_defaults(compare=play_matches)
    options = parser.parse_args()
    options.compare(options)


if __name__ == "__main__":
    main()
