"""Reads a run's summary.json and its small CSV tables for the figures."""

import csv
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from _pitlab_run import Run

Row = dict[str, str]
Key = TypeVar("Key")


class Interval(NamedTuple):
    value: float
    low: float
    high: float


def number(row: Row, column: str) -> float:
    """The number in a cell, or NaN if the cell is empty."""
    return float(row[column]) if row[column] else math.nan


def interval(row: Row, column: str, scale: float = 1) -> Interval:
    """Reads the columns NAME, NAME_low and NAME_high, and multiplies them by `scale`."""
    return Interval(*(scale * number(row, column + end) for end in ("", "_low", "_high")))


def rating(row: Row) -> Interval:
    """Reads a row of ratings.csv. An end of the interval that only the prior sets is infinite."""
    value, low, high = interval(row, "elo")
    return Interval(
        value,
        -math.inf if row.get("bounded_below") == "false" else low,
        math.inf if row.get("bounded_above") == "false" else high,
    )


def percent_text(share: float, decimals: int = 1) -> str:
    """Rounds as the findings do: to the tables' nine digits, and then a half to the even digit."""
    return f"{round(Decimal(f'{share:.9f}') * 100, decimals):f}%"


def evenly_spaced(items: Sequence[Any], limit: int) -> list[Any]:
    """Picks at most `limit` items at even steps, including the first and the last."""
    if len(items) <= limit:
        return list(items)
    return [items[round(i * (len(items) - 1) / (limit - 1))] for i in range(limit)]


def group_by(rows: Iterable[Row], key: Callable[[Row], Key]) -> dict[Key, list[Row]]:
    """Groups rows by their key, in order of first appearance."""
    groups: dict[Key, list[Row]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return groups


def _at(game: str, budget: str) -> str:
    return f"{game} at {budget}" if budget else game


class RunRows(Run):
    """A run whose tables can be read as rows of text, which needs no pandas."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder, text="")
        self.config: dict[str, Any] = self.summary["config"]
        self.experiment: str = self.summary["experiment"]
        budgets = [
            ",".join(f"{name}={amount:.15g}" for name, amount in limits.items())
            for limits in self.config.get("budget", [{}])
        ]
        names = self.config.get("game_names", {})
        played = [(game, budget) for budget in budgets for game in self.config["game"]]
        # With a list of budgets, a game at one budget counts as a rule set.
        self.games = {_at(game, budget): game for game, budget in played}
        self.rule_sets = list(self.games)
        self.titles = {_at(game, b): _at(names.get(game, game), b) for game, b in played}
        self._rows: dict[str, dict[str, list[Row]]] = {}
        self.agents: list[str] = [agent["name"] for agent in self.config.get("agents", [])]
        if not self.agents:
            self.agents = list(dict.fromkeys(row["agent"] for row in self.summary["ratings"]))

    @property
    def from_true_start(self) -> bool:
        """Whether the games began at the start position, with no opening."""
        return bool(self.config["openings"] == {"random_plies": 0})

    @property
    def conditions(self) -> str:
        """Where the games began, such as "after 6 random plies"."""
        return str(self.summary.get("conditions", "from the config's openings"))

    def title(self, rule_set: str) -> str:
        return self.titles.get(rule_set, rule_set)

    def read_rows(self, table: str) -> Iterator[Row]:
        """Streams the rows of NAME.csv. A table that the run lacks has no rows."""
        if table in self.tables:
            with self._paths[table].open(encoding="utf-8", errors="replace", newline="") as file:
                yield from csv.DictReader(file)

    def rows(self, table: str, rule_set: str) -> list[Row]:
        if table not in self._rows:
            self._rows[table] = group_by(
                self.read_rows(table),
                lambda row: _at(row["game"], row["budget"] if "budget" in self.config else ""),
            )
        return self._rows[table].get(rule_set, [])

    def by_pairing(self, table: str, rule_set: str) -> dict[tuple[str, str], list[Row]]:
        """A rule set's rows by (agent, opponent). The pairings are in the config's order."""
        return group_by(self.rows(table, rule_set), lambda row: (row["agent"], row["opponent"]))

    def subsample(self, table: str, limit: int) -> list[tuple[int, Row]]:
        """At most `limit` pairs of (index, row), at even steps and with the last, in one pass."""
        kept: list[tuple[int, Row]] = []
        last = None
        step = 1
        for index, row in enumerate(self.read_rows(table)):
            last = index, row
            if index % step == 0:
                kept.append(last)
            if len(kept) >= limit:
                kept, step = kept[::2], 2 * step
        if last is not None and kept[-1] is not last:
            kept.append(last)
        return kept
