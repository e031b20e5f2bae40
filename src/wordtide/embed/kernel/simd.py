"""A vector of floats as one Numba value. Only generic LLVM vectors are used, so any processor will do.

Sums run within groups of eight lanes, so the vector's width changes no result. Nothing here checks bounds.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from wordtide.embed.kernel.compiler import inlined, vector_lanes

LANES = vector_lanes()
GROUP = 8
CACHE_LINE = 16
"""In numbers of four bytes."""
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_GROUP = ir.VectorType(ir.FloatType(), GROUP)
_FOUR = ir.VectorType(ir.FloatType(), 4)
_INT = ir.IntType(32)
intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic


class _Lanes(types.Type):
    """The Numba type of a vector register."""


_lanes = _Lanes("lanes")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


def _shuffle(builder: Any, left: Any, right: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(left, right, ir.VectorType(_INT, len(order))(order))


def _widen(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    """The arguments as vectors: a plain number fills every lane."""
    vectors = []
    for kind, value in zip(signature.args, values, strict=True):
        if kind != _lanes:
            number = context.cast(builder, value, kind, types.float32)
            first = builder.insert_element(_VECTOR(None), number, _INT(0))
            value = _shuffle(builder, first, first, [0] * LANES)
        vectors.append(value)
    return vectors


def _lanewise(emit: Callable[..., Any]) -> Callable[..., Any]:
    return lambda context, builder, signature, values: emit(
        builder, *_widen(context, builder, signature, values)
    )


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def _define(operation: Any, emit: Callable[..., Any]) -> None:
    type_callable(operation)(lambda _: lambda left, right: _lanes if left == _lanes else None)
    for right in (_Lanes, types.Number):
        lower_builtin(operation, _Lanes, right)(_lanewise(emit))


def _comparison(sign: str) -> Callable[..., Any]:
    """Comparing gives 1.0 or 0.0 in each lane, ready to be used as a weight."""
    return lambda builder, left, right: builder.select(
        builder.fcmp_ordered(sign, left, right), _VECTOR([1.0] * LANES), _VECTOR(None)
    )


_define(operator.add, ir.IRBuilder.fadd)
_define(operator.sub, ir.IRBuilder.fsub)
_define(operator.mul, ir.IRBuilder.fmul)
_define(operator.truediv, ir.IRBuilder.fdiv)
_define(operator.le, _comparison("<="))
_define(operator.ge, _comparison(">="))


@intrinsic
def at(_: Any, array: Any, index: Any) -> Any:
    """A pointer to array[index]: an element, or the start of a row."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        view = context.make_array(array)(context, builder, values[0])
        offset = values[1]
        if array.ndim == 2:
            offset = builder.mul(offset, builder.extract_value(view.shape, 1))
        return builder.gep(view.data, [offset])

    return types.CPointer(array.dtype)(array, types.intp), emit


def _address(builder: Any, pointer: Any, offset: Any, kind: Any = _VECTOR) -> Any:
    return builder.bitcast(builder.gep(pointer, [offset]), kind.as_pointer())


@intrinsic
def load(_: Any, pointer: Any, offset: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(builder, *values), align=4)

    return _lanes(pointer, types.intp), emit


@intrinsic
def store(_: Any, pointer: Any, offset: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(builder, *values[:2]), align=4)

    return types.void(pointer, types.intp, _lanes), emit


