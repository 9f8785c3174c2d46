"""Runs experiments, opens their results, and exports their games as training data."""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from _pitlab_run import Run
from pitlab import _core
from pitlab._core import Game, InputError
from pitlab._players import Evaluator, PlayerConstructor, Plugins
from pitlab._search import checked_count

if TYPE_CHECKING:
    from numpy.typing import NDArray

_DICT_SOURCE = "<config>"  # What error messages call a config that was given as a dict.


def open_run(
    folder: str | os.PathLike[str], *, threads: int | None = None, trust_code: bool = False
) -> Run:
    """Brings a run's tables up to date, as `pitlab report` does. The run may still be going.

    A Python game that the run holds is run only with `trust_code`.
    """
    run = _current_run(Path(folder), optional_count("threads", threads), trust_code)
    run._trusted = trust_code
    return run


def optional_count(name: str, count: int | None) -> int | None:
    return None if count is None else checked_count(name, count)


def _current_run(path: Path, threads: int | None, trust_code: bool) -> Run:
    if (text := _core.current_report(path)) is not None:
        return Run(path, text)
    if (path / "summary.md").exists() and not os.access(path, os.W_OK):
        return Run(path, (path / "summary.md").read_text(encoding="utf-8"))
    return Run(path, *_core.write_report(path, threads, trust_code))


def run(
    config: Mapping[str, Any] | str | os.PathLike[str],
    out: str | os.PathLike[str] | None = None,
    *,
    agents: Mapping[str, PlayerConstructor] | None = None,
    evaluators: Mapping[str, Evaluator] | None = None,
    threads: int | None = None,
    allow_changed_build: bool = False,
    overwrite: bool = False,
) -> Run:
    """Runs or resumes an experiment, as `pitlab run` does.

    `config` is a dict or a file. `out` is the run's folder, by default runs/NAME for the file
    NAME.json. A dict may hold a Python function or class as an agent, which then has its own name
    in lower case. `agents` gives such agents other names, by which the config calls them, and
    `evaluators` does so for `mcts:evaluator=NAME`.

    If their code has changed since the folder's games were played, the run is refused. `overwrite`
    then starts it afresh, and `allow_changed_build` goes on, and says so in every report.
    """
    if isinstance(config, Mapping):
        if out is None:
            raise InputError("a config given as a dict needs a folder: run(config, 'runs/NAME')")
        converter = _JsonConverter(agents)
        source, text = Path(_DICT_SOURCE), json.dumps(config, default=converter)
        agents = converter.agents
    elif isinstance(config, str | os.PathLike):
        source, text = Path(config), None
    else:
        raise TypeError(f"run takes a config, as a dict or a file's path, and not {config!r}")
    threads = optional_count("threads", threads)
    # Absolute, because an agent or another thread may change the working directory meanwhile.
    folder = (Path("runs", source.stem) if out is None else Path(out)).absolute()
    plugins = Plugins(agents, evaluators, [source.parent])
    try:
        _core.play(
            source, text, folder, plugins, threads, bool(allow_changed_build), bool(overwrite)
        )
    except InputError as error:
        # Drop the line number from the message, since a dict has no lines.
        error.args = (str(error).replace(f"{_DICT_SOURCE}:1:", f"{_DICT_SOURCE}:", 1),)
        raise
    finally:
        plugins.end_run()
    # The code in the folder is now the code that this config named.
    return open_run(folder, threads=threads, trust_code=True)


def export_arrays(
    run: Run | str | os.PathLike[str],
    game: Game | str | None = None,
    *,
    max_games: int | None = None,
    trust_code: bool = False,
) -> "dict[str, NDArray[Any]]":
    """Arrays with a row for each move that an agent chose, in the games with ids below `max_games`.

    A run of several rule sets needs `game`, and one of a Python game needs `trust_code`.
    """
    folder = run.folder if isinstance(run, Run) else Path(run)
    rules = Game(game) if isinstance(game, str) else game
    return _core.export_arrays(folder, rules, optional_count("max_games", max_games), trust_code)


def grade(
    run: Run, max_games: int | None, nodes: int | None, threads: int | None, trust_code: bool
) -> list[dict[str, Any]]:
    """Grades the run's moves, and returns the rows of grades.csv."""
    counts = {"max_games": max_games, "nodes": nodes, "threads": threads}
    games, budget, cores = (optional_count(name, count) for name, count in counts.items())
    found = json.loads(_core.grade_json(run.folder, games, budget, cores, trust_code))
    rows: list[dict[str, Any]] = found["grades"]
    return rows


class _JsonConverter:
    """Converts the values of a config that json.dumps cannot write, and collects its agents."""

    def __init__(self, agents: Mapping[str, PlayerConstructor] | None) -> None:
        self.agents = agents or {}

    def __call__(self, value: Any) -> object:
        if isinstance(value, Game | Path):
            return str(value)
        if isinstance(value, Mapping):
            return dict(value)
        if isinstance(value, range):
            return list(value)
        if callable(value):
            return self._name_of(value)
        if hasattr(value, "tolist"):  # NumPy's numbers and arrays.
            return value.tolist()
        advice = "; write an agent as text, such as 'mcts:iterations=500', or give its class"
        raise InputError(f"a config cannot hold {value!r}{advice * hasattr(value, 'choose')}")

    def _name_of(self, agent: PlayerConstructor) -> str:
        name = getattr(agent, "__name__", "").lower()
        if not re.fullmatch("[a-z][a-z0-9_]*", name) or self.agents.get(name, agent) != agent:
            raise InputError(
                f"a config cannot hold {agent!r}, which has no name of its own; name it in the "
                "config, and pass agents={name: function or class}"
            )
        self.agents = {**self.agents, name: agent}
        return name
