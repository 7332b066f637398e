// The device has no C library, so only the constants are of use to it.
#pragma once

#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define M_E 2.71828182845904523536
#define M_LN2 0.693147180559945309417
#define M_PI 3.14159265358979323846
#define M_SQRT2 1.41421356237309504880
