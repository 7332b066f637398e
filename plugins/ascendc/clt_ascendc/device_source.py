"""The text that clang compiles: the device code of a preprocessed file, with its entries instantiated."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from clt_ascendc.declarations import declarations
from clt_ascendc.entries import Entries
from clt_ascendc.gaps import Gaps
from clt_ascendc.host_code import HostCode
from clt_ascendc.launches import launch_outlines
from clt_ascendc.local_arrays import static_local_arrays
from clt_ascendc.messages import Error
from clt_ascendc.options import Options
from clt_ascendc.preprocess import HOST_FOLDER
from clt_ascendc.tiling_key import template_arguments, tested_keys
from clt_ascendc.tokens import Tokens

_BRACKETED_MARK = re.compile(r"\[ *(?:host *, *)?aicore *(?:, *host *)?\]")  # the vendor's own spelling


class DeviceSource:
    """A file with no sign of host code is compiled whole, so that its functions need no `__aicore__`."""

    def __init__(self, expanded: str, headers: Path, source: Path, options: Options) -> None:
        self._source, self._key = source, options.tiling_key
        self._qualifiers = (headers / "basic" / "qualifiers.h").read_text(encoding="utf-8")
        self._tokens = tokens = Tokens(_BRACKETED_MARK.sub(" __aicore__ ", expanded), os.path.join(headers, ""))
        found = list(declarations(tokens, 0, tokens.count))
        self.entries = Entries(options.entries, found, template_arguments(tokens, found, options.tiling_key))
        unwanted = set(self.entries.unwanted())
        self._found = [each for each in found if each not in unwanted]
        self._arrays = list(static_local_arrays(tokens, self._found))
        self._edits = [*self._arrays, *((each.start, each.end, "") for each in unwanted)]
        self._gaps = Gaps(tokens, self._found)
        has_launch = "<<<" in tokens.words
        self.auto_sync = has_launch if options.auto_sync is None else options.auto_sync
        self._host = self._host_code() if has_launch or f'"{HOST_FOLDER}' in expanded else None

    def _host_code(self) -> HostCode:
        outlines = launch_outlines(self._tokens, self._found) if self.entries.needs_launches else {}
        return HostCode(self._tokens, self._found, outlines)

    def macros(self) -> list[str]:
        """The choices that CLT's headers leave open until the whole file has been seen."""
        return [f"ASCENDC_AUTO_SYNC={self.auto_sync:d}", f"ASCENDC_LOCAL_ARRAYS={bool(self._arrays):d}"]

    def text(self) -> str:
        pointers = self.entries.pointers()
        edits = [*self._edits, *self._gaps.edits(), *(self._host.edits(pointers) if self._host else ())]
        return self._qualifiers + self._tokens.edited(edits) + pointers

    def leave_out_more(self, errors: Sequence[Error]) -> bool:
        """Finds host code, or a gap in CLT's API, that caused some of these errors. Returns whether there was any."""
        if self._gaps.close(errors):
            return True
        if self._host:
            return self._host.blame([(error.file, error.line) for error in errors])
        if self._has_name_on_both_sides():
            self._host = self._host_code()
        return self._host is not None

    def later_header_with(self, error: Error) -> str | None:
        """The other header that defines the type which this error misses, further on."""
        uses = self._tokens.find(error.unknown_name, error.file, error.line)
        for each in self._found:
            if uses and each.start > uses[0] and each.kind == "type" and error.unknown_name in each.names:
                file, _ = self._tokens.place(each.start)
                return None if file in (error.file, os.path.abspath(self._source)) else file
        return None

    @property
    def blamed(self) -> Collection[str]:
        """The names that errors have shown to be the host's."""
        return self._host.blamed if self._host else ()

    def _has_name_on_both_sides(self) -> bool:
        functions = [each for each in self._found if each.kind == "function"]
        on_device = {"main", *(each.names[0] for each in functions if each.is_device)}
        return any(not each.is_device and each.names[0] in on_device for each in functions)

    def warnings(self, module: str) -> Iterator[str]:
        yield from self._gaps.warnings()
        if "\ndefine " not in module and not any(each.is_kernel for each in self._found):
            yield f"{self._source}: warning: it has no device code for this chip and these macros"
        if self._key is not None and (keys := tested_keys(self._tokens, self._key)) and self._key not in keys:
            yield f"{self._source}: warning: it has no tiling key {self._key}, only {', '.join(map(str, keys))}"
        for name in dict.fromkeys(each.names[0] for each in self._found if each.is_kernel and each.is_template):
            if f"{len(name)}{name}I" not in module and f'@"{name}' not in module and f"@{name}(" not in module:
                yield f"{self._source}: warning: the template has no instance; name one as the entry: {name}<...>"
