"""Compares the named mancalas, and Yote, with Ludii 1.3.12's. Needs the pitlab package, a JDK and
a Ludii jar. A game of several rounds is cut to its first as it loads."""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import Any

import harness
from harness import Comparison, output_of, positive_integer
from ludii import Ludii, run_comparison

import pitlab

TARGET_RATIO = 300
YOTE = "choko:double_capture=true,forced_reply=never"
# Each of pitlab's rule sets, with Ludii's name for it and its direction of sowing.
MANCALAS = {
    "mancala:like=hufesay": ("Hufesay", "anticlockwise"),
    "mancala:like=gabata": ("Gabata (Adegrat)", "anticlockwise"),
    "mancala:like=bosh": ("Bosh", "anticlockwise"),
    "mancala:like=sungka": ("Sungka", "clockwise"),
    "mancala:like=chungcajon": ("Chungcajon", "clockwise"),
    "mancala:like=french_wari": ("French Wari", "anticlockwise"),
    "mancala:like=bohnenspiel": ("Das Bohnenspiel", "anticlockwise"),
    "mancala:like=vai_lung_thlan": ("Vai Lung Thlan", "clockwise"),
}
# Ludii's rules for these games differ from pitlab's in corner cases, so they are only timed.
TIMED_ONLY = {"oware": ("Oware", "anticlockwise"), "mancala:like=kalah": ("Kalah", "anticlockwise")}
Check = dict[str, Any]


def require(holds: bool, what: str, state: pitlab.State, theirs: object) -> None:
    if not holds:
        raise SystemExit(f"{what} differs in {state!r}: Ludii has {theirs}")


def replay(game: pitlab.Game, theirs: Any) -> tuple[pitlab.State, list[str], list[Check]]:
    state = game.start()
    moves: list[str] = []
    checks: list[Check] = []
    for position, legal, move in theirs["turns"]:
        # Ludii passes where we skip a removal, or have already ended the game.
        if legal == "pass" and (state.is_over or str(state.to_move) != position[-1]):
            continue
        require(state.position.split()[:3] == position.split(), "The position", state, position)
        require(sorted(state.legal_moves) == sorted(legal.split()), "Legality", state, legal)
        checks.append({"ply": len(moves), "position": position, "legal": legal.split()})
        state = state.play(move)
        moves.append(move)
    return state, moves, checks


def margin_of(theirs: Any) -> int:
    first, second = theirs["scores"]
    if not first + second:  # Ludii gives no score in a game of rounds, so read the stores.
        first, second = map(int, theirs["last"].split()[1].split(","))
    return int(first - second)


def compare_game(game: pitlab.Game, theirs: Any) -> tuple[str, dict[str, Any]]:
    """Checks one of Ludii's games against pitlab. Returns how it ended, and a test vector."""
    state, moves, checks = replay(game, theirs)
    vector: dict[str, Any] = {
        "game": str(game),
        "moves": " ".join(moves),
        "checks": checks[9::10][:3],
    }
    if theirs["endless"]:
        require(state.end == "endless_relay", "The end", state, "an endless relay")
        return "endless_relay", {}
    if not state.is_over:
        require(len(theirs["turns"]) >= 2000, "The end", state, theirs["last"])
        return "Ludii's limit on turns", {}
    if state.margin is None:
        require(state.winner == theirs["winner"], "The winner", state, theirs["winner"])
        vector["winner"] = theirs["winner"]
    else:
        require(state.margin == margin_of(theirs), "The margin", state, margin_of(theirs))
        vector["margin"] = margin_of(theirs)
    return str(state.end), vector


def compare_rules(ludii: Ludii, options: argparse.Namespace) -> None:
    vectors = []
    for rules, name in (MANCALAS | {YOTE: ("Yote", "anticlockwise")}).items():
        game = pitlab.Game(f"{rules},quiet_limit=10000")  # Ludii has no quiet limit.
        lines = output_of(ludii.command("LudiiRelative", *name, "games", options.games))
        games = [compare_game(game, json.loads(line)) for line in lines.splitlines()]
        print(
            f"{rules} agrees with {name[0]}: {dict(Counter(end for end, _ in games))}", flush=True
        )
        vectors += [vector for _, vector in games if vector][:4]
    if options.vectors:
        options.vectors.write_text(
            "".join(json.dumps(v, separators=(",", ":")) + "\n" for v in vectors)
        )


def compare_speed(ludii: Ludii, options: argparse.Namespace) -> None:
    mancalas = MANCALAS | TIMED_ONLY

    def measure() -> dict[str, float]:
        times = options.warm_up, options.seconds
        return {
            rules: float(output_of(ludii.command("LudiiRelative", *name, "rate", *times)))
            for rules, name in mancalas.items()
        }

    comparisons = [Comparison(f"{rules}.playouts", rules, TARGET_RATIO) for rules in mancalas]
    harness.compare_rates(options, "Ludii", measure, comparisons)


def main() -> None:
    common = harness.common_options()
    common.add_argument("jar", type=Path, help="the Ludii jar")
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    rules = commands.add_parser("rules", parents=[common], help="replays their random games")
    rules.add_argument("--games", type=positive_integer, default=1000, help="(%(default)s)")
    rules.add_argument("--vectors", type=Path, help="writes a few of each to this file")
    rules.set_defaults(compare=compare_rules)
    speed = commands.add_parser("speed", parents=[common], help="single playouts")
    harness.add_rate_options(speed, peer_seconds=3)
    speed.add_argument("--warm-up", type=positive_integer, default=5, help="seconds for the JIT")
    speed.set_defaults(compare=compare_speed)
    parser.set_defaults(out=None)
    run_comparison(parser.parse_args())


if __name__ == "__main__":
    main()
