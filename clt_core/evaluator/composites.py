"""Vectors and aggregates. Both are tuples, except that a vector stays a Register until its lanes are needed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from clt_core.evaluator.bit_fields import extract, join, regroup
from clt_core.ir.llvm_types import Type
from clt_core.values.content import Computed, Content, Undefined, cut, merged, size_of
from clt_core.values.scalars import Register, from_content, to_content
from clt_core.values.watched import Scalar

SCALAR_KINDS = ("int", "float", "pointer")


def integer_type(width: int) -> Type:
    size = (width + 7) // 8
    return Type("int", f"i{width}", width, size, size)


def lane_type(type_: Type) -> Type:
    return type_.elements[0] if type_.kind == "vector" else type_


def members(type_: Type) -> tuple[Type, ...]:
    return type_.elements if type_.kind == "struct" else type_.elements * type_.count


def filled(type_: Type, scalar: Callable[[int], Scalar]) -> Any:
    """A value whose every scalar is `scalar(width)`."""
    if type_.kind == "struct":
        return tuple([filled(member, scalar) for member in type_.elements])
    if type_.kind in ("array", "vector"):
        return (filled(type_.elements[0], scalar),) * type_.count
    return scalar(type_.bits or 64)


def placed(type_: Type) -> Iterator[tuple[int, Type]]:
    """The members of a struct or an array, with their offsets."""
    if type_.kind == "struct":
        return zip(type_.offsets, type_.elements)
    element = type_.elements[0]
    return ((index * element.size, element) for index in range(type_.count))


def register_content(register: Register, size: int) -> Content:
    if register.content is None:
        return [(Computed("a vector register that a blocked pipe has yet to fill"), 0, size)]
    return cut([*register.content, (Undefined("bytes past the end of a vector register"), 0, size)], 0, size)


def lanes_of(value: Any, type_: Type) -> tuple[Scalar, ...]:
    if type(value) is tuple:
        return value
    content, width = register_content(value, type_.store_size), type_.elements[0].bits
    if width % 8:
        return regroup((from_content(content),), 8 * type_.store_size, width, type_.count)
    return tuple([from_content(cut(content, lane * width // 8, width // 8)) for lane in range(type_.count)])


def packed(lanes: tuple[Scalar, ...], type_: Type) -> Scalar:
    return join([(lane, type_.elements[0].bits) for lane in lanes])


def bitcast(value: Any, source: Type, target: Type) -> Any:
    if type(value) is Register and target.kind not in SCALAR_KINDS or "other" in (source.kind, target.kind):
        return value
    lanes = lanes_of(value, source) if source.kind == "vector" else (value,)
    result = regroup(lanes, lane_type(source).bits, lane_type(target).bits, target.count or 1)
    return result if target.kind == "vector" else result[0]


def encode(value: Any, type_: Type) -> Content:
    """The bytes that a store of `value` writes."""
    size = type_.store_size
    if type(value) is Register:
        return register_content(value, size)
    if type_.kind == "vector":
        width = type_.elements[0].bits
        if width % 8:
            return to_content(packed(value, type_), size)
        return merged(piece for lane in value for piece in to_content(lane, width // 8))
    if type_.kind not in ("struct", "array"):
        return to_content(value, size)
    content: Content = []
    end = 0
    for (offset, member), element in zip(placed(type_), value):
        content += _padding(offset - end) + encode(element, member)
        end = offset + member.store_size
    return merged(content + _padding(size - end))


def _padding(size: int) -> Content:
    return [(Undefined("padding in a stored aggregate"), 0, size)] if size > 0 else []


def decode(content: Content, type_: Type) -> Any:
    if type_.kind == "vector":
        return Register(content)
    if type_.kind in ("struct", "array"):
        return tuple([decode(cut(content, offset, member.store_size), member) for offset, member in placed(type_)])
    value = from_content(content)
    return value if type_.bits == 8 * size_of(content) else extract(value, 0, type_.bits)


def settled(value: Any, type_: Type) -> Any:
    """`value` with every Register turned into lanes."""
    if type_.kind == "vector":
        return lanes_of(value, type_)
    if type_.kind in ("struct", "array"):
        return tuple(map(settled, value, members(type_)))
    return value


def inserted(aggregate: tuple[Any, ...], indices: tuple[int, ...], value: Any) -> tuple[Any, ...]:
    index = indices[0]
    element = inserted(aggregate[index], indices[1:], value) if len(indices) > 1 else value
    return (*aggregate[:index], element, *aggregate[index + 1 :])
