// clt-chip: c220
#include "allgather_mte.h"
