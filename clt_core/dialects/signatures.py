"""Signatures as dialects write them, such as `void (local, global, i64)`. LLVM does not check a vendor's intrinsics."""

from __future__ import annotations

import functools
import re

import attrs

from clt_core.errors import IntrinsicFault
from clt_core.ir.llvm_types import Type
from clt_core.plugin.device import CallSite

_SIGNATURE = re.compile(r"([^()]+)\(([^()]*)\)\s*")
_WORD = re.compile(r"void|any|int|scalar|ptr|local|global|i[1-9][0-9]{0,3}|vec[1-9][0-9]{0,5}")
_HELP = "write it like `void (local, global, i64)`, from void, iN, int, scalar, ptr, local, global, vecN and any"


@attrs.frozen
class Signature:
    """Each place holds alternatives joined by `|`: a word, or a struct of words as `{a b}`."""

    text: str
    result: str
    parameters: tuple[str, ...]
    variadic: bool

    def check(self, parameters: tuple[Type, ...], result: Type, local_space: int) -> None:
        extra = len(parameters) - len(self.parameters)
        places = zip((self.result, *self.parameters), (result, *parameters))
        if extra < 0 or (extra and not self.variadic) or not all(_fits(*place, local_space) for place in places):
            raise IntrinsicFault(f"it is declared as `{declared(parameters, result)}`, but must be `{self.text}`")

    def sample(self, local_space: int, count: int = 0) -> tuple[tuple[Type, ...], Type]:
        """Parameters and a result that fit. A variadic signature is made up to `count` parameters with integers."""
        places = self.parameters + ("int",) * (count - len(self.parameters) if self.variadic else 0)
        return tuple(_sample(place, local_space) for place in places), _sample(self.result, local_space)


def declared(parameters: tuple[Type, ...], result: Type) -> str:
    return f"{result.text} ({', '.join(parameter.text for parameter in parameters)})"


@functools.cache
def parse_signature(text: str) -> Signature:
    """Raises ValueError."""
    found = _SIGNATURE.fullmatch(text)
    if not found:
        raise ValueError(_HELP)
    parameters = [place.strip() for place in found[2].split(",")] if found[2].strip() else []
    variadic = parameters[-1:] == ["..."]
    signature = Signature(text, found[1].strip(), tuple(parameters[: len(parameters) - variadic]), variadic)
    for place in (signature.result, *signature.parameters):
        for choice in _choices(place):
            if not all(map(_WORD.fullmatch, _fields(choice) or [choice])):
                raise ValueError(f"{choice!r} is not a type; {_HELP}")
    return signature


def _choices(place: str) -> list[str]:
    return [choice.strip() for choice in place.split("|")]


def _fields(choice: str) -> list[str]:
    return choice[1:-1].split() if choice.startswith("{") and choice.endswith("}") else []


def _fits(place: str, actual: Type, local_space: int) -> bool:
    if "|" in place:
        return any(_fits(choice, actual, local_space) for choice in _choices(place))
    if fields := _fields(place):
        same_shape = actual.kind == "struct" and len(actual.elements) == len(fields)
        return same_shape and all(_fits(*field, local_space) for field in zip(fields, actual.elements))
    match actual.kind:
        case "void":
            words = ["void"]
        case "int":
            words = ["int", "scalar", f"i{actual.bits}"]
        case "float":
            words = ["scalar"]
        case "pointer":
            words = ["ptr", "local" if actual.address_space == local_space else "global"]
        case "vector":
            words = [f"vec{actual.count * actual.elements[0].bits}"]
        case _:
            words = []
    return place == "any" or place in words


def _sample(place: str, local_space: int) -> Type:
    word = _choices(place)[0]
    if fields := _fields(word):
        elements = tuple(_sample(field, local_space) for field in fields)
        return Type("struct", f"{{ {', '.join(element.text for element in elements)} }}", elements=elements)
    if word == "void":
        return Type("void", "void")
    if word in ("ptr", "local", "global"):
        space = local_space if word == "local" else local_space + 1
        return Type("pointer", f"ptr addrspace({space})", 64, 8, 8, 8, space)
    if word.startswith("vec"):
        size = int(word[3:]) // 8
        return Type("vector", f"<{size} x i8>", 0, size, size, count=size, elements=(_sample("i8", local_space),))
    bits = int(word[1:]) if word[1:].isdigit() else 64
    size = (bits + 7) // 8
    return Type("int", f"i{bits}", bits, size, size, size)


def require_signature(site: CallSite, signature: str) -> None:
    """Raises IntrinsicFault unless the intrinsic is declared so. For a handler whose signature depends on options."""
    parse_signature(signature).check(site.parameters, site.result, site.dialect.local_space)
