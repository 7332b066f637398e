"""Evaluates `args`, and fits them to an entry's signature."""

from __future__ import annotations

import functools
from collections.abc import Sequence

import attrs

from clt_core.binding.contents import (
    ADDRESS_SIZE,
    FLOAT_TYPES,
    SCALAR_SIZES,
    Builder,
    address_of,
    float_bits,
    form_of,
    repetitions,
    scalar_bits,
)
from clt_core.binding.item import Item
from clt_core.binding.scope import Scope
from clt_core.binding.spec import CaseSpec
from clt_core.errors import InputError
from clt_core.ir.bound_case import Argument
from clt_core.ir.static_kernel import Parameter, Signature
from clt_core.support.yaml_input.spelling import brief

LLVM_FLOATS = {"half": "f16", "bfloat": "bf16", "float": "f32", "double": "f64"}
_AGGREGATES = ("struct", "array", "vector")


@attrs.frozen(eq=False)
class Given:
    """One argument of a case. `form` is `value` where its type is left to the signature."""

    form: str
    value: int | float | bytes
    item: Item

    @property
    def label(self) -> str:
        name = self.item.get("name") or self.item.get("address") or self.item.get("value") or self.item
        shown = "" if isinstance(name.value, dict) else " ".join(str(name.value).split())
        form = f"struct of {len(self.value)} bytes" if isinstance(self.value, bytes) else self.form
        return (shown if self.form == "value" else f"{form} {shown}").strip()


def evaluate_arguments(args: Item | None, scope: Scope) -> list[Given]:
    items = scope.chosen(args).listed() if args else []
    return [given for item in items for given in scope.once(item, functools.partial(_expand, item, scope))]


def declared_arguments(args: Item | None) -> list[Given] | None:
    """The forms of the arguments, without their values, and without those that only some launches pass.

    None if the others differ from launch to launch.
    """
    given: list[Given] = []
    if args is None or "match" in args.fields:
        return None
    for item in args.listed():
        count = item["count"].value if "count" in item.fields else 1
        if "when" in item.fields:
            continue
        if item.fields.keys() & {"match", "struct"} or not isinstance(count, int):
            return None
        given += [Given(form_of(item) if item.fields else "value", 0, item)] * count
    return given


def _expand(item: Item, scope: Scope) -> list[Given]:
    item = scope.chosen(item)
    if not isinstance(item.value, dict):
        return [Given("value", scope.number(item), item)]
    form = form_of(item)
    if form not in (*SCALAR_SIZES, "value", "address", "struct") or item.fields.keys() & {"at", "as_input"}:
        raise item.error("this describes memory; put it in a region's `init`, or in a `struct`")
    return [Given(form, _value(form, item, inner), item) for inner in repetitions(item, scope)]


def _value(form: str, item: Item, scope: Scope) -> int | float | bytes:
    if form == "address":
        return address_of(item, scope)
    if form == "struct":
        return Builder().struct(item, scope).segments[0].data
    return scope.number(item[form]) if form == "value" else scalar_bits(form, item[form], scope)


def parameter_text(parameter: Parameter) -> str:
    if parameter.byval:
        return f"{parameter.byval.text} by value ({parameter.byval.size} bytes)"
    return parameter.type.text


def fits(given: Given, parameter: Parameter, local_space: int) -> bool:
    kind, bits = parameter.type.kind, parameter.type.bits
    if isinstance(given.value, bytes):
        held = parameter.byval or parameter.type
        if kind == "pointer" and not parameter.byval:  # some targets pass a large struct as a pointer to a copy
            return parameter.type.address_space == 0
        # A small struct travels in whole registers.
        return kind != "other" and (
            len(given.value) == held.size or 0 < held.size - len(given.value) < 8 * (not parameter.byval)
        )
    if parameter.byval or kind in _AGGREGATES:
        return False
    if given.form == "value":
        return kind in ("int", "pointer") or parameter.type.text in LLVM_FLOATS
    if given.form == "address":
        is_global = kind == "pointer" and parameter.type.address_space != local_space
        return is_global or kind == "int" and bits == 8 * ADDRESS_SIZE
    if given.form == "pointer":
        return kind == "pointer"
    if given.form in FLOAT_TYPES:
        return LLVM_FLOATS.get(parameter.type.text) == given.form
    return kind == "int" and (bits == 8 * SCALAR_SIZES[given.form] or given.form == "bool" and bits == 1)


