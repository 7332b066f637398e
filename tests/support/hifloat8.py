"""The hybrid rounding of hifloat8, on the bits of one number at a time, as the vendor documents it."""

import math

import numpy as np

INFINITY, NAN = 0x6F, 0x80
_DIGITS = (3, 3, 3, 2, 1)  # after the point, by the number of bits in the exponent's magnitude
_PREFIXES = ("0001", "001", "01", "10", "11")


def _encoded(exponent, fraction):
    if exponent < -15:
        return exponent + 23
    width = abs(exponent).bit_length()
    signed = f"{exponent < 0:d}{abs(exponent):b}" if width else ""
    return int(_PREFIXES[width] + signed[:1] + signed[2:] + f"{fraction:0{_DIGITS[width]}b}", 2)


def _hybrid(number, bits):
    """`bits` is how many digits the source has after the point."""
    if math.isnan(number) or abs(number) < 2**-23:
        return NAN if math.isnan(number) else 0
    sign, (halved, exponent) = 0x80 * (number < 0), math.frexp(min(abs(number), 2.0**16))
    exponent, significand = exponent - 1, int(halved * 2 ** (bits + 1))
    kept = -1 if exponent == -23 else 0 if exponent < -15 else _DIGITS[min(abs(exponent).bit_length(), 4)]
    whole, lost = divmod(significand, 2 ** (bits - kept))
    if abs(exponent) < 4:
        whole += lost >> (bits - kept - 1)
    elif bits == 23:
        whole += lost >> (bits - kept - 14) >= significand % 2**14
    else:
        whole += lost >> (bits - kept - 2) >= significand % 2 * 2 + 1
    if exponent == -23:
        return sign | 1 if whole else 0
    if whole == 2 << kept:
        exponent, whole = exponent + 1, 1 << kept
    return sign | (INFINITY if exponent > 15 else _encoded(exponent, whole - (1 << kept)))


def hybrid(numbers):
    """The codes for an array of float16 or float32."""
    return np.array([_hybrid(number, np.finfo(numbers.dtype).nmant) for number in numbers.tolist()], np.uint8)
