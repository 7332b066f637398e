"""Internal: writing files so that an interruption leaves the old ones, and showing untrusted text."""

from __future__ import annotations

import errno
import json
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PurePosixPath

from clt_core.errors import InputError

LEDGER = ".clt-files"
LEDGER_FORMAT, LEDGER_VERSION = "clt.file_list", 1

_STAGING = ".clt-partial-"
_COMMITTED = ".clt-committed"


def printable(text: str) -> str:
    """`text` with control and direction characters spelt out, so that it cannot drive a terminal. Newlines stay."""
    if text.isprintable():
        return text
    return "".join(
        character if character.isprintable() or character == "\n" else character.encode("unicode_escape").decode()
        for character in text
    )


def limit(variable: str, default: int) -> int:
    """A limit that the user can change through an environment variable."""
    given = os.environ.get(variable, "").strip()
    if not given:
        return default
    if not (given.isascii() and given.isdigit() and len(given) < 10 and int(given) > 0):
        raise InputError(f"{variable} must be a whole number from 1 to 999999999, not {given!r}")
    return int(given)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        remedy = "Free some space, or choose" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "Choose"
        raise InputError(
            f"{printable(str(path))}: cannot write there: {error.strerror or error}. "
            f"{remedy} another place; earlier output is untouched."
        ) from error


def _flush(path: Path) -> None:
    """Some file systems report a full disk only now."""
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def write_atomically(path: Path | str, contents: bytes | str) -> None:
    """Afterwards `path` holds all of `contents`, or what it held before. Text is UTF-8."""
    path = Path(path)
    data = contents.encode(errors="backslashreplace") if isinstance(contents, str) else contents
    with _writing(path):
        if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
            path.write_bytes(data)
            return
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary = target.with_name(_STAGING + os.urandom(8).hex())
        try:
            temporary.write_bytes(data)
            _flush(temporary)
            if target.exists():
                shutil.copymode(target, temporary)
            os.replace(temporary, target)
        finally:
            temporary.unlink(missing_ok=True)


@contextmanager
def replace_directory(
    directory: Path | str, owner: str = "export", *, owned: Callable[[Path], Iterable[str]] | None = None
) -> Iterator[Path]:
    """Yields an empty folder whose files then replace those that `owner` wrote to `directory` before.

    Any other file there is left alone, and is an error if it is in the way. A hidden list remembers who wrote what,
    unless `owned(directory)` can tell. One rename commits the new files: until then the old ones are untouched, and
    from then on `current_path` finds the new ones, even if the process is killed while it moves them into place.
    """
    directory = Path(directory)
    with _writing(directory), ExitStack() as cleanup:
        require_folder(directory)
        for folder in reversed([each for each in (directory, *directory.parents) if not each.exists()]):
            folder.mkdir(exist_ok=True)
            cleanup.callback(_remove_if_empty, folder)
        if _lock(directory, cleanup):
            for abandoned in directory.glob(_STAGING + "*"):
                shutil.rmtree(abandoned, ignore_errors=True)
        _move_into_place(directory)
        staging = directory / (_STAGING + os.urandom(8).hex())
        cleanup.callback(shutil.rmtree, staging, ignore_errors=True)
        staging.mkdir()
        yield staging
        names = _files_under(staging)
        ledger = {} if owned else _read_ledger(directory)
        earlier = set(owned(directory) if owned else ledger.get(owner, ()))
        require_free(directory, set(names) - earlier)
        if not owned:
            listing = {"format": LEDGER_FORMAT, "version": LEDGER_VERSION, "owners": ledger | {owner: names}}
            (staging / LEDGER).write_text(json.dumps(listing, sort_keys=True) + "\n", encoding="utf-8")
        for name in _files_under(staging):
            _flush(staging / name)
        try:
            staging.rename(directory / _COMMITTED)
            _remove(directory, earlier - set(names))
            _move_into_place(directory)
        except KeyboardInterrupt:
            _move_into_place(directory)
            raise


def current_path(directory: Path, name: str) -> Path:
    """Where to read a file that `replace_directory` wrote."""
    pending = directory / _COMMITTED / name
    return pending if os.path.exists(pending) else directory / name


def require_folder(directory: Path) -> None:
    """Refuses a place that is not, and cannot become, a folder that we may write to."""
    nearest = next(each for each in (directory, *directory.absolute().parents) if os.path.lexists(each))
    if not os.path.isdir(nearest):
        raise InputError(f"{printable(str(nearest))}: this is a file, and the output is a folder. Choose another name.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"{printable(str(nearest))}: this folder cannot be written to. Choose another.")


def require_free(directory: Path, names: Iterable[str]) -> None:
    """Refuses if anything stands where one of these files, or a folder above it, is to go."""
    for name in sorted(names):
        above = [directory / parent for parent in PurePosixPath(name).parents]
        for path in (directory / name, *(parent for parent in above if not os.path.isdir(parent))):
            if os.path.lexists(path):
                raise InputError(
                    f"{printable(str(path))}: is in the way, and this command did not write it. "
                    "Move it, or choose another folder for the output."
                )


def _lock(directory: Path, cleanup: ExitStack) -> bool:
    """Waits for any other writer to finish. False where folders cannot be locked."""
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError):
            descriptor = os.open(directory, os.O_RDONLY)
            cleanup.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            return True
    return False


def _files_under(folder: Path) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if not path.is_dir())


def _move_into_place(directory: Path) -> None:
    committed = directory / _COMMITTED
    if committed.is_dir() and not committed.is_symlink():
        for name in _files_under(committed):
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            os.replace(committed / name, directory / name)
        shutil.rmtree(committed)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _remove(directory: Path, names: Iterable[str]) -> None:
    """The names come from a file that anyone could have written, so none may lead out of the folder."""
    root = directory.resolve()
    for name in names:
        with suppress(OSError, ValueError, RuntimeError):
            path = root / name
            if path.parent.resolve().is_relative_to(root) and not path.is_dir():
                path.unlink()
                for parent in path.parents[: len(PurePosixPath(name).parts) - 1]:
                    _remove_if_empty(parent)


def _read_ledger(directory: Path) -> dict[str, list[str]]:
    """A list that cannot be read claims nothing."""
    try:
        listing = json.loads((directory / LEDGER).read_bytes())
        if listing["format"] == LEDGER_FORMAT and listing["version"] > LEDGER_VERSION:
            raise InputError(
                f"{printable(str(directory / LEDGER))}: this is {LEDGER_FORMAT} version {listing['version']}, and this "
                f"CLT reads up to {LEDGER_VERSION}. Upgrade CLT, or choose another folder."
            )
        return {owner: [str(name) for name in names] for owner, names in listing["owners"].items()}
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {}
