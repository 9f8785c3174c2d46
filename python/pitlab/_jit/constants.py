"""The module-level values that a user's functions read, in forms that Numba can compile in."""

import dis
import enum
import hashlib
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

# What a function takes from any other module could change unnoticed, unlike the file's own text.
_MODULES = ("cmath", "heapq", "math", "numpy", "operator", "pitlab", "random")
# Numba unrolls a tuple, which is quick for a few directions but slow to compile for a table.
_MAX_TUPLE_LENGTH = 16


def globals_read(code: CodeType) -> Iterator[tuple[str, int]]:
    """The name and the line of each global that the code reads."""
    for instruction in dis.get_instructions(code):
        if instruction.opname == "LOAD_GLOBAL":
            line = instruction.positions and instruction.positions.lineno
            yield instruction.argval, line or code.co_firstlineno
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from globals_read(constant)


def frozen(value: Any) -> Any:
    """Lists become tuples or arrays. A ValueError says what to write in place of the value."""
    if isinstance(value, ModuleType | FunctionType):
        module = value.__name__ if isinstance(value, ModuleType) else value.__module__
        if module == "copy":
            raise ValueError(
                "A state cannot be copied. Copy an array with its .copy(), or undo your changes."
            )
        if module.partition(".")[0] not in _MODULES:
            raise ValueError(
                "Compiled code can call math, NumPy, and the functions that this file defines with "
                "def at its top level. Copy what you need into the file."
            )
    if isinstance(value, dict):
        raise ValueError("Use a list or an array that is indexed by numbers.")
    if isinstance(value, np.ndarray):
        value = np.array(value)
        value.flags.writeable = False
    if not isinstance(value, list | tuple | set | frozenset | range) or hasattr(value, "_fields"):
        return value
    items = sorted(value) if isinstance(value, set | frozenset) else list(value)
    is_ragged = len({len(item) for item in items if hasattr(item, "__len__")}) > 1
    if is_ragged and not isinstance(items[0], str):
        return _ragged(items)
    if len(items) > _MAX_TUPLE_LENGTH or len({type(item) for item in items}) > 1:
        try:
            if (array := np.array(items)).dtype.kind in "biuf":
                return frozen(array)
        except ValueError:
            pass  # Its rows differ further down, so it stays a tuple.
    return tuple(frozen(item) for item in items)


def _ragged(rows: list[Any]) -> tuple[Any, ...]:
    """Rows of one type, even the empty ones, so that the tuple can be indexed by a variable."""
    longest = np.array(max(rows, key=len))
    return tuple(
        frozen(np.array(row, longest.dtype).reshape(-1, *longest.shape[1:])) for row in rows
    )


def fingerprint(value: Any) -> str:
    """Text that differs if code compiled with this value would."""
    if isinstance(value, np.ndarray):
        return f"{value.dtype} {value.shape} {hashlib.sha256(value.tobytes()).hexdigest()}"
    if isinstance(value, tuple):
        return f"{getattr(value, '_fields', '')}({', '.join(map(fingerprint, value))})"
    if hasattr(value, "_fields"):
        return repr((value._fields, value._field_defaults))
    if isinstance(value, enum.EnumMeta):
        return repr(list(value))
    return getattr(value, "__name__", None) or repr(value)
