// clt-chip: c310
// clt-entry: moe_ep_dispatch<false, false, true, false, 0>
// clt-entry: moe_ep_dispatch<false, false, false, false, 0>
// clt-entry: moe_ep_dispatch_epilogue<2, false, true, false>
// clt-entry: moe_ep_dispatch_epilogue<2, false, false, false>
// clt-entry: moe_ep_combine<1, 2>
// clt-entry: moe_ep_combine<0, 2>
#include "kernel_operator.h"

using Element = half;

#include "ep_entries.h"
