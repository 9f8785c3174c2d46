"""Helpers for the comparisons with other programs (peers): running pitlab and comparing rates."""

import argparse
import csv
import json
import statistics
import subprocess
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Rates = Mapping[str, float]
RATES_PER_GAME = 4  # `pitlab bench` divides its time among this many measurements.


@dataclass(frozen=True)
class Comparison:
    """One of `pitlab bench`'s rates against one of a peer's."""

    ours: str
    theirs: str
    target: float | None = None  # The least ratio of our rate to theirs that is aimed for.


@dataclass(frozen=True)
class Pitlab:
    program: str

    def json_output(self, *arguments: str) -> Any:
        """Runs a command and returns its JSON."""
        return json.loads(output_of([self.program, *arguments, "--json"]))

    def rates(self, seconds_each: float, rule_sets: Iterable[str]) -> Rates:
        seconds = str(seconds_each * RATES_PER_GAME)
        rates: dict[str, float] = {}
        for rules in rule_sets:
            rates |= self.json_output("bench", rules, "--seconds", seconds)["rates"]
        return rates

    def run(self, config: Mapping[str, object], folder: Path) -> None:
        """Plays an experiment on one thread, so that timed agents do not compete for a core."""
        folder.parent.mkdir(parents=True, exist_ok=True)
        path = folder.with_suffix(".json")
        path.write_text(json.dumps(config, indent=2), encoding="utf-8")
        self.json_output("run", str(path), "--out", str(folder), "--threads", "1")


def output_of(command: Sequence[str]) -> str:
    """Returns what a program prints, or exits with its error output."""
    try:
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    except OSError as error:
        raise SystemExit(f"cannot start {command[0]}: {error.strerror}") from None
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Prints a Markdown table with its columns lined up."""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    for row in (header, ["-" * width for width in widths], *rows):
        cells = (cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        print(f"| {' | '.join(cells)} |")


def positive_number(text: str) -> float:
    if not 0 < float(text) < float("inf"):
        raise argparse.ArgumentTypeError("must be above 0")
    return float(text)


def positive_integer(text: str) -> int:
    positive_number(text)
    return int(text)


def common_options() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument(
        "--pitlab", type=Pitlab, default="build/pitlab", help="the program (%(default)s)"
    )
    return parser


def add_rate_options(parser: argparse.ArgumentParser, peer_seconds: float) -> None:
    parser.add_argument(
        "--seconds",
        type=positive_number,
        default=peer_seconds,
        help="time for each of the peer's rates (%(default)s)",
    )
    parser.add_argument(
        "--pitlab-seconds",
        type=positive_number,
        default=1,
        help="time for each of pitlab's rates (%(default)s)",
    )
    parser.add_argument(
        "--repeats", type=positive_integer, default=3, help="measurements a side (%(default)s)"
    )


def compare_rates(
    options: argparse.Namespace,
    peer: str,
    measure_peer: Callable[[], Rates],
    comparisons: Sequence[Comparison],
) -> None:
    """Prints median rates and ratios. The programs alternate, so any load slows both."""
    rule_sets = {comparison.ours.rpartition(".")[0] for comparison in comparisons}
    samples = [
        (options.pitlab.rates(options.pitlab_seconds, rule_sets), measure_peer())
        for _ in range(options.repeats)
    ]
    rows = []
    for comparison in comparisons:
        ours = [rates[comparison.ours] for rates, _ in samples]
        theirs = [rates[comparison.theirs] for _, rates in samples]
        ratios = [our / their for our, their in zip(ours, theirs, strict=True)]
        ratio = statistics.median(ratios)
        target = ""
        if comparison.target is not None:
            target = f"{comparison.target:,.0f}x {verdict(ratio >= comparison.target)}"
        rows.append(
            [
                comparison.ours,
                f"{statistics.median(ours):,.0f}",
                f"{statistics.median(theirs):,.0f}",
                f"{ratio:,.1f}x",
                f"{min(ratios):,.1f} to {max(ratios):,.1f}",
                target,
            ]
        )
    print_table(["a second, one thread", "pitlab", peer, "ratio", "range", "target"], rows)


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"
