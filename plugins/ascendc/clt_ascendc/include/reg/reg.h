// The register-level vector API of C310: AscendC::Reg, also named MicroAPI.
#pragma once