class Fitter:
    """Fits arguments to one entry. Ranks and launches share most of their arguments, and each is fitted once."""

    def __init__(self, spec: CaseSpec, signature: Signature, local_space: int) -> None:
        self._spec, self._signature, self._local_space = spec, signature, local_space
        self._fitted: dict[tuple[int, Given], Argument] = {}

    def fit(self, args: Item | None, given: Sequence[Given]) -> tuple[Argument, ...]:
        parameters, fitted = self._signature.parameters, self._fitted
        if len(given) < len(parameters):
            given = _with_structs_split(given, parameters)
        new = [(index, one) for index, one in enumerate(given[: len(parameters)]) if (index, one) not in fitted]
        misfits = [index for index, one in new if not fits(one, parameters[index], self._local_space)]
        if misfits or len(given) != len(parameters):
            raise _mismatch(self._spec, args, given, self._signature, misfits)
        for index, one in new:
            fitted[index, one] = _argument(one, parameters[index], index)
        return tuple(map(fitted.__getitem__, enumerate(given)))


def _with_structs_split(given: Sequence[Given], parameters: Sequence[Parameter]) -> list[Given]:
    """Clang may pass a struct of 9 to 16 bytes as two parameters, which it names `x.coerce0` and `x.coerce1`."""
    split: list[Given] = []
    for one in given:
        pair = parameters[len(split) : len(split) + 2]
        is_pair = [each.name.rpartition(".")[2] for each in pair] == ["coerce0", "coerce1"]
        if is_pair and isinstance(one.value, bytes) and 8 < len(one.value) <= 16:
            for word, parameter in zip((one.value[:8], one.value[8:]), pair):
                size = parameter.type.size
                part = word if any(word[size:]) else word[:size]  # without the struct's padding
                is_pointer = parameter.type.kind == "pointer" and len(part) == ADDRESS_SIZE
                form, value = ("pointer", int.from_bytes(part, "little")) if is_pointer else (one.form, part)
                split.append(Given(form, value, one.item))
        else:
            split.append(one)
    return split


def _argument(given: Given, parameter: Parameter, index: int) -> Argument:
    value, held = given.value, parameter.type
    if isinstance(value, bytes):
        if held.kind in ("int", "float"):
            return Argument(int.from_bytes(value, "little") % (1 << held.bits))
        return Argument(data=value if held.kind == "pointer" else value.ljust(held.size, b"\0"))
    if held.kind == "float" and given.form == "value":
        return Argument(float_bits(FLOAT_TYPES[LLVM_FLOATS[held.text]], value, given.item))
    limit = 1 << held.bits
    low = -limit // 2 if held.kind == "int" and held.bits > 1 else 0
    if not low <= value < limit or value != int(value):
        raise given.item.error(
            f"{value} does not fit parameter {index}, of type {held.text}; use a whole number from {low} to {limit - 1}"
        )
    return Argument(int(value) % limit)


def _mismatch(
    spec: CaseSpec, args: Item | None, given: Sequence[Given], signature: Signature, misfits: Sequence[int]
) -> InputError:
    parameters, entry = signature.parameters, brief(signature.name)
    from_profile = args is not None and not isinstance(args.source, str) and args.source.path != spec.path
    passer = f"the profile {spec.profile}" if from_profile else "the case"
    if len(given) != len(parameters):
        problem = f"{entry} takes {len(parameters)} arguments, but {passer} passes {len(given)}"
    else:
        problem = f"argument {misfits[0]} of {passer} does not fit its parameter in {entry}"
    taken = [f"{parameter_text(one)} {'' if one.name.isdigit() else one.name}".strip() for one in parameters]
    width = max(map(len, [*taken, "the entry takes"]))
    rows = [f"      {'the entry takes':{width}}  {passer} passes"]
    for index in range(min(max(len(given), len(taken)), len(taken) + 64)):
        left = taken[index] if index < len(taken) else "-"
        right = given[index].label if index < len(given) else "-"
        rows.append(f"{'>' if index in misfits or '-' in (left, right) else ' '}{index:3}  {left:{width}}  {right}")
    if from_profile:
        remedy = "Choose another --entry or --profile, or copy the profile and edit its `args` for this revision:"
        return spec.error("\n".join([f"{problem}. {remedy}", *rows]))
    message = "\n".join([f"{problem}; make `args` match:", *rows])
    return args.error(message) if args else spec.error(message)
