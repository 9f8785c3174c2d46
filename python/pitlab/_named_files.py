"""Finds the files that Python code may read as it plays, such as a network's weights."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path, PurePath
from types import CodeType

from pitlab import _bytecode


def named_by(value: object, folder: str = "") -> Iterator[PurePath]:
    """The file whose path is `value`, from the current folder or from `folder`."""
    if isinstance(value, str | PurePath):
        for path in (PurePath(value), PurePath(folder, value)):
            if os.path.isfile(path) and os.access(path, os.R_OK):
                yield path
                return


def named_in(code: CodeType) -> Iterator[PurePath]:
    """The files that a function's constants name, and the modules that it imports when called."""
    folder = os.path.dirname(code.co_filename)
    for _, argument in _bytecode.instructions(code):
        yield from named_by(argument, folder)
    for module in _bytecode.names_used(code, "IMPORT_NAME"):
        yield from named_by(module.replace(".", "/") + ".py", folder)


def digest(path: PurePath) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "blake2b").hexdigest()[:16]
