// Signed arithmetic on values of both signs, with division, a switch and an insertion sort.
typedef unsigned long long u64;

u64 kernel(u64 rounds) {
  int sorted[8] = {0}, value = -7;
  long long total = 0;
  for (u64 round = 0; round < rounds; ++round) {
    value = (value * 31 - 17 + (int)(round & 63)) % 10007;
    switch (value & 3) {
      case 0: total += value / 3; break;
      case 1: total -= value >> 2; break;
      case 2: value = -value; break;
      default: total += (long long)value * -5;
    }
    int at = round & 7;
    for (; at > 0 && sorted[at - 1] > value; --at) sorted[at] = sorted[at - 1];
    sorted[at] = value;
    total += sorted[3];
  }
  return total;
}
