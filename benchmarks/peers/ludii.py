"""Compares pitlab with Ludii 1.3.12 on Choko and one round of Jimafesosh.

Needs a JDK (17 or later) and a Ludii jar. Ludii's Jimafesosh is cut to its first round as it
loads, so that both sides play for the same result, and its alpha-beta is given the captures as an
evaluation there. Ludii does not know the quiet limit.
"""

import argparse
import json
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

import harness
from harness import Comparison, Rates, output_of, positive_integer, positive_number, read_table

RULES = {"choko": "choko", "jimafesosh": "jimafesosh:max_rounds=1"}
OPPONENTS = ("uct", "alphabeta")
TARGET_BATCH_RATIO = 1000
TARGET_CHOKO_SCORE = 0.9
# The serial collector keeps Ludii to one core, like pitlab.
JAVA = ("java", "-XX:+UseSerialGC", "-Xms1g", "-Xmx2g", "-Djava.awt.headless=true")


@dataclass(frozen=True)
class Ludii:
    """The user's jar, and a folder for our classes compiled against it."""

    jar: Path
    classes: Path

    def compile(self) -> None:
        sources = sorted(map(str, Path(__file__).with_name("java").glob("*.java")))
        output_of(["javac", "-cp", str(self.jar), "-d", str(self.classes), *sources])

    def command(self, main_class: str, *arguments: object) -> list[str]:
        class_path = f"{self.classes}{os.pathsep}{self.jar}"
        return [*JAVA, "-cp", class_path, main_class, *map(str, arguments)]


def compare_speed(ludii: Ludii, options: argparse.Namespace) -> None:
    def measure() -> Rates:
        rates: dict[str, float] = {}
        for game in options.game or RULES:
            command = ludii.command("LudiiRates", game, options.warm_up, options.seconds)
            measured = json.loads(output_of(command).splitlines()[-1])
            rates |= {f"{game}.{key}": rate for key, rate in measured.items()}
        return rates

    comparisons = [
        Comparison(f"{game}.{ours}", f"{game}.{theirs}", target)
        for game in options.game or RULES
        for ours, theirs, target in (
            ("playouts", "playouts", None),
            ("batch_playouts", "playouts", TARGET_BATCH_RATIO),
            ("mcts_iterations", "mcts_iterations", None),
        )
    ]
    version = output_of(ludii.command("LudiiRates", "version")).strip()
    harness.compare_rates(options, f"Ludii {version}", measure, comparisons)


def play_match(ludii: Ludii, options: argparse.Namespace, game: str, opponent: str) -> Path:
    folder: Path = options.out / f"{game}-{opponent}"
    engine = {
        "name": f"ludii-{opponent}",
        "type": "ugi",
        "command": ludii.command("LudiiEngine", game, opponent, options.warm_up),
        "start_timeout_ms": 1000 * (options.warm_up + 60),
    }
    config = {
        "experiment": "tournament",
        "game": RULES[game],
        "agents": [options.agent, engine],
        "budget": {"time_ms": options.time_ms},
        "games_per_pairing": options.games,
        "seed": options.seed,
    }
    options.pitlab.run(config, folder)
    return folder


def ours_and_theirs(table: Path) -> list[dict[str, str]]:
    return sorted(read_table(table), key=lambda row: row["agent"].startswith("ludii-"))


def compare_strength(ludii: Ludii, options: argparse.Namespace) -> None:
    rows = []
    all_forfeits = 0
    for game in options.game or RULES:
        for opponent in options.opponent or OPPONENTS:
            folder = play_match(ludii, options, game, opponent)
            result, _ = ours_and_theirs(folder / "pairings.csv")
            efforts = ours_and_theirs(folder / "effort.csv")
            forfeits = sum(int(effort["forfeits"]) for effort in efforts)
            all_forfeits += forfeits
            score, low, high = (float(result[key]) for key in ("score", "score_low", "score_high"))
            met = score >= TARGET_CHOKO_SCORE and int(result["losses"]) == 0 and forfeits == 0
            target = f"{TARGET_CHOKO_SCORE:.0%}, no loss: {harness.verdict(met)}"
            rows.append(
                [
                    RULES[game],
                    opponent,
                    f"{score:.1%} ({low:.1%} to {high:.1%})",
                    *(result[key] for key in ("wins", "draws", "losses")),
                    str(forfeits),
                    *(f"{float(effort['ms_per_move']):.1f}" for effort in efforts),
                    target if game == "choko" else "",
                ]
            )
    print(f"{options.agent} against Ludii at {options.time_ms} ms a move; runs in {options.out}")
    header = ["game", "Ludii's", "score", "wins", "draws", "losses", "forfeits"]
    harness.print_table([*header, "our ms a move", "Ludii's ms", "target"], rows)
    if all_forfeits > 0:
        raise SystemExit("Forfeits make these scores worthless: see `end` in games.csv.")


def parse_options() -> argparse.Namespace:
    common = harness.common_options()
    common.add_argument("jar", type=Path, help="the Ludii jar")
    common.add_argument("--game", choices=RULES, action="append", help="(both)")
    common.add_argument(
        "--warm-up", type=positive_number, default=10, help="seconds for the JIT (%(default)s)"
    )
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    speed = commands.add_parser("speed", parents=[common], help="playouts and UCT iterations")
    harness.add_rate_options(speed, peer_seconds=10)
    speed.set_defaults(compare=compare_speed, out=None)
    match = commands.add_parser("match", parents=[common], help="matches at equal time")
    match.add_argument(
        "--agent", default="alphabeta:preset=strong-1", help="with no budget (%(default)s)"
    )
    match.add_argument("--opponent", choices=OPPONENTS, action="append", help="(both)")
    match.add_argument("--games", type=positive_integer, default=20, help="a match (%(default)s)")
    match.add_argument("--time-ms", type=positive_integer, default=100, help="a move (%(default)s)")
    match.add_argument("--seed", type=int, default=1, help="of the openings (%(default)s)")
    match.add_argument(
        "--out", type=Path, default="runs/ludii", help="matches resume from here (%(default)s)"
    )
    match.set_defaults(compare=compare_strength)
    options = parser.parse_args()
    if not options.jar.is_file():
        parser.error(f"no such jar: {options.jar}")
    return options


def run_comparison(options: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        # A run resumes only if the engine's command is the same, so a match keeps its classes.
        ludii = Ludii(options.jar.resolve(), Path(options.out or scratch, "classes").resolve())
        ludii.compile()
        options.compare(ludii, options)


if __name__ == "__main__":
    run_comparison(parse_options())
