"""Small real runs, played by the program that $PITLAB names."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

PROGRAM = Path(os.environ.get("PITLAB", Path(__file__).parents[3] / "build/pitlab")).resolve()
sys.path.append(str(PROGRAM.parent / "share/pitlab"))

AWKWARD_NAMES = [
    "_under $x^2$ \\frac{",
    '</pre><script>document.title="run"</script>',
    "../../Жук & é",
    "ጂማ 围棋",
    "long " * 100 + "A",
    "long " * 100 + "B",
]
TUNE = {
    "experiment": "tune",
    "game": "kalah",
    "agent": "mcts:iterations=8",
    "parameters": {
        "exploration": {"min": 0.05, "max": 5, "scale": "log"},
        "solver": {"values": [False, True]},
    },
    "max_games": 200,
    "validation_games": 20,
}
CONFIGS = {
    "hex": {
        "experiment": "analysis",
        "game": "hex:size=3",
        "agents": ["random"],
        "games_per_pairing": 400,
    },
    "train": {
        "experiment": "train",
        "game": "kalah:holes=3",
        "agent": "alphabeta:depth=1",
        "opponents": [{"name": name, "type": "random"} for name in AWKWARD_NAMES],
        "max_games": 64,
        "checkpoint_games": 2,
        "validation_games": 24,
    },
    "names": {
        "experiment": "tournament",
        "game": "jimafesosh:max_rounds=3",
        "agents": [{"name": name, "type": "random"} for name in AWKWARD_NAMES],
        "games_per_pairing": 10,
    },
    "gauntlet": {
        "experiment": "tournament",
        "format": "gauntlet",
        "game": ["kalah", "choko"],
        "agents": ["alphabeta:depth=2", "random", "alphabeta:depth=1"],
        "games_per_pairing": 20,
    },
    "crowd": {
        "experiment": "tournament",
        "game": [f"choko:quiet_limit={limit}" for limit in range(1, 15)],
        "agents": [{"name": f"agent {i}", "type": "random"} for i in range(42)],
        "format": "gauntlet",
        "games_per_pairing": 2,
    },
    "budgets": {
        "experiment": "tournament",
        "game": [{"name": "Small $K$", "type": "kalah:holes=3,komi=0.5"}, "hex:size=3"],
        "agents": ["mcts", "mcts:solver=true"],
        "budget": {"iterations": [2, 8]},
        "games_per_pairing": 4,
    },
    "sprt": {
        "experiment": "sprt",
        "game": "kalah",
        "agents": ["alphabeta:depth=2", "random"],
        "elo1": 50,
    },
    "model": {**TUNE, "method": "model"},
    "grid": {**TUNE, "method": "grid"},
    "spsa": {**TUNE, "method": "spsa", "parameters": {"exploration": {"min": 0, "max": 2}}},
    "match": {
        "experiment": "analysis",
        "game": ["jimafesosh:max_rounds=3,quiet_limit=2", "jimafesosh:max_rounds=1,quiet_limit=2"],
        "agents": [{"name": "_z$a$", "type": "random"}, "alphabeta:depth=1"],
        "games_per_pairing": 20,
    },
    "ladder": {
        "experiment": "tournament",
        "format": "ladder",
        "game": {"name": "Small $K$", "type": "kalah", "holes": 4},
        "agents": [{"name": "uct", "type": "mcts", "iterations": [2, 8, 32, 128]}, "random"],
        "games_per_pairing": 20,
    },
    "rules": {
        "experiment": "analysis",
        "game": {"type": "kalah", "holes": 3, "seeds": [2, 3]},
        "agents": ["random", "mcts:iterations=5"],
        "openings": {"first_moves": 1},
        "games_per_pairing": 60,
    },
    "choko": {
        "experiment": "analysis",
        "game": "choko",
        "agents": ["random"],
        "games_per_pairing": 200,
    },
}


@pytest.fixture(scope="session")
def pitlab_program():
    def call(*arguments):
        environment = {**os.environ, "PITLAB_PYTHON": sys.executable}
        done = subprocess.run(
            [PROGRAM, *arguments], capture_output=True, text=True, env=environment, check=False
        )
        assert done.returncode == 0, done.stderr
        return done

    return call


@pytest.fixture(scope="session")
def played(tmp_path_factory, pitlab_program):
    """A fresh copy of a run of CONFIGS, cut back to `games` if that is given."""
    originals = tmp_path_factory.mktemp("runs")

    def copy(name, games=None):
        if not (originals / name).exists():
            config = originals / f"{name}.json"
            config.write_text(json.dumps(CONFIGS[name]))
            pitlab_program("run", config, "--out", originals / name)
        folder = tmp_path_factory.mktemp(name) / "run"
        if games is None:
            return shutil.copytree(originals / name, folder)
        folder.mkdir()
        shutil.copy(originals / name / "run.sqlite", folder)
        with closing(sqlite3.connect(folder / "run.sqlite")) as database, database:
            database.execute("DELETE FROM games WHERE last_id >= ?", (games,))
        pitlab_program("report", folder)
        return folder

    return copy
