"""The entry point. A subcommand's module is imported only when it is used, so that the command starts quickly."""

from __future__ import annotations

import atexit
import functools
import gc
import importlib
import itertools
import os
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from clt_core.errors import CltError, InputError

_BUILT_IN = {
    "run": "Execute every rank and block, write the IRs, and print a summary.",
    "check": "Run, and look for races, hazards and synchronisation faults.",
    "inspect": "Show a module's entries, arguments, call graph and intrinsics.",
    "init": "Write a commented starter case for a kernel.",
    "time": "Estimate how long a run takes on a system, and what limits it.",
    "sweep": "Run many sizes, rank counts and block counts; print one table.",
    "explain": "Say what a diagnostic code means, and how to mend it.",
    "workloads": "List the installed workloads.",
    "plugins": "List the installed plugins, and each selector with its handler.",
}
_HELP = {"help_option_names": ["-h", "--help"]}
_BAD_INPUT = 2
_INTERRUPTED = 130
_ALLOCATIONS_BETWEEN_COLLECTIONS = 200_000  # imports make many objects and no garbage


def _built_in(name: str) -> Any:
    return getattr(importlib.import_module(f"clt_core.cli.{'run' if name == 'check' else name}"), name)


@functools.cache
def _from_plugins() -> dict[str, tuple[str, Callable[[], Any]]]:
    from clt_core.plugin.registry import COMMAND_GROUP, Registry

    return {command.id: (command.help, command.load) for command in Registry(group=COMMAND_GROUP).commands.values()}


class _LazyGroup(TyperGroup):
    _listing = False

    def list_commands(self, ctx: Any) -> list[str]:
        return list({**_BUILT_IN, **_from_plugins()})

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        self._listing = True
        super().format_commands(ctx, formatter)

    def parse_args(self, ctx: Any, args: list[str]) -> Any:
        """An unset shell variable gives an empty argument, which as a path would mean the working folder."""
        for option, value in (*itertools.pairwise(args), *(each.partition("=")[::2] for each in args if "=" in each)):
            if option in ("--out", "-o") and not value:
                raise InputError(f"{option} is empty; give it a path, such as `.` for the working folder")
        return super().parse_args(ctx, args)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name in _BUILT_IN:
            summary, load = _BUILT_IN[cmd_name], functools.partial(_built_in, cmd_name)
        elif cmd_name in _from_plugins():
            summary, load = _from_plugins()[cmd_name]  # type: ignore[assignment]
        else:
            raise InputError(self._unknown(ctx, cmd_name))
        if self._listing:
            return TyperCommand(cmd_name, short_help=summary)
        loaded = load()
        if isinstance(loaded, typer.Typer):
            loaded.rich_markup_mode = None
            return typer.main.get_group(loaded)
        single = typer.Typer(add_completion=False, rich_markup_mode=None)
        single.command(cmd_name, help=None if loaded.__doc__ else summary)(loaded)
        return typer.main.get_command(single)

    def _unknown(self, ctx: Any, name: str) -> str:
        from clt_core.support.providers import install_advice, package_for
        from clt_core.support.yaml_input import suggestion

        if name == "help":
            return "use `clt --help`, or `clt COMMAND --help`."
        if package := package_for("command", name):
            return f"`clt {name}` comes with the package {package}, which is not installed. {install_advice(package)}"
        return f"there is no command {name!r}; {suggestion(name, self.list_commands(ctx))}"


app = typer.Typer(
    cls=_LazyGroup,
    context_settings=_HELP,
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib import metadata

        print(f"clt {metadata.version('clt-core')}")
        raise typer.Exit


@app.callback()
def _clt(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Trace, prove and check collective communication kernels from their LLVM IR."""


def _dispatch(words: list[str]) -> None:
    if words[:1] in (["run"], ["check"]):
        from clt_core.cli.plain_line import plain_arguments

        command = _built_in(words[0])
        if (arguments := plain_arguments(command, words[1:])) is not None:
            try:
                command(**arguments)
            except typer.Exit as end:
                sys.exit(end.exit_code)
            return
    app(prog_name="clt")


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy would start a thread for each processor, in vain
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # typer's pydantic would search every package for them
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # or Python searches everything for cycles several times on its way out
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # started with that descriptor closed
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
        if hasattr(stream := getattr(sys, name), "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        try:
            _dispatch(sys.argv[1:])
        finally:
            sys.stdout.flush()
    except CltError as error:
        _fail(str(error), _BAD_INPUT)
    except MemoryError:
        _fail("out of memory. Try fewer ranks, a smaller size or fewer launches.", _BAD_INPUT)
    except KeyboardInterrupt:
        _fail("interrupted", _INTERRUPTED)
    except OSError as error:  # a closed pipe or a full disk under standard output; a deleted working folder
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails again
        if isinstance(error, BrokenPipeError):
            sys.exit(1)
        cause = f"{error.filename or 'cannot go on'}: {error.strerror or error}"
        _fail(f"{cause}. Check the working folder and where the output goes.", _BAD_INPUT)


def _fail(message: str, status: int) -> None:
    from clt_core.support.files import printable

    print(f"clt: {printable(message)}", file=sys.stderr)
    sys.exit(status)
