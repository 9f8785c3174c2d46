"""Loads a Python file, and finds the game and the search rules in it."""

import functools
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from pitlab._core import Game, InputError, game_from_text
from pitlab._jit.game_file import REQUIRED_FUNCTIONS, GameFile
from pitlab._jit.rule_file import RULE_FUNCTIONS, RuleFile
from pitlab._jit.source import Source


@dataclass(frozen=True)
class LoadedFile:
    game: GameFile | None
    rules: list[RuleFile]


@functools.cache  # The extension holds no references, so nothing that it is given may be freed.
def load(path: Path, text: str, cache: Path) -> LoadedFile:
    """`cache` is the folder in which compiled code is kept."""
    if find_spec("numba") is None:
        raise InputError(
            f"{path} needs Numba, which compiles games and search rules that are written in "
            'Python. Install it with: pip install "pitlab[numba]"'
        )
    source = Source(path, text, cache)
    is_game = any(name in source.functions for name in REQUIRED_FUNCTIONS)
    game = GameFile(source) if is_game else None
    rules = [RuleFile(source, name) for name in RULE_FUNCTIONS if name in source.functions]
    parts: list[GameFile | RuleFile] = [game, *rules] if game else [*rules]
    if not parts:
        raise InputError(
            f"{path} has neither a game nor a search rule. A game defines the functions "
            f"{', '.join(REQUIRED_FUNCTIONS)}. A rule defines one of {', '.join(RULE_FUNCTIONS)}"
        )
    for name in source.options:
        if not any(name in part.options for part in parts):
            raise source.error(
                source.line_of("options"),
                f"the option {name} has no effect, since no function that pitlab calls has a "
                "parameter of that name",
            )
    return LoadedFile(game, rules)


def unpickle_game(spec: str, path: str, source: str) -> Game:
    """Pickle cannot name a function of the extension itself."""
    return game_from_text(spec, path, source)
