"""What the vendor's C310 compiler writes that stock LLVM does not know."""

from clt_core.plugin import Mender, VendorConvention, VendorSyntax

_SYNTAX = VendorSyntax(
    triple="hiipu64",
    conventions=(
        VendorConvention("ptc_kernel", stand_in=1000, kernel=True),
        VendorConvention("simt_entry", stand_in=1001),
        # Stock LLVM gave these numbers to another target, and its verifier rejects them. Their keywords are not known.
        VendorConvention("cc104", stand_in=1004, code=104),
        VendorConvention("cc105", stand_in=1005, code=105),
        VendorConvention("cc106", stand_in=1006, code=106),
    ),
    type_codes={28: "float8e4m3", 29: "float8e5m2", 26: "vendor type 26", 27: "vendor type 27"},
    kernel_annotations=("hivm.annotations",),
)

MENDER = Mender("dav-c310", _SYNTAX.mend)
