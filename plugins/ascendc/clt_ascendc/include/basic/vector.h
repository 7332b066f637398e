// The vector API on local tensors, which is the same on both chips.
#pragma once

#include "vector/arithmetic.h"
#include "vector/axes.h"
#include "vector/cast.h"
#include "vector/compare.h"
#include "vector/library.h"
#include "vector/reduce.h"
#include "vector/scalar_cast.h"
#include "vector/sort.h"
#include "vector/transpose.h"
