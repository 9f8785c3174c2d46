"""Internal. Defines pitlab.Run, outside the package so that plotting needs no C++ extension."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

# Left to guess, pandas would read the agent "NA" as missing and the move "1" as a number.
_TEXT_COLUMNS = {
    "game",
    "budget",
    "agent",
    "opponent",
    "first",
    "second",
    "move",
    "same_as",
    "start",
    "end",
}
# These columns are text only in the table that is named. Elsewhere they may be numbers.
_TEXT_COLUMNS_BY_TABLE = {
    "games": {"moves"},
    "blunders": {"best", "position"},
    "cures": {"label"},
    "fairness": {"label"},
    "opening_scores": {"opening"},
    "option_effects": {"value", "baseline"},
    "scaling": {"family"},
    "skill_trend": {"family"},
}


class Run:
    """A run's results, from `run` or `open_run`. `run["NAME"]` is NAME.csv as a pandas frame."""

    def __init__(
        self,
        folder: Path,
        text: str,
        _rebuilt_folder: Path | None = None,
        _keep_alive: object = None,
    ) -> None:
        self.folder = folder.absolute()
        # A read-only run's tables are rebuilt in a temporary folder, which this object preserves.
        self._keep_alive = _keep_alive
        folders = [self.folder, _rebuilt_folder.absolute()] if _rebuilt_folder else [self.folder]
        self.summary: dict[str, Any] = json.loads((folders[-1] / "summary.json").read_bytes())
        self._paths = {path.stem: path for source in folders for path in _tables_in(source)}
        self.tables = tuple(sorted(self._paths))
        self._text = text
        self._frames: dict[str, pd.DataFrame] = {}

    def __getitem__(self, table: str) -> pd.DataFrame:
        if table not in self.tables:
            raise KeyError(f"the run has no table {table!r}; it has {', '.join(self.tables)}")
        if table not in self._frames:
            self._frames[table] = _read_table(self._paths[table])
        return self._frames[table]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_keep_alive": None}

    def __iter__(self) -> Iterator[str]:
        return iter(self.tables)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        summary = self.summary
        unfinished = "" if summary["complete"] else ", unfinished"
        return f"<{summary['experiment']} in {self.folder}: {summary['games']} games{unfinished}>"

    def _ipython_key_completions_(self) -> tuple[str, ...]:
        return self.tables


def _tables_in(folder: Path) -> list[Path]:
    """Leaves out the user's own files, if the folder has a record of what pitlab wrote."""
    record = folder / ".pitlab-files"
    paths = list(folder.glob("*.csv"))
    if not record.exists():
        return paths
    written = record.read_text(encoding="utf-8").split()
    return [path for path in paths if path.name in written]


def _read_table(path: Path) -> pd.DataFrame:
    import pandas as pd  # Not at the top, because it would slow every `pitlab` command.

    text = _TEXT_COLUMNS | _TEXT_COLUMNS_BY_TABLE.get(path.stem, set())
    columns = pd.read_csv(path, nrows=0).columns
    return pd.read_csv(
        path,
        dtype={column: str for column in columns if column in text},
        keep_default_na=False,
        na_values={column: [""] for column in columns if column not in text},
    )
