"""The two ways in which work stops: input that cannot be used, and a kernel that cannot go on."""

from __future__ import annotations


class CltError(Exception):
    """Base of every error that CLT raises on purpose."""


class InputError(CltError):
    """Bad input or usage. The message names the file, the place and the remedy; the command exits with 2."""


class PluginError(InputError):
    """A plugin is broken, incompatible, missing, or at odds with another."""


class KernelFault(CltError):
    """A core cannot go on. Becomes a diagnostic with this code at the instruction being executed."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


class IntrinsicFault(KernelFault):
    """A descriptor cannot be decoded, is misaligned, or an intrinsic is misused."""

    def __init__(self, message: str) -> None:
        super().__init__("device_intrinsic_fault", message)


class Trap(IntrinsicFault):
    """The kernel stopped itself. After a time-out, that is no fault."""

    def __init__(self) -> None:
        super().__init__("the kernel stopped itself with a trap")


class Underdetermined(KernelFault):
    """A branch, an address or a descriptor depends on bits that nobody defined."""

    def __init__(self, what: str, origin: str) -> None:
        super().__init__("path_underdetermined", f"{what} depends on {origin}")
