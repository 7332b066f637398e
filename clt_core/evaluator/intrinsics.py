"""The generic LLVM intrinsics that the translation implements itself."""

from __future__ import annotations

import functools
import re

from clt_core.evaluator.floats import ARITHMETIC


def _words(text: str) -> list[str]:
    return text.split()


_PURE = {
    *_words("umin umax smin smax ucmp scmp abs ctpop ctlz cttz bswap bitreverse fshl fshr ptrmask"),
    *(f"{sign}{name}.sat" for sign in "su" for name in ("add", "sub", "shl")),
    *(f"{sign}{name}.with.overflow" for sign in "su" for name in ("add", "sub", "mul")),
    *ARITHMETIC.keys() - {"fadd", "fsub", "fmul", "fdiv", "frem", "fpext", "fptrunc", "ftrunc"},
    *_words("fabs copysign fma fmuladd ldexp powi is.fpclass fptosi.sat fptoui.sat lround llround lrint llrint"),
    *(f"vector.reduce.{name}" for name in _words("add mul and or xor umin umax smin smax")),
    *(f"vector.reduce.f{name}" for name in _words("add mul min max minimum maximum")),
    *_words("vector.reverse vector.extract vector.insert objectsize is.constant stackguard"),
}
_EFFECTS = {
    *_words("memcpy memmove memset assume stacksave stackrestore stackprotector"),
    *_words("masked.load masked.store masked.gather masked.scatter"),
}
_COPIES = (
    "expect expect.with.probability ssa.copy launder.invariant.group strip.invariant.group annotation ptr.annotation "
    "threadlocal.address arithmetic.fence"
)
_IGNORED = (
    "dbg.declare dbg.value dbg.label dbg.assign dbg.addr experimental.noalias.scope.decl donothing sideeffect prefetch "
    "var.annotation codeview.annotation invariant.start invariant.end pseudoprobe fake.use va_end lifetime.end"
)
_OPCODES = {
    **{name: name for name in _PURE | _EFFECTS},
    **dict.fromkeys(_COPIES.split(), "copy"),
    **dict.fromkeys(_IGNORED.split(), "nothing"),
    "lifetime.start": "lifetime",
    **dict.fromkeys(("trap", "debugtrap", "ubsantrap"), "trap"),
    **dict.fromkeys(("va_start", "va_copy"), "va_arg"),
    "trunc": "ftrunc",
    "memcpy.inline": "memcpy",
    "memset.inline": "memset",
}
_TYPE_SUFFIX = re.compile(r"(\.(v\d+)?(i\d+|p\d+\w*|b?f\d+|ppcf128))*$")

PURE_OPCODES = frozenset(
    {
        *_PURE,
        *_words("add sub mul udiv sdiv urem srem shl lshr ashr and or xor icmp select freeze getelementptr copy"),
        *_words("trunc zext sext ptrtoint ptrtoaddr inttoptr bitcast addrspacecast"),
        *_words("fadd fsub fmul fdiv frem fneg fcmp fpext fptrunc fptosi fptoui sitofp uitofp ftrunc"),
        *_words("extractvalue insertvalue extractelement insertelement shufflevector"),
    }
)


@functools.cache
def generic_opcode(callee: str) -> str | None:
    """The opcode that stands for a call of `callee`, if it is a generic intrinsic."""
    if callee == "__stack_chk_fail":
        return "trap"
    if callee.startswith(("llvm.ldexp.", "llvm.powi.")) and not callee.endswith("i32"):
        return None
    return _OPCODES.get(_TYPE_SUFFIX.sub("", callee[5:], count=1)) if callee.startswith("llvm.") else None
