"""The compiled counterparts of the helpers that rewritten code calls. program.py has Python's."""

from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload
from numba.np.numpy_support import carray

from pitlab._turns import Node


def _type_refuse(_typing: Any, message: Any, value: Any) -> Any:
    """Compiled code only signals the failure. The interpreter then words it."""

    def generate(context: Any, *_others: Any) -> Any:
        return context.get_constant(types.int64, -1)

    return types.int64(message, value), generate


def _type_fit(_typing: Any, holder: Any, value: Any) -> Any:
    """The counterpart of `_fit` in program.py."""
    item = holder.dtype if isinstance(holder, types.Array) else holder
    is_whole = isinstance(item, types.Integer | types.Boolean)
    is_checked = is_whole and isinstance(value, types.Integer | types.Float)

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        number = arguments[1]
        if is_checked:
            wide = types.float64 if isinstance(value, types.Float) else types.int64
            stored = context.cast(builder, number, value, item)
            pair = (
                context.cast(builder, stored, item, wide),
                context.cast(builder, number, value, wide),
            )
            compare = builder.fcmp_unordered if wide == types.float64 else builder.icmp_signed
            with builder.if_then(compare("!=", *pair), likely=False):
                context.call_conv.return_user_exc(builder, OverflowError, ())
        context.nrt.incref(builder, value, number)
        return number

    return value(holder, value), generate


def _type_as_move(_typing: Any, value: Any) -> Any:
    if not isinstance(value, types.Integer):
        raise numba.TypingError(f"a move is of the type {value}")

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return context.cast(builder, arguments[0], value, types.int64)

    return types.int64(value), generate


def _type_as_bools(_typing: Any, value: Any) -> Any:
    """Numba's records cannot hold arrays of bools, so it is told that those hold bytes."""
    is_field = isinstance(value, types.NestedArray) and value.dtype == types.uint8

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        context.nrt.incref(builder, value, arguments[0])
        return arguments[0]

    return (types.Array(types.boolean, value.ndim, "C") if is_field else value)(value), generate


def _type_bound(_typing: Any, is_bound: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        with builder.if_then(builder.not_(arguments[0]), likely=False):
            context.call_conv.return_user_exc(builder, UnboundLocalError, ())
        context.nrt.incref(builder, value, arguments[1])
        return arguments[1]

    return value(types.boolean, value), generate


def _type_comparable(_typing: Any, value: Any) -> Any:
    """None, where a whole number may stand, becomes a number that no game uses."""
    is_optional = isinstance(value, types.Optional) and isinstance(value.type, types.Integer)
    may_be_none = is_optional or value == types.none

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        if not may_be_none:
            context.nrt.incref(builder, value, arguments[0])
            return arguments[0]
        for_none = context.get_constant(types.int64, np.iinfo(np.int64).min)
        if not is_optional:
            return for_none
        optional = context.make_helper(builder, value, arguments[0])
        number = context.cast(builder, optional.data, value.type, types.int64)
        return builder.select(cgutils.as_bool_bit(builder, optional.valid), number, for_none)

    return (types.int64 if may_be_none else value)(value), generate


def _power(base: Any, exponent: Any) -> Any:
    return base**exponent


def _compile_power(base: Any, exponent: Any) -> Any:
    def of_whole_numbers(base: Any, exponent: Any) -> Any:
        if exponent < 0:
            raise ValueError
        return base**exponent

    are_whole = isinstance(base, types.Integer) and isinstance(exponent, types.Integer)
    return of_whole_numbers if are_whole else _power


def _assign(holder: Any, index: Any, value: Any) -> None:
    holder[index] = value


def _compile_assign(holder: Any, index: Any, value: Any) -> Any:
    """Numba takes six seconds to compile the message for an array that does not fit a slice."""

    def by_loop(holder: Any, index: Any, value: Any) -> None:
        view = holder[index]
        source = np.broadcast_to(value.copy(), view.shape)  # The two may overlap.
        for place in np.ndindex(view.shape):
            view[place] = source[place]

    parts: Any = index if isinstance(index, types.BaseTuple) else [index]
    gives_view = all(isinstance(part, types.SliceType | types.Integer) for part in parts)
    are_arrays = isinstance(holder, types.Array) and isinstance(value, types.Array)
    return by_loop if gives_view and are_arrays else _assign


overload(_power, strict=False)(_compile_power)
overload(_assign, strict=False)(_compile_assign)

HELPERS = {
    "_Node": Node,
    "_array": carray,
    "_as_bools": intrinsic(_type_as_bools),
    "_as_move": intrinsic(_type_as_move),
    "_assign": _assign,
    "_bound": intrinsic(_type_bound),
    "_comparable": intrinsic(_type_comparable),
    "_power": _power,
    "_fit": intrinsic(_type_fit),
    "_refuse": intrinsic(_type_refuse),
}
