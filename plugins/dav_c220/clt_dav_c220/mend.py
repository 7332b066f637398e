"""What the vendor's C220 compiler writes that stock LLVM does not know. Its bitcode needs no repair."""

from clt_core.plugin import Mender, VendorConvention, VendorSyntax

_SYNTAX = VendorSyntax(
    triple="hiipu64",
    conventions=(VendorConvention("ptc_kernel", stand_in=1000, kernel=True),),
    kernel_annotations=("hivm.annotations",),
)

MENDER = Mender("dav-c220", _SYNTAX.mend)
