"""Compares pitlab's Kalah and Oware with OpenSpiel's. Needs `pip install open_spiel`."""

import argparse
import importlib
import importlib.metadata
import math
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import harness
from harness import Comparison, Pitlab, Rates, positive_integer, read_table

TARGET_RATIO = 20
TARGET_OWARE_RATIO = 10
SIMULATIONS = 10_000  # The size of `pitlab bench`'s searches.
# OpenSpiel's returns span [-1, 1], twice our range, so this is our exploration of sqrt(2).
EXPLORATION = 2 * math.sqrt(2)
TREE_LIMIT_MB = 1000

# OpenSpiel numbers the stores along with the holes.
STORE_PITS = (7, 0)
PIT_OF_HOLE = {str(hole): hole if hole <= 6 else hole + 1 for hole in range(1, 13)}


def rate_of(seconds: float, work: Callable[[], int]) -> float:
    done = 0
    start = time.perf_counter()
    while done == 0 or time.perf_counter() - start < seconds:
        done += work()
    return done / (time.perf_counter() - start)


def measure(pyspiel: Any, name: str, seconds: float, rollouts_a_call: int = 10_000) -> Rates:
    game = pyspiel.load_game(name)
    start = game.new_initial_state()

    def searcher(simulations: int, rollouts: int) -> Callable[[], int]:
        bot = pyspiel.MCTSBot(
            game,
            pyspiel.RandomRolloutEvaluator(n_rollouts=rollouts, seed=1),
            uct_c=EXPLORATION,
            max_simulations=simulations,
            max_memory_mb=TREE_LIMIT_MB,
            solve=False,
            seed=1,
            verbose=False,
        )
        return lambda: int(bot.mcts_search(start).explore_count) * rollouts

    # Python cannot call the evaluator itself, but a search of one simulation does nothing
    # except evaluate the root.
    return {
        "playouts": rate_of(seconds, searcher(1, rollouts_a_call)),
        "mcts_iterations": rate_of(seconds, searcher(SIMULATIONS, 1)),
    }


def compare_speed(pyspiel: Any, options: argparse.Namespace) -> None:
    def measure_both() -> Rates:
        oware = measure(pyspiel, "oware", options.seconds)["playouts"]
        return {**measure(pyspiel, "mancala", options.seconds), "oware": oware}

    harness.compare_rates(
        options,
        f"OpenSpiel {importlib.metadata.version('open_spiel')}",
        measure_both,
        [
            Comparison(f"kalah.{ours}", ours.removeprefix("batch_"), TARGET_RATIO)
            for ours in ("playouts", "batch_playouts", "mcts_iterations")
        ]
        + [Comparison("oware.playouts", "oware", TARGET_OWARE_RATIO)],
    )