@intrinsic
def load_groups(_: Any, pointer: Any, first: Any, second: Any) -> Any:
    """A group of numbers from the first offset and, if the vector has room, one from the second."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        low, high = (builder.load(_address(builder, values[0], each, _GROUP), align=4) for each in values[1:])
        return _shuffle(builder, low, high, list(range(LANES)))

    return _lanes(pointer, types.intp, types.intp), emit


@intrinsic
def load_four(_: Any, pointer: Any, offset: Any) -> Any:
    """Four numbers, repeated to fill a vector."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        four = builder.load(_address(builder, values[0], values[1], _FOUR), align=4)
        return _shuffle(builder, four, four, [0, 1, 2, 3] * (LANES // 4))

    return _lanes(pointer, types.intp), emit


@intrinsic
def store_four(_: Any, pointer: Any, offset: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        four = _shuffle(builder, values[2], values[2], [0, 1, 2, 3])
        builder.store(four, _address(builder, values[0], values[1], _FOUR), align=4)

    return types.void(pointer, types.intp, _lanes), emit


@intrinsic
def prefetch(_: Any, pointer: Any, offset: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = builder.bitcast(builder.gep(values[0], values[1:]), cgutils.voidptr_t)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _INT(0), _INT(3), _INT(1))

    return types.void(pointer, types.intp), emit


@inlined
def prefetch_run(pointer: Any, offset: int, length: int) -> None:
    for k in range(0, length, CACHE_LINE):
        prefetch(pointer, offset + k)


@intrinsic
def splat(_: Any, number: Any) -> Any:
    return _lanes(number), _lanewise(lambda builder, vector: vector)


@intrinsic
def pack_four(_: Any, numbers: Any) -> Any:
    """A tuple of four float32, in the first lanes of a vector."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = _VECTOR(None)
        for lane, number in enumerate(cgutils.unpack_tuple(builder, values[0])):
            vector = builder.insert_element(vector, number, _INT(lane))
        return vector

    return _lanes(numbers), emit


@intrinsic
def replaced(_: Any, vectors: Any, index: Any, vector: Any) -> Any:
    """A tuple of vectors with one of them exchanged. In an unrolled loop the choice costs nothing."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        whole, place, new = values
        for k in range(len(vectors)):
            is_it = builder.icmp_signed("==", place, place.type(k))
            whole = builder.insert_value(
                whole, builder.select(is_it, new, builder.extract_value(whole, k)), k
            )
        return whole

    return vectors(vectors, types.intp, _lanes), emit


@intrinsic
def fma(_: Any, left: Any, right: Any, addend: Any) -> Any:
    """left * right + addend, fused where the processor can."""
    return _lanes(left, right, addend), _lanewise(
        lambda builder, *vectors: _call(builder, f"llvm.fmuladd.v{LANES}f32", _VECTOR, *vectors)
    )


def _unary(name: str) -> Any:
    def typed(_: Any, vector: Any) -> Any:
        return _lanes(vector), _lanewise(
            lambda builder, vector: _call(builder, f"llvm.{name}.v{LANES}f32", _VECTOR, vector)
        )

    return intrinsic(typed)


absolute, square_root = _unary("fabs"), _unary("sqrt")


@intrinsic
def clamp(_: Any, vector: Any, low: Any, high: Any) -> Any:
    def emit(builder: Any, vector: Any, low: Any, high: Any) -> Any:
        vector = builder.select(builder.fcmp_ordered(">", vector, low), vector, low)
        return builder.select(builder.fcmp_ordered("<", vector, high), vector, high)

    return _lanes(vector, low, high), _lanewise(emit)


def _in_each_group(order: list[int]) -> list[int]:
    """Repeat a shuffle of two groups for every group of two vectors."""
    return [start + k % GROUP + k // GROUP * LANES for start in range(0, LANES, GROUP) for k in order]


@intrinsic
def totals(_: Any, vectors: Any) -> Any:
    """In each group of lanes, sum each of eight vectors into one lane, with shuffles that they all share."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        level = cgutils.unpack_tuple(builder, values[0])
        # These orders keep LLVM from choosing x86's horizontal add, which is slow.
        singles = [0, 8, 1, 9, 4, 12, 5, 13], [2, 10, 3, 11, 6, 14, 7, 15]
        pairs = [0, 1, 10, 11, 4, 5, 14, 15], [2, 3, 8, 9, 6, 7, 12, 13]
        halves = [0, 1, 2, 3, 12, 13, 14, 15], [4, 5, 6, 7, 8, 9, 10, 11]
        for orders in (singles, pairs, halves):
            level = [
                builder.fadd(*(_shuffle(builder, left, right, _in_each_group(order)) for order in orders))
                for left, right in zip(level[::2], level[1::2], strict=True)
            ]
        return level[0]

    return _lanes(vectors), emit
