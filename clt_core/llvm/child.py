"""The script that runs LLVM, in a process of its own because bad input can abort or hang it.

Standard input has the modules one after another. The arguments are `strict` or `lenient` (drop bad debug information),
the limits in seconds and MiB, and `text:LENGTH` or `bitcode:LENGTH` for each module. Standard output gets the linked
module as text. Standard error gets a line `@STAGE INDEX` before each step, and whatever LLVM has to say.
"""

import contextlib
import os
import sys


def _confine(seconds: int, mebibytes: int) -> None:
    """Damaged bitcode can ask for any amount of memory, and an orphan must not spin for ever."""
    if sys.platform != "win32":
        import resource

        limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_CPU: seconds + 1, resource.RLIMIT_DATA: mebibytes << 20}
        for which, most in limits.items():
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(which, (most, most))


def _announce(stage: str, index: int) -> None:
    print(f"\n@{stage} {index}", file=sys.stderr, flush=True)


def main(mode: str, seconds: str, mebibytes: str, *modules: str) -> int:
    _confine(int(seconds), int(mebibytes))
    from llvmlite import binding

    if mode == "strict":
        # Otherwise the parser itself verifies a module that has debug information, and aborts if it is invalid.
        binding.set_option("", "--disable-auto-upgrade-debug-info")
    context = binding.create_context()
    parsed = []
    try:
        for index, description in enumerate(modules):
            kind, length = description.split(":")
            data = sys.stdin.buffer.read(int(length))
            _announce("parse", index)
            if kind == "text":
                parsed.append(binding.parse_assembly(data.decode(), context))
            else:
                parsed.append(binding.parse_bitcode(data, context))
            _announce("verify", index)
            parsed[index].verify()
            if index:
                _announce("link", index)
                parsed[0].link_in(parsed[index])
        _announce("print", 0)
        sys.stdout.buffer.write(str(parsed[0]).encode())
        sys.stdout.buffer.flush()
    except (RuntimeError, UnicodeDecodeError, MemoryError) as error:
        said = error.object[:2000].decode(errors="replace") if isinstance(error, UnicodeDecodeError) else str(error)
        sys.stderr.buffer.write((said or "out of memory").encode())
        sys.stderr.buffer.flush()
        os._exit(3)
    os._exit(0)  # freeing a large module takes as long as reading it


if __name__ == "__main__":
    main(*sys.argv[1:])
