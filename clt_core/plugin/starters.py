"""How a plugin starts a case for the kernels that it knows."""

from collections.abc import Callable

import attrs

from clt_core.ir.static_kernel import StaticKernelIR


@attrs.frozen
class Starter:
    """Lets `clt init` recognise a family of kernels.

    `write(kernel, entry, head)` returns the text of a starter case, or None for a kernel of another family. `head` is
    the start of that text: the lines that name the artifact, the entry and the dialect.
    """

    id: str
    write: Callable[[StaticKernelIR, str, str], str | None]
