"""A game's state as a NumPy record: bytes that C++ copies, hashes and prints."""

from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

MAX_STATE_BYTES = 1023  # C++ adds one byte, for who is to move.
BARE_FIELD = "board"  # The one field of a state that is just an array.


class Field(NamedTuple):
    """As in python/compiled/entry.hpp. A dot in the name makes it a member of an inner record."""

    name: str
    kind: str
    item_bytes: int
    offset: int
    shape: Sequence[int]


def dtype_of(fields: Sequence[Field], size: int) -> np.dtype[Any]:
    members: dict[str, tuple[Any, int]] = {}
    inner: dict[str, list[Field]] = {}
    for field in map(Field._make, fields):
        outer, dot, name = field.name.partition(".")
        if dot:
            inner.setdefault(outer, []).append(field._replace(name=name))
        else:
            members[outer] = ((f"{field.kind}{field.item_bytes}", tuple(field.shape)), field.offset)
    for outer, group in inner.items():
        first, end = group[0].offset, group[-1].offset + group[-1].item_bytes
        moved = [field._replace(offset=field.offset - first) for field in group]
        members[outer] = (dtype_of(moved, end - first), first)
    formats, offsets = zip(*members.values(), strict=True)
    return np.dtype({"names": [*members], "formats": formats, "offsets": offsets, "itemsize": size})


def as_object(record: np.void) -> SimpleNamespace:
    """The record as the interpreter uses it: with attributes, and Python's own numbers."""
    state = SimpleNamespace()
    for name in record.dtype.names or ():
        value = record[name]
        if isinstance(value, np.void):
            value = as_object(value)
        setattr(state, name, value.item() if isinstance(value, np.generic) else value)
    return state


class Layout:
    """The record for the state that a game's `start` returns. A ValueError says why none fits."""

    def __init__(self, start: object) -> None:
        self.is_bare = isinstance(start, np.ndarray)
        values = self._values_of(start)
        if not values:
            raise ValueError(
                f"start must return a NumPy array, or a dataclass of numbers and arrays, and not "
                f"a {type(start).__name__}"
            )
        arrays = {name: _checked(name, value) for name, value in values.items()}
        members = [
            (name, array.dtype.newbyteorder("="), array.shape) for name, array in arrays.items()
        ]
        self.dtype = np.dtype(members, align=True)
        if self.dtype.itemsize > MAX_STATE_BYTES:
            raise ValueError(
                f"the state takes {self.dtype.itemsize} bytes, and the limit is {MAX_STATE_BYTES}. "
                "A number takes 8, but in an array made with dtype=np.int8 it takes 1"
            )
        offsets: Any = self.dtype.fields
        self.fields = [
            Field(name, array.dtype.kind, array.itemsize, offsets[name][1], array.shape)
            for name, array in arrays.items()
        ]
        record = np.zeros(1, self.dtype)
        for name, array in arrays.items():
            record[name] = array
        self.start = record.tobytes()

    def _values_of(self, state: object) -> dict[str, Any]:
        if self.is_bare:
            return {BARE_FIELD: state}
        names = getattr(state, "__dataclass_fields__", None) or getattr(state, "__dict__", {})
        return {name: getattr(state, name) for name in names}

    def read(self, record: bytes) -> Any:
        state = as_object(np.frombuffer(bytearray(record), self.dtype)[0])
        return state.board if self.is_bare else state

    def sources_under(self, symmetry: Callable[[Any], Any]) -> list[int]:
        """For each byte of a state's image, the byte of the state that it comes from.

        The symmetry is tried once, on a state whose numbers are labels of their own places. So it
        needs no compiling, and may use all of NumPy.
        """
        first_label = 1_000_000  # No arithmetic on a label is likely to give another.
        labels = {
            field.name: first_label
            + field.offset
            + field.item_bytes * np.arange(np.prod(field.shape, dtype=int)).reshape(field.shape)
            for field in self.fields
        }
        copies = {name: np.copy(label)[()] for name, label in labels.items()}
        labelled = copies[BARE_FIELD] if self.is_bare else SimpleNamespace(**copies)
        image = symmetry(labelled)
        moved = self._values_of(labelled if image is None else image)
        kinds = {
            int(label): (field.kind, field.item_bytes)
            for field in self.fields
            for label in np.ravel(labels[field.name])
        }
        sources = list(range(self.dtype.itemsize))
        for field in self.fields:
            found = np.ravel(moved.get(field.name, ())).tolist()
            fits = np.shape(moved.get(field.name, ())) == field.shape
            for index, label in enumerate(found):
                fits = fits and kinds.pop(label, None) == (field.kind, field.item_bytes)
                for byte in range(field.item_bytes if fits else 0):
                    at = field.offset + index * field.item_bytes + byte
                    sources[at] = int(label) - first_label + byte
            if not (fits and found):
                raise ValueError(
                    f"a symmetry may only move a state's numbers about, but it changes {field.name}"
                )
        return sources


def _checked(name: str, value: object) -> np.ndarray[Any, Any]:
    if isinstance(value, list | tuple):
        raise ValueError(
            f"{name} is a {type(value).__name__}. A state has a fixed size, so make it a NumPy "
            "array, as in np.zeros((3, 3), np.int8)"
        )
    array = np.asarray(value)
    kind = array.dtype.kind
    if kind not in "biuf" or (kind == "f" and array.itemsize not in (4, 8)) or array.size == 0:
        raise ValueError(
            f"{name} is {value!r}, but a state holds only numbers, True and False, and NumPy "
            "arrays of those. Let a number, such as -1, stand for None or for a word"
        )
    return array
