from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from pitlab._players import Plugins

version: str

class InputError(ValueError):
    """A game, agent, position, move, config or folder is wrong."""

class Game:
    """A game's rules, such as Game('kalah:seeds=3') or Game('kalah', seeds=3)."""

    def __init__(self, spec: str | Path | Game, **options: float | str) -> None: ...
    @property
    def name(self) -> str:
        """The name, without options."""
    @property
    def actions(self) -> tuple[str, ...]:
        """Every move of the game, in the order of State.legal_mask()."""
    @property
    def twin_actions(self) -> NDArray[np.int64]:
        """Row i has the action that each action becomes in State.twins()[i]."""
    def start(self) -> State:
        """The starting position."""

class State:
    """A position in a game. It never changes."""

    def __init__(self, game: Game | str, position: str) -> None: ...
    @property
    def game(self) -> Game:
        """The rules."""
    @property
    def position(self) -> str:
        """The position in the command line's notation."""
    @property
    def board(self) -> NDArray[Any]:
        """The pieces on a grid, or the counters in each player's row of holes."""
    @property
    def to_move(self) -> Literal[1, 2, "lot"] | None:
        """1, 2, 'lot' when chance decides, or None at the end."""
    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
    @property
    def winner(self) -> Literal[0, 1, 2] | None:
        """1, 2, 0 for a draw, or None before the end."""
    @property
    def end(self) -> str | None:
        """Why the game ended, or None before the end."""
    @property
    def legal_moves(self) -> list[str]:
        """The texts of the legal moves."""
    @property
    def margin(self) -> float | None:
        """Player 1's lead so far, with any komi, or None in a game that keeps no count."""
    @property
    def features(self) -> dict[str, int]:
        """The evaluation's features, from player 1's side."""
    def play(self, moves: str | Sequence[str]) -> State:
        """The state after a move, or after several in a list or separated by spaces."""
    def apply(self, action: SupportsIndex) -> State:
        """The state after an index into game.actions."""
    def twins(self) -> list[State]:
        """The position's images under the board's symmetries, itself first."""
    def playouts(self, count: int, seed: int = 1) -> NDArray[np.int32]:
        """Player 1's final margins in `count` random games, or rounds."""
    def network_inputs(self, inputs: str | None = None) -> NDArray[np.float32]:
        """What a network sees, as float32 zeros and ones. `inputs` is from its file's metadata."""
    def policy_rows(self) -> NDArray[np.int32]:
        """The row of a network's policy for each of `legal_moves`."""
    def random_move(self, seed: int) -> str:
        """A legal move: uniform for a player, and with the true odds for a lot."""
    def observation(self, player: int | None = None) -> NDArray[np.float32]:
        """The position as float32 from 0 to 1, as a player sees it; by default, the mover."""
    def legal_mask(self) -> NDArray[np.bool_]:
        """Whether each of game.actions is legal."""
    def _diagram(self) -> dict[str, Any]: ...
    def _repr_svg_(self) -> str | None: ...

# What follows is internal, and is reached through the package's own classes and functions.

class Searcher:
    def __init__(self, game: Game, spec: str, plugins: Plugins) -> None: ...
    def new_game(self, seed: int) -> None: ...
    def search(
        self, state: State
    ) -> tuple[
        str, float | None, tuple[str, ...], int, int, dict[str, float], dict[str, int], int
    ]: ...

class VectorGames:
    def __init__(
        self,
        game: Game,
        starts: Sequence[State],
        margins: bool,
        opponent: str | None,
        player: int | None,
        plugins: Plugins,
        arrays: tuple[NDArray[Any], ...],
    ) -> None: ...
    def reset(self, seed: int | None) -> None: ...
    def restart(self, where: NDArray[np.bool_]) -> None: ...
    def step(self, actions: NDArray[np.int64], where: NDArray[np.bool_] | None) -> None: ...
    def final_board(self, index: int) -> str: ...
    def save(self) -> bytes: ...
    def load(self, saved: bytes) -> None: ...
    def sample(self, seed: int) -> NDArray[np.int64]: ...
    def state(self, index: int) -> State: ...

class Reported: ...

def game_from_text(spec: str, path: str, source: str) -> Game: ...
def solve_json(state: State, memory_mb: int, nodes: int | None) -> str: ...
def play(
    source: Path,
    text: str | None,
    folder: Path,
    plugins: Plugins,
    threads: int | None,
    allow_changed_build: bool,
    overwrite: bool,
) -> None: ...
def current_report(folder: Path) -> str | None: ...
def write_report(
    folder: Path, threads: int | None, trust_code: bool
) -> tuple[str, Path, Reported]: ...
def grade_json(
    folder: Path, max_games: int | None, nodes: int | None, threads: int | None, trust_code: bool
) -> str: ...
def export_arrays(
    folder: Path, game: Game | None, max_games: int | None, trust_code: bool
) -> dict[str, NDArray[Any]]: ...
def command_line(arguments: Sequence[bytes], plugins: Plugins) -> int: ...
