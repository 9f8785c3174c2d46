"""Reads the game that a Python file defines, and compiles it for a set of its options."""

import ast
import ctypes
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from pitlab._core import InputError
from pitlab._jit import entries
from pitlab._jit.move_lister import MAX_LEGAL_MOVES, move_lister
from pitlab._jit.program import Entry, Program
from pitlab._jit.records import Layout
from pitlab._jit.source import Source, call_text
from pitlab._options import Option, Setting, declaration, parse_value

REQUIRED_FUNCTIONS = {
    "start": "",
    "to_move": "state",
    "legal_moves": "state",
    "play": "state, move",
    "winner": "state",
}
_OPTIONAL_FUNCTIONS = {
    "margin": "state",
    "chance_weight": "state, move",
    "observe": "state, player",
    "draw": "state",
    # Each of these is a value, or a function of the options that returns one.
    "move_names": "",
    "max_margin": "",
    "symmetries": "",
}
_GRID_STYLES = ("dropped_discs", "flipped_discs", "chequered", "hexagons")  # As in Diagram::Style.
_MAX_FEATURES = 32
_MAX_MOVES = 65535
_MAX_MARGIN = 100_000


class GameFile:
    """What the game is under any options."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._require_functions()
        self._check_play()
        self.paragraphs = source.paragraphs()
        self.summary = self.paragraphs[0] if self.paragraphs else "A game in Python."
        self.has_chance = any(
            "CHANCE" in (getattr(node, "attr", ""), getattr(node, "id", ""))
            for node in ast.walk(source.tree)
        )
        self.features = self._feature_names()
        self.feature_texts = [
            (name.lower(), (source.paragraphs(name) or [name])[0]) for name in self.features
        ]
        signatures = REQUIRED_FUNCTIONS | _OPTIONAL_FUNCTIONS
        signatures |= dict.fromkeys(self.features, "state")
        self.options_of = {
            name: self._options_named(f"{name}({parameters})")
            for name, parameters in signatures.items()
            if name in source.functions
        }
        named = {option for options in self.options_of.values() for option in options}
        self.options: dict[str, Option] = {k: v for k, v in source.options.items() if k in named}
        self.declarations = [
            declaration(name, option, {})._replace(is_budget=False)
            for name, option in self.options.items()
        ]
        self._compiled: dict[tuple[Setting, ...], GameCode] = {}

    def _require_functions(self) -> None:
        missing = [
            f"{name}({parameters})"
            for name, parameters in REQUIRED_FUNCTIONS.items()
            if name not in self.source.functions
        ]
        if "move_names" not in self.source.names:
            missing.append("the list move_names")
        if "margin" in self.source.functions and "max_margin" not in self.source.names:
            missing.append("max_margin, the greatest lead that its margin can give")
        if missing:
            raise InputError(f"the game {self.source.path} lacks {' and '.join(missing)}")

    def _check_play(self) -> None:
        """A `play` that made a new state would leave the old one as it was, unnoticed."""
        play = self.source.functions["play"]
        state = next((node.arg for node in ast.walk(play.args) if isinstance(node, ast.arg)), "")
        waiting: list[ast.AST] = list(play.body)
        while waiting:
            node = waiting.pop()
            is_rebound = isinstance(node, ast.Assign) and state in map(ast.unparse, node.targets)
            returned = node.value if isinstance(node, ast.Return) else None
            if is_rebound or (returned and ast.unparse(returned) not in ("None", state)):
                advice = "Change the state that it is given. pitlab has made a copy already."
                line = getattr(node, "lineno", play.lineno)
                raise self.source.error(line, "play cannot make a new state", advice)
            if not isinstance(node, ast.FunctionDef):
                waiting += ast.iter_child_nodes(node)

    def _feature_names(self) -> list[str]:
        source = self.source
        if "features" not in source.names:
            return ["margin"] if "margin" in source.functions else []
        listed = source.names["features"]
        names = (
            [getattr(f, "__name__", "") for f in listed]
            if isinstance(listed, list | tuple)
            else [""]
        )
        is_valid = all(name in source.functions and name.isascii() for name in names)
        if not is_valid or len({name.lower() for name in names}) != len(names):
            problem = "features must list functions of this file, as in features = [lead, mobility]"
            raise source.error(source.line_of("features"), problem)
        if len(names) > _MAX_FEATURES:
            raise source.error(source.line_of("features"), f"the limit is {_MAX_FEATURES} features")
        return names

    def _options_named(self, signature: str) -> list[str]:
        line = self.source.line_of(signature.partition("(")[0])
        names = []
        for parameter in self.source.extra_parameters(signature):
            has_default = parameter.default is not parameter.empty
            if parameter.name in self.source.options and has_default:
                advice = "Remove it: a call that left the option out would get the wrong value."
                raise self.source.error(line, f"the option {parameter.name} has a default", advice)
            if parameter.name in self.source.options:
                names.append(parameter.name)
            elif not has_default:
                problem = f"pitlab calls this as {signature}, and {parameter.name} is no option"
                advice = f'Declare it, as in options = {{"{parameter.name}": pitlab.Option(5)}}.'
                raise self.source.error(line, problem, advice)
        return names

    def compile(self, settings: Mapping[str, str]) -> "GameCode":
        values = {name: parse_value(o, settings.get(name)) for name, o in self.options.items()}
        key = tuple(values.values())
        if key not in self._compiled:
            # Another thread may have got there first, and C++ may be using what that one made.
            self._compiled.setdefault(key, GameCode(self, values))
        return self._compiled[key]


class GameCode:
    """One rule set, with the members that python/bindings/python_files.cpp reads."""

    def __init__(self, game: GameFile, values: Mapping[str, Setting]) -> None:
        self._game = game
        self._source = game.source
        self._values = values
        self._layout: Layout = self._checked("start", Layout)
        self.fields, self.start = self._layout.fields, self._layout.start
        self.move_names: list[str] = self._checked("move_names", _move_names)
        self.max_margin: int = 0
        if "margin" in game.options_of:
            self.max_margin = self._checked("max_margin", _max_margin)
        self.symmetries = self._checked("symmetries", self._symmetries, default=[])
        self.grid: int | None = self._checked("grid", self._grid_style, default=None)
        self.places = [self._places_of(name) for name in self.move_names] if self.grid else []
        self.has_drawing = "draw" in game.options_of
        self.observation_size = 0
        if "observe" in game.options_of:
            self.observation_size = np.size(
                self._interpret("observe", self._layout.read(self.start), 1)
            )

        bodies = self._bodies()
        legal_moves = self._source.functions["legal_moves"]
        lister = move_lister(legal_moves, "_legal_moves", len(self.move_names))
        program = Program(self._source, bodies, self._layout.dtype, [lister])
        if line := program.random_use():
            advice = "Let to_move return pitlab.CHANCE, and legal_moves list what chance may do."
            raise self._source.error(line, "a game cannot draw random numbers itself", advice)
        compiled: dict[str, Entry] = {name: program.compile(name) for name in bodies}
        self.play, self.legal_moves = compiled["play"], compiled["legal_moves"]
        self.chance_weights = compiled.get("chance_weight")
        self.margin = compiled.get("margin")
        self.features = compiled.get("features")
        self.observe = compiled.get("observe")

    def _options_of(self, function: str) -> dict[str, Setting]:
        return {name: self._values[name] for name in self._game.options_of.get(function, ())}

    def _interpret(self, function: str, *arguments: object) -> Any:
        call = self._source.names[function]
        return self._source.run(lambda: call(*arguments, **self._options_of(function)))

    def _checked(self, name: str, read: Callable[[Any], Any], default: object = None) -> Any:
        """Reads a value of the file, or a function's. A ValueError of `read` gets its line."""
        if name not in self._source.names:
            return default
        value = self._interpret(name) if name in self._game.options_of else self._source.names[name]
        try:
            return read(value)
        except InputError:
            raise
        except ValueError as error:
            raise self._source.error(self._source.line_of(name), str(error)) from error

    def _bodies(self) -> dict[str, str]:
        def call(function: str, arguments: str = "state") -> str:
            return call_text(function, arguments, self._options_of(function))

        game = self._game
        lister = call_text("_legal_moves", "moves, state", self._options_of("legal_moves"))
        bodies = {
            "play": entries.PLAY.format(
                play=call("play", "state, number"),
                winner=call("winner"),
                to_move=call("to_move"),
                has_chance=game.has_chance,
            ),
            "legal_moves": entries.LEGAL_MOVES.format(capacity=MAX_LEGAL_MOVES, legal_moves=lister),
        }
        if "chance_weight" in game.options_of:
            weight = call("chance_weight", "state, _int(moves[index])")
            bodies["chance_weight"] = entries.CHANCE_WEIGHTS.format(chance_weight=weight)
        if self.max_margin:
            bodies["margin"] = entries.MARGIN.format(
                margin=call("margin"), max_margin=self.max_margin
            )
        if game.features:
            bodies["features"] = "".join(
                entries.FEATURE.format(index=index, name=name, feature=call(name))
                for index, name in enumerate(game.features)
            )
            bodies["features"] += "return 0"
        if "observe" in game.options_of:
            observe = call("observe", "state, number")
            bodies["observe"] = entries.OBSERVE.format(observe=observe, size=self.observation_size)
        state = entries.STATE.format(field=".board" if self._layout.is_bare else "")
        return {name: state + body for name, body in bodies.items()}

    def _symmetries(self, pairs: Any) -> list[tuple[list[int], list[int]]]:
        def is_pair(item: Any) -> bool:
            return isinstance(item, tuple | list) and len(item) == 2 and all(map(callable, item))

        if not isinstance(pairs, tuple | list) or not all(map(is_pair, pairs)):
            raise ValueError("symmetries must list pairs of functions: of a state, and of a move")
        return [self._symmetry(of_state, of_move) for of_state, of_move in pairs]

    def _symmetry(
        self, of_state: Callable[[Any], Any], of_move: Callable[[int], int]
    ) -> tuple[list[int], list[int]]:
        run, moves = self._source.run, range(len(self.move_names))
        images: list[int] = run(lambda: [int(of_move(move)) for move in moves])
        if sorted(images) != list(moves):
            raise ValueError("a symmetry must turn each move into a different one of move_names")
        return self._layout.sources_under(lambda state: run(lambda: of_state(state))), images

    def _grid_style(self, style: object) -> int | None:
        if callable(style) or not isinstance(style, str):
            return None  # The name is in use for something else.
        if style not in _GRID_STYLES:
            raise ValueError(f"grid must be one of {', '.join(_GRID_STYLES)}")
        shape = self._board_shape()
        if len(shape) != 2 or shape[1] > 26:
            raise ValueError("a grid needs the state to have a board of rows, and up to 26 columns")
        return 1 + _GRID_STYLES.index(style)

    def _board_shape(self) -> tuple[int, ...]:
        return next((tuple(field.shape) for field in self.fields if field.name == "board"), ())

    def _places_of(self, move: str) -> list[int]:
        """The cells that are clicked: those in a name such as c3 or a2-a3, or a column's top."""
        rows, columns = self._board_shape()
        if self.grid == 1 + _GRID_STYLES.index("dropped_discs") and move.isdecimal():
            return [int(move) - 1] if 1 <= int(move) <= columns else []
        if not re.fullmatch(r"[a-z]\d+([-x]?[a-z]\d+)?", move):
            return []
        cells = [
            (int(row) - 1, ord(file) - ord("a")) for file, row in re.findall(r"([a-z])(\d+)", move)
        ]
        fits = all(0 <= row < rows and column < columns for row, column in cells)
        return [row * columns + column for row, column in cells] if fits else []

    def draw(self, address: int) -> str:
        state = self._layout.read(ctypes.string_at(address, len(self.start)))
        text = self._interpret("draw", state)
        if not isinstance(text, str):
            raise self._source.error(self._source.line_of("draw"), "draw must return its text")
        return text.rstrip("\n") + "\n"


def _move_names(listed: Any) -> list[str]:
    if isinstance(listed, str) or not hasattr(listed, "__iter__"):
        raise ValueError('move_names must list every move, as ["left", "right"] or range(9) does')
    names = [str(name) for name in listed]
    if not 1 <= len(names) <= _MAX_MOVES:
        raise ValueError(f"move_names must have from 1 to {_MAX_MOVES} moves, not {len(names)}")
    seen = set()
    for name in names:
        # Lists of moves are split at these marks, and a spreadsheet would run a formula.
        if not re.fullmatch(r"(?![=@#])[^\s,;/\"']+", name) or not name.isprintable():
            raise ValueError(
                f"a move cannot be called {name!r}: a name has no space, comma, semicolon, slash "
                "or quote, and does not start with =, @ or #"
            )
        if name in seen:
            raise ValueError(f"two moves are called {name!r}")
        seen.add(name)
    return names


def _max_margin(value: Any) -> int:
    if not isinstance(value, int | np.integer) or not 1 <= value <= _MAX_MARGIN:
        raise ValueError(f"max_margin must be a whole number from 1 to {_MAX_MARGIN}")
    return int(value)
