"""Tools for menders: rewrites a vendor's calling conventions and types into ones that stock LLVM accepts."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

import attrs

from clt_core.plugin.extensions import MendedModule


@attrs.frozen
class VendorConvention:
    """`name` is the keyword in text and `code` the vendor's number, if known. LLVM leaves `stand_in` unused."""

    name: str
    stand_in: int
    code: int | None = None
    kernel: bool = False


@attrs.frozen
class VendorSyntax:
    """What a vendor's LLVM adds to the stock one. Its `mend` method suits a `Mender`.

    Numbers mean something else to other compilers, so they are touched only where the target triple starts with
    `triple`. `type_codes` names the records without operands in the bitcode's type table.
    """

    triple: str
    conventions: Sequence[VendorConvention] = ()
    type_codes: Mapping[int, str] = attrs.field(factory=dict)
    kernel_annotations: tuple[str, ...] = ()

    def mend(self, data: bytes, is_bitcode: bool) -> MendedModule:
        stand_in_types: Mapping[str, str] = {}
        if not is_bitcode:
            data = replace_words(data, {each.name: f"cc {each.stand_in}" for each in self.conventions})
        return MendedModule(
            data,
            {f"cc{each.stand_in}": each.name for each in self.conventions},
            tuple(f"cc{each.stand_in}" for each in self.conventions if each.kernel),
            self.kernel_annotations,
            stand_in_types,
        )


def replace_words(text: bytes, replacements: Mapping[str, str]) -> bytes:
    """Replaces whole keywords, but not strings, comments, names or labels that are spelt the same."""
    present = {word.encode(): new.encode() for word, new in replacements.items() if word.encode() in text}
    if not present:
        return text
    words = b"|".join(map(re.escape, present))
    pattern = re.compile(rb'"[^"]*"|;.*|(?<![-\w.$%@!\\])(' + words + rb")(?![-\w.$:])")
    return pattern.sub(lambda found: present[found[1]] if found[1] else found[0], text)
