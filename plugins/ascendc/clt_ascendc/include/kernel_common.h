// The toolkit offers parts of the API under this name.
#pragma once

#include "kernel_operator.h"
