"""Has Numba compile an entry with the functions that it calls, and keeps the result on disk."""

import contextlib
import os
import warnings
from collections.abc import Iterator
from pathlib import Path
from types import FunctionType
from typing import TYPE_CHECKING, Any

import numba
import numpy as np
from numba import types
from numba.core.compiler_lock import global_compiler_lock

from pitlab._jit.advice import explain_refusal, explain_wrong_result
from pitlab._jit.checked_math import with_checks
from pitlab._jit.intrinsics import HELPERS

if TYPE_CHECKING:
    from pitlab._jit.program import Program

_SIGNATURE = types.int64(types.voidptr, types.int64, types.voidptr, types.voidptr, types.voidptr)
_CACHED_ENTRIES = 500


def _with_bytes_for_bools(state: np.dtype[Any]) -> np.dtype[Any]:
    kinds, offsets = zip(*(member[:2] for member in (state.fields or {}).values()), strict=True)
    formats = [(np.uint8, k.shape) if k.shape and k.base.kind == "b" else k for k in kinds]
    members: Any = {"names": state.names, "formats": formats, "offsets": offsets}
    dtype: np.dtype[Any] = np.dtype(members | {"itemsize": state.itemsize})
    return dtype


def _dispatcher(
    function: FunctionType, names: dict[str, Any], digest: str, failures: list[tuple[str, str]]
) -> Any:
    """`failures` gains each function that cannot be compiled with the reason, innermost first."""
    rebound = FunctionType(function.__code__, names, argdefs=function.__defaults__)
    rebound.__kwdefaults__ = function.__kwdefaults__
    # Cached code of two files may meet in one process, and must not share its symbols' names.
    rebound.__qualname__ = f"{function.__name__}_{digest}"
    without_wrappers: Any = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    dispatcher = numba.njit(**without_wrappers)(rebound)
    template = dispatcher.get_call_template

    def compile_call(given: Any, keywords: Any) -> Any:
        try:
            # Numba would compile the function again for each constant that it is called with.
            plain = {name: types.unliteral(kind) for name, kind in keywords.items()}
            return template(tuple(map(types.unliteral, given)), plain)
        except Exception as error:
            failures.append((function.__name__, f"{type(error).__name__}: {error}"))
            raise

    dispatcher.get_call_template = compile_call
    return dispatcher


def _entry_file(cache: Path, digest: str, text: str) -> Path | None:
    """Numba caches code beside its source file. Returns None if the folder cannot be written."""
    path = cache / f"entry_{digest}.py"
    try:
        if not path.exists():
            cache.mkdir(parents=True, exist_ok=True)
            _drop_old_entries(cache)
            draft = path.with_suffix(f".{os.getpid()}")
            draft.write_text(text, "utf-8")
            draft.replace(path)
    except OSError:
        return None
    return path if os.access(cache, os.W_OK) else None


def _drop_old_entries(cache: Path) -> None:
    with contextlib.suppress(FileNotFoundError):  # Another process may be doing the same.
        for old in sorted(cache.glob("entry_*.py"), key=os.path.getmtime)[:-_CACHED_ENTRIES]:
            for path in [old, *cache.glob(f"__pycache__/{old.stem}.*")]:
                path.unlink()


@contextlib.contextmanager
def _checking_bounds() -> Iterator[None]:
    """Numba's global setting overrides a function's own, so it is the one that must be on."""
    with global_compiler_lock, warnings.catch_warnings():
        warnings.simplefilter("ignore", numba.NumbaWarning)
        settings: Any = numba.config
        before, settings.BOUNDSCHECK = settings.BOUNDSCHECK, 1
        try:
            yield
        finally:
            settings.BOUNDSCHECK = before


def compile_entry(program: "Program", name: str, text: str, digest: str) -> Any:
    """`text` defines the function `entry`. Returns a Numba CFunc."""
    if not program.compiled_names:
        # Cached code imports its module again by this name.
        names = program.compiled_names = program.names | HELPERS | {"__name__": __name__}
        names |= {key: with_checks(value) for key, value in program.constants.items()}
        names["_state"] = program.state and _with_bytes_for_bools(program.state)
        for key, function in program.functions.items():
            names[key] = _dispatcher(function, names, digest, program.failures)
    program.failures.clear()
    path = _entry_file(program.source.cache, digest, text)
    defined: dict[str, Any] = {}
    exec(compile(text, path or "<entry>", "exec"), program.compiled_names, defined)
    defined["entry"].__qualname__ = f"entry_{digest}"
    try:
        with _checking_bounds():
            return numba.cfunc(_SIGNATURE, cache=path is not None)(defined["entry"])
    except Exception as error:
        if program.failures:
            raise explain_refusal(program, *program.failures[0]) from error
        raise explain_wrong_result(program, name, error) from error
