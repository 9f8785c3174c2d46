"""A run's folder, as far as summary.json and the small tables describe it."""

import csv
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from _pitlab_run import Run

Row = dict[str, str]


class Interval(NamedTuple):
    value: float
    low: float
    high: float


def number(row: Row, column: str) -> float:
    """NaN where the cell is empty."""
    return float(row[column]) if row[column] else math.nan


def interval(row: Row, column: str, scale: float = 1) -> Interval:
    return Interval(*(scale * number(row, column + end) for end in ("", "_low", "_high")))


def spread(items: Sequence[Any], most: int) -> list[Any]:
    """At most `most` items, evenly spaced, with the first and the last."""
    if len(items) <= most:
        return list(items)
    return [items[round(i * (len(items) - 1) / (most - 1))] for i in range(most)]


class RunRows(Run):
    """A run whose tables can be read as rows of text, which needs no pandas."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder, "")
        self.config: dict[str, Any] = self.summary["config"]
        self.experiment: str = self.summary["experiment"]
        self.rule_sets: list[str] = self.config["game"]
        self.titles: dict[str, str] = self.config.get("game_names", {})
        self._rows: dict[str, dict[str, list[Row]]] = {}
        self.agents: list[str] = [agent["name"] for agent in self.config.get("agents", [])]
        if not self.agents:
            self.agents = [row["agent"] for row in self.summary["ratings"]]

    @property
    def from_true_start(self) -> bool:
        return bool(self.config["openings"] == {"random_plies": 0})

    @property
    def rating_zero(self) -> str:
        return self.summary.get("anchor") or "the mean rating"

    def title(self, rule_set: str) -> str:
        return self.titles.get(rule_set, rule_set)

    def scan(self, table: str) -> Iterator[Row]:
        """A table that the run lacks has no rows."""
        path = self.folder / f"{table}.csv"
        if path.exists():
            with path.open(encoding="utf-8", errors="replace", newline="") as file:
                yield from csv.DictReader(file)

    def rows(self, table: str, rule_set: str) -> list[Row]:
        if table not in self._rows:
            self._rows[table] = defaultdict(list)
            for row in self.scan(table):
                self._rows[table][row["game"]].append(row)
        return self._rows[table][rule_set]

    def by_pairing(self, table: str, rule_set: str) -> dict[tuple[str, str], list[Row]]:
        """In the config's order, as the tables have them."""
        groups = defaultdict(list)
        for row in self.rows(table, rule_set):
            groups[row["agent"], row["opponent"]].append(row)
        return dict(groups)

    def thinned(self, table: str, most: int) -> list[tuple[int, Row]]:
        """Numbered rows at even steps, and the last, in bounded memory."""
        kept: list[tuple[int, Row]] = []
        last = None
        step = 1
        for last in enumerate(self.scan(table)):
            if last[0] % step == 0:
                kept.append(last)
            if len(kept) >= most:
                kept, step = kept[::2], 2 * step
        if last is not None and kept[-1] is not last:
            kept.append(last)
        return kept
