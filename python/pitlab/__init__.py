"""Game-AI research on Jimafesosh, Choko and more: positions, agents, solvers and experiments."""

from pitlab import _processor

if not _processor.supported:
    raise ImportError(
        "this build of pitlab cannot run on this processor: it needs x86-64-v3 (AVX2, BMI2 and "
        "FMA). Build it here from source: "
        "pip install . --config-settings=cmake.define.PITLAB_ARCH=native"
    )

from _pitlab_run import Run
from pitlab import _core
from pitlab._core import Game, InputError, State
from pitlab._options import Option
from pitlab._players import Player
from pitlab._runs import export_arrays, open_run, run
from pitlab._search import Agent, Solution, Value, solve
from pitlab._turns import Budget, Clock, Decision, Node, Turn
from pitlab._vector import Step, VectorEnv

__version__: str = _core.version
CHANCE = -1
"""What the `to_move` of a game in Python returns when dice or cards decide."""
Run.__module__ = "pitlab"

__all__ = [
    "CHANCE",
    "Agent",
    "Budget",
    "Clock",
    "Decision",
    "Game",
    "InputError",
    "Node",
    "Option",
    "Player",
    "Run",
    "Solution",
    "State",
    "Step",
    "Turn",
    "Value",
    "VectorEnv",
    "export_arrays",
    "open_run",
    "run",
    "solve",
]
