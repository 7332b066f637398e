"""`clt ctp extract`."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from clt_core.plugin import InputError

app = typer.Typer(no_args_is_help=True, add_completion=False)
_LISTED = 20


@app.callback()
def ctp() -> None:
    """CTP requests of C310 kernels."""


@app.command()
def extract(
    target: Annotated[str, typer.Argument(help="A case file or a workload's name.")],
    llvm_link: Annotated[str | None, typer.Option(metavar="TOOL", help="The toolchain's llvm-link.")] = None,
    llvm_link_sha256: Annotated[str | None, typer.Option(metavar="HASH", help="Refuse any other llvm-link.")] = None,
    allow_fixture: Annotated[
        bool, typer.Option("--allow-fixture", help="Extract from any IR, and mark the result as not authoritative.")
    ] = False,
    require_drain: Annotated[
        bool, typer.Option("--require-drain", help="A request that no Drain follows is an error.")
    ] = False,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write extraction.json and module.ll here.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the extraction, alone, on standard output.")] = False,
    artifact: Annotated[Path | None, typer.Option(metavar="FILE", help="The module, in place of the case's.")] = None,
    link: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="Another module to link in.")] = None,
    entry: Annotated[str | None, typer.Option(metavar="SYMBOL", help="The kernel.")] = None,
    ranks: Annotated[int | None, typer.Option(help="How many ranks.")] = None,
    blocks: Annotated[int | None, typer.Option(help="How many blocks on each rank.")] = None,
    launches: Annotated[int | None, typer.Option(help="How many launches.")] = None,
    size: Annotated[str | None, typer.Option(metavar="BYTES", help="The collective's size, such as 1MiB.")] = None,
    dtype: Annotated[str | None, typer.Option(help="The element type.")] = None,
    profile: Annotated[str | None, typer.Option(metavar="NAME_OR_FILE", help="The ABI profile.")] = None,
    settings: Annotated[list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Set a parameter.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="The schedule.")] = 0,
) -> None:
    """Run a case, and give each CTP transaction with the LLVM lines that witness it."""
    from clt_c310_ctp import extraction

    overrides = dict(artifact=artifact, entry=entry, ranks=ranks, blocks=blocks, launches=launches)  # noqa: C408
    others = {"size": size, "dtype": dtype, "profile": profile, "seed": seed, "link": tuple(link or ())}
    document, text = extraction.extract(
        target,
        {**overrides, **others, "settings": dict(map(_setting, settings or ()))},
        extraction.choose_linker(llvm_link, llvm_link_sha256),
        allow_fixture=allow_fixture,
        require_drain=require_drain,
    )
    encoded = json.dumps(document, indent=1) + "\n"
    if out is not None and document["status"] != "refused":
        _write(out, {"module.ll": text, "extraction.json": encoded})
    typer.echo(encoded if as_json else _readable(document), nl=not as_json)
    raise typer.Exit(document["status"] != "complete")


def _setting(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not key or not equals:
        raise InputError(f"--set {text}: write it as KEY=VALUE")
    return key, value


def _write(folder: Path, files: Mapping[str, str]) -> None:
    drafts = {name: folder / f".{name}.{os.getpid()}" for name in files}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, draft in drafts.items():
            draft.write_bytes(files[name].encode())
        for name, draft in drafts.items():
            draft.replace(folder / name)
    except OSError as error:
        for draft in drafts.values():
            if draft.is_file():
                draft.unlink()
        raise InputError(f"{folder}: cannot write there: {error.strerror}. Give --out another folder.") from None


def _readable(document: Mapping[str, Any]) -> str:
    transactions = document["transactions"]
    standing = "authoritative" if document["authoritative"] else "not authoritative"
    lines = [f"{document['case']['name']}: {document['status']}, {standing}, {len(transactions)} transactions"]
    if document["status"] != "refused":
        lines += [f"  because {reason}" for reason in document["not_authoritative_because"]]
    for each in transactions[:_LISTED]:
        lines.append(
            f"{each['id']:>4}  {each['channel']['queue']}  {each['operation']}  {each['bytes']} B  "
            f"{_place(each['source'])} -> {_place(each['destination'])}  "
            f"doorbell at line {each['doorbell']['evidence'][0]['line']}, "
            f"{'completed' if each['completion'] else 'submitted'}"
        )
    if len(transactions) > _LISTED:
        lines.append(f"      and {len(transactions) - _LISTED} more; --json or --out gives them all")
    for found in document["diagnostics"]:
        where = f" (line {found['lines'][0]})" if found["lines"] else ""
        times = f" [{found['count']} times]" if found["count"] > 1 else ""
        lines.append(f"{found['severity']} {found['code']}: {found['message']}{where}{times}")
        lines += [f"  {found['hint']}"] * bool(found["hint"])
    # Names come from the module, which may hold terminal escapes.
    return "\n".join("".join(char if char.isprintable() or char == "\n" else "?" for char in line) for line in lines)


def _place(place: Mapping[str, Any] | None) -> str:
    return f"{place['rank']}:{place['region']}+{place['offset']}" if place else "inline"
