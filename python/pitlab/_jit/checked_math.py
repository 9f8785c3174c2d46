"""The module `math` for compiled code, which raises where Python's does and Numba's gives NaN."""

import math
from collections.abc import Callable
from types import ModuleType
from typing import Any

from numba.extending import register_jitable

_MAY_RAISE = (
    "acos",
    "asin",
    "cosh",
    "exp",
    "expm1",
    "log",
    "log10",
    "log1p",
    "log2",
    "sinh",
    "sqrt",
)


def _checked(function: Callable[[float], float]) -> Any:
    def checked(x: float) -> float:
        result = function(x)
        if not math.isfinite(result) and (math.isfinite(x) or (math.isnan(result) and x == x)):
            raise ValueError
        return result

    # Cached code is linked by name, so each needs its own.
    checked.__qualname__ = f"checked_{function.__name__}"
    return register_jitable(checked)


_CHECKED = {getattr(math, name): _checked(getattr(math, name)) for name in _MAY_RAISE}
_MATH = ModuleType("math")
vars(_MATH).update(vars(math) | {plain.__name__: checked for plain, checked in _CHECKED.items()})


def with_checks(value: object) -> object:
    """Replaces `math` or one of those functions, and leaves any other value as it is."""
    if value is math:
        return _MATH
    return next((checked for plain, checked in _CHECKED.items() if plain is value), value)
