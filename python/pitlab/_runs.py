"""Running an experiment, and reading its tables."""

import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from _pitlab_run import Run
from pitlab import _core
from pitlab._core import Game, InputError
from pitlab._players import Player, game_starter

_DICT_SOURCE = "<config>"


def open_run(folder: str | os.PathLike[str], *, threads: int | None = None) -> Run:
    """Brings a run's tables up to date, as `pitlab report` does. The run may still be going."""
    path = Path(folder)
    if (text := _core.current_report(path)) is not None:
        return Run(path, text)
    if (path / "summary.md").exists() and not os.access(path, os.W_OK):
        return Run(path, (path / "summary.md").read_text(encoding="utf-8"))
    return Run(path, *_core.write_report(path, threads))


def run(
    config: Mapping[str, Any] | str | os.PathLike[str],
    out: str | os.PathLike[str] | None = None,
    *,
    agents: Mapping[str, Callable[[], Player]] | None = None,
    threads: int | None = None,
    allow_changed_build: bool = False,
) -> Run:
    """Runs or resumes an experiment, as `pitlab run` does.

    `config` is a dict or a file. `out` is the run's folder, by default runs/NAME for the file
    NAME.json. `agents` gives Python classes the names by which the config calls them.
    """
    if isinstance(config, Mapping):
        if out is None:
            raise InputError("a config given as a dict needs a folder: run(config, 'runs/NAME')")
        source, text = Path(_DICT_SOURCE), json.dumps(config, default=_plain_value)
    else:
        source, text = Path(config), None
    # Absolute, because an agent or another thread may change the working directory meanwhile.
    folder = (Path("runs", source.stem) if out is None else Path(out)).absolute()
    starters = {name: game_starter(name, make) for name, make in (agents or {}).items()}
    try:
        _core.play(source, text, folder, starters, threads, allow_changed_build)
    except InputError as error:
        # A dict has no lines to point at.
        error.args = (str(error).replace(f"{_DICT_SOURCE}:1:", f"{_DICT_SOURCE}:", 1),)
        raise
    return open_run(folder, threads=threads)


def _plain_value(value: object) -> object:
    if isinstance(value, Game | Path):
        return str(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range):
        return list(value)
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays.
        return value.tolist()
    advice = "; name it in the config, and pass agents={name: class}" if callable(value) else ""
    raise InputError(f"a config cannot hold {value!r}{advice}")
