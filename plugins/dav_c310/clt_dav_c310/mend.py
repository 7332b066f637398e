"""What the vendor's C310 compiler writes that stock LLVM does not know."""

from clt_core.plugin import Mender, VendorConvention, VendorSyntax

_SYNTAX = VendorSyntax(
    triple="hiipu64",
    conventions=(
        VendorConvention("ptc_kernel", stand_in=1000, kernel=True),
        VendorConvention("simt_entry", stand_in=1001),
    ),
    kernel_annotations=("hivm.annotations",),
)

MENDER = Mender("dav-c310", _SYNTAX.mend)
