// clt-chip: c310
#include "allgather_mte.h"
