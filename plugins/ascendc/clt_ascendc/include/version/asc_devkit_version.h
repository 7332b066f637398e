// The toolkit release whose API these headers follow. Operators choose their variants by it.
#pragma once

#define ASC_DEVKIT_MAJOR 9
#define ASC_DEVKIT_MINOR 1
#define ASC_DEVKIT_PATCH 0
#define ASC_DEVKIT_VERSION_NUM 90100000
