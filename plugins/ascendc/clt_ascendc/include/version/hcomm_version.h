// The toolkit release whose API these headers follow. Operators choose their variants by it.
#pragma once

#define HCOMM_MAJOR 9
#define HCOMM_MINOR 1
#define HCOMM_PATCH 0
#define HCOMM_VERSION_NUM 90100000
