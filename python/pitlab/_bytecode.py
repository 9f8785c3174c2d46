"""Reads a function's bytecode: what it does, and which names it uses and assigns."""

import dis
from collections.abc import Iterator
from itertools import pairwise
from types import CodeType


def _with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_nested(constant)


def instructions(code: CodeType) -> Iterator[tuple[str, object]]:
    """Each operation with its argument. Comments, docstrings and layout make no difference."""
    for unit in _with_nested(code):
        yield "ARGUMENTS", unit.co_varnames[: unit.co_argcount + unit.co_kwonlyargcount]
        listed = [i for i in dis.get_instructions(unit) if i.opname not in ("NOP", "EXTENDED_ARG")]
        for instruction in listed:
            argument = instruction.argval
            if instruction.opcode in dis.hasjrel:
                argument = sum(other.offset < argument for other in listed)
            yield instruction.opname, None if isinstance(argument, CodeType) else argument


def names_used(code: CodeType, *operations: str) -> list[str]:
    """The arguments of these operations, in the function and in those that it defines."""
    return sorted(
        {
            instruction.argval
            for unit in _with_nested(code)
            for instruction in dis.get_instructions(unit)
            if instruction.opname in operations
        }
    )


def names_assigned(code: CodeType) -> set[str]:
    """The globals, enclosing variables and attributes that the function assigns.

    A constructor's `self.name = ...` is left out, since it does not change an existing object.
    """
    names = {*names_used(code, "STORE_GLOBAL")}
    names |= {*names_used(code, "STORE_DEREF")} & {*code.co_freevars}
    is_constructor = code.co_name in ("__init__", "__post_init__")
    for unit in _with_nested(code):
        for before, instruction in pairwise(dis.get_instructions(unit)):
            on_self = before.opname.startswith(("LOAD_FAST", "LOAD_DEREF"))
            if instruction.opname == "STORE_ATTR" and not (is_constructor and on_self):
                names.add(instruction.argval)
    return names