def require_equal(what: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        raise SystemExit(f"The rules differ. {what}: pitlab has {ours}, OpenSpiel has {theirs}")


def position_text(state: Any) -> str:
    """An unfinished state in pitlab's notation."""
    pits = [str(round(seeds)) for seeds in state.observation_tensor(0)]
    holes = [pits[pit] for pit in PIT_OF_HOLE.values()]
    stores = ",".join(pits[pit] for pit in STORE_PITS)
    return f"{','.join(holes[:6])}/{','.join(holes[6:])} {stores} {state.current_player() + 1}"


def check_position(pitlab: Pitlab, moves: list[str], state: Any) -> None:
    line = " ".join(moves)
    shown = pitlab.json_output("show", "kalah", "--moves", line)
    require_equal(f"The position after '{line}'", shown["position"], position_text(state))
    legal = sorted(PIT_OF_HOLE[move] for move in shown["legal"])
    require_equal(f"The legal pits after '{line}'", legal, sorted(state.legal_actions()))


def check_result(row: dict[str, str], state: Any) -> None:
    require_equal(f"Game {row['id']}, over", True, state.is_terminal())
    require_equal(f"Game {row['id']}, score", float(row["score"]), (state.returns()[0] + 1) / 2)


def check_game(pitlab: Pitlab, game: Any, row: dict[str, str]) -> int:
    """Replays a row of games.csv, and returns its length."""
    moves = row["moves"].split()
    # Asking pitlab for a whole position costs a process, so each game does it once.
    inspected_ply = random.Random(row["id"]).randrange(len(moves))
    state = game.new_initial_state()
    for ply, move in enumerate(moves):
        where = f"Game {row['id']}, ply {ply + 1}"
        require_equal(f"{where}, over", False, state.is_terminal())
        require_equal(f"{where}, mover", 1 if int(move) <= 6 else 2, state.current_player() + 1)
        require_equal(f"{where}, {move} is legal", True, PIT_OF_HOLE[move] in state.legal_actions())
        if ply == inspected_ply:
            check_position(pitlab, moves[:ply], state)
        state.apply_action(PIT_OF_HOLE[move])
    check_result(row, state)
    return len(moves)


def perft(state: Any, depth: int) -> int:
    actions = state.legal_actions()
    if depth == 1:
        return len(actions)
    return sum(perft(state.child(action), depth - 1) for action in actions)


def random_games(options: argparse.Namespace, **keys: str) -> list[dict[str, str]]:
    """The rows of games.csv, for a config with these keys."""
    config = {
        "experiment": "analysis",
        "agents": ["random"],
        "games_per_pairing": options.games,
        "seed": options.seed,
        **keys,
    }
    with tempfile.TemporaryDirectory() as scratch:
        options.pitlab.run(config, Path(scratch, "run"))
        return read_table(Path(scratch, "run", "games.csv"))


def compare_oware(pyspiel: Any, options: argparse.Namespace) -> None:
    game = pyspiel.load_game("oware")
    rows = random_games(options, game="oware", repetition="ends")
    for row in rows:
        state = game.new_initial_state()
        for ply, move in enumerate(row["moves"].split(), 1):
            # OpenSpiel numbers each player's holes from 0.
            action = int(move) - 1 - 6 * state.current_player()
            where = f"Oware game {row['id']}, ply {ply}"
            require_equal(f"{where}, {move} is legal", True, action in state.legal_actions())
            state.apply_action(action)
        check_result(row, state)
    repeated = sum(row["end"] == "repetition" for row in rows)
    print(f"{len(rows):,} random games of Oware agree too; {repeated:,} end by repetition")


def compare_rules(pyspiel: Any, options: argparse.Namespace) -> None:
    game = pyspiel.load_game("mancala")
    rows = random_games(options, game="kalah")
    plies = sum(check_game(options.pitlab, game, row) for row in rows)
    print(f"{len(rows):,} random games ({plies:,} plies) agree in legality, movers, end and winner")
    print(f"{len(rows):,} positions, one from each game, agree in seeds and legal moves")
    for depth in range(1, options.depth + 1):
        nodes = options.pitlab.json_output("perft", "kalah", str(depth))["nodes"]
        require_equal(f"Perft {depth}", nodes, perft(game.new_initial_state(), depth))
        print(f"perft {depth} agrees: {nodes:,}")
    compare_oware(pyspiel, options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    common = harness.common_options()
    speed = commands.add_parser("speed", parents=[common], help="playouts and MCTS")
    harness.add_rate_options(speed, peer_seconds=3)
    speed.set_defaults(compare=compare_speed)
    rules = commands.add_parser("rules", parents=[common], help="replays and perft")
    rules.add_argument("--games", type=positive_integer, default=2000, help="(%(default)s)")
    rules.add_argument("--depth", type=positive_integer, default=9, help="of perft (%(default)s)")
    rules.add_argument("--seed", type=int, default=1, help="(%(default)s)")
    rules.set_defaults(compare=compare_rules)
    options = parser.parse_args()
    try:
        pyspiel = importlib.import_module("pyspiel")
    except ImportError:
        raise SystemExit("OpenSpiel is missing: pip install open_spiel") from None
    options.compare(pyspiel, options)


if __name__ == "__main__":
    main()
