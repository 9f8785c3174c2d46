"""Digests a class or function with all that it refers to, so that a run notices when it changes.

Bytecode is read rather than source, because a file may have been edited since it was imported, and
a notebook's cell has no file. Lists, dicts, variables that the code assigns and files that it names
may be mere working state, such as counters and logs, so a difference in them proves less.
"""

import argparse
import dataclasses
import functools
import hashlib
import operator
import re
import sys
import sysconfig
from collections import defaultdict, deque
from collections.abc import Iterator
from enum import Enum, EnumType, IntEnum
from numbers import Number
from pathlib import PurePath
from types import FunctionType, MappingProxyType, MethodType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

from pitlab import _bytecode, _named_files


class Kind(IntEnum):
    """What a difference proves. Digest::Kind, in C++, explains each."""

    CODE = 0
    DATA = 1
    INDIRECT = 2


Digests = dict[str, tuple[str, Kind]]

_PLAIN = (Number, str, bytes, range, Enum, PurePath, re.Pattern, operator.itemgetter)

_MAX_PARTS = 10_000
_MAX_ITEMS = 1_000  # A larger container is taken for a cache.

# By a part and a digest that playing gave it: the digest that it had before.
_began_as: dict[tuple[str, str], str] = {}


class _Reference(NamedTuple):
    path: str  # The names that lead to the value from the root, as in "choose.DEPTH".
    name: str
    value: Any
    in_state: bool = False  # Whether the path passes through working state.
    holder: str | None = None  # The path of the first list or dict of the user's on the way.


def _digest(content: bytes | memoryview) -> str:
    return hashlib.blake2b(content, digest_size=8).hexdigest()


def _immutable_text(value: Any) -> str | None:
    """A text that is the same in every process, or None if the value can change."""
    if isinstance(value, tuple | frozenset):
        items = [_immutable_text(item) for item in value]
        if None in items:
            return None
        return repr(items if isinstance(value, tuple) else sorted(map(str, items)))
    is_plain = value is None or isinstance(value, _PLAIN)
    # pitlab's own games, states, agents and options print as the code that makes them.
    is_ours = type(value).__module__.partition(".")[0] == "pitlab" and not callable(value)
    is_described = is_ours and type(value).__name__ in ("Game", "State", "Agent", "Option")
    return repr(value) if is_plain or is_described else None


def _array_digest(value: Any) -> str | None:
    """For an array of NumPy, PyTorch or JAX, and None for anything else."""
    if not (hasattr(type(value), "__array__") and hasattr(type(value), "shape")):
        return None
    import numpy as np  # Not at the top, because it would slow every `pitlab` command.

    array = np.asarray(value.detach().cpu().double() if hasattr(value, "detach") else value)
    if array.dtype.hasobject:
        return None
    content = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
    return _digest(f"{array.dtype} {array.shape} {_digest(content.data)}".encode())


