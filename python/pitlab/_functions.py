"""Lets a plain function, which takes a state and returns a move, be an agent."""

import functools
import inspect
import random
from collections.abc import Callable, Mapping
from typing import Any

from pitlab._core import InputError, State
from pitlab._options import Option, Setting
from pitlab._turns import Decision, Turn

MoveFunction = Callable[..., str | Decision]
# pitlab passes these itself, so they are not options.
_GIVEN = ("turn", "rng")


def _parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    try:
        return list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        return []


def chooses_moves(function: Callable[..., Any], declared: Mapping[str, Option]) -> bool:
    """A function that makes players takes only their options, so it never needs a state."""
    source = function.func if isinstance(function, functools.partial) else function
    parameters = _parameters(function)
    if isinstance(source, type) or not parameters:
        return False
    first = parameters[0]
    is_positional = first.kind in (first.POSITIONAL_ONLY, first.POSITIONAL_OR_KEYWORD)
    return is_positional and first.default is first.empty and first.name not in declared


def options_of(name: str, function: MoveFunction) -> dict[str, Option]:
    """Each further parameter whose default is a bool, a number or text is an option."""
    options = {}
    for parameter in _parameters(function)[1:]:
        is_variadic = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        if parameter.name in _GIVEN or is_variadic:
            continue
        if parameter.default is parameter.empty:
            raise InputError(
                f"agent {name!r}: its parameter {parameter.name!r} needs a default, since pitlab "
                "passes only the state, and `turn` and `rng` if the function has them"
            )
        if isinstance(parameter.default, Setting):
            options[parameter.name] = Option(parameter.default)
    return options


class FunctionPlayer:
    """Plays one game by calling a function, which gets a seeded `rng` if it has that parameter."""

    def __init__(self, function: MoveFunction, /, **options: Setting) -> None:
        self._function = function
        self._keywords: dict[str, object] = dict(options)
        self._names = {parameter.name for parameter in _parameters(function)}
        self.takes_turn = "turn" in self._names

    def new_game(self, seed: int) -> None:
        if "rng" in self._names:
            self._keywords["rng"] = random.Random(seed)

    def choose(self, state: State, **given: Turn) -> str | Decision:
        return self._function(state, **self._keywords, **given)
