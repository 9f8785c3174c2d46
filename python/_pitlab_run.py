"""Internal. Defines pitlab.Run, outside the package so that plotting needs no C++ extension."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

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
_NOTEBOOK_TOPICS = 3  # A notebook shows so many sections of the report.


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
        self._trusted = False  # Whether the user has let a Python game of this run be executed.

    def __getitem__(self, table: str) -> pd.DataFrame:
        if table not in self.tables:
            raise KeyError(f"the run has no table {table!r}; it has {', '.join(self.tables)}")
        if table not in self._frames:
            self._frames[table] = _read_table(self._paths[table])
        return self._frames[table]

    def plot(
        self,
        name: str | None = None,
        *,
        names: Mapping[str, str] | None = None,
        title: str | None = None,
        width: float = 7.0,
        rule_sets: list[str] | None = None,
    ) -> Figure:
        """One of the run's figures, by default the first of its report, as a matplotlib figure.

        `names` says what to call agents and rule sets. `title` replaces the figure's own, and an
        empty one leaves it out. `width` is in inches. `rule_sets` chooses some of the run's.
        """
        from _pitlab_plot import FigureError, Look, figure_of
        from pitlab import InputError

        try:
            return figure_of(
                self._paths["games"].parent, name, rule_sets, Look(names or {}, title, width)
            ).figure
        except FigureError as error:
            raise InputError(str(error)) from None

    def grade(
        self,
        *,
        max_games: int | None = None,
        nodes: int | None = None,
        threads: int | None = None,
        trust_code: bool = False,
    ) -> pd.DataFrame:
        """Compares the agents' moves with perfect play, as `pitlab grade` does.

        It returns the grades, and adds the tables `grades` and `blunders` to the run.
        """
        import pandas as pd

        from pitlab import _runs

        trusted = trust_code or self._trusted
        grades = pd.DataFrame(_runs.grade(self, max_games, nodes, threads, trusted))
        vars(self).update(vars(_runs.open_run(self.folder, threads=threads, trust_code=trusted)))
        return grades

    def _repr_html_(self) -> str:
        warnings = [f"<p>Warning: {escape(text)}</p>" for text in self.summary["warnings"]]
        topics = list(findings_by_topic(self.summary).items())[:_NOTEBOOK_TOPICS]
        parts = [
            f"<h4>{escape(topic)}</h4>"
            + "".join(f"<p>{escape(finding['text'])}</p>" for finding in findings[:1])
            + table_html(self.summary, topic)
            for topic, findings in topics
            if topic in self.summary.get("shown_tables", {}) or topic == topics[0][0]
        ]
        source = f"<p>{escape(repr(self).strip('<>'))}. summary.md has the whole report.</p>"
        return f"<div>{''.join(parts + warnings)}{source}</div>"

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


def findings_by_topic(summary: Mapping[str, Any]) -> dict[str, list[dict[str, Any]]]:
    """The sections of a report, in order. One that has only a table has no findings."""
    topics: dict[str, list[dict[str, Any]]] = {topic: [] for topic in summary.get("topics", [])}
    for finding in summary["findings"]:
        topics.setdefault(finding["topic"], []).append(finding)
    return topics


def table_html(summary: Mapping[str, Any], topic: str) -> str:
    """The table that the report shows under a topic, or the empty string if it has none."""
    table = summary.get("shown_tables", {}).get(topic)
    if table is None:
        return ""

    def row(cells: list[str], tag: str) -> str:
        sides = ("right" if numeric else "left" for numeric in table["numeric"])
        parts = (
            f'<{tag} style="text-align: {side}">{escape(cell)}</{tag}>'
            for cell, side in zip(cells, sides, strict=True)
        )
        return f"<tr>{''.join(parts)}</tr>"

    caption = f"<caption>{escape(table['caption'])}</caption>" if table["caption"] else ""
    rows = "\n".join([row(table["columns"], "th"), *(row(cells, "td") for cells in table["rows"])])
    rest = f"<p>summary.md has {table['left_out']} more rows.</p>" if table["left_out"] else ""
    return f"<table>{caption}{rows}</table>{rest}"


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