class _Walk:
    def __init__(self, root: Any) -> None:
        source = root.func if isinstance(root, functools.partial) else root
        self._own_package = str(getattr(source, "__module__", "")).partition(".")[0]
        self._visited: dict[int, Any] = {}  # Holds the values, so that no id is used again.
        self._assigned: set[str] = set()
        self._found: list[tuple[_Reference, str, bool]] = []  # With the digest, and if it is code.
        self._files: set[PurePath] = set()
        waiting = deque([_Reference("", "", root)])
        while waiting and len(self._found) < _MAX_PARTS:
            for reference in self._visit(waiting.popleft()):
                # Working state comes last, so that it cannot change the path to anything else.
                (waiting.append if reference.in_state else waiting.appendleft)(reference)

    def parts(self, whole: str) -> Digests:
        parts: Digests = {}
        contents = defaultdict(list)
        for (path, name, value, in_state, holder), digest, is_code in self._found:
            is_state = in_state or name in self._assigned
            is_scalar = _immutable_text(value) is not None and type(value).__name__ != "Option"
            # An absolute path changes when a project is moved.
            is_place = isinstance(value, PurePath) and value.is_absolute()
            if is_scalar and in_state:
                # One digest for a whole container, which is left out if any of it changes in play.
                if holder is not None:
                    contents[holder].append((path, digest))
                continue
            kind = Kind.DATA if is_state or not is_code else Kind.CODE
            if (is_scalar and is_state) or is_place:
                kind = Kind.INDIRECT
            parts[f"{path} in {whole}" if path else whole] = (digest, kind)
        for holder, items in contents.items():
            digest = _digest(repr(sorted(items)).encode(errors="replace"))
            parts[f"the content of {holder} in {whole}"] = (digest, Kind.INDIRECT)
        for file in self._files:
            parts[f"the file {file}"] = (_named_files.digest(file), Kind.INDIRECT)
        return parts

    def _is_users(self, value: FunctionType | type | ModuleType) -> bool:
        """Installed libraries are known by name only, unless the root itself is from one."""
        module = value.__name__ if isinstance(value, ModuleType) else str(value.__module__)
        package = module.partition(".")[0]
        if isinstance(value, FunctionType):
            file = value.__code__.co_filename
        elif isinstance(value, type) and (methods := _methods(value)):
            return any(map(self._is_users, methods))
        else:
            home = value if isinstance(value, ModuleType) else sys.modules.get(module)
            file = getattr(home, "__file__", None) or ("" if module == "__main__" else "<frozen")
        if package == "pitlab" or file.startswith(("<frozen", sysconfig.get_path("stdlib"))):
            return "-packages/" in file and package == self._own_package != "pitlab"
        return "-packages/" not in file or package == self._own_package

    def _visit(self, reference: _Reference) -> Iterator[_Reference]:
        """Digests one value, and yields those that it refers to."""
        value = reference.value
        if (text := _immutable_text(value)) is not None:
            self._found.append((reference, _digest(text.encode(errors="replace")), False))
            if reference.holder is not None or not reference.in_state:
                self._files.update(_named_files.named_by(value))
            if isinstance(value, tuple) and self._is_users(type(value)):
                yield reference._replace(path=reference.path + ".class", value=type(value))
            return
        if (digest := _array_digest(value)) is not None:
            self._found.append((reference, digest, False))
            return
        if (text := self._code_text(value)) is not None:
            self._found.append((reference, _digest(text.encode(errors="replace")), True))
        if id(value) in self._visited:
            return
        self._visited[id(value)] = value
        holder = reference.holder
        if not reference.in_state and isinstance(value, dict | list | set):
            holder = reference.path
        for name, member, is_state in self._members(value):
            joint = "." if reference.path and not name.startswith("[") else ""
            path = reference.path + joint + name
            in_state = reference.in_state or is_state
            yield _Reference(path, name.rpartition(".")[2], member, in_state, holder)

    def _code_text(self, value: Any) -> str | None:
        if isinstance(value, FunctionType) and self._is_users(value):
            steps = _bytecode.instructions(value.__code__)
            return repr([(step, _immutable_text(argument)) for step, argument in steps])
        if isinstance(value, EnumType):
            return repr(dict(value.__members__))
        if isinstance(value, type) and self._is_users(value):
            return repr([name for name, _, _ in self._class_members(value)])
        if isinstance(value, functools.partial | functools.partialmethod):
            return repr((len(value.args), sorted(value.keywords)))
        if isinstance(value, tuple):
            return repr(len(value))
        if callable(value):
            return str(getattr(value, "__name__", type(value).__name__))
        return None

    def _members(self, value: Any) -> Iterator[tuple[str, Any, bool]]:
        """The names and values that `value` refers to, and whether each is working state."""
        if isinstance(value, FunctionType):
            yield from self._function_members(value)
        elif isinstance(value, type):
            yield from self._class_members(value)
        elif isinstance(value, functools.partial | functools.partialmethod):
            members = {"func": value.func, "args": value.args, **value.keywords}
            yield from ((name, member, False) for name, member in members.items())
        elif isinstance(value, MethodType):
            yield from (("func", value.__func__, False), ("self", value.__self__, False))
        elif isinstance(value, property | functools.cached_property):
            yield "get", value.fget if isinstance(value, property) else value.func, False
        elif isinstance(value, staticmethod | classmethod):
            yield "func", value.__func__, False
        elif isinstance(value, MappingProxyType):  # As in the registry of a singledispatch.
            yield from ((f"[{key!r}]", item, False) for key, item in value.items())
        elif type(value).__name__ == "NpzFile" and value.zip is not None:
            yield from ((f"[{key!r}]", value[key], False) for key in value)
        elif isinstance(value, set):
            yield "[]", frozenset(value), True
        elif isinstance(value, dict | list | tuple) and len(value) <= _MAX_ITEMS:
            items = list(value.items() if isinstance(value, dict) else enumerate(value))
            for key, item in items:
                if (text := _immutable_text(key)) is not None:
                    yield f"[{text}]", item, not isinstance(value, tuple)
        elif not isinstance(value, ModuleType):
            yield from self._object_members(value)

    def _function_members(self, function: FunctionType) -> Iterator[tuple[str, Any, bool]]:
        code = function.__code__
        is_users = self._is_users(function)
        members: dict[str, Any] = {}
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            try:
                members[name] = cell.cell_contents
            except ValueError:  # The variable has no value yet.
                continue
        if is_users:
            self._assigned |= _bytecode.names_assigned(code)
            self._files.update(_named_files.named_in(code))
            for name in _bytecode.names_used(code, "LOAD_GLOBAL", "LOAD_NAME"):
                if name in function.__globals__ and not name.startswith("__"):
                    members[name] = function.__globals__[name]
            for name in _bytecode.names_used(code, "IMPORT_NAME"):
                members.setdefault(name, sys.modules.get(name, sys))
            defaults = function.__defaults__ or ()
            members |= zip(code.co_varnames[: code.co_argcount][::-1], defaults[::-1], strict=False)
            members |= function.__kwdefaults__ or {}
        members |= vars(function)
        attributes = _bytecode.names_used(code, "LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM")
        for name, member in members.items():
            if isinstance(member, ModuleType):
                used = self._module_members(name, member, attributes) if is_users else ()
                yield from ((path, found, False) for path, found in used)
            else:
                # A library's decorator holds the user's function, along with state of its own.
                yield name, member, not (is_users or name == "__wrapped__")

    def _module_members(
        self, path: str, module: ModuleType, names: list[str]
    ) -> Iterator[tuple[str, Any]]:
        for name in names if self._is_users(module) else ():
            if name.startswith("__") or name not in vars(module):
                continue
            member = vars(module)[name]
            if not isinstance(member, ModuleType):
                yield f"{path}.{name}", member
            elif member.__name__.startswith(module.__name__ + "."):
                yield from self._module_members(f"{path}.{name}", member, names)

    def _class_members(self, cls: type) -> Iterator[tuple[str, Any, bool]]:
        seen: set[str] = set()
        for depth, base in enumerate(cls.__mro__):
            for name, member in sorted(vars(base).items()) if self._is_users(base) else ():
                if name.startswith("__") and not isinstance(member, FunctionType):
                    continue
                # An overridden method may still be called through super().
                yield "super." * depth + name if name in seen else name, member, False
                seen.add(name)

    def _object_members(self, value: Any) -> Iterator[tuple[str, Any, bool]]:
        is_users = self._is_users(type(value))
        is_record = isinstance(value, SimpleNamespace | argparse.Namespace)
        is_record |= dataclasses.is_dataclass(value)
        # Of a library's objects, only a model or a wrapped function is worth looking into.
        if not (is_users or is_record or callable(value) or hasattr(type(value), "predict")):
            return
        if is_users:
            yield "class", type(value), False
        slots = [name for name in getattr(type(value), "__slots__", ()) if hasattr(value, name)]
        attributes = {name: getattr(value, name) for name in slots} | getattr(value, "__dict__", {})
        for name, member in attributes.items():
            yield name, member, not (is_users or is_record or name == "__wrapped__")


def _methods(cls: type) -> list[FunctionType]:
    return [member for member in vars(cls).values() if isinstance(member, FunctionType)]


class Digester:
    """Digests the parts of `root`, by phrases such as "choose.DEPTH in WHOLE", during one run."""

    def __init__(self, root: Any, whole: str) -> None:
        self._root = root
        self._whole = whole
        self._first: Digests = {}

    def take(self) -> Digests:
        parts = _Walk(self._root).parts(self._whole)
        for part, (digest, kind) in parts.items():
            parts[part] = _began_as.get((part, digest), digest), kind
        self._first = self._first or parts
        return parts

    def end_run(self) -> None:
        """From now on, working state that the run has changed counts as it was before.

        Otherwise a flag that an agent sets once would stop this process from resuming the run.
        """
        before = {part: old for part, (old, kind) in self._first.items() if kind == Kind.INDIRECT}
        after = _Walk(self._root).parts(self._whole) if before else {}
        for part in before.keys() & after.keys():
            if before[part] != after[part][0]:
                _began_as[part, after[part][0]] = before[part]
