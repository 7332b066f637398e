"""Runs the preprocessor, and stands in for other names of the API, the host's libraries and installed headers."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from clt_ascendc.clang import Clang, Output
from clt_ascendc.operator_tree import MOST_LEVELS_UP, in_source_tree

HOST_FOLDER = "<host>"

_STANDARD = """
    any atomic bitset cctype cerrno cfenv charconv chrono cinttypes clocale codecvt complex condition_variable csetjmp
    csignal cstdarg cstdio cstdlib ctime cwchar deque exception filesystem forward_list fstream functional future
    iomanip ios iosfwd iostream istream iterator list locale map memory mutex new numeric optional ostream queue random
    ratio regex set shared_mutex sstream stack stdexcept streambuf string string_view system_error thread typeindex
    typeinfo unordered_map unordered_set valarray variant vector
    ctype.h dirent.h dlfcn.h errno.h fcntl.h getopt.h inttypes.h libgen.h malloc.h memory.h netdb.h pthread.h sched.h
    semaphore.h signal.h stdarg.h stdio.h stdlib.h strings.h time.h unistd.h sys/stat.h sys/types.h
""".split()  # noqa: SIM905
_LIBRARY = re.compile(
    r"(sys|arpa|netinet|linux|acl|aclnn|aclnnop|opdev|runtime|register|graph|exe_graph|platform|tiling|hccl|"
    r"torch|torch_npu|ATen|c10|pybind11|gtest)/[\w/]+\.h(pp)?|(aclnn_\w+|aclrtlaunch_\w+|mpi|omp|securec|Python)\.h"
)
# The toolkit offers parts of the API under these names.
_API = re.compile(
    r"(?:(?:\w+/)?(?:basic_api|adv_api|lib|utils/(?:std|debug|base|common_types))/[\w/]+|kernel_(?:operator_\w+|\w+_intf|"
    r"common|tensor|tpipe|type|utils|event|log|macros|struct_\w+))\.h"
)
_PART_OF = {"c_api": "c_api/asc_simd.h", "simt_api": "simt_api/asc_simt.h"}
_MISSING = re.compile(r"fatal error: '([^']+)' file not found")


def preprocess(clang: Clang, arguments: Sequence[str], operator: Path | None) -> Output:
    """A host header is read as empty. In the result, its line marker names the folder `HOST_FOLDER`.

    `operator` is the kernel folder of the operator that the source belongs to, and is among the include folders.
    """
    result = clang.run([*arguments, "-E"])
    if result.ok:
        return result
    with tempfile.TemporaryDirectory(prefix="clt-") as folder:
        host, api = Path(folder, "host"), Path(folder, "api")
        installed = api.joinpath(*"_" * MOST_LEVELS_UP)  # so that a name which starts with `..` stays inside
        installed.mkdir(parents=True)
        made: set[str] = set()
        while (missing := _MISSING.search(result.messages)) and (name := missing[1]) not in made:
            if _API.fullmatch(name):
                _write(api / name, '#include "kernel_operator.h"\n')
            elif whole := _PART_OF.get(name.partition("/")[0]):
                _write(api / name, f'#include "{whole}"\n')
            elif operator and (path := in_source_tree(operator, name)):
                _write(installed / name, f'#include "{path}"\n')
            elif name in _STANDARD or _LIBRARY.fullmatch(name):
                for header in [name, *(() if host.exists() else _STANDARD)]:  # all at once saves a run for each
                    _write(host / header, "")
            else:
                break
            made.add(name)
            result = clang.run([*arguments, f"-I{host}", f"-I{api}", f"-I{installed}", "-E"])
        text, said = (
            re.sub(rf"{re.escape(folder)}.(host|api)", r"<\1>", each) for each in (result.text, result.messages)
        )
        return Output(result.ok, text, said)


def _write(header: Path, text: str) -> None:
    header.parent.mkdir(parents=True, exist_ok=True)
    header.write_text(text, encoding="utf-8")
