"""A user's functions and the entries that call them, compiled and ready to be interpreted too."""

import __future__

import ast
import contextlib
import ctypes
import gc
import hashlib
import operator
import random
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from pitlab._jit import constants, rewrite
from pitlab._jit.records import as_object
from pitlab._jit.source import Source
from pitlab._turns import Node

_HEADER = "def entry(first, number, more, out, options):\n"


def _array(address: int, shape: Any, dtype: Any) -> Any:
    """The interpreter's counterpart of numba.carray."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    items = np.frombuffer((ctypes.c_char * size).from_address(address), dtype).reshape(shape)
    return items if items.dtype.names is None else [as_object(item) for item in items]


def _refuse(message: str, value: object) -> int:
    raise ValueError(message.format(value))


def _fit(holder: Any, value: Any) -> Any:
    """Refuses a number that compiled code would silently cut down to the holder's whole numbers."""
    dtype = holder.dtype if isinstance(holder, np.ndarray) else np.dtype(type(holder))
    if dtype.kind not in "biu" or not isinstance(value, int | float | np.number):
        return value
    low, high = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    if not low <= value <= high or value != int(value):
        raise OverflowError(f"{value} does not fit where the type is {dtype}")
    return value


def _power(base: Any, exponent: Any) -> Any:
    if (
        isinstance(base, int | np.integer)
        and isinstance(exponent, int | np.integer)
        and exponent < 0
    ):
        raise ValueError(f"compiled, {base} ** {exponent} is whole; write {base}.0 for a fraction")
    return base**exponent


_SUPPORT = {
    "_asarray": np.asarray,
    "_bool": bool,
    "_float": float,
    "_int": np.int64,
    "_numpy": np,
    "_random": random,
    "_slice": slice,
    **{f"_{name}": np.dtype(name) for name in ("uint16", "int32", "float32", "float64")},
}
_INTERPRETED = {
    "_Node": lambda *numbers: Node(*map(float, numbers)),
    "_array": _array,
    "_as_bools": lambda array: array,
    "_as_move": operator.index,
    "_assign": operator.setitem,
    "_refuse": _refuse,
    "_bound": lambda _is_bound, value: value,
    "_comparable": lambda value: value,
    "_power": _power,
    "_fit": _fit,
}


@dataclass(frozen=True)
class Entry:
    """A compiled function, as python/compiled/entry.hpp takes it."""

    address: int
    program: "Program"
    name: str
    owner: object  # The machine code lives as long as this does.

    def explain(self, *arguments: int) -> str:
        return self.program.explain(self.name, arguments)


class Program:
    def __init__(
        self,
        source: Source,
        bodies: Mapping[str, str],
        state: np.dtype[Any] | None,
        extra: Iterable[ast.FunctionDef] = (),
    ) -> None:
        """`bodies` are the entries, by the user's function that each is mainly there to call."""
        self.source = source
        self.state = state
        trees = {name: _parse_entry(body) for name, body in bodies.items()}
        members: Any = state.fields if state else {}
        arrays = {name: member[0].base.kind for name, member in members.items() if member[0].shape}
        definitions = rewrite.rewritten(source, list(trees.values()), extra, arrays)
        self._bodies = {
            name: ast.unparse(ast.Module(tree.body, [])) for name, tree in trees.items()
        }

        module = ast.Module([*definitions], [])
        self._rewritten_text = ast.unparse(module)
        # Annotations may name what exists only for a type checker, so they are not evaluated.
        flags = __future__.annotations.compiler_flag
        code = compile(module, source.path, "exec", flags)
        self.names: dict[str, Any] = source.names | _SUPPORT | _INTERPRETED | {"_state": state}
        source.run(lambda: exec(code, self.names))
        self.definitions = {node.name: node for node in definitions}
        self.functions: dict[str, Any] = {name: self.names[name] for name in self.definitions}
        self.constants = self._freeze_constants()
        self.names |= self.constants
        # These two are the compiler's: Numba's `names`, and the functions that it has refused.
        self.compiled_names: dict[str, Any] = {}
        self.failures: list[tuple[str, str]] = []

    def _freeze_constants(self) -> dict[str, Any]:
        found = {}
        for function in self.functions.values():
            for name, line in constants.globals_read(function.__code__):
                if name in found or name in self.functions or name not in self.source.names:
                    continue
                try:
                    found[name] = constants.frozen(self.source.names[name])
                except (ValueError, TypeError) as error:
                    problem = f"{name} cannot be used in compiled code"
                    raise self.source.error(line, problem, str(error)) from error
        return found

    def random_use(self) -> int | None:
        """A line that uses random numbers, if there is one."""
        for function in self.functions.values():
            for name, line in constants.globals_read(function.__code__):
                value = self.constants.get(name)
                owner = getattr(value, "__self__", value)  # As after `from random import choice`.
                is_numpys = value is np and f"{name}.random" in self.source.line_text(line)
                if is_numpys or value is random or value is np.random:
                    return line
                if isinstance(owner, random.Random | np.random.RandomState):
                    return line
        return None

    def compile(self, name: str, body: str | None = None) -> Entry:
        """Compiles one of the entries, or else a `body` that calls none of the user's code."""
        guarded = f"try:\n{_indent(body or self._bodies[name])}\nexcept Exception:\n    return -1"
        text = _HEADER + _indent(guarded) + "\n"
        with _without_garbage_collection():
            from pitlab._jit import compiler  # Numba is slow to import, and `list` needs none.

            compiled = compiler.compile_entry(self, name, text, self._digest(text))
        return Entry(compiled.address, self, name, compiled)

    def _digest(self, entry: str) -> str:
        """Covers all that the machine code depends on, but for Numba and the processor."""
        own_code = [path.read_text("utf-8") for path in sorted(Path(__file__).parent.glob("*.py"))]
        values = {name: constants.fingerprint(value) for name, value in self.constants.items()}
        defaults = [constants.fingerprint(f.__defaults__) for f in self.functions.values()]
        parts = [self._rewritten_text, entry, self.state, values, defaults, own_code]
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]

    def explain(self, name: str, arguments: tuple[int, ...]) -> str:
        """Repeats a call that has failed in the interpreter, which keeps a traceback."""
        defined: dict[str, Any] = {}
        exec(_HEADER + _indent(self._bodies[name]), self.names, defined)
        state = ctypes.string_at(arguments[0], self.state.itemsize if self.state else 0)
        # Compiled code widens NumPy's small numbers, so their overflow is the last cause to try.
        overflows: tuple[Literal["ignore", "raise"], ...] = ("ignore", "raise")
        for overflow in overflows:
            ctypes.memmove(arguments[0], state, len(state))
            try:
                with np.errstate(divide="raise", over=overflow, under="ignore", invalid="ignore"):
                    defined["entry"](*arguments)
            except Exception as error:
                # An entry's own refusal starts with the name of the function that gave the value.
                named = str(error).partition(" ")[0]
                return self.source.traceback_of(error, named if named in self.functions else name)
        return (
            f"It is in {name} of {self.source.path}, or in what that calls, but plain Python does "
            "not raise it. Look for a division of zero by zero, None where a number is due, or a "
            "fault that depends on random numbers"
        )


@contextlib.contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Numba makes so many lasting objects that collections would take a fifth of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _indent(text: str) -> str:
    return textwrap.indent(text, "    ")


def _parse_entry(body: str) -> ast.FunctionDef:
    (function,) = ast.parse(_HEADER + _indent(body)).body
    assert isinstance(function, ast.FunctionDef)
    function.name = f"entry {id(function)}"  # It must differ from every function's name.
    return function
