"""The options that a Python agent, game or search rule declares."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from numbers import Integral, Real
from typing import NamedTuple

from pitlab._core import InputError

Setting = bool | int | float | str


class Declaration(NamedTuple):
    """An option in the form that the extension copies into a C++ Option (core/options.hpp)."""

    name: str
    kind: int
    default: str  # Empty for an option that is unset unless it is given.
    help: str
    min: float
    max: float
    choices: list[str]
    is_budget: bool
    needs: dict[str, list[str]]


_BOOLEAN, _INTEGER, _REAL, _CHOICE, _TEXT = range(5)  # The values of C++ Option::Kind.
_NO_LIMIT = 1e15
_RESERVED = ("name", "type", "class", "file")
# The standard search limits, which an agent accepts if its `choose` takes `turn`.
BUDGETS = {
    name: Declaration(name, kind, "", "budget", low, high, choices=[], is_budget=True, needs={})
    for name, kind, low, high in (
        ("depth", _INTEGER, 1, 1e9),
        ("nodes", _INTEGER, 1, 1e15),
        ("iterations", _INTEGER, 1, 1e15),
        ("time_ms", _REAL, 0.001, 1e9),
        ("cpu_ms", _REAL, 0.001, 1e9),
    )
}


@dataclass(frozen=True)
class Option:
    """An option of an agent, a game or a rule. Its default (bool, number or text) gives its type.

    `needs` names the options that must have a certain value, or one of a list, for this one to
    have any effect, as in `needs={"prune": True}`.
    """

    default: Setting
    _: KW_ONLY
    min: float | None = None
    max: float | None = None
    choices: Sequence[str] = ()
    help: str = ""
    needs: Mapping[str, Setting | Sequence[Setting]] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        numeric = _kind(self) in (_INTEGER, _REAL)
        low, high = _limits(self)
        if numeric and not low <= float(self.default) <= high:
            raise InputError(f"the default of {self} lies outside its range")
        if not numeric and (self.min, self.max) != (None, None):
            raise InputError(f"only a number has a min and a max, unlike {self}")
        all_text = all(isinstance(choice, str) for choice in self.choices)
        if self.choices and not (all_text and self.default in self.choices):
            raise InputError(f"the choices of {self} must be text, and include its default")


def _limits(option: Option) -> tuple[float, float]:
    low = -_NO_LIMIT if option.min is None else option.min
    return low, _NO_LIMIT if option.max is None else option.max


def _kind(option: Option) -> int:
    if isinstance(option.default, bool):
        return _BOOLEAN
    if isinstance(option.default, str):
        return _CHOICE if option.choices else _TEXT
    given: list[object] = [option.default, option.min, option.max]
    numbers = [number for number in given if number is not None]
    if option.default is None or not all(isinstance(number, Real) for number in numbers):
        raise InputError(f"an option is a bool, a number or text, unlike {option}")
    return _INTEGER if all(isinstance(number, Integral) for number in numbers) else _REAL


def declaration(name: str, option: Option, fixed: Mapping[str, object]) -> Declaration:
    """`fixed` has the arguments that are no longer options, and so cannot be needed."""
    if not re.fullmatch("[a-z][a-z0-9_]*", name) or name in _RESERVED:
        raise InputError(
            f"an option cannot be called {name!r}: use lower-case letters, digits and _, "
            f"and none of {', '.join(_RESERVED)}"
        )
    kind = _kind(option)
    choices = [choice.lower() for choice in option.choices]
    is_budget = name in BUDGETS and kind in (_INTEGER, _REAL)
    low, high = map(float, _limits(option))
    needs = {
        other: [str(value) for value in ([wanted] if isinstance(wanted, Setting) else wanted)]
        for other, wanted in option.needs.items()
        if other not in fixed
    }
    default = str(option.default)
    return Declaration(name, kind, default, option.help, low, high, choices, is_budget, needs)


def parse_value(option: Option, text: str | None) -> Setting:
    """Converts text that C++ has validated and made canonical. None gives the default."""
    kind = _kind(option)
    if text is None:
        return float(option.default) if kind == _REAL else option.default
    if kind == _CHOICE:
        return next(choice for choice in option.choices if choice.lower() == text)
    if kind == _BOOLEAN:
        return text == "true"
    if kind == _TEXT:
        return text
    return int(text) if kind == _INTEGER else float(text)
