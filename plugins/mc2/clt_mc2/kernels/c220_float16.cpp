// clt-chip: c220
// clt-entry: moe_distribute_dispatch_v2<0, false, 0, 0, 1>
// clt-entry: moe_distribute_dispatch_v2<2, false, 0, 0, 1>
// clt-entry: moe_distribute_combine_v2<0, 0, 1>
#define CLT_HCCL_GROUPS 1
#include "kernel_operator.h"

using Element = half;

#include "c220_entries.h"
