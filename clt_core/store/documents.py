"""One IR as one JSON document, laid out with one list item a line so that it streams in both directions."""

from __future__ import annotations

import json
import typing
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

import attrs
import cattrs

from clt_core.ir.static_kernel import StaticKernelIR
from clt_core.ir.table import Table
from clt_core.store.codec import KernelCodec, field_types, plain_converter
from clt_core.store.formats import Document, Format
from clt_core.store.tables import Columns, Lines, compact, make_table, read_columns, table_text


def stored_fields(cls: type) -> dict[str, Any]:
    """The kernel's text has a file of its own."""
    return {name: hint for name, hint in field_types(cls).items() if (cls, name) != (StaticKernelIR, "text")}


def document_text(format: Format, value: Any) -> Iterator[str | bytes]:
    kernel_codec = KernelCodec() if format.holds is StaticKernelIR else None
    converter = kernel_codec.converter if kernel_codec else plain_converter()
    yield f'{{"format":"{format.id}","version":{format.version}'
    for name, hint in stored_fields(format.holds).items():
        member, arguments = getattr(value, name), typing.get_args(hint)
        yield f',\n"{name}":'
        if typing.get_origin(hint) is Table:
            yield from table_text(member)
        elif typing.get_origin(hint) is tuple and arguments[-1] is ...:
            yield from _listing("[]", map(compact, map(converter.get_unstructure_hook(arguments[0]), member)))
        elif typing.get_origin(hint) is Mapping:
            plain = converter.get_unstructure_hook(arguments[1])
            yield from _listing("{}", (f"{compact(key)}:{compact(plain(item))}" for key, item in member.items()))
        else:
            yield compact(converter.unstructure(member, hint))
    for name, items in kernel_codec.shared_lists().items() if kernel_codec else ():
        yield f',\n"{name}":'
        yield from _listing("[]", map(compact, items))
    yield "\n}\n"


def _listing(brackets: str, items: Iterable[str]) -> Iterator[str]:
    items, opening = iter(items), brackets[0] + "\n"
    while chunk := ",\n".join(islice(items, 64)):
        yield opening + chunk
        opening = ",\n"
    yield "\n" + brackets[1] if opening == ",\n" else brackets


def read_document(lines: Lines) -> Document:
    """Raises ValueError unless the lines are laid out as `document_text` writes them."""
    document: Document = json.loads(next(lines, "").rstrip(",\n") + "}")
    for line in lines:
        if line == "}\n":
            return document
        key, _, opening = line.rstrip(",\n").partition(":")
        name = json.loads(key)
        try:
            if opening.endswith('"rows":['):
                document[name] = read_columns(opening, lines)
                if next(lines, "").rstrip(",\n") != "]}":
                    raise ValueError("it has more rows than its count says")
            elif opening == "[":
                document[name] = [json.loads(item) for item in _items(lines, "]")]
            elif opening == "{":
                document[name] = json.loads("{" + ",".join(_items(lines, "}")) + "}")
            else:
                document[name] = json.loads(opening)
        except (ValueError, TypeError, LookupError) as error:
            raise ValueError(f"{name}: {error}") from error
    raise ValueError("it ends too early")


def _items(lines: Iterator[str], closer: str) -> Iterator[str]:
    for line in lines:
        if line[0] == closer:
            return
        yield line.rstrip(",\n")


def structure(format: Format, document: Document, **given: Any) -> Any:
    """The IR in a document of any readable version. Raises ValueError, with the place, if it does not fit."""
    document = format.migrate(document)
    converter, name = plain_converter(), "types"
    try:
        if format.holds is StaticKernelIR:
            kernel_codec = KernelCodec()
            kernel_codec.take_shared_lists(document)
            converter = kernel_codec.converter
        for name, hint in stored_fields(format.holds).items():
            if name in document:
                given[name] = _member(document.pop(name), hint, converter)
            elif attrs.fields_dict(format.holds)[name].default is attrs.NOTHING:
                raise ValueError("it is missing")
    except cattrs.BaseValidationError as error:
        raise ValueError(cattrs.transform_error(error, name)[0]) from error
    except Exception as error:  # what cattrs raises for a value of the wrong shape varies with the type
        raise ValueError(f"{name}: {error}") from error
    if document:
        raise ValueError(f"unknown key {next(iter(document))!r}")
    return format.holds(**given)


def _member(plain: Any, hint: Any, converter: cattrs.Converter) -> Any:
    if (typing.get_origin(hint) is Table) != isinstance(plain, Columns):
        raise ValueError("only a table has `fields` and `rows`")
    if isinstance(plain, Columns):
        return make_table(typing.get_args(hint)[0], plain)
    return converter.structure(plain, hint)
